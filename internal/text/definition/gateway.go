package definition

import (
	"strings"

	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/environment"
	"agentcrawler/internal/text/secrets"
)

// Why a toolset's tools are hidden.
const (
	ListedWhenCalled  = "the server lists its tools only when it is called"
	TargetHasNoSchema = "the target has no schema"
	GroupHasNoSchema  = "the action group has no schema"
)

// GatewayAuthorizers gives the authorizer for each AuthorizerType of a gateway.
var GatewayAuthorizers = map[string]snapshot.Authorizer{
	"AWS_IAM": snapshot.AuthIAM, "CUSTOM_JWT": snapshot.AuthJWT, "AUTHENTICATE_ONLY": snapshot.AuthAuthenticateOnly,
	"NONE": snapshot.AuthNone,
}

// Issuer returns what is kept of a JWT authorizer's discovery URL.
func Issuer(discoveryURL string) string {
	issuer, _, _ := strings.Cut(discoveryURL, "?")
	return secrets.Masked(issuer)
}

// NewCedarPolicy masks a policy. mode is its own enforcement mode.
func NewCedarPolicy(name, text, status, mode string) snapshot.CedarPolicy {
	masked := secrets.Masked(text)
	return snapshot.CedarPolicy{Name: secrets.Masked(name), Text: masked, Masked: masked != text, Status: status, LogOnly: mode == snapshot.LogOnly}
}

// SetServer points a toolset at the runtime or gateway that a URL leads to, or else at the outside host. gatewayARN
// returns that of the region's gateway with an id, or "" if there is none.
func SetServer(toolset *snapshot.Toolset, address, region string, gatewayARN func(id string) string) {
	toolset.Executor = snapshot.ByOutside
	toolset.Target, toolset.Secrets = environment.Server(address)
	if runtime := environment.RuntimeAt(address); runtime != "" {
		toolset.Executor, toolset.Target = snapshot.ByRuntime, runtime
	} else if id, _, isGateway := strings.Cut(toolset.Target, ".gateway.bedrock-agentcore."+region+"."); isGateway {
		if gateway := gatewayARN(id); gateway != "" {
			toolset.Executor, toolset.Target = snapshot.ByGateway, gateway
		}
	}
}

// APIFilter exposes operations of a REST API as tools.
type APIFilter struct {
	Path    string
	Methods []string
}

// RestAPITools lists the operations that the filters expose. Only an override says more of one than its method and path.
func RestAPITools(overrides []snapshot.Tool, filters []APIFilter) (tools []snapshot.Tool, hidden string) {
	overridden := map[string]bool{}
	for _, tool := range overrides {
		tools, overridden[tool.Method+" "+tool.Path] = append(tools, MaskTool(tool)), true
	}
	for _, filter := range filters {
		if strings.Contains(filter.Path, "*") {
			hidden = "a wildcard exposes operations that only the REST API lists"
		}
		for _, method := range filter.Methods {
			if name := method + " " + filter.Path; !overridden[name] {
				tools = append(tools, MaskTool(snapshot.Tool{Name: name, Method: method, Path: filter.Path}))
			}
		}
	}
	return tools, hidden
}
