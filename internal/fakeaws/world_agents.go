package fakeaws

// In every kind of agent, a role that is left out is the one named as the agent, and a version that an alias or an
// endpoint serves but Versions lacks is a copy of the newest.

// Agent is a Bedrock agent. It always has the test alias, which serves the draft.
type Agent struct {
	AgentVersion `yaml:",inline"`         // the draft
	Versions     map[string]*AgentVersion `yaml:"versions"` // by number
	Aliases      map[string]*Alias        `yaml:"aliases"`
	Orchestrator string                   `yaml:"orchestrator"` // a function
	Tags         Tags                     `yaml:"tags"`
	Traffic      `yaml:",inline"`
}

// Alias is an alias of an agent or a flow.
type Alias struct {
	Version string `yaml:"version"` // default: 1
	Paused  bool   `yaml:"paused"`
}

// AgentVersion is one definition of a Bedrock agent.
type AgentVersion struct {
	Role        string            `yaml:"role"`
	Description string            `yaml:"description"`
	Model       string            `yaml:"model"`
	Instruction string            `yaml:"instruction"`
	Overrides   map[string]string `yaml:"overrides"` // templates by prompt type, such as ORCHESTRATION
	Parser      string            `yaml:"parser"`    // a function
	Guardrail   string            `yaml:"guardrail"`
	Key         string            `yaml:"key"`

	ActionGroups           map[string]*ActionGroup `yaml:"action_groups"`
	KnowledgeBases         []string                `yaml:"knowledge_bases"`
	DisabledKnowledgeBases []string                `yaml:"disabled_knowledge_bases"`
	Collaborators          map[string]string       `yaml:"collaborators"` // instructions by "agent/alias" or ARN
}

// ActionGroup is a set of tools. One that has neither Function nor Builtin returns control to the caller.
type ActionGroup struct {
	Description string           `yaml:"description"`
	Disabled    bool             `yaml:"disabled"`
	Function    string           `yaml:"function"`
	Builtin     string           `yaml:"builtin"` // a signature, such as AMAZON.CodeInterpreter
	Tools       map[string]*Tool `yaml:"tools"`
	OpenAPI     Text             `yaml:"openapi"` // the schema, or its s3:// address
}

// Tool is a function that a model can call.
type Tool struct {
	Description string                `yaml:"description"`
	Parameters  map[string]*Parameter `yaml:"parameters"`
	Confirm     bool                  `yaml:"confirm"` // Bedrock agents only
}

// Parameter is one input of a Tool.
type Parameter struct {
	Type        string `yaml:"type"` // default: string
	Description string `yaml:"description"`
	Required    bool   `yaml:"required"`
}

// KnowledgeBase is a Bedrock knowledge base.
type KnowledgeBase struct {
	Role        string `yaml:"role"`
	Description string `yaml:"description"`
	// Sources are s3://bucket/prefix, a web address to crawl, or just a type, such as CONFLUENCE.
	Sources []string `yaml:"sources"`
	Policy  Policy   `yaml:"policy"`
	Tags    Tags     `yaml:"tags"`
}

// Guardrail is a Bedrock guardrail, the same in every version.
type Guardrail struct {
	PromptAttack string `yaml:"prompt_attack"` // the filter's strength on input; empty for no such filter
	DetectOnly   bool   `yaml:"detect_only"`
}

// Flow is a Bedrock flow.
type Flow struct {
	FlowVersion `yaml:",inline"`        // the draft
	Versions    map[string]*FlowVersion `yaml:"versions"`
	Aliases     map[string]*Alias       `yaml:"aliases"`
	Tags        Tags                    `yaml:"tags"`
}

// FlowVersion is one definition of a flow.
type FlowVersion struct {
	Role        string           `yaml:"role"`
	Description string           `yaml:"description"`
	Nodes       map[string]*Node `yaml:"nodes"`
}

// Node is a step of a flow. The first field that is set gives its type.
type Node struct {
	Agent         string           `yaml:"agent"` // "agent/alias"
	Function      string           `yaml:"function"`
	KnowledgeBase string           `yaml:"knowledge_base"`
	Prompt        string           `yaml:"prompt"` // inline text
	ManagedPrompt string           `yaml:"managed_prompt"`
	Code          string           `yaml:"code"`
	Storage       string           `yaml:"storage"`   // a bucket
	Retrieval     string           `yaml:"retrieval"` // a bucket
	Lex           string           `yaml:"lex"`       // a bot alias's ARN
	Loop          map[string]*Node `yaml:"loop"`
	Guardrail     string           `yaml:"guardrail"` // of a prompt or knowledge base node
}

// Deployment is what runtimes and harnesses have in common beside their versions.
type Deployment struct {
	Version          string            `yaml:"version"`           // the newest one's number; default: 1
	Endpoints        map[string]string `yaml:"endpoints"`         // live versions by name; DEFAULT serves the newest unless given
	EndpointPolicies map[string]Policy `yaml:"endpoint_policies"` // of a runtime, by name
	Policy           Policy            `yaml:"policy"`
	Tags             Tags              `yaml:"tags"`
	Traffic          `yaml:",inline"`
}

// Runtime is an AgentCore runtime.
type Runtime struct {
	RuntimeVersion `yaml:",inline"`           // the newest
	Versions       map[string]*RuntimeVersion `yaml:"versions"`
	Deployment     `yaml:",inline"`
}

// RuntimeVersion is one definition of a runtime.
type RuntimeVersion struct {
	Role        string            `yaml:"role"`
	Description string            `yaml:"description"`
	Protocol    string            `yaml:"protocol"`    // HTTP, MCP, A2A or AGUI; empty leaves it out
	JWT         bool              `yaml:"jwt"`         // callers present a token instead of signing
	UserPool    string            `yaml:"user_pool"`   // that issues it
	Code        string            `yaml:"code"`        // an image's URI, or an s3:// address
	EntryPoint  []string          `yaml:"entry_point"` // in a zip; default: app.py
	Environment map[string]string `yaml:"environment"`
}

// Harness is an AgentCore harness. Its backing runtime, harness_NAME, is listed among the runtimes.
type Harness struct {
	HarnessVersion `yaml:",inline"`           // the newest
	Versions       map[string]*HarnessVersion `yaml:"versions"`
	Deployment     `yaml:",inline"`
}

// HarnessVersion is one definition of a harness.
type HarnessVersion struct {
	Role         string                  `yaml:"role"`
	Model        string                  `yaml:"model"`
	APIBase      string                  `yaml:"api_base"` // makes the model one of OpenAI's kind
	Prompt       string                  `yaml:"prompt"`
	JWT          bool                    `yaml:"jwt"`
	Tools        map[string]*HarnessTool `yaml:"tools"`
	AllowedTools []string                `yaml:"allowed_tools"`
	Skills       []string                `yaml:"skills"` // s3:// or Git addresses
	Hooks        []string                `yaml:"hooks"`  // functions that run before each tool call
	Memory       string                  `yaml:"memory"`
	Environment  map[string]string       `yaml:"environment"`
}

// HarnessTool is a harness's tool: a gateway, a remote MCP server, a sandbox, or else an inline function.
type HarnessTool struct {
	Gateway         string            `yaml:"gateway"`
	MCP             string            `yaml:"mcp"` // an address
	Headers         map[string]string `yaml:"headers"`
	Browser         string            `yaml:"browser"`          // a name, or "aws" for the built-in one
	CodeInterpreter string            `yaml:"code_interpreter"` // likewise
	Tool            `yaml:",inline"`
}

// Gateway is an AgentCore gateway.
type Gateway struct {
	Role         string                  `yaml:"role"`
	Description  string                  `yaml:"description"`
	Authorizer   string                  `yaml:"authorizer"` // default: AWS_IAM
	UserPool     string                  `yaml:"user_pool"`  // that issues the tokens for CUSTOM_JWT
	Instructions string                  `yaml:"instructions"`
	Interceptors []string                `yaml:"interceptors"`  // functions
	PolicyEngine string                  `yaml:"policy_engine"` // its mode, ENFORCE or LOG_ONLY; empty for none
	Cedar        map[string]*CedarPolicy `yaml:"cedar"`         // the engine's policies
	Targets      map[string]*Target      `yaml:"targets"`
	Policy       Policy                  `yaml:"policy"`
	Tags         Tags                    `yaml:"tags"`
}

// Target is a gateway's target. The first of Function to Inference that is set gives its type; with none, its type
// is one that no SDK knows.
type Target struct {
	Function    string `yaml:"function"`
	OpenAPI     Text   `yaml:"openapi"` // the schema, or its s3:// address
	Smithy      Text   `yaml:"smithy"`  // likewise
	MCP         string `yaml:"mcp"`     // an address
	RestAPI     string `yaml:"rest_api"`
	Connector   string `yaml:"connector"`
	Runtime     string `yaml:"runtime"`
	Passthrough string `yaml:"passthrough"` // an address
	Inference   string `yaml:"inference"`   // a model provider's address

	Description string            `yaml:"description"`
	Tools       map[string]*Tool  `yaml:"tools"`     // of a function, an MCP server or a connector
	ToolsURI    string            `yaml:"tools_uri"` // or the s3:// address of a function's
	Query       map[string]string `yaml:"query"`     // of a passthrough
	// KnowledgeBase is the one to which a connector's tools are bound.
	KnowledgeBase string `yaml:"knowledge_base"`
	// With none of these the target uses the gateway's role.
	NoCredentials bool     `yaml:"no_credentials"`
	APIKey        string   `yaml:"api_key"`
	OAuthClient   string   `yaml:"oauth_client"`
	Scopes        []string `yaml:"scopes"` // of the OAuth client
}

// Sandbox is a custom code interpreter or browser.
type Sandbox struct {
	Role    string `yaml:"role"`    // optional
	Network string `yaml:"network"` // default: PUBLIC
	Tags    Tags   `yaml:"tags"`
}

// Record is an entry of an agent registry: an A2A card, or else an MCP server.
type Record struct {
	Card    Text   `yaml:"card"`
	Tools   Text   `yaml:"tools"`
	Status  string `yaml:"status"`  // default: APPROVED
	Runtime string `yaml:"runtime"` // that it was made from
	Gateway string `yaml:"gateway"` // likewise
}
