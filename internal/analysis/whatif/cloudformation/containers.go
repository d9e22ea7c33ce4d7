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
	return []model{
		{
			typ: serviceType, kind: edit.ECSService, name: "ServiceName", ref: "Arn", apply: service,
			scope: func(r *resource) string { return cmp.Or(arn.Name(r.property("Cluster").Str()), "default") },
		},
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

// task covers a definition that no service of the template runs. A deployed service of its family may come to.
func task(r *resource, properties *input.Node) {
	for _, service := range r.active(serviceType) {
		if service.referredTo(taskType, service.property("TaskDefinition")) == r {
			return
		}
	}
	r.Add(edit.PutTaskDefinition{Place: r.place, Settings: properties})
}
