package result

import (
	"time"

	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/model/finding"
)

// Exception is an accepted risk, as it stood on the scan's date.
type Exception struct {
	Agent    string          `json:"agent,omitempty"`
	Finding  string          `json:"finding,omitempty"`
	Reason   string          `json:"reason"`
	Approver string          `json:"approver"`
	Expires  time.Time       `json:"expires"`
	Status   ExceptionStatus `json:"status"`
	// OutgrownBy holds, in Report.Exceptions, the ARNs of the agents for which it has ended.
	OutgrownBy []string `json:"outgrown_by,omitempty"`
}

// ExceptionStatus says whether an exception applies.
type ExceptionStatus string

// The statuses.
const (
	ExceptionActive   ExceptionStatus = "active"
	ExceptionExpired  ExceptionStatus = "expired"
	ExceptionOutgrown ExceptionStatus = "outgrown" // the agent expanded after it was granted
	ExceptionUnused   ExceptionStatus = "unused"   // it matches nothing
)

// Covers reports whether the exception is about an agent, whatever its status. It returns the findings that it names,
// and none if it is for the blast radius.
func (e *Exception) Covers(a *Agent) (findings []*finding.Finding, ok bool) {
	if ok = glob.Selects(e.Agent, a.Names()...); !ok || e.Finding == "" {
		return nil, ok
	}
	for f := range a.Findings {
		if f.IsNamed(e.Finding) {
			findings = append(findings, f)
		}
	}
	return findings, findings != nil
}
