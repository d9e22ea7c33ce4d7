package agentcore

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	control "github.com/aws/aws-sdk-go-v2/service/bedrockagentcorecontrol"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcorecontrol/types"

	"agentcrawler/collectors/internal/agentread"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/definition"
	"agentcrawler/internal/text/environment"
)

// targetReader turns one target of a gateway into a toolset.
type targetReader struct {
	*collector
	subject  *agentread.Subject
	toolset  snapshot.Toolset
	settings definition.Settings
}

func (t *targetReader) describe(ctx context.Context, target *control.GetGatewayTargetOutput) {
	if providers := target.CredentialProviderConfigurations; len(providers) > 0 {
		kind := providers[0].CredentialProviderType
		t.toolset.Credentials = string(kind)
		t.settings = credentialSettings(providers[0].CredentialProvider)
		if kind == types.CredentialProviderTypeGatewayIamRole {
			t.toolset.Executor = snapshot.ByOwnRole
		} else if !slices.Contains(kind.Values(), kind) {
			t.subject.NotUnderstood("the credentials %s of target %s", kind, t.toolset.Name)
		}
	}
	switch settings := target.TargetConfiguration.(type) {
	case *types.TargetConfigurationMemberMcp:
		t.mcp(ctx, settings.Value)
	case *types.TargetConfigurationMemberHttp:
		t.toolset.HTTP = true
		t.http(ctx, settings.Value)
	case *types.TargetConfigurationMemberInference:
		t.toolset.HTTP = true
		t.inference(settings.Value)
	default:
		t.unknown("kind")
	}
	t.toolset.Settings = t.settings.Fact()
}

func (t *targetReader) unknown(what string) {
	t.toolset.Hidden = t.subject.NotUnderstood("the %s of target %s", what, t.toolset.Name)
}

func (t *targetReader) mcp(ctx context.Context, settings types.McpTargetConfiguration) {
	switch settings := settings.(type) {
	case *types.McpTargetConfigurationMemberLambda:
		t.toolset.Executor, t.toolset.Target = snapshot.ByFunction, aws.ToString(settings.Value.LambdaArn)
		t.functionSchema(ctx, settings.Value.ToolSchema)
	case *types.McpTargetConfigurationMemberOpenApiSchema:
		t.apiSchema(ctx, settings.Value)
	case *types.McpTargetConfigurationMemberSmithyModel:
		t.apiSchema(ctx, settings.Value)
	case *types.McpTargetConfigurationMemberMcpServer:
		t.describeServer(&t.toolset, aws.ToString(settings.Value.Endpoint))
		t.serverSchema(ctx, settings.Value.McpToolSchema)
	case *types.McpTargetConfigurationMemberApiGateway:
		t.settings.RestAPI, t.settings.Stage = aws.ToString(settings.Value.RestApiId), aws.ToString(settings.Value.Stage)
		t.restAPI(settings.Value.ApiGatewayToolConfiguration)
	case *types.McpTargetConfigurationMemberConnector:
		t.connector(settings.Value)
	default:
		t.unknown("kind")
	}
}

func (t *targetReader) http(ctx context.Context, settings types.HttpTargetConfiguration) {
	var schema *types.HttpApiSchemaConfiguration
	switch settings := settings.(type) {
	case *types.HttpTargetConfigurationMemberAgentcoreRuntime:
		t.toolset.Executor, t.toolset.Target = snapshot.ByRuntime, aws.ToString(settings.Value.Arn)
		schema = settings.Value.Schema
	case *types.HttpTargetConfigurationMemberPassthrough:
		t.describeServer(&t.toolset, aws.ToString(settings.Value.Endpoint))
		t.toolset.Secrets = append(t.toolset.Secrets,
			environment.Secrets("query parameter", settings.Value.StaticQueryParameters)...)
		schema = settings.Value.Schema
	case *types.HttpTargetConfigurationMemberConnector:
		t.toolset.Secrets = environment.Secrets("parameter", settings.Value.Parameters)
	default:
		t.unknown("kind")
		return
	}
	if schema == nil {
		t.toolset.Hidden = definition.TargetHasNoSchema
		return
	}
	t.apiSchema(ctx, schema.Source)
}

// inference reads a target that serves models, and so has no tools.
func (t *targetReader) inference(settings types.InferenceTargetConfiguration) {
	switch settings := settings.(type) {
	case *types.InferenceTargetConfigurationMemberConnector:
	case *types.InferenceTargetConfigurationMemberProvider:
		t.toolset.Target, t.toolset.Secrets = environment.Server(aws.ToString(settings.Value.Endpoint))
	default:
		t.unknown("kind")
	}
}

func (t *targetReader) apiSchema(ctx context.Context, schema types.ApiSchemaConfiguration) {
	switch schema := schema.(type) {
	case *types.ApiSchemaConfigurationMemberInlinePayload:
		t.subject.Describe(&t.toolset, []byte(schema.Value))
	case *types.ApiSchemaConfigurationMemberS3:
		t.storedSchema(ctx, schema.Value)
	default:
		t.unknown("schema")
	}
}

func (t *targetReader) serverSchema(ctx context.Context, schema types.McpToolSchemaConfiguration) {
	switch schema := schema.(type) {
	case nil:
		t.toolset.Hidden = definition.ListedWhenCalled
	case *types.McpToolSchemaConfigurationMemberInlinePayload:
		t.subject.Describe(&t.toolset, []byte(schema.Value))
	case *types.McpToolSchemaConfigurationMemberS3:
		t.storedSchema(ctx, schema.Value)
	default:
		t.unknown("schema")
	}
}

func (t *targetReader) functionSchema(ctx context.Context, schema types.ToolSchema) {
	switch schema := schema.(type) {
	case *types.ToolSchemaMemberInlinePayload:
		for _, tool := range schema.Value {
			t.toolset.Tools = append(t.toolset.Tools, definition.MaskTool(snapshot.Tool{
				Name: aws.ToString(tool.Name), Description: aws.ToString(tool.Description), Parameters: inputs("", tool.InputSchema),
			}))
		}
	case *types.ToolSchemaMemberS3:
		t.storedSchema(ctx, schema.Value)
	default:
		t.unknown("schema")
	}
}

func (t *targetReader) storedSchema(ctx context.Context, location types.S3Configuration) {
	path, isS3 := strings.CutPrefix(aws.ToString(location.Uri), "s3://")
	bucket, key, _ := strings.Cut(path, "/")
	if !isS3 || key == "" {
		t.unknown("schema location")
		return
	}
	t.schemas.Describe(ctx, t.subject, &t.toolset, agentread.Object{Bucket: bucket, Key: key})
}

// inputs flattens the properties of an object, or of a list of objects, under dotted names.
func inputs(prefix string, schema *types.SchemaDefinition) []snapshot.ToolInput {
	if schema == nil {
		return nil
	}
	flat := inputs(prefix, schema.Items)
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		property := schema.Properties[name]
		flat = append(flat, snapshot.ToolInput{
			Name: prefix + name, Type: string(property.Type), Description: aws.ToString(property.Description),
			Required: prefix == "" && slices.Contains(schema.Required, name),
		})
		flat = append(flat, inputs(prefix+name+".", &property)...)
	}
	return flat
}

func (t *targetReader) restAPI(settings *types.ApiGatewayToolConfiguration) {
	if settings == nil {
		t.toolset.Hidden = definition.TargetHasNoSchema
		return
	}
	overrides := lists.Map(settings.ToolOverrides, func(o types.ApiGatewayToolOverride) snapshot.Tool {
		return snapshot.Tool{Name: aws.ToString(o.Name), Description: aws.ToString(o.Description), Method: string(o.Method), Path: aws.ToString(o.Path)}
	})
	t.toolset.Tools, t.toolset.Hidden = definition.RestAPITools(overrides, lists.Map(settings.ToolFilters, func(f types.ApiGatewayToolFilter) definition.APIFilter {
		return definition.APIFilter{Path: aws.ToString(f.FilterPath), Methods: lists.Map(f.Methods, func(m types.RestApiMethod) string { return string(m) })}
	}))
}

func (t *targetReader) connector(settings types.ConnectorTargetConfiguration) {
	connector := definition.Connector{Enabled: settings.Enabled}
	for _, configured := range settings.Configurations {
		tool := definition.ConnectorTool{Name: aws.ToString(configured.Name), Description: aws.ToString(configured.Description)}
		// Values that cannot be read bind the tool to nothing, so that all of the role's knowledge bases count.
		if configured.ParameterValues != nil {
			text, _ := configured.ParameterValues.MarshalSmithyDocument()
			tool.Values, _ = input.ParseJSON(text)
		}
		for _, override := range configured.ParameterOverrides {
			if override.Visible == nil || *override.Visible {
				tool.Exposed = append(tool.Exposed, aws.ToString(override.Path))
			}
		}
		connector.Configured = append(connector.Configured, tool)
	}
	t.toolset.Tools, t.toolset.Hidden = connector.Tools()
	t.toolset.KnowledgeBases = lists.Map(connector.KnowledgeBases(), func(id string) string {
		return t.scope.ARN("bedrock", "knowledge-base/"+arn.Name(id))
	})
}
