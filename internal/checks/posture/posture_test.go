package posture_test

import (
	"slices"
	"strings"
	"testing"

	"agentcrawler/internal/checks/exposure"
	"agentcrawler/internal/checks/posture"
	"agentcrawler/internal/checks/promptrisk"
	"agentcrawler/internal/dev/snaptest"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/reach"
)

type change func(*snaptest.Builder, *snapshot.Version, *snapshot.Function)

// subject is a Bedrock agent whose one tool reads an order, and is run by function "f" under a role with these actions.
func subject(functionMay string, edit change) *posture.Subject {
	b := snaptest.New()
	b.Table("orders")
	b.Role("agent")
	version := &b.Agent(snapshot.BedrockAgent, "agent").Versions[0]
	version.Toolsets = []snapshot.Toolset{snaptest.Tools("f", snapshot.Tool{Name: "get_order", Description: "Looks up an order."})}
	if f := b.Function("f", snaptest.Allow("dynamodb:GetItem "+functionMay, "*")); edit != nil {
		edit(b, version, f)
	}
	w := access.New(b.Snapshot(), config.Default())
	e := reach.NewExplorer(w)
	return &posture.Subject{
		Reach: e.Walk(w.Agent(snaptest.AgentARN("agent")), reach.Options{}), Explorer: e, Tools: promptrisk.NewToolbox(e),
		Sharing: func(role string) []*snapshot.Agent {
			return slices.DeleteFunc(e.Agents(), func(a *snapshot.Agent) bool { return a.Versions[0].Role != role })
		},
	}
}

func addTool(v *snapshot.Version, name, description string) {
	v.Toolsets[0].Tools = append(v.Toolsets[0].Tools, snapshot.Tool{Name: name, Description: description})
}

func TestRules(t *testing.T) {
	openURL := []snapshot.FunctionURL{{Authorizer: snapshot.AuthNone}}
	for name, c := range map[string]struct {
		functionMay string
		edit        change
		want        string
	}{
		"nothing wrong": {},
		"a function URL that anyone may call": {want: "PS01 the URL of function f", edit: func(_ *snaptest.Builder, _ *snapshot.Version, f *snapshot.Function) {
			f.URLs, f.Policy = openURL, snaptest.Policy(snaptest.Allow("lambda:InvokeFunctionUrl", f.ARN).For("*"))
		}},
		"a function URL that no policy opens": {edit: func(_ *snaptest.Builder, _ *snapshot.Version, f *snapshot.Function) { f.URLs = openURL }},
		"an open gateway of its own": {want: "PS01 gateway g", edit: func(b *snaptest.Builder, v *snapshot.Version, _ *snapshot.Function) {
			g := b.Gateway("g")
			g.Authorizer, v.Toolsets = snapshot.AuthNone, []snapshot.Toolset{{Executor: snapshot.ByGateway, Target: g.ARN}}
		}},
		"an open gateway that it merely may call": {functionMay: "bedrock-agentcore:InvokeGateway",
			edit: func(b *snaptest.Builder, _ *snapshot.Version, _ *snapshot.Function) {
				b.Gateway("g").Authorizer = snapshot.AuthNone
			}},
		"a reading tool whose role can write": {functionMay: "dynamodb:PutItem", want: "PS02 function f"},
		"a writing tool whose role can write": {functionMay: "dynamodb:PutItem",
			edit: func(_ *snaptest.Builder, v *snapshot.Version, _ *snapshot.Function) {
				addTool(v, "update_order", "Changes an order.")
			}},
		"a password in a tool's environment": {want: "PS03 variable DB of function f", edit: func(_ *snaptest.Builder, _ *snapshot.Version, f *snapshot.Function) {
			f.Secrets = []snapshot.FoundSecret{{Kind: "password", Location: "variable DB"}}
		}},
		"web pages and no guardrail": {want: "PS04 guardrail", edit: func(_ *snaptest.Builder, v *snapshot.Version, _ *snapshot.Function) {
			addTool(v, "fetch_url", "Fetches a web page.")
		}},
		"web pages behind a guardrail": {edit: func(_ *snaptest.Builder, v *snapshot.Version, _ *snapshot.Function) {
			addTool(v, "fetch_url", "Fetches a web page.")
			v.Guardrails = []snapshot.Guardrail{{FiltersAttacks: true}}
		}},
		"a role that another agent has too": {want: "PS05 role agent", edit: func(b *snaptest.Builder, v *snapshot.Version, _ *snapshot.Function) {
			b.Agent(snapshot.BedrockAgent, "peer").Versions[0].Role = v.Role
		}},
		"a shared role that is told of on the other agent": {edit: func(b *snaptest.Builder, v *snapshot.Version, _ *snapshot.Function) {
			b.Agent(snapshot.Runtime, "peer").Versions[0].Role = v.Role
		}},
	} {
		var got []string
		for _, f := range posture.Check(subject(c.functionMay, c.edit)) {
			got = append(got, f.Rule+" "+f.Location)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestEntryPointsByPrincipal(t *testing.T) {
	for principal, want := range map[string][]exposure.EntryPoint{
		"bedrock.amazonaws.com": nil,
		snaptest.Account:        nil,
		"444455556666":          {{Name: "function f", Admits: "admits account 444455556666", Openness: exposure.OpenToNamed}},
		"*":                     {{Name: "function f", Admits: "can be invoked by anyone, from any AWS account", Openness: exposure.OpenToAll}},
	} {
		s := subject("", func(_ *snaptest.Builder, _ *snapshot.Version, f *snapshot.Function) {
			f.Policy = snaptest.Policy(snaptest.Allow("lambda:InvokeFunction", f.ARN).For(principal))
		})
		if got := exposure.EntryPoints(s.Explorer.World, s.Reach); !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", principal, got, want)
		}
	}
}

func TestEntryPointsByCondition(t *testing.T) {
	const open, some = "can be called with no authentication", "admits anyone who meets its policy's conditions"
	for condition, want := range map[string]string{
		`"Bool": {"aws:SecureTransport": "true"}`:                   open,
		`"IpAddress": {"aws:SourceIp": "0.0.0.0/0"}`:                open,
		`"NotIpAddress": {"aws:SourceIp": "203.0.113.0/24"}`:        open,
		`"IpAddress": {"aws:SourceIp": "203.0.113.0/24"}`:           some,
		`"StringEquals": {"aws:Referer": "shop"}`:                   some,
		`"StringEquals": {"lambda:FunctionUrlAuthType": "AWS_IAM"}`: "",
		`"StringEquals": {"aws:PrincipalAccount": "444455556666"}`:  "admits account 444455556666",
	} {
		s := subject("", func(_ *snaptest.Builder, _ *snapshot.Version, f *snapshot.Function) {
			f.URLs = []snapshot.FunctionURL{{Authorizer: snapshot.AuthNone}}
			f.Policy = `{"Statement": {"Effect": "Allow", "Principal": "*", "Action": "lambda:InvokeFunctionUrl", "Resource": "*",
				"Condition": {` + condition + `}}}`
		})
		got := lists.Map(exposure.EntryPoints(s.Explorer.World, s.Reach), func(e exposure.EntryPoint) string { return e.Admits })
		found := slices.ContainsFunc(posture.Check(s), func(f finding.Finding) bool { return f.Rule == "PS01" })
		if strings.Join(got, "; ") != want || found != (want == open) {
			t.Errorf("%s: %q, PS01 %t; want %q", condition, got, found, want)
		}
	}
}

func TestTheOtherUsersOfARoleAreNamedOrCounted(t *testing.T) {
	found := posture.Check(subject("", func(b *snaptest.Builder, v *snapshot.Version, _ *snapshot.Function) {
		for _, name := range strings.Fields("b c d e f g h") {
			b.Agent(snapshot.BedrockAgent, name).Versions[0].Role = v.Role
		}
	}))
	if want := "role agent is also used by b, c, d and 4 more"; len(found) != 1 || found[0].Message != want {
		t.Errorf("got %v, want %q", found, want)
	}
}
