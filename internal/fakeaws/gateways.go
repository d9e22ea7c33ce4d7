package fakeaws

import (
	"cmp"
	"strings"
)

func (c *call) gatewaySummary(name string, g *Gateway) doc {
	return ready().with(doc{
		"gatewayId": c.ID("gateway", name), "name": name, "description": g.Description, "protocolType": "MCP",
		"authorizerType": cmp.Or(g.Authorizer, "AWS_IAM"),
	})
}

func listGateways(c *call) (doc, error) {
	return page(c, lowerPaging, "items", func() []doc { return each(c.region.Gateways, c.gatewaySummary) })
}

func getGateway(c *call, name string, g *Gateway) (doc, error) {
	return c.gatewaySummary(name, g).with(doc{
		"gatewayArn": c.ARN("gateway", name), "gatewayUrl": c.gatewayURL(name),
		"roleArn":                 c.ARN("role", cmp.Or(g.Role, name)),
		"authorizerConfiguration": c.jwtAuthorizer(g.Authorizer == "CUSTOM_JWT", g.UserPool),
		"protocolConfiguration":   doc{"mcp": doc{"instructions": g.Instructions}},
		"policyEngineConfiguration": when(g.PolicyEngine != "", doc{
			"arn": c.ARN("policy-engine", name), "mode": g.PolicyEngine,
		}),
		"interceptorConfigurations": mapped(g.Interceptors, func(function string) doc {
			return doc{
				"interceptor":        doc{"lambda": doc{"arn": c.ARN("function", function)}},
				"interceptionPoints": []string{"REQUEST"},
			}
		}),
	}), nil
}

func targetSummary(name string, t *Target) doc {
	return ready().with(doc{"targetId": digest(name), "name": name, "description": t.Description})
}

func listTargets(c *call, _ string, g *Gateway) (doc, error) {
	return page(c, lowerPaging, "items", func() []doc { return each(g.Targets, targetSummary) })
}

func getTarget(c *call, gateway string, g *Gateway) (doc, error) {
	for name, t := range sorted(g.Targets) {
		if digest(name) == c.text("target") {
			return targetSummary(name, t).with(doc{
				"gatewayArn": c.ARN("gateway", gateway), "targetConfiguration": c.targetConfiguration(t),
				"credentialProviderConfigurations": c.targetCredentials(t),
			}), nil
		}
	}
	return nil, c.notFound("target " + c.text("target"))
}

func (c *call) targetConfiguration(t *Target) doc {
	mcp := func(member string, configuration doc) doc { return doc{"mcp": doc{member: configuration}} }
	tools := each(t.Tools, func(name string, t *Tool) doc { return t.definition().with(doc{"name": name}) })
	switch {
	case t.Function != "":
		schema := choose(t.ToolsURI != "", inlineOrInS3(Text(t.ToolsURI)), doc{"inlinePayload": tools})
		return mcp("lambda", doc{"lambdaArn": c.ARN("function", t.Function), "toolSchema": schema})
	case t.OpenAPI != "":
		return mcp("openApiSchema", inlineOrInS3(t.OpenAPI))
	case t.Smithy != "":
		return mcp("smithyModel", inlineOrInS3(t.Smithy))
	case t.MCP != "":
		schema := inlineOrInS3(Text(cmp.Or(t.ToolsURI, jsonText(forJSON(doc{"tools": tools})))))
		known := len(tools) > 0 || t.ToolsURI != ""
		return mcp("mcpServer", doc{"endpoint": c.Expand(t.MCP), "mcpToolSchema": when(known, schema)})
	case t.RestAPI != "":
		everything := doc{"toolFilters": []doc{{"filterPath": "/*", "methods": []string{"GET", "POST"}}}}
		return mcp("apiGateway", doc{"restApiId": t.RestAPI, "stage": "prod", "apiGatewayToolConfiguration": everything})
	case t.Connector != "":
		return mcp("connector", doc{
			"source": doc{"connectorId": t.Connector}, "enabled": sortedKeys(t.Tools),
			"configurations": each(t.Tools, func(name string, tool *Tool) doc {
				bound := doc{"knowledgeBaseId": c.ID("knowledge-base", t.KnowledgeBase)}
				return doc{"name": name, "description": tool.Description, "parameterValues": when(t.KnowledgeBase != "", bound)}
			}),
		})
	case t.Runtime != "":
		return doc{"http": doc{"agentcoreRuntime": doc{"arn": c.ARN("runtime", t.Runtime)}}}
	case t.Passthrough != "":
		return doc{"http": doc{"passthrough": doc{"endpoint": t.Passthrough, "staticQueryParameters": t.Query}}}
	case t.Inference != "":
		return doc{"inference": doc{"provider": doc{"endpoint": t.Inference}}}
	default:
		return mcp("notYetInvented", doc{})
	}
}

func inlineOrInS3(schema Text) doc {
	if strings.HasPrefix(string(schema), "s3://") {
		return doc{"s3": doc{"uri": string(schema)}}
	}
	return doc{"inlinePayload": string(schema)}
}

func (c *call) targetCredentials(t *Target) []doc {
	provider := func(providerType, member, resource string) []doc {
		return []doc{{
			"credentialProviderType": providerType, "credentialProvider": doc{member: doc{"providerArn": resource, "scopes": t.Scopes}},
		}}
	}
	switch {
	case t.NoCredentials:
		return nil
	case t.APIKey != "":
		return provider("API_KEY", "apiKeyCredentialProvider", c.ARN("api-key", t.APIKey))
	case t.OAuthClient != "":
		return provider("OAUTH", "oauthCredentialProvider", c.ARN("oauth-client", t.OAuthClient))
	default:
		return []doc{{"credentialProviderType": "GATEWAY_IAM_ROLE"}}
	}
}
