package snapshot

import (
	"cmp"
	"slices"
)

// Toolset is a group of tools with one executor: an action group, a gateway target, a harness tool or a flow node.
type Toolset struct {
	Name     string   `json:"name"`
	Executor Executor `json:"executor"`
	// Target is the ARN of the function (as qualified), gateway, sandbox or runtime; or an outside server's host.
	Target string `json:"target,omitempty"`
	// Credentials is how a gateway calls the target, in AWS's words: GATEWAY_IAM_ROLE, OAUTH, API_KEY and so on.
	Credentials string `json:"credentials,omitempty"`
	Tools       []Tool `json:"tools,omitempty"`
	// SchemaObject is the ARN of the S3 object that the tools' schema is loaded from, if there is one.
	SchemaObject string `json:"schema_object,omitempty"`
	// KnowledgeBases are the ARNs of those to which a gateway's connector is bound. It is nil if a caller may pick one.
	KnowledgeBases []string `json:"knowledge_bases,omitempty"`
	// HTTP marks a gateway's target that is called by method and path, and not as MCP tools.
	HTTP bool `json:"http,omitempty"`
	// Allowed holds the globs by which a harness narrows a gateway's tools. Nil allows all.
	Allowed []string `json:"allowed,omitempty"`
	// Hidden says why the tools are unknown, where they are: a server with no schema, or a schema not understood.
	Hidden  string        `json:"hidden,omitempty"`
	Secrets []FoundSecret `json:"secrets,omitempty"` // in headers and query parameters

	Settings Settings `json:"settings,omitzero"`
}

// SortToolsets puts toolsets in an order that does not depend on AWS's, and returns them.
func SortToolsets(toolsets []Toolset) []Toolset {
	slices.SortStableFunc(toolsets, func(a, b Toolset) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Target, b.Target)) })
	return toolsets
}

// Settings are what can redirect an agent while its tools and prompt stay as they are, such as a target's OAuth scopes.
// They are masked, and named as a reader knows them. Nil means that they were not read.
type Settings map[string]string

// ModelEndpoint is the setting that holds the address to which prompts are sent.
const ModelEndpoint = "model endpoint"

// Executor says what runs a toolset, and so whose permissions it has.
type Executor string

// The executors.
const (
	ByFunction Executor = "function"
	ByGateway  Executor = "gateway" // its tools are on the Gateway
	BySandbox  Executor = "sandbox" // a custom code interpreter or browser
	ByRuntime  Executor = "runtime" // an AgentCore runtime behind a gateway
	ByOwnRole  Executor = "role"    // the agent's or gateway's own role: a shell, an AWS API
	ByAWS      Executor = "aws"     // built in, with no role
	ByOutside  Executor = "outside" // return of control, inline functions, remote servers, OAuth and API-key targets
)

// Tool is one thing that a model can call. Its text is masked.
type Tool struct {
	Name                 string      `json:"name"`
	Description          string      `json:"description,omitempty"`
	Parameters           []ToolInput `json:"parameters,omitempty"`
	Method               string      `json:"method,omitempty"` // OpenAPI
	Path                 string      `json:"path,omitempty"`
	RequiresConfirmation bool        `json:"requires_confirmation,omitempty"`
	Builtin              Builtin     `json:"builtin,omitempty"`
	Hints                Hints       `json:"hints,omitzero"`
	Capabilities         []string    `json:"capabilities,omitempty"` // of a ReadyMade tool
	Place                            // of one that was read from code
}

// ToolInput is a tool's parameter. A nested one has a dotted name.
type ToolInput struct {
	Name        string   `json:"name"`
	Type        string   `json:"type,omitempty"`
	Description string   `json:"description,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Maximum     *float64 `json:"maximum,omitempty"`
	Required    bool     `json:"required,omitempty"` // known only of one that is not nested
}

// Hints are a tool's MCP annotations. Nil means that it makes no claim.
type Hints struct {
	ReadOnly    *bool `json:"read_only,omitempty"`
	Destructive *bool `json:"destructive,omitempty"`
	OpenWorld   *bool `json:"open_world,omitempty"`
}

// Builtin marks a tool that is known by what it is and not by its words.
type Builtin string

// The built-in tools.
const (
	UserInput        Builtin = "user-input"
	CodeInterpreter  Builtin = "code-interpreter"
	Shell            Builtin = "shell"
	Computer         Builtin = "computer"
	FileEditor       Builtin = "file-editor" // ANTHROPIC.TextEditor, a harness's file_operations
	Browser          Builtin = "browser"
	Knowledge        Builtin = "knowledge-base"
	CrawledKnowledge Builtin = "crawled-knowledge-base"
	ReadyMade        Builtin = "framework-tool" // one that comes with a framework
)

// Function is a Lambda function. A version or alias that is wired as a tool has its own, under the qualified ARN.
type Function struct {
	Meta
	Description string   `json:"description,omitempty"`
	Roles       []string `json:"roles,omitempty"` // several where an alias splits traffic
	Environment
	// Inspected is set on agents and tools, the only functions whose policy and URLs are read.
	Inspected bool          `json:"inspected,omitempty"`
	Policy    string        `json:"policy,omitempty"`
	URLs      []FunctionURL `json:"urls,omitempty"`
}

// Role returns the first of the function's roles, or "" if none is known.
func (f *Function) Role() string {
	if len(f.Roles) == 0 {
		return ""
	}
	return f.Roles[0]
}

// FunctionURL is a function's HTTPS endpoint.
type FunctionURL struct {
	Function   string     `json:"function"` // may be an alias
	Authorizer Authorizer `json:"authorizer"`
	Policy     string     `json:"policy,omitempty"` // an alias's own resource policy
}

// KnowledgeBase is a Bedrock knowledge base.
type KnowledgeBase struct {
	Meta
	Description string   `json:"description,omitempty"`
	Role        string   `json:"role,omitempty"`
	Sources     []Source `json:"sources,omitempty"`
}

// Source is something that a knowledge base indexes.
type Source struct {
	Name     string `json:"name"`
	Type     string `json:"type"`               // in AWS's words: S3, WEB, CONFLUENCE and so on
	Resource string `json:"resource,omitempty"` // a bucket's ARN
	// Prefixes limit a bucket to the keys that start with one of them.
	Prefixes []string `json:"prefixes,omitempty"`
}

// Gateway is an AgentCore gateway.
type Gateway struct {
	Meta
	Role         string        `json:"role,omitempty"`
	URL          string        `json:"url,omitempty"`
	Authorizer   Authorizer    `json:"authorizer"`
	JWT          JWT           `json:"jwt,omitzero"`
	Policy       string        `json:"policy,omitempty"`
	Instructions string        `json:"instructions,omitempty"` // to its clients' models, masked
	Interceptors []string      `json:"interceptors,omitempty"` // function ARNs
	Targets      []Toolset     `json:"targets,omitempty"`
	Engine       *PolicyEngine `json:"policy_engine,omitempty"`
}

// Sandbox is a custom AgentCore code interpreter or browser.
type Sandbox struct {
	Meta
	Type    Builtin `json:"type"` // CodeInterpreter or Browser
	Role    string  `json:"role,omitempty"`
	Network string  `json:"network,omitempty"`
}
