package iam

import (
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/input"
)

const (
	currentVersion = "2012-10-17"
	firstVersion   = "2008-10-17"
	// maxString bounds a pattern or value. Matching costs up to the product of two lengths.
	maxString = 8 << 10
)

// Parse reads a policy document in JSON or YAML. An error names the line and the cause.
func Parse(text []byte) (*Policy, error) {
	node, err := input.Parse(text)
	if err != nil {
		return nil, err
	}
	return FromNode(node)
}

// FromNode is Parse for a decoded document.
func FromNode(node *input.Node) (*Policy, error) {
	if node == nil || node.Kind != input.Object {
		return nil, node.Errorf("a policy must be an object")
	}
	var version, statements *input.Node
	if err := readElements(node, []element{
		{"Version", &version}, {"Statement", &statements}, {"Id", new(*input.Node)},
	}); err != nil {
		return nil, err
	}
	if statements == nil {
		return nil, node.Errorf("the policy has no Statement")
	}
	if version != nil && version.Text != currentVersion && version.Text != firstVersion {
		return nil, version.Errorf("Version must be %s or %s", currentVersion, firstVersion)
	}
	items := statements.List()
	policy := &Policy{Statements: make([]*Statement, len(items))}
	for i, item := range items {
		s := &Statement{Index: i, variables: version.Str() == currentVersion}
		if err := s.read(item); err != nil {
			return nil, err
		}
		policy.Statements[i] = s
		for _, c := range s.Conditions {
			if c.comparison == nil {
				policy.Problems = append(policy.Problems,
					fmt.Sprintf("statement %s: unknown condition operator %s", s.Label(), shown(c.Operator)))
			}
		}
	}
	policy.Problems = slices.Compact(policy.Problems)
	return policy, nil
}

func (s *Statement) read(node *input.Node) (err error) {
	if node.Kind != input.Object {
		return node.Errorf("a statement must be an object")
	}
	var sid, effect, action, notAction, resource, notResource, principal, notPrincipal, condition *input.Node
	if err = readElements(node, []element{
		{"Effect", &effect}, {"Action", &action}, {"Resource", &resource}, {"Sid", &sid}, {"Condition", &condition},
		{"Principal", &principal}, {"NotAction", &notAction}, {"NotResource", &notResource},
		{"NotPrincipal", &notPrincipal},
	}); err != nil {
		return err
	}
	s.Sid = sid.Str()
	s.Deny = strings.EqualFold(effect.Str(), "Deny")
	if !s.Deny && !strings.EqualFold(effect.Str(), "Allow") {
		return node.Errorf("a statement's Effect must be Allow or Deny")
	}
	if action, s.NotAction, err = either("Action", action, notAction); err != nil {
		return err
	}
	if resource, s.NotResource, err = either("Resource", resource, notResource); err != nil {
		return err
	}
	if principal, s.NotPrincipal, err = either("Principal", principal, notPrincipal); err != nil {
		return err
	}
	switch {
	case action == nil:
		return node.Errorf("the statement has no Action or NotAction")
	case resource == nil && principal == nil:
		return node.Errorf("the statement has no Resource or NotResource")
	}
	if err = s.readScope(action, resource); err != nil {
		return err
	}
	if s.Principals = nobody; principal != nil {
		s.Principals = new(Principals)
		if err = s.Principals.read(principal); err != nil {
			return err
		}
	}
	return s.readConditions(condition)
}

func (s *Statement) readScope(action, resource *input.Node) (err error) {
	if s.Actions, err = scalars("Action", action); err != nil {
		return err
	}
	s.byService = indexActions(s.Actions)
	if resource == nil {
		s.Resources = []string{"*"}
		return nil
	}
	s.Resources, err = scalars("Resource", resource)
	return err
}

func (p *Principals) read(node *input.Node) (err error) {
	var aws, service, federated *input.Node
	if node.Kind != input.Object {
		aws = node
	} else if err = readElements(node, []element{
		{"AWS", &aws}, {"Service", &service},
		{"Federated", &federated}, {"CanonicalUser", new(*input.Node)}, // these never match a role
	}); err != nil {
		return err
	}
	if p.Services, err = scalars("Principal", service); err != nil {
		return err
	}
	if p.Federated, err = scalars("Principal", federated); err != nil {
		return err
	}
	if p.AWS, err = scalars("Principal", aws); err != nil {
		return err
	}
	p.Any = slices.Contains(p.AWS, "*")
	p.AWS = slices.DeleteFunc(p.AWS, func(name string) bool { return name == "*" })
	return nil
}

func (s *Statement) readConditions(node *input.Node) error {
	if node == nil {
		return nil
	}
	if node.Kind != input.Object {
		return node.Errorf("Condition must be an object")
	}
	for _, operator := range node.Members {
		if operator.Value.Kind != input.Object {
			return operator.Value.Errorf("condition operator %s must hold an object of keys", shown(operator.Key))
		}
		for _, key := range operator.Value.Members {
			if key.Value.Kind == input.Null {
				return key.Value.Errorf("condition key %s has no value", shown(key.Key))
			}
			values, err := scalars("a condition key", key.Value)
			if err != nil {
				return err
			}
			s.Conditions = append(s.Conditions, newCondition(operator.Key, key.Key, values))
		}
	}
	return nil
}

// element is a member that an object may have, and where to put its value.
type element struct {
	name  string
	value **input.Node
}

// readElements refuses unknown and repeated members: to skip a misspelt Condition would widen its statement.
func readElements(object *input.Node, known []element) error {
	for _, member := range object.Members {
		i := slices.IndexFunc(known, func(e element) bool { return strings.EqualFold(e.name, member.Key) })
		switch {
		case i < 0:
			return &input.Error{Line: member.Line, Column: member.Column, Cause: "unknown element " + shown(member.Key)}
		case *known[i].value != nil:
			return &input.Error{Line: member.Line, Column: member.Column, Cause: shown(member.Key) + " is given twice"}
		case member.Value.Kind != input.Null:
			*known[i].value = member.Value
		}
	}
	return nil
}

// either picks an element or its Not form.
func either(name string, plain, not *input.Node) (node *input.Node, negated bool, err error) {
	switch {
	case not == nil:
		return plain, false, nil
	case plain != nil:
		return nil, false, not.Errorf("a statement cannot have both %s and Not%[1]s", name)
	}
	return not, true, nil
}

// scalars reads one value or a list of them.
func scalars(name string, node *input.Node) ([]string, error) {
	items := node.List()
	values := make([]string, len(items))
	for i, item := range items {
		if item.Kind == input.Object || item.Kind == input.List || item.Kind == input.Null {
			return nil, item.Errorf("%s must hold a string or a list of strings", name)
		}
		if len(item.Text) > maxString {
			return nil, item.Errorf("a value of %s is longer than %d bytes", name, maxString)
		}
		values[i] = item.Text
	}
	return values, nil
}

// shown quotes a name from a document for a message.
func shown(name string) string { return fmt.Sprintf("%q", display.Cut(name, 80)) }
