package source

import (
	"slices"

	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/text/source/eval"
)

// addLoosePrompts gives a system message to a model in the same file that was bound to tools, as in a hand-built graph.
// Any other is an agent with no tools.
func (r *reader) addLoosePrompts(drafts []*draft) []*draft {
	waiting := lists.Where(drafts, func(d *draft) bool { return d.builder.onModel && !d.hasPrompt() })
	for _, call := range r.calls {
		f := frameworkOf(call.Origin(), !eval.IsPython(call.File()))
		if f == nil && call.Origin() == "" {
			f = &framework{} // a model that was passed in
		}
		if f == nil || !slices.Contains(slices.Concat(systemMessages, conversations), call.Callee().Name) || len(drafts) >= maxAgents {
			continue
		}
		loose := r.newDraft(call, f, &builder{})
		messages := call
		if slices.Contains(conversations, call.Callee().Name) {
			messages = call.Arg(0)
		}
		if loose.collect(messages, true); !loose.hasPrompt() || !slices.ContainsFunc(loose.pieces, r.unsaid) {
			continue
		}
		owners := lists.Where(waiting, func(d *draft) bool { return d.File == loose.File })
		if len(owners) == 0 {
			owners = []*draft{r.newDraft(call, f, &builder{})}
			drafts = append(drafts, owners...)
		}
		for _, owner := range owners {
			owner.addPrompt(messages, true)
		}
	}
	return drafts
}

func (r *reader) unsaid(p eval.Piece) bool { return !p.Hole && len(p.Text) > 1 && !r.said[p] }
