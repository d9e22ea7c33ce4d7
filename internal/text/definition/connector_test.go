package definition_test

import (
	"strings"
	"testing"

	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/text/definition"
)

func TestAConnectorIsBoundOnlyIfNoCallerCanPickAKnowledgeBase(t *testing.T) {
	tool := func(name, values string, exposed ...string) definition.ConnectorTool {
		parsed, _ := input.ParseJSONString(values)
		return definition.ConnectorTool{Name: name, Values: parsed, Exposed: exposed}
	}
	const one = `{"knowledgeBaseId": "A"}`
	const two = `{"retrievers": [{"configuration": {"knowledgeBase": {"knowledgeBaseId": "C"}}}, {"configuration": {"knowledgeBase": {"knowledgeBaseId": "B"}}}]}`
	for name, c := range map[string]struct {
		enabled string
		tools   []definition.ConnectorTool
		want    string
	}{
		"both tools":                {"", []definition.ConnectorTool{tool("Retrieve", one), tool("AgenticRetrieveStream", two)}, "A B C"},
		"one is not enabled":        {"Retrieve", []definition.ConnectorTool{tool("Retrieve", one), tool("AgenticRetrieveStream", two)}, "A"},
		"one is not configured":     {"Retrieve AgenticRetrieveStream", []definition.ConnectorTool{tool("Retrieve", one)}, ""},
		"the query is exposed":      {"", []definition.ConnectorTool{tool("Retrieve", one, "$.retrievalQuery.text", "/numberOfResults")}, "A"},
		"a filter is exposed":       {"", []definition.ConnectorTool{tool("A", two, "$.retrievers[0].configuration.knowledgeBase.filter")}, "B C"},
		"the id is exposed":         {"", []definition.ConnectorTool{tool("Retrieve", one, "/knowledgeBaseId")}, ""},
		"what holds it is exposed":  {"", []definition.ConnectorTool{tool("A", two, "$.retrievers[*]")}, ""},
		"a retriever that has none": {"", []definition.ConnectorTool{tool("A", `{"retrievers": [{}]}`)}, ""},
	} {
		connector := definition.Connector{Enabled: strings.Fields(c.enabled), Configured: c.tools}
		if got := strings.Join(connector.KnowledgeBases(), " "); got != c.want {
			t.Errorf("%s: bound to %q, want %q", name, got, c.want)
		}
	}
}
