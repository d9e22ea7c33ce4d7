package edit

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/iam"
)

// This file finds the ARNs that a change relies on. Those in a Deny or in prose are no sign that a thing exists.

// allowed returns the resources of the Allow statements in roles' policies and in managed ones.
func allowed(roles []snapshot.Role, managed []snapshot.ManagedPolicy) (resources []string) {
	texts := lists.Map(managed, func(policy snapshot.ManagedPolicy) string { return policy.Document })
	for i := range roles {
		texts = append(texts, lists.Map(roles[i].Inline, func(policy snapshot.Document) string { return policy.Text })...)
	}
	for _, statement := range statementsIn(texts) {
		if !statement.Deny && !statement.NotResource {
			resources = append(resources, statement.Resources...)
		}
	}
	return resources
}

func statementsIn(policies []string) (all []*iam.Statement) {
	for _, text := range lists.NonEmptySet(policies...) {
		if policy, err := iam.Parse([]byte(text)); err == nil {
			all = append(all, policy.Statements...)
		}
	}
	return all
}

// wiredStores returns the ARNs of what definitions load, and of what triggers functions.
func wiredStores(facts *snapshot.Snapshot) (arns []string) {
	var toolsets []snapshot.Toolset
	for i := range facts.Agents {
		for _, version := range facts.Agents[i].Versions {
			arns, toolsets = append(arns, version.Code), append(toolsets, version.Toolsets...)
		}
	}
	for i := range facts.Gateways {
		toolsets = append(toolsets, facts.Gateways[i].Targets...)
	}
	arns = append(arns, lists.Map(toolsets, func(toolset snapshot.Toolset) string { return toolset.SchemaObject })...)
	for i := range facts.KnowledgeBases {
		arns = append(arns, lists.Map(facts.KnowledgeBases[i].Sources, func(source snapshot.Source) string { return source.Resource })...)
	}
	policies := lists.Map(facts.Functions, func(f snapshot.Function) string { return f.Policy })
	for _, door := range facts.Doors {
		arns, policies = append(arns, lists.Map(door.Routes, func(route snapshot.Route) string { return route.Name })...), append(policies, door.Policy)
	}
	for _, statement := range statementsIn(policies) {
		arns = append(arns, statement.Required("aws:sourcearn")...)
	}
	return arns
}

// mostExactFirst parses the texts that are ARNs or patterns of them.
func mostExactFirst(texts []string) (arns []arn.ARN) {
	texts = lists.Set(texts)
	slices.SortStableFunc(texts, func(a, b string) int {
		return cmp.Or(strings.Count(a, "*")-strings.Count(b, "*"), strings.Count(a, "?")-strings.Count(b, "?"), len(b)-len(a))
	})
	for _, text := range texts {
		if parts, isARN := arn.Parse(text); isARN {
			arns = append(arns, parts)
		}
	}
	return arns
}
