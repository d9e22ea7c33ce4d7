package terraform

import (
	"cmp"
	"path"
	"slices"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/definition"
)

const (
	restAPIType = "aws_api_gateway_rest_api"
	httpAPIType = "aws_apigatewayv2_api"
)

func ofRestAPI(part string) link { return link{"aws_api_gateway_" + part, "rest_api_id", restAPIType} }
func ofHTTPAPI(part string) link { return link{"aws_apigatewayv2_" + part, "api_id", httpAPIType} }

func apiModels() []model {
	return []model{
		door(restAPIType, edit.RestAPI, "name", (*translator).restAPI, "body endpoint_configuration policy"),
		ofRestAPI("resource").model("parent_id path_part"),
		ofRestAPI("method").model("resource_id http_method authorization authorizer_id api_key_required"),
		ofRestAPI("integration").model("resource_id http_method uri credentials connection_type integration_target"),
		ofRestAPI("authorizer").model("provider_arns"),
		ofRestAPI("stage").model("stage_name variables"),
		ofRestAPI("rest_api_policy").model("policy"),
		door(httpAPIType, edit.HTTPAPI, "name", (*translator).httpAPI, "body protocol_type target route_key credentials_arn"),
		ofHTTPAPI("route").model("route_key target authorization_type authorizer_id api_key_required"),
		ofHTTPAPI("integration").model("integration_uri credentials_arn connection_type"),
		ofHTTPAPI("authorizer").model("jwt_configuration"),
		ofHTTPAPI("stage").model("name stage_variables"),
	}
}

// stages returns those of an API. One that is deployed by other means may have any.
func (p *translator) stages(api *Resource, l link, name, variables string) (all []definition.Stage) {
	for _, part := range p.partsOf(api, l) {
		all = append(all, definition.Stage{Name: p.setting(part, name).Str(), Variables: p.setting(part, variables).StringMap()})
	}
	if all == nil {
		return []definition.Stage{{Name: edit.GeneratedValue("stage")}}
	}
	return all
}

// route takes the settings of an integration, which may be nil.
func (p *translator) route(stage definition.Stage, name string, integration *input.Node) snapshot.Route {
	var target string
	for _, key := range []string{"uri", "credentials", "integration_uri", "credentials_arn"} {
		target += integration.Get(key).Str()
	}
	p.KnownText("what "+name+" leads to", edit.FirstUnknown(target))
	return edit.Route(stage, name, integration)
}

// bodyRoutes returns those of an API's OpenAPI document, which is JSON or YAML.
func (p *translator) bodyRoutes(api *Resource, stage definition.Stage) []snapshot.Route {
	body := p.setting(api, "body").Str()
	if body == "" || !p.KnownText("its routes", body) {
		return nil
	}
	document, err := input.Parse([]byte(body))
	p.Check(err)
	return stage.Routes(document.JSON())
}

func (p *translator) restAPI(r *Resource, meta snapshot.Meta) error {
	put := edit.PutAPI{Meta: meta, Type: snapshot.RestAPI, Private: slices.Equal(p.setting(r, "endpoint_configuration").Get("types").Strings(), []string{"PRIVATE"})}
	if holder := cmp.Or(append(p.partsOf(r, ofRestAPI("rest_api_policy")), r)...); p.setting(holder, "policy") != nil {
		policy, err := p.policyText(holder, "its policy", holder.After.Get("policy"), holder.expression("policy"), "")
		if err != nil {
			return err
		}
		put.Policy = input.NewString(policy)
	}
	integrations := map[string]*Resource{}
	for _, integration := range p.partsOf(r, ofRestAPI("integration")) {
		integrations[p.methodName(integration)] = integration
	}
	for _, stage := range p.stages(r, ofRestAPI("stage"), "stage_name", "variables") {
		for _, method := range p.partsOf(r, ofRestAPI("method")) {
			route := p.route(stage, p.methodName(method), p.settings(integrations[p.methodName(method)]))
			p.KnownText("the path of a route", route.Name)
			edit.Authorize(&route, with(p.settings(method), "AuthorizationType", p.setting(method, "authorization")),
				p.setting(p.linked(method, "authorizer_id", ofRestAPI("authorizer").resource), "provider_arns"))
			put.Routes = append(put.Routes, route)
		}
		put.Routes = append(put.Routes, p.bodyRoutes(r, stage)...)
	}
	return p.putAPI(r, put)
}

// methodName returns such as "POST /chat" for a method or its integration.
func (p *translator) methodName(r *Resource) string {
	const deepest = 50
	parts, attribute, verb := []string{}, "resource_id", p.setting(r, "http_method").Str()
	for range deepest {
		switch r, attribute = p.linked(r, attribute, ofRestAPI("resource").resource, restAPIType), "parent_id"; {
		case r == nil:
			return verb + " " + edit.UnknownValue("a resource that is not in the plan")
		case r.as == restAPIType || r.After.Get("path").Text() != "" && !r.Changes("parent_id", "path_part"):
			return verb + " " + path.Join(slices.Concat([]string{"/", r.After.Get("path").Text()}, parts)...)
		}
		parts = slices.Insert(parts, 0, p.setting(r, "path_part").Str())
	}
	return verb + " " + edit.UnknownValue("a path that is too deep")
}

func (p *translator) httpAPI(r *Resource, meta snapshot.Meta) error {
	put := edit.PutAPI{Meta: meta, Type: snapshot.HTTPAPI}
	if p.setting(r, "protocol_type").Str() == "WEBSOCKET" {
		put.Type = snapshot.WebSocketAPI
	}
	for _, stage := range p.stages(r, ofHTTPAPI("stage"), "name", "stage_variables") {
		for _, declared := range p.partsOf(r, ofHTTPAPI("route")) {
			name, integration := p.setting(declared, "route_key").Str(), p.linked(declared, "target", ofHTTPAPI("integration").resource)
			if integration == nil && p.setting(declared, "target") != nil {
				p.Unknownf("the integration of %s is not in the plan", name)
			}
			route := p.route(stage, name, p.settings(integration))
			edit.Authorize(&route, p.settings(declared),
				p.setting(p.linked(declared, "authorizer_id", ofHTTPAPI("authorizer").resource), "jwt_configuration").Get("issuer"))
			put.Routes = append(put.Routes, route)
		}
		if p.setting(r, "target") != nil {
			put.Routes = append(put.Routes, p.route(stage, cmp.Or(p.setting(r, "route_key").Str(), "$default"), with(p.settings(r), "uri", p.setting(r, "target"))))
		}
		put.Routes = append(put.Routes, p.bodyRoutes(r, stage)...)
	}
	return p.putAPI(r, put)
}

// putAPI leaves an API as it is deployed while its routes are unknown, which is listed by then.
func (p *translator) putAPI(r *Resource, put edit.PutAPI) error {
	if edit.FirstUnknown(p.setting(r, "body").Str()) != "" {
		return errNoEdit
	}
	p.Add(put)
	return nil
}
