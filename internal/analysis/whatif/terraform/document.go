package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/hint"
	"agentcrawler/internal/lib/input"
)

// Terraform puts off reading this data source whenever something that it names has any change. Its text is then unknown,
// though its statements may not be.
const documentType = "aws_iam_policy_document"

// errNoEdit ends the change of a resource with nothing more to say: it is none, or its cause is listed.
var errNoEdit = errors.New("no edit")

// document returns the text of the policy that an attribute will hold.
func (p *translator) document(r *Resource, attribute string) (string, error) {
	return p.policyText(r, attribute, r.After.Get(attribute), r.expression(attribute), r.Before.Get(attribute).Text())
}

func (p *translator) policyText(r *Resource, what string, value Value, expression *input.Node, before string) (string, error) {
	if value.Sensitive() {
		p.Sensitive()
	}
	policy := input.NewString(value.Text())
	if value.Unknown() {
		documents := p.deferredDocuments(r, expression, 0)
		if len(documents) != 1 {
			return "", p.unknownPolicy(what, r.trace(expression))
		}
		policy = documents[0]
	}
	if r.Action != Update {
		before = ""
	}
	if document := p.Document(what, policy, before); document != before {
		return document, nil
	}
	return "", errNoEdit
}

// unknownPolicy says what keeps a plan from showing a policy, which is also all that it shows of what the policy grants.
func (p *translator) unknownPolicy(what string, from *tracer) error {
	const mostNamed = 5
	causes := from.causes()
	if p.HideGrant(strings.Join(causes, " ")); causes == nil {
		return unknown(what)
	}
	err := fmt.Errorf("%w, since it refers to %s", unknown(what), display.Some(causes, mostNamed))
	if slices.ContainsFunc(from.sources, func(s Source) bool { return s.Resource.as != documentType }) {
		return hint.New(err.Error(), "write it as an aws_iam_policy_document to have it assessed")
	}
	return err
}

// deferredDocuments builds the policies that an expression is computed from. It returns nil if it may hold more.
func (p *translator) deferredDocuments(r *Resource, expression *input.Node, depth int) (documents []*input.Node) {
	const deepest = 4
	from := r.trace(expression)
	for _, source := range from.sources {
		if source.Resource.as != documentType || !from.complete() || depth > deepest || source.Attribute != "" && !strings.HasSuffix(source.Attribute, "json") {
			return nil
		}
		document := p.buildDocument(source.Resource, depth)
		if documents = append(documents, document); document == nil {
			return nil
		}
	}
	return documents
}

func (p *translator) buildDocument(r *Resource, depth int) *input.Node {
	if built, done := p.documents[r]; done {
		if r.After.Sensitive() {
			p.Sensitive()
		}
		return built
	}
	p.documents[r] = nil
	var statements []*input.Node
	add := func(more []*input.Node) {
		for _, statement := range more {
			same := func(other *input.Node) bool { return other.Get("Sid").Str() == statement.Get("Sid").Str() }
			if i := slices.IndexFunc(statements, same); i >= 0 && statement.Get("Sid").Str() != "" {
				statements[i] = statement
			} else {
				statements = append(statements, statement)
			}
		}
	}
	for _, attribute := range []string{"source_json", "source_policy_documents", "statement", "override_policy_documents", "override_json"} {
		value, unknowns := r.After.Get(attribute), 0
		if attribute == "statement" {
			add(p.statements(r))
			continue
		}
		var deferred []*input.Node
		if value.Unknown() {
			deferred = p.deferredDocuments(r, r.expression(attribute), depth+1)
		}
		for _, item := range value.Items() {
			if !item.Unknown() {
				add(parsed(item.node).Get("Statement").List())
			} else if unknowns++; unknowns <= len(deferred) {
				add(deferred[unknowns-1].Get("Statement").List())
			}
		}
		if value.WhollyUnknown() || unknowns != len(deferred) {
			return nil
		}
	}
	p.documents[r] = object(field("Version", input.NewString(cmp.Or(r.After.Get("version").Text(), "2012-10-17"))), field("Statement", input.NewList(statements...)))
	return p.buildDocument(r, depth)
}

func (p *translator) statements(r *Resource) (all []*input.Node) {
	written := r.After.Get("statement").Items()
	for i, block := range p.setting(r, "statement").List() {
		if i < len(written) && written[i].Get("resources").Unknown() {
			if block.Get("effect").Str() == "Deny" { // the same guess would hide what it leaves allowed
				block = replaced(block, "resources", markOf("the resources of a deny in "+r.Address))
			} else if slices.ContainsFunc(block.Get("resources").Strings(), func(name string) bool { return edit.FirstUnknown(name) == "" }) {
				p.Remarkf("%s is taken to cover all of each new resource that it refers to", r.Address)
			}
		}
		all = append(all, statementOf(block))
	}
	return all
}

func statementOf(block *input.Node) *input.Node {
	if block.Text != "" || edit.FirstMark(block.Get("Conditions").Str()+block.Get("principals").Str()) != "" {
		return input.NewString(edit.FirstMark(string(block.JSON())))
	}
	values := func(n *input.Node) *input.Node {
		if n == nil {
			return nil
		}
		all := n.Strings()
		for i := range all {
			all[i] = strings.ReplaceAll(all[i], "&{", "${")
		}
		return input.NewStrings(all...)
	}
	principals := func(blocks *input.Node) (all *input.Node) {
		for _, principal := range blocks.List() {
			kind := principal.Get("type").Str()
			if kind == "*" {
				return input.NewString("*")
			}
			all = merged(all, kind, values(principal.Get("identifiers")))
		}
		return all
	}
	var conditions *input.Node
	for _, condition := range block.Get("Conditions").List() {
		test := condition.Get("test").Str()
		conditions = replaced(conditions, test, merged(conditions.Get(test), condition.Get("variable").Str(), values(condition.Get("values"))))
	}
	return object(
		field("Sid", block.Get("sid")), field("Effect", cmp.Or(block.Get("effect"), input.NewString("Allow"))),
		field("Action", block.Get("actions")), field("NotAction", block.Get("not_actions")),
		field("Resource", values(block.Get("resources"))), field("NotResource", values(block.Get("not_resources"))),
		field("Principal", principals(block.Get("principals"))), field("NotPrincipal", principals(block.Get("not_principals"))),
		field("Condition", conditions),
	)
}

// merged returns an object whose member key has these values too.
func merged(n *input.Node, key string, values *input.Node) *input.Node {
	return replaced(n, key, input.NewList(slices.Concat(n.Get(key).List(), values.List())...))
}

func replaced(n *input.Node, key string, value *input.Node) *input.Node {
	return with(object(slices.DeleteFunc(slices.Clone(n.Fields()), func(m input.Member) bool { return input.SameKey(m.Key, key) })...), key, value)
}
