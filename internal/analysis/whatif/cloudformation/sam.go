package cloudformation

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/input"
)

const (
	serverless = "AWS::Serverless::"
	// unexpandedType stands for a part of SAM that is not expanded: What, which grants something to the functions in To.
	unexpandedType = serverless + "Unexpanded"
)

// expansion is a template's resources with SAM's types rewritten as CloudFormation's, under the logical ids that SAM
// gives them. Nothing is evaluated yet.
type expansion struct {
	resources  []input.Member
	references map[string]string // the logical id that a Ref such as "Function.Alias" means
	origins    map[string]string // the declared resource that each added one comes from

	globals *input.Node
	from    input.Member // the resource being expanded
}

func expandServerless(t *Template, withIncludes func(*input.Node) *input.Node) *expansion {
	x := &expansion{references: map[string]string{}, origins: map[string]string{}, globals: t.section("Globals")}
	for _, x.from = range t.section("Resources").Members {
		kind, isServerless := strings.CutPrefix(member(x.from.Value, "Type").Str(), serverless)
		properties := withIncludes(x.from.Value.Get("Properties"))
		if properties != nil {
			x.from.Value = with(x.from.Value, "Properties", properties)
		}
		if isServerless && x.from.Value.Get("IgnoreGlobals").Str() != "*" {
			globals := x.globals.Get(kind)
			for _, key := range x.from.Value.Get("IgnoreGlobals").Strings() {
				globals = with(globals, key, nil)
			}
			properties = overlay(globals, properties)
		}
		switch kind {
		case "Function":
			x.function(properties)
		case "Api", "HttpApi":
			x.api(x.from.Key, kind, properties)
		case "SimpleTable":
			x.add("", tableType, properties)
		case "Application":
			x.add("", nestedStackType, with(properties, "TemplateURL", properties.Get("Location")))
		case "Connector":
			x.unexpanded("", "a connector", ends(properties)...)
		case "GraphQLApi":
			x.graphQL(properties)
		case "StateMachine":
			x.stateMachine(properties)
		default:
			x.resources = append(x.resources, x.from)
		}
		for _, connector := range x.from.Value.Get("Connectors").Fields() {
			x.unexpanded(connector.Key, "connector "+connector.Key, append(ends(connector.Value.Get("Properties")), ref(x.from.Key))...)
		}
	}
	return x
}

// overlay lays a resource's properties over the globals: objects are merged, and lists joined.
func overlay(global, own *input.Node) *input.Node {
	globalCall, _ := call(global)
	ownCall, _ := call(own)
	switch {
	case global == nil || own == nil || global.Kind != own.Kind || own.Kind < input.List || globalCall+ownCall != "":
		return cmp.Or(own, global)
	case own.Kind == input.List:
		return input.NewList(slices.Concat(global.Items, own.Items)...)
	}
	merged, inherited, overridden := &input.Node{Kind: input.Object}, byKey(global), byKey(own)
	merged.Members = slices.DeleteFunc(slices.Clone(global.Members), func(m input.Member) bool { return overridden[m.Key] != nil })
	for _, m := range own.Members {
		m.Value = overlay(inherited[m.Key], m.Value)
		merged.Members = append(merged.Members, m)
	}
	return merged
}

// add adds a resource whose logical id is that of the one being expanded, with a suffix.
func (x *expansion) add(suffix, typ string, properties *input.Node) string {
	id := x.from.Key + suffix
	x.origins[id] = x.from.Key
	x.resources = append(x.resources, input.Member{Key: id, Value: with(with(x.from.Value, "Type", input.NewString(typ)), "Properties", properties)})
	return id
}

func (x *expansion) unexpanded(suffix, what string, to ...*input.Node) {
	to = slices.DeleteFunc(to, func(n *input.Node) bool { return n == nil })
	x.add(suffix, unexpandedType, fields{"What": input.NewString(what), "To": input.NewList(to...)}.object())
}

// ends returns what a connector joins.
func ends(connector *input.Node) (all []*input.Node) {
	for _, end := range slices.Concat(connector.Get("Source").List(), connector.Get("Destination").List()) {
		if all = append(all, end); end.Get("Id") != nil {
			all = append(all, ref(end.Get("Id").Str()))
		}
	}
	return all
}

var functionARN = regexp.MustCompile(`arn:[\w-]+:lambda:[\w-]+:\d+:function:[\w-]+`)

// functionsNamed returns the functions that a resource refers to, itself or through an alias, or names by ARN.
func functionsNamed(r *resource) []string {
	arns := functionARN.FindAllString(string(r.properties().JSON()), -1)
	for _, other := range slices.Clone(r.referenced) {
		if other.model.kind == edit.Function {
			arns = append(arns, other.identify().ARN)
		}
	}
	return arns
}

// connected returns the functions, roles and agents that a part which is not expanded may grant something to or on.
func connected(r *resource) []string {
	arns := append(agentsReferenced(r), functionsNamed(r)...)
	walk(r.properties(), func(n *input.Node) { arns = append(arns, edit.FirstUnknown(n.Get("FunctionArn").Str())) })
	return arns
}

func ref(name string) *input.Node { return object("Ref", input.NewString(name)) }

func sub(pattern string, variables *input.Node) *input.Node {
	return object("Fn::Sub", input.NewList(input.NewString(pattern), variables))
}

// fields are the members of an object.
type fields map[string]*input.Node

// object leaves out the values that are nil.
func (f fields) object() *input.Node {
	n := &input.Node{Kind: input.Object}
	for _, key := range slices.Sorted(maps.Keys(f)) {
		n = with(n, key, f[key])
	}
	return n
}

// branches applies a function to a value, or to both branches of its Fn::If. A nil result is no value.
func branches(n *input.Node, function func(*input.Node) *input.Node) *input.Node {
	name, argument := call(n)
	if parts := argument.List(); name == "Fn::If" && len(parts) == 3 {
		return object(name, input.NewList(parts[0], branches(parts[1], function), branches(parts[2], function)))
	}
	if name == "Ref" && argument.Str() == "AWS::NoValue" {
		n = nil
	}
	return cmp.Or(function(n), ref("AWS::NoValue"))
}

func (x *expansion) function(properties *input.Node) {
	id, needsRole := x.from.Key, false
	role := branches(properties.Get("Role"), func(given *input.Node) *input.Node {
		needsRole = needsRole || given == nil
		return cmp.Or(given, ref(id+"Role.Arn"))
	})
	x.add("", functionType, with(with(properties, "Role", role), "Code", object("ZipFile", properties.Get("InlineCode"))))
	if needsRole {
		x.role(properties, "lambda", "AWSLambdaBasicExecutionRole")
	}
	target := ref(id + ".Arn")
	if name := properties.Get("AutoPublishAlias"); name != nil {
		x.references[id+".Version"] = x.add("Version", versionType, object("FunctionName", target))
		x.references[id+".Alias"] = x.add("Alias"+name.Str(), aliasType,
			fields{"FunctionName": target, "Name": name, "FunctionVersion": input.NewString(edit.CurrentVersion)}.object())
		target = ref(id + ".Alias")
	}
	if url := properties.Get("FunctionUrlConfig"); url != nil {
		x.add("Url", urlType, fields{"TargetFunctionArn": target, "AuthType": branches(url, func(n *input.Node) *input.Node { return n.Get("AuthType") })}.object())
		if url.Get("AuthType").Str() == "NONE" {
			open := fields{"FunctionName": target, "Principal": input.NewString("*")}.object()
			x.add("UrlPublicPermissions", permissionType, overlay(open, fields{"Action": input.NewString("lambda:InvokeFunctionUrl"), "FunctionUrlAuthType": input.NewString("NONE")}.object()))
			x.add("URLInvokeAllowPublicAccess", permissionType, overlay(open, fields{"Action": input.NewString("lambda:InvokeFunction"), "InvokedViaFunctionUrl": input.NewString("true")}.object()))
		}
	}
	for _, event := range properties.Get("Events").Fields() {
		x.event(event.Key, event.Value.Get("Type").Str(), event.Value.Get("Properties"), target)
	}
}

// stateMachine adds only the role, which shows what the machine may call. A scan does not read what starts one.
func (x *expansion) stateMachine(properties *input.Node) {
	if x.resources = append(x.resources, x.from); properties.Get("Role") == nil {
		x.role(with(properties, "Events", nil), "states")
	}
}

// graphQL adds the roles by which AppSync calls its functions. A scan does not read the API either.
func (x *expansion) graphQL(properties *input.Node) {
	x.unexpanded("", "its authorizer", properties.Get("Auth"))
	for _, source := range properties.Get("DataSources").Get("Lambda").Fields() {
		if source.Value.Get("ServiceRoleArn") == nil {
			invoke := allow(input.NewString("lambda:InvokeFunction"), source.Value.Get("FunctionArn"))
			x.add(source.Key+"LambdaDataSourceRole", roleType, fields{
				"AssumeRolePolicyDocument": input.NewString(fmt.Sprintf(serviceTrust, "appsync")), "Policies": input.NewList(inlineOf("invoke", invoke)),
			}.object())
		}
	}
}

// eventSources are the events that Lambda polls for: the property that names the source, and AWS's policy for it.
var eventSources = map[string]struct{ property, policy string }{
	"SQS":      {"Queue", "AWSLambdaSQSQueueExecutionRole"},
	"Kinesis":  {"Stream", "AWSLambdaKinesisExecutionRole"},
	"DynamoDB": {"Stream", "AWSLambdaDynamoDBExecutionRole"},
	"MSK":      {"Stream", "AWSLambdaMSKExecutionRole"},
}

func (x *expansion) event(name, kind string, settings, target *input.Node) {
	permit := func(suffix, service, key string, source *input.Node) {
		x.add(name+"Permission"+suffix, permissionType, fields{
			"FunctionName": target, "Action": input.NewString("lambda:InvokeFunction"), "Principal": input.NewString(service + ".amazonaws.com"), key: source}.object())
	}
	const here = "arn:${AWS::Partition}:%s:${AWS::Region}:${AWS::AccountId}:%s"
	switch source, polled := eventSources[kind]; {
	case polled:
		x.add(name, eventSourceType, fields{"FunctionName": target, "EventSourceArn": settings.Get(source.property), "Enabled": settings.Get("Enabled")}.object())
	case kind == "Api", kind == "HttpApi":
		api := x.apiOf(kind, cmp.Or(settings.Get("RestApiId"), settings.Get("ApiId")))
		x.add(name+"Route", eventRouteType, overlay(with(settings, "RestApiId", nil), fields{"ApiId": api, "Uri": target}.object()))
		method := strings.Replace(strings.ToUpper(cmp.Or(settings.Get("Method").Str(), "ANY")), "ANY", "*", 1)
		route := method + regexp.MustCompile(`\{[^}]*\}`).ReplaceAllString(strings.TrimPrefix(settings.Get("Path").Str(), "$default"), "*")
		permit(map[string]string{"Api": "Prod"}[kind], "apigateway", "SourceArn", sub(fmt.Sprintf(here, "execute-api", "${Api}/*/"+route), object("Api", api)))
	case kind == "SNS" && settings.Get("SqsSubscription") == nil:
		permit("", "sns", "SourceArn", settings.Get("Topic"))
	case kind == "S3":
		permit("", "s3", "SourceAccount", ref("AWS::AccountId"))
	case kind == "Schedule", kind == "EventBridgeRule", kind == "CloudWatchEvent":
		permit("", "events", "SourceArn", sub(fmt.Sprintf(here, "events", "rule/"+edit.GeneratedValue(name)), nil))
	case kind != "ScheduleV2": // which calls under a role of its own
		x.unexpanded(name, "its event "+name, ref(x.from.Key))
	}
}

// apiOf returns the id of an event's API. Events that name none share one, which SAM makes.
func (x *expansion) apiOf(kind string, named *input.Node) *input.Node {
	if named.Str() != "" {
		return ref(named.Text)
	} else if named != nil {
		return named
	}
	id := map[string]string{"Api": "ServerlessRestApi", "HttpApi": "ServerlessHttpApi"}[kind]
	if x.origins[id] == "" {
		function := x.from
		x.from = input.Member{Key: id}
		x.api(id, kind, overlay(x.globals.Get(kind), fields{"StageName": map[string]*input.Node{"Api": input.NewString("Prod")}[kind]}.object()))
		x.from = function
	}
	return ref(id)
}

func (x *expansion) api(id, kind string, properties *input.Node) {
	name := cmp.Or(properties.Get("Name"), properties.Get("DefinitionBody").Get("info").Get("title"), ref("AWS::StackName"))
	api := overlay(properties, fields{"Name": name, "Body": properties.Get("DefinitionBody"), "BodyS3Location": properties.Get("DefinitionUri")}.object())
	stage := overlay(properties, fields{"ApiId": ref(id), "StageName": cmp.Or(properties.Get("StageName"), input.NewString("$default"))}.object())
	if kind == "Api" {
		x.add("", restAPIType, api)
		x.references[id+".Stage"] = x.add(properties.Get("StageName").Str()+"Stage", "AWS::ApiGateway::Stage", stage)
	} else {
		x.add("", httpAPIType, api)
		x.references[id+".Stage"] = x.add("Stage", "AWS::ApiGatewayV2::Stage", stage)
	}
}

// madeByServerless reports whether a deployed resource is one whose logical id SAM derives from a value.
func (s *stack) madeByServerless(id, typ string) bool {
	for reference := range s.serverless.references {
		if function, isAlias := strings.CutSuffix(reference, ".Alias"); isAlias && typ == aliasType && strings.HasPrefix(id, function+"Alias") {
			return true
		}
	}
	return false
}
