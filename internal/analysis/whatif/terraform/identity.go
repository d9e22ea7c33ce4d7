package terraform

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/snapshot"
)

// identity is the thing that a resource stands for, or why that is not known.
type identity struct {
	snapshot.Meta
	err error
}

var arnAttributes = strings.Fields(`arn agent_arn agent_runtime_arn gateway_arn harness_arn guardrail_arn knowledge_base_arn
	code_interpreter_arn browser_arn memory_arn credential_provider_arn policy_engine_arn`)

// ownARN returns the ARN that a resource has, or that of what it is a part of, or "".
func ownARN(v Value) string {
	for _, attribute := range arnAttributes {
		if value := v.Get(attribute).Text(); value != "" {
			return strings.TrimSuffix(value, ":*")
		}
	}
	if id := v.Get("id").Text(); strings.HasPrefix(id, "arn:") {
		return id
	}
	return ""
}

// deployed returns what a resource is before the change: as the scan has it or, with an error, as the plan does.
func (p *translator) deployed(r *Resource) (snapshot.Meta, error) {
	m, place := p.models[r.as], p.placeOf(r)
	known, name := ownARN(r.Before), r.Before.Get(m.name).Text()
	if m.kind == edit.Role {
		role, err := p.FindRole(cmp.Or(known, name), place.Account)
		return cmp.Or(role, new(snapshot.Role)).Meta, err
	}
	if meta := p.FindDeployed(m.kind, cmp.Or(known, name), place); meta != nil {
		return *meta, nil
	}
	meta, _ := p.New(m.kind, m.fullName(p, r, name), place)
	meta.ARN = cmp.Or(known, meta.ARN)
	return meta, fmt.Errorf("the scan does not have exactly one %s %q", r.Type, cmp.Or(name, known))
}

// identify returns what a resource will be. The parts of its ARN that AWS makes up have stand-ins.
func (p *translator) identify(r *Resource) (snapshot.Meta, error) {
	if is := p.identities[r]; is != nil {
		return is.Meta, is.err
	}
	is, m := &identity{err: unknown("its name")}, p.models[r.as]
	p.identities[r] = is // in case its name depends on itself
	name := r.After.Get(m.name)
	if r.Action == Keep || r.Action == Update {
		if is.Meta, is.err = p.deployed(r); m.mayBeUnscanned && is.ARN != "" {
			is.err = nil
		}
		if renamed := name.Text(); renamed != "" && r.Changes(m.name) && !name.Sensitive() {
			is.Name = renamed
		}
		return is.Meta, is.err
	}
	given := name.Text()
	if given == "" || name.Sensitive() {
		given = placeholder(r, cmp.Or(r.After.Get(m.name+"_prefix").Text(), "terraform-"))
	}
	is.Meta, is.err = p.New(m.kind, m.fullName(p, r, given), p.placeOf(r))
	if known := ownARN(r.After); known != "" && !name.Sensitive() {
		is.ARN = known
	}
	return is.Meta, is.err
}

func (m model) fullName(p *translator, r *Resource, name string) string {
	switch m.kind {
	case edit.Role, edit.ManagedPolicy:
		return cmp.Or(r.After.Get("path").Text(), r.Before.Get("path").Text(), "/") + name
	case edit.ECSService:
		return cmp.Or(arn.Name(p.setting(r, "cluster").Str()), "default") + "/" + name
	}
	return name
}

var notInName = regexp.MustCompile(`[^\w.]+`)

// placeholder stands for a name that is made up at apply, or that must not be shown.
func placeholder(r *Resource, prefix string) string {
	return prefix + strings.Trim(notInName.ReplaceAllString(r.Address, "-"), "-")
}

// refersTo gives the kind of thing that an attribute names.
var refersTo = func() map[string]edit.Kind {
	kinds := map[string]edit.Kind{}
	for kind, attributes := range map[edit.Kind]string{
		edit.Role:            "role roles role_name role_arn agent_resource_role_arn execution_role_arn task_role_arn target_role_arn node_role_arn credentials authenticated unauthenticated",
		edit.ManagedPolicy:   "policy_arn policy_arns managed_policy_arns permissions_boundary",
		edit.Function:        "function_name lambda lambda_arn override_lambda",
		edit.BedrockAgent:    "agent_id alias_arn",
		edit.KnowledgeBase:   "knowledge_base_id",
		edit.Guardrail:       "guardrail_identifier guardrail_arn",
		edit.Gateway:         "gateway_identifier gateway_arn",
		edit.CodeInterpreter: "code_interpreter_arn",
		edit.Browser:         "browser_arn",
		edit.UserPool:        "discovery_url issuer provider_name provider_arns user_pool_arn",
		edit.Bucket.Kind:     "bucket_arn s3_bucket_name",
	} {
		for _, attribute := range strings.Fields(attributes) {
			kinds[attribute] = kind
		}
	}
	return kinds
}()

func (p *translator) kindOf(r *Resource) edit.Kind {
	return cmp.Or(p.models[r.as].kind, p.models[r.as].partOf)
}

var identifies = regexp.MustCompile(`(^|_)(arn|id|identifier|name)$|^(|bucket|url|endpoint|gateway_url)$`)

// called returns what an attribute, key, holds when it is computed from a source, or nil. A plan does not show the text
// around a reference, so that is taken to be what the attribute always needs.
func (p *translator) called(source Source, key string) []string {
	r, m := source.Resource, p.models[source.Resource.as]
	var name string
	switch {
	case isVersion(source.Attribute) && m.kind == edit.Guardrail:
		return []string{"DRAFT"}
	case isVersion(source.Attribute) && p.kindOf(r) != edit.Kind{}:
		return []string{edit.CurrentVersion}
	case !identifies.MatchString(source.Attribute):
	case m.called != nil:
		name = m.called(p, r)
	case m.kind != edit.Kind{}:
		if meta, err := p.identify(r); err == nil {
			name = meta.ARN
		}
	}
	switch isAPI := m.kind == edit.RestAPI || m.kind == edit.HTTPAPI; {
	case name == "":
		return nil
	case source.Attribute == "gateway_url":
		meta, _ := p.identify(r)
		name = edit.GatewayURL(meta)
	case source.Attribute == "execution_arn", isAPI && source.Attribute == "id" && (key == "source_arn" || key == "resources"):
		name = fmt.Sprintf("arn:%s:execute-api:%s:%s:%s/*", p.Partition(), arn.Region(name), p.placeOf(r).Account, arn.Name(name))
	case strings.HasPrefix(source.Attribute, "qualified_"):
		name += ":" + edit.CurrentVersion
	case source.Attribute == "stream_arn" && m.kind == edit.Table.Kind:
		name += "/stream/" + edit.GeneratedValue(r.Address)
	case key == "provider_name":
		name = edit.ProviderName(name)
	case key == "issuer":
		name = "https://" + edit.ProviderName(name)
	case key == "discovery_url":
		name = "https://" + edit.ProviderName(name) + "/.well-known/openid-configuration"
	case key == "values" && m.kind == edit.IdentityPool:
		name = path.Base(name)
	case key == "values" && !strings.HasSuffix(source.Attribute, "arn"):
		return nil
	case key == "s3_bucket_name":
		name = arn.Name(name)
	case key == "endpoint", key == "uri" && m.kind == edit.Bucket.Kind: // the rest of the address matters
		return nil
	case key == "rest_api_id":
		name = arn.Name(name)
	case key == "resources" && m.kind == edit.BedrockAgent && strings.HasSuffix(source.Attribute, "id"):
		return []string{name, strings.Replace(name, ":agent/", ":agent-alias/", 1) + "/*"}
	case key == "resources" && (m.kind == edit.Bucket.Kind || m.kind == edit.Runtime):
		return []string{name, name + "/*"}
	case key == "resources" && m.kind == edit.LogGroup.Kind:
		return []string{name + ":*"}
	}
	return []string{name}
}

// unlisted gives the service and resource in the ARN of each type that a scan does not list and that policies often name.
var unlisted = map[string]struct{ service, prefix string }{
	"aws_athena_workgroup": {"athena", "workgroup/"}, "aws_bedrock_inference_profile": {"bedrock", "application-inference-profile/"},
	"aws_bedrockagent_prompt": {"bedrock", "prompt/"}, "aws_codebuild_project": {"codebuild", "project/"},
	"aws_ecr_repository": {"ecr", "repository/"}, "aws_ecs_cluster": {"ecs", "cluster/"},
	"aws_cloudwatch_event_bus": {"events", "event-bus/"}, "aws_cloudwatch_event_rule": {"events", "rule/"},
	"aws_opensearchserverless_collection": {"aoss", "collection/"}, "aws_sfn_state_machine": {"states", "stateMachine:"},
	"aws_s3vectors_vector_bucket": {"s3vectors", "bucket/"}, "aws_s3vectors_index": {"s3vectors", "bucket/vectors/index/"},
	"aws_kendra_index": {"kendra", "index/"}, "aws_kinesis_firehose_delivery_stream": {"firehose", "deliverystream/"},
	"aws_eks_cluster": {"eks", "cluster/"}, agentCore + "workload_identity": {"bedrock-agentcore", "workload-identity-directory/default/workload-identity/"},
}

func unlistedModels() (all []model) {
	for resource, t := range unlisted {
		all = append(all, model{resource: resource, called: func(p *translator, r *Resource) string {
			if name := r.After.Get("name"); !name.Sensitive() {
				if made, err := p.NewARN(t.service, t.prefix+cmp.Or(name.Text(), placeholder(r, "")), p.placeOf(r)); err == nil {
					return made.String()
				}
			}
			return ""
		}})
	}
	return all
}

// reference returns the name or ARN that an attribute will hold.
func (p *translator) reference(r *Resource, attribute string) (string, error) {
	names, err := p.references(r, attribute)
	if err != nil {
		return "", err
	}
	return cmp.Or(names...), nil
}

// references is reference for a list. With an error, it returns those members that it could find.
func (p *translator) references(r *Resource, attribute string) (names []string, err error) {
	value := p.setting(r, attribute)
	if value == nil && r.After.Get(attribute).Unknown() {
		return nil, unknown(attribute)
	}
	for _, name := range value.Strings() {
		if revealed := p.Reveal(name); edit.FirstUnknown(revealed) != "" {
			err = unknown(attribute)
		} else if names = append(names, revealed); revealed != name {
			p.Sensitive()
		}
	}
	if err == nil {
		return names, nil
	}
	if names != nil {
		err = fmt.Errorf("%w, and may hold more than what is known of it", err)
	} else if causes := r.trace(r.expression(attribute)).causes(); len(causes) == 1 {
		err = fmt.Errorf("%w, since it refers to %s", err, causes[0])
	}
	return names, err
}

// owner is the thing that a resource is a part of: an attribute holds its name, id or ARN.
type owner struct {
	attribute string
	kind      edit.Kind
}

func (o owner) after(p *translator, r *Resource) (string, error) {
	id, err := p.reference(r, o.attribute)
	return p.Locate(o.kind, id, p.placeOf(r)), err
}

func (o owner) before(p *translator, r *Resource) string {
	return p.Locate(o.kind, r.Before.Get(o.attribute).Text(), p.placeOf(r))
}
