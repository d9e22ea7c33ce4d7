package workloads

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"agentcrawler/collectors/internal/crawl"
	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/lib/parallel"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/secrets"
)

var ecsService = crawl.Service{ID: ecs.ServiceID, Prefix: "ecs"}

// ECS lists the services that are agents. One is known by its ARN, whichever revision it runs.
var ECS = crawl.Collector{
	Name: snapshot.CollectorECS,
	Operations: crawl.Optional("agents on ECS are not found, and their roles are only candidates",
		ecsService.Operations(crawl.PerSecond(20), "ListClusters", "DescribeTaskDefinition"),
		ecsService.Operations(crawl.Quota{PerSecond: 20, Group: "services"}, "ListServices", "DescribeServices")),
	AllRegions: true,
	Collect:    collectECS,
}

const servicesPerCall = 10

// service is an ECS service with the task definitions that it runs: several during a deployment.
type service struct {
	snapshot.Agent
	tasks []*task
}

func collectECS(ctx context.Context, account *crawl.Scope) {
	services := slices.Concat(crawl.Gather(ctx, account.Regions, func(region string) ([]service, bool) {
		return listServices(ctx, account.In(region)), true
	})...)
	users, roles := sharing{}, []string{}
	for _, s := range services {
		for _, t := range s.tasks {
			users.add(t.Role, s.Name)
			roles = append(roles, t.Role)
		}
	}
	account.AfterRoles(lists.NonEmptySet(roles...), func([]snapshot.Listing) {
		signalOf := users.signals(account)
		for _, s := range services {
			s.judge(account, signalOf)
		}
	})
}

func (s service) judge(account *crawl.Scope, signalOf func(string) signals.Role) {
	var verdict signals.Verdict
	unread := false
	for _, t := range s.tasks {
		role := signalOf(t.Role)
		verdict, unread = signals.Stronger(verdict, signals.Workload(s.Tags, role, t.signals)), unread || role.Unread
		s.Versions = append(s.Versions, t.Version)
	}
	if verdict.Apply(&s.Agent); verdict.Reason != "" {
		add(account, s.Agent)
	} else if unread {
		account.In(s.Region).SetListing(snapshot.CollectorECS, snapshot.Unlisted)
	}
}

func listServices(ctx context.Context, scope *crawl.Scope) []service {
	clusters, err := crawl.Pages(func(token *string) ([]string, *string, error) {
		out, err := crawl.Page(ecs.NewFromConfig(scope.AWS).ListClusters(ctx,
			&ecs.ListClustersInput{MaxResults: new(pageSize), NextToken: token}))
		return out.ClusterArns, out.NextToken, err
	})
	scope.Listing(snapshot.CollectorECS, err)
	described := slices.Concat(crawl.Gather(ctx, clusters, func(cluster string) ([]types.Service, bool) {
		return describeServices(ctx, scope, cluster), true
	})...)

	var tasks parallel.MemoErr[string, *task]
	return crawl.Gather(ctx, described, func(d types.Service) (service, bool) {
		s := newService(scope, d)
		for _, definition := range taskDefinitions(d) {
			t, err := tasks.Get(definition, func() (*task, error) { return describeTask(ctx, scope, definition) })
			if err != nil {
				scope.SetListing(snapshot.CollectorECS, snapshot.Unlisted)
				scope.Gap(snapshot.CollectorECS, s.ARN, err)
				return s, false
			}
			s.tasks = append(s.tasks, t)
		}
		return s, true
	})
}

// describeServices returns a cluster's services, but for those that have been deleted.
func describeServices(ctx context.Context, scope *crawl.Scope, cluster string) []types.Service {
	names, err := crawl.Pages(func(token *string) ([]string, *string, error) {
		out, err := crawl.Page(ecs.NewFromConfig(scope.AWS).ListServices(ctx,
			&ecs.ListServicesInput{Cluster: &cluster, MaxResults: new(pageSize), NextToken: token}))
		return out.ServiceArns, out.NextToken, err
	})
	miss(scope, snapshot.CollectorECS, cluster, err)
	var services []types.Service
	for batch := range slices.Chunk(names, servicesPerCall) {
		out, err := crawl.Page(ecs.NewFromConfig(scope.AWS).DescribeServices(ctx,
			&ecs.DescribeServicesInput{Cluster: &cluster, Services: batch, Include: []types.ServiceField{types.ServiceFieldTags}}))
		miss(scope, snapshot.CollectorECS, cluster, err)
		for _, failure := range out.Failures {
			if reason := aws.ToString(failure.Reason); reason != "MISSING" {
				miss(scope, snapshot.CollectorECS, aws.ToString(failure.Arn), errors.New("ECS did not describe the service: "+secrets.Masked(reason)))
			}
		}
		services = append(services, out.Services...)
	}
	return slices.DeleteFunc(services, func(s types.Service) bool { return aws.ToString(s.Status) == "INACTIVE" })
}

func newService(scope *crawl.Scope, d types.Service) service {
	s := service{Agent: snapshot.Agent{
		Meta: scope.Meta(snapshot.CollectorECS, aws.ToString(d.ServiceArn), aws.ToString(d.ServiceName)), Kind: snapshot.ECSService,
	}}
	s.Tags = crawl.TagList(d.Tags, func(tag types.Tag) (_, _ *string) { return tag.Key, tag.Value })
	balancers := slices.Clone(d.LoadBalancers)
	for _, set := range d.TaskSets {
		balancers = append(balancers, set.LoadBalancers...)
	}
	for _, balancer := range balancers {
		s.TargetGroups = append(s.TargetGroups,
			aws.ToString(balancer.TargetGroupArn), aws.ToString(crawl.Value(balancer.AdvancedConfiguration).AlternateTargetGroupArn))
	}
	s.TargetGroups = lists.NonEmptySet(s.TargetGroups...)
	return s
}

// taskDefinitions returns the revisions that a service runs, the one that it is meant to first.
func taskDefinitions(d types.Service) []string {
	var definitions []string
	for _, deployment := range d.Deployments {
		if aws.ToString(deployment.Status) != "INACTIVE" {
			definitions = append(definitions, aws.ToString(deployment.TaskDefinition))
		}
	}
	for _, set := range d.TaskSets {
		definitions = append(definitions, aws.ToString(set.TaskDefinition))
	}
	primary := aws.ToString(d.TaskDefinition) // empty where task sets are controlled from outside ECS
	return append(lists.NonEmptySet(primary), lists.Without(lists.NonEmptySet(definitions...), primary)...)
}
