package exposure

import (
	"slices"

	"agentcrawler/internal/checks/capability"
	"agentcrawler/internal/checks/promptrisk"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/lib/parallel"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
)

// This file adds what an agent reads without being called: knowledge, memory, and what its tools fetch.

var (
	writesMemory = []string{
		"bedrock-agentcore:CreateEvent", "bedrock-agentcore:BatchCreateMemoryRecords", "bedrock-agentcore:BatchUpdateMemoryRecords",
	}
	writesKnowledge = []string{"bedrock:IngestKnowledgeBaseDocuments"}
	consulting      = access.Actions("bedrock:Retrieve bedrock-agentcore:InvokeGateway bedrock-agentcore:InvokeAgentRuntime")
)

func (m *Map) addContent() {
	facts := m.world.Snapshot
	for i := range facts.KnowledgeBases {
		m.addKnowledge(&facts.KnowledgeBases[i])
	}
	for i := range facts.Resources {
		if memory := &facts.Resources[i]; memory.Type == snapshot.Memory {
			n := m.writtenByPolicy(&memory.Meta, "memory "+memory.Name, writesMemory)
			for _, owner := range m.world.Lookup(access.Memory, memory.ARN).Agents {
				n.feed(m.callee(owner.ARN))
			}
		}
	}
	scored := m.explorer.Scored()
	for i, tools := range parallel.Map(scored, m.outsideTools) {
		if len(tools) == 0 {
			continue
		}
		agent := scored[i]
		n := m.callee(agent.ARN)
		if agent.Kind.Info().IsToolServer { // it has no model: what its tools fetch goes to those who call them
			n, _ = m.node("tools of "+agent.ARN, "")
			n.follow = func() { m.feedUsers(n, agent.ARN) }
		}
		for _, tool := range tools {
			n.admit(way(content, "outside content", "tool "+tool))
		}
	}
}

// writtenByPolicy returns the node of a memory or a knowledge base.
func (m *Map) writtenByPolicy(meta *snapshot.Meta, label string, actions []string) *node {
	n, _ := m.node(meta.ARN, label)
	m.stores[meta.ARN] = []store{{node: n}}
	if door := m.doors[meta.ARN]; door != nil {
		m.addPolicy(n, &door.Meta, door.Policy, actions, meta.ARN)
	}
	return n
}

func (m *Map) addKnowledge(base *snapshot.KnowledgeBase) {
	n := m.writtenByPolicy(&base.Meta, "knowledge base "+base.Name, writesKnowledge)
	n.follow = func() { m.feedUsers(n, base.ARN) }
	for _, source := range base.Sources {
		switch {
		case source.Type == "WEB":
			n.admit(way(content, "outside content", "crawled pages"))
		case source.Resource == "":
		case len(source.Prefixes) == 0:
			m.watch(source.Resource, "", n)
		default:
			for _, prefix := range source.Prefixes {
				m.watch(source.Resource, prefix, n)
			}
		}
	}
}

// outsideTools names the agent's tools that read what outsiders write.
func (m *Map) outsideTools(agent *snapshot.Agent) []string {
	tools := m.tools.Classified(m.explorer.Deployed(agent).Tools, &agent.Meta)
	if definition := m.explorer.Definition(agent); definition != nil {
		tools = append(tools, m.tools.Classified(definition.Tools, &agent.Meta)...)
	}
	for i := range agent.Versions {
		tools = append(tools, m.tools.View(agent, &agent.Versions[i]).Tools...)
	}
	return readingOutside(tools)
}

func readingOutside(tools []promptrisk.Tool) (names []string) {
	for _, tool := range tools {
		if tool.Has(capability.ReadsOutside) && tool.Builtin != snapshot.Knowledge && tool.Builtin != snapshot.CrawledKnowledge {
			names = append(names, tool.Name)
		}
	}
	return lists.Set(names)
}

// feedUsers links a knowledge base or a tool server to the agents that consult it.
func (m *Map) feedUsers(n *node, consultedARN string) {
	if m.users == nil {
		m.users = map[string][]*node{}
		agents := m.explorer.Agents()
		for i, consulted := range parallel.Map(agents, m.consulted) {
			for _, key := range consulted {
				m.users[key] = append(m.users[key], m.callee(agents[i].ARN))
			}
		}
	}
	gateway := m.world.Gateway(consultedARN)
	for _, user := range m.users[consultedARN] {
		if gateway == nil || !gateway.Enforces() || len(readingOutside(m.tools.View(m.world.Agent(user.key), &gateway.AsAgent().Versions[0]).Tools)) > 0 {
			n.feed(user)
		}
	}
}

// consulted returns the knowledge bases and tool servers that an agent names. It leaves out the gateways of its own
// toolsets, whose tools are judged as the agent's.
func (m *Map) consulted(agent *snapshot.Agent) []string {
	all := append(agent.RefersTo(snapshot.ToKnowledgeBase), m.explorer.Linked(agent.ARN)...)
	for i := range agent.Versions {
		version := &agent.Versions[i]
		all = append(all, m.namedIn(&version.Environment)...)
		if version.Role == "" || agent.Kind.Info().ServiceRole {
			continue
		}
		id := m.world.Identity(version.Role)
		for _, action := range consulting() {
			if !id.Might(action) {
				continue
			}
			q := id.Ask(action)
			targets, _ := q.ByName()
			for _, t := range targets {
				if q.On(t).Permits() {
					all = append(all, t.ARN)
				}
			}
		}
	}
	own := agent.RefersTo(snapshot.ToService)
	for _, key := range slices.Concat(all, own) {
		if gateway := m.world.Gateway(key); gateway != nil {
			all = append(all, gateway.RefersTo(snapshot.ToKnowledgeBase)...)
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(key string) bool { return slices.Contains(own, key) })
}
