package snapshot

import "time"

// Agent is an agent of any kind. A declared one has the ARN arn:PARTITION:crawler::ACCOUNT:agent/NAME.
type Agent struct {
	Meta
	Kind        Kind      `json:"kind"`
	Description string    `json:"description,omitempty"`
	Reason      string    `json:"reason,omitempty"`   // why a function or workload counts as an agent
	Inferred    bool      `json:"inferred,omitempty"` // by signals, not by a tag or the config
	Runtime     string    `json:"runtime,omitempty"`  // the ARN of a harness's backing runtime
	Policy      string    `json:"policy,omitempty"`   // a runtime's resource policy; a Lambda agent's is on its Function
	Versions    []Version `json:"versions,omitempty"` // every one that can be called
	// Nature is what its tags, variables or layers show. Scoring adds what its roles and tools do.
	Nature Nature `json:"nature,omitempty"`
	// TargetGroups are the ARNs through which load balancers send to an ECS service.
	TargetGroups []string `json:"target_groups,omitempty"`
	// Code has an entry for each version, where the config has code read.
	Code    []Code   `json:"code,omitempty"`
	Bundles []Bundle `json:"bundles,omitempty"`
}

// Version is one callable definition of an agent.
type Version struct {
	ID         string     `json:"id"`
	ServedBy   []Endpoint `json:"served_by,omitempty"`
	Role       string     `json:"role,omitempty"`
	Model      string     `json:"model,omitempty"`
	Protocol   string     `json:"protocol,omitempty"`
	Authorizer Authorizer `json:"authorizer,omitempty"`
	JWT        JWT        `json:"jwt,omitzero"`
	Code       string     `json:"code,omitempty"`     // a runtime's image URI, or the ARN of its S3 object
	Task       string     `json:"task,omitempty"`     // the ARN of an ECS task definition
	Images     []string   `json:"images,omitempty"`   // of an ECS task's containers
	Injected   []string   `json:"injected,omitempty"` // the ARNs of the secrets and parameters that ECS hands to them

	Prompt     *Prompt     `json:"prompt,omitempty"` // nil where AWS does not show it
	Toolsets   []Toolset   `json:"toolsets,omitempty"`
	Settings   Settings    `json:"settings,omitzero"`
	Guardrails []Guardrail `json:"guardrails,omitempty"` // account-wide ones too

	KnowledgeBases []string `json:"knowledge_bases,omitempty"` // ARNs
	Collaborators  []string `json:"collaborators,omitempty"`   // agent-alias ARNs, a flow's agent nodes too
	Helpers        []string `json:"helpers,omitempty"`         // ARNs of parser, orchestration and hook functions
	Memory         []string `json:"memory,omitempty"`          // ARNs
	// KnowledgeNotes holds, by ARN, what the agent is told that each of its knowledge bases is for.
	KnowledgeNotes map[string]string `json:"knowledge_notes,omitempty"`

	Environment
}

// Endpoint is an alias or an endpoint.
type Endpoint struct {
	Name string `json:"name"`
	ARN  string `json:"arn"`
}

// Environment is what is kept of environment variables, headers and query parameters. Their values are not.
type Environment struct {
	Secrets    []FoundSecret `json:"secrets,omitempty"`
	References []string      `json:"references,omitempty"` // AgentCore ARNs, ids and gateway URLs among the values
	// Blank names the variables that are named like a credential and hold none, so that whatif can tell them from new ones.
	Blank []string `json:"blank,omitempty"`
	Named
}

// Authorizer says how callers prove who they are.
type Authorizer string

// The authorizers.
const (
	AuthIAM              Authorizer = "iam"
	AuthJWT              Authorizer = "jwt"
	AuthAuthenticateOnly Authorizer = "authenticate-only" // any AWS identity, no permission needed
	AuthNone             Authorizer = "none"
)

// Prompt is the text that steers an agent, with its secrets masked.
type Prompt struct {
	Instruction string        `json:"instruction"`
	Overrides   []Document    `json:"overrides,omitempty"` // overridden templates, by prompt type
	Secrets     []FoundSecret `json:"secrets,omitempty"`
	Digest      string        `json:"digest"` // see MaskedDigest
}

// FoundSecret is what is kept of a secret.
type FoundSecret struct {
	Kind     string `json:"kind"`     // such as "aws-access-key", "stripe-key" or "password"
	Location string `json:"location"` // such as "environment variable DB_PASSWORD" or "instruction, line 3"
	Masked   string `json:"masked"`
}

// Guardrail is a Bedrock guardrail at the version in use.
type Guardrail struct {
	ID             string `json:"id"`
	Version        string `json:"version,omitempty"`
	Name           string `json:"name,omitempty"`
	FiltersAttacks bool   `json:"filters_attacks"` // has an active PROMPT_ATTACK filter on input
	Unread         bool   `json:"unread,omitempty"`
}

// Definition is a prompt and tools from a file that the config names for an agent. Name is the agent's name or ARN
// as the config gives it, and ARN is "definition:" and that name.
type Definition struct {
	Meta
	Named
	Source string `json:"source"`
	Prompt Prompt `json:"prompt"`
	Tools  []Tool `json:"tools,omitempty"`
	// Program is set where the file is source code. Prompt then has only a digest, and Tools are all of its agents'.
	Program *Program `json:"program,omitempty"`
}

// Volume is an agent's call count over the last 30 whole UTC days. ARN is the agent's. It changes every night, so it
// is kept apart from the Agent. An agent without one has an unknown volume.
type Volume struct {
	Meta
	Calls  float64  `json:"calls"`
	Series []Series `json:"series,omitempty"` // those that had data, to ask again once they are no longer listed
	// Inherited is set where Calls is the count of an agent that this one replaced, which is higher than its own so far.
	Inherited InheritedCalls `json:"inherited,omitzero"`
}

// InheritedCalls is a replaced agent's last count of calls, and when its successor has a whole window of its own.
type InheritedCalls struct {
	Calls float64   `json:"calls"`
	Until time.Time `json:"until"`
}

// Series is one CloudWatch metric.
type Series struct {
	Namespace  string            `json:"namespace"`
	Metric     string            `json:"metric"`
	Dimensions map[string]string `json:"dimensions"`
}
