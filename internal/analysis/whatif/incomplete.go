package whatif

import (
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/lib/parallel"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/iam"
	"agentcrawler/internal/permissions/reach"
	"agentcrawler/scoring"
)

// coverage finds where a change was applied in full, but the scan knows too little to say what follows from it.
type coverage struct {
	before  *snapshot.Snapshot
	scorer  *scoring.Scorer // of the edited snapshot
	cfg     *config.Config
	changed map[string]bool // by ARN
	edits   *edit.List
	listed  []Unassessed // the parts of the change that are not assessed
}

// incompleteAgents lists the agents that the change bears on and whose facts are incomplete.
func (c coverage) incompleteAgents(drift []result.Drift) (found []Unassessed) {
	explorer := c.scorer.Explorer()
	drifted := map[string]bool{}
	for _, entry := range drift {
		drifted[entry.Agent] = true
	}
	allGapsAccepted := len(c.before.Gaps) > 0 && !slices.ContainsFunc(c.before.Gaps, func(gap snapshot.Gap) bool { return !c.accepts(gap) })
	agents := explorer.Scored()
	for i, reason := range parallel.Map(agents, func(agent *snapshot.Agent) string {
		affected := func(r *reach.Reach) bool {
			return drifted[agent.ARN] || slices.ContainsFunc(r.Roles, func(h reach.ReachedRole) bool { return c.bearsOn(h.Identity) })
		}
		// Listing all that lies beyond a wide permission is slow, so it is left to the few that are incomplete.
		if r := explorer.Walk(agent, reach.Options{}); len(r.AllEntries()) == 0 && !affected(r) || c.scorer.Points(r).Complete {
			return ""
		}
		r := explorer.Walk(agent, reach.Options{Wildcards: reach.Expand})
		if !affected(r) || allGapsAccepted && !slices.ContainsFunc(r.Roles, mayHideMore) || c.isExplained(agent, r) {
			return ""
		}
		return c.whyIncomplete(r)
	}) {
		if reason != "" {
			reason = "the facts about agent " + agents[i].Name + " are incomplete" + reason
			found = append(found, Unassessed{Subject: agents[i].ARN, Reason: reason})
		}
	}
	return found
}

func (c coverage) accepts(gap snapshot.Gap) bool {
	return c.cfg.Accepts(gap.Account, gap.Region, string(gap.Collector), gap.Action)
}

func mayHideMore(role reach.ReachedRole) bool {
	return slices.ContainsFunc(role.Identity.Flaws, func(flaw access.Flaw) bool { return flaw.Hides || flaw.Unparsed })
}

// bearsOn reports whether the change touches an identity, one of its policies or its account's SCPs.
func (c coverage) bearsOn(id *access.Identity) bool {
	if c.touches(id.ARN, id.Policies.Boundary) || c.touches(id.Policies.Attached...) {
		return true
	}
	account := id.World().Account(id.Account)
	return account != nil && (c.touches(account.ARN) ||
		slices.ContainsFunc(account.Levels, func(level snapshot.Level) bool { return c.touches(level.SCPs...) }))
}

func (c coverage) touches(arns ...string) bool {
	return slices.ContainsFunc(arns, func(key string) bool { return c.changed[key] })
}

// isExplained reports whether an agent is new, and so shown with its score marked as incomplete, and the parts of the
// change that make it so are listed already.
func (c coverage) isExplained(agent *snapshot.Agent, r *reach.Reach) bool {
	isListed := func(source string) bool {
		return slices.ContainsFunc(c.listed, func(item Unassessed) bool { return item.Subject == source })
	}
	explained := agent.Lacks(snapshot.PartDefinition) && isListed(c.edits.Source(agent.ARN))
	for _, role := range r.Roles {
		if id := role.Identity; id.Meta != nil && id.Meta.Lacks(snapshot.PartDefinition) || len(id.Flaws) > 0 {
			if explained = slices.ContainsFunc(c.edits.UnknownGrants(id.ARN), isListed); !explained {
				return false
			}
		}
	}
	return explained && c.edits.DeployedAgent(agent.ARN) == nil && c.edits.DeployedGateway(agent.ARN) == nil
}

func (c coverage) whyIncomplete(r *reach.Reach) string {
	if c.edits.UsedSensitive {
		return "; the details are withheld, since the input marks a value as sensitive"
	}
	for _, role := range r.Roles {
		if sources := c.edits.UnknownGrants(role.Identity.ARN); len(sources) > 0 {
			return ": role " + role.Identity.Name + " is given something unknown by " + display.List(sources)
		}
		switch id := role.Identity; {
		case id.Meta != nil && id.Meta.Lacks(snapshot.PartDefinition) && c.changed[id.ARN]:
			return ": not all that role " + id.Name + " may do is known"
		case len(id.Flaws) > 0:
			return ": role " + id.Name + ": " + id.Flaws[0].Message
		}
	}
	var reasons []string
	for _, unknown := range c.scorer.BlastRadius(r).Unknowns {
		reasons = append(reasons, unknown.Summary)
	}
	return ": " + strings.Join(reasons[:min(len(reasons), 3)], "; ")
}

// possibleAgents lists the ordinary functions that the next scan may count as agents. Only a collector can tell.
func (c coverage) possibleAgents() (found []Unassessed) {
	now := c.scorer.Explorer().World
	var earlier *access.World
	for _, f := range now.Snapshot.Functions {
		if len(f.Roles) == 0 || c.edits.Judged(f.ARN) || now.Agent(arn.Unqualified(f.ARN)) != nil || len(c.scorer.Explorer().ToolsetsOf(f.ARN)) > 0 {
			continue
		}
		role := now.Role(f.Roles[0])
		if role == nil || !c.touches(f.ARN, role.ARN) && !c.touches(role.Attached...) || !namesModelCall(now.Identity(role.ARN)) {
			continue
		}
		if earlier == nil {
			earlier = now.Successor(c.before)
		}
		if was := earlier.Function(f.ARN); was == nil || len(was.Roles) == 0 || !namesModelCall(earlier.Identity(was.Roles[0])) {
			const reason = "its role could now call models, so the next scan may count the function as an agent"
			found = append(found, Unassessed{Subject: f.ARN, Reason: reason})
		}
	}
	return found
}

func (c coverage) candidates() []result.Candidate {
	return lists.Where(c.scorer.Candidates(), func(candidate result.Candidate) bool {
		return c.touches(candidate.Role) || c.touches(c.scorer.Explorer().World.Role(candidate.Role).Attached...)
	})
}

func namesModelCall(id *access.Identity) bool {
	return slices.ContainsFunc(id.Principal().Identity, func(source iam.Source) bool {
		return slices.ContainsFunc(source.Statements, func(s *iam.Statement) bool {
			return slices.ContainsFunc(iam.ModelCalls, s.AllowsByName)
		})
	})
}

// unlistedAccounts lists the changed accounts that may have agents which the scan never saw.
func (c coverage) unlistedAccounts() (found []Unassessed) {
	const so = ", so the change may reach agents that it did not see"
	accounts := map[string]bool{}
	for key := range c.changed {
		accounts[arn.Account(key)] = true
	}
	for _, gap := range c.before.Gaps {
		hidesAgents := gap.Collector == snapshot.CollectorAccount || gap.Collector.Info().FindsAgents
		switch {
		case !accounts[gap.Account] || gap.Resource != "" || !hidesAgents || c.accepts(gap):
		case gap.Account == "": // a missing shard, and a change to something of no one account, such as an SCP
			found = append(found, Unassessed{Subject: "the scan", Reason: "it is not whole" + so + ": " + gap.Message})
		default:
			found = append(found, Unassessed{Subject: "account " + gap.Account, Reason: gap.Action + " failed in the scan" + so})
		}
	}
	return found
}
