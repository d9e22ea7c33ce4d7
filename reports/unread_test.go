package reports_test

import (
	"bytes"
	"testing"

	"agentcrawler/internal/app/scan"
	"agentcrawler/internal/dev/generate"
	"agentcrawler/internal/dev/simtest"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports"
)

func TestHTMLSaysThatAnAcceptedAccountWasNotRead(t *testing.T) {
	world, refusing := generate.World(generate.Size{Seed: 1, Accounts: 2, Agents: 4, Stores: 4}), generate.AccountID(1)
	cfg := config.Default()
	cfg.Organization.Enabled, cfg.Organization.Exclude = true, []string{generate.Management}
	cfg.AcceptedGaps = []config.AcceptedGap{{Account: refusing, Reason: "it is being closed"}}
	whole := scan.Evaluate(simtest.Collect(t, simtest.Serve(world), cfg), scan.Result{}, cfg)
	whole.Report.Scan.ID = "000001"
	world.Accounts[refusing].Refuses = true
	for want, previous := range map[string]scan.Result{
		"Not read: its agents are unknown":          {},
		"No change among the agents that were read": whole,
	} {
		report := scan.Evaluate(simtest.Collect(t, simtest.Serve(world), cfg), previous, cfg).Report
		mustContain(t, render(t, reports.Text, report, result.Past{}, ""), "1 of 2 accounts read")
		page := render(t, reports.HTML, report, result.Past{}, "")
		mustContain(t, page, want, "Partial scan", "1 of 2 accounts read", "Accepted because: it is being closed")
		if bytes.Contains(page, []byte("Complete scan")) {
			t.Error("the page calls the scan complete")
		}
	}
}

func TestAnAgentThatCouldNotBeSeenBeforeIsNamed(t *testing.T) {
	world, cfg := generate.World(generate.Size{Seed: 1, Accounts: 2, Agents: 4, Stores: 4}), config.Default()
	cfg.Organization.Enabled, cfg.Organization.Exclude = true, []string{generate.Management}
	var last scan.Result
	for night := range 3 {
		world.Accounts[generate.AccountID(1)].Refuses = night == 0
		last = scan.Evaluate(simtest.Collect(t, simtest.Serve(world), cfg), last, cfg)
		last.Report.Scan.ID = "000001"
		for agent := range last.Report.Scored() {
			if want := night == 1 && agent.Account == generate.AccountID(1); agent.FirstSeen != want {
				t.Errorf("night %d: %s is first seen: %t", night, agent.Name, agent.FirstSeen)
			}
		}
		for _, format := range []string{reports.Text, reports.HTML} {
			if named := bytes.Contains(render(t, format, last.Report, result.Past{}, ""), []byte("not compared")); named != (night == 1) {
				t.Errorf("night %d: %s names any: %t", night, format, named)
			}
			if changed := *last.Report; night == 1 {
				changed.Drift = []result.Drift{{Kind: result.PromptChanged, Agent: changed.Agents[0].ARN}}
				mustContain(t, render(t, format, &changed, result.Past{}, ""), "not compared")
			}
		}
	}
}
