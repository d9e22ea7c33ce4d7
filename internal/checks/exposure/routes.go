package exposure

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/model/snapshot"
)

// signedRoute is a route that takes IAM, with the ARN by which a policy names it.
type signedRoute struct {
	*node
	arn string
}

// addRoutes adds the doors that are facts of their own.
func (m *Map) addRoutes() {
	facts := m.world.Snapshot
	for i := range facts.Doors {
		door := &facts.Doors[i]
		for _, route := range door.Routes {
			switch door.Type {
			case snapshot.RestAPI, snapshot.HTTPAPI, snapshot.WebSocketAPI:
				m.addAPIRoute(door, route)
			case snapshot.LoadBalancer:
				m.addListener(door, route)
			case snapshot.IdentityPool:
				m.addIdentities(door, route)
			case snapshot.EventSource:
				if function := m.callee(route.Target); function != nil {
					m.watch(route.Name, "", function)
				}
			}
		}
	}
	for i := range facts.Roles {
		role := &facts.Roles[i]
		if strings.Contains(role.Trust, "cognito-identity.") && !m.wasRead(role.Account, "", snapshot.CollectorIdentityPools) {
			m.role(role.ARN, false).admit(unread("role "+role.Name, "it trusts Cognito, whose identity pools were not read"))
		}
	}
}

// through returns who gets through a route of an API or a load balancer.
func (m *Map) through(door *snapshot.Door, route snapshot.Route) (ways []Way) {
	switch {
	case door.Private:
		return []Way{way(account, "callers inside the VPC")}
	case route.Authorizer == snapshot.AuthNone && route.APIKey:
		return []Way{way(anyone, "anyone").noting("it asks for an API key or a header, which is no authentication")}
	case route.Authorizer == snapshot.AuthNone:
		return []Way{way(anyone, "anyone")}
	case route.Authorizer == snapshot.AuthIAM:
		return []Way{way(account, "principals that IAM permits")}
	case route.Authorizer == snapshot.AuthCustom:
		return []Way{way(named, "callers whom an authorizer admits")}
	case route.Authorizer == snapshot.AuthMapped:
		return []Way{{Level: unknown, Hops: []string{"unknown callers"}, Note: "whose tokens have the claims for this role is not read"}}
	case route.Authorizer != snapshot.AuthJWT:
		return []Way{{Level: unknown, Hops: []string{"unknown callers"}, Note: "its authorizer is not understood"}}
	case len(route.Issuers) == 0:
		return m.tokenHolders("")
	}
	for _, issuer := range route.Issuers {
		ways = append(ways, m.tokenHolders(issuer)...)
	}
	return ways
}

func (m *Map) addAPIRoute(door *snapshot.Door, route snapshot.Route) {
	if route.VPCLink {
		m.addVPCLink(door, route)
		return
	}
	target := m.destination(route)
	if target == nil || route.Role == "" && !m.takesCallsFrom(route.Target, door) {
		return
	}
	resource := executeARN(door, route)
	n, _ := m.node(resource+" "+route.Name, "API "+door.Name+", "+route.Name)
	n.api = door.ARN
	n.linkTo(target, "")
	if route.Authorizer == snapshot.AuthIAM {
		m.signed[arn.Name(door.ARN)] = append(m.signed[arn.Name(door.ARN)], signedRoute{n, resource})
	}
	ways := m.through(door, route)
	if door.Draft {
		ways[0] = ways[0].noting("this is the API as it was last edited, which may not be what is deployed")
	}
	// A template may leave out the start of the API's own ARN.
	own, _, _ := strings.Cut(resource, "/")
	policy := m.world.Parse(strings.ReplaceAll(door.Policy, `"execute-api:/`, `"`+own+"/"))
	if policy == nil || door.Private {
		n.admit(ways...)
		return
	}
	g := &guard{policy: policy, owner: door.Account, actions: []string{"execute-api:Invoke"}, resource: resource}
	public, open := g.public()
	switch {
	case route.Authorizer == snapshot.AuthIAM:
		for s := range g.grants {
			ways = append(ways, namedBy(m.world, s, door.Account)...)
		}
	case route.Authorizer == snapshot.AuthCustom: // the authorizer's own Allow is enough
	case !open:
		ways = []Way{way(account, "callers whom the API's policy admits")}
	case public.Level != anyone:
		ways = []Way{public}
	}
	n.admit(ways...)
}

var pathParameter = regexp.MustCompile(`\{[^}]*\}`)

// executeARN returns a request on a route as policies name it.
func executeARN(door *snapshot.Door, route snapshot.Route) string {
	parts, _ := arn.Parse(door.ARN)
	method, path, _ := strings.Cut(route.Name, " ")
	if method == "ANY" {
		method = "POST"
	}
	parts.Service, parts.Account = "execute-api", door.Account
	parts.Resource = arn.Name(door.ARN) + "/" + route.Stage + "/" + method + pathParameter.ReplaceAllString(path, "x")
	return parts.String()
}

// destination returns the node that a route leads to, or nil.
func (m *Map) destination(route snapshot.Route) *node {
	switch parts, _ := arn.Parse(route.Target); {
	case route.Target == "":
		return m.role(route.Role, false)
	case parts.Service == "elasticloadbalancing":
		n, _ := m.node(route.Target, "")
		return n
	case writers[parts.Service].kind != nil:
		return m.store(route.Target, "")
	}
	return m.callee(route.Target)
}

// takesCallsFrom is false where a function's policy is known, and does not let an API call it.
func (m *Map) takesCallsFrom(target string, api *snapshot.Door) bool {
	f := m.world.Function(target)
	if f == nil || !f.Inspected || f.Lacks(snapshot.PartPolicy) {
		return true
	}
	ways, triggers := m.callers(&guard{policy: m.world.Parse(f.Policy), owner: f.Account, actions: invokesFunction, resource: f.ARN})
	return slices.ContainsFunc(ways, func(w Way) bool { return w.Level == anyone }) || slices.ContainsFunc(triggers, func(t trigger) bool {
		return (t.service == "apigateway" || t.service == "execute-api") && glob.Match(cmp.Or(apiID(t.source), "*"), arn.Name(api.ARN))
	})
}

func (m *Map) addListener(door *snapshot.Door, route snapshot.Route) {
	target := m.destination(route)
	if target == nil {
		return
	}
	n, _ := m.node(door.ARN+" "+route.Name+" "+route.Target, "load balancer "+door.Name+", "+route.Name)
	if n.linkTo(target, ""); door.Private {
		m.vpcLinks(door).linkTo(n, "")
	}
	for _, w := range m.through(door, route) {
		if w.Level == anyone {
			w = w.noting("security groups, a firewall or the application may still refuse")
		}
		n.admit(w.by(door))
	}
	if route.Authorizer == snapshot.AuthNone { // an API can forward to it through a VPC link
		balancer, _ := m.node(door.ARN, "")
		balancer.linkOnce(n, "")
	}
}

func (m *Map) addIdentities(pool *snapshot.Door, route snapshot.Route) {
	guest := route.Authorizer == snapshot.AuthNone
	role := m.role(route.Target, guest && !pool.ClassicFlow)
	if role == nil {
		return
	}
	for _, w := range m.through(pool, route) {
		role.admit(w.by(pool).then("identity pool "+pool.Name+", "+route.Name, "role "+arn.Name(route.Target)))
	}
}
