package cloudformation

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/input"
)

// maxExpansion bounds the work of evaluating one input. Each byte of text counts 1, and each value valueCost.
const (
	maxExpansion = 64 << 20
	valueCost    = 64
)

var errExpansion = fmt.Errorf("its functions and references expand past the limit of %d MiB", maxExpansion>>20)

// budget is what has been spent of maxExpansion.
type budget int

func (b *budget) spend(cost int) bool { *b += budget(cost); return !b.exceeded() }
func (b *budget) exceeded() bool      { return *b > maxExpansion }

// evaluate returns a value with no function left in it, or nil for AWS::NoValue. It never changes n.
func (s *stack) evaluate(n *input.Node) *input.Node {
	if n == nil || n.Kind == input.Null || !s.spend(valueCost+len(n.Text)) {
		return nil
	}
	if function, argument := call(n); function != "" {
		value := s.call(function, argument)
		// A function may return a value that others share, and each use of it costs its size.
		walk(value, func(part *input.Node) { s.spend(valueCost + len(part.Text)) })
		if value == nil || s.exceeded() {
			return nil
		}
		placed := *value
		placed.Line, placed.Column = n.Line, n.Column
		placed.Text = withoutDynamicReferences(placed.Text)
		return &placed
	}
	value := &input.Node{Kind: n.Kind, Text: withoutDynamicReferences(n.Text), Line: n.Line, Column: n.Column}
	for _, item := range n.Items {
		if item = s.evaluate(item); item != nil {
			value.Items = append(value.Items, item)
		}
	}
	for _, m := range n.Members {
		if m.Key == "Fn::Transform" || strings.HasPrefix(m.Key, "Fn::ForEach") {
			m.Value = unknownf("a macro")
		}
		if m.Value = s.evaluate(m.Value); m.Value != nil {
			value.Members = append(value.Members, m)
		}
	}
	return value
}

var dynamicReference = regexp.MustCompile(`\{\{resolve:(ssm|ssm-secure|secretsmanager):[^}]*\}\}`)

func withoutDynamicReferences(value string) string {
	if !strings.Contains(value, "{{resolve:") {
		return value
	}
	return dynamicReference.ReplaceAllStringFunc(value, func(reference string) string {
		source := strings.Split(reference, ":")[1]
		if source == "ssm" {
			return edit.UnknownValue("a dynamic reference to ssm")
		}
		return edit.UnknownSecret(source)
	})
}

func (s *stack) call(function string, argument *input.Node) *input.Node {
	arguments := argument.List()
	switch count := len(arguments); {
	case function == "Ref" && count == 1:
		return s.reference(s.evaluate(arguments[0]).Str())
	case function == "Fn::GetAtt":
		return s.reference(strings.Join(s.evaluate(argument).Strings(), "."))
	case function == "Fn::Sub" && (count == 1 || count == 2) && arguments[0].Kind != input.Object:
		return s.substitute(arguments[0].Text, append(arguments[:count:count], nil)[1])
	case function == "Fn::If" && count == 3:
		return s.choose(arguments[0].Str(), arguments[1], arguments[2])
	case function == "Fn::Join" && count == 2:
		return s.join(s.evaluate(arguments[0]).Str(), s.evaluate(arguments[1]))
	case function == "Fn::Split" && count == 2:
		return s.split(s.evaluate(arguments[0]).Str(), s.evaluate(arguments[1]).Str())
	case function == "Fn::Select" && count == 2:
		return s.selectItem(s.evaluate(arguments[0]).Str(), arguments[1])
	case function == "Fn::FindInMap" && (count == 3 || count == 4):
		return s.findInMap(arguments)
	case function == "Fn::ImportValue":
		return s.importValue(s.evaluate(argument).Str())
	case function == "Fn::GetAZs":
		return input.NewStrings(s.place.Region+"a", s.place.Region+"b", s.place.Region+"c")
	case function == "Fn::ToJsonString":
		return input.NewString(string(s.evaluate(argument).JSON()))
	case function == "Fn::Base64":
		return known(s.evaluate(argument), func(n *input.Node) string { return base64.StdEncoding.EncodeToString([]byte(n.Str())) })
	case function == "Fn::Length":
		return known(s.evaluate(argument), func(n *input.Node) string { return strconv.Itoa(len(n.List())) })
	}
	return unknownf("the result of %s", strings.TrimPrefix(function, "Fn::"))
}

// known applies a function that needs all of its argument.
func known(argument *input.Node, function func(*input.Node) string) *input.Node {
	if mark := edit.FirstMark(argument.Str()); mark != "" {
		return input.NewString(mark)
	}
	return input.NewString(function(argument))
}

var variable = regexp.MustCompile(`\$\{[^}]*\}`)

func (s *stack) substitute(pattern string, variables *input.Node) *input.Node {
	return input.NewString(variable.ReplaceAllStringFunc(pattern, func(match string) string {
		name := strings.TrimSpace(match[2 : len(match)-1])
		if literal, escaped := strings.CutPrefix(name, "!"); escaped {
			return "${" + literal + "}"
		}
		if !s.spend(valueCost + len(variables.Fields())) {
			return ""
		}
		value := s.evaluate(cmp.Or(member(variables, name), object("Ref", input.NewString(name))))
		if value != nil && value.Kind >= input.List {
			value = unknownf("%s as text", name)
		}
		return value.Str()
	}))
}

func (s *stack) choose(condition string, yes, no *input.Node) *input.Node {
	switch holds := s.condition(condition); holds {
	case isTrue:
		return s.evaluate(yes)
	case isFalse:
		return s.evaluate(no)
	default:
		if value := s.evaluate(yes); bytes.Equal(value.JSON(), s.evaluate(no).JSON()) {
			return value
		}
		return input.NewString(string(holds))
	}
}

func (s *stack) join(separator string, items *input.Node) *input.Node {
	parts := items.Strings()
	if len(parts) != len(items.List()) {
		return unknownf("a Join of something other than text")
	}
	if !s.spend(len(separator) * len(parts)) {
		return nil
	}
	return input.NewString(strings.Join(parts, separator))
}

// split gives up on a text with an unknown in it, which may hold the separator.
func (s *stack) split(separator, value string) *input.Node {
	if mark := edit.FirstUnknown(separator + value); mark != "" {
		return input.NewString(mark)
	}
	if !s.spend(valueCost * strings.Count(value, separator)) {
		return nil
	}
	return input.NewStrings(strings.Split(value, separator)...)
}

func (s *stack) selectItem(index string, from *input.Node) *input.Node {
	at, err := strconv.Atoi(index)
	if err == nil && from.Kind == input.List && 0 <= at && at < len(from.Items) {
		return s.evaluate(from.Items[at]) // an AWS::NoValue before it keeps its place
	}
	from = s.evaluate(from)
	if mark := edit.FirstMark(index + from.Str()); mark != "" {
		return input.NewString(mark)
	}
	if items := from.List(); err == nil && 0 <= at && at < len(items) {
		return items[at]
	}
	return unknownf("a Select past the end of its list")
}

func (s *stack) findInMap(arguments []*input.Node) *input.Node {
	value := s.section("Mappings")
	for _, argument := range arguments[:3] {
		key := s.evaluate(argument).Str()
		if mark := edit.FirstMark(key); mark != "" {
			return input.NewString(mark)
		}
		s.spend(len(value.Fields()))
		value = member(value, key)
	}
	if value == nil && len(arguments) == 4 {
		return s.evaluate(arguments[3].Get("DefaultValue"))
	}
	if value == nil {
		return unknownf("a key missing from mapping %s", arguments[0].Str())
	}
	return s.once(value, func() *input.Node { return s.evaluate(value) })
}

// truth is the value of a condition: one of these two, or else the unknown value that it depends on.
type truth string

const (
	isTrue  truth = "true"
	isFalse truth = "false"
)

func truthOf(holds bool) truth { return truth(strconv.FormatBool(holds)) }

func (s *stack) condition(name string) truth {
	definition := s.conditions[name]
	if definition == nil {
		return truth(unknownf("the undeclared condition %s", name).Text)
	}
	return truth(s.once(definition, func() *input.Node { return input.NewString(string(s.test(definition))) }).Text)
}

func (s *stack) test(n *input.Node) truth {
	function, argument := call(n)
	arguments := argument.List()
	switch {
	case member(n, "Condition") != nil:
		return s.condition(member(n, "Condition").Str())
	case function == "Fn::Not" && len(arguments) == 1:
		holds := s.test(arguments[0])
		return cmp.Or(map[truth]truth{isTrue: isFalse, isFalse: isTrue}[holds], holds)
	case function == "Fn::And", function == "Fn::Or":
		deciding, result := truthOf(function == "Fn::Or"), truthOf(function == "Fn::And")
		for _, part := range arguments {
			if holds := s.test(part); holds == deciding {
				return holds
			} else if holds != isTrue && holds != isFalse {
				result = holds
			}
		}
		return result
	case function == "Fn::Equals" && len(arguments) == 2:
		return s.equal(s.evaluate(arguments[0]), s.evaluate(arguments[1]))
	}
	value := s.Reveal(s.evaluate(n).Str())
	if holds := truth(strings.ToLower(value)); holds == isTrue || holds == isFalse {
		return holds
	}
	return truth(cmp.Or(edit.FirstMark(value), edit.UnknownValue("a malformed condition")))
}

func (s *stack) equal(a, b *input.Node) truth {
	left, right := s.Reveal(strings.Join(a.Strings(), ",")), s.Reveal(strings.Join(b.Strings(), ","))
	if mark := edit.FirstMark(left + right); mark != "" && left != right {
		return truth(mark)
	}
	return truthOf(left == right)
}

// once works out the value that belongs to a part of the template the first time that it is asked for.
func (s *stack) once(key *input.Node, compute func() *input.Node) *input.Node {
	value, done := s.values[key]
	if !done {
		s.values[key] = unknownf("a circular reference")
		value = compute()
		s.values[key] = value
	}
	return value
}
