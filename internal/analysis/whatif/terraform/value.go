package terraform

import (
	"slices"

	"agentcrawler/internal/lib/input"
)

// Value is a resource, or a part of one, with the plan's marks on it. The zero Value is null.
type Value struct {
	// The marks have the shape of the value, with true wherever a whole part is marked.
	node, unknown, sensitive *input.Node
}

// Get returns an attribute.
func (v Value) Get(name string) Value {
	part := func(marks *input.Node) *input.Node {
		if marked(marks) {
			return marks
		}
		return marks.Get(name)
	}
	return Value{v.node.Get(name), part(v.unknown), part(v.sensitive)}
}

// Keys returns the names of an object's attributes, the unknown ones too.
func (v Value) Keys() (names []string) {
	for _, member := range slices.Concat(v.node.Fields(), v.unknown.Fields()) {
		names = append(names, member.Key)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Items returns the elements of a list or set, the unknown ones too. It has none if the whole is unknown.
func (v Value) Items() []Value {
	if marked(v.unknown) {
		return nil
	}
	part := func(node *input.Node, i int) *input.Node {
		if list := node.List(); i < len(list) {
			return list[i]
		}
		return nil
	}
	count := len(v.node.List())
	if v.unknown != nil && v.unknown.Kind == input.List {
		count = max(count, len(v.unknown.Items))
	}
	items := make([]Value, count)
	for i := range items {
		items[i] = Value{part(v.node, i), part(v.unknown, i), part(v.sensitive, i)}
		if marked(v.sensitive) {
			items[i].sensitive = v.sensitive
		}
	}
	return items
}

// Text returns a string, or the JSON of an object. It is empty for null and for an unknown value.
func (v Value) Text() string {
	if v.node != nil && v.node.Kind == input.Object {
		return string(v.node.JSON())
	}
	return v.node.Str()
}

// Texts returns the known strings of a list.
func (v Value) Texts() []string { return v.node.Strings() }

// Map returns the known entries of a map of strings, or of a list of keys and values.
func (v Value) Map() map[string]string {
	entries := v.node.StringMap()
	if isBlocks(v) {
		for _, entry := range v.node.Items {
			entries[entry.Get("key").Str()] = entry.Get("value").Str()
		}
	}
	return entries
}

// Unknown reports whether any part of the value is unknown until apply.
func (v Value) Unknown() bool { return v.unknowns() > 0 }

// WhollyUnknown reports whether not even the value's shape is known.
func (v Value) WhollyUnknown() bool { return marked(v.unknown) }

// unknowns returns the number of its parts that are unknown.
func (v Value) unknowns() int { return countMarks(v.unknown) }

func countMarks(marks *input.Node) (n int) {
	if marks == nil {
		return 0
	}
	if marked(marks) {
		return 1
	}
	for _, item := range marks.Items {
		n += countMarks(item)
	}
	for _, m := range marks.Members {
		n += countMarks(m.Value)
	}
	return n
}

// Sensitive reports whether any part of the value is marked as sensitive.
func (v Value) Sensitive() bool { return countMarks(v.sensitive) > 0 }

// Equal reports whether two values are known to be the same. Providers mix null and empty, so those are.
func (v Value) Equal(other Value) bool {
	if v.Unknown() || other.Unknown() {
		return false
	}
	if v.node.Empty() || other.node.Empty() {
		return v.node.Empty() && other.node.Empty()
	}
	return slices.Equal(v.node.JSON(), other.node.JSON())
}

func (v Value) appendSensitive(texts []string) []string {
	switch {
	case v.node == nil || !v.Sensitive():
	case v.node.Kind == input.Object:
		for _, member := range v.node.Members {
			part := Value{node: member.Value, sensitive: v.sensitive}
			if !marked(v.sensitive) {
				part.sensitive = v.sensitive.Get(member.Key)
			}
			texts = part.appendSensitive(texts)
		}
	case v.node.Kind == input.List:
		for _, item := range (Value{node: v.node, sensitive: v.sensitive}).Items() {
			texts = item.appendSensitive(texts)
		}
	case v.node.Text != "":
		texts = append(texts, v.node.Text)
	}
	return texts
}

func marked(marks *input.Node) bool { return marks.Str() == "true" }
