package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"agentcrawler/internal/analysis/query"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
)

func newWhoCanCommand(a *app) *cobra.Command {
	var options questionOptions
	cmd := &cobra.Command{
		Use:   "who-can ACTION [RESOURCE]",
		Short: "List the agents that can do something, and through what",
		Long: "Who-can lists the agents and tool servers that can use an IAM action, through any tool or role that they\n" +
			"reach. ACTION may hold wildcards.\nRESOURCE is an ARN, a pattern of ARNs or a name; without one, any resource counts.",
		Example: "  crawler who-can iam:PassRole\n  crawler who-can dynamodb:GetItem payment-cards --db demo/crawler.db",
		Args:    argCount(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runWhoCan(cmd.Context(), args[0], append(args, "")[1], options)
		},
	}
	options.register(cmd)
	return cmd
}

func (a *app) runWhoCan(ctx context.Context, action, resource string, options questionOptions) error {
	report, scorer, err := a.storedScan(ctx, options.scan)
	if err != nil {
		return err
	}
	holders, err := query.WhoCan(scorer.Explorer(), action, resource)
	if err != nil {
		return usageError{err}
	}
	holders.NotSeen = report.NotRead()
	if holders.Warning != "" {
		a.notef("warning: %s", holders.Warning)
	}
	err = a.print(options.format, holders, func(p *display.Printer) { printHolders(p, holders) })
	return cmp.Or(err, outcome(false, holders.Incomplete))
}

func printHolders(p *display.Printer, h *query.Holders) {
	what := h.Action
	if h.Resource != "" {
		what += " on " + h.Resource
	}
	p.Linef(0, "%s can use %s.", cmp.Or(result.CountScored(len(h.Agents), len(h.ToolServers)), "No agent"), what)
	list := func(agents, servers []query.Holder) {
		for i, holder := range slices.Concat(agents, servers) {
			p.Headingf("%s%s (%s)", pickWord(i < len(agents), "", "tool server "), holder.Name, holder.Account)
			for _, e := range holder.Through {
				p.Linef(2, "%s", e.Summary)
				printEvidence(p, 4, e)
			}
			if holder.MoreWays {
				p.Linef(2, "and maybe in further ways: name a resource, or one action, to see them")
			}
		}
	}
	list(h.Agents, h.ToolServers)
	if agents, servers := len(h.Possibly), len(h.PossiblyToolServers); agents+servers > 0 {
		p.Headingf("%s possibly can, by a path that is not confirmed or a role that was not read:", result.CountScored(agents, servers))
		list(h.Possibly, h.PossiblyToolServers)
	}
	if len(h.NotSeen) > 0 {
		p.Line()
		printNotSeen(p, h.NotSeen)
	}
}
