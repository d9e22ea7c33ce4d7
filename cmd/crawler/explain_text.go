package main

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/query"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
)

// printExplanation prints each dimension as paths that a person can follow.
func printExplanation(p *display.Printer, x *query.Explanation) {
	printBrief(p, x)
	if x.Replaces != "" {
		p.Linef(0, "It replaces %s", x.Replaces)
	}
	if x.Reason != "" {
		p.Linef(0, "It counts as an agent because: %s", x.Reason)
	}
	if x.HasExcess() {
		p.Linef(0, "It could score %d without losing anything that it needs: crawler fix %s --least-privilege", *x.LeastPrivilegeScore, x.Name)
	}
	printNotSeen(p, x.NotSeen)
	printExposure(p, &x.Exposure)
	printDimensions(p, &x.BlastRadius)
	if stores := &x.SensitiveStores; stores.Count > 0 {
		p.Headingf("%s in reach", display.Count(stores.Count, "sensitive store"))
		for _, line := range stores.Lines(stores.Count) {
			p.Linef(2, "%s", line)
		}
	}
	if len(x.Blocked) > 0 {
		p.Headingf("Granted but blocked (the worst few for each obstacle)")
	}
	for _, blocked := range x.Blocked {
		p.Linef(2, "%s: blocked by %s", blocked.Summary, blocked.By)
		printEvidence(p, 6, blocked.Evidence)
	}
	printPolicyEngines(p, x.PolicyEngines)
	printUnknowns(p, &x.Agent)
	printFindings(p, &x.Agent)
	if len(x.Fixes) > 0 {
		p.Headingf("Best fixes (crawler fix prints the policies)")
	}
	for _, fix := range x.Fixes {
		p.Linef(2, "%d to %d: %s", fix.ScoreBefore, fix.ScoreAfter, fix.Summary)
		if fix.Safety != "" {
			p.Linef(6, "Safety: %s. %s", fix.Safety, fix.SafetyReason)
		}
	}
}

func printPolicyEngines(p *display.Printer, engines []result.PolicyEngine) {
	for _, engine := range engines {
		p.Headingf("Cedar policies of gateway %s (%s)", engine.Name, engine.Mode)
		for _, tool := range engine.Tools {
			p.Linef(2, "%s", tool.Summary)
		}
		for _, note := range engine.Notes {
			p.Linef(2, "Note: %s", note)
		}
		if len(engine.Tools)+len(engine.Notes) == 0 {
			p.Linef(2, "They allow every tool.")
		}
	}
}

func printNature(p *display.Printer, x *query.Explanation) {
	const named = 3
	switch {
	case x.Kind.Info().IsToolServer:
		p.Linef(0, "It is a tool server, scored by what its callers can reach. Used by: %s.",
			cmp.Or(display.Some(x.UserNames, named), "no known agent"))
	case x.Nature == snapshot.NatureModelCaller:
		p.Linef(0, "The evidence shows only that it calls a model.")
	case x.Nature == snapshot.NatureProxy:
		p.Linef(0, "The evidence shows only that it calls agents.")
	}
}

func printOwnership(p *display.Printer, x *result.Agent) {
	line := "Owner: " + cmp.Or(x.Owner, "none") + ". In this band since " + display.Date(x.BandSince)
	if !x.Due.IsZero() {
		line += ", due " + display.Date(x.Due)
	}
	p.Linef(0, "%s.", line)
	if e := x.Exception; e != nil {
		p.Linef(0, "Exception (%s) by %s until %s: %s", e.Status, e.Approver, display.Date(e.Expires), e.Reason)
	}
	if !x.StaleSince.IsZero() {
		p.Linef(0, "Some of its facts could not be read, and date from %s.", display.Date(x.StaleSince))
	}
}

// printDimensions gives each permission's details once, and a path once for as long as it stays the same.
func printDimensions(p *display.Printer, b *result.BlastRadius) {
	var shown []result.Evidence
	for _, d := range b.Dimensions() {
		p.Headingf("%s: %d of %d", d.Name, d.Score, d.Max)
		var path []string
		for _, e := range d.Evidence {
			p.Linef(2, "%2d  %s", e.Points, e.Summary)
			if slices.ContainsFunc(shown, func(old result.Evidence) bool {
				return e.Action != "" && old.Action == e.Action && old.Resource == e.Resource && old.Role == e.Role
			}) {
				p.Linef(6, "(by %s, as above)", e.Action)
				continue
			}
			if shown = append(shown, e); len(e.Path) > 2 && slices.Equal(e.Path, path) {
				e.Path = []string{"as above"}
			} else {
				path = e.Path
			}
			printEvidence(p, 6, e)
		}
	}
}

func printUnknowns(p *display.Printer, x *result.Agent) {
	b := &x.BlastRadius
	switch {
	case !b.Complete:
		p.Headingf("Incomplete: something could not be read. The worst that the unknowns allow is %d", b.Ceiling)
	case len(b.Unknowns) > 0:
		p.Headingf("The worst that the unknowns allow is %d", b.Ceiling)
	}
	if b.MayBeAdministrator {
		p.Linef(2, "It may be an administrator, by a path that could not be confirmed.")
	}
	for _, e := range b.Unknowns {
		p.Linef(2, "%s", e.Summary)
		if len(e.Path) > 1 {
			printEvidence(p, 6, e)
		}
	}
	if len(b.Unclassified) > 0 {
		p.Headingf("Unclassified stores that it reads (crawler classify writes the rules)")
	}
	for _, store := range b.Unclassified {
		p.Linef(2, "%s", store)
	}
	if b.MoreUnclassified {
		p.Linef(2, "and at least 1 more; crawler classify lists them all")
	}
}

func printFindings(p *display.Printer, x *result.Agent) {
	list := func(findings []finding.Finding) {
		for _, f := range findings {
			p.Linef(2, "%s %-8s %s", f.Rule, severityOf(&f), f.Message)
			if f.File != "" {
				p.Linef(6, "at        %s:%d", f.File, f.Line)
			}
			if f.Evidence != "" {
				p.Linef(6, "evidence  %s", f.Evidence)
			}
			p.Linef(6, "fix       %s", f.Fix)
		}
	}
	p.Headingf("Prompt risk: %s", describePromptRisk(x.Kind, x.PromptRisk))
	if risk := x.PromptRisk; risk != nil {
		list(risk.Findings)
		if len(risk.Hidden) > 0 {
			p.Linef(2, "Not seen: %s", strings.Join(risk.Hidden, "; "))
		}
	}
	for _, note := range x.CodeNotes {
		p.Linef(2, "Code: %s", note)
	}
	if len(x.Posture) > 0 {
		p.Headingf("Posture")
		list(x.Posture)
	}
	for _, card := range x.Cards {
		p.Headingf("Card %s: grade %s, signature %s", card.Source, card.Grade, card.Signature)
		list(card.Findings)
	}
}

// pathLines breaks a path between hops.
func pathLines(path []string, width int) (lines []string) {
	for i, hop := range path {
		switch last := len(lines) - 1; {
		case i == 0:
			lines = append(lines, hop)
		case len(lines[last])+len(" > ")+len(hop) > width:
			lines = append(lines, "> "+hop)
		default:
			lines[last] += " > " + hop
		}
	}
	return lines
}

// printEvidence prints evidence as a path that can be followed from the agent to the resource.
func printEvidence(p *display.Printer, indent int, e result.Evidence) {
	field := func(name, value string) {
		if value != "" {
			p.Linef(indent, "%-9s %s", name, value)
		}
	}
	for i, line := range pathLines(e.Path, shortLine-indent-len("resource  ")) {
		p.Linef(indent, "%-9s %s", pickWord(i == 0, "path", ""), line)
	}
	if e.Policy != "" {
		field("policy", e.Policy+", statement "+e.Statement)
	}
	if e.Action != "" {
		field("action", e.Action+" on "+cmp.Or(e.Resource, "*"))
	} else {
		field("resource", e.Resource)
	}
	if e.Class != "" {
		field("class", e.Class+" ("+e.ClassedBy+")")
	}
	field("only if", e.Condition)
}
