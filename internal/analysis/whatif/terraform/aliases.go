package terraform

import (
	"strings"

	"agentcrawler/internal/lib/input"
)

// aliases gives the types that are read as another: that type, and then OLD=NEW for each attribute with another name.
var aliases = map[string]string{
	"aws_alb": balancerType, "aws_alb_listener": "aws_lb_listener", "aws_alb_listener_rule": "aws_lb_listener_rule",
	"aws_alb_target_group": targetGroupType, "aws_alb_target_group_attachment": "aws_lb_target_group_attachment",
	"aws_docdb_cluster": "aws_rds_cluster", "aws_neptune_cluster": "aws_rds_cluster", "aws_elasticsearch_domain": "aws_opensearch_domain",
	"aws_s3_bucket_object": objectType,

	"awscc_iam_role":           roleType + " role_name=name assume_role_policy_document=assume_role_policy policies=inline_policy",
	"awscc_iam_role_policy":    inlineType + " role_name=role policy_name=name policy_document=policy",
	"awscc_iam_managed_policy": policyType + " managed_policy_name=name policy_document=policy policy_arn=arn",

	"awscc_s3_bucket": "aws_s3_bucket bucket_name=bucket", "awscc_s3_bucket_policy": "aws_s3_bucket_policy policy_document=policy",
	"awscc_dynamodb_table": "aws_dynamodb_table table_name=name", "awscc_secretsmanager_secret": "aws_secretsmanager_secret",
	"awscc_ssm_parameter": "aws_ssm_parameter", "awscc_sqs_queue": "aws_sqs_queue queue_name=name",
	"awscc_sns_topic": "aws_sns_topic topic_name=name topic_arn=arn", "awscc_kinesis_stream": "aws_kinesis_stream",
	"awscc_logs_log_group": "aws_cloudwatch_log_group log_group_name=name", "awscc_kms_key": "aws_kms_key key_policy=policy",
	"awscc_kms_alias": "aws_kms_alias alias_name=name", "awscc_ecr_repository": "aws_ecr_repository repository_name=name",
	"awscc_opensearchserverless_collection": "aws_opensearchserverless_collection", "awscc_kendra_index": "aws_kendra_index",
	"awscc_bedrock_application_inference_profile": "aws_bedrock_inference_profile",

	"awscc_lambda_function": "aws_lambda_function", "awscc_lambda_permission": "aws_lambda_permission permission_id=statement_id",
	"awscc_lambda_url":                  "aws_lambda_function_url target_function_arn=function_name auth_type=authorization_type",
	"awscc_lambda_event_source_mapping": "aws_lambda_event_source_mapping",

	"awscc_bedrock_agent": bedrock + "agent", "awscc_bedrock_agent_alias": bedrock + "agent_alias",
	"awscc_bedrock_knowledge_base": bedrock + "knowledge_base", "awscc_bedrock_data_source": bedrock + "data_source",
	"awscc_bedrock_guardrail":         "aws_bedrock_guardrail",
	"awscc_bedrock_guardrail_version": "aws_bedrock_guardrail_version guardrail_identifier=guardrail_arn",

	"awscc_bedrockagentcore_runtime":          agentCore + "agent_runtime",
	"awscc_bedrockagentcore_runtime_endpoint": agentCore + "agent_runtime_endpoint",
	"awscc_bedrockagentcore_gateway":          agentCore + "gateway", "awscc_bedrockagentcore_resource_policy": agentCore + "resource_policy",
	"awscc_bedrockagentcore_api_key_credential_provider":  agentCore + "api_key_credential_provider",
	"awscc_bedrockagentcore_o_auth_2_credential_provider": agentCore + "oauth2_credential_provider",
	"awscc_bedrockagentcore_harness":                      agentCore + "harness", "awscc_bedrockagentcore_memory": agentCore + "memory",
	"awscc_bedrockagentcore_browser_custom":          agentCore + "browser",
	"awscc_bedrockagentcore_code_interpreter_custom": agentCore + "code_interpreter",
	"awscc_bedrockagentcore_policy_engine":           agentCore + "policy_engine", "awscc_bedrockagentcore_policy": agentCore + "policy",
}

// isCloudControl reports whether the resource is of the awscc provider, which marks all that is left out as unknown.
func (r *Resource) isCloudControl() bool { return strings.HasPrefix(r.Type, "awscc_") }

// readAs settles the type that a resource is read as, and gives its attributes their names in that type as well.
func (r *Resource) readAs() {
	words := strings.Fields(aliases[r.Type])
	if r.as = r.Type; len(words) == 0 {
		return
	}
	r.as = words[0]
	for _, pair := range words[1:] {
		old, name, _ := strings.Cut(pair, "=")
		for _, n := range []*input.Node{
			r.Before.node, r.Before.sensitive, r.After.node, r.After.unknown, r.After.sensitive, r.block().Get("expressions"),
		} {
			if value := n.Get(old); value != nil && n.Get(name) != value {
				n.Members = append(n.Members, field(name, value))
			}
		}
	}
}
