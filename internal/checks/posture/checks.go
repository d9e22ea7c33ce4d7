package posture

import (
	"cmp"
	"slices"

	"agentcrawler/internal/checks/capability"
	"agentcrawler/internal/checks/exposure"
	"agentcrawler/internal/checks/promptrisk"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/actions"
	"agentcrawler/internal/permissions/evidence"
)

func unauthenticated(s *Subject) []observation {
	var seen []observation
	for _, entry := range exposure.EntryPoints(s.Explorer.World, s.Reach) {
		if entry.Openness == exposure.OpenToAll {
			seen = append(seen, observation{location: entry.Name, message: entry.Name + " " + entry.Admits})
		}
	}
	return seen
}

func readersThatCanWrite(s *Subject) []observation {
	var seen []observation
	for _, toolset := range s.Toolsets {
		if !toolset.Own || toolset.Toolset.Executor != snapshot.ByFunction || !s.onlyReads(toolset.Toolset.Target) {
			continue
		}
		w, target := s.Explorer.World, toolset.Toolset.Target
		f := cmp.Or(w.Function(target), w.Function(arn.Unqualified(target)))
		if f == nil {
			continue
		}
		for _, role := range f.Roles {
			if p := beyondReading(w.Identity(role).Summary()); p != nil {
				name := "function " + arn.Name(arn.Unqualified(f.ARN))
				seen = append(seen, observation{
					location: name, evidence: p.Action.Name + " on " + p.Resource(),
					message: "every tool of " + name + " is described as reading, yet its role " + p.Holder.Name + " can " +
						evidence.Phrase(p),
				})
			}
		}
	}
	return seen
}

// onlyReads reports whether every tool that a function runs, for any agent, is described as reading.
func (s *Subject) onlyReads(functionARN string) bool {
	for _, toolset := range s.Explorer.ToolsetsOf(functionARN) {
		profiles := s.Tools.Profiles(toolset.Tools, &s.Agent.Meta)
		if toolset.Hidden != "" || len(profiles) == 0 || slices.ContainsFunc(profiles, acts) {
			return false
		}
	}
	return true
}

func acts(p capability.Profile) bool {
	return !p.Reads || p.Has(capability.Changes) || p.Has(capability.SendsOut) || p.Has(capability.RunsCode)
}

func beyondReading(summary *access.PermissionSummary) *access.Permission {
	for _, p := range slices.Concat(summary.Deletes, summary.Writes) {
		// Opening a SQL session, or running a query, is how a reading tool reads.
		if !p.Action.Effects.Has(actions.ReadsData) && p.Target.Kind != access.Memory {
			return p.Permission()
		}
	}
	for _, use := range summary.Effects {
		if use.Effect.Has(actions.Sends | actions.Pays | actions.Commits | actions.ChangesInfrastructure | actions.ChangesIAM) {
			return use.Permission()
		}
	}
	return nil
}

func plainCredentials(s *Subject) []observation {
	var seen []observation
	for _, key := range s.Keys {
		if key.Own && key.Via == nil {
			place := key.Secret.Location + " of " + key.Kind + " " + key.Name
			seen = append(seen, observation{place, "a credential (" + key.Secret.Kind + ") stands in " + place, key.Secret.Masked})
		}
	}
	return seen
}

func unguarded(s *Subject) []observation {
	if !s.Agent.Kind.Info().ActionGroups || s.Agent.Lacks(snapshot.PartDefinition) {
		return nil
	}
	for i := range s.Agent.Versions {
		version := &s.Agent.Versions[i]
		if slices.ContainsFunc(version.Guardrails, func(g snapshot.Guardrail) bool { return g.FiltersAttacks || g.Unread }) {
			continue
		}
		tools := s.Tools.View(s.Agent, version).Tools
		if i := slices.IndexFunc(tools, func(t promptrisk.Tool) bool { return t.Has(capability.ReadsOutside) }); i >= 0 {
			return []observation{{
				location: "guardrail",
				message: "version " + version.ID + " reads outside content through " + tools[i].Name +
					", and no active guardrail filters prompt attacks",
			}}
		}
	}
	return nil
}

// sharedRoles tells of each role once, on the first agent that has it.
func sharedRoles(s *Subject) []observation {
	const named = 3
	var seen []observation
	for _, version := range s.Agent.Versions {
		sharing := s.Sharing(version.Role)
		if len(sharing) > 1 && sharing[0].ARN != s.Agent.ARN {
			continue
		}
		var others []string
		for _, agent := range sharing {
			if agent.ARN != s.Agent.ARN {
				if others = append(others, agent.Name); len(others) == named {
					break
				}
			}
		}
		if len(others) > 0 {
			role := "role " + arn.Name(version.Role)
			seen = append(seen, observation{location: role, message: role + " is also used by " + list(others, len(sharing)-1-named)})
		}
	}
	return seen
}
