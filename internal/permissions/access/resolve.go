package access

import (
	"iter"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/actions"
	"agentcrawler/internal/permissions/iam"
)

// Resolution is what an action's Allow statements point at. Whether it is permitted on them is still to be asked.
type Resolution struct {
	// Groups hold targets that are worth the same to every score. A target may be in more than one.
	Groups [][]*Target
	// Possible holds the buckets that a wildcard covers only under a prefix, which they may not have.
	Possible [][]*Target
	// Blind names the kinds that a wildcard covers and that could not be listed.
	Blind []*Kind
	// Everything is set when nothing was left out: an Allow and any boundary are on * with no condition.
	Everything bool
}

// Resolved reports whether an action is worth what its target is worth, and so is judged on the things that exist.
// The others, such as creating a function, are judged on patterns.
func Resolved(action *actions.Action) bool {
	const onThings = actions.ReadsData | actions.WritesData | actions.DeletesData | actions.ExposesCredentials |
		actions.Invokes | actions.Assumes | actions.OpensSystem
	return action.Effects&onThings != 0 || action.Name == pullImage
}

// Resolve finds the action's possible targets: the things that the identity's patterns cover, those that they name
// but that were not inventoried, and those whose own policy lets it in.
func (q *Query) Resolve() Resolution {
	var r Resolution
	patterns := q.patterns(q.principal.Identity)
	r.Everything = q.onEverything(q.principal.Identity) && (q.principal.Boundary == nil || q.onEverything([]iam.Source{*q.principal.Boundary}))
	inventory := q.Holder.world.inventory
	for _, u := range targetKinds(q.Action) {
		r.Groups = append(r.Groups, q.covered(u.kind, &r)...)
		r.Groups = append(r.Groups, inventory.resourceGrants.grantedTo(q, u.kind, len(patterns) > 0)...)
	}
	if len(targetKinds(q.Action)) == 0 {
		r.Groups = q.uninventoried(patterns)
	} else if len(r.Groups) == 0 && q.sendsSMS() {
		r.Groups = [][]*Target{{q.Holder.world.unnamed(q.Action.Service, q.Holder)}}
	}
	return r
}

// resolveUndenied is Resolve without the large groups' targets that a Deny surely takes, which saves asking about each.
func (q *Query) resolveUndenied() Resolution {
	r := q.Resolve()
	if Size(r.Groups) < worthNarrowing || q.Action.Name == readByPath {
		return r
	}
	spared, limited := q.principal.Spared(func(key string) ([]string, bool) { return q.context(nil, "", key) })
	if !limited {
		return r
	}
	mayBeSpared := func(t *Target) bool {
		return t.Meta == nil || slices.ContainsFunc(spared, func(start string) bool {
			return strings.HasPrefix(t.arnInPolicies, start) || strings.HasPrefix(start, t.arnInPolicies)
		})
	}
	groups := r.Groups
	r.Groups, r.Everything = nil, false
	for _, group := range groups {
		if group = lists.Where(group, mayBeSpared); len(group) > 0 {
			r.Groups = append(r.Groups, group)
		}
	}
	return r
}

func (q *Query) onEverything(sources []iam.Source) bool {
	for s, pattern := range q.grants(sources) {
		if pattern == "*" && len(s.Conditions) == 0 {
			return true
		}
	}
	return false
}

// Targets yields each possible target once.
func (q *Query) Targets() iter.Seq[*Target] {
	return func(yield func(*Target) bool) {
		groups := q.Resolve().Groups
		seen := map[*Target]bool{}
		for _, group := range groups {
			for _, t := range group {
				if !seen[t] && !yield(t) {
					return
				}
				if len(groups) > 1 {
					seen[t] = true
				}
			}
		}
	}
}

// grants yields each resource pattern of the Allow statements in sources, with its statement.
func (q *Query) grants(sources []iam.Source) iter.Seq2[*iam.Statement, string] {
	return func(yield func(*iam.Statement, string) bool) {
		for _, source := range sources {
			for _, s := range source.Statements {
				patterns := s.Resources
				switch {
				case s.Deny, !s.MayApply(q.Holder.context):
					continue
				case s.NotResource:
					patterns = []string{"*"}
				case slices.ContainsFunc(patterns, hasVariable):
					patterns = s.ResourceGlobs(q.Holder.context)
				}
				for _, pattern := range patterns {
					if !yield(s, pattern) {
						return
					}
				}
			}
		}
	}
}

// Patterns returns the resources of the identity's own Allow statements for the action.
func (q *Query) Patterns() []string { return q.patterns(q.principal.Identity) }

func (q *Query) patterns(sources []iam.Source) []string {
	var patterns []string
	for _, pattern := range q.grants(sources) {
		patterns = append(patterns, pattern)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

func (q *Query) covered(kind *Kind, r *Resolution) [][]*Target {
	var existing, named [][]*Target
	for s, entry := range q.grants(q.principal.Identity) {
		pattern, ok := kind.narrow(entry)
		if !ok {
			continue
		}
		groups := q.existing(kind, pattern)
		if q.readsBelow(pattern) {
			groups = slices.Concat(groups, q.existing(kind, below(pattern)))
		}
		meeting, possible := q.meetingTags(s, kind, pattern, groups), [][]*Target(nil)
		if kind == Bucket {
			meeting, possible = q.byKeys(entry, meeting)
		}
		existing, r.Possible = append(existing, meeting...), append(r.Possible, possible...)
		if t := q.namedBy(kind, pattern, len(groups) > 0); t != nil {
			named = append(named, []*Target{t})
		}
		if q.blind(kind, pattern) && !slices.Contains(r.Blind, kind) {
			r.Blind = append(r.Blind, kind)
		}
	}
	return append(q.withinBoundary(kind, existing), named...)
}

const readByPath = "ssm:GetParametersByPath"

// readsBelow reports whether a pattern names a path of parameters, which the action then reads to any depth.
func (q *Query) readsBelow(pattern string) bool {
	return q.Action.Name == readByPath && !strings.HasSuffix(pattern, "*")
}

func below(path string) string { return strings.TrimSuffix(path, "/") + "/*" }

// pathsAbove returns the paths that the identity's policies name and that a parameter lies under.
func (q *Query) pathsAbove(t *Target) (paths []string) {
	if t.Kind != Parameter {
		return nil
	}
	for _, pattern := range q.grants(q.principal.Identity) {
		if q.readsBelow(pattern) && t.within(below(pattern)) {
			path, _ := arn.Parse(pattern)
			path.Region, path.Account = t.Region, t.Account
			paths = append(paths, path.String())
		}
	}
	return paths
}

// worthNarrowing is the number of things from which it pays to leave some out before asking about each.
const worthNarrowing = 32

// existing returns the inventoried things that a pattern covers, in the account that it names or else the identity's.
// A wildcard reaches into other accounts only through their policies, which resourceGrants indexes.
func (q *Query) existing(kind *Kind, pattern string) [][]*Target {
	w := q.Holder.world
	if t := w.Lookup(kind, pattern); t != nil {
		return [][]*Target{{t}}
	}
	if kind.needsOwnPolicy {
		return nil
	}
	return w.inventory.match(listKey{kind, q.ownerIn(pattern)}, pattern)
}

func (q *Query) ownerIn(pattern string) string {
	if account := arn.Account(pattern); literal(account) {
		return account
	}
	return q.Holder.Account
}

// withinBoundary saves asking about thousands of things when a wide policy stands within a narrow boundary.
func (q *Query) withinBoundary(kind *Kind, groups [][]*Target) [][]*Target {
	if q.principal.Boundary == nil || Size(groups) < worthNarrowing {
		return groups
	}
	var bounded [][]*Target
	for _, pattern := range q.patterns([]iam.Source{*q.principal.Boundary}) {
		if pattern, ok := kind.narrow(pattern); ok {
			bounded = append(bounded, q.existing(kind, pattern)...)
		}
	}
	// The boundary's patterns say nothing of the keys that the policies name, so those are kept.
	if Size(bounded) < Size(groups) && !slices.ContainsFunc(groups, func(g []*Target) bool { return g[0].keys != "" && kind == Bucket }) {
		return bounded
	}
	return groups
}

// Size counts the targets in groups.
func Size(groups [][]*Target) (n int) {
	for _, group := range groups {
		n += len(group)
	}
	return n
}

// narrow returns the pattern for the things of this kind that a policy's pattern reaches into, if there can be any.
func (k *Kind) narrow(pattern string) (string, bool) {
	parts, ok := arn.Parse(pattern)
	if !ok {
		return pattern, strings.HasSuffix(pattern, "*")
	}
	fixed, _ := glob.Prefix(parts.Resource)
	if !glob.Match(parts.Service, k.service) || !strings.HasPrefix(fixed, k.prefix) && !strings.HasPrefix(k.prefix, fixed) {
		return "", false
	}
	return pattern[:len(pattern)-len(parts.Resource)] + k.container(parts.Resource), true
}

// namedBy returns the stand-in for what a pattern names and the snapshot does not hold, or nil. A wildcard names
// something only in a place that was not inventoried.
func (q *Query) namedBy(kind *Kind, pattern string, matched bool) *Target {
	w := q.Holder.world
	parts, ok := arn.Parse(pattern)
	name, typed := strings.CutPrefix(parts.Resource, kind.prefix)
	// The vault and the parts of agents count only where they exist: AWS's default roles name them all.
	if !ok || matched || parts.Service != kind.service || kind == VaultKey || kind == VaultClient || kind == Memory ||
		kind == Image || kind == Zip || kind == KnowledgeSource {
		return nil
	}
	owner := q.ownerIn(pattern)
	if kind == Parameter && parts.Account == "" || owner == "aws" {
		return nil // AWS's public parameters and built-in tools
	}
	if typed && literal(strings.TrimSuffix(name, secretSuffix)) {
		return w.Named(kind, pattern, owner)
	}
	specific := owner != q.Holder.Account || typed && strings.Trim(name, "*?/") != ""
	if specific && !w.Listed(owner, parts.Region, kind.collector) {
		return w.Named(kind, pattern, owner)
	}
	return nil
}

// Blind reports whether one of the query's wildcards covers things of a kind that could not be listed. Any account's
// roles may trust the identity.
func (q *Query) Blind(kind *Kind) bool {
	w := q.Holder.world
	for _, entry := range q.grants(q.principal.Identity) {
		pattern, ok := kind.narrow(entry)
		if !ok || literal(pattern) {
			continue
		}
		if q.blind(kind, pattern) || kind == Trust && slices.ContainsFunc(w.inventory.rolesUnlisted, func(account string) bool {
			return glob.Selects(arn.Account(pattern), account)
		}) {
			return true
		}
	}
	return false
}

func (q *Query) blind(kind *Kind, pattern string) bool {
	w, account := q.Holder.world, q.Holder.Account
	parts, ok := arn.Parse(pattern)
	if ok && !glob.Selects(parts.Account, account) {
		return false
	}
	return w.Failed(account, parts.Region, kind.collector) ||
		kind.collector != snapshot.CollectorIAM && w.Failed(account, "", snapshot.CollectorAccount)
}

// uninventoried stands in for the targets of an action on things that the crawler does not list.
func (q *Query) uninventoried(patterns []string) [][]*Target {
	w := q.Holder.world
	var groups [][]*Target
	wide := false
	for _, pattern := range patterns {
		// A last wildcard may stand for several parts, as in an API's "id/*".
		fits := func(t string) bool {
			return glob.Match(t, pattern) || strings.HasSuffix(pattern, "/*") && glob.Match(t, pattern+"/*/*")
		}
		if namesSomething(pattern) && slices.ContainsFunc(q.Action.Targets, fits) {
			groups = append(groups, []*Target{w.Named(Other, pattern, q.Holder.Account)})
		} else {
			wide = true
		}
	}
	// Where a service's stores are all inventoried, its other actions hold no data of their own.
	if wide && (!inventoriedService(q.Action.Service) || q.Action.Effects&(actions.Invokes|actions.OpensSystem) != 0) {
		groups = append(groups, []*Target{w.unnamed(q.Action.Service, q.Holder)})
	}
	return groups
}

// namesSomething tells "stateMachine:billing-*" from "stateMachine:*".
func namesSomething(pattern string) bool {
	parts, ok := arn.Parse(pattern)
	if i := strings.IndexAny(parts.Resource, "/:"); i >= 0 && parts.Service != "execute-api" {
		parts.Resource = parts.Resource[i:]
	}
	return ok && literal(parts.Service) && strings.Trim(parts.Resource, "*?/:") != ""
}
