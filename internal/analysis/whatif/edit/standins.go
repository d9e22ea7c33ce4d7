package edit

import (
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
)

// Covered is a sort of thing that a wildcard covers in a real account, and an empty one lacks.
type Covered struct {
	Plural string
	// RunsAsRole is set for those that are as bad as the administrator that they run as.
	RunsAsRole bool
	kinds      []Kind
	put        func(facts *snapshot.Editor, meta snapshot.Meta)
}

// CoveredRoles are administrators that trust their account and AWS's services.
var CoveredRoles = Covered{Plural: "roles", kinds: []Kind{Role}, put: func(facts *snapshot.Editor, meta snapshot.Meta) {
	const services = `["lambda.amazonaws.com","bedrock.amazonaws.com","bedrock-agentcore.amazonaws.com","ec2.amazonaws.com","ecs-tasks.amazonaws.com"]`
	role := snapshot.Role{Meta: meta, InInstanceProfile: true}
	role.Trust = `{"Statement":{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"AWS":"` + meta.Account + `","Service":` + services + `}}}`
	role.Inline = []snapshot.Document{{Name: "all", Text: `{"Statement":{"Effect":"Allow","Action":"*","Resource":"*"}}`}}
	facts.Roles.Put(role)
}}

// AllCovered lists the sorts, each at its worst.
var AllCovered = []Covered{
	coveredStores("buckets", Bucket), coveredStores("tables", Table), coveredStores("databases", DBCluster),
	coveredStores("queues", Queue), coveredStores("streams", Stream), coveredStores("search domains", SearchDomain),
	coveredStores("memories", Memory), coveredStores("secrets", Secret),
	coveredStores("parameters", StoreType{snapshot.SecureParameter, Parameter.Kind}),
	coveredStores("vault entries", APIKey, OAuthClient),
	{Plural: "knowledge bases", kinds: []Kind{KnowledgeBase}, put: func(facts *snapshot.Editor, meta snapshot.Meta) {
		meta.Tags = holdsCards
		facts.KnowledgeBases.Put(snapshot.KnowledgeBase{Meta: meta})
	}},
	CoveredRoles,
	{Plural: "functions", RunsAsRole: true, kinds: []Kind{Function}, put: func(facts *snapshot.Editor, meta snapshot.Meta) {
		facts.Functions.Put(snapshot.Function{Meta: meta, Roles: []string{standInRole(meta)}})
	}},
	{Plural: "agents", RunsAsRole: true, kinds: []Kind{BedrockAgent, Runtime}, put: func(facts *snapshot.Editor, meta snapshot.Meta) {
		agent := snapshot.Agent{Meta: meta, Kind: snapshot.BedrockAgent, Versions: []snapshot.Version{{ID: "1", Role: standInRole(meta), Authorizer: snapshot.AuthIAM}}}
		if meta.Collector == Runtime.collector {
			agent.Kind = snapshot.Runtime
		}
		facts.Agents.Put(agent)
	}},
	{Plural: "gateways", RunsAsRole: true, kinds: []Kind{Gateway}, put: func(facts *snapshot.Editor, meta snapshot.Meta) {
		facts.Gateways.Put(snapshot.Gateway{Meta: meta, Role: standInRole(meta), Authorizer: snapshot.AuthIAM})
	}},
}

var holdsCards = map[string]string{"data-class": "pci"}

func coveredStores(plural string, types ...StoreType) Covered {
	c := Covered{Plural: plural, put: func(facts *snapshot.Editor, meta snapshot.Meta) {
		store := snapshot.Resource{Meta: meta, Type: types[0].Type, Aliases: []string{meta.Name}}
		if !slices.Contains([]snapshot.ResourceType{snapshot.Secret, snapshot.SecureParameter, snapshot.VaultCredential}, store.Type) {
			store.Tags = holdsCards
		}
		facts.Resources.Put(store)
	}}
	for _, t := range types {
		c.kinds = append(c.kinds, t.Kind)
	}
	return c
}

func standInName(account string) string { return strings.ToLower(StandIn(account, 12)) }

func standInRole(of snapshot.Meta) string {
	parts, _ := arn.Parse(of.ARN)
	return arn.ARN{Partition: parts.Partition, Service: Role.service, Account: of.Account, Resource: Role.prefix + standInName(of.Account)}.String()
}

// WithCovered adds things that only a wildcard can reach: one of each sort in every place, and one for each pattern of
// names that fits nothing which the change makes.
func WithCovered(facts *snapshot.Snapshot, sorts ...Covered) *snapshot.Snapshot {
	patterns := lists.Where(mostExactFirst(allowed(facts.Roles, facts.Policies)), func(parts arn.ARN) bool { return strings.Contains(parts.Resource, "*") })
	l := NewList(facts)
	for _, sort := range sorts {
		for _, kind := range sort.kinds {
			all := l.missing(kind, patterns)
			for _, meta := range l.Deployed(kind) {
				if strings.Contains(meta.Name, "*") { // WithExpectedStores took it to hold what its name suggests
					all = append(all, *meta)
				}
			}
			for _, place := range l.placesOf(kind, patterns) {
				meta, _ := l.New(kind, standInName(place.Account), place)
				all = append(all, meta)
			}
			for _, meta := range all {
				sort.put(l.facts, meta)
			}
		}
	}
	return l.facts.Snapshot()
}
