package scoring

import (
	"slices"
	"time"

	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/actions"
	"agentcrawler/internal/permissions/evidence"
	"agentcrawler/internal/permissions/reach"
)

// limits are the most that an unknown could add up to in each dimension.
type limits struct{ data, system, money, reach int }

var (
	anything      = limits{maxData, maxSystem, maxMoney, maxReach}
	anyData       = limits{data: maxData}
	anyStore      = limits{data: maxData, system: deletesProduction.points + 2}
	anotherSystem = limits{data: maxData, system: maxSystem - 1, money: paysFreely.points}
)

// unknown is something that could not be read or looked into. It raises the ceiling, and makes the score incomplete if a read failed.
type unknown struct {
	step   *reach.Step
	what   string
	allows limits
	failed bool
}

// unknowns is all that an assessment does not know.
type unknowns struct {
	ceiling    limits
	incomplete bool
	listed     []unknown
	staleSince time.Time
	// definitionsStaleSince is the part of staleSince that holds even where the reach is only possible.
	definitionsStaleSince time.Time
	gaps                  []snapshot.Gap // for what was read and not understood, which no collector reports
}

const unknownsListed = 8

func (u *unknowns) addUnknown(next unknown) {
	if u.lists(next) {
		u.listed = append(u.listed, next)
	}
	u.raise(next.allows)
	u.incomplete = u.incomplete || next.failed
}

// lists reports whether an unknown is worth showing. The first failure always is, since it makes the score incomplete.
func (u *unknowns) lists(next unknown) bool {
	room := len(u.listed) < unknownsListed || next.failed && !u.incomplete
	return room && !slices.ContainsFunc(u.listed, func(old unknown) bool { return old.what == next.what })
}

func (u *unknowns) raise(to limits) {
	c := u.ceiling
	u.ceiling = limits{max(c.data, to.data), max(c.system, to.system), max(c.money, to.money), max(c.reach, to.reach)}
}

func (u *unknowns) noteStale(since time.Time) { u.staleSince = earliest(u.staleSince, since) }

// earliest ignores a zero time, which stands for a fact that is not stale.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func (a *assessment) roleUnknowns(role reach.ReachedRole) {
	id, summary, counts := role.Identity, role.Identity.Summary(), role.Mode >= reach.DataOnly
	name := func() string { return role.Kind + " " + id.Name }
	for _, flaw := range id.Flaws {
		u := unknown{step: role.Step, what: flaw.Message, failed: counts}
		if flaw.Hides {
			u.what, u.allows = name()+": "+flaw.Message, anything
		}
		a.addUnknown(u)
		if flaw.Unparsed && counts {
			a.gaps = append(a.gaps, snapshot.Gap{
				Account: id.Account, Collector: snapshot.CollectorIAM, Resource: id.ARN, Message: name() + ": " + flaw.Message,
			})
		}
	}
	for _, kind := range summary.Blind {
		allows := anything
		if kind.HoldsData() {
			allows = anyStore
		}
		a.addUnknown(unknown{role.Step, "a wildcard covers any " + kind.Noun + ", and they could not all be listed", allows, counts})
	}
	for _, use := range summary.Effects {
		if use.Effect == actions.OpensSystem {
			a.addUnknown(unknown{role.Step, use.Action.Name + " leads where IAM does not say what is allowed", anotherSystem, false})
		}
	}
	if account := a.world.Account(id.Account); account != nil && counts {
		a.noteStale(account.StaleSince)
		for _, policyARN := range id.Policies.Attached {
			if policy := a.world.Policy(policyARN); policy != nil {
				a.noteStale(policy.StaleSince)
			}
		}
	}
}

func (a *assessment) targetUnknowns(t *access.Target, c claim) {
	if t.Unread == "" && t.Meta != nil && t.Meta.StaleSince.IsZero() {
		return
	}
	counts := c.mode() >= reach.DataOnly
	if counts && t.Meta != nil {
		a.noteStale(t.Meta.StaleSince)
	}
	if t.Unread == "" {
		return
	}
	a.addUnknown(unknown{c.path(), t.Label() + ": " + t.Unread, anyData, counts})
	if len(t.Meta.Unread) == 0 && counts {
		a.gaps = append(a.gaps, snapshot.Gap{
			Account: t.Account, Region: t.Region, Collector: t.Meta.Collector, Resource: t.ARN, Message: t.Label() + ": " + t.Unread,
		})
	}
}

func (a *assessment) outsideUnknown(toolset reach.ReachedToolset) {
	a.addUnknown(unknown{toolset.Step, "tool " + toolset.Toolset.Name + " runs outside IAM, with rights that cannot be read", anotherSystem, false})
}

func (a *assessment) reachUnknowns() {
	for _, unseen := range a.reach.Unseen {
		failed := unseen.Failed && unseen.Mode >= reach.DataOnly
		a.addUnknown(unknown{unseen.Step, unseen.Kind + " " + unseen.Name + ": " + unseen.Why, anything, failed})
	}
	for _, fact := range a.reach.Facts {
		a.definitionsStaleSince = earliest(a.definitionsStaleSince, fact.StaleSince)
	}
	a.noteStale(a.definitionsStaleSince)
	for _, toolset := range a.reach.Toolsets {
		if toolset.Toolset.Hidden != "" && toolset.Toolset.Executor != snapshot.ByOutside {
			what := "the tools of " + toolset.Toolset.Name + " are unknown: " + toolset.Toolset.Hidden
			a.addUnknown(unknown{step: toolset.Step, what: what, allows: limits{money: paysFreely.points}})
		}
	}
}

// agentUnknowns adds what is unknown about the agent as a whole.
func (a *assessment) agentUnknowns() {
	agent := a.reach.Agent
	if volume := a.volumes[agent.ARN]; volume != nil {
		if a.noteStale(volume.StaleSince); volume.Lacks(snapshot.PartDefinition) {
			a.addUnknown(unknown{what: "only a part of its call volume could be read", allows: limits{reach: maxReach}, failed: true})
		}
	} else {
		failed := a.world.Failed(agent.Account, agent.Region, snapshot.CollectorCloudWatch) && agent.Kind.Info().Metrics != ""
		a.addUnknown(unknown{what: "its call volume is unknown", allows: limits{reach: maxReach}, failed: failed})
	}
	if claims := a.worst.claims[readsUnclassified]; len(claims) > 0 {
		what := claims[0].resource().Label() + " is unclassified and could hold anything"
		a.addUnknown(unknown{step: claims[0].path(), what: what, allows: anyData})
	}
}

// setCeiling sets the ceiling, and says what stands between it and the score.
func (a *assessment) setCeiling(b *result.BlastRadius) {
	sure := limits{b.DataSensitivity.Score, b.SystemImpact.Score, b.FinancialImpact.Score, b.OperationalReach.Score}
	possible := limits{a.worst.data(), a.worst.system(), a.worst.money(), fanOutPoints(len(a.worst.downstream.keys))}
	b.Complete = !a.incomplete
	b.MayBeAdministrator = a.worst.has(administers) && !a.sure.has(administers)
	b.Ceiling = max(sure.data, possible.data, a.ceiling.data) + max(sure.system, possible.system, a.ceiling.system) +
		max(sure.money, possible.money, a.ceiling.money) + max(sure.reach, possible.reach, a.ceiling.reach)

	b.Unknowns = []result.Evidence{}
	for _, u := range a.listed {
		raises := u.allows.data > sure.data || u.allows.system > sure.system || u.allows.money > sure.money ||
			u.allows.reach > sure.reach
		switch {
		case !raises && !u.failed:
		case u.step == nil:
			b.Unknowns = append(b.Unknowns, result.Evidence{Summary: u.what})
		default:
			b.Unknowns = append(b.Unknowns, evidence.At(u.step, u.what))
		}
	}
	a.listPossible(b, dataRows, possible.data > sure.data)
	a.listPossible(b, systemRows, possible.system > sure.system || possible.reach > max(sure.reach, a.ceiling.reach))
	a.listPossible(b, moneyRows, possible.money > sure.money)
}

// listPossible shows the worst row that applies only if a path that could not be confirmed is real.
func (a *assessment) listPossible(b *result.BlastRadius, rows []*row, raises bool) {
	if !raises {
		return
	}
	for _, r := range rows {
		if a.worst.has(r) && !a.sure.has(r) {
			e := a.worst.claims[r][0].evidence(r)
			e.Summary, e.Administrator = "a possible path: "+e.Summary, r == administers
			// An administrator is the worst row of two dimensions.
			if !slices.ContainsFunc(b.Unknowns, func(listed result.Evidence) bool { return listed.Summary == e.Summary }) {
				b.Unknowns = append(b.Unknowns, e)
			}
			return
		}
	}
}
