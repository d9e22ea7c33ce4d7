package reach

import (
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/actions"
	"agentcrawler/internal/permissions/cedar"
)

// configured is what AWS uses a service role for: the parts of a Bedrock agent, a flow or a gateway.
type configured struct {
	toolsets []snapshot.Toolset
	named    []string // the ARNs of knowledge bases, collaborators and helper functions
}

// serviceRole adds a role that AWS uses on behalf of these parts. The model cannot make calls of its own with it,
// and so calls only the collaborators, knowledge bases and functions that are configured.
func (w *walk) serviceRole(from *Step, roleARN string, parts *configured) {
	if roleARN != "" {
		id := w.World.Identity(roleARN)
		step := from.to("role", id.Name)
		step.configured = parts
		w.identity(step, id, true)
	}
}

// pickedBy says what the caller of one of Bedrock's operations picks by its id.
var pickedBy = map[string]*access.Kind{
	"Retrieve": access.KnowledgeBase, "AgenticRetrieveStream": access.KnowledgeBase,
	"RetrieveAndGenerate": access.KnowledgeBase, "RetrieveAndGenerateStream": access.KnowledgeBase,
	"InvokeAgent": access.AgentAlias, "InvokeFlow": access.Flow,
}

// callerPicks follows a gateway's target that passes such operations on, to all that the gateway's role may use them on.
func (w *walk) callerPicks(target ReachedToolset, roleARN string) {
	var kinds []*access.Kind
	for i, tool := range target.Toolset.Tools {
		if kind := pickedBy[tool.Name]; kind != nil && target.Rulings.Tool(i).Decision != cedar.Denied {
			kinds = append(kinds, kind)
		}
	}
	if kinds == nil || roleARN == "" {
		return
	}
	id := w.World.Identity(roleARN)
	step := target.to("role", id.Name)
	step.Own = false
	w.later(step, func() {
		edges := w.edgesOf(id)
		for i := range edges.listed {
			if e := &edges.listed[i]; e.invoked != nil && slices.Contains(kinds, e.invoked.Kind) {
				w.follow(step, e, false, 0)
			}
		}
		for _, grant := range edges.wide {
			if grant.search.purpose == toInvoke && slices.Contains(kinds, grant.search.kind) {
				w.enter(step, grant, false)
			}
		}
	})
}

// Unconfigured reports whether a use at this step, which may be nil, or a hop on the way to it, rests on a permission
// of a service role that none of the configured parts uses.
func (s *Step) Unconfigured(use *access.Use) bool {
	if use != nil && s.configured != nil && !s.configured.use(*use) {
		return true
	}
	for ; s.From != nil; s = s.From {
		if s.Via != nil && s.From.configured != nil && !s.From.configured.use(s.Via.Use()) {
			return true
		}
	}
	return false
}

func (c *configured) use(u access.Use) bool {
	names := func(name string) bool {
		return u.Target != nil && (arn.Unqualified(name) == u.Target.ARN || strings.HasPrefix(name, u.Target.ARN+"/"))
	}
	return slices.ContainsFunc(c.named, names) || slices.ContainsFunc(c.toolsets, func(t snapshot.Toolset) bool {
		fetchesKey := t.Executor == snapshot.ByOutside && t.Credentials != "" && u.Action.Effects.Has(actions.ExposesCredentials)
		// A tool that runs as the role itself may use any of it.
		return t.Executor == snapshot.ByOwnRole || fetchesKey || names(t.Target) || access.Reads(u.Action) && names(t.SchemaObject)
	})
}
