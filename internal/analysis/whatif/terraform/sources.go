package terraform

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/input"
)

// Source is an attribute of a resource that is unknown until apply. Attribute is empty where the plan does not show
// which one is meant, as in aws_iam_policy.all[each.key].arn.
type Source struct {
	Resource  *Resource
	Attribute string
}

func (s Source) String() string { return strings.TrimSuffix(s.Resource.Address+"."+s.Attribute, ".") }

// Sources returns everything unknown that an attribute is computed from, following module inputs and outputs. It
// returns false if there may be more: a plan does not show what a local value holds.
func (r *Resource) Sources(attribute string) ([]Source, bool) {
	t := r.trace(r.expression(attribute))
	return t.sources, t.complete()
}

func (r *Resource) expression(attribute string) *input.Node {
	return r.block().Get("expressions").Get(attribute)
}

func (r *Resource) trace(expression *input.Node) *tracer {
	t := &tracer{plan: r.plan, steps: maxSteps}
	t.expression(expression, site{r.module, r.block(), r.index, r})
	return t
}

// maxSteps bounds the references that are followed for one attribute. A real one takes a handful.
const maxSteps = 200

// site is where an expression is written: in a module instance, and there in an instance of a block.
type site struct {
	module   string
	block    *input.Node
	index    string
	resource *Resource // nil in a module call or an output
}

// tracer follows the references of one expression.
type tracer struct {
	plan    *Plan
	steps   int
	sources []Source
	direct  int    // how often the expression itself names a source
	hidden  []stop // where the plan does not show what comes next
}

// stop is a reference that cannot be followed, and the module instance that its value is made in.
type stop struct{ reference, module string }

func (t *tracer) complete() bool { return len(t.hidden) == 0 }

// causes names what is unknown, or may be.
func (t *tracer) causes() (names []string) {
	for _, source := range t.sources {
		names = append(names, source.String())
	}
	for _, s := range t.hidden {
		if !slices.Contains(names, s.reference) {
			names = append(names, s.reference)
		}
	}
	return names
}

func (t *tracer) expression(expression *input.Node, at site) {
	references := expression.Get("references").Strings()
	t.references(references, at, slices.Contains(references, "each.key") || slices.Contains(references, "count.index"))
}

// references follows each one but those that only repeat the start of the one before, as a plan lists them.
func (t *tracer) references(references []string, at site, byOwnKey bool) {
	for i, reference := range references {
		if i > 0 && extends(references[i-1], reference) {
			continue
		}
		if t.steps--; t.steps >= 0 && t.reference(splitAddress(reference), at, byOwnKey) {
			continue
		}
		s := stop{within(at.module, reference), at.module}
		if parts := splitAddress(reference); len(parts) > 1 && parts[0].name == "module" {
			if s.module = within(at.module, "module."+parts[1].name); byOwnKey {
				s.module += cmp.Or(parts[1].index, at.index)
			}
		}
		if t.hidden = append(t.hidden, s); t.steps < 0 {
			return
		}
	}
}

func within(module, address string) string { return strings.TrimPrefix(module+"."+address, ".") }

func extends(long, short string) bool {
	rest, ok := strings.CutPrefix(long, short)
	return ok && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "["))
}

// reference reports whether it could take the next step.
func (t *tracer) reference(parts []segment, at site, byOwnKey bool) bool {
	if len(parts) < 2 {
		return false
	}
	switch parts[0].name {
	case "count", "path", "terraform", "tofu":
		return true
	case "each":
		if parts[1].name != "key" {
			at.resource = nil
			t.references(at.block.Get("for_each_expression").Get("references").Strings(), at, true)
		}
		return true
	case "var":
		return t.variable(parts[1].name, at.module)
	case "module":
		return len(parts) > 2 && t.output(at.module, parts[1], parts[2].name)
	case "data":
		return len(parts) > 2 && t.resource("data."+parts[1].name, parts[2:], at, byOwnKey)
	}
	return t.resource(parts[0].name, parts[1:], at, byOwnKey)
}

// variable follows a module's input into its call. Those of the root are always known.
func (t *tracer) variable(name, module string) bool {
	parts := splitAddress(module)
	if len(parts) < 2 {
		return true
	}
	self := parts[len(parts)-1]
	parent := strings.TrimSuffix(strings.TrimSuffix(module, "module."+self.name+self.index), ".")
	call := t.plan.moduleConfig(parent).Get("module_calls").Get(self.name)
	t.expression(call.Get("expressions").Get(name), site{module: parent, block: call, index: self.index})
	return call != nil
}

func (t *tracer) output(parent string, child segment, name string) bool {
	module := within(parent, "module."+child.name+child.index)
	output := t.plan.moduleConfig(module).Get("outputs").Get(name)
	t.expression(output.Get("expression"), site{module: module})
	return output != nil
}

func (t *tracer) resource(kind string, parts []segment, at site, byOwnKey bool) bool {
	name := kind + "." + parts[0].name
	instances := t.plan.instances[instanceKey(at.module, name)]
	if len(instances) == 0 { // a block with a count of 0 is in a branch that is not taken
		block := t.plan.block(at.module, name)
		return block.Get("count_expression") != nil || block.Get("for_each_expression") != nil
	}
	index := parts[0].index
	if index == "" && byOwnKey && len(instances) > 1 && t.inStep(at, len(instances)) {
		index = at.index
	}
	if index != "" {
		i := slices.IndexFunc(instances, func(r *Resource) bool { return r.index == index })
		if i < 0 {
			return false
		}
		instances = instances[i : i+1]
	}
	for _, r := range instances {
		source, value := Source{Resource: r}, r.After
		if len(parts) > 1 {
			source.Attribute, value = parts[1].name, value.Get(parts[1].name)
		}
		if value.Unknown() && at.resource != nil && source.Attribute != "" {
			t.direct++
		}
		if value.Unknown() && !slices.Contains(t.sources, source) {
			t.sources = append(t.sources, source)
		}
	}
	return true
}

// inStep reports whether a block's own key can be taken to pick one of so many instances. Counted blocks of different
// lengths are related by arithmetic, which a plan does not show.
func (t *tracer) inStep(at site, instances int) bool {
	return strings.HasPrefix(at.index, `["`) ||
		at.resource != nil && len(t.plan.instances[instanceKey(at.module, at.resource.localName())]) == instances
}

// segment is a name between dots, with the index that follows it, if any.
type segment struct{ name, index string }

func splitAddress(address string) []segment {
	var parts []segment
	start, quoted := 0, false
	for i := 0; i <= len(address) && address != ""; i++ {
		switch {
		case i == len(address), address[i] == '.' && !quoted:
			text := address[start:i]
			name, _, _ := strings.Cut(text, "[")
			parts, start = append(parts, segment{name, text[len(name):]}), i+1
		case address[i] == '"':
			quoted = !quoted
		case address[i] == '\\' && i+1 < len(address):
			i++
		}
	}
	return parts
}

// moduleConfig returns the configuration of a module instance, or nil.
func (p *Plan) moduleConfig(module string) *input.Node {
	config := p.configuration.Get("root_module")
	for pair := range slices.Chunk(splitAddress(module), 2) {
		config = config.Get("module_calls").Get(pair[len(pair)-1].name).Get("module")
	}
	return config
}

// block returns the resource's configuration, or nil.
func (r *Resource) block() *input.Node { return r.plan.block(r.module, r.localName()) }

func (p *Plan) block(module, localName string) *input.Node {
	config := p.moduleConfig(module)
	blocks := p.blocks[config]
	if blocks == nil {
		blocks = map[string]*input.Node{}
		for _, block := range config.Get("resources").List() {
			blocks[block.Get("address").Str()] = block
		}
		p.blocks[config] = blocks
	}
	return blocks[localName]
}
