package terraform

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/input"
)

// evaluation turns a resource's values into the settings that edits take. A block is an object, what is null, empty or
// left to the provider is absent, and an unknown is what it refers to, or else a mark.
type evaluation struct {
	*translator
	resource *Resource
	before   bool // it reads the values from before the change
}

// settings returns the attributes that a resource will have: those named, or else those that its model reads.
func (p *translator) settings(r *Resource, attributes ...string) *input.Node {
	if r == nil {
		return nil
	}
	return evaluation{p, r, false}.attributes(r.After, attributes)
}

// settingsBefore is settings for the resource as it is now.
func (p *translator) settingsBefore(r *Resource, attributes ...string) *input.Node {
	return evaluation{p, r, true}.attributes(r.Before, attributes)
}

func (p *translator) setting(r *Resource, attribute string) *input.Node {
	return p.settings(r, attribute).Get(attribute)
}

func (e evaluation) attributes(v Value, names []string) *input.Node {
	if names == nil {
		names = slices.DeleteFunc(slices.Clone(e.models[e.resource.as].attributes), func(name string) bool { return strings.HasPrefix(name, "tags") })
	}
	return e.block(v, names, e.resource.block().Get("expressions"), true)
}

// block evaluates the named members of a block. seen is false where the configuration does not show how it is written.
func (e evaluation) block(v Value, names []string, expressions *input.Node, seen bool) *input.Node {
	settings := object()
	for _, name := range names {
		member, expression := v.Get(name), expressions.Get(name)
		var value *input.Node
		switch items := member.Items(); {
		case member.WhollyUnknown() && expression == nil && seen && (e.resource.isCloudControl() || !slices.Contains(dynamicBlocks, name)):
		case expression != nil && e.resource.setsToNull(member, name, expression):
		case isBlocks(member) && (expression == nil || !isExpression(expression)):
			value = input.NewList()
			for i, item := range items {
				written := writtenAs(item, i, expression.List())
				value.Items = append(value.Items, e.block(item, item.Keys(), written, written != nil))
			}
		default:
			value = e.attribute(member, name, expression)
		}
		if value != nil {
			settings.Members = append(settings.Members, input.Member{Key: name, Value: value})
		}
	}
	return e.inAPIShape(settings)
}

// dynamicBlocks are never computed by the aws provider. A plan's configuration leaves out a block that is written as dynamic.
var dynamicBlocks = strings.Fields(`statement principals not_principals condition tool system_prompt interceptor_configuration
	authorizer_configuration policy_engine_configuration target_configuration credential_provider_configuration inline_payload
	action_group_executor api_schema function_schema functions default_action action load_balancer cognito_identity_providers
	environment protocol_configuration custom_jwt_authorizer custom_claim skill model mcp lambda tool_schema property member_functions
	parameters agent_descriptor content_policy_config filters_config data_source_configuration s3_configuration role_mapping
	jwt_configuration routing_config network_configuration tool_filter tool_override target_group`)

func isBlocks(v Value) bool {
	return v.node != nil && v.node.Kind == input.List && len(v.node.Items) > 0 && v.node.Items[0].Kind == input.Object
}

func isExpression(n *input.Node) bool {
	return n.Kind == input.Object && (len(n.Members) == 0 || n.Get("references") != nil || n.Get("constant_value") != nil)
}

// writtenAs finds the block of the configuration that an item comes from. The items of a set are in another order.
func writtenAs(item Value, position int, blocks []*input.Node) *input.Node {
	var fitting []*input.Node
	for i, block := range blocks {
		if !slices.ContainsFunc(block.Members, func(m input.Member) bool {
			constant := m.Value.Get("constant_value")
			return constant != nil && !slices.Equal(slices.Sorted(slices.Values(constant.Strings())), slices.Sorted(slices.Values(item.Get(m.Key).Texts()))) ||
				item.Get(m.Key).node == nil && !item.Get(m.Key).Unknown() && m.Value.Kind == input.List
		}) {
			if fitting = append(fitting, block); i == position {
				return block
			}
		}
	}
	if len(fitting) != 1 {
		return nil
	}
	return fitting[0]
}

// origin is what one expression is computed from. All the unknowns inside its value share it.
type origin struct {
	*tracer
	attribute string
	used      map[Source]bool
}

func (e evaluation) attribute(v Value, name string, expression *input.Node) *input.Node {
	from := &origin{tracer: new(tracer), attribute: name, used: map[Source]bool{}}
	if expression == nil {
		from.hidden = []stop{{"a dynamic block of " + e.resource.Address, e.resource.module}}
	} else if v.Unknown() {
		// Where it names a source for each of its unknowns, its locals are taken to hold such as the region.
		// A role or the like may as well come from the local, in the other branch of a condition.
		if from.tracer = e.resource.trace(expression); from.direct >= v.unknowns() && refersTo[name] == (edit.Kind{}) {
			from.hidden = nil
		}
	}
	value := e.value(v, name, from)
	if e.resource.isCloudControl() && v.Unknown() && !v.WhollyUnknown() && expression != nil && (!from.complete() || len(from.used) < len(from.sources)) {
		e.Unknownf("a part of %s is unknown until apply", name)
	}
	return value
}

func (e evaluation) value(v Value, key string, from *origin) *input.Node {
	switch {
	case v.WhollyUnknown():
		return e.unknownValue(key, from)
	case v.node == nil, v.node.Empty() && !v.Unknown() && (v.node.Kind != input.Object || key == from.attribute):
		return nil
	case v.node.Kind == input.List:
		return e.items(v, key, from)
	case v.node.Kind == input.Object:
		settings := object()
		for _, name := range v.Keys() {
			value := e.value(v.Get(name), name, from)
			if isEnvironment(key) && v.Get(name).WhollyUnknown() {
				value = e.variable(name, from)
			}
			if value != nil {
				settings.Members = append(settings.Members, input.Member{Key: name, Value: value})
			}
		}
		return settings
	case !v.Sensitive():
		return v.node
	case key == "text" && e.resource.as == agentCore+"harness": // the provider marks every one
		e.SensitivePrompt()
		return v.node
	case slices.Contains(judgedTexts, key) || e.resource.as == documentType || e.before:
		e.Sensitive()
		return v.node
	}
	return input.NewString(e.Conceal("the sensitive value of "+key, v.node.Text))
}

// judgedTexts are of no use concealed. The provider marks some of them as sensitive whatever they hold.
var judgedTexts = strings.Fields(`policy assume_role_policy content text instruction base_prompt_template payload input_schema url
	endpoint container_definitions body statement`)

func (e evaluation) items(v Value, key string, from *origin) *input.Node {
	all, missing := input.NewList(), 0
	for _, item := range v.Items() {
		if item.WhollyUnknown() {
			missing++
		} else if value := e.value(item, key, from); value != nil {
			all.Items = append(all.Items, value)
		}
	}
	if missing == 0 {
		return all
	}
	if found := e.referredTo(key, from); len(found) == missing || key == "resources" && len(found) > 0 {
		all.Items = append(all.Items, found...)
	} else {
		all.Items = append(all.Items, e.mark(key, from))
	}
	return all
}

// mark names the cause of an unknown where there is just one, and else its place.
func (e evaluation) mark(key string, from *origin) *input.Node {
	if causes := from.causes(); len(causes) == 1 {
		return markOf(causes[0])
	}
	return markOf("the " + key + " of " + e.resource.Address)
}

// A mark cannot hold the brackets of an address.
var withoutBrackets = strings.NewReplacer(`["`, ".", `"]`, "", "[", ".", "]", "")

func markOf(cause string) *input.Node {
	return input.NewString(edit.UnknownValue(withoutBrackets.Replace(cause)))
}

var (
	namesOne  = regexp.MustCompile(`(^|_)(arn|id|identifier|version|uri)$|^(bucket|endpoint|issuer|qualifier|queue_url|target)$`)
	namesMany = regexp.MustCompile(`_arns$|^(roles|resources|identifiers|policy_names|values)$`)
)

func (e evaluation) unknownValue(key string, from *origin) *input.Node {
	nested := e.resource.isCloudControl() && key != from.attribute // the provider computes whatever is left out
	found := e.referredTo(key, from)
	switch {
	case namesMany.MatchString(key) && len(found) > 0:
		return input.NewList(append(found, markOf("what else is in the "+key+" of "+e.resource.Address))...)
	case len(found) == 1:
		return found[0]
	case nested && len(found) == 0 && (from.complete() || refersTo[key] == edit.Kind{}):
		return nil
	case nested || namesMany.MatchString(key):
		return e.mark(key, from)
	}
	return cmp.Or(e.likeliest(key, from), e.mark(key, from))
}

// likeliest returns the one new thing of the right kind in the module where a reference cannot be followed, or nil. That
// makes the output useful, but is listed as a guess unless the expression names it and the plan has no other.
func (e evaluation) likeliest(key string, from *origin) *input.Node {
	kind, typed := refersTo[key]
	if !typed || from.complete() || key == "alias_arn" {
		return nil
	}
	var fitting []*Resource
	for _, r := range e.unnamed[kind] {
		if slices.ContainsFunc(from.sources, func(s Source) bool { return s.Resource == r }) ||
			slices.ContainsFunc(from.hidden, func(s stop) bool { return s.module == "" || extends(r.Address, s.module) }) {
			if fitting = append(fitting, r); len(fitting) > 1 || r.Data {
				return nil
			}
		}
	}
	if fitting == nil {
		return nil
	}
	names := e.called(Source{fitting[0], "arn"}, key)
	if len(names) != 1 {
		return nil
	}
	if len(e.unnamed[kind]) > 1 || len(from.sources) != 1 || from.sources[0].Resource != fitting[0] {
		e.Unknownf("its %s is taken to be %s: a plan does not show what %s holds", key, fitting[0].Address, from.hidden[0].reference)
	}
	return input.NewString(names[0])
}

// referredTo returns what the sources of an unknown will be called, or nothing if any of them is not known.
func (e evaluation) referredTo(key string, from *origin) (found []*input.Node) {
	kind, typed := refersTo[key]
	shared := key != from.attribute
	if !from.complete() || !typed && (!namesOne.MatchString(key) && !namesMany.MatchString(key) || shared && e.resource.isCloudControl() && !isVersion(key)) {
		return nil
	}
	for _, source := range from.sources {
		if isVersion(key) != isVersion(source.Attribute) && key != "qualifier" || typed && e.kindOf(source.Resource) != kind {
			if shared {
				continue
			}
			return nil
		}
		names := e.called(source, key)
		if r := source.Resource; names == nil && key == "resources" && source.Attribute == "arn" && !r.Data && e.models[r.as].resource == "" {
			names = []string{edit.GeneratedValue(withoutBrackets.Replace(r.Address))}
		} else if names == nil && key == "resources" {
			names = []string{markOf(source.String()).Text}
		} else if names == nil {
			return nil
		}
		from.used[source], found = true, append(found, input.NewStrings(names...).Items...)
	}
	return found
}

func isVersion(attribute string) bool { return strings.HasSuffix(attribute, "version") }

func isEnvironment(key string) bool { return key == "variables" || key == "environment_variables" }

// variable gives an unknown environment variable all that the map refers to. A plan does not say which variable holds
// which, and a scan keeps only what the values name.
func (e evaluation) variable(name string, from *origin) *input.Node {
	var values []string
	for _, source := range from.sources {
		names := e.called(source, "")
		isOwnResource := !source.Resource.Data && strings.HasPrefix(source.Resource.Type, "aws") // and so names nothing else
		if from.used[source] = true; names == nil && !isOwnResource {
			return e.mark(name, from)
		}
		values = append(values, names...)
	}
	if !from.complete() || values == nil {
		return e.mark(name, from)
	}
	return input.NewString(strings.Join(values, ","))
}

// inAPIShape gives the blocks of an object the names and shapes that AWS's API has for them.
func (e evaluation) inAPIShape(settings *input.Node) *input.Node {
	for i, m := range settings.Members {
		if m.Key == "parameter_values" {
			m.Value = parsed(m.Value)
		}
		if m.Value.Kind == input.List && len(m.Value.Items) == 1 && m.Value.Items[0].Kind == input.Object {
			m.Value = m.Value.Items[0]
		}
		if m.Value.Kind == input.Object || m.Value.Kind == input.List || edit.FirstMark(m.Value.Text) != "" {
			if reshape := reshaped[m.Key]; reshape != nil && m.Value.Text == "" {
				m.Value = reshape(m.Value)
			}
			m.Key = cmp.Or(apiNames[m.Key], m.Key)
		}
		settings.Members[i] = m
	}
	return withSchema(settings)
}
