package owner

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
)

// Cut changes a report and its past in place. The report's Period must have been built with Has. Coverage and gaps
// stay whole, since what could not be read may be anyone's.
func (p *Part) Cut(report *result.Report, past *result.Past) error {
	names := p.newMask(report)
	report.Scan.OnlyOwners = p.globs
	report.Agents = slices.DeleteFunc(report.Agents, func(a result.Agent) bool { return !p.Has(a.ARN) })
	report.ToolServers = slices.DeleteFunc(report.ToolServers, func(s result.ToolServer) bool { return !p.Has(s.ARN) })
	for i := range report.ToolServers {
		report.ToolServers[i].Agents = p.own(report.ToolServers[i].Agents)
	}
	report.UnlinkedCards, report.Candidates = report.UnlinkedCards[:0], report.Candidates[:0]
	report.Drift = slices.DeleteFunc(report.Drift, func(d result.Drift) bool { return !p.Has(d.Agent) })
	if rescans := report.EarlierRescans; rescans != nil {
		rescans.Drift = p.ownDrift(rescans.Drift)
	}
	p.cutFixes(report)
	if err := p.cutExceptions(report); err != nil {
		return err
	}
	p.cutPast(past)
	names.apply(report, past)
	report.Scan.Limits = append(report.Scan.Limits, "This report leaves out other owners' agents, and the cards and roles that have "+
		"no owner. Where an agent's evidence leads through another owner's, that one is called "+standIn+".")
	return nil
}

func (p *Part) own(arns []string) []string {
	return slices.DeleteFunc(slices.Clone(arns), func(arn string) bool { return !p.Has(arn) })
}

func (p *Part) ownDrift(log []result.DatedDrift) []result.DatedDrift {
	return slices.DeleteFunc(log, func(d result.DatedDrift) bool { return !p.Has(d.Agent) })
}

// cutFixes ranks "Fix first" anew, since the fleet's best may have none of this owner's.
func (p *Part) cutFixes(report *result.Report) {
	fixes := slices.DeleteFunc(report.Fixes, func(fix result.Fix) bool { return !p.Has(fix.Agent) || fix.MayStop })
	covered := map[string]bool{}
	cover := func(fix result.Fix) {
		for _, arn := range append([]string{fix.Agent}, fix.AlsoAffects...) {
			covered[arn] = true
		}
	}
	for i := range fixes {
		p.cutFix(&fixes[i])
		cover(fixes[i])
	}
	without := map[string]bool{}
	for agent := range report.Scored() {
		for i := range agent.Fixes {
			p.cutFix(&agent.Fixes[i])
		}
		if covered[agent.ARN] || agent.Excepted() {
			continue
		}
		if safe := slices.IndexFunc(agent.Fixes, func(fix result.Fix) bool { return !fix.MayStop }); safe >= 0 {
			fixes = append(fixes, agent.Fixes[safe])
			cover(agent.Fixes[safe])
		} else if agent.BlastRadius.Band.AtLeast(finding.High) {
			without[agent.ARN] = true
		}
	}
	slices.SortStableFunc(fixes, func(a, b result.Fix) int { return cmp.Compare(b.PointsRemoved, a.PointsRemoved) })
	report.Fixes, report.FixNotes = fixes, nil
	if count := report.CountWhere(func(a *result.Agent) bool { return without[a.ARN] }); count != "" {
		report.FixNotes = []string{"The scan found no safe fix for " + count +
			" in the high or critical band, and may not have searched each. crawler fix AGENT does."}
	}
}

// cutFix keeps the warning that a change reaches further, without saying to whom.
func (p *Part) cutFix(fix *result.Fix) {
	if own := p.own(fix.AlsoAffects); len(own) < len(fix.AlsoAffects) {
		fix.AlsoAffects, fix.Summary = own, strings.TrimSuffix(fix.Summary, ".")+" (also affects another owner)"
		fix.Others = slices.DeleteFunc(fix.Others, func(other result.Touched) bool { return !p.Has(other.ARN) })
		fix.PointsRemoved = fix.ScoreBefore - fix.ScoreAfter
		for _, other := range fix.Others {
			fix.PointsRemoved += other.ScoreBefore - other.ScoreAfter
		}
	}
}

func (p *Part) cutExceptions(report *result.Report) error {
	kept := []result.Exception{}
	for _, e := range report.Exceptions {
		if p.cutException(&e, report) {
			kept = append(kept, e)
		}
	}
	if report.Exceptions = kept; report.Period == nil {
		return nil
	}
	ofPeriod, then := []result.PeriodException{}, report
	for _, e := range report.Period.Exceptions {
		if then.Scan.ID != e.LastUsed {
			var err error
			if then, err = p.load(e.LastUsed); err != nil {
				return err
			}
		}
		if p.cutException(&e.Exception, then) {
			ofPeriod = append(ofPeriod, e)
		}
	}
	report.Period.Exceptions = ofPeriod
	return nil
}

// cutException reports whether an exception of that report concerns one of the part's agents.
func (p *Part) cutException(e *result.Exception, report *result.Report) bool {
	if own := p.own(e.OutgrownBy); len(own) < len(e.OutgrownBy) {
		if e.OutgrownBy = own; len(own) == 0 && e.Status == result.ExceptionOutgrown {
			e.Status = result.ExceptionActive
		}
	}
	for agent := range report.Scored() {
		if _, covers := e.Covers(agent); covers && p.Has(agent.ARN) {
			return true
		}
	}
	return p.names[e.Agent] && !slices.Contains(p.others, e.Agent)
}

// cutPast counts each scan's totals again.
func (p *Part) cutPast(past *result.Past) {
	past.Drift = p.ownDrift(past.Drift)
	maps.DeleteFunc(past.Scores, func(arn string, _ []result.Point) bool { return !p.Has(arn) })
	if len(past.Scans) == 0 {
		return
	}
	past.Scans = make([]result.Summary, len(p.records))
	for i, record := range p.records {
		scan := &past.Scans[i]
		*scan = record.Summary
		scan.Agents, scan.Drift, scan.Bands = 0, 0, map[finding.Severity]int{}
		for _, d := range record.Changes {
			if p.Has(d.Agent) {
				scan.Drift++
			}
		}
	}
	for _, agent := range p.agents {
		if p.servers[agent.ARN] {
			continue
		}
		end := len(past.Scans)
		for _, score := range slices.Backward(agent.Scores) {
			for i := score.Scan; i < end && score.Band != ""; i++ {
				past.Scans[i].Agents++
				past.Scans[i].Bands[score.Band]++
			}
			end = score.Scan
		}
	}
}
