package result

import (
	"iter"
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/finding"
)

// ToolServer is a gateway or an MCP runtime. It is scored as an agent is: by what whoever calls it can reach.
type ToolServer struct {
	Agent
	Agents []string `json:"agents"` // the ARNs of those that use it, sorted
}

// Candidate is a role that may be an agent's, on evidence too weak to list one.
type Candidate struct {
	Role   string `json:"role"`
	Reason string `json:"reason"`
	Config string `json:"config"` // the YAML that declares it
}

// Scored yields the agents and then the tool servers.
func (r *Report) Scored() iter.Seq[*Agent] {
	return func(yield func(*Agent) bool) {
		for i := range r.Agents {
			if !yield(&r.Agents[i]) {
				return
			}
		}
		for i := range r.ToolServers {
			if !yield(&r.ToolServers[i].Agent) {
				return
			}
		}
	}
}

// CountWhere says, as CountScored does, of how many something holds. It is "" for none.
func (r *Report) CountWhere(holds func(*Agent) bool) string {
	agents, servers := 0, 0
	for a := range r.Scored() {
		switch {
		case !holds(a):
		case a.Kind.Info().IsToolServer:
			servers++
		default:
			agents++
		}
	}
	return CountScored(agents, servers)
}

// CountScored gives "2 agents and 1 tool server", without a part that is 0.
func CountScored(agents, servers int) string {
	var parts []string
	if agents > 0 {
		parts = append(parts, display.Count(agents, "agent"))
	}
	if servers > 0 {
		parts = append(parts, display.Count(servers, "tool server"))
	}
	return strings.Join(parts, " and ")
}

// CountBands counts the agents, and the tool servers, in each band.
func (r *Report) CountBands() (agents, toolServers map[finding.Severity]int) {
	agents, toolServers = map[finding.Severity]int{}, map[finding.Severity]int{}
	for i := range r.Agents {
		agents[r.Agents[i].BlastRadius.Band]++
	}
	for i := range r.ToolServers {
		toolServers[r.ToolServers[i].BlastRadius.Band]++
	}
	return agents, toolServers
}
