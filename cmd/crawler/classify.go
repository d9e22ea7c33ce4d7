package main

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agentcrawler/internal/analysis/query"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
)

func newClassifyCommand(a *app) *cobra.Command {
	var options questionOptions
	var guesses bool
	cmd := &cobra.Command{
		Use:   "classify",
		Short: "List unclassified stores as config rules ready to fill in",
		Long: "Classify lists the stores that agents and tool servers reach and that no rule, tag or name classifies,\n" +
			"backups and exports first. Fill in the classes and add the rules to your config.",
		Example: "  crawler classify > classes.yaml\n  crawler classify --guesses --db demo/crawler.db",
		Args:    noArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runClassify(cmd.Context(), guesses, options) },
	}
	options.register(cmd)
	cmd.Flags().BoolVar(&guesses, "guesses", false, "also list the stores whose class is a guess from their name")
	return cmd
}

// toClassify is what classify prints.
type toClassify struct {
	Stores []query.Store `json:"stores"`
	// DeployAssets counts the buckets of deployment tools that are left out.
	DeployAssets int      `json:"deploy_assets_left_out,omitempty"`
	NotSeen      []string `json:"not_seen,omitempty"`
}

func (a *app) runClassify(ctx context.Context, guesses bool, options questionOptions) error {
	report, scorer, err := a.storedScan(ctx, options.scan)
	if err != nil {
		return err
	}
	stores := query.Unclassified(scorer.Explorer(), guesses)
	found := toClassify{DeployAssets: len(stores), NotSeen: report.NotRead()}
	found.Stores = slices.DeleteFunc(stores, func(s query.Store) bool { return s.DeployAssets && !guesses })
	found.DeployAssets -= len(found.Stores)
	return a.print(options.format, found, func(p *display.Printer) { printClassRules(p, &found) })
}

// printClassRules prints stores as a part of the config, valid as it stands.
func printClassRules(p *display.Printer, found *toClassify) {
	if len(found.NotSeen) > 0 {
		p.Linef(0, "# %s", notSeenNote(found.NotSeen))
	}
	other := ""
	if n := found.DeployAssets; n > 0 {
		p.Linef(0, "# Left out: %s in which deployment tools keep code and templates. --guesses lists them.", display.Count(n, "bucket"))
		other = "other "
	}
	if len(found.Stores) == 0 {
		p.Linef(0, "# Every %sstore that an agent reaches has a class.", other)
		return
	}
	p.Linef(0, "# Fill in each class and add these rules to your config. Start at the top: those stores matter most.")
	p.Linef(0, "# Classes: public, operational, internal, financial, pii, financial-account, identity, health,")
	p.Linef(0, "# credentials, payment-card. An arn may hold * to cover many stores; an empty class changes nothing.")
	p.Linef(0, "classification:")
	for _, store := range found.Stores {
		names := slices.Concat(store.Agents, store.ToolServers)
		who := strings.Join(names, ", ")
		if more := store.Count + store.ToolServerCount - len(names); more > 0 {
			who += " and " + display.Number(more) + " more"
		}
		guess := make([]string, len(store.Guess))
		for i, class := range store.Guess {
			guess[i] = string(class)
		}
		p.Linef(2, "# %s, reached by %s: %s", store.Label, result.CountScored(store.Count, store.ToolServerCount), who)
		p.Linef(2, "- arn: %s", strconv.Quote(store.ARN))
		p.Linef(4, "class: [%s]", strings.Join(guess, ", "))
	}
}
