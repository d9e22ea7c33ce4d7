package storage

import (
	"bytes"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentcrawler/internal/dev/shapes"
	"agentcrawler/internal/lib/jsonlines"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
)

func TestPreviousKeepsWhatTheNextScanTakesOver(t *testing.T) {
	identified := func(id string) finding.Finding {
		return finding.Finding{ID: id, Rule: "PS01", Location: "tool " + id, FormerIDs: []string{"old-" + id}}
	}
	outline := result.Agent{
		ARN: "arn", Name: "desk", CallsPerHour: new(2.5), BandSince: time.Unix(1e9, 0).UTC(), AlertedBand: finding.Low,
		Exception: &result.Exception{Reason: "accepted", Status: result.ExceptionOutgrown}, Replaces: "old", FormerNames: []string{"old"},
		BlastRadius: result.BlastRadius{Score: 40, Band: finding.Medium, Complete: true, OperationalReach: result.Dimension{Score: 7}},
		Posture:     []finding.Finding{identified("card"), identified("posture"), identified("prompt")},
	}
	whole := outline
	whole.Cards, whole.Posture = []result.Card{{Findings: outline.Posture[:1]}}, outline.Posture[1:2]
	whole.PromptRisk = &result.PromptRisk{Findings: outline.Posture[2:]}
	whole.BlastRadius.OperationalReach.Evidence = []result.Evidence{{Summary: "takes 2.5 calls an hour"}}

	store, seen := newStore(t), new(jsonlines.Seen)
	report := &result.Report{Agents: []result.Agent{whole}, ToolServers: []result.ToolServer{{Agent: whole}}}
	if err := store.Commit(t.Context(), shapes.WideGrants.Facts(3, shapes.Unchanged), report, nil); err != nil {
		t.Fatal(err)
	}
	earlier, stored, err := store.Previous(t.Context(), seen)
	if err != nil {
		t.Fatal(err)
	}
	got := stored.Expand()
	if diff := cmp.Diff([]result.Agent{outline, outline}, append(got.Agents, got.ToolServers[0].Agent)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	var file bytes.Buffer
	edited := shapes.WideGrants.Facts(3, shapes.EditedRole)
	if err := snapshot.Encode(&file, edited); err != nil {
		t.Fatal(err)
	}
	later := must(snapshot.Decode(t.Context(), &file, seen))
	if diff := cmp.Diff(edited.Roles, later.Roles); diff != "" {
		t.Errorf("the roles (-written +read):\n%s", diff)
	}
	if &earlier.Roles[0].Inline[0] != &later.Roles[0].Inline[0] {
		t.Error("an unchanged role was decoded twice")
	}
}
