// Package terraform reads the JSON form of a Terraform or OpenTofu plan: what happens to each resource, which values
// are unknown or sensitive, and where the configuration takes an unknown value from. It turns that into edits.
package terraform

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"agentcrawler/internal/lib/input"
)

// Plan is a parsed plan.
type Plan struct {
	// Resources are the managed resources, changed or not, and the data sources, sorted by address.
	Resources []*Resource
	// Errored is set where planning failed, so that changes may be missing.
	Errored bool
	// Account and Region are those to assume where the plan does not show where a resource is. The caller may set them.
	Account, Region string

	variables, configuration *input.Node
	instances                map[string][]*Resource // by module instance, type and name
	blocks                   map[*input.Node]map[string]*input.Node
	providers                map[string]*Provider
}

// Action is what applying the plan does to a resource in the real world.
type Action uint8

// The actions. Reading, importing, moving and forgetting all Keep.
const (
	Keep Action = iota
	Create
	Update
	Replace
	Delete
)

// Resource is one instance of a resource or data source.
type Resource struct {
	Address, Type string
	Data          bool // a data source
	Action        Action
	Deferred      bool // the change is left to a later plan
	Before, After Value
	Provider      *Provider

	as          string // the type that it is read as
	plan        *Plan
	module      string // the address of its module instance
	name, index string // index is as an address spells it, such as [0] or ["a"]
	deposed     bool
}

// Read reads the output of "terraform show -json PLANFILE". The error for some other kind of file has a hint that says
// what to run.
func Read(r io.Reader) (*Plan, error) {
	root, changes, err := readDocument(r)
	if err != nil {
		return nil, err
	}
	p := &Plan{
		Errored: root.Get("errored").Str() == "true", variables: root.Get("variables"),
		configuration: root.Get("configuration"), instances: map[string][]*Resource{},
		blocks: map[*input.Node]map[string]*input.Node{}, providers: map[string]*Provider{},
	}
	for _, change := range append(changes, root.Get("resource_changes").List()...) {
		if err := p.readChange(change, false); err != nil {
			return nil, err
		}
	}
	for _, deferred := range root.Get("deferred_changes").List() {
		if err := p.readChange(cmp.Or(deferred.Get("resource_change"), deferred), true); err != nil {
			return nil, err
		}
	}
	p.readDataSources(root.Get("prior_state").Get("values").Get("root_module"))
	slices.SortStableFunc(p.Resources, func(a, b *Resource) int { return cmp.Compare(a.Address, b.Address) })
	return p, nil
}

func (p *Plan) readChange(node *input.Node, deferred bool) error {
	change := node.Get("change")
	if node.Get("type").Str() == "" || change.Get("actions") == nil {
		return node.Errorf("a resource change needs a type and actions")
	}
	r := p.newResource(node, node.Get("module_address").Str())
	var err error
	if r.Action, err = readAction(change.Get("actions")); err != nil {
		return err
	}
	r.Deferred, r.deposed = deferred, node.Get("deposed").Str() != ""
	r.Before = Value{node: change.Get("before"), sensitive: change.Get("before_sensitive")}
	r.After = Value{change.Get("after"), change.Get("after_unknown"), change.Get("after_sensitive")}
	if r.Action == Create {
		r.Before = Value{}
	} else if change.Get("before") == nil && r.Action == Keep {
		r.Before = r.After
	}
	p.add(r)
	return nil
}

func readAction(node *input.Node) (Action, error) {
	words := strings.Fields(strings.ToLower(strings.Join(node.Strings(), " ")))
	slices.Sort(words)
	switch strings.Join(words, " ") {
	case "no-op", "read", "forget":
		return Keep, nil
	case "create", "create forget":
		return Create, nil
	case "update":
		return Update, nil
	case "create delete":
		return Replace, nil
	case "delete":
		return Delete, nil
	}
	return Keep, node.Errorf("these actions are not known")
}

// readDataSources adds those that were read while planning, which appear in the prior state alone.
func (p *Plan) readDataSources(module *input.Node) {
	for _, node := range module.Get("resources").List() {
		if strings.EqualFold(node.Get("mode").Str(), "data") {
			r := p.newResource(node, module.Get("address").Str())
			r.Before = Value{node: node.Get("values"), sensitive: node.Get("sensitive_values")}
			r.After = r.Before
			p.add(r)
		}
	}
	for _, child := range module.Get("child_modules").List() {
		p.readDataSources(child)
	}
}

func (p *Plan) newResource(node *input.Node, module string) *Resource {
	r := &Resource{
		Address: node.Get("address").Str(), Type: strings.ToLower(node.Get("type").Str()), name: node.Get("name").Str(),
		Data: strings.EqualFold(node.Get("mode").Str(), "data"), module: module, plan: p,
	}
	if index := node.Get("index"); index != nil && index.Kind != input.Null {
		r.index = "[" + string(index.JSON()) + "]"
	}
	r.Address = cmp.Or(r.Address, r.localName()+r.index)
	r.Provider = p.provider(r.block().Get("provider_config_key").Str())
	return r
}

func (p *Plan) add(r *Resource) {
	r.readAs()
	p.Resources = append(p.Resources, r)
	if r.Action != Delete && !r.deposed {
		key := instanceKey(r.module, r.localName())
		p.instances[key] = append(p.instances[key], r)
	}
}

func instanceKey(module, localName string) string { return module + "\n" + localName }

// localName is how the resource's own module refers to all its instances.
func (r *Resource) localName() string {
	if r.Data {
		return "data." + r.Type + "." + r.name
	}
	return r.Type + "." + r.name
}

// Changes reports whether any of the attributes will, or may, have another value.
func (r *Resource) Changes(attributes ...string) bool {
	return slices.ContainsFunc(attributes, func(name string) bool { return !r.Before.Get(name).Equal(r.After.Get(name)) })
}

// Configures reports whether the configuration sets an attribute. An unknown one that it does not set is merely
// computed by the provider.
func (r *Resource) Configures(attribute string) bool {
	expression := r.expression(attribute)
	return expression != nil && !r.setsToNull(r.After.Get(attribute), attribute, expression)
}

// computedIfNull are the attributes, of those that are read, that the aws provider fills in. awscc does so with any.
var computedIfNull = strings.Fields(`name bucket identifier cluster_identifier key_id cluster internal protocol required
	access_policies managed_policy_arns agent_collaboration action_group_state prompt_override_configuration routing_configuration
	agent_runtime_version allowed_tools`)

// setsToNull reports whether a value is unknown though all that it is computed from is known, as where a module passes on
// a variable that was left out. A text may also be unknown because it calls timestamp().
func (r *Resource) setsToNull(v Value, attribute string, expression *input.Node) bool {
	computed := slices.Contains(computedIfNull, attribute) || r.isCloudControl() && !slices.Contains(judgedTexts, attribute)
	return computed && v.WhollyUnknown() && isExpression(expression) && r.trace(expression).causes() == nil
}

// sensitiveTexts returns the strings that the plan marks as sensitive anywhere, its variables included.
func (p *Plan) sensitiveTexts() []string {
	var texts []string
	for _, variable := range p.configuration.Get("root_module").Get("variables").Fields() {
		value := Value{node: p.variables.Get(variable.Key).Get("value"), sensitive: variable.Value.Get("sensitive")}
		texts = value.appendSensitive(texts)
	}
	for _, r := range p.Resources {
		texts = r.After.appendSensitive(r.Before.appendSensitive(texts))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
