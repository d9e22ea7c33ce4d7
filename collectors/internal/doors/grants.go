package doors

import (
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/iam"
)

var (
	// callsAgent can only be for an agent or a tool server.
	callsAgent = slices.Concat(iam.AgentCalls,
		[]string{"bedrock:IngestKnowledgeBaseDocuments", "bedrock-agentcore:InvokeGateway", "bedrock-agentcore:CreateEvent"})
	// handsOn may be, depending on what it names.
	handsOn = []string{
		"lambda:InvokeFunction", "lambda:InvokeFunctionUrl", "s3:PutObject", "sqs:SendMessage", "sns:Publish",
		"kinesis:PutRecord", "kinesis:PutRecords", "dynamodb:PutItem", "dynamodb:UpdateItem", "execute-api:Invoke",
	}
)

// grants is what a role's Allow statements say, with no regard to what limits them: scoring decides that.
type grants struct {
	namesAgent bool     // it may call an agent that it singles out
	anyAgent   bool     // it was given a call to agents on a wildcard
	calls      bool     // it has one of the actions at all
	names      []string // by nameOf, of what it may hand on to
}

// nameOf is what an ARN and the patterns for it have in common: the service, and the name with no part or qualifier.
func nameOf(resource string) string {
	parts, _ := arn.Parse(resource)
	fields := strings.FieldsFunc(parts.Resource, func(r rune) bool { return r == '/' || r == ':' })
	if untyped := []string{"s3", "sqs", "sns", "execute-api"}; !slices.Contains(untyped, parts.Service) && len(fields) > 0 {
		fields = fields[1:]
	}
	if len(fields) == 0 || strings.Trim(fields[0], "*?") == "" {
		return ""
	}
	return parts.Service + ":" + fields[0]
}

// grantReader parses each managed policy once.
type grantReader struct {
	documents map[string]string // by ARN
	managed   map[string]grants
	known     []string // sorted: the names that a pattern may stand for
}

func (r *grantReader) of(role *snapshot.Role) (all grants) {
	add := func(g grants) {
		all = grants{all.namesAgent || g.namesAgent, all.anyAgent || g.anyAgent, all.calls || g.calls, append(all.names, g.names...)}
	}
	for _, inline := range role.Inline {
		add(r.read(inline.Text))
	}
	for _, policy := range role.Attached {
		if _, done := r.managed[policy]; !done {
			r.managed[policy] = r.read(r.documents[policy])
		}
		add(r.managed[policy])
	}
	return all
}

func (r *grantReader) read(document string) (g grants) {
	policy, err := iam.Parse([]byte(document))
	if err != nil {
		return g
	}
	for _, s := range policy.Statements {
		agents, others := slices.ContainsFunc(callsAgent, s.CoversAction), slices.ContainsFunc(handsOn, s.CoversAction)
		if s.Deny || !agents && !others {
			continue
		}
		g.calls = true
		g.anyAgent = g.anyAgent || slices.ContainsFunc(callsAgent, s.AllowsByName)
		for _, resource := range s.Resources {
			switch name := nameOf(resource); {
			case name == "" || s.NotResource:
			case strings.HasPrefix(name, "bedrock"):
				g.namesAgent = g.namesAgent || agents && !strings.Contains(resource, "model") && !strings.Contains(resource, "profile")
			case others:
				g.names = append(g.names, r.expand(name)...)
			}
		}
	}
	return g
}

// expand returns the few names that a pattern stands for. A wildcard over many sets no level, and is worth no call.
func (r *grantReader) expand(pattern string) (names []string) {
	prefix, literal := glob.Prefix(pattern)
	if literal {
		return []string{pattern}
	}
	first, _ := slices.BinarySearch(r.known, prefix)
	for _, name := range r.known[first:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		if glob.Match(pattern, name) {
			if names = append(names, name); len(names) > iam.FewTargets {
				return nil
			}
		}
	}
	return names
}
