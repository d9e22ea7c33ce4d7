package terraform

import (
	"cmp"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/model/snapshot"
)

const (
	bedrock   = "aws_bedrockagent_"
	agentCore = "aws_bedrockagentcore_"
)

var itsAgent = owner{"agent_id", edit.BedrockAgent}

func agentModels() []model {
	type meta = snapshot.Meta
	type settings = *input.Node
	sandbox := func(resource string, kind edit.Kind, builtin snapshot.Builtin) model {
		return model{
			resource: agentCore + resource, kind: kind, name: "name", mayBeUnscanned: true,
			attributes: strings.Fields("execution_role_arn network_configuration"),
			apply:      puts(func(m meta, s settings) edit.Edit { return edit.PutSandbox{Meta: m, Type: builtin, Settings: s} }),
		}
	}
	return []model{
		{
			resource: "aws_bedrock_guardrail", kind: edit.Guardrail, name: "name", mayBeUnscanned: true, attributes: []string{"content_policy_config"},
			apply: puts(func(m meta, s settings) edit.Edit { return edit.PutGuardrail{Meta: m, Settings: s} }),
		},
		{resource: "aws_bedrock_guardrail_version", partOf: edit.Guardrail, called: func(p *translator, r *Resource) string {
			guardrail, _ := p.reference(r, "guardrail_arn")
			return guardrail
		}},
		{
			resource: bedrock + "knowledge_base", kind: edit.KnowledgeBase, name: "name", mayBeUnscanned: true,
			attributes: tagged("name description role_arn knowledge_base_configuration"),
			apply:      puts(func(m meta, s settings) edit.Edit { return edit.PutKnowledgeBase{Meta: m, Settings: s} }),
		},
		part(bedrock+"data_source", owner{"knowledge_base_id", edit.KnowledgeBase}, "name data_source_configuration", deletePart,
			func(base string, s settings) edit.Edit { return edit.PutDataSource{KnowledgeBase: base, Settings: s} }),
		{
			resource: bedrock + "agent", kind: edit.BedrockAgent, name: "agent_name", apply: thing((*translator).bedrockAgent),
			attributes: tagged(`agent_name description agent_resource_role_arn foundation_model instruction prompt_override_configuration
				custom_orchestration guardrail_configuration agent_collaboration action_groups knowledge_bases agent_collaborators`),
		},
		agentPart("agent_action_group", "ActionGroups",
			"action_group_name action_group_state action_group_executor parent_action_group_signature api_schema function_schema"),
		agentPart("agent_knowledge_base_association", "KnowledgeBases", "knowledge_base_id knowledge_base_state description"),
		agentPart("agent_collaborator", "AgentCollaborators", "agent_descriptor"),
		endpoint(bedrock+"agent_alias", itsAgent, "agent_alias_name", "routing_configuration"),
		sandbox("code_interpreter", edit.CodeInterpreter, snapshot.CodeInterpreter),
		sandbox("browser", edit.Browser, snapshot.Browser),
		{
			resource: agentCore + "policy_engine", kind: edit.PolicyEngine, name: "name", mayBeUnscanned: true,
			apply: puts(func(m meta, _ settings) edit.Edit { return edit.PutPolicyEngine{ARN: m.ARN} }),
		},
		{
			resource: agentCore + "gateway", kind: edit.Gateway, name: "name", apply: thing((*translator).gateway),
			attributes: tagged(`name role_arn authorizer_type authorizer_configuration interceptor_configuration interceptor_configurations
				protocol_configuration policy_engine_configuration custom_transform_configuration`),
		},
		part(agentCore+"gateway_target", owner{"gateway_identifier", edit.Gateway},
			"name target_configuration credential_provider_configuration", deletePart,
			func(gateway string, s settings) edit.Edit { return edit.PutTarget{Gateway: gateway, Settings: s} }),
		part(agentCore+"policy", owner{"policy_engine_id", edit.PolicyEngine}, "name definition enforcement_mode",
			func(engine string, s settings) edit.Edit {
				return edit.PutCedarPolicy{Engine: engine, Name: s.Get("name").Str()}
			},
			func(engine string, s settings) edit.Edit {
				return edit.PutCedarPolicy{Engine: engine, Name: s.Get("name").Str(), Settings: s}
			}),
		{
			resource: agentCore + "agent_runtime", kind: edit.Runtime, name: "agent_runtime_name",
			attributes: tagged("description role_arn agent_runtime_artifact environment_variables authorizer_configuration protocol_configuration"),
			apply:      puts(func(m meta, s settings) edit.Edit { return edit.PutRuntime{Meta: m, Settings: s} }),
		},
		endpoint(agentCore+"agent_runtime_endpoint", owner{"agent_runtime_id", edit.Runtime}, "name", "agent_runtime_version"),
		{
			resource: agentCore + "harness", kind: edit.Harness, name: "harness_name",
			attributes: tagged(`execution_role_arn model system_prompt tool tools allowed_tools skill skills hook hooks memory
				environment_artifact environment_variables authorizer_configuration`),
			apply: puts(func(m meta, s settings) edit.Edit { return edit.PutHarness{Meta: m, Settings: s} }),
		},
		{resource: agentCore + "resource_policy", attributes: []string{"resource_arn", "policy"}, apply: (*translator).agentCorePolicy},
	}
}

func (p *translator) bedrockAgent(r *Resource, meta snapshot.Meta) error {
	p.About(meta.ARN)
	settings := p.settings(r)
	for _, parts := range []string{"action_groups", "knowledge_bases", "agent_collaborators"} { // of the awscc provider
		if settings.Get(parts) == nil && len(r.Before.Get(parts).Items()) > 0 && !r.After.Get(parts).Unknown() {
			settings = with(settings, parts, input.NewList())
		}
	}
	p.Add(edit.PutBedrockAgent{Meta: meta, Settings: settings})
	return nil
}

func (p *translator) gateway(r *Resource, meta snapshot.Meta) error {
	const engine = "policy_engine_configuration"
	p.About(meta.ARN)
	settings := p.settings(r)
	if p.Add(edit.PutGateway{Meta: meta, Settings: settings}); settings.Get(engine) == nil && !r.After.Get(engine).Unknown() && r.Changes(engine) {
		p.Add(edit.DetachPolicyEngine{Gateway: meta.ARN})
	}
	return nil
}

type partEdit func(ownerARN string, settings *input.Node) edit.Edit

// part is the model of something that belongs to one thing. remove gets the settings that it had.
func part(resource string, of owner, attributes string, remove, put partEdit) model {
	return model{resource: resource, attributes: strings.Fields(of.attribute + " " + attributes), apply: func(p *translator, r *Resource) error {
		if remains(r) {
			ownerARN, err := of.after(p, r)
			if err != nil {
				return err
			}
			if of.kind == edit.KnowledgeBase {
				p.About(ownerARN)
			}
			p.Add(put(ownerARN, p.settings(r)))
		}
		// An update keeps the old one until it is replaced, so that it can stand in for what is not known.
		if exists(r) && (r.Action != Update || r.Changes("name", "action_group_name", "knowledge_base_state", "description", "agent_descriptor")) {
			p.Add(remove(of.before(p, r), p.settingsBefore(r)))
		}
		return nil
	}}
}

func deletePart(ownerARN string, settings *input.Node) edit.Edit {
	return edit.DeletePart{Owner: ownerARN, Name: settings.Get("name").Str()}
}

// agentPart is the model of an item in one of the lists that make up a Bedrock agent.
func agentPart(resource, key, attributes string) model {
	change := func(remove bool) partEdit {
		return func(agent string, settings *input.Node) edit.Edit {
			return edit.PutAgentParts{Agent: agent, Settings: object(field(key, settings)), Remove: remove}
		}
	}
	return part(bedrock+resource, itsAgent, attributes, change(true), change(false))
}

// endpoint is the model of an alias or endpoint. name and versions are attributes of it.
func endpoint(resource string, agent owner, name, versions string) model {
	return model{
		resource: resource, partOf: agent.kind, attributes: []string{agent.attribute, name, versions},
		called: func(p *translator, r *Resource) string {
			if agentARN, err := agent.after(p, r); err == nil {
				return p.Endpoint(agentARN, p.setting(r, name).Str()).ARN
			}
			return ""
		},
		apply: func(p *translator, r *Resource) error {
			if exists(r) && (r.Action != Update || r.Changes(name)) {
				p.Add(edit.DeletePart{Owner: agent.before(p, r), Name: r.Before.Get(name).Text()})
			}
			agentARN, err := agent.after(p, r)
			if !remains(r) || err != nil {
				return err
			}
			serve := edit.Serve{Agent: agentARN, Endpoint: p.Endpoint(agentARN, p.setting(r, name).Str())}
			serve.Endpoint.ARN = cmp.Or(r.After.Get("agent_alias_arn").Text(), serve.Endpoint.ARN)
			for _, version := range p.setting(r, versions).List() {
				serve.Versions = append(serve.Versions, cmp.Or(version.Text, version.Get("agent_version").Str(), edit.CurrentVersion))
			}
			if serve.Versions == nil { // AWS then publishes the agent as it is
				serve.Versions = []string{edit.CurrentVersion}
			}
			p.Add(serve)
			return nil
		},
	}
}

func (p *translator) agentCorePolicy(r *Resource) error {
	if r.Action == Delete || r.Action == Replace {
		p.Add(edit.PutAgentCorePolicy{Resource: r.Before.Get("resource_arn").Text()})
	}
	resource, err := p.reference(r, "resource_arn")
	if !remains(r) || err != nil {
		return err
	}
	policy, err := p.document(r, "policy")
	if err == nil {
		p.Add(edit.PutAgentCorePolicy{Resource: resource, Policy: input.NewString(policy)})
	}
	return err
}
