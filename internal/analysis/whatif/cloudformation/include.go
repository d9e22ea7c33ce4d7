package cloudformation

import (
	"slices"

	"agentcrawler/internal/lib/input"
)

// withIncludes returns a value with the files of its AWS::Include macros put in. One that is not on disk, beside or below
// the template, stays a macro. As in AWS, an included file includes no other.
func (s *stack) withIncludes(n *input.Node) *input.Node {
	if n == nil || n.Kind < input.List || s.Files == nil || !s.spend(valueCost) {
		return n
	}
	copied := *n
	copied.Items, copied.Members = slices.Clone(n.Items), nil
	for i, item := range n.Items {
		copied.Items[i] = s.withIncludes(item)
	}
	for _, m := range n.Members {
		if included := s.include(m); included != nil {
			copied.Members = append(copied.Members, included.Members...)
		} else {
			m.Value = s.withIncludes(m.Value)
			copied.Members = append(copied.Members, m)
		}
	}
	return &copied
}

func (s *stack) include(m input.Member) *input.Node {
	if m.Key != "Fn::Transform" || m.Value.Get("Name").Str() != "AWS::Include" || s.exceeded() {
		return nil
	}
	text, err := readFile(s.Files, m.Value.Get("Parameters").Get("Location").Str(), MaxSize)
	if err != nil || !s.spend(len(text)) {
		return nil
	}
	if root, err := input.ParseTagged(text, longForm); err == nil && root.Kind == input.Object {
		return root
	}
	return nil
}
