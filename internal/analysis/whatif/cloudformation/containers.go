package cloudformation

import (
	"cmp"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
)

const (
	serviceType = "AWS::ECS::Service"
	taskType    = "AWS::ECS::TaskDefinition"
)

func containerModels() []model {
	cluster := func(r *resource) string { return cmp.Or(arn.Name(r.property("Cluster").Str()), "default") }
	return []model{
		{typ: serviceType, kind: edit.ECSService, name: "ServiceName", ref: "Arn", scope: cluster, apply: service},
		{typ: "AWS::ECS::ExpressGatewayService", kind: edit.ECSService, name: "ServiceName", ref: "Arn", scope: cluster, apply: expressService},
		{typ: taskType, attribute: func(r *resource, _ string) string {
			return r.arn("ecs", "task-definition/"+cmp.Or(r.property("Family").Str(), r.id)+":"+edit.GeneratedValue(r.id))
		}, apply: task},
	}
}

func (r *resource) targetGroups() (arns []string) {
	for _, balancer := range r.property("LoadBalancers").List() {
		arns = append(arns, balancer.Get("TargetGroupArn").Str())
	}
	return arns
}

func service(r *resource, properties *input.Node) {
	task := r.referredTo(taskType, properties.Get("TaskDefinition"))
	if task.declared == nil {
		r.Unknownf("its task definition is not in the template")
		return
	}
	r.Add(edit.PutECSService{
		Meta: r.identify().Meta, Tags: r.tags(), TargetGroups: r.targetGroups(), Task: task.properties(),
	})
}

// expressService is a service of one container, for which ECS makes the task definition and the load balancer.
func expressService(r *resource, properties *input.Node) {
	put := edit.PutECSService{
		Meta: r.identify().Meta, Tags: r.tags(), Task: with(properties, "ContainerDefinitions", properties.Get("PrimaryContainer")),
	}
	if deployed := r.DeployedAgent(put.Meta.ARN); deployed != nil {
		put.TargetGroups = deployed.TargetGroups
	} else {
		r.Unknownf("who can call it depends on the load balancer that ECS makes for it")
	}
	r.Add(put)
}

// task covers a definition that no service of the template runs. A deployed service of its family may come to.
func task(r *resource, properties *input.Node) {
	for _, service := range r.active(serviceType) {
		if service.referredTo(taskType, service.property("TaskDefinition")) == r {
			return
		}
	}
	r.Add(edit.PutTaskDefinition{Place: r.place, Settings: properties})
}
