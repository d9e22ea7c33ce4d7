package terraform

import (
	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/model/snapshot"
)

// This file has the resources that give an existing or new role a policy, or take one away.

// roleAfter returns the role that an attribute names after the change.
func (p *translator) roleAfter(r *Resource, attribute string) (*snapshot.Role, error) {
	name, err := p.reference(r, attribute)
	if err != nil {
		return nil, err
	}
	return p.FindRole(name, p.accounts[r.Provider])
}

func (p *translator) inlinePolicy(r *Resource) error {
	if remains(r) {
		role, err := p.roleAfter(r, "role")
		if err != nil {
			return err
		}
		done := p.Granting(role.ARN)
		text, err := p.document(r, "policy")
		known := p.check(err)
		if done(); !known {
			return nil
		}
		p.Add(edit.PutInline{Role: role.ARN, Name: inlineName(p, r), Text: text})
	}
	if !exists(r) {
		return nil
	}
	role, err := p.FindRole(r.Before.Get("role").Text(), p.accounts[r.Provider])
	if err == nil {
		p.Add(edit.DeleteInline{Role: role.ARN, Name: r.Before.Get("name").Text()})
	}
	return err
}

// attachment serves both the type for one role and the type for many holders.
func (p *translator) attachment(r *Resource) error {
	attribute := "role"
	if r.Type == "aws_iam_policy_attachment" {
		attribute = "roles"
		others := len(r.After.Get("users").Items()) + len(r.After.Get("groups").Items())
		if r.Changes("users", "groups") || others > 0 && r.Changes("policy_arn") {
			p.Unknownf("a change to the policies of users and groups is not modelled")
		}
	}
	if remains(r) {
		names, err := p.references(r, attribute)
		roles := p.findRoles(r, names)
		done := p.Granting(roles...)
		policyARN, unknownARN := p.reference(r, "policy_arn")
		if unknownARN != nil {
			p.HideGrant("")
		}
		known := p.check(unknownARN) && p.check(p.knownPolicy(policyARN))
		if done(); !known {
			return err
		}
		for _, role := range roles {
			p.Add(edit.Attach{Role: role, Policy: policyARN})
		}
		if err != nil {
			return err
		}
	}
	for _, role := range p.findRoles(r, r.Before.Get(attribute).Texts()) {
		p.Add(edit.Detach{Role: role, Policy: r.Before.Get("policy_arn").Text()})
	}
	return nil
}

// findRoles returns the ARNs of those that are found, and lists the rest as unknown.
func (p *translator) findRoles(r *Resource, names []string) (found []string) {
	for _, name := range names {
		if role, err := p.FindRole(name, p.accounts[r.Provider]); p.Check(err) {
			found = append(found, role.ARN)
		}
	}
	return found
}

// exclusiveInline, like exclusiveAttached, removes whatever it does not list. Deleting either changes nothing.
func (p *translator) exclusiveInline(r *Resource) error {
	if !remains(r) {
		return nil
	}
	role, err := p.roleAfter(r, "role_name")
	if err != nil {
		return err
	}
	names, err := p.references(r, "policy_names")
	if err == nil {
		p.Add(edit.KeepInline{Role: role.ARN, Names: names})
	}
	return err
}

func (p *translator) exclusiveAttached(r *Resource) error {
	if !remains(r) {
		return nil
	}
	role, err := p.roleAfter(r, "role_name")
	if err != nil {
		return err
	}
	defer p.Granting(role.ARN)()
	wanted, err := p.references(r, "policy_arns")
	if p.attachAll(role.ARN, wanted); p.check(err) {
		p.Add(edit.KeepAttached{Role: role.ARN, Policies: wanted})
	} else {
		p.HideGrant("")
	}
	return nil
}
