package reports_test

import (
	"bytes"
	"strings"
	"testing"

	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/reports"
)

// quietScan read everything, and found no finding and no change.
func quietScan() *result.Report {
	report := emptyReport()
	report.Scan.Complete, report.Scan.Previous, report.Gaps = true, "000001", nil
	report.Scan.Accounts = []result.Account{{ID: "111122223333"}}
	report.Agents = []result.Agent{{ARN: "arn:aws:bedrock:us-east-1:111122223333:agent/A", Name: "desk", Account: "111122223333", Kind: snapshot.BedrockAgent}}
	return report
}

func TestEveryFormatSaysWhatWasNotSeen(t *testing.T) {
	for want, leaveOut := range map[string]func(*result.Report){
		"444455556666": func(r *result.Report) {
			r.Gaps = []snapshot.Gap{{Account: "444455556666", Collector: snapshot.CollectorAccount, Message: "denied", Accepted: true}}
		},
		"ecs:ListClusters": func(r *result.Report) {
			r.Scan.NotGranted = []snapshot.NotGranted{{Action: "ecs:ListClusters", So: "agents on ECS are not found"}}
		},
		"the zip is too large": func(r *result.Report) { r.Agents[0].CodeNotes = []string{"the zip is too large"} },
	} {
		for _, format := range []string{reports.Text, reports.JSON, reports.CSV, reports.SARIF, reports.OCSF, reports.CycloneDX} {
			report := quietScan()
			if bytes.Contains(render(t, format, report, result.Past{}, ""), []byte(want)) {
				t.Fatalf("%s says %q of a whole scan", format, want)
			}
			leaveOut(report)
			if !bytes.Contains(render(t, format, report, result.Past{}, ""), []byte(want)) {
				t.Errorf("%s does not say %q", format, want)
			}
		}
	}
}

func TestAnAcceptedGapStillQualifiesTheScan(t *testing.T) {
	report := quietScan()
	mustContain(t, render(t, reports.Text, report, result.Past{}, ""), "no change since the last scan.")
	mustContain(t, render(t, reports.OCSF, report, result.Past{}, ""), "[]")
	report.Gaps = []snapshot.Gap{{Account: "444455556666", Collector: snapshot.CollectorAccount, Accepted: true, AcceptedReason: "being closed"}}
	mustContain(t, render(t, reports.Text, report, result.Past{}, ""), "in what was read", "could not read account 444455556666", "being closed")
	mustContain(t, render(t, reports.SARIF, report, result.Past{}, ""), "being closed")
	mustContain(t, render(t, reports.CycloneDX, report, result.Past{}, ""), `"aggregate": "incomplete"`)
}

func TestTextNamesTheWorstEvenIfItIsAToolServer(t *testing.T) {
	report := quietScan()
	server := result.Agent{ARN: "gateway", Name: "payouts", Account: "111122223333", Kind: snapshot.GatewayServer}
	server.BlastRadius = result.BlastRadius{Score: 80, Band: "critical"}
	report.ToolServers = []result.ToolServer{{Agent: server}}
	mustContain(t, render(t, reports.Text, report, result.Past{}, ""), "Worst: payouts in 111122223333, 80 (critical)")
}

func TestWhatWasNotSeenOfAToolServerCounts(t *testing.T) {
	report := quietScan()
	server := result.Agent{
		ARN: "mcp", Name: "payouts", Account: "111122223333", Kind: snapshot.MCPRuntime, CodeNotes: []string{"the zip is too large"},
		Exposure:    result.Exposure{Level: result.ExposedToAccount, Paths: []result.ExposurePath{{Level: result.ExposureUnknown}}},
		BlastRadius: result.BlastRadius{MoreUnclassified: true}, Frameworks: []snapshot.Framework{{Name: "fastmcp"}},
	}
	report.ToolServers = []result.ToolServer{{Agent: server}}
	mustContain(t, render(t, reports.HTML, report, result.Past{}, ""), "Score incomplete for 1 agent and 1 tool server<",
		"A way in unread for 1 tool server<", "showing nothing, for 1 tool server<", "Prompt not visible for 1 agent<",
		"in reach of 1 tool server.")
	mustContain(t, render(t, reports.Text, report, result.Past{}, ""), "may lead to 1 tool server:")
	if got := readCSV(t, render(t, reports.CSV, report, result.Past{}, "tool-servers"))[0]["unknown_doors"]; got != "true" {
		t.Errorf("unknown_doors is %q", got)
	}
	bom := bytes.Join(bytes.Fields(render(t, reports.CycloneDX, report, result.Past{}, "")), nil)
	mustContain(t, bom, `"ref":"mcp","dependsOn":["framework:fastmcp"]`, `"aggregate":"unknown","dependencies":["`+report.Agents[0].ARN+`","mcp"]`)
}

func TestAnAccountIsUnreadOnlyIfNoRegionOfItWasListed(t *testing.T) {
	for name, c := range map[string]struct {
		account result.Account
		gap     snapshot.Collector
		want    string
	}{
		"its regions could not be listed": {result.Account{ID: "444455556666", Regions: []string{"us-east-1"}}, snapshot.CollectorAccount, "2 accounts,"},
		"every listing was denied":        {result.Account{ID: "444455556666"}, snapshot.CollectorLambda, "1 of 2 accounts read,"},
		"as the first release stored it":  {result.Account{ID: "777788889999"}, snapshot.CollectorAccount, "2 of 3 accounts read,"},
	} {
		report := quietScan()
		report.Scan.Accounts = append(report.Scan.Accounts, c.account)
		report.Gaps = []snapshot.Gap{{Account: "444455556666", Collector: c.gap}}
		for _, format := range []string{reports.Text, reports.HTML} {
			mustContain(t, render(t, format, report, result.Past{}, ""), c.want)
		}
		if said := report.DescribeGaps(); strings.Contains(said, "could not read") != strings.Contains(c.want, "read") {
			t.Errorf("%s: %s", name, said)
		}
	}
}

func TestTheWorstAreMarkedWhereTheirFactsAreOldOrMissing(t *testing.T) {
	report := quietScan()
	report.Agents[0].StaleSince = scanTime
	_, card, _ := bytes.Cut(render(t, reports.HTML, report, result.Past{}, ""), []byte(`id="worst"`))
	card, _, _ = bytes.Cut(card, []byte("</section>"))
	mustContain(t, card, ">stale<", ">incomplete<")
}
