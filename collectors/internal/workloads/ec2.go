package workloads

import (
	"context"
	"maps"
	"slices"

	"agentcrawler/collectors/internal/agentread"
	"agentcrawler/collectors/internal/crawl"
	"agentcrawler/collectors/internal/holders"
	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/secrets"
)

// EC2 lists the roles of instances that show an agent: one agent for each role, in the first region that has one of
// its instances. The call that it needs is that of holders.Instances.
var EC2 = crawl.Collector{
	Name:       snapshot.CollectorEC2Roles,
	AllRegions: true,
	Collect: func(ctx context.Context, account *crawl.Scope) {
		account.AfterRoles(nil, func(listings []snapshot.Listing) { collectEC2(ctx, account, answering(listings)) })
	},
}

// answering returns, sorted, the regions where agents of any kind could be listed. The others have their gaps, and
// asking one that is down would only add its timeout to the scan.
func answering(listings []snapshot.Listing) (regions []string) {
	for _, listing := range listings {
		if listing.Status == snapshot.Listed && listing.Collector.Info().FindsAgents {
			regions = append(regions, listing.Region)
		}
	}
	return lists.NonEmptySet(regions...)
}

func collectEC2(ctx context.Context, account *crawl.Scope, regions []string) {
	if account.Status("", snapshot.CollectorIAM) != snapshot.Listed {
		return
	}
	inUse := slices.ContainsFunc(account.Facts().Roles, func(role snapshot.Role) bool { return role.InInstanceProfile })
	byRole := map[string][]snapshot.RoleHolder{}
	for _, instances := range crawl.Gather(ctx, regions, func(region string) ([]snapshot.RoleHolder, bool) {
		scope := account.In(region)
		var instances []snapshot.RoleHolder
		if inUse {
			instances = holders.ReadInstances(ctx, scope)
		}
		if !inUse || scope.Status(region, snapshot.CollectorEC2) == snapshot.Listed {
			scope.SetListing(snapshot.CollectorEC2Roles, snapshot.Listed)
		}
		return instances, true
	}) {
		for _, instance := range instances {
			byRole[instance.Role] = append(byRole[instance.Role], instance)
		}
	}
	if delete(byRole, ""); len(byRole) == 0 {
		return
	}
	signalOf := agentread.RoleSignals(account)
	for roleARN, instances := range byRole {
		judgeInstances(account.In(instances[0].Region), roleARN, signalOf(roleARN), instances)
	}
}

func judgeInstances(scope *crawl.Scope, roleARN string, role signals.Role, instances []snapshot.RoleHolder) {
	var verdict signals.Verdict
	common := maps.Clone(instances[0].Tags) // instances come and go, so only the tags that all have are the agent's
	for _, instance := range instances {
		verdict = signals.Stronger(verdict, signals.Instances(instance.Tags, role))
		maps.DeleteFunc(common, func(key, value string) bool { return instance.Tags[key] != value })
	}
	if verdict.Reason == "" {
		if role.Unread {
			scope.SetListing(snapshot.CollectorEC2Roles, snapshot.Unlisted)
		}
		return
	}
	key := signals.InstancesARN(scope.Partition, scope.Account, roleARN)
	agent := snapshot.Agent{
		Meta: scope.Meta(snapshot.CollectorEC2Roles, key, role.Name), Kind: snapshot.EC2Role,
		Versions: []snapshot.Version{{ID: role.Name, Role: roleARN}},
	}
	agent.Tags = secrets.MaskTags(common)
	verdict.Apply(&agent)
	add(scope, agent)
}
