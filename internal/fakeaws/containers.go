package fakeaws

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agentcrawler/internal/lib/arn"
)

// ECSService is a service with the task definition that it runs, whose family has the service's name.
type ECSService struct {
	Task `yaml:",inline"`
	// Draining is an earlier revision that a deployment still runs.
	Draining     *Task    `yaml:"draining"`
	TargetGroups []string `yaml:"target_groups"`
	Tags         Tags     `yaml:"tags"`
	// Failure has DescribeServices list it among its failures, with this reason.
	Failure string `yaml:"failure"`
}

// Task is a revision of a task definition.
type Task struct {
	Revision      int    `yaml:"revision"` // default: 2, and 1 for one that is draining
	Role          string `yaml:"role"`     // default: the service's name; "none" for no task role
	ExecutionRole string `yaml:"execution_role"`
	Container     `yaml:",inline"`
	Sidecars      map[string]*Container `yaml:"sidecars"`
}

// Container is one container of a task.
type Container struct {
	Image       string            `yaml:"image"` // default: the account's repository with the container's name
	Command     []string          `yaml:"command"`
	Environment map[string]string `yaml:"environment"`
	Secrets     map[string]string `yaml:"secrets"` // valueFrom by name
}

// PodIdentity associates a Kubernetes service account with a role.
type PodIdentity struct {
	Role       string `yaml:"role"`
	TargetRole string `yaml:"target_role"`
	AddOn      string `yaml:"add_on"` // that owns it
	Tags       Tags   `yaml:"tags"`
}

var ecsService = &service{
	prefix: "ecs", protocol: json11, notFound: "ClusterNotFoundException", quota: quota{rate: 20, burst: 50},
	operations: []operation{
		{name: "ListClusters", handle: listECSClusters},
		{name: "ListServices", handle: onCluster(listECSServices), quota: quota{rate: 20, burst: 100, group: "services"}},
		{name: "DescribeServices", handle: onCluster(describeECSServices), quota: quota{rate: 20, burst: 100, group: "services"}},
		{name: "DescribeTaskDefinition", handle: describeTaskDefinition},
	},
}

func listECSClusters(c *call) (doc, error) {
	return page(c, lowerPaging.sized(100, 100), "clusterArns", func() []string {
		return mapped(sortedKeys(c.region.ECSClusters), func(name string) string { return c.arn("ecs", "cluster/"+name) })
	})
}

func onCluster(handle func(c *call, cluster string) (doc, error)) func(*call) (doc, error) {
	return func(c *call) (doc, error) {
		cluster := cmp.Or(arn.Name(c.text("cluster")), "default")
		if _, exists := c.region.ECSClusters[cluster]; !exists {
			return nil, c.notFound(cluster)
		}
		return handle(c, cluster)
	}
}

func listECSServices(c *call, cluster string) (doc, error) {
	return page(c, lowerPaging.sized(10, 100), "serviceArns", func() []string {
		return mapped(sortedKeys(c.region.ECSClusters[cluster]), func(name string) string { return c.ARN("ecs-service", cluster+"/"+name) })
	})
}

// revisions returns the service's task definitions by family and revision, the primary one first.
func (s *ECSService) revisions(name string) (ids []string, tasks []*Task) {
	for i, task := range []*Task{&s.Task, s.Draining} {
		if task != nil {
			ids, tasks = append(ids, name+":"+strconv.Itoa(cmp.Or(task.Revision, 2-i))), append(tasks, task)
		}
	}
	return ids, tasks
}

func describeECSServices(c *call, cluster string) (doc, error) {
	asked := c.texts("services")
	if len(asked) == 0 || len(asked) > 10 {
		return nil, badRequest("InvalidParameterException", "services must hold from 1 to 10 names")
	}
	services, failures := []doc{}, []doc{}
	for _, name := range mapped(asked, arn.Name) {
		described, exists := c.region.ECSClusters[cluster][name]
		s, serviceARN := orZero(described), c.ARN("ecs-service", cluster+"/"+name)
		if !exists || s.Failure != "" {
			failures = append(failures, doc{"arn": serviceARN, "reason": cmp.Or(s.Failure, "MISSING")})
			continue
		}
		ids, _ := s.revisions(name)
		definition := func(id string) string { return c.arn("ecs", "task-definition/"+id) }
		services = append(services, doc{
			"serviceArn": serviceARN, "serviceName": name, "clusterArn": c.arn("ecs", "cluster/"+cluster), "status": "ACTIVE",
			"taskDefinition": definition(ids[0]), "roleArn": c.ARN("role", "aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"),
			"deployments": mapped(ids, func(id string) doc {
				return doc{"status": choose(id == ids[0], "PRIMARY", "ACTIVE"), "taskDefinition": definition(id)}
			}),
			"loadBalancers": mapped(s.TargetGroups, func(group string) doc { return doc{"targetGroupArn": c.Expand(group)} }),
		}.with(when(slices.Contains(c.texts("include"), "TAGS"), doc{"tags": pairs(s.Tags, "key", "value")})))
	}
	return doc{"services": services, "failures": failures}, nil
}

func pairs(values map[string]string, key, value string) []doc {
	return mapped(sortedKeys(values), func(name string) doc { return doc{key: name, value: verbatim(values[name])} })
}

func describeTaskDefinition(c *call) (doc, error) {
	_, id, _ := strings.Cut(c.text("taskDefinition"), "task-definition/")
	family, _, _ := strings.Cut(id, ":")
	for _, cluster := range sortedKeys(c.region.ECSClusters) {
		s, exists := c.region.ECSClusters[cluster][family]
		ids, tasks := orZero(s).revisions(family)
		if i := slices.Index(ids, id); exists && i >= 0 {
			task := tasks[i]
			return doc{"taskDefinition": doc{
				"taskDefinitionArn": c.text("taskDefinition"), "family": family, "status": "ACTIVE",
				"executionRoleArn":     c.ARN("role", task.ExecutionRole),
				"containerDefinitions": append(each(task.Sidecars, c.container), c.container(family, &task.Container)),
			}.with(when(task.Role != "none", doc{"taskRoleArn": c.ARN("role", cmp.Or(task.Role, family))}))}, nil
		}
	}
	return nil, badRequest("ClientException", "Unable to describe task definition.")
}

func (c *call) container(name string, container *Container) doc {
	return doc{
		"name": name, "image": cmp.Or(container.Image, c.imageURI(name+":latest")),
		"environment": pairs(c.expandValues(container.Environment), "name", "value"),
		"command":     container.Command,
		"secrets":     pairs(c.expandValues(container.Secrets), "name", "valueFrom"),
	}
}

const associationsRoute = "GET /clusters/{cluster}/pod-identity-associations"

var eksService = &service{
	prefix: "eks", protocol: restJSON,
	operations: []operation{
		{name: "ListClusters", route: "GET /clusters", handle: listEKSClusters},
		{name: "ListPodIdentityAssociations", route: associationsRoute, handle: listPodIdentities},
		{name: "DescribePodIdentityAssociation", route: associationsRoute + "/{id}", handle: describePodIdentity},
	},
}

func listEKSClusters(c *call) (doc, error) {
	return page(c, lowerPaging.sized(100, 100), "clusters", func() []string { return sortedKeys(c.region.EKSClusters) })
}

// podIdentity is the summary, which has no role.
func (c *call) podIdentity(name string, p *PodIdentity) doc {
	cluster := c.text("cluster")
	namespace, serviceAccount, _ := strings.Cut(name, "/")
	id := "a-" + strings.ToLower(digest(cluster, name))
	return doc{
		"clusterName": cluster, "namespace": namespace, "serviceAccount": serviceAccount, "associationId": id,
		"associationArn": c.arn("eks", "podidentityassociation/"+cluster+"/"+id),
	}.with(when(p.AddOn != "", doc{"ownerArn": c.arn("eks", "addon/"+cluster+"/"+p.AddOn)}))
}

func listPodIdentities(c *call) (doc, error) {
	associations, exists := c.region.EKSClusters[c.text("cluster")]
	if !exists {
		return nil, c.notFound(c.text("cluster"))
	}
	return page(c, lowerPaging.sized(100, 100), "associations", func() []doc { return each(associations, c.podIdentity) })
}

func describePodIdentity(c *call) (doc, error) {
	for name, p := range sorted(c.region.EKSClusters[c.text("cluster")]) {
		if summary := c.podIdentity(name, p); summary["associationId"] == c.text("id") {
			return doc{"association": summary.with(doc{
				"roleArn": c.ARN("role", p.Role), "targetRoleArn": c.ARN("role", p.TargetRole), "tags": map[string]string(p.Tags),
			})}, nil
		}
	}
	return nil, c.notFound(c.text("id"))
}
