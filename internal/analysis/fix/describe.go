package fix

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/scoring"
)

// brief returns a fix without its documents.
func (p *proposal) brief() result.Fix {
	s := p.search
	fix := result.Fix{
		Summary: p.summary(), Agent: s.agent.ARN, ScoreBefore: s.start.score(), ScoreAfter: p.score(),
		PromptRiskBefore: p.riskBefore, PromptRiskAfter: p.riskAfter, Others: s.rescore(lists.Without(s.reaching(p.subjects()), s.agent), p.scorer),
		Safety: p.risk.safety(), SafetyReason: p.reason, MayStop: p.risk >= narrowsBlindly,
	}
	if len(p.denies) == 1 && len(p.settings) == 0 {
		fix.Role = p.roles()[0].ARN
	}
	fix.PointsRemoved = fix.ScoreBefore - fix.ScoreAfter
	for _, other := range fix.Others {
		fix.AlsoAffects = append(fix.AlsoAffects, other.ARN)
		fix.PointsRemoved += other.ScoreBefore - other.ScoreAfter
	}
	return fix
}

// full adds to a brief fix all that is needed to review and apply it.
func (p *proposal) full(fix result.Fix) result.Fix {
	for _, r := range p.roles() {
		fix.Changes = append(fix.Changes, result.RolePolicy{Role: r.ARN, Policy: json.RawMessage(p.denies[r])})
	}
	if fix.Role != "" {
		fix.Policy, fix.Changes = &fix.Changes[0].Policy, nil
	}
	if p.ownRole != nil {
		fix.Changes = append(fix.Changes, *p.ownRole)
	}
	for _, change := range p.settings {
		fix.Steps = append(fix.Steps, change.step)
	}
	var edited *scoring.Scorer
	if fix.Edits, edited = p.search.edits(p.trial, p.risk); edited != nil {
		fix.EditsAlsoAffect = p.throughSharedPolicies(&fix, edited)
	}
	fix.Notes = p.notes(&fix)
	return fix
}

// subjects returns the ARNs of what it changes.
func (p *plan) subjects() []string {
	var subjects []string
	for _, r := range p.roles() {
		subjects = append(subjects, r.ARN)
	}
	for _, change := range p.settings {
		subjects = append(subjects, change.subject)
	}
	return subjects
}

func (p *proposal) throughSharedPolicies(fix *result.Fix, edited *scoring.Scorer) []result.Touched {
	var roles []string
	for _, edit := range fix.Edits {
		if edit.Operation == result.NewVersion {
			for _, r := range p.search.attached()[edit.Source] {
				roles = append(roles, r.ARN)
			}
		}
	}
	further := lists.Where(p.search.reaching(roles), func(a *snapshot.Agent) bool { return !slices.Contains(fix.AlsoAffects, a.ARN) })
	return p.search.rescore(lists.Without(further, p.search.agent), edited)
}

func (p *proposal) notes(fix *result.Fix) []string {
	var notes []string
	add := func(format string, args ...any) {
		if note := fmt.Sprintf(format, args...); note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	for _, c := range p.cuts {
		add("%s", c.note)
	}
	for _, r := range p.roles() {
		if policySize(p.denies[r]) > inlineRoom(r.Role) {
			add("Role %s has no room left for this inline policy. Attach it as a managed policy.", r.Name)
		}
		if policySize(p.denies[r]) > managedLimit {
			add("Add this to role %s as an inline policy: it is too large for a managed one.", r.Name)
		}
		if name := freeName(r.Role); name != addedPolicy {
			add("Role %s has a policy named %s. Name this one %s, so that both stay.", r.Name, addedPolicy, name)
		}
		if otherFunctions := p.otherFunctions(r); len(otherFunctions) > 0 {
			add("Role %s is also the role of %s, outside this agent.", r.Name, few("function", otherFunctions))
		}
		if fix.Safety == result.SafetyUnknown {
			notes = append(notes, r.useNotes()...)
		}
	}
	if len(p.cuts) > 0 && len(fix.Edits) == 0 {
		add("No edit of the granting policies was found that fits IAM's limits and gives the same score, so use the Deny.")
	}
	if !p.weighing.Complete {
		add("Some of what this agent reaches could not be read, so both scores are lower bounds.")
	}
	return notes
}

// otherFunctions names the functions that run under a role and that the agent does not reach.
func (p *proposal) otherFunctions(r *role) []string {
	var names []string
	for _, f := range r.users().functions {
		reached := slices.ContainsFunc(p.search.start.reach.Facts, func(m *snapshot.Meta) bool { return m.Name == f.Name })
		if !reached && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

func (p *proposal) summary() string {
	var clauses []string
	for _, change := range p.settings {
		clauses = append(clauses, change.summary)
	}
	if p.replaces != nil {
		clauses = append(clauses, clausesOf(p.replaces.cuts, "the new role")...)
	}
	const rolesNamed = 3
	roles := p.roles()
	for _, r := range roles[:min(rolesNamed, len(roles))] {
		clauses = append(clauses, clausesOf(p.cutsOf(r), "role "+r.Name)...)
	}
	if more := len(roles) - rolesNamed; more > 0 {
		clauses = append(clauses, fmt.Sprintf("and likewise for %d more", more))
	}
	text := strings.Join(clauses, "; ")
	return strings.ToUpper(text[:1]) + text[1:]
}

// clausesOf says what one role's cuts do: what is removed from it, and what else it is stopped from doing.
func clausesOf(cuts []cut, role string) []string {
	var verbs []string
	objects := map[string][]string{}
	for _, c := range cuts {
		if objects[c.verb] == nil {
			verbs = append(verbs, c.verb)
		}
		unsaid := lists.Where(c.objects, func(object string) bool { return !slices.Contains(objects[c.verb], object) })
		objects[c.verb] = append(objects[c.verb], unsaid...)
	}
	var clauses, stopped []string
	for _, verb := range verbs {
		list := brieflyList(objects[verb])
		own := lists.Where(cuts, func(c cut) bool { return c.verb == verb })
		if all := objects[verb]; len(all) > 2 && slices.ContainsFunc(own, func(c cut) bool { return c.uncounted }) {
			list = fmt.Sprintf("%s, %s and at least %d others", all[0], all[1], len(all)-2)
		}
		switch verb {
		case removing:
			clauses = append(clauses, "remove "+list+" from "+role+keeping(own))
		case removingIdle:
			clauses = append(clauses, "remove the unused permissions for "+list+" from "+role)
		case narrowingToNeeds:
			clauses = append(clauses, "narrow the "+list+" permissions of "+role+" to "+cmp.Or(brieflyList(labelsKept(own)), "what is needed"))
		default:
			stopped = append(stopped, verb+" "+list)
		}
	}
	if len(stopped) > 0 {
		clauses = append(clauses, "stop "+role+" from "+strings.Join(stopped, ", and from "))
	}
	return clauses
}

// keeping says what is left of the statements that the cuts remove.
func keeping(cuts []cut) string {
	var kept []string
	if slices.ContainsFunc(cuts, func(c cut) bool { return c.grant.actions.Meets(plumbing()) }) {
		kept = append(kept, "basics such as model calls and logging")
	}
	if labels := labelsKept(cuts); len(labels) > 0 {
		kept = append(kept, brieflyList(labels))
	}
	if len(kept) == 0 {
		return ""
	}
	return ", keeping " + strings.Join(kept, ", and ")
}

// labelsKept names the needs that the cuts leave in their statements.
func labelsKept(cuts []cut) (labels []string) {
	for _, c := range cuts {
		if c.grant == nil {
			continue
		}
		for _, n := range c.role.needs {
			if n.label != "" && !slices.Contains(labels, n.label) && n.actions.Meets(c.actions) && len(overlap(c.grant.entries(), n.resources)) > 0 {
				labels = append(labels, n.label)
			}
		}
	}
	return labels
}

// brieflyList gives "a", "a and b", "a, b and c" or "a, b and 2 others".
func brieflyList(items []string) string {
	const named = 3
	if len(items) > named {
		return strings.Join(items[:named-1], ", ") + fmt.Sprintf(" and %d others", len(items)-named+1)
	}
	return display.List(items)
}

// few gives "tool a" or "tools a and b".
func few(noun string, names []string) string {
	return display.Plural(len(names), noun) + " " + brieflyList(names)
}
