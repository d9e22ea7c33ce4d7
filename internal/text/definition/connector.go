package definition

import (
	"slices"
	"strings"

	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
)

// Connector is a gateway's target that AWS runs, such as web search or a managed knowledge base.
type Connector struct {
	Enabled    []string // none enables all
	Configured []ConnectorTool
}

// ConnectorTool is the configuration of one of a connector's tools.
type ConnectorTool struct {
	Name, Description string
	Values            *input.Node // the parameters that the gateway fills in
	Exposed           []string    // the paths of those that a caller may set
}

// Tools lists the enabled ones.
func (c Connector) Tools() (tools []snapshot.Tool, hidden string) {
	if len(c.Enabled) == 0 {
		hidden = "every tool of the connector is enabled, and AWS does not list them"
	}
	for _, tool := range c.enabled() {
		tools = append(tools, MaskTool(snapshot.Tool{Name: tool.Name, Description: tool.Description}))
	}
	return tools, hidden
}

// KnowledgeBases returns the ids to which the tools are bound, or nil if one of them leaves the choice to its caller.
func (c Connector) KnowledgeBases() []string {
	var all []string
	for _, tool := range c.enabled() {
		ids := tool.Values.Get("knowledgeBaseId").Strings()
		for _, retriever := range tool.Values.Get("retrievers").List() {
			ids = append(ids, retriever.Get("configuration").Get("knowledgeBase").Get("knowledgeBaseId").Str())
		}
		if len(ids) == 0 || slices.Contains(ids, "") || slices.ContainsFunc(tool.Exposed, coversKnowledgeBase) {
			return nil
		}
		all = append(all, ids...)
	}
	return lists.Set(all)
}

// coversKnowledgeBase reports whether a JSON path or pointer ends at a knowledge base's id, or at something that holds it.
func coversKnowledgeBase(path string) bool {
	path = strings.TrimRight(path, "0123456789[]*/.")
	last := path[strings.LastIndexAny(path, "/.$")+1:]
	return slices.Contains([]string{"", "retrievers", "configuration", "knowledgeBase", "knowledgeBaseId"}, last)
}

func (c Connector) enabled() []ConnectorTool {
	names := c.Enabled
	if len(names) == 0 {
		names = lists.Map(c.Configured, func(tool ConnectorTool) string { return tool.Name })
	}
	return lists.Map(lists.NonEmptySet(names...), func(name string) ConnectorTool {
		if i := slices.IndexFunc(c.Configured, func(tool ConnectorTool) bool { return tool.Name == name }); i >= 0 {
			return c.Configured[i]
		}
		return ConnectorTool{Name: name}
	})
}
