package edit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
)

// A scan tells an agent from other code by its role and environment. Where those are wholly unknown, any function could
// be one. Listing them all would fail most deploys, so it takes a word that hints at a model; the others get a remark.
var (
	hintsAtModel = regexp.MustCompile(`(?i)bedrock|agent|assistant|copilot|chat|prompt|model|llm|gpt|genai|openai|anthropic|claude|` +
		`langchain|langgraph|strands|mcp|(^|[^a-z])(ai|rag|bot)([^a-z]|$)`)
	// runsUnlistedCode matches the trust policy of a role for what a scan holds only if it is, or calls, an agent.
	runsUnlistedCode = regexp.MustCompile(`(ecs-tasks|eks|ec2|apigateway|cognito-identity)\.[\w.-]*amazonaws\.com`)
)

// HideGrant says, while Granting, that not even the actions of a policy are known. clues is what the input shows of it.
func (l *List) HideGrant(clues string) {
	for _, key := range l.grantees {
		l.hiddenGrants[key] += l.source + " " + clues + " "
	}
}

// noteHiddenAgents names what is not known to be an agent only because something of it is unknown.
func (l *List) noteHiddenAgents() {
	if len(l.hiddenGrants)+len(l.functions) == 0 {
		return
	}
	accounted := map[string]bool{} // roles
	for _, agent := range l.facts.Agents.All() {
		for _, role := range agent.RefersTo(snapshot.ToRole) {
			accounted[role] = true
		}
	}
	for _, f := range l.facts.Functions.All() {
		notes, role := cmp.Or(l.functions[f.ARN], new(functionNotes)), l.findRole(f.Role())
		_, configured := signals.Configured(l.Lambda, f.Meta)
		if _, tagged := signals.Tagged(f.Tags); f.Inspected || f.ARN != arn.Unqualified(f.ARN) || configured || tagged || notes.deploys {
			continue
		}
		isNew, clues := l.functions[f.ARN] != nil && l.before.Functions.Get(f.ARN) == nil, l.hiddenFrom(role)
		const advice = "; tag it " + snapshot.AgentTag + " = true or false"
		switch words := fmt.Sprint(f.Name, " ", f.Description, " ", arn.Name(f.Role()), " ", notes.words, " ", clues); {
		case clues != "", isNew && (role == nil || !l.exists(role.ARN)):
			l.mayBeAgent(f.ARN, "function "+f.Name, words, "what its role allows is not known"+advice)
		case isNew && notes.hiddenEnvironment:
			l.mayBeAgent(f.ARN, "function "+f.Name, words, "its environment is not known"+advice)
		}
	}
	for _, role := range l.facts.Roles.All() {
		if clues := l.hiddenFrom(role); clues != "" && !accounted[role.ARN] && runsUnlistedCode.MatchString(role.Trust) {
			l.mayBeAgent(role.ARN, "what runs as role "+role.Name, role.Name+" "+clues, "what the role allows is not known")
		}
	}
}

func (l *List) hiddenFrom(role *snapshot.Role) (clues string) {
	if role == nil {
		return ""
	}
	for _, key := range append(slices.Clip(role.Attached), role.ARN) {
		clues += l.hiddenGrants[key]
	}
	return clues
}

func (l *List) mayBeAgent(key, what, words, why string) {
	if l.From(cmp.Or(l.defined[key], key), false); hintsAtModel.MatchString(words) {
		l.Unknownf("%s may be an agent: %s", what, why)
	} else {
		l.Remarkf("%s is taken to be no agent, though %s", what, why)
	}
}

// UnknownGrants returns the parts of the input that give a role something unknown.
func (l *List) UnknownGrants(roleARN string) (sources []string) {
	for _, key := range append(slices.Clip(cmp.Or(l.facts.Roles.Get(roleARN), new(snapshot.Role)).Attached), roleARN) {
		sources = append(sources, l.unknownGrants[key]...)
	}
	return lists.Set(sources)
}
