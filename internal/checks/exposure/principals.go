package exposure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/actions"
)

// Power is what a principal can do to an agent.
type Power string

// The powers, in the order in which they are listed.
const (
	Invoke  Power = "invoke"  // talk to it
	ActAs   Power = "act-as"  // use its permissions, with no model between
	Rewrite Power = "rewrite" // change its prompt, tools or code
	Poison  Power = "poison"  // add to what it knows or remembers
)

// Powers lists them all.
var Powers = []Power{Invoke, ActAs, Rewrite, Poison}

// Ability is one way to have a power over an agent: every one of the actions, each on its subject.
type Ability struct {
	Power Power
	needs []need
	part  *access.Target // in place of needs: a memory, source, image or zip that is to be written
}

type need struct {
	action  *actions.Action
	subject access.Subject
}

// HeldBy returns the permission for the ability's first action, if the identity has them all.
func (l Ability) HeldBy(id *access.Identity) (first access.Permission, held bool) {
	if l.part != nil {
		if p := id.Rewrites(l.part); p != nil {
			return *p, true
		}
		return first, false
	}
	for i, n := range l.needs {
		if !id.Might(n.action) {
			return first, false
		}
		p, permitted := id.Ask(n.action).About(n.subject)
		if !permitted {
			return first, false
		}
		if i == 0 {
			first = p
		}
	}
	return first, true
}

const agentCore = "bedrock-agentcore:"

// onItself are the actions that give a power over the agent that they are used on, whichever of them fit its kind.
var onItself = map[Power]string{
	Invoke: strings.Join(talksToAgent, " "),
	ActAs:  strings.Join(runsCommand, " "),
	Rewrite: `bedrock:UpdateAgent bedrock:CreateAgentActionGroup bedrock:UpdateAgentActionGroup bedrock:UpdateFlow
		bedrock-agentcore:UpdateHarness bedrock-agentcore:UpdateAgentRuntime ` + rewritesGateway + " " + rewritesFunction,
}

const (
	rewritesFunction = "lambda:UpdateFunctionCode lambda:UpdateFunctionConfiguration"
	rewritesGateway  = "bedrock-agentcore:UpdateGateway bedrock-agentcore:CreateGatewayTarget bedrock-agentcore:UpdateGatewayTarget"
)

// abilities collects those of one agent.
type abilities struct {
	*Map
	all []Ability
}

// Abilities returns every way in which a role or user can have a power over an agent or tool server.
func (m *Map) Abilities(agent *snapshot.Agent) []Ability {
	l := &abilities{Map: m}
	for _, part := range m.withWorkloads(agent) {
		l.addOwn(part)
		for i := range part.Versions {
			l.addVersion(part, &part.Versions[i])
		}
	}
	if gateway := m.world.Gateway(agent.ARN); gateway != nil {
		l.addTools(gateway.Targets, gateway.Interceptors)
	}
	for _, server := range m.explorer.Linked(agent.ARN) {
		l.on(Rewrite, onItself[Rewrite], server)
	}
	l.addTriggers(m.nodes[agent.ARN])
	slices.SortStableFunc(l.all, func(a, b Ability) int { return slices.Index(Powers, a.Power) - slices.Index(Powers, b.Power) })
	return l.all
}

// need returns the action on the thing with this ARN, if the action can name such a thing and it exists.
func (l *abilities) need(name, thingARN string) (need, bool) {
	n := need{action: actions.Lookup(name)}
	for _, kind := range access.Kinds(n.action) {
		if t := l.world.Lookup(kind, thingARN); t != nil {
			n.subject.Things = append(n.subject.Things, t)
		}
	}
	return n, len(n.subject.Things) > 0
}

// on adds an ability for each of the actions that fits an inventoried thing.
func (l *abilities) on(power Power, names, thingARN string) {
	for name := range strings.FieldsSeq(names) {
		if n, fits := l.need(name, thingARN); fits {
			l.all = append(l.all, Ability{Power: power, needs: []need{n}})
		}
	}
}

// at adds an ability for each of the actions on any ARN, or on a part of a bucket.
func (l *abilities) at(power Power, names, resource string) {
	for name := range strings.FieldsSeq(names) {
		if action := actions.Lookup(name); resource != "" {
			l.all = append(l.all, Ability{Power: power, needs: []need{{action, l.world.Find(action, resource)}}})
		}
	}
}

func (l *abilities) addOwn(agent *snapshot.Agent) {
	l.on(Rewrite, onItself[Rewrite], agent.ARN)
	switch harness, isHarness := l.need(agentCore+"InvokeHarness", agent.ARN); {
	case !l.needsIAM(agent):
	case isHarness: // the caller can replace its prompt and tools, and AWS asks for both actions
		runtime, _ := l.need(agentCore+"InvokeAgentRuntime", agent.ARN)
		runtime.subject.Things = append(runtime.subject.Things, harness.subject.Things...)
		both := []need{harness, runtime}
		l.all = append(l.all, Ability{Power: Invoke, needs: both}, Ability{Power: ActAs, needs: both})
		l.on(ActAs, onItself[ActAs], agent.ARN)
	default:
		l.on(Invoke, onItself[Invoke], agent.ARN)
		l.on(ActAs, onItself[ActAs], agent.ARN)
	}
	if f := l.world.Function(agent.ARN); f != nil && len(f.URLs) > 0 {
		l.on(Invoke, "lambda:InvokeFunctionUrl", agent.ARN)
	}
	if agent.Kind == snapshot.ECSService {
		l.at(Rewrite, "ecs:UpdateService", agent.ARN)
		cluster := strings.Replace(agent.ARN[:strings.LastIndex(agent.ARN, "/")], ":service/", ":task/", 1)
		l.at(ActAs, "ecs:ExecuteCommand", cluster+"/*")
	}
	for _, part := range l.world.PartsOf(agent.ARN) {
		power := Poison
		if part.Kind == access.Zip || part.Kind == access.Image {
			power = Rewrite
		}
		l.all = append(l.all, Ability{Power: power, part: part})
		if part.Kind == access.KnowledgeBase {
			l.on(Poison, "bedrock:CreateDataSource bedrock:UpdateDataSource", part.ARN)
		}
	}
}

func (l *abilities) addVersion(agent *snapshot.Agent, version *snapshot.Version) {
	if role := l.world.Role(version.Role); role != nil {
		l.on(ActAs, "sts:AssumeRole", role.ARN)
	}
	l.addTools(version.Toolsets, version.Helpers)
	for _, guardrail := range version.Guardrails {
		home, _ := arn.Parse(agent.ARN)
		home.Service, home.Resource = "bedrock", "guardrail/"+arn.Name(guardrail.ID)
		if guardrail.ID != "" && cmp.Or(guardrail.Version, "DRAFT") == "DRAFT" { // a numbered version cannot change
			l.at(Rewrite, "bedrock:UpdateGuardrail", home.String())
		}
	}
}

func (l *abilities) addTools(toolsets []snapshot.Toolset, helpers []string) {
	for _, function := range helpers {
		l.on(Rewrite, rewritesFunction, arn.Unqualified(function))
	}
	for i := range toolsets {
		toolset := &toolsets[i]
		target := arn.RuntimeOf(arn.Unqualified(toolset.Target))
		l.on(Rewrite, onItself[Rewrite], target)
		l.on(ActAs, agentCore+"InvokeCodeInterpreter "+agentCore+"ConnectBrowserAutomationStream", target)
		l.at(Rewrite, "s3:PutObject", toolset.SchemaObject)
		if gateway := l.world.Gateway(target); gateway != nil && toolset.Executor == snapshot.ByGateway {
			l.addTools(gateway.Targets, gateway.Interceptors)
		}
	}
}

// addTriggers adds the routes that take IAM, and the stores whose content starts the agent.
func (l *abilities) addTriggers(agent *node) {
	leadsToAgent := func(n *node) bool { return slices.ContainsFunc(n.out, func(out *link) bool { return out.to == agent }) }
	for _, id := range slices.Sorted(maps.Keys(l.signed)) {
		for _, route := range l.signed[id] {
			if leadsToAgent(route.node) {
				l.all = append(l.all, Ability{Power: Invoke, needs: []need{{callsAPI()[0], access.Subject{Part: route.arn}}}})
			}
		}
	}
	for _, storeARN := range slices.Sorted(maps.Keys(l.stores)) {
		if slices.ContainsFunc(l.stores[storeARN], func(s store) bool { return leadsToAgent(s.node) }) {
			service, _ := arn.Parse(storeARN)
			l.on(Invoke, strings.Join(writers[service.Service].actions, " "), storeARN)
		}
	}
}
