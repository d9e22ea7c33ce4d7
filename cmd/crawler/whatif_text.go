package main

import (
	"io"

	"agentcrawler/internal/analysis/whatif"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports"
)

// printPrediction writes it as reports.Text or reports.Markdown.
func printPrediction(w io.Writer, prediction *whatif.Prediction, format string) error {
	if err := printEffects(w, prediction, format); err != nil {
		return err
	}
	const longest = 500
	p := display.NewPrinter(w)
	if printCandidates(p, prediction.Candidates, format == reports.Markdown); len(prediction.NotSeen) == 0 {
		return p.Flush()
	}
	if p.Line(); format == reports.Markdown {
		p.Linef(0, "```text")
		p.Linef(0, "%s", display.Cut(notSeenNote(prediction.NotSeen), longest))
		p.Linef(0, "```")
	} else {
		printNotSeen(p, prediction.NotSeen)
	}
	return p.Flush()
}

func printCandidates(p *display.Printer, candidates []result.Candidate, markdown bool) {
	const shown, longest = 3, 200
	if len(candidates) == 0 {
		return
	}
	p.Line()
	p.Linef(0, "Roles that may be agents. A scan would not score them unless the config declares them under agents:")
	if markdown {
		p.Linef(0, "```text")
		defer p.Linef(0, "```")
	}
	for _, c := range candidates[:min(len(candidates), shown)] {
		p.Linef(2, "%s", display.Cut(display.Line(arn.Name(c.Role)+": "+c.Reason), longest))
	}
	p.More(2, len(candidates)-shown, "--format json")
}

// printEffects writes the drift and what was not assessed.
func printEffects(w io.Writer, prediction *whatif.Prediction, format string) error {
	p := display.NewPrinter(w)
	unassessed := prediction.NotAssessed
	if prediction.Alone != nil {
		printAlone(p, prediction.Alone, format == reports.Markdown)
		if len(unassessed) == 0 {
			return p.Flush()
		}
		p.Line()
	} else if len(prediction.Drift) > 0 || len(unassessed) == 0 { // on its own, an empty drift would read as "no changes"
		if err := reports.WriteDrift(w, format, prediction.Drift); err != nil || len(unassessed) == 0 {
			return err
		}
		p.Line()
	}
	const warning = "Each of these could change what an agent can do, and could not be evaluated"
	if format != reports.Markdown {
		p.Linef(0, "Not assessed (%d). %s:", len(unassessed), warning)
		for _, item := range unassessed {
			p.Linef(2, "%s", unassessedLine(item))
		}
		return p.Flush()
	}
	p.Linef(0, "### Not assessed (%d)", len(unassessed))
	p.Line()
	p.Linef(0, "%s.", warning)
	p.Line()
	p.Linef(0, "```text") // within a fence, other people's text is no link, mention or markup
	room := 3700          // what the drift leaves of the 65,536 characters of a GitHub comment
	for i, item := range unassessed {
		line := "- " + unassessedLine(item)
		if room -= len(line) + 1; room < 0 {
			p.Linef(0, "- and %d more: see --format json", len(unassessed)-i)
			break
		}
		p.Linef(0, "%s", line)
	}
	p.Linef(0, "```")
	return p.Flush()
}

func unassessedLine(item whatif.Unassessed) string {
	const longest = 600
	return display.Cut(display.Line(item.Subject+": "+item.Reason), longest)
}
