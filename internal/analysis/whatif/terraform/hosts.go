package terraform

import (
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
)

const profileType = "aws_iam_instance_profile"

func hostModels() []model {
	return []model{
		{resource: profileType, attributes: []string{"role"}, apply: (*translator).instanceProfile},
		{resource: "aws_instance", attributes: tagged("iam_instance_profile"), apply: (*translator).instance},
		{resource: "aws_eks_node_group", attributes: []string{"node_role_arn"}, apply: func(p *translator, r *Resource) error {
			if role, err := p.roleAfter(r, "node_role_arn"); err == nil && remains(r) {
				p.Add(edit.RunInstances{Place: p.placeOf(r), Role: role.ARN})
			}
			return nil
		}},
		{
			resource: "aws_eks_pod_identity_association", apply: (*translator).podIdentity,
			attributes: tagged("namespace service_account role_arn target_role_arn"),
		},
	}
}

func (p *translator) instanceProfile(r *Resource) error {
	names, err := p.references(r, "role")
	for _, role := range p.findRoles(r, names) {
		p.Add(edit.AddToInstanceProfile{Place: p.placeOf(r), Role: role})
	}
	return err
}

func (p *translator) instance(r *Resource) error {
	const attribute = "iam_instance_profile"
	put := edit.RunInstances{Place: p.placeOf(r), Role: p.RoleInProfile(r.After.Get(attribute).Text(), p.accounts[r.Provider])}
	for _, profile := range p.byType[profileType] {
		name := profile.After.Get("name").Text()
		if p.linked(r, attribute, profileType) != profile && (name == "" || name != r.After.Get(attribute).Text()) {
			continue
		}
		if role, err := p.roleAfter(profile, "role"); err == nil {
			put.Role = role.ARN
		}
	}
	if _, put.Tags = r.tags(); remains(r) && r.Configures(attribute) {
		p.Add(put)
	}
	return nil
}

func (p *translator) podIdentity(r *Resource) error {
	if exists(r) && (!remains(r) || r.Changes(strings.Fields("namespace service_account role_arn target_role_arn")...)) {
		p.About(r.Before.Get("role_arn").Text(), r.Before.Get("target_role_arn").Text())
		p.Unknownf("the end of the old association is not modelled")
	}
	if remains(r) {
		_, tags := r.tags()
		p.Add(edit.AssociatePods{Place: p.placeOf(r), Settings: p.settings(r), Tags: tags})
	}
	return nil
}
