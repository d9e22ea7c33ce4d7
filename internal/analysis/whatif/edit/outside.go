package edit

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/model/snapshot"
)

// flow is only ever outside a change, since flows are not applied.
var flow = Kind{snapshot.CollectorBedrockFlows, "bedrock", "flow/", byUpperID}

// Outside returns what a pattern of ARNs names, as "role deploy", if that is a role, agent or gateway that the scan
// lacks. All that such a thing can do would count for the one that reaches it.
func (l *List) Outside(pattern string) string {
	parts, _ := arn.Parse(arn.AgentOf(pattern))
	for _, kind := range []Kind{Role, BedrockAgent, flow, Runtime, Harness, Gateway} {
		if parts.Service != kind.service || !strings.HasPrefix(parts.Resource, kind.prefix) || FirstMark(pattern) != "" {
			continue
		}
		name := cmp.Or(kind.nameIn(parts), "*")
		parts.Resource = kind.prefix + name
		fits := func(meta *snapshot.Meta) bool { return glob.Match(parts.String(), meta.ARN) }
		// Every account has roles that no change makes.
		if kind == Role && name == "*" || !slices.ContainsFunc(l.Deployed(kind), fits) {
			return strings.TrimSuffix(kind.prefix, "/") + " " + name
		}
	}
	return ""
}
