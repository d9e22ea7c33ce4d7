package whatif

import (
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/model/result"
)

const withheld = "(sensitive)"

// hideSensitive keeps the input's sensitive values out of a prediction. They are evaluated like any other.
func hideSensitive(p *Prediction, edits *edit.List) {
	scrub := scrubber(edits.SensitiveTexts)
	for i := range p.Drift {
		d := &p.Drift[i]
		quotesPrompt := d.Kind == result.PromptChanged || d.Kind == result.FindingAdded || d.Kind == result.BandChanged
		if edits.UsedSensitive || quotesPrompt && edits.HasSensitivePrompt(d.Agent) {
			d.Summary, d.Cause, d.Permissions = withoutDetails(d), "", nil
		}
		// The agent's name starts the summary, and comes from the scan.
		if rest, ok := strings.CutPrefix(d.Summary, d.AgentName); ok {
			d.Summary = d.AgentName + scrub(rest)
		} else {
			d.Summary = scrub(d.Summary)
		}
		d.Cause = scrub(d.Cause)
		for j := range d.Permissions {
			e := &d.Permissions[j]
			for _, text := range []*string{
				&e.Summary, &e.Action, &e.Resource, &e.Role, &e.Policy, &e.Statement, &e.Condition, &e.ClassedBy,
			} {
				*text = scrub(*text)
			}
			for k, hop := range e.Path {
				e.Path[k] = scrub(hop)
			}
		}
	}
	if p.Alone != nil {
		for _, agent := range p.Scored() {
			if edits.UsedSensitive {
				withholdReasons(agent)
			} else if edits.HasSensitivePrompt(agent.ARN) {
				withholdFindings(agent)
			}
		}
	}
	for i, item := range p.NotAssessed {
		p.NotAssessed[i] = Unassessed{Subject: scrub(item.Subject), Reason: scrub(item.Reason), InPrompt: item.InPrompt}
	}
	for i, c := range p.Candidates {
		if edits.UsedSensitive {
			c.Reason = withheld
		}
		p.Candidates[i] = result.Candidate{Role: scrub(c.Role), Reason: scrub(c.Reason), Config: scrub(c.Config)}
	}
	for i, remark := range p.Remarks {
		p.Remarks[i] = scrub(remark)
	}
}

// withholdReasons leaves an agent's scores, and drops all that may quote a policy or a prompt.
func withholdReasons(agent *result.Agent) {
	// Only what is listed here is kept, so that a new field of the result shows nothing.
	*agent = result.Agent{
		ARN: agent.ARN, Name: agent.Name, Account: agent.Account, Region: agent.Region, Kind: agent.Kind, Nature: agent.Nature,
		Models: []string{}, Roles: []string{}, Graph: []result.Edge{}, Cards: agent.Cards, Posture: agent.Posture,
		BlastRadius: agent.BlastRadius, PromptRisk: agent.PromptRisk,
		Exposure: result.Exposure{Level: agent.Exposure.Level, Paths: []result.ExposurePath{}},
	}
	b := &agent.BlastRadius
	for _, d := range []*result.Dimension{&b.DataSensitivity, &b.SystemImpact, &b.FinancialImpact, &b.OperationalReach} {
		if d.Evidence = []result.Evidence{}; d.Score > 0 {
			d.Evidence = []result.Evidence{{Summary: "the reason is withheld, since the input holds a sensitive value", Points: d.Score}}
		}
	}
	b.Unknowns, b.Unclassified = []result.Evidence{}, nil
	withholdFindings(agent)
}

// withholdFindings drops all that may quote a prompt.
func withholdFindings(agent *result.Agent) {
	for f := range agent.Findings {
		f.Message, f.Evidence, f.Location, f.Fix = withheld, "", "", ""
	}
	if agent.PromptRisk != nil {
		agent.PromptRisk.Tools = []result.Tool{}
		agent.PromptRisk.Hidden = slices.Repeat([]string{withheld}, len(agent.PromptRisk.Hidden))
	}
}

func scrubber(texts []string) func(string) string {
	// A shorter value, such as "true" or "prod", would blot out ordinary words.
	const shortest = 6
	// Where one value starts another, the longer must be tried first.
	texts = slices.SortedFunc(slices.Values(texts), func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, text := range texts {
		if len(text) >= shortest {
			pairs = append(pairs, text, withheld)
		}
	}
	return strings.NewReplacer(pairs...).Replace
}

func withoutDetails(d *result.Drift) string {
	return fmt.Sprintf("%s: %s; the details are withheld, since the input marks a value as sensitive",
		d.AgentName, strings.ReplaceAll(string(d.Kind), "-", " "))
}
