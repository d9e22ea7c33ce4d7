// Package signals tells agents from other workloads. AWS has no flag for that, so it goes by tags, by the names of
// environment variables and by what a role is allowed by name.
package signals

import (
	"cmp"
	"strings"

	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/snapshot"
)

// WidelyShared is the number of functions or services from which a role that they share says nothing of any one.
const WidelyShared = 5

// Verdict says whether something is listed as an agent. The zero value says that it is not.
type Verdict struct {
	Reason   string
	Inferred bool            // by signals, not by a tag or the config
	Nature   snapshot.Nature // by all but its role
}

// Apply records the verdict on an agent.
func (v Verdict) Apply(agent *snapshot.Agent) {
	agent.Reason, agent.Inferred, agent.Nature = v.Reason, v.Inferred, v.Nature
}

// Stronger prefers a verdict by a tag to one by signals, and that to none.
func Stronger(a, b Verdict) Verdict {
	if a.Reason == "" || a.Inferred && b.Reason != "" && !b.Inferred {
		return b
	}
	return a
}

func stated(reason string) Verdict { return Verdict{Reason: reason, Nature: snapshot.NatureAgent} }

// Configured returns what the config says of a function, and whether it says anything.
func Configured(settings config.Lambda, function snapshot.Meta) (v Verdict, says bool) {
	switch {
	case glob.Any(settings.NotAgents, function.Name, function.ARN):
		return Verdict{}, true
	case glob.Any(settings.Agents, function.Name, function.ARN):
		return stated("the config names it under lambda.agents"), true
	}
	return Verdict{}, false
}

// Tagged is Configured for tags.
func Tagged(tags map[string]string) (v Verdict, says bool) {
	for key, value := range tags {
		if !input.SameKey(key, snapshot.AgentTag) {
			continue
		}
		switch strings.ToLower(strings.TrimSpace(value)) {
		case "true", "yes", "on", "1":
			v, says = stated("it is tagged "+snapshot.AgentTag+"=true"), true
		case "false", "no", "off", "0":
			return Verdict{}, true
		}
	}
	return v, says
}

// Function judges a Lambda function that is no tool, and of which tags and config say nothing.
func Function(role Role, env Environment) Verdict {
	return inferred(env, role.reason(role.Action), env.Reason)
}

// Workload judges an ECS service or an EKS workload: as a function is judged, or by a strong signal.
func Workload(tags map[string]string, role Role, env Environment) Verdict {
	if v, says := Tagged(tags); says {
		return v
	}
	if v, says := Tagged(role.Tags); says {
		v.Reason = strings.Replace(v.Reason, "it", "its role "+role.Name, 1)
		return v
	}
	return inferred(env, role.Reason(), env.Strong, env.Reason)
}

// Instances judges the role of EC2 instances. Whole node groups share one, so it takes a strong signal.
func Instances(tags map[string]string, role Role) Verdict {
	return Workload(tags, Role{Name: role.Name, Tags: role.Tags, Strong: role.Strong}, Environment{})
}

func inferred(env Environment, reasons ...string) Verdict {
	if reason := cmp.Or(reasons...); reason != "" {
		return Verdict{reason, true, env.Nature}
	}
	return Verdict{}
}

// NatureOf combines what a workload's own settings show, which may be nothing, with what its roles do.
func NatureOf(own snapshot.Nature, roles ...Role) snapshot.Nature {
	var strong, model, agents bool
	for _, role := range roles {
		strong, model, agents = strong || role.Strong != "", model || role.CallsModel, agents || role.CallsAgents
	}
	switch {
	case strong || own == snapshot.NatureAgent:
		return snapshot.NatureAgent
	case own == snapshot.NatureProxy && (agents || !model), own == "" && agents && !model:
		return snapshot.NatureProxy
	}
	return snapshot.NatureModelCaller
}

// OwnEvidence ranks how far something shows itself to be an agent, apart from its role.
func OwnEvidence(agent *snapshot.Agent) int {
	switch {
	case !agent.Inferred || agent.Nature == snapshot.NatureAgent:
		return 2
	case agent.Nature != "":
		return 1
	}
	return 0
}
