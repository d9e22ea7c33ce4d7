package terraform

import (
	"cmp"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/model/snapshot"
)

var itsFunction = owner{"function_name", edit.Function}

func functionModels() []model {
	return []model{
		{
			resource: "aws_lambda_function", kind: edit.Function, name: "function_name", apply: thing((*translator).function),
			attributes: tagged("function_name role description environment layers"),
		},
		{
			resource: "aws_lambda_alias", partOf: edit.Function, apply: (*translator).functionAlias,
			attributes: strings.Fields("function_name name function_version routing_config"),
			called: func(p *translator, r *Resource) string {
				if function, err := itsFunction.after(p, r); err == nil {
					return function + ":" + p.setting(r, "name").Str()
				}
				return ""
			},
		},
		{resource: "aws_lambda_permission", apply: ofFunction(permission, deletePermission), attributes: strings.Fields(`function_name
			qualifier action principal source_arn source_account principal_org_id event_source_token function_url_auth_type invoked_via_function_url`)},
		{
			resource: "aws_lambda_function_url", attributes: strings.Fields("function_name qualifier authorization_type"),
			apply: ofFunction(functionURL, func(_ *Resource, function string) edit.Edit { return edit.PutFunctionURL{Function: function} }),
		},
		{
			resource: "aws_lambda_event_source_mapping", attributes: strings.Fields("function_name event_source_arn enabled"),
			apply: ofFunction(func(p *translator, r *Resource, function string) {
				p.Add(edit.PutEventSource{Function: function, Settings: p.settings(r)})
			}, func(r *Resource, function string) edit.Edit {
				mapping, _ := arn.Parse(function)
				mapping.Resource = "event-source-mapping:" + cmp.Or(r.Before.Get("uuid").Text(), r.Before.Get("id").Text())
				return edit.Delete{ARN: mapping.String()}
			}),
		},
	}
}

func (p *translator) function(r *Resource, meta snapshot.Meta) error {
	settings := p.settings(r)
	// A new role that is not known could make an agent of a function that exists. The edits see to a new function.
	if role := settings.Get("role").Str(); exists(r) && edit.FirstMark(role) != "" {
		p.Check(unknown("role"))
	} else if exists(r) {
		_, err := p.FindRole(role, meta.Account)
		p.Check(err)
	}
	p.About(meta.ARN)
	p.Add(edit.PutFunction{ARN: meta.ARN}, edit.ConfigureFunction{ARN: meta.ARN, Settings: settings})
	return nil
}

// ofFunction is the apply of something that belongs to a function, or to its version or alias.
func ofFunction(put func(p *translator, r *Resource, function string), remove func(r *Resource, function string) edit.Edit) func(*translator, *Resource) error {
	qualify := func(function, qualifier string) string { return strings.TrimSuffix(function+":"+qualifier, ":") }
	return func(p *translator, r *Resource) error {
		if remains(r) {
			function, err := itsFunction.after(p, r)
			qualifier, unknownQualifier := p.reference(r, "qualifier")
			if err = cmp.Or(err, unknownQualifier); err != nil {
				return err
			}
			p.About(arn.Unqualified(function))
			put(p, r, qualify(function, arn.Name(qualifier)))
		}
		if exists(r) {
			function := itsFunction.before(p, r)
			p.About(arn.Unqualified(function))
			p.Add(remove(r, qualify(function, r.Before.Get("qualifier").Text())))
		}
		return nil
	}
}

func permission(p *translator, r *Resource, function string) {
	settings := p.settings(r)
	if settings.Get("invoked_via_function_url").Str() == "false" {
		settings = replaced(settings, "invoked_via_function_url", nil)
	}
	id := r.After.Get("statement_id")
	if id.Text() == "" || id.Sensitive() {
		p.Add(putPermission(function, placeholder(r, "terraform-"), settings))
	} else {
		p.Add(putPermission(function, id.Text(), settings))
	}
}

func putPermission(function, id string, settings *input.Node) edit.Edit {
	return edit.PutPermission{Function: function, StatementID: id, Settings: settings, Replaces: func(other string) bool { return other == id }}
}

func deletePermission(r *Resource, function string) edit.Edit {
	return edit.DeletePermission{Function: function, StatementID: cmp.Or(r.Before.Get("statement_id").Text(), r.Before.Get("id").Text())}
}

func functionURL(p *translator, r *Resource, function string) {
	authorization := p.setting(r, "authorization_type")
	p.Add(edit.PutFunctionURL{Function: function, Settings: object(field("AuthType", authorization))})
	if authorization.Str() != "NONE" || r.Action == Update || r.isCloudControl() {
		return
	}
	// The aws provider itself lets everyone call a new URL that asks for no credentials.
	anyone := field("Principal", input.NewString("*"))
	p.Add(
		putPermission(function, "FunctionURLAllowPublicAccess",
			object(anyone, field("Action", input.NewString("lambda:InvokeFunctionUrl")), field("FunctionUrlAuthType", authorization))),
		putPermission(function, "FunctionURLAllowInvokeAction",
			object(anyone, field("Action", input.NewString("lambda:InvokeFunction")), field("InvokedViaFunctionUrl", input.NewString("true")))),
	)
}

func (p *translator) functionAlias(r *Resource) error {
	if r.Action == Delete || r.Action == Replace {
		p.Add(edit.DeletePart{Owner: itsFunction.before(p, r), Name: r.Before.Get("name").Text()})
	}
	function, err := itsFunction.after(p, r)
	if !remains(r) || err != nil {
		return err
	}
	p.About(function)
	settings := p.settings(r)
	versions := settings.Get("function_version").Strings()
	weights := settings.Get("routing_config").Get("additional_version_weights")
	for _, weight := range weights.Fields() {
		versions = append(versions, cmp.Or(weight.Value.Get("function_version").Str(), weight.Key))
	}
	p.KnownText("its routing", weights.Str())
	p.Add(edit.PutFunctionAlias{Function: function, Name: settings.Get("name").Str(), Versions: versions})
	return nil
}
