package iam

import (
	"slices"
	"strings"
)

// ModelCalls call a model, an agent or an agent's tools. A function whose role names one counts as an agent.
var ModelCalls = []string{
	"bedrock:InvokeModel", "bedrock:InvokeModelWithResponseStream", "bedrock:InvokeAgent", "bedrock:InvokeInlineAgent",
	"bedrock:InvokeFlow", "bedrock:RetrieveAndGenerate",
	"bedrock-agentcore:InvokeAgentRuntime", "bedrock-agentcore:InvokeAgentRuntimeForUser",
	"bedrock-agentcore:InvokeHarness", "bedrock-agentcore:InvokeGateway", "bedrock-agentcore:InvokeCodeInterpreter",
	"bedrock-mantle:CreateInference", "aws-external-anthropic:CreateInference",
}

// RuntimeCalls talk to an AgentCore runtime or harness, and AgentCalls to any agent that AWS hosts.
var (
	RuntimeCalls = []string{
		"bedrock-agentcore:InvokeAgentRuntime", "bedrock-agentcore:InvokeAgentRuntimeForUser",
		"bedrock-agentcore:InvokeAgentRuntimeWithWebSocketStream", "bedrock-agentcore:InvokeHarness",
	}
	AgentCalls = append([]string{"bedrock:InvokeAgent", "bedrock:InvokeFlow", "bedrock:StartFlowExecution"}, RuntimeCalls...)
)

// AllowsByName reports whether the statement allows an action and names its service. "*" and NotAction do not: they
// say nothing of what a role is for.
func (s *Statement) AllowsByName(action string) bool {
	namesService := func(pattern string) bool { return strings.HasPrefix(strings.ToLower(pattern), serviceOf(action)+":") }
	return !s.Deny && !s.NotAction && s.CoversAction(action) && slices.ContainsFunc(s.Actions, namesService)
}
