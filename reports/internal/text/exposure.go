package text

import (
	"cmp"
	"slices"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
)

// exposed names, for each level from the most open, the agents that outsiders can drive, and the way into the worst.
func (p printer) exposed(report *result.Report, names map[string]string) {
	var open []*result.Agent
	unknown := report.CountWhere(func(a *result.Agent) bool { return a.Exposure.HasUnknown() })
	for a := range report.Scored() {
		if a.Exposure.Level.AtLeast(result.ExposedToNamed) {
			open = append(open, a)
		}
	}
	if len(open) == 0 && unknown == "" {
		return
	}
	slices.SortStableFunc(open, func(a, b *result.Agent) int { return b.BlastRadius.Score - a.BlastRadius.Score })
	p.Headingf("Who can drive them, and the way into the worst ('crawler who-can-reach AGENT' gives all)")
	for _, level := range slices.Backward(result.ExposureLevels) {
		var listed []string
		var worst *result.Agent
		for _, a := range open {
			if a.Exposure.Level == level {
				listed, worst = append(listed, names[a.ARN]), cmp.Or(worst, a)
			}
		}
		if worst != nil {
			p.Paragraph(2, string(level)+": "+display.Some(listed, shownNames), display.Plain)
			p.Paragraph(4, worst.Exposure.Widest(), display.Faint)
		}
	}
	if unknown != "" {
		p.Paragraph(2, "Doors that were not read may lead to "+unknown+": see 'crawler who-can-reach AGENT'.", display.Plain)
	}
}
