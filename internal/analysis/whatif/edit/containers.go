package edit

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/secrets"
)

// ECSService is the kind of a service. The name of a new one starts with its cluster's and a slash.
var ECSService = Kind{snapshot.CollectorECS, "ecs", "service/", byName}

// PutECSService makes or updates a service, which is recorded only if a scan would take it for an agent.
type PutECSService struct {
	Meta         snapshot.Meta
	Tags         map[string]string
	TargetGroups []string
	Task         *input.Node // the settings of its task definition
}

func (e PutECSService) apply(l *List) {
	l.put[e.Meta.ARN] = true
	l.later(judging, func() {
		service := *cmp.Or(l.facts.Agents.Get(e.Meta.ARN), &snapshot.Agent{Meta: e.Meta, Kind: snapshot.ECSService})
		was := workingVersion(&service)
		version := was
		version.ID, version.Role = cmp.Or(was.ID, cmp.Or(e.Task.Get("Family").Str(), e.Meta.Name)+":1"), ""
		role := signals.Role{}
		if e.Task.Get("TaskRoleArn") != nil {
			version.Role, role.Unread = l.role(&e.Meta, e.Task, "TaskRoleArn", was.Role), true
			if fact := l.findRole(version.Role); fact != nil {
				role = signals.NewRoles(l.Policy).Of(fact)
			}
		}
		variables := &input.Node{Kind: input.Object}
		var containers []signals.Container
		for _, described := range e.Task.Get("ContainerDefinitions").List() {
			l.KnownText("a container", described.Text)
			containers = append(containers, container(described, was.Images))
			for _, variable := range described.Get("Environment").List() {
				variables.Members = append(variables.Members, input.Member{Key: variable.Get("Name").Str(), Value: variable.Get("Value")})
			}
		}
		service.Tags = maps.Collect(maps.All(service.Tags))
		maps.Copy(service.Tags, secrets.MaskTags(e.Tags))
		verdict := signals.Workload(service.Tags, role, signals.OfTask(&version, l.sibling(&e.Meta, Parameter.Kind, ""), containers))
		if verdict.Reason == "" && role.Unread {
			verdict = signals.Verdict{Reason: service.Reason, Inferred: service.Inferred, Nature: service.Nature}
		}
		if verdict.Reason == "" {
			l.facts.Agents.Delete(service.ARN)
			return
		}
		version.Injected = l.references("a secret of its task", version.Injected, was.Injected)
		version.Environment = l.environment(&service.Meta, variables, was.Environment)
		verdict.Apply(&service)
		if service.Versions = []snapshot.Version{version}; FirstMark(fmt.Sprint(e.TargetGroups)) == "" {
			service.TargetGroups = lists.NonEmptySet(e.TargetGroups...)
		}
		l.facts.Agents.Put(service)
		l.defined[service.ARN] = l.source
	})
}

func container(described *input.Node, deployedImages []string) signals.Container {
	c := signals.Container{
		Image: described.Get("Image").Str(), Variables: map[string]string{}, Secrets: map[string]string{},
		Essential: !strings.EqualFold(described.Get("Essential").Str(), "false"), Listens: len(described.Get("PortMappings").List()) > 0,
	}
	for _, image := range deployedImages {
		c.Image = orDeployed(c.Image, image)
	}
	for _, variable := range described.Get("Environment").List() {
		c.Variables[variable.Get("Name").Str()] = variable.Get("Value").Str()
	}
	for _, secret := range described.Get("Secrets").List() {
		c.Secrets[secret.Get("Name").Str()] = secret.Get("ValueFrom").Str()
	}
	return c
}

// PutTaskDefinition registers a revision that no service of the input runs. The deployed services of its family are
// taken to move to it.
type PutTaskDefinition struct {
	Place    Place
	Settings *input.Node
}

func (e PutTaskDefinition) apply(l *List) {
	for _, meta := range l.DeployedIn(ECSService, e.Place) {
		service := l.before.Agents.Get(meta.ARN)
		for _, version := range service.Versions {
			if family, _, _ := strings.Cut(version.ID, ":"); family == e.Settings.Get("Family").Str() {
				l.Remarkf("service %s is taken to move to the new revision of task definition %s", meta.Name, family)
				l.About(meta.ARN)
				l.Add(PutECSService{Meta: *meta, TargetGroups: service.TargetGroups, Task: e.Settings})
			}
		}
	}
}
