package source

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/secrets"
	"agentcrawler/internal/text/source/eval"
)

// The limits of what is kept of one program.
const (
	maxAgents = 1000
	maxKept   = 4 << 20 // bytes of prompts and tools
	maxWork   = 2_000_000
)

// reader turns the calls that a program makes into agents.
type reader struct {
	in          *eval.Interpreter
	files       *files
	definitions []*eval.Value
	calls       []*eval.Value
	imports     map[eval.Import]string // those of the program itself
	built       map[*eval.Value]*draft
	// uses holds the calls that are made on each agent or take it as an argument.
	uses  map[*eval.Value][]*eval.Value
	used  map[*framework]string // with a file that uses it
	wired map[snapshot.Place]bool
	said  map[eval.Piece]bool // what is part of some prompt

	work, kept int
}

// draft is an agent while it is read.
type draft struct {
	snapshot.CodeAgent
	*reader
	call      *eval.Value
	framework *framework
	builder   *builder

	pieces    []eval.Piece
	seen      map[*eval.Value]bool
	held      map[eval.Piece]bool
	depth     int
	lostTools bool // some of its tools could not be traced
	absorbed  bool // it is a toolset of another agent
}

func newReader(in *eval.Interpreter, files *files) *reader {
	return &reader{
		in: in, files: files, calls: slices.Clone(in.Calls), definitions: slices.Clone(in.Definitions), imports: maps.Clone(in.Imports),
		built: map[*eval.Value]*draft{}, uses: map[*eval.Value][]*eval.Value{},
		used: map[*framework]string{}, wired: map[snapshot.Place]bool{}, said: map[eval.Piece]bool{},
	}
}

func (r *reader) place(v *eval.Value) snapshot.Place {
	return snapshot.Place{File: r.files.show(v.File()), Line: max(int(v.Line), 1)}
}

func (r *reader) newDraft(call *eval.Value, f *framework, b *builder) *draft {
	return &draft{
		CodeAgent: snapshot.CodeAgent{Place: r.place(call)}, reader: r, call: call, framework: f, builder: b,
		seen: map[*eval.Value]bool{}, held: map[eval.Piece]bool{},
	}
}

// spend counts work and kept bytes, and reports whether there is room for more.
func (r *reader) spend(bytes int) bool {
	if r.work > maxWork || r.kept > maxKept {
		return false
	}
	if r.work, r.kept = r.work+1, r.kept+bytes; r.work > maxWork || r.kept > maxKept {
		r.files.unread = append(r.files.unread, fmt.Sprintf("the program's prompts and tools are past the limit of %d MiB", maxKept>>20))
	}
	return true
}

func (r *reader) agents() []snapshot.CodeAgent {
	var drafts []*draft
	for _, call := range r.calls {
		if f, b := builderOf(call); b != nil && len(drafts) == maxAgents {
			r.files.unread = append(r.files.unread, fmt.Sprintf("the program builds more than %d agents", maxAgents))
			break
		} else if b != nil {
			r.built[call] = r.newDraft(call, f, b)
			drafts = append(drafts, r.built[call])
		}
	}
	r.findUses()
	r.files.inLibraries = true
	for _, d := range drafts {
		d.read()
	}
	drafts = r.addLooseTools(r.addLoosePrompts(drafts))
	var agents []snapshot.CodeAgent
	for _, d := range drafts {
		if d.finish(); d.counts() {
			r.used[d.framework] = cmp.Or(r.used[d.framework], d.call.File())
			agents = append(agents, d.CodeAgent)
		}
	}
	return distinct(agents)
}

// builderOf says whether a call builds an agent. Several frameworks call their class Agent, so the import decides.
func builderOf(call *eval.Value) (*framework, *builder) {
	callee, origin, script := call.Callee(), call.Origin(), !eval.IsPython(call.File())
	if call.Of.Is(eval.Call) { // a call of the agent itself
		return nil, nil
	}
	qualified := callee.Name
	if callee.Of != nil {
		qualified = callee.Of.Name + "." + callee.Name
	}
	owner := frameworkOf(origin, script)
	for i := range frameworks {
		f := &frameworks[i]
		for j := range f.builders {
			b := &f.builders[j]
			onAnyObject := f.client && (owner == nil || owner.client) || b.onModel
			if f.script == script && (f == owner || onAnyObject) && (hasWord(b.calls, callee.Name) || hasWord(b.calls, qualified)) {
				return f, b
			}
		}
	}
	return nil, nil
}

func hasWord(list, word string) bool {
	return word != "" && strings.Contains(" "+list+" ", " "+word+" ")
}

// ownerOf returns the agent that a value is, or is made from.
func (r *reader) ownerOf(v *eval.Value) *eval.Value {
	if v.Is(eval.Instance) { // of a subclass
		v = v.Arg(0)
	}
	for link := range v.Chain() {
		if r.built[link] != nil {
			return link
		}
		if link.Is(eval.Call) && (link.Callee().Name == pipe || link.Callee().Name == "pipe") {
			if i := slices.IndexFunc(link.Items, func(v *eval.Value) bool { return r.built[v] != nil }); i >= 0 {
				return link.Items[i]
			}
		}
	}
	return nil
}

func (r *reader) findUses() {
	// Of @server.tool(name=...), only the call that applies it counts.
	applied := map[*eval.Value]bool{}
	for _, call := range r.calls {
		applied[call.Of] = true
	}
	r.calls = slices.DeleteFunc(r.calls, func(call *eval.Value) bool { return applied[call] || r.built[call] != nil })
	for _, call := range r.calls {
		owner := r.ownerOf(call)
		if call.Callee().Name == crewTask {
			owner = r.ownerOf(call.Get("agent"))
		}
		if owner != nil {
			r.uses[owner] = append(r.uses[owner], call)
		}
	}
}

// options returns the values that a call is given under any of the options.
func options(call *eval.Value, names string) []*eval.Value {
	var found []*eval.Value
	for option := range strings.FieldsSeq(names) {
		steps := strings.Split(option, ".")
		values := []*eval.Value{call}
		if position, err := strconv.Atoi(steps[0]); err == nil {
			values, steps = call.Arg(position).Choices(), nil
		}
		for _, step := range steps {
			values = members(values, step)
		}
		found = append(found, values...)
	}
	return slices.DeleteFunc(found, (*eval.Value).IsNull)
}

// members takes one step into objects. Those of a call are its keywords, and the members of objects that it is passed.
// The name "*" stands for all.
func members(objects []*eval.Value, name string) []*eval.Value {
	const most = 256
	var found []*eval.Value
	for _, object := range objects[:min(len(objects), most)] {
		for _, v := range object.Entries() {
			if name != "*" || len(found) > most {
				break
			}
			found = append(found, v)
		}
		if found = append(found, object.Attribute(name).Choices()...); !object.Is(eval.Call) {
			continue
		}
		for _, arg := range object.Items[:min(len(object.Items), 4)] {
			for _, choice := range arg.Choices() {
				if choice.Is(eval.Dict) {
					found = append(found, choice.Get(name).Choices()...)
				}
			}
		}
	}
	return found
}

// option returns the first value of the options, or nil.
func option(call *eval.Value, names string) *eval.Value {
	if found := options(call, names); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (d *draft) read() {
	b := d.builder
	settings := []*eval.Value{d.call}
	if b.config != "" {
		settings = append(settings, d.configured()...)
	}
	for _, use := range d.uses[d.call] {
		if use.Callee().Name == clone {
			settings = append(settings, use)
		}
	}
	for _, from := range settings {
		for _, v := range options(from, b.prompt) {
			d.addPrompt(v, false)
		}
	}
	for _, v := range options(d.call, b.messages) {
		d.addPrompt(v, true)
	}
	for _, v := range options(d.call, b.servers) {
		d.addServers(v)
	}
	d.addOwnTools(d.call)
	for _, v := range options(d.call, b.handoffs) {
		d.addHandoffs(v)
	}
	for _, use := range d.uses[d.call] {
		switch name := use.Callee().Name; {
		case slices.Contains(promptAdders, name):
			d.addPrompt(use.Arg(0), false)
		case name == pipe:
			d.addPrompt(use.Arg(0), true)
		case name == "pipe":
			d.addPrompt(use.Callee().Of, true)
		case slices.Contains(conversations, name):
			d.addPrompt(use.Arg(0), true)
		}
	}
	for _, denied := range options(d.call, b.denied) {
		for _, name := range denied.Items {
			d.Tools = slices.DeleteFunc(d.Tools, func(t snapshot.Tool) bool { return d.spend(0) && t.Name == name.Fixed() })
		}
	}
	d.noteUnknownOptions()
}

// addOwnTools adds the tools that an agent or server is built with, or is given later.
func (d *draft) addOwnTools(call *eval.Value) {
	b := d.built[call].builder
	for _, v := range options(call, b.tools) {
		d.addTools(v, "")
	}
	if option(call, b.loads).Fixed() == "true" {
		d.lostTools = true
		d.hideTools(call, "tools are loaded at run time, by %s", b.loads)
	}
	if option(call, b.unchecked).Fixed() == "bypassPermissions" && option(call, b.tools) == nil {
		d.addPreset(call)
	}
	for name, tool := range b.switches {
		if option(call, name).Fixed() == "true" {
			d.addReadyMade(d.framework, tool, "", call)
		}
	}
	for _, use := range d.uses[call] {
		switch name := use.Callee().Name; {
		case name == crewTask, name == clone:
			d.addTools(option(use, "tools"), "")
		case slices.Contains(toolMakers, name):
			d.addRegistered(use)
		}
	}
}

// configured returns the entries of a YAML file that the option "config" names.
func (d *draft) configured() []*eval.Value {
	var entries []*eval.Value
	for _, config := range options(d.call, "config") {
		if config.Is(eval.Item) {
			file := d.in.TextAt(cmp.Or(config.Of.Fixed(), d.builder.config), d.call)
			config = cmp.Or(d.in.ParseData(d.in.ReadFile(file)).Get(config.Name), config)
		}
		if entries = append(entries, config); config.Foreign() {
			d.addPrompt(config, false)
		}
	}
	return entries
}

// noteUnknownOptions says so where options are passed on from somewhere unknown, as with **kwargs.
func (d *draft) noteUnknownOptions() {
	unknown := d.call.Get(eval.Rest)
	objects := options(d.call, "options body")
	if !eval.IsPython(d.call.File()) && !d.builder.onModel {
		objects = append(objects, d.call.Arg(0).Choices()...)
	}
	for _, object := range objects {
		if object.Is(eval.Dict) {
			object = object.Arg(0)
		}
		if object.Foreign() {
			unknown = object
		}
	}
	if unknown != nil && !d.builder.isServer && (len(d.pieces) == 0 || len(options(d.call, d.builder.tools)) == 0) {
		d.hide(d.call, "options are passed at run time, in %s", unknown.Label())
		d.lostTools = d.lostTools || len(d.Tools) == 0
	}
}

func (d *draft) hideTools(at *eval.Value, format string, label string) {
	d.HidesTools = true
	d.hide(at, format, label)
}

func (d *draft) hide(at *eval.Value, format string, label string) {
	if place := d.place(at); d.spend(len(format)) {
		d.Hidden = append(d.Hidden, fmt.Sprintf(format+" (%s, line %d)", display.Cut(secrets.Masked(label), 100), place.File, place.Line))
	}
}

// counts is false for a server without tools, and for a plain call of a model that shows nothing of an agent.
func (d *draft) counts() bool {
	if d.builder.isServer {
		return !d.absorbed && len(d.Tools)+len(d.Hidden) > 0
	}
	return !d.framework.client && d.builder.messages == "" || d.Prompt != nil || len(d.Tools) > 0 ||
		len(options(d.call, d.builder.prompt+" "+d.builder.tools)) > 0
}

func (d *draft) finish() {
	d.finishPrompt()
	d.Name, d.Hidden = agentName(d.call), shortened(d.Hidden, "parts are built at run time")
}

func agentName(call *eval.Value) string {
	name := option(call, "name id role").Fixed()
	if config := option(call, "config"); name == "" && config != nil {
		name = config.Name // the key that it has in its file
	}
	if callee := call.Callee().Name; name == "" && (strings.Contains(callee, "MCP") || callee == "Server") {
		name = call.Arg(0).Fixed()
	}
	if name == "" && strings.HasSuffix(strings.ToLower(call.Callee().Name), "agent") && call.Callee().Name != "invoke_inline_agent" {
		name = call.Name
	}
	name = cmp.Or(strings.TrimSpace(name), strings.TrimSuffix(path.Base(call.File()), path.Ext(call.File())))
	return display.Cut(secrets.Masked(name), 100)
}

// distinct folds each agent into one built in the same place that has all that it has, and numbers those of one name in
// one file.
func distinct(agents []snapshot.CodeAgent) []snapshot.CodeAgent {
	var kept []snapshot.CodeAgent
	for _, agent := range agents {
		switch i := slices.IndexFunc(kept, func(other snapshot.CodeAgent) bool {
			return other.Place == agent.Place && (covers(&other, &agent) || covers(&agent, &other))
		}); {
		case i < 0:
			kept = append(kept, agent)
		case covers(&kept[i], &agent):
			kept[i].Hidden = shortened(slices.Concat(kept[i].Hidden, agent.Hidden), "parts are built at run time")
		default:
			agent.Hidden = shortened(slices.Concat(agent.Hidden, kept[i].Hidden), "parts are built at run time")
			kept[i] = agent
		}
	}
	slices.SortStableFunc(kept, func(a, b snapshot.CodeAgent) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	named := map[[2]string]int{}
	for i := range kept {
		key := [2]string{kept[i].File, kept[i].Name}
		if named[key]++; named[key] > 1 {
			kept[i].Name += " " + strconv.Itoa(named[key])
		}
	}
	return kept
}

func covers(a, b *snapshot.CodeAgent) bool {
	if b.Prompt != nil && (a.Prompt == nil || a.Prompt.Digest != b.Prompt.Digest) || len(b.Tools) > len(a.Tools) {
		return false
	}
	names := map[string]bool{}
	for _, tool := range a.Tools {
		names[tool.Name] = true
	}
	return !slices.ContainsFunc(b.Tools, func(tool snapshot.Tool) bool { return !names[tool.Name] })
}
