package whatif

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/actions"
	"agentcrawler/internal/permissions/iam"
	"agentcrawler/internal/permissions/reach"
)

var leadsOn = access.Actions("sts:AssumeRole bedrock-agentcore:InvokeGateway " + strings.Join(iam.AgentCalls, " "))

// leadsOutside lists the roles and agents that the change lets an agent use, and that only a scan could show.
func leadsOutside(explorer *reach.Explorer, edits *edit.List) (found []Unassessed) {
	made := edit.NewList(explorer.World.Snapshot)
	for _, agent := range explorer.Scored() {
		r := explorer.Walk(agent, reach.Options{Wildcards: reach.Expand, SkipPossible: true})
		if r.Administrator() != nil { // nothing is worse
			continue
		}
		for _, role := range r.Roles {
			for _, thing := range usableOutside(made, role) {
				if edits.UsedSensitive {
					thing = "a role or agent"
				}
				found = append(found, Unassessed{
					Subject: cmp.Or(edits.Source(agent.ARN), agent.ARN), Reason: "it may use " + thing + ", whose reach only a scan can show",
				})
			}
		}
	}
	return found
}

func usableOutside(made *edit.List, role reach.ReachedRole) (things []string) {
	for _, action := range leadsOn() {
		// A service role calls only the Bedrock agents and flows that are configured on it.
		if role.Mode != reach.Full || !role.Identity.Might(action) || role.Service && action.Service == "bedrock" {
			continue
		}
		primary, _ := arn.Parse(action.Targets[0])
		for _, entry := range role.Identity.Ask(action).Patterns() {
			if entry == "*" && (action.Effects.Has(actions.Assumes) || spellsOut(role.Identity, action)) {
				entry = primary.String()
			}
			if parts, _ := arn.Parse(entry); parts.Service == primary.Service {
				things = append(things, made.Outside(entry))
			}
		}
	}
	return lists.NonEmptySet(things...)
}

// spellsOut tells a role that is meant to call some agent from one that has a whole service, as most samples do.
func spellsOut(id *access.Identity, action *actions.Action) bool {
	return slices.ContainsFunc(id.Principal().Identity, func(source iam.Source) bool {
		return slices.ContainsFunc(source.Statements, func(s *iam.Statement) bool {
			return s.AllowsByName(action.Name) && slices.ContainsFunc(s.Actions, func(name string) bool { return strings.EqualFold(name, action.Name) })
		})
	})
}
