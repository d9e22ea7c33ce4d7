package edit

import (
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
)

// This file fills an empty account with what a change expects to find there.

// nameIn returns the name, or pattern of names, that an ARN gives a thing of the kind. A bare wildcard gives none.
func (k Kind) nameIn(parts arn.ARN) string {
	name, typed := strings.CutPrefix(parts.Resource, k.prefix)
	if !typed || parts.Service != k.service || k == Bucket.Kind && parts.Region != "" || strings.Contains(name, "${") {
		return ""
	}
	if k != Secret.Kind && k != Parameter.Kind && k != Role {
		name, _, _ = strings.Cut(name, "/")
	}
	if name, _, _ = strings.Cut(name, ":"); strings.Trim(name, "*") == "" {
		return ""
	}
	return name
}

// missing returns the things of a kind that ARNs name in scanned accounts, where nothing that exists fits the name. One
// that is named in part, as in "orders-*", has that pattern for a name.
func (l *List) missing(kind Kind, arns []arn.ARN) (all []snapshot.Meta) {
	for _, account := range l.Scan().Accounts {
		existing := lists.Map(l.DeployedIn(kind, Place{Account: account.Account}), func(meta *snapshot.Meta) string { return meta.ARN })
		for _, parts := range arns {
			name := kind.nameIn(parts)
			ownerUnknown := kind == Bucket.Kind && len(l.Scan().Accounts) > 1 && !strings.Contains(name, "*")
			if name == "" || ownerUnknown || !glob.Selects(parts.Account, account.Account) {
				continue
			}
			if parts.Partition, parts.Resource = l.Partition(), kind.prefix+name; parts.Account != "" {
				parts.Account = account.Account
			}
			if slices.ContainsFunc(existing, func(other string) bool { return glob.Match(parts.String(), other) }) {
				continue
			}
			if parts.Resource = strings.ReplaceAll(parts.Resource, "*", GeneratedValue(account.Account)); glob.HasWildcard(parts.Region) {
				parts.Region = account.Regions[0]
			}
			existing, all = append(existing, parts.String()), append(all, snapshot.Meta{
				ARN: parts.String(), Name: strings.TrimSuffix(name, "-??????"), Account: account.Account, Region: parts.Region, Collector: kind.collector,
			})
		}
	}
	return all
}

// WithExpectedStores adds the stores that a change to empty accounts names and does not make, the functions that it names
// in part, and one store of each type for its wildcards to cover. AWS's own policies, and the place of AgentCore's vault,
// name things that an account need not have.
func WithExpectedStores(facts *snapshot.Snapshot) *snapshot.Snapshot {
	own := lists.Where(facts.Policies, func(policy snapshot.ManagedPolicy) bool { return arn.Account(policy.ARN) != "aws" })
	arns := lists.Where(mostExactFirst(append(allowed(facts.Roles, own), wiredStores(facts)...)), func(parts arn.ARN) bool {
		return !strings.HasPrefix(parts.Resource, Secret.prefix+agentCore)
	})
	l := NewList(facts)
	for _, t := range []StoreType{Bucket, Table, Secret, Parameter, DBInstance, DBCluster, Queue, Topic, Stream, SearchDomain} {
		for _, meta := range append(l.missing(t.Kind, arns), l.anyOf(t.Kind, arns)...) {
			l.facts.Resources.Put(snapshot.Resource{Meta: meta, Type: t.Type, Aliases: []string{meta.Name}, NamedOnly: true})
		}
	}
	for _, meta := range l.anyOf(KnowledgeBase, arns) {
		l.facts.KnowledgeBases.Put(snapshot.KnowledgeBase{Meta: meta})
	}
	for _, meta := range append(l.missing(Function, arns), l.anyOf(Function, arns)...) {
		if glob.HasWildcard(meta.Name) {
			l.facts.Functions.Put(snapshot.Function{Meta: meta})
		}
	}
	return l.facts.Snapshot()
}

// anyOf returns for each place a thing that only a bare wildcard covers, and that is shown as one. Functions and topics
// score by their number, so one that exists is enough.
func (l *List) anyOf(kind Kind, arns []arn.ARN) (all []snapshot.Meta) {
	for _, place := range l.placesOf(kind, arns) {
		if kind != Function && kind != Topic.Kind || len(l.DeployedIn(kind, place)) == 0 {
			meta, _ := l.New(kind, GeneratedValue(place.Account), place)
			meta.Name = "*"
			all = append(all, meta)
		}
	}
	return all
}

// placesOf returns those that the change goes to, and those in which its ARNs look for a thing of the kind.
func (l *List) placesOf(kind Kind, arns []arn.ARN) (places []Place) {
	var named []string
	for _, parts := range arns {
		if parts.Service == kind.service && !glob.HasWildcard(parts.Region) {
			named = append(named, parts.Region)
		}
	}
	for _, account := range l.Scan().Accounts {
		for _, region := range lists.NonEmptySet(slices.Concat(account.Regions, named)...) {
			places = append(places, Place{account.Account, region})
		}
	}
	return places
}
