package scoring_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"agentcrawler/internal/dev/snaptest"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/scoring"
)

const (
	partner    = "444455556666"
	shopAPI    = "arn:aws:execute-api:us-east-1:" + snaptest.Account + ":a1/*"
	poolIssuer = "https://cognito-idp.us-east-1.amazonaws.com/us-east-1_Members/.well-known/openid-configuration"
	inboxQueue = "arn:aws:sqs:us-east-1:" + snaptest.Account + ":inbox"
	newsTopic  = "arn:aws:sns:us-east-1:" + snaptest.Account + ":news"
	helpBase   = "arn:aws:bedrock:us-east-1:" + snaptest.Account + ":knowledge-base/help"
)

// shop is a runtime "support" that reads payment cards, and a function "chat" that may invoke it.
type shop struct {
	*snaptest.Builder
	support *snapshot.Agent
	chat    *snapshot.Function
	more    snapshot.Snapshot
	unread  snapshot.Collector
}

func newShop() *shop {
	b := snaptest.New()
	b.Table("payment-cards").Tags = snaptest.Class("payment-card")
	return &shop{
		Builder: b, support: b.Runtime("support", snaptest.Allow("dynamodb:GetItem", snaptest.TableARN("payment-cards"))),
		chat: b.Function("chat", snaptest.Allow(invokeRuntime, snaptest.RuntimeARN("support"))),
	}
}

const invokeRuntime = "bedrock-agentcore:InvokeAgentRuntime"

func regionalMeta(arn, name string) snapshot.Meta {
	return snapshot.Meta{ARN: arn, Name: name, Account: snaptest.Account, Region: snaptest.Region}
}

func (s *shop) door(kind snapshot.DoorType, arn, name string, routes ...snapshot.Route) *snapshot.Door {
	s.more.Doors = append(s.more.Doors, snapshot.Door{Meta: regionalMeta(arn, name), Type: kind, Routes: routes})
	return &s.more.Doors[len(s.more.Doors)-1]
}

func (s *shop) trigger(service, source string) {
	grant := snaptest.Allow("lambda:InvokeFunction", s.chat.ARN).For(service + ".amazonaws.com")
	if source != "" {
		grant = grant.When("ArnLike", "AWS:SourceArn", source)
	}
	s.chat.Policy = snaptest.Policy(grant)
}

func (s *shop) api(authorizer snapshot.Authorizer, issuers ...string) *snapshot.Door {
	s.trigger("apigateway", shopAPI)
	return s.door(snapshot.RestAPI, "arn:aws:apigateway:us-east-1::/restapis/a1", "shop",
		snapshot.Route{Name: "POST /chat", Stage: "prod", Authorizer: authorizer, Issuers: issuers, Target: s.chat.ARN})
}

func (s *shop) serviceRole(service, callee string) {
	s.Role("timer", snaptest.Allow(invokeRuntime, callee), snaptest.Allow("lambda:InvokeFunction", callee)).Trust = snaptest.Trust(service + ".amazonaws.com")
}

func (s *shop) pool(signUp bool) {
	s.door(snapshot.UserPool, "arn:aws:cognito-idp:us-east-1:"+snaptest.Account+":userpool/us-east-1_Members", "members").SignUp = signUp
}

func (s *shop) jwt(issuer string) {
	s.support.Versions[0].Authorizer, s.support.Versions[0].JWT.Issuer = snapshot.AuthJWT, issuer
}

func (s *shop) guests(statement snaptest.Statement) *snapshot.Door {
	return s.door(snapshot.IdentityPool, "arn:aws:cognito-identity:us-east-1:"+snaptest.Account+":identitypool/p", "app",
		snapshot.Route{Name: "guests", Authorizer: snapshot.AuthNone, Target: s.Role("guest", statement).ARN})
}

func (s *shop) queue(policy ...snaptest.Statement) {
	s.more.Resources = append(s.more.Resources,
		snapshot.Resource{Meta: regionalMeta(inboxQueue, "inbox"), Type: snapshot.Queue, Policy: snaptest.Policy(policy...)})
	s.door(snapshot.EventSource, "mapping", "m", snapshot.Route{Name: inboxQueue, Target: s.chat.ARN})
}

func (s *shop) knowledge(prefix string, policy snaptest.Statement) {
	s.Bucket("docs").Policy = snaptest.Policy(policy)
	s.more.KnowledgeBases = []snapshot.KnowledgeBase{{
		Meta: regionalMeta(helpBase, "help"), Sources: []snapshot.Source{{Type: "S3", Resource: snaptest.BucketARN("docs"), Prefixes: []string{prefix}}},
	}}
	s.support.Versions[0].KnowledgeBases = []string{helpBase}
}

func (s *shop) tool(name, description string) {
	s.support.Versions[0].Toolsets = append(s.support.Versions[0].Toolsets,
		snapshot.Toolset{Name: name, Executor: snapshot.ByOutside, Tools: []snapshot.Tool{{Name: name, Description: description}}})
}

func (s *shop) server(name string) {
	s.support.Versions[0].Toolsets = []snapshot.Toolset{{Name: name, Executor: snapshot.ByOutside, Target: "mcp.example.com", Hidden: "no schema"}}
}

func openURL(f *snapshot.Function) {
	f.URLs = []snapshot.FunctionURL{{Authorizer: snapshot.AuthNone}}
	f.Policy = snaptest.Policy(snaptest.Allow("lambda:InvokeFunctionUrl", f.ARN).For("*").When("StringEquals", "lambda:FunctionUrlAuthType", "NONE"))
}

func (s *shop) report() *result.Report {
	facts := s.Snapshot()
	facts.Append(&s.more)
	facts.Listings = slices.DeleteFunc(facts.Listings, func(l snapshot.Listing) bool { return l.Collector == s.unread })
	facts.Normalize()
	return scoring.New(facts, nil).Report()
}

func (s *shop) scored(t *testing.T, name string) *result.Agent {
	t.Helper()
	agent, err := s.report().Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func TestExposure(t *testing.T) {
	const viaChat = " > function chat"
	publicPut := snaptest.Allow("s3:PutObject", snaptest.BucketARN("docs")+"/uploads/*").For("*")
	for name, c := range map[string]struct {
		edit  func(*shop)
		level result.ExposureLevel
		path  string // the first one, up to the agent; its level stands first where that is not the agent's
	}{
		"no door": {func(*shop) {}, "account", ""},

		"a schedule's role": {
			func(s *shop) { s.serviceRole("scheduler", s.support.ARN) }, "account", "unknown: unknown callers > an EventBridge schedule > role timer",
		},
		"a pipe's role, to the function": {
			func(s *shop) { s.serviceRole("pipes", s.chat.ARN) }, "account", "unknown: unknown callers > an EventBridge pipe > role timer" + viaChat,
		},
		"a schedule's wildcard": {
			func(s *shop) { s.serviceRole("scheduler", "*") }, "account",
			"unknown: unknown callers > an EventBridge schedule > role timer > " + invokeRuntime + " on *",
		},
		"a schedule's role for something else": {func(s *shop) { s.serviceRole("scheduler", snaptest.RuntimeARN("other")) }, "account", ""},
		"a role that no service assumes":       {func(s *shop) { s.serviceRole("nobody", s.support.ARN) }, "account", ""},

		"an open route":           {func(s *shop) { s.api(snapshot.AuthNone) }, "anyone", "anyone > API shop, POST /chat" + viaChat},
		"a route with an API key": {func(s *shop) { s.api(snapshot.AuthNone).Routes[0].APIKey = true }, "anyone", "anyone > API shop, POST /chat" + viaChat},
		"a route that takes IAM":  {func(s *shop) { s.api(snapshot.AuthIAM) }, "account", "principals that IAM permits > API shop, POST /chat" + viaChat},
		"a private API":           {func(s *shop) { s.api(snapshot.AuthNone).Private = true }, "account", "callers inside the VPC > API shop, POST /chat" + viaChat},
		"a route with an authorizer": {func(s *shop) { s.api(snapshot.AuthCustom) },
			"named-outsiders", "callers whom an authorizer admits > API shop, POST /chat" + viaChat},
		"a route that the function's policy does not let in": {func(s *shop) { s.api(snapshot.AuthNone); s.chat.Policy = "" }, "account", ""},
		"an API whose policy lists addresses": {func(s *shop) {
			s.api(snapshot.AuthNone).Policy = snaptest.Policy(snaptest.Allow("execute-api:Invoke", "execute-api:/*").For("*"),
				snaptest.Deny("execute-api:Invoke", "execute-api:/*").For("*").When("NotIpAddress", "aws:SourceIp", "203.0.113.0/24"))
		}, "named-outsiders", "callers from listed addresses > API shop, POST /chat" + viaChat},
		"an API whose policy opens another route": {func(s *shop) {
			s.api(snapshot.AuthNone).Policy = snaptest.Policy(snaptest.Allow("execute-api:Invoke", "execute-api:/prod/GET/health").For("*"))
		}, "account", "callers whom the API's policy admits > API shop, POST /chat" + viaChat},
		"an API that was deleted": {func(s *shop) { s.trigger("apigateway", shopAPI) }, "account", ""},
		"an API that was not read": {func(s *shop) { s.trigger("apigateway", shopAPI); s.unread = snapshot.CollectorAPIs },
			"account", "unknown: unknown callers > API a1" + viaChat},
		"a trigger of a kind that is not read": {func(s *shop) { s.trigger("iot", "arn:aws:iot:us-east-1:"+snaptest.Account+":rule/r") },
			"account", "unknown: unknown callers > iot rule/r" + viaChat},

		"an open function URL":        {func(s *shop) { openURL(s.chat) }, "anyone", "anyone > function URL" + viaChat},
		"a URL that no policy opens":  {func(s *shop) { openURL(s.chat); s.chat.Policy = "" }, "account", ""},
		"a URL's policy, with no URL": {func(s *shop) { openURL(s.chat); s.chat.URLs = nil }, "account", ""},
		"a service with no source":    {func(s *shop) { s.trigger("s3", "") }, "anyone", "anyone > s3.amazonaws.com with no source condition" + viaChat},
		"a bucket that is private":    {func(s *shop) { s.trigger("s3", s.Bucket("docs").ARN) }, "account", ""},
		"a bucket that anyone writes": {func(s *shop) {
			s.Bucket("docs").Policy = snaptest.Policy(publicPut)
			s.trigger("s3", snaptest.BucketARN("docs"))
		}, "outside-content", "anyone > bucket docs" + viaChat},
		"mail": {func(s *shop) { s.trigger("ses", "") }, "outside-content", "anyone who sends mail > SES" + viaChat},

		"a queue that anyone writes": {func(s *shop) { s.queue(snaptest.Allow("sqs:SendMessage", inboxQueue).For("*")) },
			"outside-content", "anyone > queue inbox" + viaChat},
		"a queue that a partner writes": {func(s *shop) { s.queue(snaptest.Allow("sqs:*", inboxQueue).For(partner)) },
			"named-outsiders", "account " + partner + " > queue inbox" + viaChat},
		"a queue that a partner only reads": {func(s *shop) { s.queue(snaptest.Allow("sqs:ReceiveMessage", inboxQueue).For(partner)) }, "account", ""},
		"a queue behind an open topic": {func(s *shop) {
			s.queue(snaptest.Allow("sqs:SendMessage", inboxQueue).For("*").When("ArnEquals", "aws:SourceArn", newsTopic))
			s.more.Resources = append(s.more.Resources, snapshot.Resource{
				Meta: regionalMeta(newsTopic, "news"), Type: snapshot.Topic, Policy: snaptest.Policy(snaptest.Allow("sns:Publish", newsTopic).For("*")),
			})
		}, "outside-content", "anyone > topic news > queue inbox" + viaChat},
		"a topic with AWS's default policy": {func(s *shop) {
			s.trigger("sns", newsTopic)
			s.more.Resources = []snapshot.Resource{{Meta: regionalMeta(newsTopic, "news"), Type: snapshot.Topic,
				Policy: snaptest.Policy(snaptest.Allow("sns:Publish", newsTopic).For("*").When("StringEquals", "AWS:SourceOwner", snaptest.Account))}}
		}, "account", ""},
		"a queue that an open function writes": {func(s *shop) {
			s.queue()
			openURL(s.Function("form", snaptest.Allow("sqs:SendMessage", inboxQueue)))
		}, "outside-content", "anyone > function URL > function form > queue inbox" + viaChat},

		"a pool that anyone can join":    {func(s *shop) { s.jwt(poolIssuer); s.pool(true) }, "sign-up", "anyone who signs up > user pool members"},
		"a pool that only admins add to": {func(s *shop) { s.jwt(poolIssuer); s.pool(false) }, "named-outsiders", "users of user pool members"},
		"another issuer":                 {func(s *shop) { s.jwt("https://login.example.com/x") }, "named-outsiders", "holders of a token from login.example.com"},
		"a route for an open pool": {func(s *shop) { s.api(snapshot.AuthJWT, poolIssuer); s.pool(true) },
			"sign-up", "anyone who signs up > user pool members > API shop, POST /chat" + viaChat},
		"a caller's right to sign for a JWT runtime": {func(s *shop) { openURL(s.chat); s.jwt("") }, "named-outsiders", "holders of a token"},

		"a runtime open to every principal": {func(s *shop) {
			s.support.Policy = snaptest.Policy(snaptest.Allow(invokeRuntime, s.support.ARN).For("*"))
		},
			"anyone", "anyone"},
		"a JWT runtime's required policy": {func(s *shop) {
			s.support.Policy = snaptest.Policy(snaptest.Allow(invokeRuntime, s.support.ARN).For("*"))
			s.jwt("")
		}, "named-outsiders", "holders of a token"},
		"every principal of its organization": {func(s *shop) {
			s.SCP()
			s.support.Policy = snaptest.Policy(snaptest.Allow(invokeRuntime, "*").For("*").When("StringEquals", "aws:PrincipalOrgID", "o-test"))
		}, "account", ""},
		"every principal of another organization": {func(s *shop) {
			s.support.Policy = snaptest.Policy(snaptest.Allow(invokeRuntime, "*").For("*").When("StringEquals", "aws:PrincipalOrgID", "o-other"))
		}, "named-outsiders", "organization o-other"},
		"another account": {func(s *shop) { s.support.Policy = snaptest.Policy(snaptest.Allow(invokeRuntime, "*").For(partner)) },
			"named-outsiders", "account " + partner},
		"another account of its organization": {func(s *shop) {
			s.SCP()
			s.support.Policy = snaptest.Policy(snaptest.Allow(invokeRuntime, "*").For(partner))
			s.more.Accounts = []snapshot.Account{{Meta: snapshot.Meta{ARN: "arn:aws:iam::" + partner + ":root", Account: partner}, OrganizationID: "o-test"}}
		}, "account", ""},
		"another account that its only endpoint refuses": {func(s *shop) {
			s.support.Policy = snaptest.Policy(snaptest.Allow(invokeRuntime, "*").For(partner))
			endpoint := s.support.ARN + "/runtime-endpoint/DEFAULT"
			s.support.Versions[0].ServedBy = []snapshot.Endpoint{{ARN: endpoint}}
			s.door(snapshot.PolicyOnly, endpoint, "DEFAULT").Policy = snaptest.Policy(snaptest.Allow(invokeRuntime, "*").For(snaptest.Account))
		}, "account", "account " + partner},

		"guests who may call the function": {func(s *shop) { s.guests(snaptest.Allow("lambda:InvokeFunction", s.chat.ARN)) },
			"anyone", "anyone > identity pool app, guests > role guest" + viaChat},
		"guests whom Cognito keeps from AgentCore": {func(s *shop) { s.guests(snaptest.Allow(invokeRuntime, s.support.ARN)) }, "account", ""},
		"guests with the classic flow": {func(s *shop) { s.guests(snaptest.Allow(invokeRuntime, s.support.ARN)).ClassicFlow = true },
			"anyone", "anyone > identity pool app, guests > role guest"},
		"guests who may sign for a route": {func(s *shop) { s.api(snapshot.AuthIAM); s.guests(snaptest.Allow("execute-api:Invoke", shopAPI)) },
			"anyone", "anyone > identity pool app, guests > role guest > API shop, POST /chat" + viaChat},

		"a load balancer": {func(s *shop) {
			s.trigger("elasticloadbalancing", "")
			s.door(snapshot.LoadBalancer, "lb", "web", snapshot.Route{Name: "HTTPS:443", Authorizer: snapshot.AuthNone, Target: s.chat.ARN})
		}, "anyone", "anyone > load balancer web, HTTPS:443" + viaChat},
		"an internal load balancer": {func(s *shop) {
			group := "arn:aws:elasticloadbalancing:us-east-1:" + snaptest.Account + ":targetgroup/g/1"
			s.support.TargetGroups = []string{group}
			s.door(snapshot.LoadBalancer, "lb", "web", snapshot.Route{Name: "HTTPS:443", Authorizer: snapshot.AuthNone, Target: group}).Private = true
		}, "account", "callers inside the VPC > load balancer web, HTTPS:443"},

		"knowledge that anyone writes":     {func(s *shop) { s.knowledge("uploads/new/", publicPut) }, "outside-content", "anyone > bucket docs > knowledge base help"},
		"knowledge under another prefix":   {func(s *shop) { s.knowledge("manuals/", publicPut) }, "account", ""},
		"knowledge that anyone only reads": {func(s *shop) { s.knowledge("", snaptest.Allow("s3:GetObject", "*").For("*")) }, "account", ""},
		"a memory that a partner writes": {func(s *shop) {
			memory := s.Memory("notes").ARN
			s.support.Versions[0].Memory = []string{memory}
			s.door(snapshot.PolicyOnly, memory, "notes").Policy = snaptest.Policy(snaptest.Allow("bedrock-agentcore:CreateEvent", memory).For(partner))
		}, "named-outsiders", "account " + partner + " > memory notes"},
		"a tool that reads the web":           {func(s *shop) { s.tool("fetch_url", "Fetches a web page.") }, "outside-content", "outside content > tool fetch_url"},
		"a search server that lists no tools": {func(s *shop) { s.server("tavily") }, "outside-content", "outside content > tool tavily"},
		"another server that lists no tools":  {func(s *shop) { s.server("billing") }, "account", ""},
		"knowledge behind a gateway": {func(s *shop) {
			s.knowledge("uploads/new/", publicPut)
			gateway := s.Gateway("docs", snapshot.Toolset{Name: "help", Executor: snapshot.ByOwnRole, KnowledgeBases: []string{helpBase}})
			s.support.Versions[0].KnowledgeBases, s.support.Versions[0].References = nil, []string{gateway.ARN}
		}, "outside-content", "anyone > bucket docs > knowledge base help"},
		"a tool that reads orders": {func(s *shop) { s.tool("get_order", "Looks up an order.") }, "account", ""},

		"an open function with a wildcard": {func(s *shop) { openURL(s.Function("any", snaptest.Allow(invokeRuntime, "*"))) },
			"account", "anyone: anyone > function URL > function any > " + invokeRuntime + " on *"},
		"an open function with a wildcard and the runtime in its environment": {func(s *shop) {
			f := s.Function("any", snaptest.Allow(invokeRuntime, "*"))
			f.References = []string{s.support.ARN}
			openURL(f)
		}, "anyone", "anyone > function URL > function any"},
		"an open function that an SCP stops": {func(s *shop) { openURL(s.chat); s.SCP(snaptest.Deny(invokeRuntime, "*")) }, "account", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop()
			c.edit(s)
			e := s.scored(t, "support").Exposure
			got, want := "", ""
			if c.path != "" {
				want = c.path + " > agent support > table payment-cards"
			}
			if len(e.Paths) > 0 {
				if got = e.Paths[0].Summary; e.Paths[0].Level != e.Level {
					got = string(e.Paths[0].Level) + ": " + got
				}
			}
			if e.Level != c.level || got != want {
				t.Errorf("%s by %q\nwant %s by %q", e.Level, got, c.level, want)
			}
		})
	}
}

func TestTheWholePathNamesTheTool(t *testing.T) {
	s := newShop()
	s.api(snapshot.AuthNone)
	s.Function("refunds", snaptest.Allow("dynamodb:GetItem", snaptest.TableARN("payment-cards")))
	s.Role("desk")
	s.Agent(snapshot.BedrockAgent, "desk").Versions[0].Toolsets = []snapshot.Toolset{snaptest.Tools("refunds")}
	s.chat.Roles = []string{s.Role("caller", snaptest.Allow("bedrock:InvokeAgent", "arn:aws:bedrock:*:*:agent-alias/desk/*")).ARN}
	const want = "anyone > API shop, POST /chat > function chat > agent desk > tool refunds > table payment-cards"
	if got := s.scored(t, "desk").Exposure.Paths[0].Summary; got != want {
		t.Errorf("%s\nwant %s", got, want)
	}
}

func TestALevelPassesOnlyDownstream(t *testing.T) {
	s := newShop()
	used, open := s.Gateway("used"), s.Gateway("open")
	open.Authorizer = snapshot.AuthNone
	s.support.Versions[0].Toolsets = []snapshot.Toolset{{Executor: snapshot.ByGateway, Target: used.ARN}}
	s.Runtime("user").Versions[0].Toolsets = []snapshot.Toolset{{Executor: snapshot.ByGateway, Target: open.ARN}}
	s.Runtime("boss", snaptest.Allow(invokeRuntime, s.support.ARN))
	openURL(s.chat)
	for name, want := range map[string]result.ExposureLevel{"used": "anyone", "open": "anyone", "user": "account", "boss": "account"} {
		if got := s.scored(t, name).Exposure.Level; got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func rulesOf(agent *result.Agent) (rules []string) {
	for _, f := range agent.Posture {
		if f.Rule == "PS06" || f.Rule == "PS07" {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

func TestOneOpenAdministratorLeavesTheRestAlone(t *testing.T) {
	s := newShop()
	admin := s.Runtime("admin", snaptest.Allow("*", "*"))
	admin.Policy = snaptest.Policy(snaptest.Allow(invokeRuntime, "*").For("*"))
	for i := range 30 {
		s.Runtime(fmt.Sprint("worker", i), snaptest.Allow("dynamodb:* ses:SendEmail ec2:RunInstances", "*"))
	}
	for _, agent := range s.report().Agents {
		e, want := agent.Exposure, ""
		if agent.Name == "admin" {
			want = "PS06 PS07"
		} else if e.Level != result.ExposedToAccount || len(e.Paths) != 1 || !e.Paths[0].Indirect || !strings.Contains(e.Paths[0].Summary, "agent admin") {
			t.Errorf("%s: %+v", agent.Name, e)
		}
		if got := strings.Join(rulesOf(&agent), " "); got != want || agent.Name != "support" && !agent.BlastRadius.Band.AtLeast(finding.High) {
			t.Errorf("%s, %s: %q, want %q", agent.Name, agent.BlastRadius.Band, got, want)
		}
	}
}

func TestRulesOnExposure(t *testing.T) {
	may := func(s *shop, statements ...snaptest.Statement) {
		s.support.Versions[0].Role = s.Role("other", statements...).ARN
	}
	readsCards := snaptest.Allow("dynamodb:GetItem", snaptest.TableARN("payment-cards"))
	dangerous := snaptest.Allow("dynamodb:* ec2:RunInstances", "*")
	web := func(s *shop) { s.tool("read_inbox", "Reads the newest email messages in the support inbox.") }
	for name, c := range map[string]struct {
		edit func(*shop)
		want string
	}{
		"open and high":                  {func(s *shop) { openURL(s.chat); may(s, dangerous) }, "PS06"},
		"open to sign-up and high":       {func(s *shop) { s.jwt(poolIssuer); s.pool(true); may(s, dangerous) }, "PS06"},
		"open and medium":                {func(s *shop) { openURL(s.chat) }, ""},
		"high, with outside content":     {func(s *shop) { s.trigger("ses", ""); may(s, dangerous) }, ""},
		"content, cards and mail by IAM": {func(s *shop) { web(s); may(s, readsCards, snaptest.Allow("ses:SendEmail", "*")) }, "PS07"},
		"content, cards and a tool":      {func(s *shop) { web(s); s.tool("send_email", "Sends an email to any address.") }, "PS07"},
		"no way out":                     {web, ""},
		"no sensitive data": {func(s *shop) {
			s.trigger("ses", "")
			s.chat.Roles = []string{s.Role("caller", snaptest.Allow(invokeRuntime, s.support.ARN)).ARN}
			may(s, snaptest.Allow("ses:SendEmail", "*"), snaptest.Allow("dynamodb:GetItem", s.Table("misc").ARN))
		}, ""},
		"only named outsiders": {func(s *shop) { s.jwt(""); may(s, readsCards, snaptest.Allow("ses:SendEmail", "*")) }, ""},
	} {
		s := newShop()
		c.edit(s)
		if got := strings.Join(rulesOf(s.scored(t, "support")), " "); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

// BenchmarkExposure has 10,000 agents that call each other in one great cycle. One in ten is open, with a wildcard too.
func BenchmarkExposure(b *testing.B) {
	const agents = 10_000
	account := snaptest.New()
	for i := range agents {
		calls := snaptest.Allow(invokeRuntime, snaptest.RuntimeARN(fmt.Sprint("a", (i+1)%agents)), snaptest.RuntimeARN(fmt.Sprint("a", i*7%agents)))
		if i%10 == 0 {
			calls.Resource = append(calls.Resource, snaptest.RuntimeARN("*"))
		}
		if agent := account.Runtime(fmt.Sprint("a", i), calls); i%10 == 0 {
			agent.Versions[0].Authorizer = snapshot.AuthNone
		}
	}
	facts := account.Snapshot()
	for b.Loop() {
		doors, ways := scoring.New(facts, nil).Doors(), 0
		for i := range facts.Agents {
			ways += len(doors.Ways(&facts.Agents[i]))
		}
		b.ReportMetric(float64(ways), "ways")
	}
}
