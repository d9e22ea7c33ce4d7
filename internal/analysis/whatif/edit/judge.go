package edit

import (
	"maps"
	"slices"
	"strings"

	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
)

// judgeFunctions decides which of the functions that the input defines are agents, and keeps of each what a scan would.
func (l *List) judgeFunctions() {
	if len(l.defined) == 0 {
		return
	}
	tools, users := map[string]bool{}, map[string]map[string]bool{}
	for _, key := range l.facts.Snapshot().RefersTo(snapshot.ToFunction) {
		tools[key], tools[arn.Unqualified(key)] = true, true
		if base := l.facts.Functions.Get(arn.Unqualified(key)); base != nil && l.facts.Functions.Get(key) == nil {
			l.qualified(base, key)
		}
	}
	for _, f := range l.facts.Functions.All() {
		if users[f.Role()] == nil {
			users[f.Role()] = map[string]bool{}
		}
		users[f.Role()][f.Name] = true
	}
	roles := signals.NewRoles(l.Policy)
	for _, key := range slices.Sorted(maps.Keys(l.functions)) {
		f := l.facts.Functions.Edit(key)
		var role signals.Role
		if fact := l.findRole(f.Role()); fact == nil {
			role.Unread = true
		} else if len(users[f.Role()]) < signals.WidelyShared {
			role = roles.Of(fact)
		}
		l.record(f, l.judge(f, role, tools[key]), tools[key])
	}
	for _, f := range l.facts.Functions.All() {
		if f.ARN != arn.Unqualified(f.ARN) && l.facts.Changed[f.ARN] {
			l.settleAlias(f, tools[f.ARN])
		}
	}
}

// findRole finds a role by its ARN, which may lack its path.
func (l *List) findRole(roleARN string) *snapshot.Role {
	if matches := l.RolesNamed(roleARN, ""); len(matches) == 1 && arn.Account(roleARN) != "" {
		return l.facts.Roles.Get(matches[0])
	}
	return nil
}

func (l *List) judge(f *snapshot.Function, role signals.Role, isTool bool) signals.Verdict {
	if verdict, says := signals.Configured(l.Lambda, f.Meta); says {
		return verdict
	}
	if verdict, says := signals.Tagged(f.Tags); says {
		return verdict
	}
	notes, was := l.functions[f.ARN], l.before.Agents.Get(f.ARN)
	if isTool || signals.ServesBedrock(f.Policy) || notes.deploys && was == nil {
		return signals.Verdict{}
	}
	verdict := signals.Function(role, notes.signals)
	if verdict.Reason == "" && role.Unread && was != nil {
		return signals.Verdict{Reason: was.Reason, Inferred: was.Inferred, Nature: was.Nature}
	}
	return verdict
}

func (l *List) record(f *snapshot.Function, verdict signals.Verdict, isTool bool) {
	if f.Inspected = isTool || verdict.Reason != ""; !f.Inspected {
		l.recordDoor(f)
	} else {
		l.facts.Doors.Delete(f.ARN)
	}
	if verdict.Reason == "" {
		l.facts.Agents.Delete(f.ARN)
		return
	}
	agent := l.facts.Agents.Edit(f.ARN)
	if agent == nil {
		agent = l.facts.Agents.Put(snapshot.Agent{Meta: f.Meta, Kind: snapshot.LambdaAgent})
		agent.Collector = snapshot.CollectorLambdaAgents
	}
	verdict.Apply(agent)
	version := workingVersion(agent)
	version.ID, version.Role, version.Environment = latest, f.Role(), f.Environment
	agent.Tags, agent.Description = f.Tags, f.Description
	putVersion(agent, version)
	l.deployCode(agent)
}

// settleAlias gives an alias's policy to its URL, and keeps the alias as a fact only if it is wired as a tool.
func (l *List) settleAlias(alias *snapshot.Function, isTool bool) {
	if base := l.facts.Functions.Edit(arn.Unqualified(alias.ARN)); base != nil {
		base.URLs = slices.Clone(base.URLs)
		for i := range base.URLs {
			if base.URLs[i].Function == alias.ARN {
				base.URLs[i].Policy, alias.URLs = alias.Policy, base.URLs[i:i+1]
			}
		}
	}
	if alias.Inspected = true; !isTool && l.before.Functions.Get(alias.ARN) == nil {
		l.facts.Functions.Delete(alias.ARN)
	}
}

// checkReferences lists what the input's agents newly name and nothing defines. A role or function of that sort is
// recorded as unread, which makes the score incomplete.
func (l *List) checkReferences() {
	const all = snapshot.ToRole | snapshot.ToFunction | snapshot.ToService | snapshot.ToKnowledgeBase
	for _, key := range slices.Sorted(maps.Keys(l.defined)) {
		l.From(l.defined[key], false)
		l.About(key)
		earlier := refersTo(l.before, key, all)
		for _, way := range []snapshot.Reference{snapshot.ToRole, snapshot.ToFunction, snapshot.ToService, snapshot.ToKnowledgeBase} {
			for _, target := range refersTo(l.facts, key, way) {
				if slices.Contains(earlier, target) || l.exists(target) {
					continue
				}
				if FirstMark(target) == "" { // else its reader has said so
					l.Unknownf("it uses %s, which is neither in the change nor in the scan", target)
				}
				if way == snapshot.ToRole {
					l.putUnreadRole(target)
				} else if l.facts.Agents.Get(key) != nil && l.before.Agents.Get(key) == nil {
					l.facts.Agents.Edit(key).MarkUnread(snapshot.PartDefinition)
				}
			}
		}
	}
}

// markUnknownGrants makes the scores of a new role incomplete. In a deployed one, an unknown is taken to stay as it is.
func (l *List) markUnknownGrants() {
	unknown := func(key string) bool { return l.unknownGrants[key] != nil }
	for key := range l.put {
		if role := l.facts.Roles.Get(key); role != nil && l.before.Roles.Get(key) == nil && (unknown(key) || slices.ContainsFunc(role.Attached, unknown)) {
			l.facts.Roles.Edit(key).MarkUnread(snapshot.PartDefinition)
		}
	}
}

func (l *List) putUnreadRole(roleARN string) {
	if arn.Account(roleARN) != "" {
		role := snapshot.Role{Meta: iamMeta(roleARN)}
		role.MarkUnread(snapshot.PartDefinition)
		l.facts.Roles.Put(role)
		l.unknownGrants[roleARN] = with(l.unknownGrants[roleARN], l.source)
	}
}

func refersTo(facts *snapshot.Editor, key string, ways snapshot.Reference) (all []string) {
	if agent := facts.Agents.Get(key); agent != nil {
		all = agent.RefersTo(ways)
	} else if gateway := facts.Gateways.Get(key); gateway != nil {
		all = gateway.RefersTo(ways)
	} else if f := facts.Functions.Get(key); f != nil {
		all = f.RefersTo(ways)
	} else if base := facts.KnowledgeBases.Get(key); base != nil {
		all = base.RefersTo(ways)
	} else if sandbox := facts.Sandboxes.Get(key); sandbox != nil {
		all = sandbox.RefersTo(ways)
	}
	return lists.NonEmptySet(all...)
}

func (l *List) exists(key string) bool {
	key = arn.AgentOf(key)
	if strings.Contains(key, ":role/") {
		role := l.findRole(key)
		return role != nil && (l.before.Roles.Get(role.ARN) != nil || l.put[role.ARN])
	}
	return l.facts.Functions.Get(arn.Unqualified(key)) != nil || l.facts.Agents.Get(key) != nil || l.facts.Gateways.Get(key) != nil ||
		l.facts.KnowledgeBases.Get(key) != nil || l.facts.Sandboxes.Get(key) != nil
}

// resolveMentions finds what the environments and prompts of the input's agents and functions name. The facts that are
// resolved are copies, since the others are shared with the scan.
func (l *List) resolveMentions() {
	if len(l.defined) == 0 {
		return
	}
	copies := l.facts.Snapshot()
	copies.Functions, copies.Agents, copies.Definitions = slices.Clone(copies.Functions), slices.Clone(copies.Agents), nil
	for i := range copies.Agents {
		if agent := &copies.Agents[i]; l.defined[agent.ARN] == "" {
			agent.Versions = nil
		} else {
			agent.Versions = slices.Clone(agent.Versions)
		}
	}
	copies.ResolveMentions(nil)
	for _, agent := range copies.Agents {
		if l.defined[agent.ARN] != "" {
			l.facts.Agents.Put(agent)
		}
	}
	for _, f := range copies.Functions {
		if l.facts.Changed[f.ARN] {
			l.facts.Functions.Put(f)
		}
	}
}

// Judged reports whether the edits have decided if a function is an agent.
func (l *List) Judged(function string) bool { return l.functions[function] != nil }

// Source returns the part of the input that defines an agent, or "".
func (l *List) Source(agentARN string) string { return l.defined[agentARN] }
