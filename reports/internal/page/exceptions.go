package page

import (
	"slices"

	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports/internal/view"
)

const coveredPerException = 25

// exception is an accepted risk with all that it applies to.
type exception struct {
	result.Exception
	Covers part[covered]
}

// covered is an agent's blast radius, where Finding is nil, or one finding.
type covered struct {
	view.Finding
	Outgrown bool
}

func newExceptions(report *result.Report) part[exception] {
	listed := firstOf(report.Exceptions, listedItems)
	exceptions := part[exception]{More: listed.More}
	for _, e := range listed.Items {
		var all []covered
		for a := range report.Scored() {
			named, covers := e.Covers(a)
			if covers && named == nil {
				named = []*finding.Finding{nil}
			}
			for _, f := range named {
				all = append(all, covered{view.Finding{Agent: a, Finding: f}, slices.Contains(e.OutgrownBy, a.ARN)})
			}
		}
		for i := range report.UnlinkedCards {
			named, _ := e.Covers(&result.Agent{Cards: report.UnlinkedCards[i : i+1]})
			for _, f := range named {
				all = append(all, covered{Finding: view.Finding{Card: &report.UnlinkedCards[i], Finding: f}})
			}
		}
		exceptions.Items = append(exceptions.Items, exception{e, firstOf(all, coveredPerException)})
	}
	return exceptions
}
