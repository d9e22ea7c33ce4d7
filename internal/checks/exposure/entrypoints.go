package exposure

import (
	"cmp"
	"slices"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/iam"
	"agentcrawler/internal/permissions/reach"
)

// Openness ranks who can use an entry point.
type Openness uint8

// The ranks, from the narrowest.
const (
	OpenToAccount  Openness = iota // to those whom IAM permits
	OpenToNamed                    // to holders of a token, to other accounts, or to anyone who meets a condition
	OpenToSignedIn                 // to any AWS identity
	OpenToAll
)

// EntryPoint is a way to call an agent, or a gateway or tool function of its own.
type EntryPoint struct {
	Name     string // such as "gateway orders"
	Admits   string // completes a sentence that starts with Name
	Openness Openness
}

var byAuthorizer = map[snapshot.Authorizer]EntryPoint{
	snapshot.AuthJWT:              {Admits: "admits callers with a JWT", Openness: OpenToNamed},
	snapshot.AuthAuthenticateOnly: {Admits: "admits any AWS identity", Openness: OpenToSignedIn},
	snapshot.AuthNone:             {Admits: "can be called with no authentication", Openness: OpenToAll},
}

// EntryPoints lists the ways in that do not rest on the account's own IAM policies alone, sorted.
func EntryPoints(w *access.World, r *reach.Reach) []EntryPoint {
	var entries []EntryPoint
	guarded := func(name string, authorizer snapshot.Authorizer) {
		if entry, open := byAuthorizer[authorizer]; open {
			entry.Name = name
			entries = append(entries, entry)
		}
	}
	for _, version := range r.Agent.Versions {
		guarded(r.Root.Kind+" "+r.Agent.Name, version.Authorizer)
	}
	byPolicy := func(name string, g *guard) {
		if g.admits(iam.Anonymous) == iam.Allowed {
			guarded(name, snapshot.AuthAuthenticateOnly)
		}
		entries = append(entries, g.outsiders(w, name)...)
	}
	if r.Agent.TakesIAM() {
		byPolicy(r.Root.Kind+" "+r.Agent.Name, &guard{
			policy: w.Parse(r.Agent.Policy), owner: r.Agent.Account, actions: invokesRuntime, resource: cmp.Or(r.Agent.Runtime, r.Agent.ARN),
		})
	}
	for _, reached := range r.Gateways {
		g := reached.Gateway
		if reached.Own {
			guarded("gateway "+g.Name, g.Authorizer)
		}
		if reached.Own && g.Authorizer != snapshot.AuthJWT {
			byPolicy("gateway "+g.Name, &guard{policy: w.Parse(g.Policy), owner: g.Account, actions: invokesGateway, resource: g.ARN})
		}
	}
	if r.Agent.Kind.Info().IsFunction {
		entries = append(entries, functionEntryPoints(w, r.Agent.ARN)...)
	}
	for _, toolset := range r.Toolsets {
		if toolset.Own && toolset.Toolset.Executor == snapshot.ByFunction {
			entries = append(entries, functionEntryPoints(w, toolset.Toolset.Target)...)
		}
	}
	slices.SortFunc(entries, func(a, b EntryPoint) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Admits, b.Admits)) })
	return slices.Compact(entries)
}

func functionEntryPoints(w *access.World, functionARN string) []EntryPoint {
	var entries []EntryPoint
	name := "function " + arn.Name(arn.Unqualified(functionARN))
	for _, f := range slices.Compact([]*snapshot.Function{w.Function(functionARN), w.Function(arn.Unqualified(functionARN))}) {
		if f == nil {
			continue
		}
		for _, url := range f.URLs {
			if url.Authorizer != snapshot.AuthNone {
				continue
			}
			g := urlGuard(w, f, f.Policy, url)
			if g.admits(iam.Anonymous) == iam.Allowed {
				entries = append(entries, EntryPoint{"the URL of " + name, byAuthorizer[snapshot.AuthNone].Admits, OpenToAll})
			} else if _, open := g.public(); open {
				entries = append(entries, EntryPoint{"the URL of " + name, "admits anyone who meets its policy's conditions", OpenToNamed})
			}
		}
		g := &guard{policy: w.Parse(f.Policy), owner: f.Account, actions: invokesFunction, resource: f.ARN}
		if g.admits(iam.Anonymous) == iam.Allowed {
			entries = append(entries, EntryPoint{name, "can be invoked by anyone, from any AWS account", OpenToAll})
		}
		entries = append(entries, g.outsiders(w, name)...)
	}
	return entries
}

// outsiders returns an entry point for each account or organization that the policy names. Any action counts, since
// one who may change a function has no need to call it.
func (g *guard) outsiders(w *access.World, name string) (entries []EntryPoint) {
	if g.policy == nil {
		return nil
	}
	for _, s := range g.policy.Statements {
		if s.Deny {
			continue
		}
		for _, outsider := range namedBy(w, s, g.owner) {
			entries = append(entries, EntryPoint{name, "admits " + outsider.Hops[0], OpenToNamed})
		}
	}
	return entries
}
