package workloads

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"agentcrawler/collectors/internal/crawl"
	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/secrets"
)

// EKS lists the Kubernetes service accounts whose roles show an agent. One name is one agent in all of a region's
// clusters, so that neither a new cluster nor a move from OIDC to Pod Identity is drift.
var EKS = crawl.Collector{
	Name: snapshot.CollectorEKS,
	Also: []snapshot.Collector{snapshot.CollectorEKSTrust},
	Operations: crawl.Optional("agents that use EKS Pod Identity are not found, and their roles are only candidates",
		crawl.Service{ID: eks.ServiceID, Prefix: "eks"}.Operations(crawl.PerSecond(10),
			"ListClusters", "ListPodIdentityAssociations", "DescribePodIdentityAssociation")),
	AllRegions: true,
	Collect:    collectEKS,
}

// binding gives a service account a role.
type binding struct {
	signals.ServiceAccount
	role      string
	tags      map[string]string
	collector snapshot.Collector
}

func collectEKS(ctx context.Context, account *crawl.Scope) {
	associated := slices.Concat(crawl.Gather(ctx, account.Regions, func(region string) ([]binding, bool) {
		return podIdentities(ctx, account.In(region)), true
	})...)
	roles := lists.Map(associated, func(b binding) string { return b.role })
	account.AfterRoles(lists.NonEmptySet(roles...), func([]snapshot.Listing) {
		judgeBindings(account, append(trustedAccounts(account), associated...))
	})
}

func podIdentities(ctx context.Context, scope *crawl.Scope) []binding {
	clusters, err := crawl.Pages(func(token *string) ([]string, *string, error) {
		out, err := crawl.Page(eks.NewFromConfig(scope.AWS).ListClusters(ctx,
			&eks.ListClustersInput{MaxResults: new(pageSize), NextToken: token}))
		return out.Clusters, out.NextToken, err
	})
	scope.Listing(snapshot.CollectorEKS, err)
	var found []binding
	for _, cluster := range clusters {
		summaries, err := crawl.Pages(func(token *string) ([]types.PodIdentityAssociationSummary, *string, error) {
			out, err := crawl.Page(eks.NewFromConfig(scope.AWS).ListPodIdentityAssociations(ctx,
				&eks.ListPodIdentityAssociationsInput{ClusterName: &cluster, MaxResults: new(pageSize), NextToken: token}))
			return out.Associations, out.NextToken, err
		})
		miss(scope, snapshot.CollectorEKS, scope.ARN("eks", "cluster/"+cluster), err)
		isAddOn := func(s types.PodIdentityAssociationSummary) bool { return aws.ToString(s.OwnerArn) != "" }
		found = append(found, crawl.Gather(ctx, slices.DeleteFunc(summaries, isAddOn), func(s types.PodIdentityAssociationSummary) (binding, bool) {
			out, err := crawl.Page(eks.NewFromConfig(scope.AWS).DescribePodIdentityAssociation(ctx,
				&eks.DescribePodIdentityAssociationInput{ClusterName: &cluster, AssociationId: s.AssociationId}))
			miss(scope, snapshot.CollectorEKS, aws.ToString(s.AssociationArn), err)
			a := crawl.Value(out.Association)
			return binding{
				signals.ServiceAccount{Region: scope.Region, Name: aws.ToString(a.Namespace) + "/" + aws.ToString(a.ServiceAccount)},
				cmp.Or(aws.ToString(a.TargetRoleArn), aws.ToString(a.RoleArn)), secrets.MaskTags(a.Tags), snapshot.CollectorEKS,
			}, err == nil
		})...)
	}
	return found
}

// trustedAccounts reads the roles' trust policies, and so needs no call.
func trustedAccounts(account *crawl.Scope) []binding {
	status := snapshot.Unlisted
	if account.Status("", snapshot.CollectorIAM) == snapshot.Listed {
		status = snapshot.Listed
	}
	for _, region := range account.Regions {
		account.In(region).SetListing(snapshot.CollectorEKSTrust, status)
	}
	var found []binding
	for _, role := range account.Facts().Roles {
		if !strings.Contains(role.Trust, "oidc-provider") {
			continue
		}
		for _, trusted := range signals.OfTrust(role.Trust).ServiceAccounts {
			if slices.Contains(account.Regions, trusted.Region) {
				found = append(found, binding{ServiceAccount: trusted, role: role.ARN, collector: snapshot.CollectorEKSTrust})
			}
		}
	}
	return found
}

// judgeBindings adds an agent for each service account that has a role with a signal. Its first binding says which
// listing it belongs to.
func judgeBindings(account *crawl.Scope, bindings []binding) {
	users := sharing{}
	for _, b := range bindings {
		users.add(b.role, b.Name)
	}
	signalOf, verdicts := users.signals(account), map[string]signals.Verdict{}
	byKey := map[string][]binding{}
	for _, b := range bindings {
		key, role := b.ARN(account.Partition, account.Account, b.role), signalOf(b.role)
		verdicts[key] = signals.Stronger(verdicts[key], signals.Workload(b.tags, role, signals.Environment{}))
		if byKey[key] = append(byKey[key], b); role.Unread {
			account.In(b.Region).SetListing(b.collector, snapshot.Unlisted)
		}
	}
	for key, bound := range byKey {
		if verdicts[key].Reason == "" {
			continue
		}
		scope := account.In(bound[0].Region)
		agent := snapshot.Agent{Meta: scope.Meta(bound[0].collector, key, bound[0].Name), Kind: snapshot.EKSWorkload}
		agent.Tags = bound[len(bound)-1].tags
		verdicts[key].Apply(&agent)
		for _, role := range lists.NonEmptySet(lists.Map(bound, func(b binding) string { return b.role })...) {
			agent.Versions = append(agent.Versions, snapshot.Version{ID: arn.Name(role), Role: role})
		}
		if mayHaveLostARole(scope, &agent) {
			agent.MarkUnread(snapshot.PartDefinition)
		}
		add(account, agent)
	}
}

// mayHaveLostARole reports whether a role that the agent had in the last collection may be missing only because a read failed.
func mayHaveLostARole(scope *crawl.Scope, agent *snapshot.Agent) bool {
	if scope.Status(scope.Region, snapshot.CollectorEKS) != snapshot.Unlisted && scope.Status(scope.Region, snapshot.CollectorEKSTrust) != snapshot.Unlisted {
		return false
	}
	earlier := crawl.Value(scope.Previous).Agents
	i, found := slices.BinarySearchFunc(earlier, agent.ARN, func(a snapshot.Agent, key string) int { return strings.Compare(a.ARN, key) })
	roles := agent.RefersTo(snapshot.ToRole)
	return found && slices.ContainsFunc(earlier[i].RefersTo(snapshot.ToRole), func(role string) bool { return !slices.Contains(roles, role) })
}
