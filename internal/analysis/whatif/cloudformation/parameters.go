package cloudformation

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/hint"
	"agentcrawler/internal/lib/input"
)

// Parameters are the values given for a template's parameters. Nil stands for the value that the stack already has.
type Parameters map[string]*string

// ReadParameters reads the AWS CLI's list of ParameterKey and ParameterValue, its list of "Key=Value", or a plain map.
// Each may stand under "Parameters", as in CodePipeline's file and the output of describe-stacks.
func ReadParameters(r io.Reader) (*Parameters, error) {
	root, err := readDocument(r)
	if err != nil {
		return nil, err
	}
	if stacks := member(root, "Stacks").List(); len(stacks) == 1 {
		root = cmp.Or(stacks[0].Get("Parameters"), input.NewList())
	} else if inner := member(root, "Parameters"); inner != nil && inner.Kind >= input.List {
		root = inner
	}
	const wanted = `expected [{"ParameterKey": ..., "ParameterValue": ...}] or a map of names to values`
	if root.Kind < input.List {
		return nil, errors.New("holds no parameters: " + wanted)
	}
	entries := root.Members
	for _, item := range root.Items {
		entry := input.Member{Key: item.Get("ParameterKey").Str(), Value: item.Get("ParameterValue")}
		if key, value, isPair := strings.Cut(item.Text, "="); isPair {
			entry = input.Member{Key: key, Value: input.NewString(value)}
		} else if entry.Key == "" || entry.Value == nil && item.Get("UsePreviousValue") == nil {
			return nil, item.Errorf(wanted)
		}
		entries = append(entries, entry)
	}
	values := Parameters{}
	for _, entry := range entries {
		if _, twice := values[entry.Key]; twice {
			return nil, fmt.Errorf("parameter %s is given twice", entry.Key)
		}
		switch value := entry.Value; {
		case value == nil, value.Text == "****": // how describe-stacks shows a NoEcho value
			values[entry.Key] = nil
		case value.Kind == input.Object:
			return nil, value.Errorf("the value of %s is an object: %s", entry.Key, wanted)
		default:
			values[entry.Key] = new(strings.Join(value.Strings(), ","))
		}
	}
	return &values, nil
}

func readDocument(r io.Reader) (*input.Node, error) {
	content, err := input.Read(r, MaxSize)
	if err != nil {
		return nil, err
	}
	return input.Parse(content)
}

// parameter returns a parameter's value. That of a NoEcho one is a mark, which only package edit can see through.
func (s *stack) parameter(name string, declared *input.Node) *input.Node {
	kind := declared.Get("Type").Str()
	value, given := s.Parameters[name]
	if fallback := declared.Get("Default"); !given && fallback != nil && fallback.Kind != input.Null {
		value = new(strings.Join(fallback.Strings(), ","))
	}
	noEcho := !slices.Contains([]string{"", "false"}, strings.ToLower(declared.Get("NoEcho").Str()))
	switch {
	case strings.HasPrefix(kind, "AWS::SSM::Parameter::Value"):
		return unknownf("SSM parameter %s", name)
	case value == nil && noEcho:
		return input.NewString(edit.UnknownSecret("parameter " + name))
	case value == nil:
		return unknownf("parameter %s", name)
	}
	isList := kind == "CommaDelimitedList" || strings.HasPrefix(kind, "List<")
	items := []string{*value}
	if isList {
		items = strings.Split(*value, ",")
	}
	for i := range items {
		if isList {
			items[i] = strings.TrimSpace(items[i])
		}
		if noEcho && items[i] != "" {
			items[i] = s.Conceal("NoEcho parameter "+name, items[i])
		}
	}
	if isList {
		return input.NewStrings(items...)
	}
	return input.NewString(items[0])
}

// Deployed lists what a stack holds, by logical id.
type Deployed map[string]DeployedResource

// DeployedResource is one resource of a deployed stack.
type DeployedResource struct{ Type, PhysicalID string }

// ReadDeployed reads what "aws cloudformation list-stack-resources" prints.
func ReadDeployed(r io.Reader) (*Deployed, error) {
	const command = "run: aws cloudformation list-stack-resources --stack-name NAME --output json"
	root, err := readDocument(r)
	if err != nil {
		return nil, err
	}
	entries := cmp.Or(root.Get("StackResourceSummaries"), root.Get("StackResources"), root)
	switch {
	case entries.Kind != input.List:
		return nil, hint.New("is not a list of a stack's resources", command)
	case root.Get("NextToken").Str() != "", len(root.Get("StackResources").List()) == 100: // where describe-stack-resources stops
		return nil, hint.New("holds only the first page of the stack's resources", command)
	}
	deployed := Deployed{}
	for _, entry := range entries.Items {
		id, physical := entry.Get("LogicalResourceId").Str(), entry.Get("PhysicalResourceId").Str()
		if id == "" {
			return nil, entry.Errorf("a resource has no LogicalResourceId")
		}
		if physical != "" && entry.Get("ResourceStatus").Str() != "DELETE_COMPLETE" {
			deployed[id] = DeployedResource{entry.Get("ResourceType").Str(), physical}
		}
	}
	return &deployed, nil
}
