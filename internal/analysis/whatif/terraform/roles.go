package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/hint"
	"agentcrawler/internal/model/snapshot"
)

const (
	roleType   = "aws_iam_role"
	policyType = "aws_iam_policy"
	inlineType = "aws_iam_role_policy"
)

func iamModels() []model {
	of := func(resource, attributes string, apply func(*translator, *Resource) error) model {
		return model{resource: resource, attributes: strings.Fields(attributes), apply: apply}
	}
	return []model{
		{
			resource: policyType, kind: edit.ManagedPolicy, name: "name", mayBeUnscanned: true,
			attributes: strings.Fields("name path policy roles"), apply: thing((*translator).managedPolicy),
		},
		{
			resource: roleType, kind: edit.Role, name: "name", apply: thing((*translator).role),
			attributes: tagged("name path assume_role_policy permissions_boundary inline_policy managed_policy_arns"),
		},
		{resource: inlineType, attributes: strings.Fields("role name policy"), apply: (*translator).inlinePolicy, called: inlineName},
		of("aws_iam_role_policy_attachment", "role policy_arn", (*translator).attachment),
		of("aws_iam_policy_attachment", "roles users groups policy_arn", (*translator).attachment),
		of("aws_iam_role_policies_exclusive", "role_name policy_names", (*translator).exclusiveInline),
		of("aws_iam_role_policy_attachments_exclusive", "role_name policy_arns", (*translator).exclusiveAttached),
	}
}

func (p *translator) managedPolicy(r *Resource, meta snapshot.Meta) error {
	if r.Configures("roles") && r.Changes("roles") {
		p.Unknownf("a change to its own list of roles is not modelled")
	}
	if r.Action == Update && r.Changes("policy") && p.Policy(meta.ARN) == nil {
		p.Unknownf("the scan has no policy %s, so it does not know who holds it", meta.ARN)
	}
	done := p.Granting(meta.ARN)
	text, err := p.document(r, "policy")
	known := p.check(err)
	if done(); !known {
		p.unknownPolicies[meta.ARN] = !errors.Is(err, errNoEdit)
		return errNoEdit
	}
	p.Add(edit.PutPolicy{ARN: meta.ARN, Text: text, Recreated: r.Action != Update})
	return nil
}

// knownPolicy makes sure that a policy's text is known. The plan may hold one that the scan does not.
func (p *translator) knownPolicy(policyARN string) error {
	if policy := p.Policy(policyARN); policy != nil && policy.Document != "" || p.unknownPolicies[policyARN] {
		return nil
	}
	if r := p.withID(policyARN, []string{policyType}); r != nil && r.After.Get("policy").Text() != "" {
		text, err := p.policyText(r, "policy", r.After.Get("policy"), nil, "")
		if err == nil {
			p.Add(edit.PutPolicy{ARN: policyARN, Text: text})
		}
		return err
	}
	if p.KnownPolicy(policyARN) {
		return nil
	}
	p.HideGrant(policyARN)
	return hint.New("the text of "+policyARN+" is not known", `if it exists, read it with a data "aws_iam_policy" block`)
}

// role takes each attribute on its own, so that one unknown does not hide what the others do.
func (p *translator) role(r *Resource, meta snapshot.Meta) error {
	// What the provider fills in for a new role mirrors other resources, which give their own edits.
	sets := func(attribute string) bool {
		computed := r.Action != Update && r.After.Get(attribute).WhollyUnknown() && !r.Configures(attribute)
		return !computed && (r.Action != Update || r.Changes(attribute))
	}
	put := edit.PutRole{ARN: meta.ARN}
	if r.Action != Update || r.Changes("assume_role_policy") {
		var err error
		put.Trust, err = p.document(r, "assume_role_policy")
		p.check(err)
	}
	if sets("permissions_boundary") {
		boundary, err := p.reference(r, "permissions_boundary")
		if p.check(err) && (boundary == "" || p.check(p.knownPolicy(boundary))) {
			put.Boundary = &boundary
		}
	}
	defer p.Granting(meta.ARN)()
	if p.Add(put); sets("inline_policy") {
		p.check(p.setInlineBlocks(r, meta.ARN))
	}
	if sets("managed_policy_arns") {
		p.check(p.setManagedARNs(r, meta.ARN))
	}
	return nil
}

func (p *translator) setInlineBlocks(r *Resource, roleARN string) error {
	blocks, name, document := r.After.Get("inline_policy"), "name", "policy"
	if blocks.WhollyUnknown() {
		return p.unknownPolicy("inline_policy", r.trace(r.expression("inline_policy")))
	}
	if r.isCloudControl() {
		name, document = "policy_name", "policy_document"
	}
	before := map[string]string{}
	for _, block := range r.Before.Get("inline_policy").Items() {
		before[block.Get(name).Text()] = block.Get(document).Text()
	}
	for i, block := range blocks.Items() {
		given, value := block.Get(name).Text(), block.Get(document)
		if block.Get(name).Unknown() {
			given = placeholder(r, fmt.Sprint("inline-", i))
		}
		was := before[given]
		if delete(before, given); given == "" || value.Text() == "" && !value.Unknown() {
			continue // the provider applies no block that lacks either
		}
		written := writtenAs(block, i, r.expression("inline_policy").List())
		if text, err := p.policyText(r, "the policy of inline_policy "+given, value, written.Get(document), was); p.check(err) {
			p.Add(edit.PutInline{Role: roleARN, Name: given, Text: text})
		}
	}
	for gone := range before {
		p.Add(edit.DeleteInline{Role: roleARN, Name: gone})
	}
	return nil
}

func (p *translator) setManagedARNs(r *Resource, roleARN string) error {
	wanted, err := p.references(r, "managed_policy_arns")
	if p.attachAll(roleARN, wanted); err != nil {
		p.HideGrant("")
		return hint.New(err.Error(), "attach each policy with an aws_iam_role_policy_attachment to have it assessed")
	}
	for _, policyARN := range r.Before.Get("managed_policy_arns").Texts() {
		if !slices.Contains(wanted, policyARN) {
			p.Add(edit.Detach{Role: roleARN, Policy: policyARN})
		}
	}
	return nil
}

func (p *translator) attachAll(roleARN string, policyARNs []string) {
	for _, policyARN := range policyARNs {
		if p.check(p.knownPolicy(policyARN)) {
			p.Add(edit.Attach{Role: roleARN, Policy: policyARN})
		}
	}
}

// inlineName may be a placeholder, which does no harm: no policy can depend on the name of an inline one.
func inlineName(_ *translator, r *Resource) string {
	return cmp.Or(r.After.Get("name").Text(), placeholder(r, cmp.Or(r.After.Get("name_prefix").Text(), "terraform-")))
}
