package signals

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/parallel"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/iam"
)

var (
	// strongActions are of use only to code that gives a model tools or a memory.
	strongActions = []string{
		"bedrock:InvokeInlineAgent", "bedrock-agentcore:InvokeGateway", "bedrock-agentcore:InvokeCodeInterpreter",
		"bedrock-agentcore:StartBrowserSession", "bedrock-agentcore:GetWorkloadAccessToken",
		"bedrock-agentcore:GetWorkloadAccessTokenForJWT", "bedrock-agentcore:GetWorkloadAccessTokenForUserId",
		"bedrock-agentcore:CreateEvent",
	}
	novaAct = []string{"nova-act:InvokeActStep", "nova-act:CreateAct", "nova-act:CreateSession", "nova-act:CreateWorkflowRun"}

	telling = slices.Concat(iam.ModelCalls, strongActions, novaAct)
)

// Role is what a role's policies say of the code that uses it.
type Role struct {
	Name   string
	Tags   map[string]string
	Action string // one of iam.ModelCalls that it is allowed by the service's name
	Strong string // an action that it spells out, and that only an agent has a use for
	// CallsModel and CallsAgents say which sorts of iam.ModelCalls it is allowed.
	CallsModel, CallsAgents bool
	Unread                  bool // some of its policies are unknown
}

// Reason gives its strongest signal in words, or "".
func (r Role) Reason() string { return r.reason(cmp.Or(r.Strong, r.Action)) }

func (r Role) reason(action string) string {
	if action == "" {
		return ""
	}
	return "its role " + r.Name + " allows " + action
}

// Roles reads roles, and parses each managed policy once. It is safe for concurrent use.
type Roles struct {
	policy func(arn string) *snapshot.ManagedPolicy
	parsed parallel.Memo[string, []*iam.Statement]
}

// NewRoles takes the lookup of managed policies, which returns nil for an unknown one.
func NewRoles(policy func(arn string) *snapshot.ManagedPolicy) *Roles { return &Roles{policy: policy} }

// Of reads one role.
func (r *Roles) Of(role *snapshot.Role) Role {
	signal := Role{Name: arn.Name(role.ARN), Tags: role.Tags, Unread: role.Lacks(snapshot.PartDefinition)}
	var statements []*iam.Statement
	for _, inline := range role.Inline {
		statements = append(statements, tellingStatements(inline.Text)...)
	}
	for _, attached := range role.Attached {
		if policy := r.policy(attached); policy == nil || policy.Lacks(snapshot.PartDefinition) {
			signal.Unread = true
		} else {
			statements = append(statements, r.parsed.Get(attached, func() []*iam.Statement { return tellingStatements(policy.Document) })...)
		}
	}
	allowed := func(actions []string, grants func(*iam.Statement, string) bool) []string {
		return slices.DeleteFunc(slices.Clone(actions), func(action string) bool {
			return !slices.ContainsFunc(statements, func(s *iam.Statement) bool { return grants(s, action) }) ||
				slices.ContainsFunc(statements, func(s *iam.Statement) bool { return deniesOutright(s, action) })
		})
	}
	if len(statements) == 0 {
		return signal
	}
	for _, action := range allowed(iam.ModelCalls, grantsByName) {
		signal.Action = cmp.Or(signal.Action, action)
		if slices.Contains(iam.AgentCalls, action) {
			signal.CallsAgents = true
		} else if !slices.Contains(strongActions, action) {
			signal.CallsModel = true
		}
	}
	signal.Strong = cmp.Or(append(allowed(strongActions, spellsOut), allowed(novaAct, (*iam.Statement).AllowsByName)...)...)
	return signal
}

// tellingStatements returns the statements of a document that bear on a signal.
func tellingStatements(document string) []*iam.Statement {
	lower := strings.ToLower(document)
	mentioned := func(word string) bool { return strings.Contains(lower, word) }
	if !slices.ContainsFunc([]string{"bedrock", "anthropic", "nova-act", `"deny"`}, mentioned) {
		return nil
	}
	policy, err := iam.Parse([]byte(document))
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(policy.Statements, func(statement *iam.Statement) bool {
		return !slices.ContainsFunc(telling, statement.CoversAction)
	})
}

// spellsOut leaves out "bedrock:*" and "bedrock:Invoke*", which are written for models and only happen to cover more.
func spellsOut(statement *iam.Statement, action string) bool {
	return statement.AllowsByName(action) && slices.ContainsFunc(statement.Actions, func(pattern string) bool {
		return strings.EqualFold(strings.TrimSuffix(pattern, "*"), action)
	})
}

// grantsByName leaves out a grant on embedding models alone.
func grantsByName(statement *iam.Statement, action string) bool {
	callable := func(resource string) bool { return mayBeCalled(action, resource) }
	return statement.AllowsByName(action) &&
		(statement.NotResource || slices.ContainsFunc(statement.Resources, callable))
}

// mayBeCalled reports whether a statement's resource can be what the action calls. Statements often list a knowledge
// base or a bucket beside an embedding model.
func mayBeCalled(action, resource string) bool {
	parsed, isARN := arn.Parse(resource)
	if !isARN || !strings.HasPrefix(action, "bedrock:") {
		return true
	}
	if parsed.Service != "bedrock" && !strings.Contains(parsed.Service, "*") {
		return false
	}
	kind, name, _ := strings.Cut(parsed.Resource, "/")
	isModel := strings.Contains(kind, "model") || strings.Contains(kind, "profile") || strings.Contains(kind, "router")
	switch {
	case isModel && notGenerative.MatchString(name):
		return false
	case strings.HasPrefix(action, "bedrock:InvokeModel"):
		return isModel || strings.Contains(kind, "*")
	}
	return true
}

func deniesOutright(statement *iam.Statement, action string) bool {
	return statement.Deny && len(statement.Conditions) == 0 && statement.CoversAction(action) &&
		!statement.NotResource && slices.Contains(statement.Resources, "*")
}

// ServesBedrock reports whether a function's resource policy lets Bedrock or AgentCore call it, as they do a tool.
func ServesBedrock(document string) bool {
	if !strings.Contains(document, "bedrock") {
		return false
	}
	policy, err := iam.Parse([]byte(document))
	return err == nil && slices.ContainsFunc(policy.Statements, func(statement *iam.Statement) bool {
		return !statement.Deny && !statement.NotPrincipal && slices.ContainsFunc(statement.Principals.Services,
			func(service string) bool { return strings.HasPrefix(service, "bedrock") })
	})
}
