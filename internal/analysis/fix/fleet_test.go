package fix_test

import (
	"strconv"
	"strings"
	"testing"

	"agentcrawler/internal/analysis/fix"
	st "agentcrawler/internal/dev/snaptest"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/scoring"
)

func annotated(b *st.Builder, change func(*result.Report)) *result.Report {
	scorer := scoring.New(b.Snapshot(), nil)
	report := scorer.Report()
	change(report)
	fix.Annotate(scorer, report)
	return report
}

func TestFixFirst(t *testing.T) {
	// agent, the worst, needs all that it has. Nothing is known of blind. The rest can be narrowed, and tie.
	b, _ := shop(st.Allow("dynamodb:Scan dynamodb:DeleteItem", st.TableARN("cards")), st.Allow("s3:GetObject", st.BucketARN("people/*")))
	b.Runtime("blind", st.Allow("dynamodb:Scan", st.TableARN("c*")))
	for _, name := range []string{"a-caller", "accepted", "worker"} {
		b.Runtime(name, st.Allow("dynamodb:Scan", "*")).Versions[0].NamedResources = []string{st.TableARN("orders")}
	}
	report := annotated(b, func(report *result.Report) {
		agents := report.AgentsByARN()
		agents[st.RuntimeARN("a-caller")].Nature, agents[st.RuntimeARN("worker")].Nature = snapshot.NatureModelCaller, snapshot.NatureAgent
		agents[st.RuntimeARN("accepted")].Exception = &result.Exception{Status: result.ExceptionActive}
	})
	if len(report.Fixes) != 2 || report.Fixes[0].Agent != st.RuntimeARN("worker") || report.Fixes[1].Agent != st.RuntimeARN("a-caller") {
		t.Errorf("fix first:\n%s", summaries(report.Fixes))
	}
	if notes := strings.Join(report.FixNotes, "\n"); !strings.HasPrefix(notes, "agent, the worst") || !strings.Contains(notes, "table cards") {
		t.Errorf("notes: %s", notes)
	}
	for _, agent := range report.Agents {
		if lower := *agent.LeastPrivilegeScore < agent.BlastRadius.Score; lower == (agent.Name == "agent" || agent.Name == "blind") {
			t.Errorf("%s scores %d, and could score %d", agent.Name, agent.BlastRadius.Score, *agent.LeastPrivilegeScore)
		}
	}
}

func TestASafeFixIsFoundBehindManyWorseAgents(t *testing.T) {
	b, _ := shop()
	for i := range 400 {
		b.Runtime("blind"+strconv.Itoa(i), st.Allow("dynamodb:* s3:*", "*"))
	}
	b.Runtime("worker", st.Allow("dynamodb:Scan", "*")).Versions[0].NamedResources = []string{st.TableARN("orders")}
	report := annotated(b, func(*result.Report) {})
	if len(report.Fixes) != 1 || report.Fixes[0].Agent != st.RuntimeARN("worker") || report.Fixes[0].MayStop {
		t.Errorf("fix first:\n%s", summaries(report.Fixes))
	}
}

func TestTheLeastPrivilegeScoreOfAWideAgentIsThatOfItsReplacement(t *testing.T) {
	b, _ := shop()
	for i := range 150 {
		b.Function("f"+strconv.Itoa(i), st.Allow("dynamodb:Scan", st.TableARN("orders")))
	}
	for i := range 210 {
		statements := []st.Statement{st.Allow("dynamodb:Scan", "*"), st.Allow("lambda:InvokeFunction", "*")}
		if i%2 == 0 { // scoped grants, which it keeps, give it the same score
			statements = append(statements, st.Allow("lambda:InvokeFunction", st.FunctionARN("f11*")))
			for _, table := range b.Snapshot().Resources {
				statements = append(statements, st.Allow("dynamodb:Scan", table.ARN))
			}
		}
		b.Runtime("a"+strconv.Itoa(i), statements...).Versions[0].NamedResources = []string{st.TableARN("orders")}
	}
	scorer := scoring.New(b.Snapshot(), nil)
	report := annotated(b, func(*result.Report) {})
	var kept, lowered, leftOut int
	for i, agent := range report.Agents {
		switch least := agent.LeastPrivilegeScore; {
		case least == nil:
			leftOut++
			continue
		case agent.HasExcess():
			lowered++
		default:
			kept++
		}
		if i%7 != 0 {
			continue
		}
		if want := fix.LeastPrivilege(scorer, scorer.Explorer().World.Agent(agent.ARN)).ScoreAfter; *agent.LeastPrivilegeScore != want {
			t.Errorf("%s: got %d, want %d", agent.Name, *agent.LeastPrivilegeScore, want)
		}
	}
	if note := "least-privilege score of " + strconv.Itoa(leftOut) + " agents"; kept == 0 || lowered == 0 || leftOut == 0 ||
		!strings.Contains(strings.Join(report.FixNotes, ""), note) {
		t.Errorf("%d kept, %d lowered and %d left out; notes: %q", kept, lowered, leftOut, report.FixNotes)
	}
}

func TestThousandsOfAgentsOnOneRoleAreSearchedOnce(t *testing.T) {
	const agents = 3000
	b, _ := shop(st.Allow("dynamodb:* secretsmanager:GetSecretValue", "*"))
	b.Secret("db")
	for i := range agents - 1 {
		b.Agent(snapshot.LambdaAgent, "a"+strconv.Itoa(i)).Versions[0].Role = st.RoleARN("agent")
	}
	report := annotated(b, func(*result.Report) {})
	if len(report.Fixes) != 1 || len(report.Fixes[0].Others) != agents-1 || strings.Contains(strings.Join(report.FixNotes, ""), "ran out") {
		t.Errorf("fixes:\n%snotes: %q", summaries(report.Fixes), report.FixNotes)
	}
}

func TestOnlyALargeFleetsSearchRunsOutOfWorkAndSaysSo(t *testing.T) {
	for agents, runsOut := range map[int]bool{200: false, 700: true} {
		b, _ := shop()
		for i := range agents - 1 {
			b.Runtime("a"+strconv.Itoa(i), st.Allow("dynamodb:Scan", "*"))
		}
		report := annotated(b, func(*result.Report) {})
		if strings.Contains(strings.Join(report.FixNotes, ""), "ran out of work, and left out") != runsOut {
			t.Errorf("%d agents: notes %q", agents, report.FixNotes)
		}
	}
}

func TestABugInTheSearchDoesNotFailTheScan(t *testing.T) {
	b, _ := shop(st.Allow("dynamodb:Scan", "*"))
	report := annotated(b, func(report *result.Report) { report.Agents[0].ARN = "not in the snapshot" })
	if len(report.FixNotes) != 1 || !strings.Contains(report.FixNotes[0], "failed") {
		t.Errorf("notes: %q", report.FixNotes)
	}
}

func TestAFixSaysWhenItsCountOfStoresIsPartial(t *testing.T) {
	for tables, want := range map[int]string{12: "and 10 others", 35: "and at least 19 others"} {
		b := st.New()
		b.Runtime("agent", st.Allow("dynamodb:GetItem dynamodb:DeleteItem", st.TableARN("t*")))
		for i := range tables {
			b.Table("t" + strconv.Itoa(i)).Tags = st.Class("pii")
		}
		scorer := scoring.New(b.Snapshot(), nil)
		if got := summaries(fix.ForAgent(scorer, agentNamed(t, scorer, "agent"))); !strings.Contains(got, want) {
			t.Errorf("%d tables: %s", tables, got)
		}
	}
}
