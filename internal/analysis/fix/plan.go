package fix

import (
	"slices"
	"strconv"
	"strings"

	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/actions"
)

// plan is everything that one fix changes.
type plan struct {
	cuts     []cut
	settings []setting
}

// cut takes actions away from a role. With a grant it trims that statement: the actions keep only the resources listed.
// Without one it blocks them: they are denied on the resources listed, whatever grants them.
type cut struct {
	role      *role
	grant     *grant
	actions   actions.Packed
	resources []string

	verb      string   // "reading"
	objects   []string // "table orders"
	uncounted bool     // there are more objects than these
	note      string
}

// removing is the verb of a cut that takes a whole statement or policy.
const removing = "remove"

func (p *plan) has(c *cut) bool {
	return slices.ContainsFunc(p.cuts, func(made cut) bool {
		return made.role == c.role && made.grant == c.grant && made.actions.Equal(c.actions) && slices.Equal(made.resources, c.resources)
	})
}

// with returns the plan and whatever of another it does not hold yet.
func (p plan) with(more plan) plan {
	p.cuts, p.settings = slices.Clip(p.cuts), slices.Clip(p.settings)
	for _, c := range more.cuts {
		if !c.actions.Empty() && !p.has(&c) {
			p.cuts = append(p.cuts, c)
		}
	}
	for _, s := range more.settings {
		if !slices.ContainsFunc(p.settings, func(made setting) bool { return made.step == s.step }) {
			p.settings = append(p.settings, s)
		}
	}
	return p
}

func (p *plan) length() int { return len(p.cuts) + len(p.settings) }

// roles returns the roles that it changes, by ARN.
func (p *plan) roles() []*role {
	var roles []*role
	for _, c := range p.cuts {
		if !slices.Contains(roles, c.role) {
			roles = append(roles, c.role)
		}
	}
	slices.SortFunc(roles, func(a, b *role) int { return strings.Compare(a.ARN, b.ARN) })
	return roles
}

func (p *plan) cutsOf(r *role) []cut {
	return lists.Where(p.cuts, func(c cut) bool { return c.role == r })
}

// actionsTaken measures how large a change it is.
func (p *plan) actionsTaken() int {
	var taken actions.Packed
	for _, c := range p.cuts {
		taken = taken.Union(c.actions)
	}
	return taken.Len()
}

// remaining returns the resources on which a statement still allows an action after the cuts.
func remaining(g *grant, action actions.ID, cuts []cut, needs []need) (entries []string, trimmed bool) {
	entries = g.entries()
	for _, c := range cuts {
		if c.grant == g && c.actions.Has(action) {
			entries, trimmed = common(entries, c.resources), true
		}
	}
	if !trimmed {
		return entries, false
	}
	for _, resource := range overlap(g.entries(), needed(needs, action)) {
		switch {
		case coveredBy(entries, resource), g.NotResource && coveredBy(g.Resources, resource):
		case g.NotResource && len(overlap(g.Resources, []string{resource})) > 0:
			return g.entries(), false // no list of resources keeps both the need and the exception
		default:
			entries = append(entries, resource)
		}
	}
	return entries, slices.ContainsFunc(g.entries(), func(entry string) bool { return !coveredBy(entries, entry) })
}

// alikeActions splits a set into parts whose actions the cuts, needs and grants all treat the same.
func alikeActions(set actions.Packed, cuts []cut, needs []need, grants []*grant) []actions.Packed {
	parts := []actions.Packed{set}
	splitBy := func(other actions.Packed) {
		for i, part := range parts {
			if part.Meets(other) && !part.Within(other) {
				parts[i] = part.Intersection(other)
				parts = append(parts, part.Without(other))
			}
		}
	}
	for _, c := range cuts {
		splitBy(c.actions)
	}
	for _, n := range needs {
		splitBy(n.actions)
	}
	for _, g := range grants {
		splitBy(g.actions)
	}
	return slices.DeleteFunc(parts, actions.Packed.Empty)
}

// addedPolicy is the name suggested for a fix's Deny.
const addedPolicy = "crawler-fix"

func withInline(fact snapshot.Role, text string) snapshot.Role {
	fact.Inline = append(slices.Clip(fact.Inline), snapshot.Document{Name: freeName(&fact), Text: text})
	return fact
}

// freeName returns a name for one more inline policy, which must not replace an earlier fix.
func freeName(fact *snapshot.Role) string {
	name := addedPolicy
	for n := 2; slices.ContainsFunc(fact.Inline, func(d snapshot.Document) bool { return d.Name == name }); n++ {
		name = addedPolicy + "-" + strconv.Itoa(n)
	}
	return name
}
