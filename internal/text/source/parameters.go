package source

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/definition"
	"agentcrawler/internal/text/source/eval"
)

// This file reads a tool's parameters from a signature, a model class, a Zod schema or a JSON Schema.

const (
	maxParameters     = 500
	maxParameterDepth = 8
)

var (
	// contextNames are the parameters that a framework fills in, not the model.
	contextNames = strings.Fields("self cls ctx context tool_context wrapper run_context run_manager runtime invocation_state")
	typeNames    = map[string]string{
		"str": "string", "string": "string", "int": "integer", "integer": "integer", "float": "number", "number": "number",
		"decimal": "number", "bool": "boolean", "boolean": "boolean", "list": "array", "array": "array", "dict": "object",
		"object": "object", "enum": "string",
	}
	documented = regexp.MustCompile(`(?m)^[ \t]*(?::param (?:\S+ )?|- )?(\w+) *(?:\([^)\n]*\))?:[ \t]+(\S.*)`)
)

// parameters gathers those of one tool.
type parameters struct {
	*draft
	list []snapshot.ToolInput
}

func (d *draft) signature(function *eval.Value, doc string) []snapshot.ToolInput {
	p := parameters{draft: d}
	p.addFields("", function, 0)
	described := map[string]string{}
	for _, line := range documented.FindAllStringSubmatch(doc, maxParameters) {
		described[line[1]] = cmp.Or(described[line[1]], line[2])
	}
	for i := range p.list {
		p.list[i].Description = cmp.Or(p.list[i].Description, described[p.list[i].Name])
	}
	return p.list
}

func (d *draft) schema(v *eval.Value) []snapshot.ToolInput {
	p := parameters{draft: d}
	if v.Is(eval.Call) && v.Callee().Name == "jsonSchema" {
		v = v.Arg(0)
	}
	if inner := v.Get("json"); v.Is(eval.Dict) && inner != nil {
		v = inner
	}
	isSchema := v.Get("type").Fixed() != "" || v.Get("properties").Is(eval.Dict) || cmp.Or(v.Get("$ref"), v.Get("allOf"), v.Get("anyOf"), v.Get("oneOf")) != nil
	if v.Is(eval.Dict) && !isSchema {
		p.addEntries("", v, 0)
	} else {
		p.describe(&snapshot.ToolInput{}, v, 0)
	}
	return p.list
}

func (p *parameters) add(prefix, name string, depth int, from ...*eval.Value) {
	if len(p.list) >= maxParameters || !p.spend(0) {
		return
	}
	input, at := snapshot.ToolInput{Name: strings.TrimPrefix(prefix+"."+name, ".")}, len(p.list)
	p.list = append(p.list, input)
	for _, v := range from {
		p.describe(&input, v, depth+1)
	}
	p.list[at] = input
}

func (p *parameters) addEntries(prefix string, dict *eval.Value, depth int) {
	for name, v := range dict.Entries() {
		p.add(prefix, name, depth, v)
	}
}

func (p *parameters) addFields(prefix string, of *eval.Value, depth int) {
	for _, field := range p.in.Parameters(of) {
		if slices.Contains(contextNames, field.Name) && (field.Annotation == nil || field.Annotation.Name != "str") ||
			isInjected(field.Annotation) {
			continue
		}
		if field.Default.Is(eval.Call) {
			p.add(prefix, field.Name, depth, field.Annotation, field.Default)
		} else {
			p.add(prefix, field.Name, depth, field.Annotation)
		}
	}
}

func isInjected(annotation *eval.Value) bool {
	if !annotation.Foreign() {
		return false
	}
	marker := annotation.Arg(0).Arg(1)
	return strings.Contains(annotation.Callee().Name, "Context") || marker.Foreign() && strings.HasPrefix(marker.Label(), "Injected")
}

// describe adds what a type or schema says to a parameter, and lists the parameters inside it.
func (p *parameters) describe(input *snapshot.ToolInput, v *eval.Value, depth int) {
	switch {
	case v == nil || depth > maxParameterDepth || !p.spend(0):
	case v.Is(eval.Text):
		input.Description = cmp.Or(input.Description, p.text(v))
	case v.Is(eval.List), v.Is(eval.Union):
		for _, item := range v.Items {
			p.describe(input, item, depth+1)
		}
	case v.Is(eval.Class) && slices.ContainsFunc(v.Items, func(base *eval.Value) bool { return strings.HasSuffix(base.Name, "Enum") }):
		for _, member := range v.Entries() {
			p.allow(input, member)
		}
	case v.Is(eval.Class):
		p.addFields(input.Name, v, depth)
	case v.Is(eval.Dict):
		p.describeSchema(input, v)
	default:
		for link := range v.Chain() {
			p.describeLink(input, link, depth)
		}
	}
}

// describeSchema is describe for a JSON Schema. An input with no name stands for all of the tool's.
func (p *parameters) describeSchema(input *snapshot.ToolInput, schema *eval.Value) {
	inputs, err := definition.InputsOf(input.Name, p.appendJSON(nil, schema, 0))
	if err != nil {
		p.spend(maxKept) // it is past the limit, and so the program is said to be
	}
	if input.Name != "" && len(inputs) > 0 {
		own := inputs[0]
		input.Type, input.Description = cmp.Or(input.Type, own.Type), cmp.Or(own.Description, input.Description)
		input.Enum, input.Maximum, inputs = append(input.Enum, own.Enum...), cmp.Or(own.Maximum, input.Maximum), inputs[1:]
	}
	p.list = append(p.list, inputs[:min(len(inputs), max(maxParameters-len(p.list), 0))]...)
}

// describeLink reads one step of z.number().max(5), Annotated[int, Field(le=5)] or the like.
func (p *parameters) describeLink(input *snapshot.ToolInput, link *eval.Value, depth int) {
	name := link.Callee().Name
	input.Type = cmp.Or(input.Type, typeNames[strings.ToLower(name)])
	switch {
	case link.Is(eval.Unknown), link.Is(eval.Package):
		if name == "model_json_schema" {
			p.describe(input, link.Of, depth+1)
		}
	case name == "Literal", name == "enum", name == "literal":
		p.allow(input, link.Arg(0))
	case name == "max", name == "lte", name == "lt":
		if !slices.ContainsFunc(slices.Collect(link.Chain()), func(v *eval.Value) bool { return v.Name == "string" || v.Name == "array" }) {
			input.Maximum = number(link.Arg(0))
		}
	case name == "Field", name == "confloat", name == "conint", name == "condecimal":
		p.bound(input, link)
	case strings.EqualFold(name, "object"), name == "extend", name == "strictObject":
		p.addEntries(input.Name, link.Arg(0), depth)
	case name == "describe", name == pipe, name == "array", name == "zodSchema", link.Is(eval.Item):
		for _, inner := range link.Items {
			p.describe(input, inner, depth+1)
		}
	}
}

func (p *parameters) bound(input *snapshot.ToolInput, from *eval.Value) {
	input.Description = cmp.Or(p.text(from.Get("description")), input.Description)
	input.Maximum = cmp.Or(number(option(from, "maximum exclusiveMaximum le lt")), input.Maximum)
	p.allow(input, from.Get("enum"))
}

func (p *parameters) allow(input *snapshot.ToolInput, values *eval.Value) {
	list := []*eval.Value{values}
	if values.Is(eval.List) {
		list = values.Items
	}
	for _, v := range list[:min(len(list), maxParameters)] {
		if text := v.Fixed(); text != "" && p.spend(len(text)) {
			input.Enum = append(input.Enum, text)
		}
	}
}

func number(v *eval.Value) *float64 {
	n, err := strconv.ParseFloat(strings.ReplaceAll(v.Fixed(), "_", ""), 64)
	if err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
		return nil
	}
	return &n
}

// appendJSON writes a value out, with null for what is not known.
func (d *draft) appendJSON(out []byte, v *eval.Value, depth int) []byte {
	quoted := func(text string) []byte {
		written, _ := json.Marshal(text) // a string always can be
		d.spend(len(written))
		return written
	}
	closed := func(out []byte, bracket byte) []byte {
		if out[len(out)-1] == ',' {
			out = out[:len(out)-1]
		}
		return append(out, bracket)
	}
	switch {
	case depth > maxNesting || !d.spend(0):
	case v.Is(eval.List):
		out = append(out, '[')
		for _, item := range v.Items {
			out = append(d.appendJSON(out, item, depth+1), ',')
		}
		return closed(out, ']')
	case v.Is(eval.Dict):
		out = append(out, '{')
		for key, item := range v.Entries() {
			out = append(d.appendJSON(append(append(out, quoted(key)...), ':'), item, depth+1), ',')
		}
		return closed(out, '}')
	case v.Is(eval.Literal) && !v.IsNull():
		return append(out, quoted(strings.ReplaceAll(v.Name, "_", ""))...)
	default:
		if text := cmp.Or(v.Fixed(), d.text(v)); text != "" {
			return append(out, quoted(text)...)
		}
	}
	return append(out, "null"...)
}
