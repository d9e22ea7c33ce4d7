package edit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/model/snapshot"
)

// PutRole makes or updates a role. One that it replaces, of the same name and another path, hands on its policies.
type PutRole struct {
	ARN      string
	Trust    string  // "" leaves it as it is
	Boundary *string // nil leaves it as it is
}

func (e PutRole) apply(l *List) {
	role := l.facts.Roles.Edit(e.ARN)
	if role == nil {
		made := snapshot.Role{Meta: iamMeta(e.ARN)}
		for _, same := range l.RolesNamed(e.ARN, "") {
			made.Permissions = l.facts.Roles.Get(same).Permissions
			l.facts.Roles.Delete(same)
		}
		role = l.facts.Roles.Put(made)
		l.indexRole(e.ARN)
	}
	role.Trust, l.put[e.ARN], l.roleSources[e.ARN] = cmp.Or(e.Trust, role.Trust), true, l.source
	if e.Boundary != nil {
		role.Boundary = *e.Boundary
	}
}

func iamMeta(key string) snapshot.Meta {
	meta := snapshot.Meta{ARN: key, Name: arn.Name(key), Collector: snapshot.CollectorIAM}
	if owner := arn.Account(key); owner != "aws" {
		meta.Account = owner
	}
	return meta
}

// PutPolicy makes an IAM managed policy, or gives any managed policy, SCP or RCP a new text.
type PutPolicy struct {
	ARN, Text string
	Recreated bool // it is deleted and made again, and so loses its old versions
}

func (e PutPolicy) apply(l *List) {
	const mostDormant = 4 // IAM holds five versions in all
	policy := l.facts.Policies.Edit(e.ARN)
	switch {
	case policy == nil:
		policy = l.facts.Policies.Put(snapshot.ManagedPolicy{Meta: iamMeta(e.ARN), Version: "v1"})
	case policy.Version != "" && policy.Document != e.Text:
		versions := append(slices.Clone(policy.Dormant), snapshot.Document{Name: policy.Version, Text: policy.Document})
		slices.SortFunc(versions, func(a, b snapshot.Document) int { return versionNumber(a) - versionNumber(b) })
		policy.Version = "v" + strconv.Itoa(versionNumber(versions[len(versions)-1])+1)
		policy.Dormant = versions[max(0, len(versions)-mostDormant):]
	}
	if policy.Document, l.put[e.ARN] = e.Text, true; e.Recreated {
		policy.Dormant = nil
	}
}

func versionNumber(version snapshot.Document) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(version.Name, "v"))
	return number
}

// deletePolicy leaves one that is still a boundary or a user's, as IAM does.
func (l *List) deletePolicy(policyARN string) {
	inUse := slices.ContainsFunc(l.facts.Base.Users, func(user snapshot.User) bool {
		return slices.Contains(user.RefersTo(snapshot.ToPolicy), policyARN)
	})
	for _, role := range l.facts.Roles.All() {
		l.detach(role.ARN, func(other string) bool { return other == policyARN })
		inUse = inUse || role.Boundary == policyARN
	}
	if !inUse {
		l.facts.Policies.Delete(policyARN)
	}
}

// PutInline adds or replaces a role's inline policy.
type PutInline struct{ Role, Name, Text string }

func (e PutInline) apply(l *List) {
	l.editRole(adding, e.Role, func(role *snapshot.Role) {
		deleteInline(role, func(name string) bool { return strings.EqualFold(name, e.Name) })
		role.Inline = append(role.Inline, snapshot.Document{Name: e.Name, Text: e.Text})
		slices.SortFunc(role.Inline, func(a, b snapshot.Document) int { return strings.Compare(a.Name, b.Name) })
	})
}

// DeleteInline deletes a role's inline policy.
type DeleteInline struct{ Role, Name string }

func (e DeleteInline) apply(l *List) {
	l.editRole(removing, e.Role, func(role *snapshot.Role) {
		deleteInline(role, func(name string) bool { return strings.EqualFold(name, e.Name) })
	})
}

// KeepInline deletes all of a role's inline policies but these, even those that other edits add.
type KeepInline struct {
	Role  string
	Names []string
}

func (e KeepInline) apply(l *List) {
	l.editRole(pruning, e.Role, func(role *snapshot.Role) {
		deleteInline(role, func(name string) bool { return !slices.Contains(e.Names, name) })
	})
}

func deleteInline(role *snapshot.Role, gone func(name string) bool) {
	role.Inline = slices.DeleteFunc(slices.Clone(role.Inline), func(p snapshot.Document) bool { return gone(p.Name) })
}

// Attach attaches a managed policy to a role.
type Attach struct{ Role, Policy string }

func (e Attach) apply(l *List) {
	l.editRole(adding, e.Role, func(role *snapshot.Role) { role.Attached = with(role.Attached, e.Policy) })
}

// Detach detaches a managed policy from a role.
type Detach struct{ Role, Policy string }

func (e Detach) apply(l *List) {
	l.later(removing, func() { l.detach(e.Role, func(policy string) bool { return policy == e.Policy }) })
}

// KeepAttached detaches all of a role's managed policies but these, even those that other edits attach.
type KeepAttached struct {
	Role     string
	Policies []string
}

func (e KeepAttached) apply(l *List) {
	l.later(pruning, func() { l.detach(e.Role, func(policy string) bool { return !slices.Contains(e.Policies, policy) }) })
}

// detach leaves a role that has none of the policies unchanged, so that it counts as such.
func (l *List) detach(roleARN string, gone func(policyARN string) bool) {
	if role := l.facts.Roles.Get(roleARN); role != nil && slices.ContainsFunc(role.Attached, gone) {
		l.facts.Roles.Edit(roleARN).Attached = slices.DeleteFunc(slices.Clone(role.Attached), gone)
	}
}

func (l *List) editRole(at stage, roleARN string, change func(*snapshot.Role)) {
	l.later(at, func() {
		if role := l.facts.Roles.Edit(roleARN); role != nil {
			change(role)
		}
	})
}

// role returns the role that settings give something to run as. One that is unknown or missing has a stand-in ARN.
func (l *List) role(of *snapshot.Meta, settings *input.Node, key, deployed string) string {
	role := l.setting(settings, key, deployed)
	if role == "" {
		l.Unknownf("it has no %s", key)
		role = cmp.Or(deployed, UnknownValue("none"))
	}
	return l.sibling(&snapshot.Meta{Account: of.Account}, Role, role)
}
