package snapshot

import "slices"

// Reference is a way in which one fact names another. Several are joined with |.
type Reference uint8

// The references.
const (
	ToRole          Reference = 1 << iota // that it runs as
	ToFunction                            // that it runs, as a tool or otherwise, with any version or alias
	ToService                             // a gateway, sandbox, runtime or other agent that it calls
	ToKnowledgeBase                       // that it searches
	ToMemory                              // that its definition names
	ToPolicy                              // an attached policy, a boundary, an SCP or an RCP
)

// RefersTo returns the ARNs that the facts name in any of these ways, sorted and each once.
func (s *Snapshot) RefersTo(ways Reference) []string {
	var all []string
	for _, list := range factLists {
		all = append(all, list.refersTo(s, ways)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// RefersTo returns the ARNs that a fact names in any of these ways, perhaps with repeats. This one is for the types
// that name none.
func (m *Meta) RefersTo(Reference) []string { return nil }

// RefersTo covers every version.
func (a *Agent) RefersTo(ways Reference) (all []string) {
	for i := range a.Versions {
		v := &a.Versions[i]
		all = slices.Concat(all, ways.pick(ToRole, v.Role), ways.pick(ToFunction, v.Helpers...), ways.targets(v.Toolsets),
			ways.pick(ToService, v.Collaborators...), ways.pick(ToKnowledgeBase, v.KnowledgeBases...),
			ways.pick(ToMemory, v.Memory...))
	}
	return all
}

// RefersTo covers the role, interceptors and targets.
func (g *Gateway) RefersTo(ways Reference) []string {
	return slices.Concat(ways.pick(ToRole, g.Role), ways.pick(ToFunction, g.Interceptors...), ways.targets(g.Targets))
}

// RefersTo covers the roles.
func (f *Function) RefersTo(ways Reference) []string { return ways.pick(ToRole, f.Roles...) }

// RefersTo covers the role.
func (k *KnowledgeBase) RefersTo(ways Reference) []string { return ways.pick(ToRole, k.Role) }

// RefersTo covers the role.
func (s *Sandbox) RefersTo(ways Reference) []string { return ways.pick(ToRole, s.Role) }

// RefersTo covers the managed policies.
func (r *Role) RefersTo(ways Reference) []string { return ways.policies(&r.Permissions) }

// RefersTo covers the managed policies.
func (u *User) RefersTo(ways Reference) []string { return ways.policies(&u.Permissions) }

// RefersTo covers the SCPs and RCPs of every level.
func (a *Account) RefersTo(ways Reference) (all []string) {
	for _, level := range a.Levels {
		all = slices.Concat(all, ways.pick(ToPolicy, level.SCPs...), ways.pick(ToPolicy, level.RCPs...))
	}
	return all
}

// pick returns the keys that are set, if this way is wanted.
func (ways Reference) pick(way Reference, keys ...string) []string {
	if ways&way == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == "" })
}

func (ways Reference) policies(p *Permissions) []string {
	return append(ways.pick(ToPolicy, p.Attached...), ways.pick(ToPolicy, p.Boundary)...)
}

func (ways Reference) targets(toolsets []Toolset) (all []string) {
	for i := range toolsets {
		switch toolset := &toolsets[i]; toolset.Executor {
		case ByOutside, ByOwnRole: // the target is a host or an AWS API, and no fact
			all = append(all, ways.pick(ToKnowledgeBase, toolset.KnowledgeBases...)...)
		case ByFunction:
			all = append(all, ways.pick(ToFunction, toolset.Target)...)
		default:
			all = append(all, ways.pick(ToService, toolset.Target)...)
		}
	}
	return all
}
