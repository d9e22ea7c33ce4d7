package whatif

import (
	"cmp"
	"fmt"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/reach"
	"agentcrawler/scoring"
)

// EmptyAccounts is a change that can say where it goes without a scan.
type EmptyAccounts interface {
	Change
	// EmptyAccounts returns a scan of the places that it goes to, with nothing in them.
	EmptyAccounts() *snapshot.Snapshot
}

// Alone is what a change holds when it is applied to empty accounts.
type Alone struct {
	Accounts    []result.Account    `json:"empty_accounts"`
	Agents      []result.Agent      `json:"agents"`
	ToolServers []result.ToolServer `json:"tool_servers"`
	// Sources names the part of the input that each of them comes from, by ARN.
	Sources map[string]string `json:"-"`
	// Wildcards is set, by ARN, for those whose score would rise in a fuller account.
	Wildcards map[string]Wildcards `json:"-"`
}

// PredictAlone applies a change to empty accounts, and scores all that it makes there.
func PredictAlone(cfg *config.Config, change EmptyAccounts) (*Prediction, error) {
	return predict(change.EmptyAccounts(), cfg, change, true)
}

func scoreAlone(scorer *scoring.Scorer, edits *edit.List) *Alone {
	report := scorer.Report()
	alone := &Alone{
		Accounts: report.Scan.Accounts, Agents: report.Agents, ToolServers: append([]result.ToolServer{}, report.ToolServers...),
		Sources: map[string]string{}, Wildcards: map[string]Wildcards{},
	}
	for _, agent := range alone.Scored() {
		alone.Sources[agent.ARN] = edits.Source(agent.ARN)
	}
	alone.tryWildcards(scorer)
	return alone
}

// Wildcards is what is at stake in an agent's wildcards, which cover little in an empty account.
type Wildcards struct {
	Cover []string // the sorts of thing, in the plural
	Score int      // where those hold payment cards or credentials, or are administrators
}

// tryWildcards scores the agents again beside things that only a wildcard can cover, and raises their ceilings to match.
func (a *Alone) tryWildcards(scorer *scoring.Scorer) {
	scorers := map[string]*scoring.Scorer{}
	scoreBeside := func(agent *result.Agent, sorts ...edit.Covered) int {
		key := fmt.Sprint(lists.Map(sorts, func(sort edit.Covered) string { return sort.Plural }))
		if scorers[key] == nil {
			scorers[key] = scorer.Successor(edit.WithCovered(scorer.Explorer().World.Snapshot, sorts...))
		}
		explorer := scorers[key].Explorer()
		return scorers[key].Points(explorer.Walk(explorer.Reported(agent.ARN), reach.Options{SkipPossible: true})).Score
	}
	for _, agent := range a.Scored() {
		b, found := &agent.BlastRadius, Wildcards{Score: scoreBeside(agent, edit.AllCovered...)}
		if found.Score <= b.Score {
			continue
		}
		for _, sort := range edit.AllCovered {
			if sort.RunsAsRole && scoreBeside(agent, edit.CoveredRoles, sort) > scoreBeside(agent, edit.CoveredRoles) ||
				!sort.RunsAsRole && scoreBeside(agent, sort) > b.Score {
				found.Cover = append(found.Cover, sort.Plural)
			}
		}
		a.Wildcards[agent.ARN], b.Ceiling = found, max(b.Ceiling, found.Score)
		b.Unknowns = append(b.Unknowns, result.Evidence{Summary: found.String()})
	}
}

func (w Wildcards) String() string {
	return "in a real account, its wildcards also cover other " + cmp.Or(display.List(w.Cover), "resources")
}

// Scored returns the agents, and then the tool servers.
func (a *Alone) Scored() (all []*result.Agent) {
	for i := range a.Agents {
		all = append(all, &a.Agents[i])
	}
	for i := range a.ToolServers {
		all = append(all, &a.ToolServers[i].Agent)
	}
	return all
}
