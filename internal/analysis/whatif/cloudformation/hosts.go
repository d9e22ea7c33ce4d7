package cloudformation

import (
	"cmp"
	"slices"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/input"
)

const profileType = "AWS::IAM::InstanceProfile"

func hostModels() []model {
	return []model{
		{typ: profileType, attribute: func(r *resource, name string) string {
			return map[string]string{"": r.property("InstanceProfileName").Str()}[name]
		}, apply: func(r *resource, _ *input.Node) {
			r.About()
			for _, role := range r.roles() {
				r.Add(edit.AddToInstanceProfile{Place: r.place, Role: role.ARN})
			}
		}},
		{typ: "AWS::EC2::Instance", about: instanceRoles, apply: instances},
		{typ: "AWS::EKS::Nodegroup", about: instanceRoles, apply: instances},
		{
			typ: "AWS::EKS::PodIdentityAssociation", about: func(r *resource) []string { return r.names("RoleArn", "TargetRoleArn") },
			apply: func(r *resource, properties *input.Node) {
				r.Add(edit.AssociatePods{Place: r.place, Settings: properties, Tags: r.tags()})
			},
		},
	}
}

func instanceRoles(r *resource) []string {
	name := r.property("IamInstanceProfile")
	roles := append(holders(r.referredTo(profileType, name)), r.property("NodeRole").Str(), r.RoleInProfile(name.Str(), r.place.Account))
	return slices.DeleteFunc(roles, func(role string) bool { return role == "" || edit.FirstUnknown(role) != "" && !r.isNew(role) })
}

func instances(r *resource, _ *input.Node) {
	if r.property("IamInstanceProfile") != nil || r.property("NodeRole") != nil {
		r.Add(edit.RunInstances{Place: r.place, Role: cmp.Or(instanceRoles(r)...), Tags: r.tags()})
	}
}
