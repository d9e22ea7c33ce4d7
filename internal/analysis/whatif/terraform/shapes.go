package terraform

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/input"
)

// apiNames are what AWS's API calls the blocks that the aws provider names otherwise.
var apiNames = map[string]string{
	"tool": "Tools", "skill": "Skills", "hook": "Hooks", "custom_claim": "CustomClaims", "tool_filter": "ToolFilters",
	"tool_override": "ToolOverrides", "configuration": "Configurations", "parameter_override": "ParameterOverrides",
	"interceptor_configuration":         "InterceptorConfigurations",
	"credential_provider_configuration": "CredentialProviderConfigurations",
	"default_action":                    "DefaultActions", "action": "Actions", "condition": "Conditions", "forward": "ForwardConfig",
	"target_group": "TargetGroups", "path_pattern": "PathPatternConfig", "host_header": "HostHeaderConfig",
	"http_header": "HttpHeaderConfig", "source_ip": "SourceIpConfig", "jwt_validation": "JwtValidationConfig",
	"authenticate_cognito": "AuthenticateCognitoConfig", "authenticate_oidc": "AuthenticateOidcConfig", "role_mapping": "RoleMappings",
}

// reshaped converts the blocks that have another shape in the API.
var reshaped = map[string]func(*input.Node) *input.Node{
	"function_schema": func(schema *input.Node) *input.Node { return cmp.Or(schema.Get("member_functions"), schema) },
	"parameters":      func(blocks *input.Node) *input.Node { return keyedBy("map_block_key", blocks) },
	"credential_provider_configuration": func(block *input.Node) *input.Node {
		for _, m := range block.Members {
			return object(
				field("CredentialProviderType", input.NewString(strings.ToUpper(m.Key))),
				field("CredentialProvider", object(field(m.Key+"CredentialProvider", m.Value))),
			)
		}
		return block
	},
}

// keyedBy turns blocks into a map, if each has the attribute that is its key.
func keyedBy(attribute string, blocks *input.Node) *input.Node {
	entries := object()
	for _, block := range blocks.List() {
		if block.Get(attribute) == nil {
			return blocks
		}
		entries.Members = append(entries.Members, field(block.Get(attribute).Str(), block))
	}
	return entries
}

// withSchema turns the property blocks of a tool's schema into JSON Schema.
func withSchema(settings *input.Node) *input.Node {
	if blocks := settings.Get("property"); blocks != nil {
		required := input.NewList()
		for _, property := range blocks.List() {
			if slices.ContainsFunc(property.Members, func(m input.Member) bool { return m.Key == "required" && m.Value.Text == "true" }) {
				required.Items = append(required.Items, property.Get("name"))
			}
		}
		settings.Members = append(settings.Members, field("Properties", keyedBy("name", blocks)), field("Required", required))
	}
	if items := parsed(settings.Get("items_json")); items != nil {
		settings.Members = append(settings.Members, field("Items", items))
	}
	if inner := parsed(settings.Get("properties_json")); inner != nil {
		settings.Members = append(settings.Members, field("Properties", cmp.Or(inner.Get("properties"), inner)))
	}
	return settings
}

// parsed returns the JSON that a string holds, or else the value itself.
func parsed(value *input.Node) *input.Node {
	if value.Str() == "" {
		return value
	}
	root, _ := input.ParseJSONString(value.Text)
	return cmp.Or(root, value)
}

func field(key string, value *input.Node) input.Member { return input.Member{Key: key, Value: value} }

// object leaves out the fields that have no value.
func object(fields ...input.Member) *input.Node {
	return &input.Node{Kind: input.Object, Members: slices.DeleteFunc(fields, func(m input.Member) bool { return m.Value == nil })}
}

// with returns settings and one more.
func with(settings *input.Node, key string, value *input.Node) *input.Node {
	return object(append(slices.Clone(settings.Fields()), field(key, value))...)
}
