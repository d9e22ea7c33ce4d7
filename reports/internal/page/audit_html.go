package page

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/reports/internal/view"
)

func (d *document) auditSection() g.Node {
	card := func(id, title string, body g.Node) g.Node { return el("section"+id+".card", say("h3", title), body) }
	return el("section#audit.section",
		heading("Audit record", "what this report rests on, and what it leaves out"),
		el("div.pair", card("", "The scan", d.provenance()), card("#limits", "Not covered", d.limits())),
		card("#coverage", "Coverage", d.coverageTable()),
		card("#gaps", "Gaps", d.gapsTable()),
		card("#exceptions", "Exceptions", d.exceptionsTable()),
		card("#guesses", "Classifications that are guesses", d.Audit.guessesTable()),
		card("#owasp", "Findings by OWASP item", owaspTable(d.Findings.OWASP)),
		card("#standards", "Rules and inventory by standard", d.standardsTables()),
		card("#method", "The method in brief", methodInBrief))
}

func fact(name string, value ...g.Node) g.Node { return g.Group{say("dt", name), el("dd", value...)} }

func (d *document) provenance() g.Node {
	scan, digest := &d.Scan, text("None: this scan was not stored")
	if scan.Digest != "" {
		digest = g.Group{say("code", scan.Digest), space,
			el("span.sub", say("code", "crawler db verify"), text(" checks it against the store"))}
	}
	return el("dl.facts",
		fact("Scan", text(scan.ID, ". ", completeness(d.Report))),
		fact("Run by", say("code", scan.Caller)),
		fact("Started", text(display.Timestamp(scan.StartedAt))),
		fact("Finished", text(display.Timestamp(scan.FinishedAt))),
		fact("Versions", text("crawler ", scan.CrawlerVersion, ", method ", scan.MethodVersion)),
		fact("AWS calls", text(display.Number(scan.Usage.Calls), ", of which ", display.Number(scan.Usage.Throttled), " throttled")),
		fact("History", text(display.Count(d.Audit.Scans, "scan"), " since ", d.Audit.Since)),
		fact("Missed nights", d.missedNights()),
		fact("Digest", digest))
}

func (d *document) missedNights() g.Node {
	if d.Scan.Schedule == "" {
		return text("No schedule is set")
	}
	runs := g.Map(d.Audit.Missed.Items, func(run view.Missed) g.Node {
		return el("div", text(display.Moment(run.First)),
			g.If(run.Count > 1, text(" to ", display.Moment(run.Last), " (", display.Count(run.Count, "scan"), ")")))
	})
	return g.Group{runs, g.If(len(runs) == 0, text("None ")), d.Audit.Missed.more(),
		el("span.sub", text("by the schedule "), say("code", d.Scan.Schedule))}
}

func (d *document) limits() g.Node {
	return el("ul.bullets",
		g.Map(view.NotGranted(&d.Scan), func(unseen string) g.Node { return el("li", text(unseen), tag("not granted")) }),
		bullets(d.Scan.Limits), say("li", "Only the accounts and regions that Coverage lists as read were scanned."))
}

func (d *document) coverageTable() g.Node {
	accounts := firstOf(d.Coverage.Accounts, listedAccounts)
	titles := g.Group{columns("Account", "Read", "Regions", "Service control policies"), column("th.num", "Agents")}
	return g.Group{scrolling("div.scroll.tall", "Accounts covered", titles, g.Map(accounts.Items, func(a account) g.Node {
		agents, read := display.Number(a.Agents), text(a.howRead(&d.Scan))
		if a.NeverRead {
			a.SCPs = ""
		}
		if a.Unread {
			read = el("span.exposed", read)
			if a.Agents == 0 {
				agents = "unknown"
			}
		}
		return el("tr", rowHeader("th", say("span.tight", a.ID), space, say("span.sub", a.Name)), el("td", read),
			say("td", strings.Join(a.Regions, ", ")), say("td", cmp.Or(scpStatusWords[a.SCPs], "Not read")), say("td.num", agents))
	})), accounts.more()}
}

func columns(titles ...string) g.Node {
	return g.Map(titles, func(title string) g.Node { return column("th", title) })
}

func (d *document) gapsTable() g.Node {
	if len(d.Gaps) == 0 {
		return say("p.empty", "None. ", d.noGaps())
	}
	return g.Group{
		say("p.sub", "What could not be read is never taken for “nothing there”. It is filled in from an earlier scan and ",
			"marked stale, or the score is marked incomplete. Agents that no scan has read are missing."),
		scrolling("div.scroll.tall", "Gaps", g.Group{columns("Permission needed", "Where", "What happened")},
			g.Map(d.Coverage.Gaps, d.gapRows)),
	}
}

func (d *document) gapRows(group gapGroup) g.Node {
	rows := g.Map(group.Shown.Items, func(gap snapshot.Gap) g.Node {
		return el("tr", rowHeader("th", say("code", group.Title()), g.If(gap.Accepted, tag("accepted"))),
			el("td", text(d.accounts.full(gap.Account), " "), say("span.sub", gap.Region)),
			el("td", text(gap.Message), g.If(gap.Resource != "", g.Group{space, el("span.sub", say("code", gap.Resource))}),
				sayIf("p", "Accepted because: ", gap.AcceptedReason)))
	})
	return g.Group{rows, g.If(group.Shown.More > 0, el("tr", el("td", attrs("colspan", "3"), group.Shown.more())))}
}

func (d *document) exceptionsTable() g.Node {
	exceptions := d.Audit.Exceptions
	accepted := len(lists.Where(d.Gaps, func(gap snapshot.Gap) bool { return gap.Accepted }))
	gaps := g.If(accepted > 0, el("p.note", text("The config accepts "), link("a", "gaps", display.Count(accepted, "gap")),
		text(", and so the risk of what is not read there.")))
	if len(exceptions.Items) == 0 {
		return g.Group{say("p.empty", "None for an agent or a finding."), gaps}
	}
	return g.Group{
		say("p.sub", "An exception accepts a risk until it expires. It changes no score."),
		scrolling("div.scroll.tall", "Exceptions", g.Group{columns("Covers", "Reason", "Approver", "Expires", "Status")},
			g.Map(exceptions.Items, func(e exception) g.Node {
				return el("tr",
					rowHeader("th", el("ul", g.Map(e.Covers.Items, d.covered)), e.Covers.more(),
						say("span.sub", "In the config: ", strings.TrimSpace(e.Agent+" "+e.Finding))),
					say("td", e.Reason), say("td", e.Approver), say("td.tight", display.Date(e.Expires)),
					el("td", say("span.tag."+string(e.Status), string(e.Status))))
			})),
		exceptions.more(), gaps,
	}
}

func (d *document) covered(c covered) g.Node {
	subject, what := link("a.name", "cards", c.Subject()), "its blast radius"
	if c.Agent != nil {
		subject = g.Group{d.agentLink(c.Agent.ARN, ""), text(" in ", d.accounts.full(c.Agent.Account), " ", c.Agent.Region)}
	}
	if c.Finding.Finding != nil {
		what = c.Rule + ", " + view.Rule(c.Finding).Title
	}
	return el("li", subject, text(": ", what), g.If(c.Outgrown, tag("outgrown")))
}

func (a *audit) guessesTable() g.Node {
	guesses, unclassified := a.Guesses, a.Unclassified
	rows := g.Map(slices.Concat(guesses.Items, unclassified.Items), func(guessed guess) g.Node {
		return el("tr", el("td", say("code", guessed.Subject)), say("td", cmp.Or(guessed.TakenAs, "unclassified")),
			say("td.num", display.Number(guessed.Agents)))
	})
	if len(rows) == 0 && a.Unnamed == "" {
		return say("p.empty", "None. No score rests on a guess from a name.")
	}
	columns := g.Group{column("th", "Resource or action"), column("th", "Taken as"), column("th.num", "Agents and tool servers")}
	return g.Group{
		el("p.sub", text("These rest on a name alone, or on nothing. A "), say("code", "data-classification"),
			text(" tag or a rule in the config settles what a store holds; "), say("code", "crawler classify"),
			text(" drafts the rules.")),
		scrolling("div.scroll.tall", "Guesses", columns, rows), guesses.more(), unclassified.more(),
		g.If(a.Unnamed != "", el("p.note", text("More such stores than are named here are in reach of ", a.Unnamed, ". "),
			say("code", "crawler classify"), text(" lists them all."))),
	}
}

func owaspTable(items []owaspItem) g.Node {
	if len(items) == 0 {
		return say("p.empty", "None.")
	}
	columns := g.Group{column("th", "Item"), column("th", "Rules"),
		g.Map([]string{"Critical", "High", "Medium", "Low", "All"}, func(title string) g.Node { return column("th.num", title) })}
	count := func(n int) g.Node {
		if n == 0 {
			return say("td.num.faint", "0")
		}
		return say("td.num", display.Number(n))
	}
	return g.Group{
		say("p.sub", "From the Top 10 for LLM Applications (LLM) and for Agentic Applications (ASI). A finding can count ",
			"under several items, and a high or critical blast radius counts as one (BR02, BR01). The mapping is an aid to review, and does not cover either list in full."),
		scrolling("div.scroll", "Findings by OWASP item", columns, g.Map(items, func(item owaspItem) g.Node {
			return el("tr", rowHeader("th", say("span.id", item.ID), text(" ", item.Name)), say("td", strings.Join(item.Rules, ", ")),
				g.Map(item.Counts[:], count), el("td.num", say("strong", display.Number(item.Total))))
		})),
	}
}

var methodInBrief = el("div.pair.prose",
	el("div",
		el("p", say("strong", "Blast radius"), text(" (0–100) is how bad a takeover would be. It is worked out from effective ",
			"permissions: what policies grant, within permissions boundaries and service control policies, to the agent’s role ",
			"and to each role that it reaches through tools, other agents or escalation. It adds up four dimensions:")),
		el("dl.facts",
			fact("Data sensitivity", text("0–30: the worst data it can read")),
			fact("System impact", text("0–30: the worst change it can make")),
			fact("Financial impact", text("0–25: the most that one run can cost")),
			fact("Operational reach", text("0–15: how often it runs, or how much it calls")))),
	el("div",
		el("p", say("strong", "Prompt risk"), text(" (0–100) is how easy the agent’s own instruction and tools make a takeover. ",
			"Where AWS does not show the prompt it is “not assessed”, never 0. "), say("strong", "Posture and card findings"),
			text(" carry no points. The results are never added together.")),
		say("p", "The dimensions, their ranges and the bands are those of version 1.0 of Amajoni’s Blast Radius Score; the points ",
			"within each range are the crawler’s own. The scores rank agents for attention. They have not been validated ",
			"against incidents or red-team estimates.")))
