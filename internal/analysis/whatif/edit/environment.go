package edit

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/environment"
)

// linksToAgentCore matches the names of the variables by which code finds what it is wired to.
var linksToAgentCore = regexp.MustCompile(`(?i)(^|[^i]_|^[a-z]*core)(gateway|memory|runtime|mcp)\w*(id|arn|url|endpoint)$`)

// environment reduces variables as a scan does. What the scan kept of one with an unknown value stays.
func (l *List) environment(owner *snapshot.Meta, variables *input.Node, deployed snapshot.Environment) snapshot.Environment {
	if !l.KnownText("its environment", variables.Str()) {
		return deployed
	}
	values := variables.StringMap()
	known := maps.Clone(values)
	maps.DeleteFunc(known, func(_, value string) bool { return FirstMark(value) != "" })
	kept := environment.Reduce(known)
	kept.NamedResources = deployed.NamedResources
	isNew := l.before.Agents.Get(owner.ARN) == nil && l.before.Functions.Get(owner.ARN) == nil
	knowsNames := isNew || l.Scan().Revision > 0 && !owner.Lacks(snapshot.PartEnvironment) // the first release kept no Blank
	mayBeKey := func(name string) {
		l.KnownText("whether environment variable "+name+" is a credential", FirstUnknown(values[name]))
	}
	var otherSecrets []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		if _, isKnown := known[name]; isKnown {
			continue
		}
		if kept.References = lists.NonEmptySet(slices.Concat(kept.References, deployed.References)...); linksToAgentCore.MatchString(name) {
			l.KnownText("environment variable "+name, FirstUnknown(value))
		}
		isIt := func(s snapshot.FoundSecret) bool { return strings.HasSuffix(s.Location, " "+name) }
		revealed := l.Reveal(value)
		switch keys, isSecret := keysIn(name, revealed), strings.Contains(revealed, secretMark); {
		case slices.ContainsFunc(deployed.Secrets, isIt):
			kept.Secrets = append(kept.Secrets, deployed.Secrets[slices.IndexFunc(deployed.Secrets, isIt)])
		case slices.Contains(deployed.Blank, name) && (FirstMark(revealed) != "" || keys == nil):
			kept.Blank = with(kept.Blank, name)
		case FirstMark(revealed) == "", isSecret && keys != nil && knowsNames:
			kept.Secrets = append(kept.Secrets, keys...)
		case keys != nil:
			mayBeKey(name)
		case isSecret && isNew:
			otherSecrets = append(otherSecrets, name)
		}
	}
	if len(kept.Secrets) == 0 { // beside a key, they are more likely its user and its host
		for _, name := range otherSecrets {
			mayBeKey(name)
		}
	}
	slices.SortStableFunc(kept.Secrets, func(a, b snapshot.FoundSecret) int { return strings.Compare(a.Location, b.Location) })
	return kept
}

// keysIn returns what a scan would find in a variable, if all that is unknown in its value were random.
func keysIn(name, value string) []snapshot.FoundSecret {
	keys := environment.Reduce(map[string]string{name: anyMark.ReplaceAllString(value, environment.RandomValue)}).Secrets
	for i := range keys {
		keys[i].Masked = "****"
	}
	return keys
}
