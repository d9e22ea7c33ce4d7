package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports/internal/view"
)

const (
	glanceItems   = 3   // in each list of the first screen
	longestGlance = 170 // characters: two lines
	listedItems   = 200 // in each list further down; the rest is in JSON and CSV
)

// overview is the first screen and the list of changes.
type overview struct {
	Headline       string
	Tiles          []tile
	Worst          []*result.Agent
	MoreSerious    int                 // in the high and critical bands, after Worst
	Open           part[*result.Agent] // to anyone, or to anyone who signs up
	Administrators part[*result.Agent] // possible ones
	Fixes          part[result.Fix]
	TopChanges     part[result.Drift] // one for each agent
	Changes        part[result.Drift]
}

type tile struct {
	view.Band
	Agents, Overdue int
	ToolServers     int    // in the high and critical bands alone
	Change          string // since the scan before
}

func newOverview(report *result.Report, past result.Past, ranked []*result.Agent) overview {
	changes := view.WorstFirst(report.Drift)
	// Many agents can score 100. Of those, the ones that outsiders reach are worse.
	ranked = slices.SortedStableFunc(slices.Values(ranked), func(a, b *result.Agent) int {
		return cmp.Or(b.BlastRadius.Score-a.BlastRadius.Score, b.Exposure.Level.Rank()-a.Exposure.Level.Rank())
	})
	worst := firstOf(ranked, glanceItems).Items
	open := lists.Where(ranked, func(a *result.Agent) bool { return a.Exposure.Level.AtLeast(result.ExposedToSignUp) })
	return overview{
		Headline: headline(report), Tiles: tiles(report, past),
		Worst: worst, MoreSerious: len(lists.Where(ranked[len(worst):], isSerious)),
		Open:           firstOf(open, glanceItems),
		Administrators: firstOf(view.PossibleAdministrators(report), glanceItems),
		Fixes:          firstFixes(report.Fixes, ranked),
		TopChanges:     firstOf(onePerAgent(changes), glanceItems), Changes: firstOf(changes, listedItems),
	}
}

func isSerious(a *result.Agent) bool { return a.BlastRadius.Band.AtLeast(finding.High) }

// rank lists agents and tool servers together, the highest blast radius first.
func rank(report *result.Report) []*result.Agent {
	return slices.SortedStableFunc(report.Scored(), func(a, b *result.Agent) int {
		return cmp.Compare(b.BlastRadius.Score, a.BlastRadius.Score)
	})
}

// firstFixes keeps the report's order, which counts the points of all agents that share a role. So that crowds of middling
// agents cannot hide it, the worst agent's safe fix takes the last place if it has no other.
func firstFixes(fixes []result.Fix, ranked []*result.Agent) part[result.Fix] {
	first := firstOf(fixes, glanceItems)
	i := slices.IndexFunc(ranked, func(a *result.Agent) bool { return isSerious(a) && !a.Excepted() })
	if i < 0 {
		return first
	}
	worst := ranked[i]
	lowersIt := func(fix result.Fix) bool {
		return fix.Agent == worst.ARN || slices.Contains(fix.AlsoAffects, worst.ARN)
	}
	safe := lists.Where(slices.Concat(fixes, worst.Fixes), func(fix result.Fix) bool {
		return lowersIt(fix) && !fix.MayStop && fix.ScoreAfter < fix.ScoreBefore
	})
	if len(safe) == 0 || slices.ContainsFunc(first.Items, lowersIt) {
		return first
	}
	others := firstOf(lists.Where(fixes, func(fix result.Fix) bool { return fix.Agent != safe[0].Agent }), glanceItems-1)
	return part[result.Fix]{slices.Concat(others.Items, safe[:1]), others.More}
}

// onePerAgent keeps each agent's worst change. Where that is only the outcome of an expansion, such as a new finding,
// the expansion stands in with that severity: it says what was changed, and by whom.
func onePerAgent(worstFirst []result.Drift) []result.Drift {
	var kept []result.Drift
	places := map[string]int{}
	for _, d := range worstFirst {
		if i, seen := places[d.Agent]; !seen {
			places[d.Agent], kept = len(kept), append(kept, d)
		} else if d.Expands() && !kept[i].Expands() && d.AlertedBy == kept[i].ID {
			d.Severity = kept[i].Severity
			kept[i] = d
		}
	}
	return kept
}

func headline(report *result.Report) string {
	counts, serverCounts := report.CountBands()
	serious, all := counts[finding.Critical]+counts[finding.High], len(report.Agents)
	servers := serverCounts[finding.Critical] + serverCounts[finding.High]
	hasGaps := len(report.Gaps) > 0
	switch {
	case serious == 0 && servers > 0:
		return display.Count(servers, "tool server") + " could do serious damage if misused"
	case all == 0 && hasGaps:
		return "No agents were found in what could be read"
	case all == 0:
		return "No agents were found"
	case serious == 0 && len(view.PossibleAdministrators(report)) > 0:
		return display.Count(all, "agent") + " found; none scores high on what could be confirmed"
	case serious == 0 && hasGaps:
		return display.Count(all, "agent") + " found; none scores high on what could be read"
	case serious == 0:
		return display.Count(all, "agent") + " found; none has a high blast radius"
	case hasGaps:
		return display.Number(serious) + " of " + display.Count(all, "agent") + " could do serious damage, by what could be read"
	}
	return display.Number(serious) + " of " + display.Count(all, "agent") + " could do serious damage if taken over"
}

func tiles(report *result.Report, past result.Past) []tile {
	counts, servers := report.CountBands()
	overdue := map[finding.Severity]int{}
	for i := range report.Agents {
		if a := &report.Agents[i]; view.Overdue(a, &report.Scan) && !a.Excepted() {
			overdue[a.BlastRadius.Band]++
		}
	}
	previous := slices.IndexFunc(past.Scans, func(s result.Summary) bool { return s.ID == report.Scan.Previous })
	var tiles []tile
	for _, band := range view.Bands {
		t := tile{Band: band, Agents: counts[band.Name], Overdue: overdue[band.Name]}
		if band.Name.AtLeast(finding.High) {
			t.ToolServers = servers[band.Name]
		}
		if previous >= 0 && t.Agents != past.Scans[previous].Bands[band.Name] {
			t.Change = strings.Replace(fmt.Sprintf("%+d", t.Agents-past.Scans[previous].Bands[band.Name]), "-", "−", 1)
		}
		tiles = append(tiles, t)
	}
	return tiles
}

var callers = map[result.ExposureLevel]string{
	result.ExposedToAnyone:  "anyone can reach it",
	result.ExposedToSignUp:  "anyone who signs up can reach it",
	result.ExposedToContent: "outside content reaches it",
	result.ExposedToNamed:   "named outsiders can reach it",
	result.ExposedToAccount: "no way in from outside was found",
}

// whoReaches says who can drive an agent, and by which door.
func whoReaches(e *result.Exposure) string {
	const longestDoor = 60
	switch {
	case e.Widest() != "" && len(e.Paths[0].Path) > 2:
		return callers[e.Level] + ", by " + display.Cut(e.Paths[0].Path[1], longestDoor)
	case e.Level == result.ExposedToAccount && e.HasUnknown():
		return "a way in could not be read"
	}
	return cmp.Or(callers[e.Level], "who can reach it was not assessed")
}
