package edit

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/actions"
	"agentcrawler/internal/permissions/iam"
)

// This file says how much an unknown in a policy's statement can hide.

// allowsModelCall is iam.Statement.AllowsByName for a statement that may not parse.
func allowsModelCall(statement *input.Node) bool {
	return statement.Get("Effect").Str() != "Deny" && slices.ContainsFunc(statement.Get("Action").Strings(), func(pattern string) bool {
		service, _, _ := strings.Cut(pattern, ":")
		covers := func(action string) bool { return glob.Match(strings.ToLower(pattern), strings.ToLower(action)) }
		return !glob.HasWildcard(service) && slices.ContainsFunc(iam.ModelCalls, covers)
	})
}

// actionsOf returns the actions of a statement, or nil if they are not known.
func actionsOf(statement *input.Node) (all []*actions.Action) {
	for _, pattern := range statement.Get("Action").Strings() {
		if FirstMark(pattern) != "" {
			return nil
		}
		matched := lists.Map(actions.Match(pattern), actions.ByID)
		if len(matched) == 0 {
			matched = append(matched, actions.Lookup(pattern))
		}
		all = append(all, matched...)
	}
	return all
}

func hasOnly(statement *input.Node, is func(*actions.Action) bool) bool {
	all := actionsOf(statement)
	return all != nil && !slices.ContainsFunc(all, func(action *actions.Action) bool { return !is(action) })
}

// isPlumbing reports whether a statement moves no score, whatever its resources and conditions. A key may unlock a store.
func isPlumbing(statement *input.Node) bool {
	return FirstMark(statement.Get("Effect").Str()) == "" && cmp.Or(statement.Get("Principal"), statement.Get("NotPrincipal")) == nil &&
		hasOnly(statement, func(action *actions.Action) bool { return access.Plumbing(action) && action.Service != "kms" })
}

// lacksOnlyStoreNames reports whether a statement only uses data, and is known but for the names in its ARNs. It can then
// be scored as on stores that are unclassified.
func lacksOnlyStoreNames(statement *input.Node) bool {
	const onData = actions.ReadsMetadata | actions.ReadsData | actions.WritesData | actions.DeletesData | actions.ExposesCredentials |
		actions.Telemetry | actions.Plumbing | actions.Tags
	for _, member := range statement.Fields() {
		if member.Key != "Resource" && FirstUnknown(string(member.Value.JSON())) != "" {
			return false
		}
	}
	resources := statement.Get("Resource").Strings()
	return hasOnly(statement, func(action *actions.Action) bool { return action.Effects&^onData == 0 }) &&
		len(resources) > 0 && !slices.ContainsFunc(resources, func(resource string) bool {
		parts, isARN := arn.Parse(resource)
		return FirstUnknown(resource) != "" && (!isARN || FirstUnknown(parts.Service) != "" || parts.Service != "s3" && FirstUnknown(parts.Resource) == parts.Resource)
	})
}

// followed are the services whose things a scan looks into: for their data, their role or the agent behind them.
var followed = strings.Fields(`iam sts kms s3 dynamodb secretsmanager ssm rds rds-db sqs sns kinesis es lambda bedrock
	bedrock-agentcore execute-api ec2 cloudformation codebuild states`)

// formsOf returns the pattern of the ARN that each of a statement's actions takes: a model's, or else its primary one.
func formsOf(statement *input.Node) (forms []arn.ARN) {
	var primary []string
	for _, action := range actionsOf(statement) {
		models := lists.Where(action.Targets, func(target string) bool { return strings.Contains(target, ":foundation-model/") })
		primary = append(primary, cmp.Or(append(models, action.Targets...)...))
	}
	for _, pattern := range lists.Set(primary) {
		if form, isARN := arn.Parse(pattern); isARN {
			forms = append(forms, form)
		}
	}
	return forms
}

// spellOutResources gives a resource that is only a mark the form of an ARN, where it hides nothing: in plumbing, and as
// the id of a new thing that a scan would not look into.
func (l *List) spellOutResources(statement *input.Node) {
	resources := statement.Get("Resource")
	if FirstMark(string(resources.JSON())) == "" {
		return
	}
	plumbing, forms := isPlumbing(statement), formsOf(statement)
	isOpaque := len(forms) > 0 && !slices.ContainsFunc(forms, func(form arn.ARN) bool { return slices.Contains(followed, form.Service) })
	var all []string
	for _, value := range resources.Strings() {
		parts, isARN := arn.Parse(value)
		mark := FirstMark(cmp.Or(parts.Resource, value))
		hasType := isARN && !strings.HasPrefix(parts.Resource, mark)
		switch {
		case mark == "", hasType, isARN && !plumbing, !plumbing && (!isOpaque || FirstUnknown(value) != ""):
			all = append(all, value)
		case forms == nil:
			all = append(all, "*")
		default:
			for _, form := range forms {
				if form.Account != "" && len(l.grantees) > 0 {
					form.Account = arn.Account(l.grantees[0])
				}
				form.Partition, form.Resource = l.Partition(), strings.Replace(form.Resource, "*", mark, 1)
				all = append(all, form.String())
			}
		}
	}
	*resources = *input.NewStrings(all...)
}

// couldTake reports whether a deployed resource is of a service that the statement acts on.
func couldTake(statement *input.Node, resource string) bool {
	parts, isARN := arn.Parse(resource)
	forms := formsOf(statement)
	return !isARN || forms == nil || slices.ContainsFunc(forms, func(form arn.ARN) bool { return glob.Match(parts.Service, form.Service) })
}
