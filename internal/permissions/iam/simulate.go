package iam

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/hint"
	"agentcrawler/internal/lib/input"
)

// maxValue bounds one JSON value of a simulation, since it is held as a tree.
const maxValue = 32 << 20

// Simulation is a request whose context is complete, with all the policies that bear on it.
type Simulation struct {
	ID        *input.Node // nil if it has none
	Line      int
	Principal Principal
	Request   Request
}

// Simulations reads requests, one JSON object a line. It also takes objects spread over lines and lists of objects.
// A request that cannot be used comes with an error, and the rest go on.
func Simulations(text []byte) iter.Seq2[*Simulation, error] {
	return func(yield func(*Simulation, error) bool) {
		for line, value := range jsonValues(text) {
			node, err := parseValue(value)
			if err != nil {
				if !yield(&Simulation{Line: line}, shift(err, line)) {
					return
				}
				continue
			}
			items := []*input.Node{node}
			if len(node.Items) > 0 {
				items = node.Items
			}
			for _, item := range items {
				s := &Simulation{ID: item.Get("id"), Line: line + item.Line - 1}
				if !yield(s, shift(s.read(item), line)) {
					return
				}
			}
		}
	}
}

func parseValue(value []byte) (*input.Node, error) {
	if len(value) > maxValue {
		return nil, &input.Error{Cause: fmt.Sprintf("one JSON value may be at most %d MiB", maxValue>>20)}
	}
	return input.ParseJSON(value)
}

// shift moves an error from its line within a value to its line in the file.
func shift(err error, firstLine int) error {
	if located, ok := errors.AsType[*input.Error](err); ok {
		located.Line = max(located.Line, 1) + firstLine - 1
	}
	return err
}

// jsonValues cuts text into values, with the line on which each starts. Brackets are not counted, so that a line
// that was cut short does not swallow those that follow.
func jsonValues(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		if _, err := parseValue(text); err == nil {
			yield(1, text)
			return
		}
		closers := map[string]string{"{": "\n}", "[": "\n]"}
		for line := 1; len(text) > 0; line++ {
			value, rest, _ := bytes.Cut(text, []byte("\n"))
			value = bytes.TrimPrefix(value, []byte("\ufeff")) // files were joined end to end
			trimmed := bytes.TrimSpace(value)
			if closer, opens := closers[string(trimmed)]; opens {
				if end := bytes.Index(text, []byte(closer)); end >= 0 {
					value, rest = text[:end+len(closer)], bytes.TrimPrefix(text[end+len(closer):], []byte("\n"))
				} else {
					delete(closers, string(trimmed))
				}
			}
			if len(trimmed) > 0 && !yield(line, value) {
				return
			}
			line, text = line+bytes.Count(value, []byte("\n")), rest
		}
	}
}

var requestFields = []string{
	"principal", "action", "resource", "resource_account", "context",
	"identity", "boundary", "scps", "rcps", "resource_policy",
}

func (s *Simulation) read(node *input.Node) (err error) {
	if node.Kind != input.Object {
		return node.Errorf("a request must be a JSON object")
	}
	if err = refuseMisspelt(node); err != nil {
		return err
	}
	if err = s.readNames(node); err != nil {
		return err
	}
	if s.Request.Context, err = completeContext(node.Get("context")); err != nil {
		return err
	}
	if s.Principal.Identity, err = readSources("identity", node.Get("identity")); err != nil {
		return err
	}
	if s.Principal.Boundary, err = readSource("boundary", node.Get("boundary")); err != nil {
		return err
	}
	if s.Principal.SCPs, err = readLevels("scps", node.Get("scps")); err != nil {
		return err
	}
	if s.Request.RCPs, err = readLevels("rcps", node.Get("rcps")); err != nil {
		return err
	}
	s.Request.ResourcePolicy, err = readSource("resource_policy", node.Get("resource_policy"))
	return err
}

// refuseMisspelt lets a request carry fields of the user's own, but not a misspelt one that would drop a policy.
func refuseMisspelt(node *input.Node) error {
	for _, member := range node.Members {
		known := func(field string) bool { return input.SameKey(field, member.Key) }
		if known("id") || slices.ContainsFunc(requestFields, known) {
			continue
		}
		if meant := hint.Nearest(member.Key, requestFields); meant != "" && node.Get(meant) == nil {
			return member.Value.Errorf("unknown field %s: %s", shown(member.Key), hint.DidYouMean(member.Key, requestFields))
		}
	}
	return nil
}

func (s *Simulation) readNames(node *input.Node) error {
	s.Principal.ARN = strings.TrimSpace(node.Get("principal").Str())
	s.Request.Action = strings.TrimSpace(node.Get("action").Str())
	s.Request.Resource = node.Get("resource").Str()
	s.Request.ResourceAccount = strings.TrimSpace(node.Get("resource_account").Str())
	service, name, _ := strings.Cut(s.Request.Action, ":")
	_, isARN := arn.Parse(s.Request.Resource)
	switch {
	case max(len(s.Principal.ARN), len(s.Request.Action), len(s.Request.Resource)) > maxString:
		return node.Errorf("principal, action and resource may be at most %d bytes long", maxString)
	case arn.Account(s.Principal.ARN) == "":
		return node.Errorf("principal must be the ARN of a role or user")
	case service == "" || name == "" || glob.HasWildcard(s.Request.Action):
		return node.Errorf("action must name one action, such as s3:GetObject")
	case !isARN && s.Request.Resource != "*":
		return node.Errorf("resource must be an ARN, or * for an action without resources")
	}
	return nil
}

// completeContext knows every key: one that is not listed is absent.
func completeContext(node *input.Node) (Context, error) {
	values := map[string][]string{}
	if !node.Absent() {
		if node.Kind != input.Object {
			return nil, node.Errorf("context must be an object of keys and their values")
		}
		for _, member := range node.Members {
			listed, err := scalars("a context key", member.Value)
			if err != nil {
				return nil, err
			}
			key := strings.ToLower(member.Key)
			values[key] = append(values[key], listed...)
		}
	}
	return func(key string) ([]string, bool) { return values[key], true }, nil
}

func readLevels(name string, node *input.Node) (levels [][]Source, err error) {
	for i, item := range node.List() {
		level, err := readSources(fmt.Sprintf("%s[%d]", name, i), item)
		if err != nil {
			return nil, err
		}
		levels = append(levels, level)
	}
	return levels, nil
}

func readSources(name string, node *input.Node) (sources []Source, err error) {
	for i, item := range node.List() {
		source, err := readSource(fmt.Sprintf("%s[%d]", name, i), item)
		if err != nil {
			return nil, err
		}
		if source != nil {
			sources = append(sources, *source)
		}
	}
	return sources, nil
}

// readSource takes a document, or a string that holds one, as AWS returns them. It returns nil for null.
func readSource(name string, node *input.Node) (*Source, error) {
	if node.Absent() {
		return nil, nil
	}
	var policy *Policy
	var err error
	if node.Kind == input.String {
		policy, err = Parse([]byte(node.Text))
	} else {
		policy, err = FromNode(node)
	}
	if located, ok := errors.AsType[*input.Error](err); ok && node.Kind != input.String {
		located.Cause = name + ": " + located.Cause
		return nil, located
	}
	switch {
	case err != nil:
		return nil, node.Errorf("%s: %v", name, err)
	case len(policy.Problems) > 0:
		return nil, node.Errorf("%s: %s", name, policy.Problems[0])
	}
	return &Source{name, policy}, nil
}
