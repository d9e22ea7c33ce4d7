package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports/internal/view"
)

const listedAccounts = 2000

// audit is what an auditor asks before trusting the scores.
type audit struct {
	Missed       part[view.Missed]
	Scans        int
	Since        string
	Guesses      part[guess]
	Unclassified part[guess]
	Exceptions   part[exception]
	Unnamed      string // how many reach more guessed or unclassified stores than their results name
}

// guess is a resource or action whose class or effect was guessed from its name, or is unknown, with the number of
// agents and tool servers whose evidence cites it.
type guess struct {
	Subject, TakenAs string
	Agents           int
}

func newAudit(report *result.Report, past result.Past) audit {
	scans := view.Scans(report, past)
	return audit{
		Missed: firstOf(view.MissedScans(report.Scan.Schedule, scans), listedItems),
		Scans:  len(scans), Since: display.Date(scans[0].StartedAt),
		Guesses:      firstOf(tally(report, guesses), listedItems),
		Unclassified: firstOf(tally(report, unclassified), listedItems),
		Exceptions:   newExceptions(report),
		Unnamed:      report.CountWhere(reachesUnnamedGuesses),
	}
}

func reachesUnnamedGuesses(a *result.Agent) bool {
	return a.BlastRadius.MoreUnclassified ||
		slices.ContainsFunc(a.SensitiveStores.More, func(more result.StoreCount) bool { return more.Guessed })
}

func guesses(a *result.Agent) map[guess]bool {
	found := map[guess]bool{}
	for _, store := range a.SensitiveStores.Listed {
		if store.Guessed {
			found[guess{Subject: store.ARN, TakenAs: store.Class}] = true
		}
	}
	for _, d := range a.BlastRadius.Dimensions() {
		for _, e := range d.Evidence {
			switch {
			case e.Guessed && e.Class != "":
				found[guess{Subject: cmp.Or(strings.TrimSuffix(e.Resource, "/*"), e.Summary), TakenAs: e.Class}] = true
			case e.Guessed:
				found[guess{Subject: cmp.Or(view.Permission(e), e.Resource, e.Summary), TakenAs: e.Summary}] = true
			}
		}
	}
	return found
}

func unclassified(a *result.Agent) map[guess]bool {
	found := map[guess]bool{}
	for _, store := range a.BlastRadius.Unclassified {
		found[guess{Subject: store}] = true
	}
	return found
}

// tally counts the agents that each guess touches, the most first.
func tally(report *result.Report, of func(*result.Agent) map[guess]bool) []guess {
	counts := map[guess]int{}
	for a := range report.Scored() {
		for g := range of(a) {
			counts[g]++
		}
	}
	list := slices.Collect(maps.Keys(counts))
	for i := range list {
		list[i].Agents = counts[list[i]]
	}
	slices.SortFunc(list, func(a, b guess) int {
		return cmp.Or(b.Agents-a.Agents, cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.TakenAs, b.TakenAs))
	})
	return list
}
