// Package exceptions applies the risks that the config accepts to agents and findings.
package exceptions

import (
	"slices"
	"time"

	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
)

// Apply marks what the config's exceptions cover. One that an agent has outgrown stays so until it is
// granted anew, by changing its reason, approver or expiry.
func Apply(report, previous *result.Report, granted []config.Exception) {
	earlier, expanded := previous.AgentsByARN(), map[string]bool{}
	for _, d := range report.Drift {
		// A low expansion is AWS's edit of its own policy, which leaves the accepted risk as it was.
		expanded[d.Agent] = expanded[d.Agent] || d.Expands() && d.Severity != finding.Low
	}
	for _, grant := range granted {
		e := result.Exception{
			Agent: grant.Agent, Finding: grant.Finding, Reason: grant.Reason, Approver: grant.Approver,
			Expires: grant.Expires, Status: result.ExceptionActive,
		}
		if !grant.InForce(report.Scan.StartedAt) {
			e.Status = result.ExceptionExpired
		}
		var statuses []result.ExceptionStatus
		var outgrownBy []string
		ended := outgrown(e, previous, earlier)
		for agent := range report.Scored() {
			if !glob.Selects(grant.Agent, agent.Names()...) {
				continue
			}
			findings, covers := e.Covers(agent)
			own := e
			if own.Status == result.ExceptionActive && (expanded[agent.ARN] && covers || ended(agent)) {
				own.Status, outgrownBy = result.ExceptionOutgrown, append(outgrownBy, agent.ARN)
			}
			if !covers {
				continue
			}
			cover(findings, own.Status)
			if grant.Finding == "" && (agent.Exception == nil || agent.Exception.Status != result.ExceptionActive) {
				agent.Exception = &own
			}
			statuses = append(statuses, own.Status)
		}
		if findings, _ := e.Covers(&result.Agent{Cards: report.UnlinkedCards}); findings != nil {
			cover(findings, e.Status)
			statuses = append(statuses, e.Status)
		}
		_, literal := glob.Prefix(grant.Agent)
		switch e.OutgrownBy = outgrownBy; {
		case slices.Contains(statuses, result.ExceptionActive) && (grant.Agent == "" || !literal): // it stands for the others
		case slices.Contains(statuses, result.ExceptionOutgrown):
			e.Status = result.ExceptionOutgrown
		case statuses == nil && e.Status == result.ExceptionActive:
			e.Status = result.ExceptionUnused
		}
		report.Exceptions = append(report.Exceptions, e)
	}
}

// outgrown returns a test of whether an agent had outgrown the exception by the previous scan. earlier holds that scan's
// agents under tonight's ARNs.
func outgrown(e result.Exception, previous *result.Report, earlier map[string]*result.Agent) func(*result.Agent) bool {
	same := func(old result.Exception) bool {
		return old.Agent == e.Agent && old.Finding == e.Finding && old.Reason == e.Reason && old.Approver == e.Approver && old.Expires.Equal(e.Expires)
	}
	ended, forAll := map[string]bool{}, false
	if previous != nil {
		if i := slices.IndexFunc(previous.Exceptions, same); i >= 0 {
			old := previous.Exceptions[i]
			for _, agent := range old.OutgrownBy {
				ended[agent] = true
			}
			// The first release did not record for whom.
			forAll = e.Finding != "" && old.Status == result.ExceptionOutgrown && len(ended) == 0
		}
	}
	return func(agent *result.Agent) bool {
		was := earlier[agent.ARN]
		return was != nil && (forAll || ended[agent.ARN] || ended[agent.Replaces] ||
			was.Exception != nil && was.Exception.Status == result.ExceptionOutgrown && same(*was.Exception))
	}
}

func cover(findings []*finding.Finding, status result.ExceptionStatus) {
	for _, f := range findings {
		f.Excepted = f.Excepted || status == result.ExceptionActive
	}
}

// Except marks the findings about a file that an exception in force names by id, or by rule and subject.
func Except(findings []finding.Finding, subject string, granted []config.Exception, now time.Time) {
	for _, grant := range granted {
		if e := (result.Exception{Agent: grant.Agent, Finding: grant.Finding}); grant.InForce(now) {
			named, _ := e.Covers(&result.Agent{Name: subject, ARN: subject, Posture: findings})
			cover(named, result.ExceptionActive)
		}
	}
}

// Fails reports whether an agent or tool server that no exception covers is in this band or a higher one.
func Fails(report *result.Report, band finding.Severity) bool {
	return slices.ContainsFunc(slices.Collect(report.Scored()), func(agent *result.Agent) bool {
		excepted := agent.Excepted()
		return !excepted && agent.BlastRadius.Band.AtLeast(band)
	})
}
