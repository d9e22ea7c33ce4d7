package edit

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/definition"
	"agentcrawler/internal/text/environment"
	"agentcrawler/internal/text/secrets"
)

// PutRuntime makes or updates an AgentCore runtime. One that speaks MCP is a tool server.
type PutRuntime struct {
	Meta     snapshot.Meta
	Settings *input.Node
}

func (e PutRuntime) apply(l *List) {
	agent := upsert(l, &l.facts.Agents, snapshot.Agent{Meta: e.Meta})
	settings, version := e.Settings, workingVersion(agent)
	agent.Description = orDeployed(secrets.Masked(settings.Get("Description").Str()), agent.Description)
	version.Role = l.role(&agent.Meta, settings, "RoleArn", version.Role)
	version.Environment = l.environment(&agent.Meta, settings.Get("EnvironmentVariables"), version.Environment)
	l.authorize(&version, settings)

	protocol := settings.Get("ProtocolConfiguration") // a plain string in a template
	if l.Known("its protocol", protocol) || version.Protocol == "" {
		version.Protocol = cmp.Or(protocol.Get("ServerProtocol").Str(), protocol.Str(), "HTTP")
	}
	code := at(settings, "AgentRuntimeArtifact", "ContainerConfiguration", "ContainerUri").Str()
	if object := settings.Get("AgentRuntimeArtifact").Get("CodeConfiguration").Get("Code").Get("S3"); object != nil {
		code = arn.S3(l.Partition(), at(object, "Bucket").Str()+"/"+at(object, "Prefix").Str())
	}
	version.Code = orDeployed(code, version.Code)
	l.publish(agent, version)

	agent.Kind = definition.RuntimeKind(agent.Versions, agent.Kind)
}

func (l *List) authorize(version *snapshot.Version, settings *input.Node) {
	if version.JWT = l.jwt(settings, version.JWT); version.JWT.Issuer == "" {
		version.Authorizer = snapshot.AuthIAM
	} else {
		version.Authorizer = snapshot.AuthJWT
	}
}

func (l *List) jwt(settings *input.Node, deployed snapshot.JWT) snapshot.JWT {
	authorizer := at(settings, "AuthorizerConfiguration", "CustomJWTAuthorizer")
	issuer := at(authorizer, "DiscoveryUrl")
	if !l.Known("the issuer of its tokens", issuer) && deployed.Issuer != "" {
		return deployed
	}
	return snapshot.JWT{
		Issuer: definition.Issuer(issuer.Str()), Claims: len(authorizer.Get("CustomClaims").List()) > 0,
		OnlyWorkloads: authorizer.Get("AllowedWorkloadConfiguration") != nil,
	}
}

// PutHarness makes or updates an AgentCore harness.
type PutHarness struct {
	Meta     snapshot.Meta
	Settings *input.Node
}

func (e PutHarness) apply(l *List) {
	agent := upsert(l, &l.facts.Agents, snapshot.Agent{Meta: e.Meta, Kind: snapshot.Harness})
	l.later(adding, func() {
		settings, was := e.Settings, workingVersion(agent)
		version := was
		version.Role = l.role(&agent.Meta, settings, "ExecutionRoleArn", was.Role)
		for _, provider := range settings.Get("Model").Fields() {
			version.Model = orDeployed(secrets.Masked(provider.Value.Get("ModelId").Str()), was.Model)
		}
		var blocks, hooks []string
		for _, block := range settings.Get("SystemPrompt").List() {
			blocks = append(blocks, at(block, "Text").Str())
		}
		version.Prompt = l.prompt(strings.Join(blocks, "\n"), nil, was.Prompt)
		for _, hook := range settings.Get("Hooks").List() {
			for _, event := range hook.Fields() {
				hooks = append(hooks, at(event.Value, "Target", "Lambda", "Arn").Str())
			}
		}
		version.Helpers = l.references("a hook", hooks, was.Helpers)
		if memory := settings.Get("Memory"); memory.Get("AgentCoreMemoryConfiguration") != nil || memory.Get("Disabled") != nil {
			version.Memory = l.references("its memory", at(memory, "AgentCoreMemoryConfiguration", "Arn").Strings(), was.Memory)
		}
		version.Code = orDeployed(at(settings, "EnvironmentArtifact", "ContainerConfiguration", "ContainerUri").Str(), was.Code)
		version.Environment = l.environment(&agent.Meta, settings.Get("EnvironmentVariables"), was.Environment)
		l.authorize(&version, settings)
		version.Settings = l.settle(harnessSettings(settings), was.Settings)

		var allowed definition.AllowedTools
		if l.Known("AllowedTools", settings.Get("AllowedTools")) {
			allowed = settings.Get("AllowedTools").Strings()
		}
		defaults := allowed.Defaults()
		listed := slices.DeleteFunc(slices.Clone(was.Toolsets), func(t snapshot.Toolset) bool { return t.Executor == snapshot.ByOwnRole })
		version.Toolsets = snapshot.SortToolsets(append(defaults, l.toolsets("a tool", settings.Get("Tools"), listed, func(tool *input.Node) (snapshot.Toolset, bool) {
			r := l.newToolset(&agent.Meta, cmp.Or(tool.Get("Name").Str(), tool.Get("Type").Str()), listed)
			admitted := allowed.Admit(&r.Toolset, tool.Get("Type").Str(), tool.Get("Name") != nil, func() { r.harnessTool(tool) })
			return r.Toolset, admitted
		})...))
		l.publish(agent, version)
	})
}

func (r *toolsetReader) harnessTool(tool *input.Node) {
	settings, kind := tool.Get("Config"), tool.Get("Type").Str()
	switch kind {
	case "agentcore_gateway":
		r.runBy(snapshot.ByGateway, at(settings, "AgentCoreGateway", "GatewayArn"))
		r.Settings = r.settle(oauthSettings(at(settings, "AgentCoreGateway", "OutboundAuth", "Oauth")), r.was.Settings)
	case "remote_mcp":
		r.server(at(settings, "RemoteMcp", "Url"))
		r.addSecrets("header", at(settings, "RemoteMcp", "Headers"))
		if r.Executor != snapshot.ByGateway {
			r.Hidden = definition.ListedWhenCalled
		}
	case "inline_function":
		r.inlineFunction(at(settings, "InlineFunction"))
	case "agentcore_browser":
		r.sandbox(snapshot.Browser, at(settings, "AgentCoreBrowser", "BrowserArn"))
	case "agentcore_code_interpreter":
		r.sandbox(snapshot.CodeInterpreter, at(settings, "AgentCoreCodeInterpreter", "CodeInterpreterArn"))
	default:
		r.hide("its type, %q, is not understood", kind)
	}
}

func (r *toolsetReader) addSecrets(place string, values *input.Node) {
	if FirstMark(string(values.JSON())) != "" {
		r.Secrets = r.was.Secrets
	} else {
		r.Secrets = append(r.Secrets, environment.Secrets(place, values.StringMap())...)
	}
}

func (r *toolsetReader) inlineFunction(function *input.Node) {
	if !r.known(function) {
		return
	}
	schema := function.Get("InputSchema")
	tool, err := definition.InlineFunction(r.Name, function.Get("Description").Str(), []byte(cmp.Or(schema.Str(), string(schema.JSON()))))
	if err != nil {
		r.hide("its schema cannot be read: %v", err)
		return
	}
	r.Tools = []snapshot.Tool{tool}
}

func (r *toolsetReader) sandbox(kind snapshot.Builtin, custom *input.Node) {
	r.Executor, r.Tools = snapshot.ByAWS, []snapshot.Tool{{Name: r.Name, Builtin: kind}}
	if custom.Str() != "" && arn.Account(custom.Text) != "aws" {
		r.runBy(snapshot.BySandbox, custom)
	}
}

// PutSandbox makes or updates a custom code interpreter or browser.
type PutSandbox struct {
	Meta     snapshot.Meta
	Type     snapshot.Builtin
	Settings *input.Node
}

func (e PutSandbox) apply(l *List) {
	sandbox := upsert(l, &l.facts.Sandboxes, snapshot.Sandbox{Meta: e.Meta, Type: e.Type})
	if was := sandbox.Role; e.Settings.Get("ExecutionRoleArn") == nil {
		sandbox.Role = ""
	} else {
		sandbox.Role = l.role(&e.Meta, e.Settings, "ExecutionRoleArn", was)
	}
	sandbox.Network = l.setting(e.Settings.Get("NetworkConfiguration"), "NetworkMode", sandbox.Network)
}

// PutAgentCorePolicy gives a runtime, its endpoint, a harness, a gateway or a memory a resource policy, or with none takes it away.
type PutAgentCorePolicy struct {
	Resource string
	Policy   *input.Node
}

func (e PutAgentCorePolicy) apply(l *List) {
	l.later(adding, func() {
		var text *string
		if agent := l.facts.Agents.Edit(e.Resource); agent != nil {
			text = &agent.Policy
		} else if gateway := l.facts.Gateways.Edit(e.Resource); gateway != nil {
			text = &gateway.Policy
		} else if owner, _, isEndpoint := strings.Cut(e.Resource, "/runtime-endpoint/"); isEndpoint && l.exists(owner) || l.Resource(e.Resource) != nil {
			meta := snapshot.Meta{ARN: e.Resource, Name: arn.Name(e.Resource), Account: arn.Account(e.Resource), Region: arn.Region(e.Resource)}
			text = &l.putPolicyOnly(meta, snapshot.CollectorDoorPolicies, cmp.Or(l.facts.Doors.Get(e.Resource), new(snapshot.Door)).Policy).Policy
		} else {
			l.Unknownf("it is the policy of %s, which is neither in the change nor in the scan", e.Resource)
			return
		}
		if was := *text; e.Policy == nil {
			*text = ""
		} else {
			*text = l.Document("its policy", e.Policy, was)
		}
	})
}
