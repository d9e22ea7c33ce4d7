// Package evidence puts permissions into words.
package evidence

import (
	"strconv"
	"strings"

	"agentcrawler/internal/model/result"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/actions"
	"agentcrawler/internal/permissions/iam"
	"agentcrawler/internal/permissions/reach"
)

// verbs are tried in order, the gravest first.
var verbs = []struct {
	effect actions.Effect
	verb   string
}{
	{actions.DeletesData, "delete from"},
	{actions.ReadsData | actions.ExposesCredentials, "read"},
	{actions.WritesData, "write to"},
	{actions.Assumes, "assume"},
	{actions.Sends, "send through"},
	{actions.Invokes, "invoke"},
}

// Phrase completes "can ...": "read table orders", or "call iam:PassRole on *".
func Phrase(p *access.Permission) string {
	if p.Target != nil && !p.Target.Unnamed {
		if p.Target.Kind == access.Other && p.Action.Effects.Has(actions.ExposesCredentials) {
			return "get credentials for " + Object(p)
		}
		for _, v := range verbs {
			if p.Action.Effects.Has(v.effect) {
				return v.verb + " " + Object(p)
			}
		}
		if p.Target.Kind == access.Image {
			return "pull " + Object(p)
		}
	}
	if resource := p.Resource(); resource != "" && resource != "*" {
		return "call " + p.Action.Name + " on " + resource
	}
	return "call " + p.Action.Name
}

// Object names a permission's target, with the keys that it is held to or the agent that it is a part of.
func Object(p *access.Permission) string {
	const shown = 3
	switch t, prefixes := p.Target, p.Prefixes(); {
	case len(prefixes) > shown:
		return t.Label() + " under " + strings.Join(prefixes[:shown], ", ") + " and " + strconv.Itoa(len(prefixes)-shown) + " more"
	case len(prefixes) > 0:
		return t.Label() + " under " + strings.Join(prefixes, ", ")
	case t.Kind == access.KnowledgeBase && !p.Action.Effects.Has(actions.WritesData):
	case len(t.Agents) == 1:
		return t.Label() + " of agent " + t.Agents[0].Name
	case len(t.Agents) > 1:
		return t.Label() + " of " + strconv.Itoa(len(t.Agents)) + " agents"
	}
	return p.Target.Label()
}

// Of returns the evidence for a permission that is reached at a step, which may be nil.
func Of(step *reach.Step, p *access.Permission) result.Evidence {
	e := result.Evidence{
		Summary: "can " + Phrase(p), Action: p.Action.Name, Resource: p.Resource(), Role: p.Holder.ARN,
		Policy: p.Holder.World().PolicyName(p.By.Source), Path: step.Path(), Guessed: p.Action.Unlisted,
	}
	if p.By.Statement != nil {
		e.Statement = p.By.Statement.Label()
	}
	if p.Outcome == iam.Conditional {
		e.Condition = strings.Join(p.Conditions, "; ")
	}
	if p.Target != nil && p.Target.Kind.HoldsData() && access.DataEffects(p.Action) != 0 {
		Classify(&e, p.Target)
	}
	return e
}

// At returns evidence that rests on a path. The last permission on the path, if any, is cited.
func At(step *reach.Step, summary string) result.Evidence {
	e := result.Evidence{Path: step.Path()}
	if step.Via != nil {
		e = Of(step, step.Via)
	}
	e.Summary = summary
	return e
}

// Classify adds what a target holds, and why it is thought to.
func Classify(e *result.Evidence, t *access.Target) {
	v := t.Classification()
	e.Class, e.ClassedBy, e.Guessed = v.Label(), v.Reason, e.Guessed || v.Guessed()
	if t.Meta == nil && !t.Unnamed && len(t.Agents) == 0 {
		e.ClassedBy += "; it is named in a policy but was not inventoried"
	}
}

// Conditions adds to the evidence what is still open on the hops that lead to it.
func Conditions(e *result.Evidence, step *reach.Step) {
	for ; step != nil; step = step.From {
		if step.Via == nil || step.Via.Outcome != iam.Conditional {
			continue
		}
		if condition := strings.Join(step.Via.Conditions, "; "); !strings.Contains(e.Condition, condition) {
			e.Condition = strings.TrimPrefix(e.Condition+"; "+condition, "; ")
		}
	}
}

// Obstacle names what blocks a permission: "SCP deny-s3, statement NoReads" or "the boundary, which does not allow it".
func Obstacle(p *access.Permission) string {
	b := p.Blocked
	name := strings.TrimSpace(b.Layer.String() + " " + p.Holder.World().PolicyName(b.Source))
	if b.Layer == iam.ResourceLayer && b.Source != "" {
		name = "the " + b.Source
	}
	if b.Statement != nil {
		return name + ", which denies it in statement " + b.Statement.Label()
	}
	if account := p.Holder.World().Account(p.Holder.Account); b.Layer == iam.SCPLayer && account != nil && b.Level < len(account.Levels) {
		return "the SCPs on " + account.Levels[b.Level].ID + ", which do not allow it"
	}
	return name + ", which does not allow it"
}
