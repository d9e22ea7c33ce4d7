package result

import (
	"time"

	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/snapshot"
)

// Agent is one agent's three results. They are never added together.
type Agent struct {
	ARN          string          `json:"arn"`
	Name         string          `json:"name"`
	Account      string          `json:"account"`
	Region       string          `json:"region"`
	Kind         snapshot.Kind   `json:"kind"`
	Reason       string          `json:"reason,omitempty"` // why a function or workload counts as an agent
	Nature       snapshot.Nature `json:"nature,omitempty"` // a tool server has none
	Owner        string          `json:"owner,omitempty"`
	Models       []string        `json:"models"`
	Roles        []string        `json:"roles"`          // its own, not those it reaches
	CallsPerHour *float64        `json:"calls_per_hour"` // nil is unknown

	// Brief and SensitiveStores are absent in scans of earlier releases, and the latter also where it reaches none.
	Brief           Brief           `json:"brief,omitzero"`
	SensitiveStores SensitiveStores `json:"sensitive_stores,omitzero"`

	BlastRadius BlastRadius          `json:"blast_radius"`
	PromptRisk  *PromptRisk          `json:"prompt_risk"`          // nil is not assessed
	Frameworks  []snapshot.Framework `json:"frameworks,omitempty"` // known where its code was read
	CodeNotes   []string             `json:"code_notes,omitempty"` // deployed code that was not read, or showed nothing
	Cards       []Card               `json:"cards"`
	Posture     []finding.Finding    `json:"posture"`
	Exposure    Exposure             `json:"exposure,omitzero"` // absent in scans of earlier releases
	// PolicyEngines has one entry for each gateway with Cedar policies that it is meant to call.
	PolicyEngines []PolicyEngine `json:"policy_engines,omitempty"`

	Graph     []Edge `json:"graph"`
	MoreEdges int    `json:"more_edges,omitempty"` // those that Graph has no room for
	// LeastPrivilegeScore is the blast radius that it could have without losing a need. Nil is not worked out.
	LeastPrivilegeScore *int       `json:"least_privilege_score,omitempty"`
	Fixes               []Fix      `json:"fixes,omitempty"`
	BandSince           time.Time  `json:"band_since,omitzero"`
	Due                 time.Time  `json:"due,omitzero"` // zero in the low band
	Exception           *Exception `json:"exception,omitempty"`
	StaleSince          time.Time  `json:"stale_since,omitzero"` // the oldest scan that one of its facts comes from
	// FirstSeen marks one that may be old, and that the scan before could not see. It has no drift.
	FirstSeen bool `json:"first_seen,omitempty"`
	// AlertedBand is the earlier band, while call volume alone has moved the agent out of it. Such a move raises an
	// alert only once it has lasted.
	AlertedBand finding.Severity `json:"alerted_band,omitempty"`
	// Replaces is the ARN that it had before the last deploy that replaced it.
	Replaces string `json:"replaces,omitempty"`
	// FormerNames holds the latest of its earlier names and ARNs, and every one that an exception uses.
	FormerNames []string `json:"former_names,omitempty"`
}

// Names returns all that the config may call the agent.
func (a *Agent) Names() []string { return append([]string{a.Name, a.ARN}, a.FormerNames...) }

// Excepted reports whether an exception in force covers the agent's blast radius.
func (a *Agent) Excepted() bool { return a.Exception != nil && a.Exception.Status == ExceptionActive }

// HasExcess reports whether the agent could score less without losing anything that it needs.
func (a *Agent) HasExcess() bool {
	return a.LeastPrivilegeScore != nil && *a.LeastPrivilegeScore < a.BlastRadius.Score
}

// Findings yields the agent's card, posture and prompt findings.
func (a *Agent) Findings(yield func(*finding.Finding) bool) {
	var lists [][]finding.Finding
	for _, card := range a.Cards {
		lists = append(lists, card.Findings)
	}
	if lists = append(lists, a.Posture); a.PromptRisk != nil {
		lists = append(lists, a.PromptRisk.Findings)
	}
	for _, list := range lists {
		for i := range list {
			if !yield(&list[i]) {
				return
			}
		}
	}
}

// BlastRadius says how bad a takeover would be.
type BlastRadius struct {
	Score   int              `json:"score"`
	Band    finding.Severity `json:"band"`
	Ceiling int              `json:"ceiling"` // the score if all that is unknown turned out at its worst
	// MayBeAdministrator is set where it is no administrator for certain, and a path that could not be confirmed leads to one.
	MayBeAdministrator bool       `json:"may_be_administrator"`
	Complete           bool       `json:"complete"`
	DataSensitivity    Dimension  `json:"data_sensitivity"`
	SystemImpact       Dimension  `json:"system_impact"`
	FinancialImpact    Dimension  `json:"financial_impact"`
	OperationalReach   Dimension  `json:"operational_reach"`
	Unknowns           []Evidence `json:"unknowns"` // why the ceiling is above the score, or the score incomplete
	Unclassified       []string   `json:"unclassified,omitempty"`
	// MoreUnclassified is set when Unclassified is cut short. crawler classify lists them all.
	MoreUnclassified bool `json:"more_unclassified,omitempty"`
}

// Dimension is one of the four parts of a blast radius.
type Dimension struct {
	Score    int        `json:"score"`
	Evidence []Evidence `json:"evidence"` // what decided the score comes first
}

// NamedDimension is a Dimension with its name and range.
type NamedDimension struct {
	Key, Name string
	Max       int
	Dimension
}

// Dimensions lists the four in the method's order.
func (b BlastRadius) Dimensions() [4]NamedDimension {
	return [4]NamedDimension{
		{"data_sensitivity", "Data sensitivity", 30, b.DataSensitivity},
		{"system_impact", "System impact", 30, b.SystemImpact},
		{"financial_impact", "Financial impact", 25, b.FinancialImpact},
		{"operational_reach", "Operational reach", 15, b.OperationalReach},
	}
}

// Evidence is one reason for a number.
type Evidence struct {
	Summary   string   `json:"summary"`
	Points    int      `json:"points,omitempty"` // what this alone would score
	Action    string   `json:"action,omitempty"`
	Resource  string   `json:"resource,omitempty"`
	Role      string   `json:"role,omitempty"`
	Policy    string   `json:"policy,omitempty"`
	Statement string   `json:"statement,omitempty"` // its Sid, or "#" and its position from 1
	Condition string   `json:"condition,omitempty"` // set when the permission is conditional
	Class     string   `json:"class,omitempty"`     // the resource's data class
	ClassedBy string   `json:"classed_by,omitempty"`
	Guessed   bool     `json:"guessed,omitempty"` // the class, or the action's effect, is a guess from a name
	Path      []string `json:"path,omitempty"`    // from the agent to the role, such as "tool refund"
	// Administrator marks, among the unknowns, the possible path to an administrator.
	Administrator bool `json:"administrator,omitempty"`
}

// Edge is one arrow of the graph from an agent through its tools and roles to data.
type Edge struct {
	From  Node   `json:"from"`
	To    Node   `json:"to"`
	Label string `json:"label,omitempty"`
}

// Node is one end of an Edge.
type Node struct {
	// Kind is agent, tool, function, gateway, sandbox, knowledge-base, role, user, data or service.
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// PromptRisk says how easy an agent's own definition makes a takeover.
type PromptRisk struct {
	Score    int               `json:"score"`
	Band     finding.Severity  `json:"band"`
	Version  string            `json:"version,omitempty"` // the riskiest callable one
	Findings []finding.Finding `json:"findings"`
	Tools    []Tool            `json:"tools"`
	Hidden   []string          `json:"hidden_tools,omitempty"` // toolsets whose tools are unknown, and why

	Source      PromptSource `json:"source,omitempty"`
	PromptChars int          `json:"prompt_chars"` // 0 where no prompt was found
	Partial     bool         `json:"partial"`      // a prompt or a tool list is built at run time, or was not read
}

// PromptSource says where a prompt and its tools were read.
type PromptSource string

// The sources.
const (
	FromAWS    PromptSource = "aws"
	FromBundle PromptSource = "bundle"
	FromCode   PromptSource = "code"
	FromFile   PromptSource = "file"
)

// Tool is a tool with what it was judged able to do.
type Tool struct {
	Name           string   `json:"name"`
	Capabilities   []string `json:"capabilities"`
	snapshot.Place          // of one that was read from code
}

// Card is the audit of one A2A card.
type Card struct {
	Source    string            `json:"source"`
	Name      string            `json:"name"`
	Grade     string            `json:"grade"`
	Signature string            `json:"signature"`
	Findings  []finding.Finding `json:"findings"`
}
