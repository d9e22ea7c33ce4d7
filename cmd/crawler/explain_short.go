package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/query"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
)

// The short form shows this much, so that it fits on a screen.
const (
	storesShown   = 4
	findingsShown = 2
	shortLine     = 108
)

// printBrief opens both forms.
func printBrief(p *display.Printer, x *query.Explanation) {
	b := &x.BlastRadius
	p.Linef(0, "%s: blast radius %d, %s (%d + %d + %d + %d), in scan %s", x.Name, b.Score, b.Band,
		b.DataSensitivity.Score, b.SystemImpact.Score, b.FinancialImpact.Score, b.OperationalReach.Score, x.Scan)
	for _, sentence := range []string{x.Brief.Worst, x.Brief.Cause, x.Brief.Step} {
		if sentence != "" {
			p.Paragraph(2, sentence, display.Plain)
		}
	}
	p.Line()
	p.Linef(0, "%s %s", x.Kind, x.ARN)
	printNature(p, x)
	printOwnership(p, &x.Agent)
}

// printShort gives a line to each part of the explanation, and says what it leaves out.
func printShort(p *display.Printer, x *query.Explanation) {
	line := func(indent int, format string, args ...any) {
		p.Linef(indent, "%s", display.Cut(fmt.Sprintf(format, args...), shortLine-indent))
	}
	printBrief(p, x)
	line(0, "Exposure: %s", describeExposure(&x.Exposure))
	p.Line()
	reasons := 0
	for _, d := range x.BlastRadius.Dimensions() {
		if len(d.Evidence) > 0 {
			line(0, "%-17s %2d of %d  %s", d.Name, d.Score, d.Max, d.Evidence[0].Summary)
			reasons += len(d.Evidence) - 1
		}
	}
	printShortStores(p, &x.SensitiveStores)

	findings := slices.SortedStableFunc(x.Findings, func(a, b *finding.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	p.Headingf("Prompt risk: %s. %s.", describePromptRisk(x.Kind, x.PromptRisk), display.Count(len(findings), "finding"))
	for _, f := range findings[:min(findingsShown, len(findings))] {
		line(2, "%s %s: %s", f.Rule, severityOf(f), f.Message)
	}
	b := &x.BlastRadius
	if len(b.Unknowns) > 0 {
		line(0, "%s (up to %d): %s", pickWord(b.Complete, "Unknown", "Incomplete"), b.Ceiling, b.Unknowns[0].Summary)
	}
	if len(x.CodeNotes) > 0 {
		line(0, "Code: %s", strings.Join(x.CodeNotes, "; "))
	}
	printNotSeen(p, x.NotSeen)

	leftOut := []string{"the paths and statements"}
	for _, part := range []struct {
		count int
		noun  string
	}{
		{reasons, "more reason"}, {len(findings) - findingsShown, "more finding"}, {len(b.Unknowns) - 1, "more unknown"},
		{len(x.Exposure.Paths) + x.Exposure.MorePaths - 1, "more door"}, {len(x.Blocked), "blocked permission"},
		{len(x.PolicyEngines), "Cedar engine"}, {len(x.Fixes), "proposal"},
	} {
		if part.count > 0 {
			leftOut = append(leftOut, display.Count(part.count, part.noun))
		}
	}
	if len(b.Unclassified) > 0 {
		leftOut = append(leftOut, pickWord(b.MoreUnclassified, "over ", "")+display.Count(len(b.Unclassified), "unclassified store"))
	}
	p.Paragraph(0, "--all adds "+display.List(leftOut)+".", display.Plain)
}

func pickWord(first bool, one, other string) string {
	if first {
		return one
	}
	return other
}

// printShortStores names a few, and counts the rest.
func printShortStores(p *display.Printer, stores *result.SensitiveStores) {
	if stores.Count == 0 {
		return
	}
	p.Headingf("%s in reach", display.Count(stores.Count, "sensitive store"))
	if stores.Count <= storesShown {
		for _, store := range stores.Listed {
			p.Linef(2, "%s", store)
		}
		return
	}
	const named, groups = 2, 3
	for _, store := range stores.Listed[:named] {
		p.Linef(2, "%s", store)
	}
	var counts []string
	left, rest := stores.Count-named, stores.Rest(named)
	for _, count := range rest[:min(groups, len(rest))] {
		counts, left = append(counts, count.String()), left-count.Count
	}
	if left > 0 {
		counts = append(counts, "and "+display.Count(left, "other"))
	}
	p.Paragraph(2, strings.Join(counts, "; "), display.Plain)
}

func describeExposure(e *result.Exposure) string {
	text := cmp.Or(string(e.Level), "not assessed in this scan")
	if e.HasUnknown() {
		text += ", or wider by a door that was not read"
	}
	if path := e.Widest(); path != "" {
		text += " (" + path + ")"
	}
	return text
}

func describePromptRisk(kind snapshot.Kind, risk *result.PromptRisk) string {
	switch {
	case risk == nil && kind.Info().IsToolServer:
		return "not assessed; its tools count for the agents that use it"
	case risk == nil:
		return "not assessed, since its prompt is not visible"
	case risk.Partial || len(risk.Hidden) > 0:
		return fmt.Sprintf("%d, %s, on the part that is visible", risk.Score, risk.Band)
	}
	return fmt.Sprintf("%d, %s", risk.Score, risk.Band)
}

func severityOf(f *finding.Finding) string {
	return string(f.Severity) + pickWord(f.Excepted, ", excepted", "")
}

// printNotSeen qualifies an answer from a scan that did not read everything.
func printNotSeen(p *display.Printer, notSeen []string) {
	if len(notSeen) > 0 {
		p.Paragraph(0, notSeenNote(notSeen), display.Plain)
	}
}

func notSeenNote(notSeen []string) string {
	return "This holds only for what was read. " + strings.Join(notSeen, " ")
}
