package fix

import (
	"slices"

	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/actions"
	"agentcrawler/internal/permissions/iam"
	"agentcrawler/scoring"
)

// This file turns one permission into the cuts that take it away.

// harm is what is wrong with a permission, which says what else must go with it.
type harm struct {
	verb     string
	effects  actions.Effect            // the actions that do the same; none means the one action alone
	harmless func(*access.Target) bool // nil where only the permission's own target is known to be harmful
}

const (
	readEffects  = actions.ReadsData | actions.ExposesCredentials
	spendEffects = actions.ProvisionsCheap | actions.ProvisionsCompute | actions.Commits | actions.Pays
)

func noTarget(*access.Target) bool { return false }

func reading(from int) harm {
	return harm{"reading", readEffects, func(t *access.Target) bool { return scoring.ReadPoints(t) < from }}
}

// harmOf judges a permission that is a ground of a goal's dimension.
func harmOf(p *access.Permission, g goal) harm {
	effects := effectsOf(p.Action)
	notProduction := func(t *access.Target) bool { return t.Classification().NonProduction != "" }
	switch {
	case p.Target == nil && g.dimension == money:
		return harm{verb: "calling", effects: effects & spendEffects}
	case p.Target == nil && effects.Has(actions.ChangesIAM):
		return harm{verb: "calling", effects: actions.ChangesIAM}
	case p.Target == nil:
		return harm{verb: "calling", effects: effects & actions.ChangesInfrastructure}
	case g.dimension == data:
		return reading(g.from)
	case effects.Has(actions.Invokes) && (g.dimension == fanOut || !effects.Has(actions.WritesData|actions.DeletesData)):
		return harm{"invoking", actions.Invokes, noTarget}
	case effects.Has(readEffects) && scoring.ReadPoints(p.Target) > scoring.TopRange:
		return reading(scoring.ReadPoints(p.Target))
	case effects.Has(actions.DeletesData):
		return harm{"deleting from", actions.DeletesData, notProduction}
	case effects.Has(actions.WritesData):
		return harm{"writing to", actions.WritesData, notProduction}
	}
	return harm{verb: "logging in to", effects: actions.ExposesCredentials}
}

// harmOfHop judges a permission that leads on to another role, function or agent.
func harmOfHop(p *access.Permission) harm {
	switch effects := p.Action.Effects; {
	case p.Action.Name == "iam:PassRole":
		return harm{verb: "passing"}
	case effects.Has(actions.Assumes):
		return harm{verb: "assuming"}
	case effects.Has(actions.Invokes):
		return harm{verb: "invoking", effects: actions.Invokes}
	case effects.Has(actions.ReadsData | actions.ReadsMetadata | actions.ExposesEnvironment):
		return harm{verb: "reading", effects: effects & (actions.ReadsData | actions.ExposesEnvironment)}
	default:
		return harm{"changing", effects & (actions.ChangesIAM | actions.ChangesInfrastructure), noTarget}
	}
}

func effectsOf(action *actions.Action) actions.Effect {
	return action.Effects | access.DataEffects(action)
}

// alike returns the actions of a set that do the same harm as the permission.
func (r *role) alike(set actions.Packed, p *access.Permission, h harm) actions.Packed {
	return r.among(set, func(a *actions.Action) bool {
		switch {
		case a.Name == p.Action.Name:
			return true
		case !effectsOf(a).Has(h.effects):
			return false
		case p.Target == nil:
			return true
		}
		return a.Service == p.Action.Service && (p.Target.Kind == access.Other || slices.Contains(access.Kinds(a), p.Target.Kind))
	})
}

// granting returns the statement that a permission cites, and the others that would surely take its place.
func (r *role) granting(p *access.Permission) []*grant {
	return lists.Where(r.grants, func(g *grant) bool {
		cited := g.Statement == p.By.Statement && g.source == p.By.Source
		return cited || len(g.Conditions) == 0 && g.CoversAction(p.Action.Name) && g.reaches(p.Target)
	})

}

func objectOf(p *access.Permission) string {
	if p.Target == nil {
		return p.Action.Name
	}
	return p.Target.Label()
}

// How many resources a fix names: to keep, in place of a wildcard, or else to deny.
const (
	keptByName   = 12
	deniedByName = 20
)

// narrow takes the harmful actions off the harmful resources, and leaves the rest of each statement.
func (r *role) narrow(p *access.Permission, h harm) []cut {
	var cuts []cut
	for _, g := range r.granting(p) {
		c := cut{role: r, grant: g, actions: r.alike(g.actions, p, h), verb: h.verb, objects: []string{objectOf(p)}}
		if p.Target != nil && !p.Target.Unnamed {
			r.scope(&c, p, h)
		}
		cuts = append(cuts, c)
	}
	return cuts
}

// scope chooses the resources that a cut leaves in its statement. Where a wildcard covers too many harmless ones to
// list, it turns the cut into a Deny of the harmful ones.
func (r *role) scope(c *cut, p *access.Permission, h harm) {
	harmless, harmful := r.sortTargets(c.grant, p, h)
	var wide []string
	for _, entry := range c.grant.entries() {
		if slices.ContainsFunc(harmful, func(t *access.Target) bool { return t.ReachedBy(iam.AsPattern(entry)) }) {
			wide = append(wide, entry)
		} else if len(harmful) <= deniedByName {
			c.resources = append(c.resources, entry)
		}
	}
	harmless = lists.Where(harmless, func(t *access.Target) bool { return !slices.ContainsFunc(c.resources, t.ReachedBy) })
	for _, t := range harmful[1:] {
		c.objects = append(c.objects, t.Label())
	}
	if len(harmless) > keptByName && h.harmless == nil {
		c.objects = []string{"any " + p.Target.Kind.Noun + " that a wildcard covers"}
	} else {
		c.uncounted = len(harmful) > deniedByName
	}
	switch denied := patternsOf(harmful); {
	case len(harmless) == 0:
	case len(harmless) <= keptByName:
		c.resources = append(c.resources, common(patternsOf(harmless), wide)...)
		c.note = "A wildcard is scoped to the resources that it covers today and that do no such harm. Keep only those that are used."
	case h.harmless != nil && len(harmful) <= deniedByName && !r.blocksNeed(c.actions, denied):
		c.grant, c.resources = nil, denied
		c.note = "The wildcard stays, since it covers too many harmless resources to list. It will also cover any new one."
	default:
		c.note = "The wildcard covers too many resources to list, so these actions lose all of it. Allow by name those that are used."
	}
}

// sortTargets splits what a statement lets the permission's action reach. It stops once both lists are too long to name.
func (r *role) sortTargets(g *grant, p *access.Permission, h harm) (harmless, harmful []*access.Target) {
	harmful = []*access.Target{p.Target}
	q := r.identity.Ask(p.Action)
	for t := range q.Targets() {
		list, limit := &harmful, deniedByName
		if h.harmless == nil || h.harmless(t) {
			list, limit = &harmless, keptByName
		}
		if len(*list) <= limit && t != p.Target && !t.Unnamed && g.reaches(t) {
			if on := q.On(t); on.Permits() && !r.isNeeded(&on) {
				*list = append(*list, t)
			}
		}
		if len(harmless) > keptByName && (h.harmless == nil || len(harmful) > deniedByName) {
			break
		}
	}
	return harmless, harmful
}

func patternsOf(targets []*access.Target) []string {
	var patterns []string
	for _, t := range targets {
		patterns = append(patterns, t.Patterns()...)
	}
	return simplify(patterns)
}

func (r *role) blocksNeed(set actions.Packed, resources []string) bool {
	return slices.ContainsFunc(r.needs, func(n need) bool { return n.actions.Meets(set) && anyOverlap(n.resources, resources) })
}

// block denies a permission outright. It is for what no statement of the role's own can take away.
func (r *role) block(p *access.Permission, h harm) []cut {
	c := cut{role: r, resources: []string{"*"}, verb: h.verb, objects: []string{objectOf(p)}}
	if p.Target != nil {
		c.resources = p.Target.Patterns()
	}
	source := p.By.Statement
	if resourceGrant := r.resourceGrant(p); resourceGrant != nil {
		source = resourceGrant
		c.note = "The policy of " + p.Target.Label() + " lets role " + r.Name + " in by itself, in statement " + source.Label() +
			". Only a Deny overrides that, unless you take the role out of that statement."
	}
	c.actions = r.alike(r.coveredBy(source), p, h)
	if r.blocksNeed(c.actions, c.resources) {
		return nil
	}
	return []cut{c}
}

// resourceGrant returns the statement by which the target's own policy grants the permission, or nil.
func (r *role) resourceGrant(p *access.Permission) *iam.Statement {
	if p.By.Layer == iam.ResourceLayer {
		return p.By.Statement
	}
	if p.Target == nil || p.Target.Policy() == nil || p.Target.Account != r.Account {
		return nil
	}
	for _, s := range p.Target.Policy().Statements {
		if !s.Deny && !s.NotPrincipal && slices.Contains(s.Principals.AWS, r.ARN) && s.CoversAction(p.Action.Name) {
			return s
		}
	}
	return nil
}

// remove takes away the statements that grant a permission, except for their plumbing. An AWS managed policy goes
// whole.
func (r *role) remove(p *access.Permission) []cut {
	var cuts []cut
	for _, cited := range r.granting(p) {
		object := "policy " + r.planner.world.PolicyName(cited.source)
		together := lists.Where(r.grants, func(g *grant) bool { return g.source == cited.source })
		if !isAWSManaged(cited.source) && len(together) > 1 {
			object, together = "statement "+cited.Label()+" of "+object, []*grant{cited}
		}
		for _, g := range together {
			taken := g.actions.Without(plumbing()).Without(r.unlistedWhere(func(name string) bool { return isPlumbing(actions.Judge(name)) }))
			cuts = append(cuts, cut{role: r, grant: g, actions: taken, verb: removing, objects: []string{object}})
		}
	}
	return cuts
}

var removesPolicies = access.Actions("iam:DeleteRolePolicy iam:PutRolePolicy")

// guard keeps a role from deleting or overwriting the Deny that it is about to be given.
func (r *role) guard(as *access.Identity) []cut {
	var cuts []cut
	self := as.World().Named(access.Role, r.ARN, r.Account)
	for _, action := range removesPolicies() {
		if as.Might(action) && as.Ask(action).On(self).Permits() {
			cuts = append(cuts, cut{
				role: r, actions: matching(action.Name), resources: []string{r.ARN},
				verb: "changing", objects: []string{"its own policies"},
			})
		}
	}
	return cuts
}
