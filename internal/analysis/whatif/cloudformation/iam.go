package cloudformation

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/model/snapshot"
)

func iamModels() []model {
	return []model{
		{typ: "AWS::IAM::ManagedPolicy", kind: edit.ManagedPolicy, name: "ManagedPolicyName", ref: "Arn", apply: managedPolicy},
		{typ: roleType, kind: edit.Role, name: "RoleName", ref: "Name", apply: role, attribute: func(r *resource, name string) string {
			return map[string]string{"RoleId": edit.GeneratedValue(r.id)}[name]
		}},
		{typ: "AWS::IAM::Policy", about: holders, apply: inlinePolicy},
		{typ: "AWS::IAM::RolePolicy", about: holders, apply: inlinePolicy},
		{typ: "AWS::IAM::UserPolicy", about: holders, apply: notModelled},
		{typ: "AWS::IAM::User", about: holders, apply: notModelled},
	}
}

const roleType = "AWS::IAM::Role"

// names returns the texts of a property that is a list, or of the one that holds a single name.
func (r *resource) names(many, one string) []string {
	return append(r.property(many).Strings(), r.property(one).Strings()...)
}

// holders returns the roles and users that a policy is for.
func holders(r *resource) (arns []string) {
	global := arn.ARN{Partition: r.Partition(), Service: "iam", Account: r.place.Account}
	for _, name := range r.names("Roles", "RoleName") {
		global.Resource = "role/" + name
		arns = append(arns, append(r.RolesNamed(name, r.place.Account), global.String())[0])
	}
	for _, name := range r.names("Users", "UserName") {
		global.Resource = "user/" + name
		arns = append(arns, global.String())
	}
	return arns
}

// roles returns the roles that the resource names, and lists those that cannot be found.
func (r *resource) roles() (found []*snapshot.Role) {
	for _, name := range r.names("Roles", "RoleName") {
		if role, err := r.FindRole(name, r.place.Account); err == nil {
			found = append(found, role)
		} else if r.KnownText("its role", name) {
			r.Unknownf("role %s is neither in the template nor in the scan", name)
		}
	}
	if r.property("Users") != nil {
		r.Unknownf("the policies of users are not modelled")
	}
	return found
}

func managedPolicy(r *resource, properties *input.Node) {
	policyARN, deployed := r.identify().ARN, ""
	if policy := r.Policy(policyARN); policy != nil {
		deployed = policy.Document
	}
	defer r.Granting(policyARN)()
	r.Add(edit.PutPolicy{ARN: policyARN, Text: r.Document("its policy", properties.Get("PolicyDocument"), deployed)})
}

// attachedByPolicies returns the managed policies of the app that name a role in their own Roles.
func (r *resource) attachedByPolicies() (arns []string) {
	for _, s := range r.stacks {
		for _, policy := range s.active("AWS::IAM::ManagedPolicy") {
			if slices.Contains(policy.property("Roles").Strings(), r.identify().Name) && s.place.Account == r.place.Account {
				arns = append(arns, policy.identify().ARN)
			}
		}
	}
	return arns
}

// attachToRoles covers the Roles of a managed policy, once the stack's roles are there.
func attachToRoles(r *resource) {
	r.about(holders(r)...)
	for _, role := range r.roles() {
		r.Add(edit.Attach{Role: role.ARN, Policy: r.identify().ARN})
	}
}

func role(r *resource, properties *input.Node) {
	roleARN := r.identify().ARN
	was := new(snapshot.Role)
	if deployed, err := r.FindRole(roleARN, ""); err == nil {
		*was = *deployed
	}
	put := edit.PutRole{ARN: roleARN, Trust: r.Document("its trust policy", properties.Get("AssumeRolePolicyDocument"), was.Trust)}
	if boundary := properties.Get("PermissionsBoundary").Str(); boundary == "" || r.knownPolicy("its boundary", &boundary) {
		put.Boundary = &boundary
	}
	r.Add(put)
	defer r.Granting(roleARN)()
	for _, policy := range properties.Get("Policies").List() {
		if r.KnownText("one of its policies", policy.Text) {
			r.putInline(roleARN, was.Inline, policy)
		}
	}
	wanted, allKnown := r.attachedByPolicies(), true
	for _, policyARN := range properties.Get("ManagedPolicyArns").Strings() {
		if r.knownPolicy("one of its managed policies", &policyARN) {
			wanted = append(wanted, policyARN)
		} else {
			if allKnown = false; was.ARN == "" {
				r.HideGrant(policyARN)
			}
			if edit.FirstMark(policyARN) != "" {
				continue
			}
		}
		r.Add(edit.Attach{Role: roleARN, Policy: policyARN})
	}
	if allKnown {
		r.detachOthers(was, wanted)
	}
	r.noteOtherInline(was)
}

// knownPolicy makes sure that a managed policy's text is known, and completes the ARN of one of AWS's.
func (r *resource) knownPolicy(what string, policyARN *string) bool {
	if !r.KnownText(what, *policyARN) {
		return false
	}
	if r.Policy(*policyARN) == nil {
		*policyARN = cmp.Or(r.AWSPolicy(*policyARN), *policyARN)
	}
	known := r.KnownPolicy(*policyARN)
	if !known {
		r.Unknownf("the text of policy %s is not known: it is not in the template, the scan or the built-in copy of AWS's", *policyARN)
	}
	return known
}

var denies = regexp.MustCompile(`"Effect"\s*:\s*"Deny"`)

const mayBeRemoved = "policy %s of role %s denies something and is not in the template; only the old template says whether this change removes it"

// detachOthers takes the template to list all of a role's managed policies. Were a guardrail attached by other means,
// that would be a false alarm, so one that denies stays.
func (r *resource) detachOthers(was *snapshot.Role, wanted []string) {
	for _, policyARN := range was.Attached {
		switch policy := r.Policy(policyARN); {
		case slices.Contains(wanted, policyARN):
		case policy != nil && denies.MatchString(policy.Document) && !r.wasInStack(policyARN):
			r.Unknownf(mayBeRemoved, arn.Name(policyARN), was.Name)
		case policy == nil || !denies.MatchString(policy.Document):
			r.Remarkf("policy %s is taken to be detached from role %s, since the template does not attach it", arn.Name(policyARN), was.Name)
			r.Add(edit.Detach{Role: was.ARN, Policy: policyARN})
		}
	}
}

func (s *stack) wasInStack(physicalID string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Deployed)), func(d DeployedResource) bool { return d.PhysicalID == physicalID })
}

// noteOtherInline leaves a role the inline policies that the app does not give it, which may be another stack's.
func (r *resource) noteOtherInline(was *snapshot.Role) {
	if len(was.Inline) == 0 {
		return
	}
	var names []string
	for _, policy := range r.property("Policies").List() {
		names = append(names, cmp.Or(policy.Text, policy.Get("PolicyName").Str()))
	}
	for _, s := range r.stacks {
		for _, policy := range s.active("AWS::IAM::Policy", "AWS::IAM::RolePolicy") {
			if slices.Contains(policy.names("Roles", "RoleName"), was.Name) {
				names = append(names, policy.property("PolicyName").Str())
			}
		}
	}
	for _, inline := range was.Inline {
		switch {
		case slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, inline.Name) || edit.Fits(name, inline.Name) }):
		case r.isServerlessPolicy(inline.Name):
			r.Add(edit.DeleteInline{Role: was.ARN, Name: inline.Name})
		case denies.MatchString(inline.Text):
			r.Unknownf(mayBeRemoved, inline.Name, was.Name)
		default:
			r.Remarkf("role %s is taken to keep its policy %s, which is not in the template", was.Name, inline.Name)
		}
	}
}

func inlinePolicy(r *resource, properties *input.Node) {
	for _, role := range r.roles() {
		r.putInline(role.ARN, role.Inline, properties)
	}
}

func (r *resource) putInline(roleARN string, deployed []snapshot.Document, policy *input.Node) {
	defer r.Granting(roleARN)()
	name, was := policy.Get("PolicyName").Str(), ""
	if i := slices.IndexFunc(deployed, func(d snapshot.Document) bool { return strings.EqualFold(d.Name, name) }); i >= 0 {
		was = deployed[i].Text
	}
	if document := r.Document("policy "+name, policy.Get("PolicyDocument"), was); document != was {
		r.Add(edit.PutInline{Role: roleARN, Name: name, Text: document})
	}
}
