package source

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/definition"
	"agentcrawler/internal/text/source/eval"
)

const maxTools = 1000 // of one agent

// The options under which frameworks keep the parts of a tool.
const (
	toolName        = "name name_override tool_name toolName id"
	toolDescription = "description description_override tool_description toolDescription"
	toolSchema      = "inputSchema input_schema parameters schema args_schema params_json_schema fn_schema inputs"
	toolFunction    = "func fn function coroutine async_fn tool agent"
	toolApproval    = "needs_approval needsApproval requires_approval require_approval requireApproval require_confirmation requireConfirmation"
	toolLists       = "tools functions functionSchema.functions function_declarations functionDeclarations toolSpec function builtin_tools"
)

func (d *draft) keep(tool snapshot.Tool) {
	if d.wired != nil {
		d.wired[tool.Place] = true
	}
	size := len(tool.Name) + len(tool.Description) + len(d.Tools)
	for _, p := range tool.Parameters {
		size += len(p.Name) + len(p.Description) + len(strings.Join(p.Enum, " "))
	}
	if !d.spend(size) {
		return
	}
	tool = definition.MaskTool(tool)
	switch i := slices.IndexFunc(d.Tools, func(t snapshot.Tool) bool { return t.Name == tool.Name }); {
	case i >= 0 && (tool.Description == "" || d.Tools[i].Description == tool.Description):
		d.Tools[i].RequiresConfirmation = d.Tools[i].RequiresConfirmation && (tool.RequiresConfirmation || tool.Description == "")
	case len(d.Tools) < maxTools:
		d.Tools = append(d.Tools, tool)
	default:
		d.hide(d.call, "the tools after the first %s are left out", fmt.Sprint(maxTools))
	}
}

func (d *draft) lose(v *eval.Value) {
	d.lostTools = true
	d.hideTools(v, "tools are chosen at run time, from %s", v.Label())
}

func (d *draft) useServer(v *eval.Value, label string) {
	d.UsesServers = true
	d.hideTools(v, "an MCP server or gateway lists tools at run time, through %s", label)
}

// addTools adds whatever stands where tools are expected. key is the name that an object gives it, if any.
func (d *draft) addTools(v *eval.Value, key string) {
	if !d.enter(v) {
		return
	}
	defer d.leave()
	switch v.Kind {
	case eval.List, eval.Union:
		for _, item := range v.Items {
			d.addTools(item, key)
		}
	case eval.Text:
		d.addNamed(v)
	case eval.Func:
		d.addFunction(v, key)
	case eval.Dict:
		d.addDict(v, key)
	case eval.Class, eval.Instance:
		d.addObject(v, key)
	case eval.Module:
		d.addModule(v)
	case eval.Literal:
	default:
		d.addForeign(v, key)
	}
}

// addNamed adds a tool that is given by its name, such as "Bash(git:*)" or "mcp__files__read".
func (d *draft) addNamed(v *eval.Value) {
	name, _, _ := strings.Cut(v.Fixed(), "(")
	if parts := strings.Split(name, "__"); parts[0] == "mcp" {
		if name = parts[len(parts)-1]; len(parts) < 3 || name == "*" {
			return
		}
	}
	switch {
	case name == "":
		d.lose(v)
	case d.addReadyMade(d.framework, name[strings.LastIndexAny(name, ".:")+1:], "", v):
	case eval.IsPython(name):
		if found := d.files.Resolve(v.File(), strings.ReplaceAll(strings.TrimSuffix(path.Clean(name), ".py"), "/", ".")); found != "" {
			d.addTools(d.in.Load(found), "")
		} else {
			d.lose(v)
		}
	default:
		d.keep(snapshot.Tool{Name: name, Place: d.place(v)})
	}
}

// addReadyMade adds a framework's tool, if it has one of this name. The program may call it by another.
func (d *draft) addReadyMade(f *framework, name, calledAs string, at *eval.Value) bool {
	capabilities, known := f.capabilitiesOf(name)
	if known {
		tool := snapshot.Tool{Name: cmp.Or(calledAs, name), Builtin: snapshot.ReadyMade, Capabilities: capabilities, Place: d.place(at)}
		tool.RequiresConfirmation = at.Is(eval.Call) && d.isOn(option(at, toolApproval))
		d.keep(tool)
	}
	return known
}

func (d *draft) isOn(v *eval.Value) bool {
	if v.Is(eval.Func) {
		v = d.in.Apply(v)
	}
	return v.Fixed() == "true" || v.Fixed() == "ENABLED"
}

// decoratorOf returns the decorator that makes a function a tool, or nil.
func decoratorOf(function *eval.Value) *eval.Value {
	for _, decorator := range function.Decorators {
		if strings.Contains(strings.ToLower(decorator.Callee().Name), "tool") {
			return decorator
		}
	}
	return nil
}

func (d *draft) addFunction(function *eval.Value, key string) {
	if !eval.IsPython(function.File()) && key == "" { // a function that gives the tools for each request
		d.addTools(d.in.Apply(function), "")
		return
	}
	tool := d.fromFunction(function)
	d.applyCalls(&tool, decoratorOf(function))
	tool.Name = cmp.Or(key, tool.Name)
	d.keep(tool)
}

func (d *draft) fromFunction(function *eval.Value) snapshot.Tool {
	original := function.Original()
	doc := cmp.Or(function.Get("__doc__").Fixed(), original.Doc())
	tool := snapshot.Tool{
		Name: cmp.Or(function.Get("__name__").Fixed(), original.Name, "unnamed"), Place: d.place(original),
		Description: tidy([]eval.Piece{{Text: doc}}),
	}
	if eval.IsPython(function.File()) {
		tool.Parameters = d.signature(original, tool.Description)
	}
	return tool
}

func tidy(pieces []eval.Piece) string { return strings.TrimSpace(eval.Join(eval.Dedent(pieces))) }

// text returns the first of the values that is at least partly known as text, or "".
func (d *draft) text(values ...*eval.Value) string {
	for _, v := range values {
		if !d.spend(0) {
			break
		}
		if v.Is(eval.Call) {
			v = cmp.Or(v.Get("default"), v.Arg(0))
		} else if v.Is(eval.Func) && v.Of == nil { // a property
			v = d.in.Apply(v)
		}
		if i := slices.IndexFunc(v.Choices(), func(v *eval.Value) bool { return v.Is(eval.Text) }); i >= 0 {
			if text := tidy(v.Choices()[i].Pieces); d.spend(len(text)/16) && text != "" {
				return text
			}
		}
	}
	return ""
}

// apply takes the parts of a tool from a call's options, an object's members or a class's attributes.
func (d *draft) apply(tool *snapshot.Tool, from *eval.Value) {
	tool.Name = cmp.Or(d.text(options(from, toolName)...), tool.Name)
	tool.Description = cmp.Or(d.text(options(from, toolDescription)...), tool.Description)
	if inputs := d.schema(option(from, toolSchema)); len(inputs) > 0 {
		tool.Parameters = inputs
	}
	tool.RequiresConfirmation = tool.RequiresConfirmation || d.isOn(option(from, toolApproval))
	hints := cmp.Or(option(from, "annotations"), from)
	for name, hint := range map[string]**bool{
		"readOnlyHint": &tool.Hints.ReadOnly, "destructiveHint": &tool.Hints.Destructive, "openWorldHint": &tool.Hints.OpenWorld,
	} {
		if claim := option(hints, name); claim.Is(eval.Literal) {
			*hint = new(claim.Name == "true")
		}
	}
}

// applyCalls is apply for tool(...)(function), whose texts by position are the name and the description.
func (d *draft) applyCalls(tool *snapshot.Tool, call *eval.Value) {
	for ; call.Is(eval.Call) && d.spend(0); call = call.Of {
		texts := []*string{&tool.Name, &tool.Description}
		for _, arg := range call.Items {
			switch {
			case arg.Is(eval.Text) && len(texts) > 0:
				*texts[0], texts = d.text(arg), texts[1:]
			case len(texts) < 2 && len(tool.Parameters) <= 1 && option(arg, toolDescription+" readOnlyHint").Fixed() == "":
				if inputs := d.schema(arg); len(inputs) > 0 {
					tool.Parameters = inputs
				}
			}
		}
		d.apply(tool, call)
	}
}

func (d *draft) addDict(dict *eval.Value, key string) {
	kind := dict.Get("type").Fixed()
	switch signature := option(dict, "parentActionGroupSignature parentActionSignature"); {
	case dict.Get("actionGroupState").Fixed() == "DISABLED", dict.Get("cachePoint") != nil, kind == "preset" && d.addPreset(dict):
	case signature != nil:
		tool, _ := definition.Builtin(signature.Fixed())
		tool.Name, tool.Place = signature.Fixed(), d.place(dict)
		d.keep(tool)
	case dict.Get("apiSchema") != nil:
		d.addAPI(dict)
	case kind == "mcp":
		d.useServer(dict, cmp.Or(dict.Get("server_label").Fixed(), kind))
	case d.addReadyMade(d.framework, kind, dict.Get("name").Fixed(), dict):
	case len(options(dict, toolLists)) > 0 && !dict.Get("function").Is(eval.Func):
		for _, inner := range options(dict, toolLists) {
			d.addTools(inner, "")
		}
	case slices.ContainsFunc(options(dict, toolName), func(name *eval.Value) bool { return name.Fixed() != "" }),
		key != "" && option(dict, "description execute") != nil:
		tool := snapshot.Tool{Place: d.place(dict)}
		d.apply(&tool, dict)
		tool.Name = cmp.Or(key, tool.Name)
		d.keep(tool)
	case dict.Get("description") != nil || dict.Get("name").Foreign(): // a schema made from tools that are not known
		if name := option(dict, toolName); name.Foreign() && isServerClient(name) {
			d.useServer(dict, "its client")
		} else {
			d.lose(dict)
		}
	default:
		for key, v := range dict.Entries() {
			d.addTools(v, key)
		}
		for _, unknown := range dict.Items {
			d.addTools(unknown, "")
		}
	}
}

// addPreset adds all the tools of the framework that can do something.
func (d *draft) addPreset(at *eval.Value) bool {
	var names []string
	for capabilities, listed := range d.framework.readyMade {
		if capabilities != "" {
			names = append(names, strings.Fields(listed)...)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		d.addReadyMade(d.framework, name, "", at)
	}
	return len(names) > 0
}

// addAPI adds the operations of an action group's OpenAPI document.
func (d *draft) addAPI(group *eval.Value) {
	payload := option(group, "apiSchema.payload")
	var document []byte
	if payload.Is(eval.Text) {
		document = []byte(d.text(payload))
	} else {
		document = d.appendJSON(nil, payload, 0)
	}
	tools, err := definition.Tools(document)
	if err != nil {
		d.hideTools(group, "the schema of action group %s is not in the code", group.Get("actionGroupName").Fixed())
	}
	for _, tool := range tools {
		tool.Place = d.place(group)
		d.keep(tool)
	}
}

// addObject adds a class or instance that is a tool, or that holds some.
func (d *draft) addObject(object *eval.Value, key string) {
	class := object.Lineage()[0]
	tool := snapshot.Tool{Place: d.place(class), Description: tidy([]eval.Piece{{Text: class.Doc()}})}
	for _, name := range []string{"_run", "_arun", "forward", "run", "execute", "__call__"} {
		if method := object.Attribute(name); method.Is(eval.Func) {
			tool.Parameters = d.fromFunction(method).Parameters
			break
		}
	}
	if d.apply(&tool, object); object.Is(eval.Instance) {
		for _, base := range object.Items {
			if d.built[base] != nil || isServerClient(base) {
				d.addTools(base, key)
				return
			}
			d.apply(&tool, base)
		}
	}
	if tool.Name = cmp.Or(key, tool.Name); tool.Name == "" {
		before := len(d.Tools)
		d.addDecorated(class)
		if lister := d.in.Member(object, "get_tools"); lister.Is(eval.Func) {
			d.addTools(d.in.Apply(lister), "")
		} else if spec := d.in.Member(object, "tool_spec"); spec.Is(eval.Dict) {
			d.addTools(spec, "")
		}
		if len(d.Tools) > before {
			return
		}
		tool.Name = class.Name
	}
	d.keep(tool)
}

func (d *draft) addDecorated(holder *eval.Value) {
	for _, v := range holder.Entries() {
		if d.spend(0) && (v.Is(eval.Func) && decoratorOf(v) != nil || v.Is(eval.Call) && slices.Contains(toolMakers, v.Callee().Name)) {
			d.addTools(v, "")
		}
	}
}

func (d *draft) addModule(module *eval.Value) {
	exports, before := d.in.Exports(module), len(d.Tools)
	if spec := exports.Get("TOOL_SPEC"); spec != nil {
		d.addTools(spec, "")
	} else {
		d.addDecorated(exports)
	}
	if len(d.Tools) == before {
		d.lose(module)
	}
}

// addHandoffs adds the tools by which an agent passes the conversation on. They do nothing themselves.
func (d *draft) addHandoffs(v *eval.Value) {
	if !d.enter(v) {
		return
	}
	defer d.leave()
	switch {
	case d.ownerOf(v) != nil:
		name := "transfer_to_" + strings.ToLower(strings.Join(strings.Fields(agentName(v)), "_"))
		d.keep(snapshot.Tool{Name: name, Builtin: snapshot.ReadyMade, Place: d.place(v)})
	case v.Is(eval.Call):
		d.addHandoffs(cmp.Or(v.Get("agent"), v.Arg(0)))
	case v.Is(eval.List), v.Is(eval.Union):
		for _, item := range v.Items {
			d.addHandoffs(item)
		}
	}
}
