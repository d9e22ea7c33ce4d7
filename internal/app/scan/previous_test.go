package scan

import (
	"bytes"
	"context"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentcrawler/internal/dev/shapes"
	"agentcrawler/internal/lib/jsonlines"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/storage"
)

func TestASmallerPreviousScanChangesNoAnswer(t *testing.T) {
	t.Parallel()
	drifts := 0
	for seed := range uint64(6) {
		earlier, later := shapes.Random(seed)
		runner := Runner{Store: storage.New(filepath.Join(t.TempDir(), "crawler.db")), Config: config.Default()}
		if _, err := runner.Record(t.Context(), earlier, Result{}); err != nil {
			t.Fatal(err)
		}
		whole, err := Latest(t.Context(), runner.Store)
		if err != nil {
			t.Fatal(err)
		}
		want := Evaluate(later, whole, runner.Config).Report

		seen := new(jsonlines.Seen)
		runner.ReadFiles = func(ctx context.Context, seen *jsonlines.Seen) (*snapshot.Snapshot, error) {
			var file bytes.Buffer
			if err := snapshot.Encode(&file, later); err != nil {
				return nil, err
			}
			return snapshot.Decode(ctx, &file, seen)
		}
		small, err := runner.previous(t.Context(), seen)
		if err != nil {
			t.Fatal(err)
		}
		facts, err := runner.readFacts(t.Context(), small.Facts, seen)
		if err != nil {
			t.Fatal(err)
		}
		got := Evaluate(facts, small, runner.Config).Report
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("seed %d (-whole +small):\n%s", seed, diff)
		}
		drifts += len(want.Drift)
	}
	if drifts == 0 {
		t.Error("nothing drifted, so nothing was compared")
	}
}

func TestOnlyUnchangedFactsAreShared(t *testing.T) {
	t.Parallel()
	earlier, later := shapes.WideGrants.Facts(5, shapes.Unchanged), shapes.WideGrants.Facts(5, shapes.EditedRole)
	shareUnchanged(earlier, later)
	if diff := cmp.Diff(shapes.WideGrants.Facts(5, shapes.Unchanged), earlier); diff != "" {
		t.Errorf("the earlier facts changed:\n%s", diff)
	}
	if &earlier.Agents[0] != &later.Agents[0] {
		t.Error("the agents are the same, and are held twice")
	}
}
