package exposure

import (
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/actions"
)

var (
	invoking = access.Actions(strings.Join(slices.Concat(talksToAgent, runsCommand), " ") + " lambda:InvokeFunctionUrl")
	writing  = access.Actions(`s3:PutObject sqs:SendMessage sns:Publish kinesis:PutRecord kinesis:PutRecords dynamodb:PutItem
		dynamodb:UpdateItem bedrock:IngestKnowledgeBaseDocuments ` + strings.Join(writesMemory, " "))
	callsAPI = access.Actions("execute-api:Invoke")
)

// role returns the node of a role. Unless an identity pool has the classic flow, Cognito keeps its guests out of
// Bedrock and AgentCore whatever their role allows.
func (m *Map) role(roleARN string, guest bool) *node {
	if roleARN == "" {
		return nil
	}
	key := roleARN
	if guest {
		key += " as a guest"
	}
	n, isNew := m.node(key, "")
	if isNew {
		n.follow = func() {
			id := m.world.Identity(roleARN)
			usable := func(action *actions.Action) bool {
				return id.Might(action) && (!guest || !strings.HasPrefix(action.Service, "bedrock"))
			}
			for _, action := range invoking() {
				if usable(action) {
					m.followCalls(n, id.Ask(action))
				}
			}
			for _, action := range writing() {
				if usable(action) {
					m.followWrites(n, id.Ask(action))
				}
			}
			if action := callsAPI()[0]; usable(action) {
				m.followSignedRoutes(n, id.Ask(action))
			}
		}
	}
	return n
}

func (m *Map) followCalls(n *node, q *access.Query) {
	targets, wildcards := q.ByName()
	for _, t := range targets {
		if agent := m.world.Agent(t.ARN); (agent == nil || m.needsIAM(agent)) && q.On(t).Permits() {
			m.call(n, t.ARN, q.Holder.ARN)
		}
	}
	for _, pattern := range wildcards {
		m.noteWildcard(n, q, pattern)
	}
}

func (m *Map) followWrites(n *node, q *access.Query) {
	targets, _ := q.ByName()
	for _, t := range targets {
		for _, s := range m.stores[t.ARN] {
			if _, permitted := q.About(access.Subject{Things: []*access.Target{t}, Part: s.part}); permitted {
				n.linkOnce(s.node, "")
			}
		}
	}
}

// followSignedRoutes links a role to the routes that take IAM, of the APIs that its policies name.
func (m *Map) followSignedRoutes(n *node, q *access.Query) {
	for _, s := range q.Layers()[0] {
		for _, resource := range s.Resources {
			for _, route := range m.signed[apiID(resource)] {
				if _, permitted := q.About(access.Subject{Part: route.arn}); permitted {
					n.linkOnce(route.node, "")
				}
			}
		}
	}
}

// apiID returns the id of the API that an execute-api ARN names.
func apiID(executeARN string) string {
	parts, _ := arn.Parse(executeARN)
	id, _, _ := strings.Cut(parts.Resource, "/")
	return id
}

// targetsOf returns the agent as each thing that an action can name.
func (m *Map) targetsOf(agent *snapshot.Agent, action *actions.Action) (targets []*access.Target) {
	for _, kind := range access.Kinds(action) {
		if t := m.world.Lookup(kind, agent.ARN); t != nil {
			targets = append(targets, t)
		}
	}
	return targets
}

func (m *Map) mayInvoke(id *access.Identity, agent *snapshot.Agent) bool {
	return slices.ContainsFunc(invoking(), func(action *actions.Action) bool { return m.may(id, action, agent) })
}

func (m *Map) may(id *access.Identity, action *actions.Action, agent *snapshot.Agent) bool {
	return id.Might(action) &&
		slices.ContainsFunc(m.targetsOf(agent, action), func(t *access.Target) bool { return id.Ask(action).On(t).Permits() })
}
