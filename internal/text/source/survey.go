package source

import (
	"slices"
	"strings"

	"agentcrawler/internal/text/source/eval"
	"agentcrawler/internal/text/source/syntax"
)

// survey parses the files that the entries lead to, one at a time, and looks for secrets in them. It returns those that
// use a framework or import one that does. Only they can build an agent, so the others are followed only for the values
// that these ask of them. That keeps a large application within the limits.
func (f *files) survey(entries []string) []string {
	queue, queued := slices.Clone(entries), map[string]bool{}
	for _, entry := range entries {
		queued[entry] = true
	}
	importers := map[string][]string{}
	var leads []string
	for i := 0; i < len(queue); i++ {
		name := queue[i]
		file, ok := f.parse(name, maxTokens)
		if !ok {
			continue
		}
		f.findSecrets(name, file.Body)
		imports, usesFramework := f.outline(name, file.Body)
		if usesFramework {
			f.relevant[name], leads = true, append(leads, name)
		}
		for _, imported := range imports {
			if importers[imported] = append(importers[imported], name); !queued[imported] {
				queued[imported], queue = true, append(queue, imported)
			}
		}
	}
	for i := 0; i < len(leads); i++ {
		for _, importer := range importers[leads[i]] {
			if !f.relevant[importer] {
				f.relevant[importer], leads = true, append(leads, importer)
			}
		}
	}
	return slices.DeleteFunc(queue, func(name string) bool { return !f.relevant[name] })
}

// Relevant reports whether a file may build an agent.
func (f *files) Relevant(name string) bool { return f.relevant[name] }

// outline returns the program's files that a file imports.
func (f *files) outline(name string, body *syntax.Node) (imports []string, usesFramework bool) {
	script, asked := !eval.IsPython(name), map[string]bool{}
	note := func(module string) {
		if asked[module] {
			return
		}
		asked[module] = true
		found := f.Resolve(name, module)
		if known := frameworkOf(module, script); IsSource(found) {
			imports = append(imports, found)
		} else if known != nil && !known.client {
			usesFramework = true
		}
	}
	for n := range body.All() {
		switch {
		case n.Is(syntax.Import):
			note(n.Text)
		case n.Is(syntax.Member) && n.A.Is(syntax.Import) && !script: // perhaps a module of that package
			note(strings.TrimSuffix(n.A.Text, ".") + "." + n.Text)
		case n.Is(syntax.Member) && n.A != nil:
			usesFramework = usesFramework || tellingCalls()[n.Text] || tellingCalls()[n.A.Text+"."+n.Text]
		}
	}
	return imports, usesFramework
}
