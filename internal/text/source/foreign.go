package source

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/source/eval"
)

// This file reads tools that are made by a framework's functions, or come from outside the program.

func (d *draft) addForeign(v *eval.Value, key string) {
	f := frameworkOf(v.Origin(), !eval.IsPython(v.File()))
	owner := d.built[d.ownerOf(v)]
	switch {
	case owner != nil && owner.builder.isServer && !slices.Contains(toolMakers, v.Callee().Name):
		owner.absorbed = true
		d.addOwnTools(owner.call)
	case owner != nil && !owner.builder.isServer && !slices.Contains(toolMakers, v.Callee().Name):
		tool := d.fromAgent(owner.call)
		if v != owner.call {
			d.applyCalls(&tool, v)
		}
		tool.Name, tool.Place = cmp.Or(key, tool.Name), d.place(v)
		d.keep(tool)
	case f != nil && d.addFrameworkTool(f, v, key):
	case v.Is(eval.Call) && d.addMade(v, key):
	case isServerClient(v):
		d.useServer(v, v.Callee().Name)
	case d.in.Reopen(v) != nil:
		d.addTools(d.in.Reopen(v), key)
	case key != "":
		d.addUndescribed(key, v)
	case namesOneTool(v):
		d.addUndescribed(v.Label(), v)
	default:
		d.lose(v)
	}
}

// addUndescribed adds a tool of which only the name is known.
func (d *draft) addUndescribed(name string, at *eval.Value) {
	d.keep(snapshot.Tool{Name: name, Place: d.place(at)})
	d.hide(at, "tool %s is defined outside the code that was read, and is judged by its name", name)
}

// namesOneTool reports whether v is imported, or is an instance of an imported class or a method of one, and is not
// named like a list.
func namesOneTool(v *eval.Value) bool {
	name, callee := strings.ToLower(v.Label()), v.Callee()
	isClass := func(v *eval.Value) bool { return v.Is(eval.Unknown) && v.Of.Is(eval.Package) && v.Name < "a" }
	if strings.HasSuffix(name, "tools") || strings.Contains(name, "toolset") || strings.Contains(name, "toolkit") {
		return false
	}
	if v.Is(eval.Call) {
		return isClass(callee) || callee.Of.Is(eval.Package) && strings.HasSuffix(name, "tool")
	}
	return v.Is(eval.Unknown) && (v.Of.Is(eval.Package) || v.Of.Is(eval.Call) && isClass(v.Of.Of))
}

func isServerClient(v *eval.Value) bool {
	for link := range v.Chain() {
		name := plainName(link.Name)
		if strings.Contains(name, "mcp") || strings.HasPrefix(name, "listtools") || strings.Contains(name, "gateway") {
			return true
		}
	}
	return false
}

// addFrameworkTool looks up the names that a value was reached by, the last first: in strands_tools.tavily.tavily_search
// the function says more than its module.
func (d *draft) addFrameworkTool(f *framework, v *eval.Value, key string) bool {
	for link := range v.Chain() {
		// The name of a module counts only in a package of tools: strands.tools.mcp.mcp_client is none.
		top, _, _ := strings.Cut(link.Name, ".")
		isName := link.Is(eval.Unknown) || link.Is(eval.Package) && strings.HasSuffix(top, "_tools")
		if isName && d.addReadyMade(f, link.Name[strings.LastIndex(link.Name, ".")+1:], key, v) {
			return true
		}
	}
	return false
}

func (d *draft) fromAgent(call *eval.Value) snapshot.Tool {
	return snapshot.Tool{Name: agentName(call), Description: d.text(option(call, "description")), Place: d.place(call)}
}

// addMade adds the tool that a call makes from a function, an agent or a description, if it makes one.
func (d *draft) addMade(call *eval.Value, key string) bool {
	if lists := options(call, toolLists); len(lists) > 0 && !lists[0].Is(eval.Func) || option(call, "mcp_clients") != nil {
		for _, inner := range slices.Concat(lists, options(call, "mcp_clients")) {
			d.addTools(inner, "")
		}
		return true
	}
	tool := snapshot.Tool{Place: d.place(call)}
	wrapped := cmp.Or(option(call, toolFunction), call.Arg(0))
	described := option(call, toolDescription+" metadata.description") != nil
	isMaker := slices.Contains(toolMakers, call.Callee().Name)
	switch {
	case wrapped.Is(eval.Func) && eval.IsPython(wrapped.File()) && (isMaker || !isServerClient(call)):
		tool = d.fromFunction(wrapped)
		d.applyCalls(&tool, decoratorOf(wrapped))
	case d.built[d.ownerOf(wrapped)] != nil:
		tool = d.fromAgent(d.ownerOf(wrapped))
	case described:
	case !isMaker && isServerClient(call):
		return false
	case wrapped.Is(eval.Instance), wrapped.Is(eval.Class), wrapped.Is(eval.List), wrapped.Is(eval.Union),
		wrapped.Origin() != "" && strings.HasSuffix(strings.ToLower(call.Callee().Name), "tool"):
		d.addTools(wrapped, key)
		return true
	case !isMaker:
		return false
	}
	d.applyCalls(&tool, call)
	if metadata := option(call, "metadata"); metadata.Is(eval.Call) {
		d.apply(&tool, metadata)
	}
	if tool.Name = cmp.Or(key, tool.Name); tool.Name == "" && tool.Description != "" {
		tool.Name = cmp.Or(call.Name, "unnamed")
	}
	if tool.Name != "" {
		d.keep(tool)
	}
	return tool.Name != ""
}

// addRegistered adds what a call such as server.tool(...) registers. A server may instead register a function that lists
// its tools.
func (d *draft) addRegistered(call *eval.Value) {
	switch name := call.Callee().Name; {
	case name == "list_tools" && call.Arg(0).Is(eval.Func):
		d.addTools(d.in.Apply(call.Arg(0)), "")
	case name == "setRequestHandler" && call.Arg(1) != nil && strings.HasPrefix(call.Arg(0).Name, "ListTools"):
		d.addTools(d.in.Apply(call.Arg(1)), "")
	case name == "list_tools", name == "setRequestHandler":
	case !d.addMade(call, ""):
		d.lose(call)
	}
}

// addServers adds the tools of MCP servers that the program builds itself, and notes the others.
func (d *draft) addServers(v *eval.Value) {
	switch {
	case d.built[d.ownerOf(v)] != nil:
		d.addTools(v, "")
	case !d.enter(v):
	default:
		defer d.leave()
		if !v.Is(eval.List) && !v.Is(eval.Union) && !v.Is(eval.Dict) || option(v, "command url") != nil && v.Is(eval.Dict) {
			d.useServer(v, cmp.Or(option(v, "name command").Fixed(), v.Label()))
			return
		}
		for _, item := range v.Items {
			d.addServers(item)
		}
		for _, server := range v.Entries() {
			d.addServers(server)
		}
	}
}
