package exposure

import (
	"cmp"
	"net/url"
	"slices"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/iam"
)

var (
	runsCommand    = []string{"bedrock-agentcore:InvokeAgentRuntimeCommand", "bedrock-agentcore:InvokeAgentRuntimeCommandShell"}
	invokesRuntime = slices.Concat(iam.RuntimeCalls, runsCommand)
	invokesGateway = []string{"bedrock-agentcore:InvokeGateway"}
	// talksToAgent fits any agent or tool server, with no URL between.
	talksToAgent = slices.Concat(invokesFunction, []string{"lambda:InvokeAsync"}, iam.AgentCalls, invokesGateway)
)

// addAgents gives agents and tool servers the doors of their own authorizers and policies.
func (m *Map) addAgents() {
	for _, agent := range m.explorer.Scored() {
		n := m.callee(agent.ARN)
		if gateway := m.world.Gateway(agent.ARN); gateway != nil {
			if m.addGatewayDoors(n, gateway); gateway.Enforces() {
				m.addGatewayDoors(m.targetsFor(gateway, ""), gateway)
			}
			continue
		}
		for i := range agent.Versions {
			n.admit(m.authorized(agent.Versions[i].Authorizer, agent.Versions[i].JWT)...)
		}
		if agent.TakesIAM() && !agent.Kind.Info().IsFunction {
			m.addRuntimePolicy(n, agent)
		}
		if agent.Lacks(snapshot.PartDefinition) && len(n.doors) == 0 && (agent.Kind.Info().IsRuntime || agent.Runtime != "") {
			n.admit(unread("its authorizer", "its definition could not be read in full"))
		}
		for _, service := range m.withWorkloads(agent) {
			for _, group := range service.TargetGroups {
				targets, _ := m.node(group, "")
				if targets.linkTo(n, ""); !m.wasRead(service.Account, service.Region, snapshot.CollectorLoadBalancers) {
					targets.admit(unread("a load balancer", "load balancers were not read"))
				}
			}
		}
	}
}

// withWorkloads returns an agent, and the services and workloads that the config declares it in place of.
func (m *Map) withWorkloads(agent *snapshot.Agent) []*snapshot.Agent {
	return append([]*snapshot.Agent{agent}, m.explorer.Workloads(agent)...)
}

// authorized returns the ways in that an AgentCore authorizer gives.
func (m *Map) authorized(authorizer snapshot.Authorizer, jwt snapshot.JWT) []Way {
	switch {
	case authorizer == snapshot.AuthNone:
		return []Way{way(anyone, "anyone")}
	case authorizer == snapshot.AuthAuthenticateOnly:
		return []Way{way(anyone, "anyone with an AWS account")}
	case authorizer != snapshot.AuthJWT:
		return nil
	case jwt.OnlyWorkloads:
		return []Way{way(account, "the workloads that its authorizer lists")}
	}
	ways := m.tokenHolders(jwt.Issuer)
	if jwt.Claims {
		ways[0] = ways[0].noting("the token also needs claims, which signing up may not give")
	}
	return ways
}

// tokenHolders returns who can get a token from an issuer. It is never empty.
func (m *Map) tokenHolders(issuer string) []Way {
	id := snapshot.UserPoolID(issuer)
	pool := m.pools[id]
	switch {
	case id == "":
		address, _ := url.Parse(issuer)
		if address == nil || address.Host == "" {
			return []Way{way(named, "holders of a token")}
		}
		return []Way{way(named, "holders of a token from "+address.Host)}
	case pool == nil || pool.Lacks(snapshot.PartDefinition):
		return []Way{
			way(named, "users of user pool "+id),
			unread("user pool "+id, "the pool was not read, so it is not known whether anyone can sign up"),
		}
	case pool.SignUp:
		return []Way{way(signUp, "anyone who signs up", "user pool "+cmp.Or(pool.Name, id)).by(pool)}
	}
	return []Way{way(named, "users of user pool "+cmp.Or(pool.Name, id))}
}

// addRuntimePolicy also asks the endpoints, since AWS lets another account in only where both policies do.
func (m *Map) addRuntimePolicy(n *node, agent *snapshot.Agent) {
	first := len(n.doors)
	m.addPolicy(n, &agent.Meta, agent.Policy, invokesRuntime, cmp.Or(agent.Runtime, agent.ARN))
	if len(n.doors) == first || agent.Lacks(snapshot.PartPolicy) {
		return
	}
	endpoints, withPolicy, widest := 0, 0, account
	for i := range agent.Versions {
		for _, endpoint := range agent.Versions[i].ServedBy {
			endpoints++
			if door := m.doors[endpoint.ARN]; door != nil && !door.Lacks(snapshot.PartDefinition) {
				withPolicy++
				ways, _ := m.callers(&guard{
					policy: m.world.Parse(door.Policy), owner: agent.Account, actions: invokesRuntime, resource: endpoint.ARN,
				})
				for _, w := range ways {
					widest = widestFirst[min(narrowness(widest), narrowness(w.Level))]
				}
			}
		}
	}
	for i := first; i < len(n.doors); i++ {
		switch door := &n.doors[i]; {
		case endpoints == 0 || narrowness(widest) <= narrowness(door.Level):
		case withPolicy == endpoints:
			door.Level, door.Note = widest, "the policies of its endpoints admit fewer callers than its own"
		default:
			*door = door.noting("AWS also asks the endpoint's policy, and none was found that admits them")
		}
	}
}

// callee returns the node of an agent, gateway or function, or nil if the snapshot has no such thing.
func (m *Map) callee(calleeARN string) *node {
	key := arn.RuntimeOf(arn.AgentOf(arn.Unqualified(calleeARN)))
	if n := m.nodes[key]; n != nil {
		return n
	}
	agent, function := m.world.Agent(key), m.world.Function(key)
	var n *node
	switch {
	case function != nil:
		n, _ = m.node(key, "function "+function.Name)
	case agent != nil:
		n, _ = m.node(key, nameOf(agent))
	default:
		return nil
	}
	n.follow = func() {
		if function != nil {
			m.followCode(n, function.Roles, &function.Environment)
		}
		if agent == nil {
			return
		}
		for _, part := range m.withWorkloads(agent) {
			m.followAgent(n, part)
		}
		for _, server := range m.explorer.Linked(agent.ARN) {
			m.call(n, server, agent.RefersTo(snapshot.ToRole)...)
		}
	}
	return n
}

// followAgent links an agent to all that it is wired to.
func (m *Map) followAgent(n *node, agent *snapshot.Agent) {
	if gateway := m.world.Gateway(agent.ARN); gateway != nil {
		if !gateway.Enforces() {
			m.followTools(n, gateway.Targets, gateway.Role)
		}
		return
	}
	for i := range agent.Versions {
		version := &agent.Versions[i]
		m.followTools(n, version.Toolsets, version.Role)
		for _, collaborator := range version.Collaborators {
			n.linkOnce(m.callee(collaborator), "")
		}
		// The model can make no call of its own with a service role.
		if !agent.Kind.Info().ServiceRole {
			m.followCode(n, []string{version.Role}, &version.Environment)
		}
	}
}

func (m *Map) followTools(n *node, toolsets []snapshot.Toolset, role string) {
	for i := range toolsets {
		switch toolset := &toolsets[i]; toolset.Executor {
		case snapshot.ByFunction, snapshot.ByRuntime:
			n.linkOnce(m.callee(toolset.Target), "tool "+toolset.Name)
		case snapshot.ByGateway:
			m.call(n, toolset.Target, role)
		}
	}
}

// followCode links code to its roles, and to what its environment names and it can call.
func (m *Map) followCode(n *node, roles []string, environment *snapshot.Environment) {
	for _, role := range roles {
		n.linkOnce(m.role(role, false), "")
	}
	for _, key := range m.namedIn(environment) {
		if callee := m.world.Agent(key); callee != nil && m.canCall(roles, callee) {
			m.call(n, callee.ARN, roles...)
		}
	}
}

func (m *Map) namedIn(environment *snapshot.Environment) []string {
	keys := slices.Clone(environment.NamedResources)
	for _, reference := range environment.References {
		keys = append(keys, m.explorer.Referenced(reference))
	}
	return keys
}

func (m *Map) canCall(roles []string, callee *snapshot.Agent) bool {
	return !m.needsIAM(callee) || slices.ContainsFunc(roles, func(role string) bool {
		return role != "" && m.mayInvoke(m.world.Identity(role), callee)
	})
}

func (m *Map) needsIAM(agent *snapshot.Agent) bool {
	if gateway := m.world.Gateway(agent.ARN); gateway != nil {
		return gateway.Authorizer == snapshot.AuthIAM
	}
	return agent.TakesIAM()
}

func (n *node) linkOnce(to *node, hop string) {
	if !slices.ContainsFunc(n.out, func(l *link) bool { return l.to == to }) {
		n.linkTo(to, hop)
	}
}
