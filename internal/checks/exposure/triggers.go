package exposure

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
)

var (
	invokesFunction = []string{"lambda:InvokeFunction"}
	polling         = access.Actions("sqs:ReceiveMessage kinesis:GetRecords dynamodb:GetRecords")
)

// addFunctions gives functions the doors of their URLs and policies.
func (m *Map) addFunctions() {
	facts := m.world.Snapshot
	for i := range facts.Functions {
		f := &facts.Functions[i]
		policy, urls, meta := f.Policy, f.URLs, &f.Meta
		if door := m.doors[f.ARN]; door != nil && !f.Inspected {
			policy, urls, meta = door.Policy, door.URLs, &door.Meta
		} else if !f.Inspected {
			continue
		}
		n := m.callee(f.ARN)
		if n == nil {
			continue
		}
		m.addPolicy(n, meta, policy, invokesFunction, f.ARN)
		for _, url := range urls {
			ways, triggers := m.callers(urlGuard(m.world, f, policy, url))
			for _, w := range ways {
				n.admit(w.then("function URL"))
			}
			m.addTriggers(n, meta, triggers)
		}
		if !m.wasRead(f.Account, f.Region, snapshot.CollectorEventSources) && m.polls(f) {
			n.admit(unread("a queue or stream", "event source mappings were not read"))
		}
	}
}

// polls reports whether an agent's role was given what Lambda needs to read a queue or stream for it.
func (m *Map) polls(f *snapshot.Function) bool {
	return m.explorer.Reported(f.ARN) != nil && slices.ContainsFunc(f.Roles, func(role string) bool {
		return slices.ContainsFunc(polling(), m.world.Identity(role).Might)
	})
}

// addPolicy gives a node the callers and the triggers that its resource policy admits.
func (m *Map) addPolicy(n *node, meta *snapshot.Meta, text string, actions []string, resource string) {
	policy := m.world.Parse(text)
	if meta.Lacks(snapshot.PartPolicy) || text != "" && policy == nil || text == "" && m.doors[meta.ARN] != nil && meta.Lacks(snapshot.PartDefinition) {
		n.admit(unread("a resource policy", "the policy of "+n.label+" could not be read"))
	}
	ways, triggers := m.callers(&guard{policy: policy, owner: meta.Account, actions: actions, resource: resource})
	n.admit(ways...)
	m.addTriggers(n, meta, triggers)
}

func (m *Map) addTriggers(n *node, meta *snapshot.Meta, triggers []trigger) {
	for _, t := range triggers {
		parts, _ := arn.Parse(t.source)
		switch {
		case t.source == anySource, strings.HasPrefix(t.service, "bedrock"): // already a door; already wiring
		case t.service == "ses":
			n.admit(way(content, "anyone who sends mail", "SES"))
		case t.service == "lex" || t.service == "lexv2":
			n.admit(way(content, "customers", "Lex"))
		case t.service == "connect":
			n.admit(way(content, "customers", "Connect"))
		case t.service == "apigateway" || t.service == "execute-api":
			m.expectRoutes(n, meta, parts, snapshot.CollectorAPIs, strings.TrimSpace("API "+strings.Trim(apiID(t.source), "*")))
		case t.service == "elasticloadbalancing":
			m.expectRoutes(n, meta, parts, snapshot.CollectorLoadBalancers, "a load balancer")
		case writers[parts.Service].kind != nil:
			m.watch(t.source, "", n)
		default:
			what := strings.TrimSpace(t.service + " " + parts.Resource)
			n.admit(unread(cmp.Or(what, "an AWS service"), "a trigger of this kind is not read, or the policy does not name it"))
		}
	}
}

// expectRoutes says so where the APIs or load balancers that a policy names were not read. Those that were have routes.
func (m *Map) expectRoutes(n *node, of *snapshot.Meta, source arn.ARN, collector snapshot.Collector, what string) {
	read := glob.Selects(source.Account, of.Account) && glob.Selects(source.Region, of.Region) && m.wasRead(of.Account, of.Region, collector)
	id, _, _ := strings.Cut(source.Resource, "/")
	for _, path := range []string{"/restapis/", "/apis/"} {
		api := arn.ARN{Partition: source.Partition, Service: "apigateway", Region: source.Region, Resource: path + id}
		if door := m.doors[api.String()]; door != nil {
			what, read = "API "+door.Name, !door.Lacks(snapshot.PartDefinition)
		}
	}
	if !read {
		n.admit(unread(what, "it was not read"))
	}
}

// writers says, by service, what puts content into a store that can trigger a function.
var writers = map[string]struct {
	kind    *access.Kind
	actions []string
}{
	"s3":       {access.Bucket, []string{"s3:PutObject"}},
	"sqs":      {access.Queue, []string{"sqs:SendMessage"}},
	"sns":      {access.Topic, []string{"sns:Publish"}},
	"kinesis":  {access.Stream, []string{"kinesis:PutRecord", "kinesis:PutRecords"}},
	"dynamodb": {access.Table, []string{"dynamodb:PutItem", "dynamodb:UpdateItem"}},
}

// store is a bucket, queue, topic, stream, memory or knowledge base, or the part of a bucket, whose content goes on to
// an agent.
type store struct {
	*node
	part string // what follows the ARN in a policy
}

// watch has what is written to a store, under any prefix that is given, go on to a node.
func (m *Map) watch(storeARN, prefix string, to *node) {
	if s := m.store(storeARN, prefix); s != nil {
		s.feed(to)
	} else {
		to.admit(unread(storeARN, "it was not read"))
	}
}

// store returns the node of a store, or nil for one that may exist and was not read.
func (m *Map) store(storeARN, prefix string) *node {
	parts, _ := arn.Parse(storeARN)
	writer := writers[parts.Service]
	storeARN, _, _ = strings.Cut(storeARN, "/consumer/")
	if writer.kind == access.Table {
		storeARN, _, _ = strings.Cut(storeARN, "/stream/")
	}
	t := m.world.Lookup(writer.kind, storeARN)
	if t == nil {
		if writer.kind == nil || strings.ContainsAny(storeARN, "*?") || !m.world.Listed(parts.Account, parts.Region, writer.kind.Collector()) {
			return nil
		}
		return new(node) // deleted
	}
	if t.Resource.NamedOnly {
		return nil
	}
	part := ""
	if t.Kind == access.Bucket {
		part = "/" + prefix + "*"
	}
	n, isNew := m.node(t.ARN+part, t.Label())
	if isNew {
		m.stores[t.ARN] = append(m.stores[t.ARN], store{n, part})
		for _, resource := range writable(t, prefix) {
			m.addPolicy(n, t.Meta, t.Resource.Policy, writer.actions, resource)
		}
	}
	return n
}

// writable returns the ARNs to ask a store's policy about. In a bucket these are a key under the prefix, and one for each
// pattern of the policy that lies under it.
func writable(t *access.Target, prefix string) []string {
	if t.Kind != access.Bucket {
		return []string{t.ARN}
	}
	under := t.ARN + "/" + prefix
	samples := []string{under + "x"}
	if t.Policy() != nil {
		for _, s := range t.Policy().Statements {
			for _, pattern := range s.Resources {
				if sample := strings.NewReplacer("*", "x", "?", "x").Replace(pattern); strings.HasPrefix(sample, under) {
					samples = append(samples, sample)
				}
			}
		}
	}
	return lists.Set(samples)
}
