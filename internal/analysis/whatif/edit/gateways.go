package edit

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/definition"
	"agentcrawler/internal/text/environment"
	"agentcrawler/internal/text/secrets"
)

// GatewayURL returns the address of a gateway.
func GatewayURL(gateway snapshot.Meta) string {
	return "https://" + arn.Name(gateway.ARN) + ".gateway." + agentCore + "." + gateway.Region + ".amazonaws.com/mcp"
}

// PutGateway makes or updates an AgentCore gateway. Its targets stay.
type PutGateway struct {
	Meta     snapshot.Meta
	Settings *input.Node
}

func (e PutGateway) apply(l *List) {
	gateway := upsert(l, &l.facts.Gateways, snapshot.Gateway{Meta: e.Meta, URL: GatewayURL(e.Meta)})
	gateway.Role = l.role(&e.Meta, e.Settings, "RoleArn", gateway.Role)
	gateway.Authorizer = l.authorizer(e.Settings, "AuthorizerType", definition.GatewayAuthorizers, gateway.Authorizer)
	gateway.JWT = l.jwt(e.Settings, gateway.JWT)
	// A scan that did not read its targets' settings did not read this either.
	if !slices.ContainsFunc(gateway.Targets, func(t snapshot.Toolset) bool { return t.Settings == nil }) {
		gateway.Instructions = secrets.Masked(l.setting(at(e.Settings, "ProtocolConfiguration", "Mcp"), "Instructions", gateway.Instructions))
	}
	functions := at(e.Settings, "CustomTransformConfiguration", "Lambda", "Arn").Strings()
	for _, interceptor := range e.Settings.Get("InterceptorConfigurations").List() {
		functions = append(functions, at(interceptor, "Interceptor", "Lambda", "Arn").Str())
	}
	gateway.Interceptors = l.references("an interceptor", functions, gateway.Interceptors)
	if settings := e.Settings.Get("PolicyEngineConfiguration"); settings != nil {
		l.policyEngine(gateway, settings)
	}
}

// authorizer looks a setting up in a table of AWS's words. One that is not there leaves the deployed authorizer.
func (l *List) authorizer(settings *input.Node, key string, words map[string]snapshot.Authorizer, deployed snapshot.Authorizer) snapshot.Authorizer {
	word := settings.Get(key).Str()
	if words[word] == "" && l.KnownText(key, word) {
		l.Unknownf("its %s, %q, is not understood", key, word)
	}
	return cmp.Or(words[word], deployed)
}

// PutTarget adds a target to a gateway, or replaces the one of the same name.
type PutTarget struct {
	Gateway  string
	Settings *input.Node
}

func (e PutTarget) apply(l *List) {
	l.later(adding, func() {
		gateway := l.facts.Gateways.Edit(e.Gateway)
		if gateway == nil {
			l.about = nil
			l.Unknownf("its gateway is neither in the change nor in the scan")
			return
		}
		l.defined[gateway.ARN] = cmp.Or(l.defined[gateway.ARN], l.source)
		r := l.newToolset(&gateway.Meta, e.Settings.Get("Name").Str(), gateway.Targets)
		r.target(e.Settings)
		gateway.Targets = snapshot.SortToolsets(append(withoutToolset(gateway.Targets, r.Name), r.Toolset))
	})
}

// KeepTargets deletes all of a gateway's targets but these.
type KeepTargets struct {
	Gateway string
	Names   []string
}

func (e KeepTargets) apply(l *List) {
	l.later(pruning, func() {
		if gateway := l.facts.Gateways.Edit(e.Gateway); gateway != nil {
			gateway.Targets = slices.DeleteFunc(slices.Clone(gateway.Targets), func(t snapshot.Toolset) bool { return !slices.Contains(e.Names, t.Name) })
		}
	})
}

func (r *toolsetReader) target(settings *input.Node) {
	var kept definition.Settings
	if providers := settings.Get("CredentialProviderConfigurations").List(); len(providers) > 0 {
		provider := providers[0].Get("CredentialProvider")
		kept = oauthSettings(provider.Get("OauthCredentialProvider"))
		kept.APIKeyProvider = at(provider, "ApiKeyCredentialProvider", "ProviderArn").Str()
		kind := at(providers[0], "CredentialProviderType")
		r.Known("its credentials", kind)
		if r.Credentials = orDeployed(kind.Str(), r.was.Credentials); r.Credentials == "GATEWAY_IAM_ROLE" {
			r.Executor = snapshot.ByOwnRole
		}
	}
	target := settings.Get("TargetConfiguration")
	mcp, http := target.Get("Mcp"), target.Get("Http")
	r.HTTP = http != nil || target.Get("Inference") != nil
	switch {
	case mcp.Get("Lambda") != nil:
		r.runBy(snapshot.ByFunction, at(mcp, "Lambda", "LambdaArn"))
		r.functionSchema(at(mcp, "Lambda", "ToolSchema"))
	case mcp.Get("OpenApiSchema") != nil, mcp.Get("SmithyModel") != nil:
		r.schema(cmp.Or(mcp.Get("OpenApiSchema"), mcp.Get("SmithyModel")), "")
	case mcp.Get("McpServer") != nil:
		r.server(at(mcp, "McpServer", "Endpoint"))
		r.schema(at(mcp, "McpServer", "McpToolSchema"), definition.ListedWhenCalled)
	case mcp.Get("ApiGateway") != nil:
		kept.RestAPI, kept.Stage = at(mcp, "ApiGateway", "RestApiId").Str(), at(mcp, "ApiGateway", "Stage").Str()
		r.restAPI(at(mcp, "ApiGateway", "ApiGatewayToolConfiguration"))
	case mcp.Get("Connector") != nil:
		r.connector(mcp.Get("Connector"))
	case http.Get("AgentcoreRuntime") != nil:
		r.runBy(snapshot.ByRuntime, at(http, "AgentcoreRuntime", "Arn"))
		r.schema(at(http, "AgentcoreRuntime", "Schema", "Source"), "")
	case http.Get("Passthrough") != nil:
		r.server(at(http, "Passthrough", "Endpoint"))
		r.addSecrets("query parameter", at(http, "Passthrough", "StaticQueryParameters"))
		r.schema(at(http, "Passthrough", "Schema", "Source"), "")
	case http.Get("Connector") != nil:
		r.addSecrets("parameter", at(http, "Connector", "Parameters"))
		r.schema(nil, "")
	case target.Get("Inference") != nil: // it serves models, and has no tools
		r.Target, r.Secrets = environment.Server(at(target, "Inference", "Provider", "Endpoint").Str())
	default:
		r.Known("the target", target)
		r.Executor, r.Target = cmp.Or(r.was.Executor, r.Executor), r.was.Target
		r.hide("its kind is not understood")
	}
	r.Settings = r.settle(kept, r.was.Settings)
}

// schema reads one that is inline or in S3. With none, the tools are hidden for a reason, as they are from a scan.
func (r *toolsetReader) schema(source *input.Node, reason string) {
	switch {
	case source == nil:
		r.Hidden = cmp.Or(reason, definition.TargetHasNoSchema)
	case source.Get("S3") != nil:
		r.storedSchema(strings.TrimPrefix(at(source, "S3", "Uri").Str(), "s3://"))
	default:
		r.inlineSchema(at(source, "InlinePayload"))
	}
}

func (r *toolsetReader) functionSchema(source *input.Node) {
	tools := source.Get("InlinePayload")
	if tools == nil {
		r.schema(source, "")
	} else if r.known(tools) {
		for _, tool := range tools.List() {
			r.add(snapshot.Tool{
				Name: tool.Get("Name").Str(), Description: tool.Get("Description").Str(), Parameters: inputs("", tool.Get("InputSchema")),
			})
		}
	}
}

// inputs flattens the properties of an object, or of a list of objects, under dotted names.
func inputs(prefix string, schema *input.Node) []snapshot.ToolInput {
	if schema == nil {
		return nil
	}
	flat := inputs(prefix, schema.Get("Items"))
	for _, property := range schema.Get("Properties").SortedFields() {
		one := toolInput(prefix+property.Key, property.Value)
		one.Required = prefix == "" && slices.Contains(schema.Get("Required").Strings(), property.Key)
		flat = append(flat, one)
		flat = append(flat, inputs(prefix+property.Key+".", property.Value)...)
	}
	return flat
}

func (r *toolsetReader) restAPI(settings *input.Node) {
	if !r.known(settings) {
		return
	}
	overrides := lists.Map(settings.Get("ToolOverrides").List(), func(o *input.Node) snapshot.Tool {
		return snapshot.Tool{Name: o.Get("Name").Str(), Description: o.Get("Description").Str(), Method: o.Get("Method").Str(), Path: o.Get("Path").Str()}
	})
	r.Tools, r.Hidden = definition.RestAPITools(overrides, lists.Map(settings.Get("ToolFilters").List(), func(f *input.Node) definition.APIFilter {
		return definition.APIFilter{Path: f.Get("FilterPath").Str(), Methods: f.Get("Methods").Strings()}
	}))
}

func (r *toolsetReader) connector(settings *input.Node) {
	if r.KnowledgeBases = r.was.KnowledgeBases; !r.known(at(settings, "Enabled")) {
		return
	}
	// A scan that did not read a target's settings did not read its knowledge bases either.
	connector, bound := definition.Connector{Enabled: settings.Get("Enabled").Strings()}, r.was.Name == "" || r.was.Settings != nil
	for _, configured := range settings.Get("Configurations").List() {
		tool := definition.ConnectorTool{
			Name: configured.Get("Name").Str(), Description: configured.Get("Description").Str(), Values: at(configured, "ParameterValues"),
		}
		bound = r.KnownText("the parameters of "+r.Name, tool.Values.Str()) && bound
		for _, override := range configured.Get("ParameterOverrides").List() {
			if !strings.EqualFold(override.Get("Visible").Str(), "false") {
				tool.Exposed = append(tool.Exposed, override.Get("Path").Str())
			}
		}
		connector.Configured = append(connector.Configured, tool)
	}
	if r.Tools, r.Hidden = connector.Tools(); bound {
		arns := lists.Map(connector.KnowledgeBases(), func(id string) string { return r.sibling(r.owner, KnowledgeBase, id) })
		r.KnowledgeBases = r.references("a knowledge base", arns, r.was.KnowledgeBases)
	}
}
