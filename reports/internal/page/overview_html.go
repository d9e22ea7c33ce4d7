package page

import (
	"strings"

	g "maragu.dev/gomponents"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports/internal/view"
)

func (d *document) overviewSection() g.Node {
	status, tiles := text(completeness(d.Report)), "div.tiles"
	if len(d.Gaps) > 0 {
		status = link("a.flag", "gaps", completeness(d.Report))
	}
	if len(d.Agents) > 99 {
		tiles += ".large"
	}
	card := func(id string, body g.Node) g.Node { return el("section#"+id+".card", body) }
	return el("section#overview", attrs("aria-labelledby", "headline"),
		say("h1#headline", d.Overview.Headline),
		el("p.byline",
			el("span", text("Scanned "),
				el("time", attrs("datetime", display.Timestamp(d.Scan.StartedAt)), text(display.Moment(d.Scan.StartedAt)))),
			say("span", view.Extent(d.Report)),
			g.If(len(d.ToolServers) > 0, el("span.fleet-wide", link("a", "tool-servers", display.Count(len(d.ToolServers), "tool server")))),
			el("span.fleet-wide", link("a", "findings", display.Count(d.Findings.Total, "finding"))),
			el("span", status)),
		el(tiles, g.Map(d.Overview.Tiles, tile.html)),
		el("div.glance", card("worst", d.worst()), card("fix-first", d.fixFirst()), card("changed", d.whatChanged()),
			card("unseen", d.unseen())))
}

func (t tile) html() g.Node {
	name := string(t.Name)
	return el("a.tile."+name, attrs("href", "#agents", "data-band", name),
		say("span.figure", display.Number(t.Agents)),
		el("span.tile-name", say("span.mark", name), space,
			g.If(t.ToolServers > 0, g.Group{say("span.servers", "and ", display.Count(t.ToolServers, "tool server")), space}), g.If(t.Change != "",
				el("span.delta", attrs("title", "since the last scan"), text(t.Change), say("span.roomy", " since last scan")))),
		el("span.sub", text(figure(t.From), "–", figure(t.To), " · ", t.Advice),
			g.If(t.Overdue > 0, g.Group{text(" · "), say("strong", display.Number(t.Overdue), " overdue")})))
}

// item is an entry of a list on the first screen: a subject with a figure beside it, and lines under them.
func item(subject, shift g.Node, lines ...g.Node) g.Node {
	return el("li", el("div.line", el("span.subject", subject), space, el("span.shift", shift)), g.Group(lines))
}

// subject names an agent so that it cannot be taken for another of that name.
func (d *document) subject(agent, otherwise, account string) g.Node {
	a := d.byARN[agent]
	if a != nil {
		account = a.Account
	}
	return g.Group{
		d.agentLink(agent, otherwise),
		g.If(a != nil && a.Kind.Info().IsToolServer, tag("tool server")), g.If(a != nil && a.Excepted(), tag("excepted")),
		g.If(len(d.Scan.Accounts) > 1 && account != "", g.Group{space,
			el("span.where", attrs("title", d.accounts.full(account)), text(d.accounts.short(account)))}),
	}
}

func (d *document) worst() g.Node {
	o := &d.Overview
	if len(o.Worst) == 0 {
		return g.Group{heading("Worst agents", ""), say("p.empty", "None was found.")}
	}
	administrators := " " + view.MayBeAdministrator + "."
	if len(o.Administrators.Items) > 1 {
		administrators = " may be administrators."
	}
	return g.Group{
		el("header", say("h2", "Worst agents"),
			g.If(o.MoreSerious > 0, search(display.Number(o.MoreSerious)+" more high or critical", ""))),
		el("ol.items", g.Map(o.Worst, func(a *result.Agent) g.Node {
			score := g.Group{
				g.If(a.HasExcess(), say("span.roomy.excess", view.LeastPrivilegeScore(a), " with least privilege ")),
				say("strong", figure(a.BlastRadius.Score)), space, badge(a.BlastRadius.Band),
			}
			reach := "p.sentence"
			if a.Exposure.Widest() != "" {
				reach += ".exposed"
			}
			doubts := g.Group{g.If(!a.BlastRadius.Complete, tag("incomplete")), g.If(!a.StaleSince.IsZero(), tag("stale"))}
			return item(g.Group{d.subject(a.ARN, "", ""), doubts}, score,
				g.Map(firstOf(view.Reasons(a), 1).Items, func(reason string) g.Node { return say("p.sentence", brief(reason)) }),
				say(reach, whoReaches(&a.Exposure)))
		})),
		g.If(len(o.Open.Items) > 0, el("p.note", text("Open to the public: "), d.names(o.Open, openToThePublic), text("."))),
		g.If(len(o.Administrators.Items) > 0, el("p.note", text("By paths that could not be confirmed, "),
			d.names(o.Administrators, view.MayBeAdministrator), text(administrators))),
	}
}

// openToThePublic is what to search the table for. See mentions in scripts/table.js.
const openToThePublic = "open to the public"

// search links to the table, with only the rows that have these words.
func search(label, words string) g.Node {
	return el("a", attrs("href", "#agents", "data-search", words), text(label))
}

// names lists some agents, with a link to the search that finds them all.
func (d *document) names(agents part[*result.Agent], words string) g.Node {
	const longestName = 48
	var list g.Group
	for i, a := range agents.Items {
		list = append(list, g.If(i > 0, text(", ")), link("a", anchor(a.ARN), display.Cut(a.Name, longestName)))
	}
	return g.Group{list, g.If(agents.More > 0, g.Group{text(" and "), search(display.Number(agents.More)+" more", words)})}
}

func (d *document) fixFirst() g.Node {
	fixes := d.Overview.Fixes
	body := el("ol.items", g.Map(fixes.Items, func(fix result.Fix) g.Node {
		return item(d.subject(fix.Agent, fix.Agent, ""), say("strong", view.FixEffect(fix)),
			say("p.sentence", brief(fix.Summary)), fixSafety(fix))
	}))
	switch worst := d.Overview.Worst; {
	case len(fixes.Items) > 0:
	case len(worst) > 0 && isSerious(worst[0]) && len(d.FixNotes) > 0: // they say why there is none
		body = nil
	case len(worst) > 0 && isSerious(worst[0]):
		body = el("p.empty", text("The scan found no safe fix. "), say("code", "crawler fix AGENT"), text(" searches further."))
	default:
		body = say("p.empty", "No blast radius that was scored calls for urgent work.")
	}
	return g.Group{
		el("header", say("h2", "Fix first"),
			g.If(fixes.More > 0, el("span.sub", text(display.Number(fixes.More), " more in "), say("code", "crawler fix")))),
		body, g.Map(d.FixNotes, func(note string) g.Node { return el("p.note", attrs("title", note), text(firstSentences(note))) }),
	}
}

// firstSentences keeps the whole sentences that fit. What they leave out is in the agent's view.
func firstSentences(note string) string {
	cut := brief(note)
	if end := strings.LastIndex(cut, ". "); cut != note && end > 0 {
		return cut[:end+1]
	}
	return cut
}

func fixSafety(fix result.Fix) g.Node {
	selector, safety := "p.sentence", "keeps what it is known to need"
	switch {
	case fix.Safety == result.Unused:
		safety = "safe: all that it removes is unused"
	case fix.MayStop:
		selector, safety = "p.sentence.exposed", "may stop the agent: ask its owner first"
	case fix.Safety == "":
		safety = "its safety was not assessed"
	}
	if len(fix.AlsoAffects) > 0 {
		safety += "; also affects " + display.Count(len(fix.AlsoAffects), "other agent")
	}
	return el(selector, attrs("title", fix.SafetyReason), text(safety))
}

func (d *document) whatChanged() g.Node {
	title := say("h2", "Changed since the last scan")
	if len(d.Drift) == 0 {
		return g.Group{el("header", title), d.noChanges()}
	}
	label := display.Count(len(d.Drift), "change")
	if rest := len(d.Drift) - len(d.Overview.TopChanges.Items); rest > 0 {
		label = display.Count(rest, "more change")
	}
	return g.Group{
		el("header", title, link("a", "changes", label)),
		el("ul.items", g.Map(d.Overview.TopChanges.Items, func(change result.Drift) g.Node {
			return item(d.subject(change.Agent, view.DriftAgent(change), change.Account),
				g.Group{text(view.ScoreChange(change), " "), badge(change.Severity)},
				say("p.sentence", brief(view.ShortSummary(change))), sayIf("p", "By ", brief(authors(change))))
		})),
		sayIf("p.note", "Also ", view.NameFirstSeen(d.Report)),
	}
}

// authors names who made a change, without their accounts and the calls.
func authors(change result.Drift) string {
	var names []string
	seen := map[string]bool{}
	for _, by := range change.ChangedBy {
		name := by.Principal
		if parsed, ok := arn.Parse(name); ok {
			name = strings.TrimPrefix(parsed.Resource, "assumed-")
		}
		if by.SourceIdentity != "" {
			name += " for " + by.SourceIdentity
		}
		if !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return display.Some(names, 2)
}

func (d *document) noChanges() g.Node {
	switch {
	case d.Scan.Previous == "":
		return say("p.empty", "This is the first scan. It is the baseline for the next.")
	case view.NameFirstSeen(d.Report) != "":
		return say("p.empty", "No change among the agents that both scans read; ", view.NameFirstSeen(d.Report), ".")
	case len(d.Gaps) > 0:
		return say("p.empty", "No change among the agents that were read. What could not be read may have changed.")
	case d.Scan.IsRescan():
		return say("p.empty", "No change in the accounts that were read again. The others were not looked at.")
	}
	return say("p.empty", "No agent can do more or less than it could before.")
}

func (d *document) unseen() g.Node {
	c := &d.Coverage
	groups := firstOf(c.Gaps, glanceItems-min(len(c.Unread), 1))
	unread := lists.Map(c.Unread, d.accounts.full)
	gaps := g.Map(groups.Items, func(group gapGroup) g.Node {
		count := display.Count(len(group.Gaps), "gap")
		if where := group.Where(); where != "" {
			count += " in " + where
		}
		if reasons := group.AcceptedReasons(); len(reasons) > 0 {
			count += ": " + display.Some(reasons, 1)
		}
		return item(say("code.name", group.Title()), g.If(group.Accepted, tag("accepted")), say("p", brief(count)))
	})
	label := display.Count(len(d.Gaps), "gap")
	if groups.More > 0 {
		label += ", with " + display.Count(groups.More, "more cause")
	}
	notGranted, candidates := len(d.Scan.NotGranted), len(d.Candidates)
	return g.Group{
		el("header", say("h2", "Could not be seen"), g.If(len(d.Gaps) > 0, link("a", "gaps", label))),
		el("ul.items",
			g.If(len(unread) > 0, item(say("span.name", display.Count(len(unread), "account"), " not read"), nil,
				say("p", brief(display.Some(unread, glanceItems))))),
			gaps,
			g.If(len(gaps) == 0, item(say("span.name", "No gaps"), nil, say("p", d.noGaps()))),
			g.If(len(c.Unknowns)+notGranted+candidates > 0, el("li", el("ul.plain.unknowns",
				g.If(notGranted > 0, el("li", link("a", "limits", display.Count(notGranted, "optional read")+" not granted"))),
				g.If(candidates > 0, el("li", link("a", "candidates", display.Count(candidates, "possible agent")+" not scored"))),
				bullets(c.Unknowns))))),
	}
}

func (d *document) noGaps() string {
	if len(d.Scan.NotGranted) > 0 {
		return "Every read that the scan requires succeeded."
	}
	return "Every read that the scan made succeeded."
}

func bullets(lines []string) g.Node {
	return g.Map(lines, func(line string) g.Node { return say("li", line) })
}
