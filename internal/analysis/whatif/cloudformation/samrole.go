package cloudformation

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"agentcrawler/internal/lib/input"
)

//go:embed sampolicies.yaml
var policyTemplatesText []byte

var policyTemplates = sync.OnceValue(func() *input.Node {
	templates, err := input.ParseYAML(policyTemplatesText)
	if err != nil {
		panic("sampolicies.yaml: " + err.Error())
	}
	return templates
})

const serviceTrust = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":["%s.amazonaws.com"]},"Action":["sts:AssumeRole"]}]}`

// role adds the role that SAM makes for a function or state machine that is given none. AWS's policies go by their names.
func (x *expansion) role(function *input.Node, service string, basic ...string) {
	managed, inline := input.NewStrings(basic...), input.NewList()
	if function.Get("VpcConfig") != nil {
		managed.Items = append(managed.Items, input.NewString("AWSLambdaVPCAccessExecutionRole"))
	}
	if function.Get("Tracing").Str() == "Active" {
		managed.Items = append(managed.Items, input.NewString("AWSXrayWriteOnlyAccess"))
	}
	for _, event := range function.Get("Events").Fields() {
		if source, polled := eventSources[event.Value.Get("Type").Str()]; polled {
			managed.Items = append(managed.Items, input.NewString(source.policy))
		}
	}
	if queue := function.Get("DeadLetterQueue"); queue != nil {
		action := cmp.Or(map[string]string{"SNS": "sns:Publish"}[queue.Get("Type").Str()], "sqs:SendMessage")
		inline.Items = append(inline.Items, inlineOf("DeadLetterQueuePolicy", input.NewList(allow(input.NewString(action), queue.Get("TargetArn")))))
	}
	if destinations := function.Get("EventInvokeConfig").Get("DestinationConfig"); destinations != nil {
		x.unexpanded("EventInvokeConfig", "the right to send to its destinations", ref(x.from.Key), destinations)
	}
	// Each entry may be of either sort, and the list itself may be one of two.
	entries := func(own *input.Node, pick func(name string, entry *input.Node) *input.Node) *input.Node {
		return branches(function.Get("Policies"), func(policies *input.Node) *input.Node {
			all := input.NewList(slices.Clone(own.Items)...)
			for i, entry := range policies.List() {
				all.Items = append(all.Items, branches(entry, func(n *input.Node) *input.Node {
					return pick(x.from.Key+"RolePolicy"+strconv.Itoa(i), n)
				}))
			}
			return all
		})
	}
	x.add("Role", roleType, fields{
		"AssumeRolePolicyDocument": cmp.Or(function.Get("AssumeRolePolicyDocument"), input.NewString(fmt.Sprintf(serviceTrust, service))),
		"PermissionsBoundary":      function.Get("PermissionsBoundary"), "Path": function.Get("RolePath"), "Tags": function.Get("Tags"),
		"ManagedPolicyArns": entries(managed, managedEntry), "Policies": entries(inline, inlineEntry),
	}.object())
}

func managedEntry(_ string, entry *input.Node) *input.Node {
	if function, _ := call(entry); function != "" || entry.Str() != "" {
		return entry
	}
	return nil
}

func inlineEntry(name string, entry *input.Node) *input.Node {
	switch {
	case entry == nil || managedEntry(name, entry) != nil:
		return nil
	case entry.Get("Statement") != nil || len(entry.Members) != 1:
		return fields{"PolicyName": input.NewString(name), "PolicyDocument": with(entry, "Version", cmp.Or(entry.Get("Version"), input.NewString("2012-10-17")))}.object()
	}
	template, arguments := member(policyTemplates(), entry.Members[0].Key), entry.Members[0].Value
	if template == nil {
		return fields{"PolicyName": input.NewString(name), "PolicyDocument": unknownf("the policy template %s", entry.Members[0].Key)}.object()
	}
	statements := input.NewList()
	for _, statement := range template.Items {
		var actions []string
		for _, service := range statement.Get("allow").Members {
			for operation := range strings.FieldsSeq(service.Value.Text) {
				actions = append(actions, service.Key+":"+operation)
			}
		}
		resources := input.NewList()
		for _, pattern := range statement.Get("on").Strings() {
			pattern = strings.Replace(pattern, "HERE", "${AWS::Region}:${AWS::AccountId}", 1)
			resources.Items = append(resources.Items, sub(strings.Replace(pattern, "arn:aws:", "arn:${AWS::Partition}:", 1), arguments))
		}
		statements.Items = append(statements.Items, allow(input.NewStrings(actions...), resources))
	}
	return inlineOf(name, statements)
}

func allow(actions, resources *input.Node) *input.Node {
	return fields{"Effect": input.NewString("Allow"), "Action": actions, "Resource": resources}.object()
}

func inlineOf(name string, statements *input.Node) *input.Node {
	return fields{"PolicyName": input.NewString(name), "PolicyDocument": object("Statement", statements)}.object()
}

// isServerlessPolicy reports whether SAM gave this role an inline policy of this name. It numbers them by their place
// in Policies, so one that the template no longer gives is gone.
func (r *resource) isServerlessPolicy(name string) bool {
	return r.serverless.origins[r.id] != "" && strings.TrimRight(name, "0123456789") == r.id+"Policy"
}
