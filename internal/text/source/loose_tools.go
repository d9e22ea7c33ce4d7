package source

import (
	"cmp"
	"path"
	"slices"

	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/source/eval"
)

// schemaKeys mark an object as a tool's schema for a model's API.
var schemaKeys = []string{"toolSpec", "input_schema", "inputSchema", "parameters"}

// project holds the tools that are defined in one project of a folder.
type project struct {
	marked  *draft // by a framework's decorator, function or base class
	schemas *draft // written out as objects
}

// addLooseTools gives the tools that no agent has to the agents of the same project whose own could not be traced, since
// they are likely among them. In a project with no agent they stand by themselves. Otherwise they are unused, and are
// left out.
func (r *reader) addLooseTools(drafts []*draft) []*draft {
	wired := r.wired
	r.wired = nil
	homes, projects := r.projects()
	served := map[string]bool{}
	for _, d := range drafts {
		home, isEmpty := r.files.home(d.call.File()), d.builder.isServer && len(d.Tools) == 0
		p := projects[home]
		if p == nil {
			continue
		}
		for _, tool := range slices.Concat(p.marked.Tools, p.schemas.Tools) {
			if (d.lostTools || isEmpty) && !wired[tool.Place] && d.spend(0) {
				d.keep(tool)
			}
		}
		served[home] = served[home] || len(d.Tools) > 0 || d.builder.calls != "" && !d.builder.isServer && !d.framework.client
	}
	for _, home := range homes {
		if loose := projects[home].marked; !served[home] && len(drafts) < maxAgents {
			loose.Tools = slices.DeleteFunc(loose.Tools, func(t snapshot.Tool) bool { return wired[t.Place] })
			loose.Hidden = nil
			drafts = append(drafts, loose)
		}
	}
	return drafts
}

func (r *reader) projects() (homes []string, projects map[string]*project) {
	projects = map[string]*project{}
	of := func(v *eval.Value, f *framework) *project {
		home := r.files.home(v.File())
		if projects[home] == nil {
			unknown, server := &framework{}, &builder{isServer: true}
			homes, projects[home] = append(homes, home), &project{r.newDraft(v, cmp.Or(f, unknown), server), r.newDraft(v, unknown, server)}
		}
		return projects[home]
	}
	for _, call := range r.calls {
		f, callee := frameworkOf(call.Origin(), !eval.IsPython(call.File())), call.Callee()
		onUnknown := callee.Of != nil && (callee.Name == "tool" || callee.Name == "registerTool")
		if (f != nil || onUnknown) && slices.Contains(toolMakers, callee.Name) && r.ownerOf(call) == nil {
			of(call, f).marked.addRegistered(call)
		}
	}
	for _, v := range r.definitions {
		switch {
		case v.Is(eval.Class):
			if i := slices.IndexFunc(v.Lineage(), func(base *eval.Value) bool { return base.Foreign() && base.Callee().Name == "BaseTool" }); i >= 0 {
				if f := frameworkOf(v.Lineage()[i].Origin(), !eval.IsPython(v.File())); f != nil && v.Get("name") != nil {
					of(v, f).marked.addTools(v, "")
				}
			}
		case v.Get("toolSpec") != nil || v.Get("name").Fixed() != "" && v.Get("description").Is(eval.Text):
			of(v, nil).schemas.addTools(v, "")
		}
	}
	return homes, projects
}

// Together reports whether two files belong to one project.
func (f *files) Together(a, b string) bool { return f.home(a) == f.home(b) }

// home returns the folder of the project that a file belongs to: the nearest that lists its dependencies.
func (f *files) home(name string) string {
	if len(f.Entries) > 0 {
		return "."
	}
	dir := path.Dir(name)
	for dir != "." && !slices.ContainsFunc(manifests, func(m string) bool { return f.isFile(path.Join(dir, m)) }) {
		dir = path.Dir(dir)
	}
	return dir
}
