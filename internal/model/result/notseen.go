package result

import (
	"slices"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
)

// named is how many names a sentence holds.
const named = 3

// NotSeen says in a few short sentences what a scan did not read. An answer from a scan that has any holds only for
// what was read.
func (r *Report) NotSeen() []string {
	sentences := r.NotRead()
	if agents := r.WithCodeNotes(); len(agents) > 0 {
		var names []string
		for _, a := range agents {
			names = append(names, a.Name)
		}
		sentences = append(sentences, "Deployed code was not read in full, or showed nothing, for "+display.Some(names, named)+".")
	}
	return sentences
}

// NotRead is the part of NotSeen that bears on every agent. A gap counts even if the config accepts it.
func (r *Report) NotRead() (sentences []string) {
	if gaps := r.DescribeGaps(); gaps != "" {
		sentences = append(sentences, "The scan has "+gaps+".")
	}
	var actions []string
	for _, read := range r.Scan.NotGranted {
		actions = append(actions, read.Action)
	}
	if actions = slices.Compact(actions); len(actions) > 0 {
		sentences = append(sentences, "Its role was not granted "+display.Some(actions, named)+".")
	}
	return sentences
}

// DescribeGaps gives "3 gaps (1 accepted), and could not read account 111122223333", or nothing if there is none.
func (r *Report) DescribeGaps() string {
	if len(r.Gaps) == 0 {
		return ""
	}
	accepted := 0
	for _, gap := range r.Gaps {
		if gap.Accepted {
			accepted++
		}
	}
	text := display.Count(len(r.Gaps), "gap")
	if accepted == len(r.Gaps) {
		text = display.Count(accepted, "accepted gap")
	} else if accepted > 0 {
		text += " (" + display.Number(accepted) + " accepted)"
	}
	if _, unread := r.AccountsRead(); len(unread) > 0 {
		text += ", and could not read " + display.Plural(len(unread), "account") + " " + display.Some(unread, named)
	}
	return text
}

// AccountsRead parts the ids of the accounts. One is unread if it has a gap and nothing was listed in any region of it,
// whatever an earlier scan found there.
func (r *Report) AccountsRead() (read, unread []string) {
	hasGap := map[string]bool{}
	for _, gap := range r.Gaps {
		hasGap[gap.Account] = true
	}
	known := map[string]bool{"": true}
	for _, a := range r.Scan.Accounts {
		if known[a.ID] = true; hasGap[a.ID] && len(a.Regions) == 0 {
			unread = append(unread, a.ID)
		} else {
			read = append(read, a.ID)
		}
	}
	// A scan of the first release has only the gap of an account that it never entered.
	for _, gap := range r.Gaps {
		if gap.Collector == snapshot.CollectorAccount && !known[gap.Account] {
			unread = append(unread, gap.Account)
		}
	}
	return read, lists.Set(unread)
}

// WithCodeNotes returns the agents and tool servers that have any.
func (r *Report) WithCodeNotes() (agents []*Agent) {
	for a := range r.Scored() {
		if len(a.CodeNotes) > 0 {
			agents = append(agents, a)
		}
	}
	return agents
}

// Worst returns the agent or tool server with the highest blast radius, or nil.
func (r *Report) Worst() (worst *Agent) {
	for a := range r.Scored() {
		if worst == nil || a.BlastRadius.Score > worst.BlastRadius.Score {
			worst = a
		}
	}
	return worst
}
