package fix

import (
	"fmt"
	"slices"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/parallel"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/scoring"
)

// Caveat goes with every list of fixes.
const Caveat = "The crawler knows what an agent needs only from its wiring, the resources that it names, its scoped " +
	"grants and any recorded use. Review each change with the agent's owner. Nothing has been changed in AWS."

// How many fixes are given.
const (
	perAgent         = 5 // that lower the blast radius; those for prompt risk come on top
	perAgentInReport = 3
	perFleet         = 10
)

// budget is how much work a search of all agents may take, in the units of effortOf.
type budget struct {
	total, perAgent int
	perFix          int  // on the roles of the other agents that it touches
	skipWide        bool // skips agents that reach more than manyRoles roles
	wideRoles       int  // how many roles are walked again for the least-privilege scores of such agents
}

const agentEffort = 150_000 // on an agent that was asked about

const smallFleet = 200

// tapered falls with the square of the number of agents beyond smallFleet.
func tapered(work, least, agents int) int {
	agents = max(agents, smallFleet)
	return max(least, work*smallFleet/agents*smallFleet/agents)
}

// fleetTotal is enough to search every agent of a small fleet, which takes seconds, and soon falls away beyond that.
func fleetTotal(least, agents int) int { return tapered(tapered(5_000_000, 0, agents), least, agents) }

// askedBudget is for a search that a user asked for.
func askedBudget(agents int) budget {
	return budget{total: fleetTotal(200_000, agents), perAgent: 15_000, perFix: 200_000, wideRoles: 20_000}
}

// scanBudget keeps the search to a small share of a large scan.
func scanBudget(agents int) budget {
	asked := askedBudget(agents)
	if agents <= smallFleet {
		return asked
	}
	return budget{
		total: fleetTotal(30_000, agents), perAgent: tapered(asked.perAgent, 1_000, agents), perFix: tapered(asked.perFix, 5_000, agents),
		skipWide: true, wideRoles: 10_000 - 2*agents, // a very large scan has no memory to spare
	}
}

// ForAgent returns the best fixes for one of the scorer's agents, the safest first, with their documents.
func ForAgent(scorer *scoring.Scorer, agent *snapshot.Agent) []result.Fix {
	s := newPlanner(scorer).newSearch(agent, agentEffort)
	proposals := s.proposals(perAgent, true)
	return parallel.Map(withPromptProposals(proposals, s.promptProposals()), func(p *proposal) result.Fix { return p.full(p.brief()) })
}

// ForFleet returns the best fixes across the agents of the scorer's report, with their documents, and what must be
// said beside them. None removes a need.
func ForFleet(scorer *scoring.Scorer, report *result.Report) (fixes []result.Fix, notes []string) {
	p := newPlanner(scorer)
	found := p.searchFleet(report, excessOf(report), askedBudget(len(report.Agents)))
	return parallel.Map(best(found.fixes), func(r ranked) result.Fix { return r.full(r.fix) }), p.notes(found)
}

// Annotate gives a report its "Fix first", its worst agents their own fixes, all without documents, and every agent its
// least-privilege score. The report's exceptions must have been applied. Advice is no reason to lose a scan, so a bug
// here only leaves a note.
func Annotate(scorer *scoring.Scorer, report *result.Report) {
	defer func() {
		if cause := recover(); cause != nil {
			report.FixNotes = append(report.FixNotes, fmt.Sprintf("The search for fixes failed, which is a bug: %v.", cause))
		}
	}()
	p := newPlanner(scorer)
	b := scanBudget(len(report.Agents))
	leftOut, finishExcess := p.addExcess(slices.Collect(report.Scored()), b.wideRoles)
	var found fleetSearch
	excess := excessOf(report) // before finishExcess writes to it
	parallel.Do(finishExcess, func() { found = p.searchFleet(report, excess, b) })
	byARN := report.AgentsByARN()
	for _, r := range found.fixes {
		if agent := byARN[r.fix.Agent]; len(agent.Fixes) < perAgentInReport {
			agent.Fixes = append(agent.Fixes, r.fix)
		}
	}
	first := best(found.fixes)
	if safe := slices.IndexFunc(first, func(r ranked) bool { return r.fix.MayStop }); safe > 0 {
		first = first[:safe]
	}
	for _, r := range first {
		report.Fixes = append(report.Fixes, r.fix)
	}
	report.FixNotes = p.notes(found)
	if leftOut > 0 {
		report.FixNotes = append(report.FixNotes, fmt.Sprintf("The scan ran out of work before the least-privilege score of %s. "+
			"crawler fix AGENT --least-privilege gives it.", display.Count(leftOut, "agent")))
	}
	for agent := range report.Scored() {
		agent.Brief.Step = agent.SafeStep()
	}
}
