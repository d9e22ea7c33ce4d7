// Package result holds what a scan concluded. Its JSON form is the document that scan and report print, so a field
// may be added but never renamed or removed, and a list without omitempty is never nil.
package result

import (
	"time"

	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/snapshot"
)

// SchemaVersion is the version of the JSON document.
const SchemaVersion = 1

// Report is one scan's conclusions.
type Report struct {
	SchemaVersion int            `json:"schema_version"`
	Scan          Scan           `json:"scan"`
	Gaps          []snapshot.Gap `json:"gaps"`
	Agents        []Agent        `json:"agents"` // highest blast radius first
	Drift         []Drift        `json:"drift"`
	UnlinkedCards []Card         `json:"unlinked_cards"`
	Fixes         []Fix          `json:"fixes"`               // the best across the fleet
	FixNotes      []string       `json:"fix_notes,omitempty"` // sentences on what Fixes leaves out
	Exceptions    []Exception    `json:"exceptions"`
	// These are nil, and absent from the JSON, in a scan stored by a release that did not look for them.
	ToolServers []ToolServer `json:"tool_servers,omitzero"` // highest blast radius first
	Candidates  []Candidate  `json:"candidates,omitzero"`
	// EarlierRescans is set where the scan before this one is a rescan.
	EarlierRescans *Rescans `json:"earlier_rescans,omitempty"`
	// Period is set in the report of a period, which ends with this scan. It is never stored.
	Period *Period `json:"period,omitempty"`
	// Settings scored the scan. The store keeps them and no report shows them. Nil in a scan of the first release.
	Settings []Setting `json:"-"`
}

// Setting is one key of the config, as a scan stores it.
type Setting struct {
	Key  string `json:"key"`
	YAML string `json:"yaml"`
}

// Scan says who scanned what, and when.
type Scan struct {
	ID             string         `json:"id"`
	StartedAt      time.Time      `json:"started_at"`
	FinishedAt     time.Time      `json:"finished_at"`
	Complete       bool           `json:"complete"` // no gap that the config does not accept
	Caller         string         `json:"caller"`
	CrawlerVersion string         `json:"crawler_version"`
	MethodVersion  string         `json:"method_version"`
	Schedule       string         `json:"schedule,omitempty"`    // by which missed nights are judged
	Previous       string         `json:"previous_id,omitempty"` // the scan that Drift is against
	Digest         string         `json:"digest,omitempty"`      // its link in the store's chain
	Accounts       []Account      `json:"accounts"`
	Limits         []string       `json:"limits"` // what no scan covers, as sentences
	Usage          snapshot.Usage `json:"usage"`
	// Rescanned is set in a rescan: the accounts that it read. The others are as in the scan before.
	Rescanned []string `json:"rescanned,omitempty"`
	// OnlyOwners is set in a report that was cut down to the agents whose owners match these globs.
	OnlyOwners []string `json:"only_owners,omitempty"`
	// NotGranted is nil, and absent from the JSON, in a scan of a release that had no optional reads.
	NotGranted []snapshot.NotGranted `json:"not_granted,omitzero"`
}

// Account is the coverage of one account.
type Account struct {
	ID      string             `json:"id"`
	Name    string             `json:"name,omitempty"`
	Regions []string           `json:"regions"`
	SCPs    snapshot.SCPStatus `json:"scps"`
	// NeverRead marks one that no scan could enter. Its gap says why.
	NeverRead bool `json:"never_read,omitempty"`
}

// Summary is one stored scan in brief, for history and trends.
type Summary struct {
	ID        string                   `json:"id"`
	StartedAt time.Time                `json:"started_at"`
	Complete  bool                     `json:"complete"`
	Agents    int                      `json:"agents"`
	Bands     map[finding.Severity]int `json:"bands"`
	Gaps      int                      `json:"gaps"`
	Drift     int                      `json:"drift"`
	Rescan    bool                     `json:"rescan,omitempty"` // it stands for no scheduled time
}

// Point is an agent's scores in one scan.
type Point struct {
	Scan       string           `json:"scan"`
	At         time.Time        `json:"at"`
	Score      int              `json:"score"`
	Band       finding.Severity `json:"band"`
	PromptRisk *int             `json:"prompt_risk"`
}

// Past is what the store knows of the time up to and including one scan.
type Past struct {
	Scans  []Summary          // oldest first
	Scores map[string][]Point // by agent ARN, oldest first: its first scan and each in which a score changed
	Drift  []DatedDrift       // recent entries of earlier scans, oldest first
}

// DatedDrift is a drift entry with the scan that recorded it.
type DatedDrift struct {
	Scan string    `json:"scan"`
	At   time.Time `json:"at"`
	// These are set in an alert: the gaps of that scan, accepted ones too, and in words all that it did not read.
	ScanGaps int    `json:"scan_gaps,omitempty"`
	NotSeen  string `json:"not_seen,omitempty"`
	Drift
}
