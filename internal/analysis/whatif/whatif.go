package whatif

import (
	"cmp"
	"slices"

	"agentcrawler/internal/analysis/drift"
	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/scoring"
)

// Change is something proposed: a RolePolicy, an SCP, a terraform.Plan or a cloudformation.App.
type Change interface {
	// AddEdits fails only if the user named something that the scan does not hold.
	AddEdits(*edit.List) error
}

// Prediction is what would follow from a change.
type Prediction struct {
	Drift       []result.Drift `json:"drift"`
	NotAssessed []Unassessed   `json:"not_assessed"`
	// Candidates are the changed roles that a scan would list as perhaps an agent's, and not score.
	Candidates []result.Candidate `json:"candidates,omitempty"`
	// NotSeen says which optional reads the scan lacked, and whose code it did not read among the agents that change.
	NotSeen []string `json:"not_seen,omitempty"`
	// Remarks say how the change was understood, where that may surprise.
	Remarks []string `json:"-"`
	// Alone is set where there was no scan.
	*Alone
}

// Unassessed is a part of the change, or an agent or account, for which the effect is not known.
type Unassessed = edit.Unknown

// Predict leaves facts as they are. An error means that the change names something that the scan does not hold.
func Predict(facts *snapshot.Snapshot, cfg *config.Config, change Change) (*Prediction, error) {
	return predict(facts, cfg, change, false)
}

func predict(facts *snapshot.Snapshot, cfg *config.Config, change Change, alone bool) (*Prediction, error) {
	cfg = cmp.Or(cfg, config.Default())
	edits := edit.NewList(facts)
	edits.Lambda, edits.ReadsCode = cfg.Lambda, cfg.Code.Read && !alone
	if err := change.AddEdits(edits); err != nil {
		return nil, err
	}
	after, changed := edits.Apply()
	p := &Prediction{
		Drift: []result.Drift{}, NotAssessed: append([]Unassessed{}, edits.Unknowns...),
		Remarks: lists.Set(edits.Remarks),
	}
	if alone {
		after = edit.WithExpectedStores(after)
		after.Definitions = edits.InlineCode()
	}
	scorer := scoring.New(after, cfg)
	p.NotAssessed = append(p.NotAssessed, relevant(edits.Conditional, scorer)...)
	if len(changed) > 0 {
		c := coverage{before: facts, scorer: scorer, cfg: cfg, changed: changed, edits: edits, listed: p.NotAssessed}
		p.Drift, p.Candidates = drift.Compare(facts, scorer, "whatif"), c.candidates()
		p.NotAssessed = append(p.NotAssessed, slices.Concat(c.incompleteAgents(p.Drift), c.possibleAgents(), c.unlistedAccounts())...)
	}
	if alone {
		p.Alone = scoreAlone(scorer, edits)
		p.NotAssessed = append(p.NotAssessed, leadsOutside(scorer.Explorer(), edits)...)
	}
	p.NotSeen = notSeen(facts, scorer, p.Drift)
	hideSensitive(p, edits)
	slices.SortFunc(p.NotAssessed, func(a, b Unassessed) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Reason, b.Reason))
	})
	p.NotAssessed = slices.Compact(p.NotAssessed)
	return p, nil
}

func notSeen(facts *snapshot.Snapshot, scorer *scoring.Scorer, entries []result.Drift) []string {
	scan, explorer := result.Report{Scan: result.Scan{NotGranted: facts.NotGranted()}}, scorer.Explorer()
	for _, key := range lists.Set(lists.Map(entries, func(d result.Drift) string { return d.Agent })) {
		if agent := explorer.Reported(key); agent != nil {
			notes := lists.Map(explorer.Deployed(agent).Code, func(code snapshot.Code) string { return code.Note() })
			scan.Agents = append(scan.Agents, result.Agent{Name: agent.Name, CodeNotes: lists.NonEmptySet(notes...)})
		}
	}
	return scan.NotSeen()
}

// Expands reports whether any agent could do more than before. A new one counts if a scan would alert on it.
func (p *Prediction) Expands() bool {
	return slices.ContainsFunc(p.Drift, func(d result.Drift) bool {
		return d.Expands() || d.Kind == result.AgentAdded && (d.Alert || d.AlertedBy != "")
	})
}

// Worsens reports whether the change expands, or raises the score of, an agent that ends in this band or above.
func (p *Prediction) Worsens(band finding.Severity) bool {
	return slices.ContainsFunc(p.Drift, func(d result.Drift) bool {
		raised := d.ScoreAfter != nil && (d.ScoreBefore == nil || *d.ScoreAfter > *d.ScoreBefore)
		return (d.Expands() || raised) && d.Band.AtLeast(band)
	})
}
