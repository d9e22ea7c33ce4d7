package cloudformation

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/model/snapshot"
)

// model is how one type of resource is named, referred to and turned into edits.
type model struct {
	typ  string
	rank int // its place in the order of edits

	// For a type that a scan lists under a name:
	kind      edit.Kind
	name      string // the property that holds it
	ref       string // what Ref gives: "Name", "Id" or "Arn"
	lowerCase bool
	prefix    string                                    // of a generated name, if not the stack's name
	scope     func(*resource) string                    // what comes before the name in its ARN
	recognize func(*resource) func(*snapshot.Meta) bool // finds one that has no name

	// about returns the ARNs of what a type with no kind is a part of.
	about func(*resource) []string
	// attribute gives those that the general rules do not, and otherwise "".
	attribute func(r *resource, name string) string
	apply     func(r *resource, properties *input.Node)
	remove    func(s *stack, physicalID string)
}

var models map[string]model

// A variable's initializer cannot refer to the functions that use the variable.
func init() {
	models = map[string]model{}
	// Each type comes before those that look it up.
	for i, m := range slices.Concat(iamModels(), storeModels(), functionModels(), agentModels(), doorModels(), balancerModels(), containerModels(), hostModels(), otherModels()) {
		m.rank = i
		models[m.typ] = m
	}
}

const (
	nestedStackType    = "AWS::CloudFormation::Stack"
	customResourceType = "AWS::CloudFormation::CustomResource"
)

// unmodelled are the other types that bear on agents, less the harmless ones among them.
var (
	unmodelled = strings.Fields(`AWS::Bedrock::Flow* AWS::Bedrock::Enforced* AWS::Bedrock::ResourcePolicy AWS::BedrockAgentCore::*
		AWS::Organizations::* AWS::ControlTower::* AWS::CloudFormation::StackSet AWS::S3::AccessPoint *::MODULE`)
	harmless = strings.Fields(`AWS::BedrockAgentCore::*Evaluat* AWS::BedrockAgentCore::WorkloadIdentity
		AWS::BedrockAgentCore::BrowserProfile AWS::BedrockAgentCore::Dataset`)
)

func modelOf(typ string) model {
	if strings.HasPrefix(typ, "Custom::") {
		typ = customResourceType
	}
	m, modelled := models[typ]
	switch {
	case modelled:
	case typ == "":
		m.apply = func(r *resource, _ *input.Node) {
			r.Unknownf("a macro or loop makes resources, which are not expanded")
		}
	case strings.HasPrefix(typ, serverless) && typ != eventRouteType:
		m.about, m.apply = connected, notModelled
	case glob.Any(unmodelled, typ) && !glob.Any(harmless, typ):
		m.apply = notModelled
	}
	return m
}

func notModelled(r *resource, _ *input.Node) {
	r.Unknownf("a resource of type %s is not modelled", r.typ)
}

// unlisted are types that a scan does not list and that policies often name: the property that holds the name, the
// service and the resource of the ARN, and whether Ref gives that ARN. With no property, AWS makes up an id.
var unlisted = []struct {
	typ, name, service, resource string
	refIsARN                     bool
}{
	{"AWS::Athena::WorkGroup", "Name", "athena", "workgroup/", false},
	{"AWS::Bedrock::ApplicationInferenceProfile", "", "bedrock", "application-inference-profile/", true},
	{"AWS::Bedrock::Prompt", "", "bedrock", "prompt/", true},
	{"AWS::BedrockAgentCore::WorkloadIdentity", "Name", "bedrock-agentcore", "workload-identity-directory/default/workload-identity/", false},
	{"AWS::CodeBuild::Project", "Name", "codebuild", "project/", false},
	{"AWS::ECR::Repository", "RepositoryName", "ecr", "repository/", false},
	{"AWS::ECS::Cluster", "ClusterName", "ecs", "cluster/", false},
	{"AWS::EKS::Cluster", "Name", "eks", "cluster/", false},
	{"AWS::Events::EventBus", "Name", "events", "event-bus/", false},
	{"AWS::Events::Rule", "Name", "events", "rule/", false},
	{"AWS::Kendra::Index", "", "kendra", "index/", false},
	{"AWS::KinesisFirehose::DeliveryStream", "DeliveryStreamName", "firehose", "deliverystream/", false},
	{"AWS::Lambda::LayerVersion", "LayerName", "lambda", "layer:", true},
	{"AWS::Serverless::LayerVersion", "LayerName", "lambda", "layer:", true},
	{"AWS::OpenSearchServerless::Collection", "", "aoss", "collection/", false},
	{"AWS::S3Vectors::VectorBucket", "VectorBucketName", "s3vectors", "bucket/", true},
	{"AWS::S3Vectors::Index", "", "s3vectors", "bucket/vectors/index/", true},
	{"AWS::StepFunctions::StateMachine", "StateMachineName", "states", "stateMachine:", true},
	{"AWS::Serverless::StateMachine", "Name", "states", "stateMachine:", true},
}

func otherModels() []model {
	all := []model{
		{typ: customResourceType, about: agentsReferenced, attribute: customAttribute, apply: customResource},
		{typ: nestedStackType, about: connected, attribute: nestedOutput, apply: nestedStack},
		{typ: unexpandedType, about: connected, apply: func(r *resource, properties *input.Node) {
			r.Unknownf("%s is not expanded", properties.Get("What").Str())
		}},
	}
	for _, t := range unlisted {
		all = append(all, model{typ: t.typ, attribute: func(r *resource, attribute string) string {
			name := cmp.Or(r.property(t.name).Str(), arn.Name(r.Deployed[r.id].PhysicalID), edit.GeneratedValue(r.id))
			switch {
			case strings.HasSuffix(attribute, "Arn"), attribute == "" && t.refIsARN:
				return r.arn(t.service, t.resource+name)
			case attribute == "RepositoryUri":
				return r.place.Account + ".dkr.ecr." + r.place.Region + ".amazonaws.com/" + name
			case attribute == "", attribute == "Name", attribute == "Id":
				return name
			}
			return ""
		}})
	}
	return all
}

// agentsReferenced returns the agents, gateways and roles that the resource's properties refer to.
func agentsReferenced(r *resource) []string {
	arns := []string{}
	for _, other := range slices.Clone(r.referenced) {
		if slices.Contains([]edit.Kind{edit.Role, edit.BedrockAgent, edit.Runtime, edit.Harness, edit.Gateway}, other.model.kind) {
			arns = append(arns, other.identify().ARN)
		}
	}
	return arns
}

func customAttribute(r *resource, _ string) string {
	return edit.UnknownValue("the result of custom resource " + r.id)
}

// makesAgents matches the type of a custom resource, or the call that the CDK's generic one makes.
var makesAgents = regexp.MustCompile(`(?i)^Custom::\w*(BedrockAgent|AgentCore|AgentRuntime)|"action\\":\\"(create|update)(Agent|Gateway|Harness)`)

func customResource(r *resource, properties *input.Node) {
	r.Add(edit.RunAtDeploy{Function: properties.Get("ServiceToken").Str()})
	if makesAgents.MatchString(r.typ + string(properties.JSON())) {
		r.From(r.prefix+r.id, false)
	}
	r.Unknownf("it is a custom resource that is given an agent or its role, or makes one, and what it does is not known")
}

func nestedOutput(r *resource, attribute string) string {
	name, isOutput := strings.CutPrefix(attribute, "Outputs.")
	if !isOutput {
		return ""
	}
	if child := r.nested(); child != nil && member(child.section("Outputs"), name) != nil {
		return child.output(member(child.section("Outputs"), name)).Str()
	}
	return edit.UnknownValue("output " + name + " of nested stack " + r.id)
}

func nestedStack(r *resource, _ *input.Node) {
	if r.nested() != nil {
		return
	}
	r.Remarkf("nested stack %s was not read: its template is not on disk, beside or below this one", r.id)
	declaresAgents := slices.ContainsFunc(r.active(), func(other *resource) bool { return strings.HasPrefix(other.typ, "AWS::Bedrock") })
	if !declaresAgents && namesAgents.MatchString(r.id+path.Base(r.property("TemplateURL").Str())) || len(r.active(nestedStackType)) == len(r.active()) {
		r.From(r.prefix+r.id, false) // it is where the agents would be
	}
	r.Unknownf("it is a nested stack whose template could not be read")
}

var namesAgents = regexp.MustCompile(`(?i)agent|bedrock`)
