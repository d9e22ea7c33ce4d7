package drift

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/cedar"
)

// This file compares what all of an agent's callable versions have between them, so that publishing the same
// definition under a new number is no drift.

func (ch *change) definition() {
	if !ch.was.Agent.Lacks(snapshot.PartDefinition) && !ch.is.Agent.Lacks(snapshot.PartDefinition) {
		ofTools, ofPrompt := ch.changedSettings()
		ch.tools(ofTools)
		ch.prompt(append(ofPrompt, ch.changedInstructions()...))
		ch.guardrails()
	}
	ch.exposure()
}

// variant is one way in which a named tool is defined.
type variant struct {
	tool     snapshot.Tool
	executor snapshot.Executor
	target   string
}

func (ch *change) toolsOf(s *side) map[string][]variant {
	tools := map[string][]variant{}
	add := func(name string, v variant) {
		if !containsVariant(tools[name], v) {
			tools[name] = append(tools[name], v)
		}
	}
	addKnowledge := func(arns []string) {
		for _, baseARN := range arns {
			name := arn.Name(baseARN)
			if base := cmp.Or(ch.is.world().KnowledgeBase(baseARN), ch.was.world().KnowledgeBase(baseARN)); base != nil {
				name = base.Name
			}
			add("knowledge base "+name, variant{target: baseARN})
		}
	}
	for _, wired := range s.Toolsets {
		toolset := wired.Toolset
		if !wired.Own || wired.Declared && !wired.Deployed && !ch.bothDefined() {
			continue
		}
		addKnowledge(toolset.KnowledgeBases)
		target := arn.Unqualified(toolset.Target)
		for i, tool := range toolset.Tools {
			if wired.Rulings.Tool(i).Decision != cedar.Denied {
				add(tool.Name, variant{tool, toolset.Executor, target})
			}
		}
		if len(toolset.Tools) == 0 {
			add(toolset.Name, variant{snapshot.Tool{Name: strings.Join(toolset.Allowed, " ")}, toolset.Executor, target})
		}
	}
	for _, version := range s.Agent.Versions {
		addKnowledge(version.KnowledgeBases)
		for _, alias := range version.Collaborators {
			_, id, _ := strings.Cut(alias, ":agent-alias/")
			add("collaborator "+id, variant{})
		}
	}
	return tools
}

func containsVariant(variants []variant, v variant) bool {
	return slices.ContainsFunc(variants, func(other variant) bool { return reflect.DeepEqual(other, v) })
}

// bothDefined is false when the config has only just pointed the agent to a definition file, which changes no agent.
func (ch *change) bothDefined() bool {
	return ch.was.scorer.Explorer().Definition(ch.was.Agent) != nil && ch.is.scorer.Explorer().Definition(ch.is.Agent) != nil
}

func (ch *change) tools(settings []string) {
	was, is := ch.toolsOf(ch.was), ch.toolsOf(ch.is)
	var added, removed, edited []string
	for _, name := range slices.Sorted(maps.Keys(is)) {
		same := len(was[name]) == len(is[name]) &&
			!slices.ContainsFunc(is[name], func(v variant) bool { return !containsVariant(was[name], v) })
		if was[name] == nil {
			added = append(added, name)
		} else if !same {
			edited = append(edited, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if is[name] == nil {
			removed = append(removed, name)
		}
	}
	if edits := slices.Concat(clause("added", added), clause("removed", removed), clause("changed", edited), settings); len(edits) > 0 {
		ch.record(result.ToolsChanged, "'s tools changed: %s%s", strings.Join(edits, "; "), ch.promptRisks())
	}
}

// clause gives "added a, b", or nothing for an empty list.
func clause(verb string, names []string) []string {
	const named = 5
	if len(names) == 0 {
		return nil
	}
	return []string{verb + " " + display.Some(names, named)}
}

func (ch *change) promptRisks() string {
	was, is := ch.was.scorer.PromptRisk(ch.was.Agent), ch.is.scorer.PromptRisk(ch.is.Agent)
	if was == nil || is == nil || was.Score == is.Score {
		return ""
	}
	return "; prompt risk " + strconv.Itoa(was.Score) + " to " + strconv.Itoa(is.Score)
}

func (ch *change) prompt(edits []string) {
	digests := func(s *side) []string {
		all := slices.Clone(s.scorer.Explorer().Deployed(s.Agent).Prompts)
		for _, version := range s.Agent.Versions {
			if version.Prompt != nil {
				all = append(all, version.Prompt.Digest)
			}
		}
		if ch.bothDefined() {
			all = append(all, s.scorer.Explorer().Definition(s.Agent).Prompt.Digest)
		}
		return lists.Set(all)
	}
	if len(edits) > 0 {
		ch.record(result.PromptChanged, "'s prompt changed: %s%s", strings.Join(edits, "; "), ch.promptRisks())
	} else if !slices.Equal(digests(ch.was), digests(ch.is)) {
		ch.record(result.PromptChanged, "'s prompt changed%s", ch.promptRisks())
	}
}

func (ch *change) guardrails() {
	unread := false
	describe := func(agent *snapshot.Agent) []string {
		var all []string
		for _, version := range agent.Versions {
			if len(version.Guardrails) == 0 {
				all = append(all, "none")
			}
			for _, g := range version.Guardrails {
				unread = unread || g.Unread
				all = append(all, cmp.Or(g.Name, g.ID)+" version "+g.Version+pick(g.FiltersAttacks, "", " with no prompt-attack filter"))
			}
		}
		return lists.Set(all)
	}
	was, is := describe(ch.was.Agent), describe(ch.is.Agent)
	if !unread && len(was) > 0 && len(is) > 0 && (!slices.Equal(was, is) || lostFilter(ch.was.Agent, ch.is.Agent)) {
		d := ch.record(result.GuardrailChanged, "'s guardrail went from %s to %s", strings.Join(was, " and "), strings.Join(is, " and "))
		if d.Severity = finding.Medium; lostFilter(ch.was.Agent, ch.is.Agent) {
			d.Severity, d.Alert, d.Cause = finding.High, true, "the prompt-attack filter was lost"
		}
	}
}

// lostFilter reports whether a way to call the agent had prompt attacks filtered and now has not, or is the first without.
func lostFilter(was, is *snapshot.Agent) bool {
	filtered := func(agent *snapshot.Agent) (byWay map[string]bool, all bool) {
		byWay, all = map[string]bool{}, true
		for i := range agent.Versions {
			version := &agent.Versions[i]
			filters := slices.ContainsFunc(version.Guardrails, func(g snapshot.Guardrail) bool { return g.FiltersAttacks })
			byWay["version "+version.ID], all = filters, all && filters
			for _, endpoint := range version.ServedBy {
				byWay[endpoint.Name] = filters
			}
		}
		return byWay, all
	}
	before, allBefore := filtered(was)
	after, _ := filtered(is)
	for way, filters := range after {
		if !filters && (allBefore || before[way]) {
			return true
		}
	}
	return false
}
