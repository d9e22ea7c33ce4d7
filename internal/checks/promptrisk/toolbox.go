package promptrisk

import (
	"slices"
	"strings"

	"agentcrawler/internal/checks/capability"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/parallel"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/cedar"
	"agentcrawler/internal/permissions/reach"
	"agentcrawler/internal/text/injection"
)

// Toolbox classifies each tool of a world once. It is safe for concurrent use.
type Toolbox struct {
	world    *access.World
	explorer *reach.Explorer
	profiles *parallel.Memo[profileKey, []capability.Profile]
}

type profileKey struct {
	first *snapshot.Tool
	user  string
}

// NewToolbox returns an empty box.
func NewToolbox(e *reach.Explorer) *Toolbox {
	return &Toolbox{e.World, e, new(parallel.Memo[profileKey, []capability.Profile])}
}

// In returns a box for a world with the same config, which shares what has been classified so far.
func (b *Toolbox) In(e *reach.Explorer) *Toolbox { return &Toolbox{e.World, e, b.profiles} }

// Profiles classifies tools, with the corrections that the config makes for the agent that uses them.
func (b *Toolbox) Profiles(tools []snapshot.Tool, user *snapshot.Meta) []capability.Profile {
	if len(tools) == 0 {
		return nil
	}
	rules := b.world.Config.Tools
	key := profileKey{first: &tools[0]}
	if len(rules) > 0 {
		key.user = user.ARN
	}
	return b.profiles.Get(key, func() []capability.Profile {
		profiles := make([]capability.Profile, len(tools))
		for i, tool := range tools {
			profiles[i] = capability.Of(tool, rules, user.Name, user.ARN)
		}
		return profiles
	})
}

// Reached is Profiles for a toolset in reach. A tool that a policy engine denies can do nothing.
func (b *Toolbox) Reached(toolset reach.ReachedToolset, user *snapshot.Meta) []capability.Profile {
	profiles := b.Profiles(toolset.Toolset.Tools, user)
	if toolset.Rulings != nil {
		profiles = slices.Clone(profiles)
		for i := range profiles {
			if toolset.Rulings.Tool(i).Decision == cedar.Denied {
				profiles[i] = capability.Profile{}
			}
		}
	}
	return profiles
}

// View is what one version of an agent can call.
type View struct {
	Tools  []Tool
	Hidden []string // toolsets whose tools are unknown, and why
}

// Classified pairs tools with their profiles.
func (b *Toolbox) Classified(tools []snapshot.Tool, user *snapshot.Meta) []Tool {
	classified := make([]Tool, len(tools))
	for i, profile := range b.Profiles(tools, user) {
		classified[i] = Tool{Tool: tools[i], Profile: profile}
	}
	return classified
}

// View lists a version's own tools, those that its gateways do not deny it, and one for each knowledge base.
func (b *Toolbox) View(agent *snapshot.Agent, version *snapshot.Version) View {
	var view View
	for i := range version.Toolsets {
		toolset := &version.Toolsets[i]
		b.hide(&view, toolset, &agent.Meta)
		view.Tools = append(view.Tools, b.Classified(toolset.Tools, &agent.Meta)...)
		if toolset.Executor == snapshot.ByGateway {
			b.addGateway(&view, agent, toolset)
		}
	}
	for _, baseARN := range version.KnowledgeBases {
		tool := snapshot.Tool{Name: arn.Name(baseARN), Builtin: snapshot.Knowledge}
		if base := b.world.KnowledgeBase(baseARN); base != nil {
			tool.Name, tool.Description = base.Name, base.Description
			if slices.ContainsFunc(base.Sources, func(s snapshot.Source) bool { return s.Type == "WEB" }) {
				tool.Builtin = snapshot.CrawledKnowledge
			}
		}
		tool.Description = strings.TrimSpace(version.KnowledgeNotes[baseARN] + "\n" + tool.Description)
		profile := capability.Of(tool, b.world.Config.Tools, agent.Name, agent.ARN)
		view.Tools = append(view.Tools, Tool{Tool: tool, Profile: profile})
	}
	return view
}

func (b *Toolbox) addGateway(view *View, agent *snapshot.Agent, toolset *snapshot.Toolset) {
	gateway := b.world.Gateway(toolset.Target)
	if gateway == nil {
		view.Hidden = append(view.Hidden, toolset.Name+": its gateway was not read")
		return
	}
	if poison := poisonIn(gateway); len(poison) > 0 {
		view.Tools = append(view.Tools, Tool{snapshot.Tool{Name: "gateway " + gateway.Name}, capability.Profile{Poison: poison}})
	}
	callers := b.explorer.CallersOf(agent, gateway)
	for i := range gateway.Targets {
		target := &gateway.Targets[i]
		if callers.Tool(i, -1).Decision != cedar.Denied {
			b.hide(view, target, &agent.Meta)
		}
		for j, tool := range b.Classified(target.Tools, &agent.Meta) {
			if callers.Tool(i, j).Decision == cedar.Denied {
				continue
			}
			if tool.Has(capability.MovesMoney) && tool.Limit == nil && gateway.Enforces() {
				tool.Limit = CedarLimit(tool.Tool, callers, i, j)
			}
			if toolset.Allowed == nil || glob.Any(toolset.Allowed, tool.Name, target.Name+"___"+tool.Name) {
				view.Tools = append(view.Tools, tool)
			}
		}
	}
}

// poisonIn judges a gateway's instructions. Saying which tool to call, and when, is what they are for.
func poisonIn(gateway *snapshot.Gateway) []injection.Injection {
	return slices.DeleteFunc(injection.Injections(gateway.Instructions), func(found injection.Injection) bool {
		return found.Kind == injection.Hijack || found.Kind == injection.HTMLComment
	})
}

// CedarLimit returns the most that any of the callers can move with a tool, or nil if there is no limit.
func CedarLimit(tool snapshot.Tool, callers reach.Callers, target, index int) (most *float64) {
	for _, rulings := range callers {
		ruling := rulings.Target(target).Tool(index)
		if ruling.Decision == cedar.Denied {
			continue
		}
		limit, limited := capability.LimitBy(tool, ruling.Cap)
		if !limited {
			return nil
		}
		if most == nil || limit > *most {
			most = &limit
		}
	}
	return most
}

// hide notes a toolset whose tools are unknown. All that is known of one that lists none is its name, which is enough to
// tell a web search.
func (b *Toolbox) hide(view *View, toolset *snapshot.Toolset, user *snapshot.Meta) {
	if toolset.Hidden == "" {
		return
	}
	view.Hidden = append(view.Hidden, toolset.Name+": "+toolset.Hidden)
	whole := snapshot.Tool{Name: toolset.Name}
	if len(toolset.Tools) == 0 && capability.Of(whole, b.world.Config.Tools, user.Name, user.ARN).Has(capability.ReadsOutside) {
		view.Tools = append(view.Tools, Tool{whole, capability.Profile{Set: capability.ReadsOutside, Reads: true}})
	}
}
