package page

import (
	"cmp"
	"fmt"
	"slices"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/reports/internal/view"
)

const gapsPerGroup = 20

// coverage is what was read and what was not.
type coverage struct {
	Accounts []account // those that were not read come first, so that a cut list has them
	Unread   []string
	Gaps     []gapGroup
	Unknowns []string
}

type account struct {
	result.Account
	Agents, Gaps int
	Unread       bool
}

type gapGroup struct {
	view.GapGroup
	Shown part[snapshot.Gap]
}

func newCoverage(report *result.Report) coverage {
	agents, gaps := map[string]int{}, map[string]int{}
	for i := range report.Agents {
		agents[report.Agents[i].Account]++
	}
	for _, gap := range report.Gaps {
		gaps[gap.Account]++
	}
	c := coverage{Unknowns: unknowns(report)}
	_, c.Unread = report.AccountsRead()
	var read []account
	for _, a := range report.Scan.Accounts {
		if _, unread := slices.BinarySearch(c.Unread, a.ID); unread {
			c.Accounts = append(c.Accounts, account{a, agents[a.ID], gaps[a.ID], true})
		} else {
			read = append(read, account{a, agents[a.ID], gaps[a.ID], false})
		}
	}
	c.Accounts = append(c.Accounts, read...)
	for _, group := range view.GroupGaps(report.Gaps) {
		c.Gaps = append(c.Gaps, gapGroup{group, firstOf(group.Gaps, gapsPerGroup)})
	}
	return c
}

func (a account) howRead(scan *result.Scan) string {
	switch {
	case a.Unread && a.Agents > 0:
		return "Not read: its agents are as an earlier scan found them"
	case a.Unread:
		return "Not read: its agents are unknown"
	case a.Gaps > 0:
		return "In part: " + display.Count(a.Gaps, "gap")
	case scan.IsRescan() && !slices.Contains(scan.Rescanned, a.ID):
		return "By an earlier scan"
	}
	return "Without gaps"
}

var scpStatusWords = map[snapshot.SCPStatus]string{
	snapshot.Standalone: "None: not in an organization",
	snapshot.Management: "None: the management account",
	snapshot.SCPsOff:    "None: not enabled",
	snapshot.Member:     "Read and applied",
	snapshot.Unreadable: "Could not be read; taken to allow everything",
}

// completeness never calls a scan with a gap complete, though the config accepts the gap.
func completeness(report *result.Report) string {
	switch {
	case !report.Scan.Complete:
		return "Incomplete scan: " + display.Count(len(report.Gaps), "gap")
	case len(report.Gaps) > 0:
		return "Partial scan: " + display.Count(len(report.Gaps), "accepted gap")
	case report.Scan.IsRescan():
		return "Rescan of " + display.Count(len(report.Scan.Rescanned), "account")
	}
	return "Complete scan"
}

// unknowns says what the scores leave open, gaps or no gaps.
func unknowns(report *result.Report) []string {
	var lines []string
	if note := view.UnreadSCPs(&report.Scan); note != "" {
		lines = append(lines, note)
	}
	for _, kind := range []struct {
		format  string
		applies func(*result.Agent) bool
	}{
		{"Score incomplete for %s", func(a *result.Agent) bool { return !a.BlastRadius.Complete }},
		{"Facts from an earlier scan for %s", func(a *result.Agent) bool { return !a.StaleSince.IsZero() }},
		{"A way in unread for %s", func(a *result.Agent) bool { return a.Exposure.HasUnknown() }},
		{"Unclassified data in reach of %s", func(a *result.Agent) bool { return len(a.BlastRadius.Unclassified) > 0 }},
		{"Prompt not visible for %s", func(a *result.Agent) bool { return a.PromptRisk == nil && !a.Kind.Info().IsToolServer }},
		{"Prompt or tools partly visible for %s", func(a *result.Agent) bool { return a.PromptRisk != nil && a.PromptRisk.Partial }},
		{"Code unread, or showing nothing, for %s", func(a *result.Agent) bool { return len(a.CodeNotes) > 0 }},
		{"Call volume unknown for %s", func(a *result.Agent) bool { return a.CallsPerHour == nil }},
	} {
		if count := report.CountWhere(kind.applies); count != "" {
			lines = append(lines, fmt.Sprintf(kind.format, count))
		}
	}
	return lines
}

// accountNames gives the name of each account that has one, by its id.
type accountNames map[string]string

func newAccountNames(scan *result.Scan) accountNames {
	names := accountNames{}
	for _, a := range scan.Accounts {
		if a.Name != "" {
			names[a.ID] = a.Name
		}
	}
	return names
}

func (n accountNames) short(id string) string { return cmp.Or(n[id], id) }

func (n accountNames) full(id string) string {
	if n[id] == "" {
		return id
	}
	return n[id] + " (" + id + ")"
}
