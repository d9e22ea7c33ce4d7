package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/secrets"
)

// This file finds the agents on EC2 and EKS, which a scan knows by their roles.

// host is instances, or the pods of a service account, that have a role.
type host struct {
	collector      snapshot.Collector
	place          Place
	serviceAccount string // NAMESPACE/NAME, or "" for instances
	role           string
	tags           map[string]string
	source         string // "" for one that the scan shows
}

// RunInstances gives EC2 instances a role.
type RunInstances struct {
	Place Place
	Role  string // "" if it is not known
	Tags  map[string]string
}

func (e RunInstances) apply(l *List) {
	if e.Role != "" {
		l.hosts = append(l.hosts, l.fromSource(host{collector: snapshot.CollectorEC2Roles, place: e.Place, role: e.Role, tags: e.Tags}))
	} else if verdict, _ := signals.Tagged(e.Tags); verdict.Reason != "" {
		l.about = nil
		l.Unknownf("it is tagged as an agent, and the role of its instance profile is not known")
	}
}

// AddToInstanceProfile has no opposite, since a scan does not say how many profiles a role is in. A role that was in none
// is taken to be given to instances, whatever launches them.
type AddToInstanceProfile struct {
	Place Place
	Role  string
}

func (e AddToInstanceProfile) apply(l *List) {
	l.editRole(adding, e.Role, func(role *snapshot.Role) {
		if !role.InInstanceProfile {
			l.newProfiles = append(l.newProfiles, l.fromSource(host{collector: snapshot.CollectorEC2Roles, place: e.Place, role: e.Role}))
		}
		role.InInstanceProfile = true
	})
}

// AssociatePods gives a service account a role through Pod Identity. Its settings are Namespace, ServiceAccount, RoleArn
// and TargetRoleArn.
type AssociatePods struct {
	Place    Place
	Settings *input.Node
	Tags     map[string]string
}

func (e AssociatePods) apply(l *List) {
	role := cmp.Or(e.Settings.Get("TargetRoleArn").Str(), e.Settings.Get("RoleArn").Str())
	name := e.Settings.Get("Namespace").Str() + "/" + e.Settings.Get("ServiceAccount").Str()
	if l.about = nil; !l.KnownText("its role", role) {
		return
	}
	if l.About(role); !l.KnownText("its service account", name) {
		for _, deployed := range l.deployedHosts() {
			if deployed.collector == snapshot.CollectorEKS && deployed.role == role {
				name = orDeployed(name, deployed.serviceAccount)
			}
		}
	}
	l.hosts = append(l.hosts, l.fromSource(host{collector: snapshot.CollectorEKS, place: e.Place, serviceAccount: name, role: role, tags: e.Tags}))
}

func (l *List) fromSource(h host) host {
	h.place = h.place.Or(Place{arn.Account(h.role), l.onlyRegion(arn.Account(h.role))})
	h.source, h.tags = l.source, secrets.MaskTags(h.tags)
	return h
}

// RoleInProfile returns the ARN of the role of a deployed instance profile, given by its name or ARN, or "".
func (l *List) RoleInProfile(profile, account string) string {
	for i := range l.Scan().Roles {
		role := &l.Scan().Roles[i]
		if cmp.Or(account, role.Account) == role.Account && slices.Contains(lists.Map(role.InstanceProfiles, arn.Name), arn.Name(profile)) {
			return role.ARN
		}
	}
	return ""
}

// deployedHosts returns the scan's instances, and the Pod Identity associations that it kept, which are its agents'.
func (l *List) deployedHosts() (all []host) {
	for _, holder := range l.Scan().Holders {
		if holder.Type == snapshot.EC2Instance && holder.Role != "" {
			all = append(all, host{collector: snapshot.CollectorEC2Roles, place: Place{holder.Account, holder.Region}, role: holder.Role, tags: holder.Tags})
		}
	}
	for _, agent := range l.before.Agents.All() {
		if agent.Kind != snapshot.EKSWorkload {
			continue
		}
		for _, role := range agent.RefersTo(snapshot.ToRole) {
			if agent.Collector == snapshot.CollectorEKS || len(serviceAccounts(l.before.Roles.Get(role))) == 0 {
				all = append(all, host{snapshot.CollectorEKS, Place{agent.Account, agent.Region}, agent.Name, role, agent.Tags, ""})
			}
		}
	}
	return all
}

func serviceAccounts(role *snapshot.Role) []signals.ServiceAccount {
	if role == nil || !strings.Contains(role.Trust, "oidc-provider") {
		return nil
	}
	return signals.OfTrust(role.Trust).ServiceAccounts
}

// allHosts returns those that the next scan would look at. A trust policy that is not known in full stays as deployed.
func (l *List) allHosts() (all []host) {
	for _, role := range l.facts.Roles.All() {
		if FirstMark(role.Trust) != "" {
			role = l.before.Roles.Get(role.ARN)
		}
		for _, trusted := range serviceAccounts(role) {
			h := host{snapshot.CollectorEKSTrust, Place{role.Account, trusted.Region}, trusted.Name, role.ARN, nil, l.roleSources[role.ARN]}
			// Its name comes from a policy, and so may hold a sensitive value.
			if l.UsedSensitive && h.source != "" && !slices.Contains(serviceAccounts(l.before.Roles.Get(role.ARN)), trusted) {
				h.serviceAccount = "(sensitive)/" + role.Name
			}
			all = append(all, h)
		}
	}
	all = slices.Concat(all, l.deployedHosts(), l.hosts)
	for _, profile := range l.newProfiles {
		if !slices.ContainsFunc(all, func(h host) bool { return h.role == profile.role }) {
			all = append(all, profile)
		}
	}
	return all
}

func (l *List) agentOn(h host) snapshot.Agent {
	meta := snapshot.Meta{Name: h.serviceAccount, Account: h.place.Account, Region: h.place.Region, Collector: h.collector}
	if h.serviceAccount == "" {
		meta.ARN, meta.Name = signals.InstancesARN(l.Partition(), meta.Account, h.role), arn.Name(h.role)
		return snapshot.Agent{Meta: meta, Kind: snapshot.EC2Role}
	}
	meta.ARN = signals.ServiceAccount{Region: meta.Region, Name: meta.Name}.ARN(l.Partition(), meta.Account, h.role)
	return snapshot.Agent{Meta: meta, Kind: snapshot.EKSWorkload}
}

// touches reports whether the edits change a role or one of its policies.
func (l *List) touches(roleARN string) bool {
	role := l.facts.Roles.Get(roleARN)
	return l.facts.Changed[roleARN] || role != nil && slices.ContainsFunc(role.Attached, func(key string) bool { return l.facts.Changed[key] })
}

// judgeHosts decides again which of the hosts that the edits bear on are agents.
func (l *List) judgeHosts() {
	byAgent, users := map[string][]host{}, map[string][]string{}
	for _, h := range l.allHosts() {
		if role := l.findRole(h.role); role != nil {
			h.role = role.ARN
		}
		key := l.agentOn(h).ARN
		if byAgent[key] = append(byAgent[key], h); h.serviceAccount != "" {
			users[h.role] = with(users[h.role], h.serviceAccount)
		}
	}
	touched := func(agent *snapshot.Agent) bool {
		return agent != nil && slices.ContainsFunc(agent.RefersTo(snapshot.ToRole), l.touches)
	}
	for _, agent := range l.before.Agents.All() {
		if agent.Kind == snapshot.EKSWorkload && byAgent[agent.ARN] == nil && touched(agent) {
			l.facts.Agents.Delete(agent.ARN)
		}
	}
	roles := signals.NewRoles(l.Policy)
	for _, key := range slices.Sorted(maps.Keys(byAgent)) {
		hosts := byAgent[key]
		if !touched(l.before.Agents.Get(key)) && !slices.ContainsFunc(hosts, func(h host) bool { return h.source != "" || l.touches(h.role) }) {
			continue
		}
		verdict, unread := signals.Verdict{}, false
		for _, h := range hosts {
			role := signals.Role{Unread: true}
			if fact := l.facts.Roles.Get(h.role); fact != nil {
				role = roles.Of(fact)
			}
			if unread = unread || role.Unread; h.serviceAccount == "" {
				verdict = signals.Stronger(verdict, signals.Instances(h.tags, role))
			} else if len(users[h.role]) < signals.WidelyShared {
				verdict = signals.Stronger(verdict, signals.Workload(h.tags, role, signals.Environment{}))
			} else {
				verdict = signals.Stronger(verdict, signals.Workload(h.tags, signals.Role{}, signals.Environment{}))
			}
		}
		if verdict.Reason != "" {
			l.putHosted(hosts, verdict)
		} else if !unread {
			l.facts.Agents.Delete(key)
		}
	}
}

// putHosted leaves out an agent of a kind that the scan does not list in its place. Its role is then a candidate.
func (l *List) putHosted(hosts []host, verdict signals.Verdict) {
	agent := l.agentOn(hosts[0])
	if was := l.before.Agents.Get(agent.ARN); was != nil {
		agent = *was
	} else if agent.Tags = hosts[len(hosts)-1].tags; !slices.ContainsFunc(l.Scan().Listings, func(listing snapshot.Listing) bool {
		return listing.Collector == agent.Collector && listing.Status == snapshot.Listed && (Place{listing.Account, listing.Region}) == hosts[0].place
	}) {
		return
	}
	was := agent.Versions
	agent.Versions = nil
	for _, role := range lists.Set(lists.Map(hosts, func(h host) string { return h.role })) {
		version := snapshot.Version{ID: arn.Name(role), Role: role}
		if i := slices.IndexFunc(was, func(old snapshot.Version) bool { return old.Role == role }); i >= 0 {
			version = was[i]
		}
		agent.Versions = append(agent.Versions, version)
	}
	verdict.Apply(&agent)
	l.facts.Agents.Put(agent)
	if source := cmp.Or(lists.Map(hosts, func(h host) string { return h.source })...); source != "" {
		l.defined[agent.ARN] = source
	}
}

// noteHiddenPods names the roles that show an agent, and that a service account may be let to assume by an unknown value.
func (l *List) noteHiddenPods() {
	roles, inUse := signals.NewRoles(l.Policy), []string(nil)
	for _, key := range slices.Sorted(maps.Keys(l.roleSources)) {
		role := l.facts.Roles.Get(key)
		if role == nil || role.Trust != "" && (FirstMark(role.Trust) == "" || !strings.Contains(role.Trust, "system:serviceaccount")) {
			continue
		}
		if inUse == nil {
			inUse = l.facts.Snapshot().RefersTo(snapshot.ToRole)
		}
		if reason := signals.Workload(nil, roles.Of(role), signals.Environment{}).Reason; reason != "" && !slices.Contains(inUse, key) {
			l.From(l.roleSources[key], false)
			l.Unknownf("what runs as role %s may be an agent: the role shows signs of one, and who may assume it is not known in full", role.Name)
		}
	}
}
