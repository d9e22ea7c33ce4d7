package terraform

import (
	"errors"
	"fmt"
	"maps"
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
	resource string
	// attributes are those that matter. An update of any other is noise.
	attributes []string
	// apply works out the whole change before it adds any of it, so that an error leaves the old state in place.
	apply func(*translator, *Resource) error

	// For a thing with a name and an ARN:
	kind           edit.Kind
	name           string // the attribute that holds it
	mayBeUnscanned bool   // a scan holds one only if an agent has to do with it

	// For a part of one:
	partOf edit.Kind
	called func(*translator, *Resource) string // what other resources call it, or ""
}

// unmodelled are the other types that bear on agents, less the harmless ones among them.
var (
	unmodelled = strings.Fields(`aws_iam_* aws_bedrockagent_* aws_bedrockagentcore_* aws_bedrock_guardrail*
		aws_organizations_account aws_organizations_organization aws_organizations_organizational_unit
		aws_controltower_control aws_cloudformation_stack* aws_cloudcontrolapi_resource aws_kms_grant aws_kms_replica_key
		aws_serverlessapplicationrepository_cloudformation_stack aws_ssoadmin_*polic* aws_ssoadmin_permissions_boundary*
		aws_dynamodb_table_replica aws_ecs_task_set aws_ecs_express_* aws_lambda_resource_policy
		aws_opensearch_domain_policy aws_elasticsearch_domain_policy aws_s3*_access_point*
		awscc_iam_* awscc_bedrock* awscc_lambda_* awscc_organizations_* awscc_*_policy awscc_apigateway* awscc_cognito_user_pool
		awscc_ecs_service awscc_ecs_task_* awscc_elasticloadbalancingv2_* awscc_eks_pod_identity_association awscc_rds_db_cluster
		awscc_rds_db_instance awscc_dynamodb_* awscc_opensearchservice_domain awscc_cloudformation_stack*
		awscc_neptune_db_cluster awscc_kms_replica_key awscc_s3*_access_point awscc_ecs_express_* awscc_ecs_primary_task_set
		awscc_cognito_identity_pool* aws_ecs_tag`)
	harmless = strings.Fields(`aws_iam_account_alias aws_iam_account_password_policy aws_iam_access_key
		aws_iam_*_certificate aws_iam_*_provider aws_iam_user_login_profile aws_iam_user_ssh_key
		aws_iam_virtual_mfa_device aws_iam_service_specific_credential aws_iam_security_token_service_preferences
		*_bedrockagentcore_*evaluat* awscc_bedrockagentcore_workload_identity *_bedrockagentcore_browser_profile
		aws_bedrockagentcore_memory_strategy awscc_lambda_layer_version*
		*_iam_service_linked_role awscc_iam_*_provider awscc_iam_*_certificate awscc_lambda_version awscc_lambda_event_invoke_config
		awscc_lambda_code_signing_config awscc_bedrock_prompt* awscc_bedrock_blueprint awscc_bedrock_data_automation_*
		awscc_bedrock_automated_reasoning_* awscc_bedrock_intelligent_prompt_router aws_bedrockagentcore_token_vault_cmk`)
)

// translator turns one plan into edits.
type translator struct {
	*edit.List
	*Plan
	models          map[string]model
	byType          map[string][]*Resource
	accounts        map[*Provider]string
	identities      map[*Resource]*identity
	documents       map[*Resource]*input.Node
	doors           map[*Resource]bool // those that have been put together
	parts           map[link]map[*Resource][]*Resource
	ids             map[string]map[string]*Resource // by type
	unnamed         map[edit.Kind][]*Resource       // those whose ARN is unknown
	unknownPolicies map[string]bool                 // the managed policies whose text is already listed as unknown, by ARN
	changed         *string                         // the text of all that changes
}

// AddEdits makes the plan a whatif.Change. It never fails: what cannot be applied becomes an edit.Unknown.
func (p *Plan) AddEdits(edits *edit.List) error {
	t := &translator{
		List: edits, Plan: p, models: map[string]model{}, byType: map[string][]*Resource{}, identities: map[*Resource]*identity{},
		documents: map[*Resource]*input.Node{}, doors: map[*Resource]bool{}, parts: map[link]map[*Resource][]*Resource{},
		ids: map[string]map[string]*Resource{}, unnamed: map[edit.Kind][]*Resource{}, unknownPolicies: map[string]bool{},
	}
	if edits.SensitiveTexts = p.sensitiveTexts(); p.Errored {
		edits.Add(edit.Unknown{Subject: "the plan", Reason: "planning ended in an error, so changes may be missing"})
	}
	for _, r := range p.Resources {
		t.byType[r.as] = append(t.byType[r.as], r)
	}
	t.accounts = t.locateProviders()
	t.offerObjects()
	// Each type comes before those that look it up.
	all := slices.Concat(iamModels(), organizationModels(), storeModels(), functionModels(), agentModels(), containerModels(), hostModels(), doorModels(), unlistedModels())
	for _, m := range all {
		t.models[m.resource] = m
		for _, r := range t.byType[m.resource] {
			if remains(r) && ownARN(r.After) == "" {
				t.unnamed[m.kind] = append(t.unnamed[m.kind], r)
			}
		}
	}
	for _, m := range all {
		for _, r := range t.byType[m.resource] {
			t.change(m, r)
		}
	}
	for _, r := range p.Resources {
		if _, modelled := t.models[r.as]; changes(r) && !modelled && glob.Any(unmodelled, r.Type) && !glob.Any(harmless, r.Type) {
			edits.From(r.Address, false)
			edits.Unknownf("a change to a resource of type %s is not modelled", r.Type)
		}
		if agent := scriptedAgent(r); agent != "" {
			edits.From(r.Address, false)
			edits.Unknownf("it runs a script or function that is given %s, and may change it", agent)
		}
	}
	return nil
}

var namesAgent = regexp.MustCompile(
	`"(aws(?:cc)?_(?:bedrockagent_agent|bedrock_agent|bedrockagentcore_(?:agent_runtime|runtime|gateway|harness))\.[\w-]+)[.\[]`)

// scriptedAgent returns an agent or gateway that the apply hands to other code. Projects add that way what the provider lacks.
func scriptedAgent(r *Resource) string {
	provisioners := r.block().Get("provisioners")
	runs := r.Type == "aws_lambda_invocation" && changes(r) || provisioners != nil && (r.Action == Create || r.Action == Replace)
	if !runs || !remains(r) {
		return ""
	}
	if match := namesAgent.FindSubmatch(append(provisioners.JSON(), r.block().Get("expressions").JSON()...)); match != nil {
		return within(r.module, string(match[1]))
	}
	return ""
}

func changes(r *Resource) bool { return !r.Data && r.Action != Keep }

func (m model) sees(r *Resource) bool {
	return m.apply != nil && changes(r) && (r.Action != Update || r.Changes(m.attributes...))
}

func (p *translator) change(m model, r *Resource) {
	if !m.sees(r) && !p.newlyMatters(m, r) {
		return
	}
	if p.From(r.Address, false); r.Deferred {
		p.Unknownf("its change is deferred to a later plan")
	} else {
		p.check(m.apply(p, r))
	}
}

// newlyMatters reports whether a change names something that stays as it is, and that the scan had no cause to read.
func (p *translator) newlyMatters(m model, r *Resource) bool {
	if r.Data || !slices.Contains([]edit.Kind{edit.Guardrail, edit.UserPool, edit.RestAPI, edit.HTTPAPI}, m.kind) {
		return false
	}
	if p.changed == nil {
		var all strings.Builder
		for _, other := range p.Resources {
			if p.models[other.as].sees(other) {
				all.Write(other.After.node.JSON())
			}
		}
		p.changed = new(all.String())
	}
	meta, unscanned := p.deployed(r)
	return unscanned != nil && strings.Contains(*p.changed, arn.Name(meta.ARN))
}

// check lists an error, and reports whether there was none.
func (p *translator) check(err error) bool { return !errors.Is(err, errNoEdit) && p.Check(err) }

// exists and remains report whether a resource is there before and after the change.
func exists(r *Resource) bool  { return r.Action != Create }
func remains(r *Resource) bool { return r.Action != Delete }

func unknown(attribute string) error { return fmt.Errorf("%s is unknown until apply", attribute) }

// thing is the apply of a type with a kind. put adds what the resource will be.
func thing(put func(p *translator, r *Resource, meta snapshot.Meta) error) func(*translator, *Resource) error {
	return func(p *translator, r *Resource) error {
		var kept string
		if remains(r) {
			meta, err := p.identify(r)
			if err == nil {
				err = put(p, r, meta)
			}
			if err != nil {
				return err
			}
			kept = meta.ARN
			p.retag(r, kept)
		}
		if r.Action == Delete || r.Action == Replace {
			old, err := p.deployed(r)
			if old.ARN == "" && p.models[r.as].kind == edit.Role {
				return err
			}
			if old.ARN != kept {
				p.Add(edit.Delete{ARN: old.ARN})
			}
		}
		return nil
	}
}

// puts is thing for a type whose attributes are the settings of one edit.
func puts(put func(snapshot.Meta, *input.Node) edit.Edit) func(*translator, *Resource) error {
	return thing(func(p *translator, r *Resource, meta snapshot.Meta) error {
		p.About(meta.ARN)
		p.Add(put(meta, p.settings(r)))
		return nil
	})
}

// retag adds the change in a resource's tags. tags_all adds the provider's default tags, where it is known.
func (p *translator) retag(r *Resource, key string) {
	if r.After.Get("tags").Unknown() && (r.Configures("tags") || !r.isCloudControl()) {
		p.Check(unknown("tags"))
		return
	}
	before, after := r.tags()
	if r.Action == Update && maps.Equal(before, after) {
		return
	}
	if r.After.Get("tags").Sensitive() {
		p.Sensitive()
	}
	p.Add(edit.Retag{ARN: key, Before: before, After: after})
}

func (r *Resource) tags() (before, after map[string]string) {
	attributes := []string{"tags_all", "tags"}
	if r.After.Get("tags_all").Unknown() {
		attributes = attributes[1:]
	}
	before, after = map[string]string{}, map[string]string{}
	for _, attribute := range attributes {
		maps.Copy(before, r.Before.Get(attribute).Map())
		maps.Copy(after, r.After.Get(attribute).Map())
	}
	return before, after
}

// tagged lists the attributes of a type that has tags.
func tagged(attributes string) []string { return strings.Fields(attributes + " tags tags_all") }
