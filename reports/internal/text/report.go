package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports/internal/view"
)

// The table and the gaps are always whole. The other sections show this much and say where the rest is.
const (
	shownWorst          = 3
	shownAdministrators = 10
	shownNames          = 6
	reasonsEach         = 2
	shownFixes          = 3
	shownChanges        = 6
	shownMessages       = 3
)

// Report writes the ranked table and what a reader should know beside it.
func Report(out *display.Printer, report *result.Report) {
	p := printer{out}
	names := distinctNames(report)
	p.Line(display.Bold.Of(strings.TrimSpace("Scan "+report.Scan.ID)),
		display.Plain.Of(", "+display.Moment(report.Scan.StartedAt)+", "+view.Extent(report)))
	if part := view.Part(&report.Scan); part != "" {
		p.Paragraph(0, part+".", display.Yellow)
	}
	if gaps := report.DescribeGaps(); gaps != "" {
		p.Paragraph(0, "It has "+gaps+": all below holds only for what was read.", display.Yellow)
	}
	if a := report.Worst(); a != nil {
		p.Line(display.Plain.Of("Worst: "+names[a.ARN]+" in "+cmp.Or(a.Account, "no account")+", "),
			severityStyles[a.BlastRadius.Band].Of(fmt.Sprintf("%d (%s)", a.BlastRadius.Score, a.BlastRadius.Band)))
	}
	if len(report.Agents) > 0 {
		p.Line()
		p.agentTable(report.Agents, names)
	}
	p.toolServerTable(report.ToolServers, names)
	p.legend(report)
	p.reasons(report, names)
	p.possibleAdministrators(view.PossibleAdministrators(report), names)
	p.exposed(report, names)
	p.findings(view.Findings(report))
	p.fixes(report.Fixes, report.FixNotes, names)
	p.latestChanges(report.Drift)
	p.candidates(report.Candidates)
	p.exceptions(report.Exceptions)
	p.gaps(view.GroupGaps(report.Gaps))
	if note := view.UnreadSCPs(&report.Scan); note != "" {
		p.Paragraph(2, note+".", display.Plain)
	}
	if unseen := view.NotGranted(&report.Scan); len(unseen) > 0 {
		p.Headingf("Not granted: the policy that 'crawler policy' prints would show more")
		for _, sentence := range unseen {
			p.Paragraph(2, sentence, display.Plain)
		}
	}
	p.codeNotes(report.WithCodeNotes(), names)
	p.Line()
	p.Line(display.Bold.Of(view.Summary(report)))
}

// latestChanges puts last the entries that only repeat, for the same agent, a change that another one tells.
func (p printer) latestChanges(drift []result.Drift) {
	if len(drift) == 0 {
		return
	}
	var told, repeats []result.Drift
	for _, d := range view.WorstFirst(drift) {
		if d.AlertedBy == "" {
			told = append(told, d)
		} else {
			repeats = append(repeats, d)
		}
	}
	p.Headingf("Changes since the last scan")
	p.changes(first(append(told, repeats...), shownChanges), 2)
	p.More(2, len(drift)-shownChanges, "'crawler drift'")
}

func (p printer) codeNotes(agents []*result.Agent, names map[string]string) {
	if len(agents) == 0 {
		return
	}
	p.Headingf("Code that was not read in full, or showed nothing")
	for _, a := range first(agents, shownMessages) {
		p.Paragraph(2, names[a.ARN]+": "+strings.Join(a.CodeNotes, "; "), display.Plain)
	}
	p.More(2, len(agents)-shownMessages, "the column code_notes of --format csv")
}

func (p printer) reasons(report *result.Report, names map[string]string) {
	var high []*result.Agent
	for a := range report.Scored() {
		if a.BlastRadius.Band.AtLeast(finding.High) {
			high = append(high, a)
		}
	}
	if len(high) == 0 {
		return
	}
	slices.SortStableFunc(high, func(a, b *result.Agent) int { return b.BlastRadius.Score - a.BlastRadius.Score })
	p.Headingf("Why they score high")
	for _, a := range first(high, shownWorst) {
		p.Line(display.Spaces(2), display.Plain.Of(names[a.ARN]), display.Spaces(1),
			severityStyles[a.BlastRadius.Band].Of(fmt.Sprintf("(%d)", a.BlastRadius.Score)),
			display.Faint.Of(ownership(a, &report.Scan)))
		sentences := []string{a.Brief.Worst, a.Brief.Cause}
		if a.Brief == (result.Brief{}) { // a scan of the first release
			sentences = first(view.Reasons(a), reasonsEach)
		}
		for _, sentence := range sentences {
			p.Paragraph(4, sentence, display.Plain)
		}
	}
	p.More(2, len(high)-shownWorst, "'crawler explain AGENT'")
}

func (p printer) possibleAdministrators(agents []*result.Agent, names map[string]string) {
	if len(agents) == 0 {
		return
	}
	p.Headingf("May be an administrator")
	for _, a := range first(agents, shownAdministrators) {
		p.Line(display.Spaces(2), display.Plain.Of(fmt.Sprintf("%s (%d, up to %d)", names[a.ARN], a.BlastRadius.Score, a.BlastRadius.Ceiling)))
		p.Paragraph(4, view.PathToAdministrator(a), display.Plain)
	}
	p.More(2, len(agents)-shownAdministrators, "the table, marked !")
}

// ownership says who is to act on an agent, and by when. It starts with its nature, unless that is plain.
func ownership(a *result.Agent, scan *result.Scan) string {
	var text string
	if nature := view.Nature(a); nature != "" {
		text += ", " + nature
	}
	if a.Owner != "" {
		text += ", owner " + a.Owner
	}
	if !a.BandSince.IsZero() {
		text += fmt.Sprintf(", %s since %s", a.BlastRadius.Band, display.Date(a.BandSince))
	}
	switch {
	case a.Excepted():
		text += ", excepted"
	case view.Overdue(a, scan):
		text += ", overdue since " + display.Date(a.Due)
	case !a.Due.IsZero():
		text += ", due " + display.Date(a.Due)
	}
	return text
}

func (p printer) findings(all []view.Finding) {
	serious := slices.DeleteFunc(all, func(f view.Finding) bool { return f.Excepted || f.Severity != finding.Critical })
	if len(serious) == 0 {
		return
	}
	p.Headingf("Critical findings")
	var rules []string
	byRule := map[string][]view.Finding{}
	for _, f := range serious {
		if byRule[f.Rule] = append(byRule[f.Rule], f); len(byRule[f.Rule]) == 1 {
			rules = append(rules, f.Rule)
		}
	}
	for _, rule := range rules {
		f := byRule[rule][0]
		var others []string
		for _, other := range byRule[rule][1:] {
			others = append(others, other.Subject())
		}
		also := ""
		if len(others) > 0 {
			also = "; also " + display.Some(others, shownWorst)
		}
		p.Line(display.Spaces(2), display.Plain.Of(f.Subject()), display.Spaces(1), severityStyles[f.Severity].Of("("+rule+")"),
			display.Plain.Of(also))
		p.Paragraph(4, f.Message, display.Plain)
	}
	p.More(2, len(serious)-len(rules), "'crawler report --format csv --table findings'")
}

func (p printer) fixes(fixes []result.Fix, notes []string, names map[string]string) {
	if len(fixes)+len(notes) == 0 {
		return
	}
	p.Headingf("Fix first")
	for _, fix := range first(fixes, shownFixes) {
		effect := " (" + view.FixEffect(fix) + ")"
		if n := len(fix.AlsoAffects); n > 0 {
			effect += ", and " + display.Count(n, "other agent")
		}
		p.Line(display.Spaces(2), display.Plain.Of(names[fix.Agent]+effect))
		p.Paragraph(4, fix.Summary, display.Plain)
		if fix.Safety != "" {
			p.Paragraph(4, "Safety: "+string(fix.Safety)+". "+fix.SafetyReason, display.Faint)
		}
	}
	p.More(2, len(fixes)-shownFixes, "'crawler fix'")
	for _, note := range notes {
		p.Paragraph(2, note, display.Plain)
	}
}

func (p printer) exceptions(exceptions []result.Exception) {
	if len(exceptions) == 0 {
		return
	}
	p.Headingf("Exceptions")
	for _, e := range exceptions {
		p.Line(display.Spaces(2), display.Plain.Of(strings.TrimSpace(e.Agent+" "+e.Finding)),
			display.Plain.Of(fmt.Sprintf(" (%s; expiry %s; approved by %s)", e.Status, display.Date(e.Expires), e.Approver)))
		p.Paragraph(4, e.Reason, display.Plain)
	}
}

func (p printer) gaps(groups []view.GapGroup) {
	if len(groups) == 0 {
		return
	}
	p.Headingf("Could not be read")
	for _, group := range groups {
		note := display.Count(len(group.Gaps), "gap")
		if where := group.Where(); where != "" {
			note += " in " + where
		}
		if group.Accepted {
			note += "; accepted in the config"
		}
		p.Line(display.Spaces(2), severityStyles[finding.Medium].Of(group.Title()), display.Plain.Of(" ("+note+")"))
		messages := group.Messages()
		for _, message := range first(messages, shownMessages) {
			p.Paragraph(4, message, display.Plain)
		}
		p.More(4, len(messages)-shownMessages, "--format json")
		if reasons := group.AcceptedReasons(); len(reasons) > 0 {
			p.Paragraph(4, "Accepted because: "+display.Some(reasons, shownMessages), display.Plain)
		}
	}
}
