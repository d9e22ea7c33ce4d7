package fix

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/actions"
)

// This file says what no fix takes away. Plumbing is what any agent needs in order to run, such as calling its model
// and writing logs. Wiring is an action on a resource that a definition names, such as the function behind a tool.

func isPlumbing(action *actions.Action) bool {
	// AgentCore looks for a runtime's log group and streams before it writes to them.
	return action.Effects&^(actions.Plumbing|actions.Telemetry) == 0 ||
		action.Name == "logs:DescribeLogGroups" || action.Name == "logs:DescribeLogStreams"
}

var plumbing = sync.OnceValue(func() actions.Packed { return actions.Where(isPlumbing).Pack() })

// use is a reason for a need, and its value the actions that serve it.
type use string

const (
	callFunction  use = "lambda:InvokeFunction"
	callAgent     use = "bedrock:InvokeAgent bedrock:GetAgentAlias"
	callGateway   use = "bedrock-agentcore:InvokeGateway"
	callRuntime   use = "bedrock-agentcore:InvokeAgentRuntime"
	readKnowledge use = "bedrock:Retrieve"
	readObject    use = "s3:GetObject s3:GetObjectVersion"
	useSandbox    use = "bedrock-agentcore:*CodeInterpreterSession* bedrock-agentcore:InvokeCodeInterpreter " +
		"bedrock-agentcore:*BrowserSession* bedrock-agentcore:ConnectBrowser* bedrock-agentcore:UpdateBrowserStream"
	useMemory use = "bedrock-agentcore:*Event bedrock-agentcore:ListEvents bedrock-agentcore:*MemoryRecord* " +
		"bedrock-agentcore:GetMemory bedrock-agentcore:ListActors bedrock-agentcore:ListSessions"
	readVault use = "bedrock-agentcore:GetResourceApiKey bedrock-agentcore:GetResourceOauth2Token " +
		"secretsmanager:GetSecretValue"
)

// uses collects resources by what they are needed for.
type uses map[use][]string

func (u uses) add(why use, resources ...string) { u[why] = append(u[why], resources...) }

// wiringOf returns the wiring of every agent and gateway that runs under a role, not only of the one being fixed.
func (p *planner) wiringOf(r *role) []need {
	found := uses{}
	for _, agent := range r.users().agents {
		p.addAgentUses(found, agent)
	}
	for _, gateway := range r.users().gateways {
		found.addToolsets(gateway.Targets, gateway.ARN)
		found.addFunctions(gateway.Interceptors...)
	}
	if r.loadsSchemas() {
		found.add(readObject, r.namedSchemas()...)
	}
	var needs []need
	for _, why := range slices.Sorted(maps.Keys(found)) {
		if resources := found[why]; len(resources) > 0 {
			needs = append(needs, need{actions: p.matching(strings.Fields(string(why))...), resources: simplify(resources), ownGrant: true})
		}
	}
	return needs
}

func (p *planner) addAgentUses(found uses, agent *snapshot.Agent) {
	for i := range agent.Versions {
		version := &agent.Versions[i]
		found.addToolsets(version.Toolsets, agent.ARN)
		found.addFunctions(version.Helpers...)
		found.add(callAgent, version.Collaborators...)
		found.add(readKnowledge, version.KnowledgeBases...)
		found.add(useMemory, version.Memory...)
		if strings.HasPrefix(version.Code, "arn:") {
			found.add(readObject, version.Code)
		}
	}
	if agent.Kind.Info().ServiceRole {
		return
	}
	for _, key := range append(p.namedBy(agent), agent.Name) {
		for _, memory := range p.index().memories[arn.Name(key)] {
			if p.scorer.Explorer().OwnMemory(agent, memory) {
				found.add(useMemory, memory.ARN)
			}
		}
	}
	if agent.Kind.Info().BuiltinSandbox {
		found.add(useSandbox, builtinSandboxes(agent.ARN))
	}
	// Code names its gateways and tool servers in its environment or its policy.
	found.add(callGateway, p.index().nearby[agent].gateways...)
	found.add(callRuntime, p.index().nearby[agent].servers...)
}

func (u uses) addFunctions(functions ...string) {
	for _, function := range functions {
		u.add(callFunction, function, arn.Unqualified(function))
	}
}

func (u uses) addToolsets(toolsets []snapshot.Toolset, ownerARN string) {
	for i := range toolsets {
		toolset := &toolsets[i]
		switch toolset.Executor {
		case snapshot.ByFunction:
			u.addFunctions(toolset.Target)
		case snapshot.ByGateway:
			u.add(callGateway, toolset.Target)
		case snapshot.ByRuntime:
			runtime := arn.RuntimeOf(toolset.Target)
			u.add(callRuntime, runtime, runtime+"/*")
		case snapshot.BySandbox:
			u.add(useSandbox, toolset.Target)
		case snapshot.ByAWS:
			u.add(useSandbox, builtinSandboxes(ownerARN))
		}
		u.add(readKnowledge, toolset.KnowledgeBases...)
		if toolset.SchemaObject != "" {
			u.add(readObject, toolset.SchemaObject)
		}
		if toolset.Credentials == "API_KEY" || toolset.Credentials == "OAUTH" {
			u.add(readVault, vault(ownerARN)...)
		}
	}
}

func builtinSandboxes(ownerARN string) string {
	home, _ := arn.Parse(ownerARN)
	return arn.ARN{Partition: home.Partition, Service: "bedrock-agentcore", Region: "*", Account: "aws", Resource: "*"}.String()
}

// vault returns where a gateway finds its targets' credentials.
func vault(gatewayARN string) []string {
	home, _ := arn.Parse(gatewayARN)
	at := func(service, resource string) string {
		home.Service, home.Resource = service, resource
		return home.String()
	}
	return []string{
		at("bedrock-agentcore", "token-vault/*"), at("bedrock-agentcore", "workload-identity-directory/*"),
		at("secretsmanager", "secret:bedrock-agentcore-identity!*"),
	}
}

// loadsSchemas reports whether AWS uses the role to fetch the schemas of tools.
func (r *role) loadsSchemas() bool {
	return len(r.users().gateways) > 0 ||
		slices.ContainsFunc(r.users().agents, func(a *snapshot.Agent) bool { return a.Kind.Info().ActionGroups })
}

// namedSchemas returns the single JSON and YAML objects that the role's policies name.
func (r *role) namedSchemas() []string {
	var objects []string
	for _, g := range r.grants {
		objects = append(objects, lists.Where(g.entries(), func(entry string) bool {
			_, literal := glob.Prefix(entry)
			return literal && strings.Contains(entry, ":s3:::") &&
				slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(entry)))
		})...)
	}
	return objects
}
