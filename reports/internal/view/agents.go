package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
)

// Reasons returns what decided each dimension that scored, the highest first. A reason that decided two is given once.
func Reasons(a *result.Agent) []string {
	dimensions := a.BlastRadius.Dimensions()
	dimensions[0], dimensions[1] = dimensions[1], dimensions[0] // in a tie, being an administrator explains the data too
	slices.SortStableFunc(dimensions[:], func(x, y result.NamedDimension) int { return cmp.Compare(y.Score, x.Score) })
	var reasons, deeds []string
	for _, d := range dimensions {
		if d.Score == 0 || len(d.Evidence) == 0 {
			continue
		}
		summary := d.Evidence[0].Summary
		if deed, _, _ := strings.Cut(summary, ": "); !slices.Contains(deeds, deed) {
			reasons, deeds = append(reasons, summary), append(deeds, deed)
		}
	}
	return reasons
}

// Overdue reports whether the agent's due date had passed on the day of the scan.
func Overdue(a *result.Agent, scan *result.Scan) bool {
	return !a.Due.IsZero() && display.Date(a.Due) < display.Date(scan.StartedAt)
}

// DriftAgent names the agent of a change.
func DriftAgent(d result.Drift) string { return cmp.Or(d.AgentName, arn.Name(d.Agent)) }

// WorstFirst returns the changes in order of severity.
func WorstFirst(drift []result.Drift) []result.Drift {
	return slices.SortedStableFunc(slices.Values(drift), func(x, y result.Drift) int {
		return cmp.Compare(y.Severity.Rank(), x.Severity.Rank())
	})
}

// NameFirstSeen names those of which "no change" says nothing, or is "".
func NameFirstSeen(report *result.Report) string {
	const named = 3
	var names []string
	for a := range report.Scored() {
		if a.FirstSeen {
			names = append(names, a.Name)
		}
	}
	if names == nil {
		return ""
	}
	return "seen for the first time, and so not compared: " + display.Some(names, named)
}

// Summary is the sentence that sums a scan up.
func Summary(report *result.Report) string {
	read, _ := report.AccountsRead()
	sentence := "No agents found in " + display.Count(len(read), "account")
	if len(report.Agents) > 0 {
		counts, _ := report.CountBands()
		var bands []string
		for _, band := range Bands {
			bands = append(bands, display.Number(counts[band.Name])+" "+string(band.Name))
		}
		sentence = display.Count(len(report.Agents), "agent") + ": " + strings.Join(bands, ", ")
	}
	sentence += toolServerCount(report)
	if n := len(Findings(report)); n > 0 {
		sentence += "; " + display.Count(n, "finding")
	}
	switch {
	case len(report.Drift) > 0:
		sentence += "; " + display.Count(len(report.Drift), "change") + " since the last scan"
	case report.Scan.Previous != "" && len(report.Gaps) > 0:
		sentence += "; no change since the last scan in what was read"
	case report.Scan.Previous != "":
		sentence += "; no change since the last scan"
	}
	if named := NameFirstSeen(report); named != "" {
		sentence += "; " + named
	}
	if report.Scan.IsRescan() {
		sentence += "; " + describeRescan(&report.Scan)
	}
	switch {
	case !report.Scan.Complete:
		sentence += "; the scan is incomplete, with " + report.DescribeGaps()
	case len(report.Gaps) > 0:
		sentence += "; the scan has " + report.DescribeGaps()
	}
	if named := NamePossibleAdministrators(report); named != "" {
		sentence += "; " + named
	}
	if part := Part(&report.Scan); part != "" {
		sentence += ". " + part
	}
	return sentence + "."
}

// Extent gives "1 of 2 accounts read, 3 regions".
func Extent(report *result.Report) string {
	read, unread := report.AccountsRead()
	accounts := display.Count(len(read)+len(unread), "account")
	if len(unread) > 0 {
		accounts = display.Number(len(read)) + " of " + accounts + " read"
	}
	return accounts + ", " + display.Count(len(Regions(&report.Scan)), "region")
}

// Regions lists the regions that the scan covered in any account.
func Regions(scan *result.Scan) []string {
	var regions []string
	for _, account := range scan.Accounts {
		regions = append(regions, account.Regions...)
	}
	slices.Sort(regions)
	return slices.Compact(regions)
}

// LeastPrivilegeScore is empty where it was not worked out.
func LeastPrivilegeScore(a *result.Agent) string {
	if a.LeastPrivilegeScore == nil {
		return ""
	}
	return strconv.Itoa(*a.LeastPrivilegeScore)
}
