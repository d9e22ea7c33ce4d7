package signals

import (
	"regexp"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/permissions/iam"
)

// hostServices run a customer's code under a role, and are known by the principal that the role trusts.
var hostServices = map[string]string{
	"ecs-tasks": "ECS tasks", "pods.eks": "EKS pods", "ec2": "EC2 instances", "states": "Step Functions",
	"tasks.apprunner": "App Runner",
}

var eksIssuer = regexp.MustCompile(`:oidc-provider/(oidc[.-]eks\.([a-z0-9-]+)\.[a-z.]+/id/\w+)$`)

// ServiceAccount is a Kubernetes service account that a role trusts through its cluster's OIDC issuer.
type ServiceAccount struct {
	Region string
	Name   string // NAMESPACE/NAME, with * where the policy leaves a part open
}

// ARN returns that of its agent. A wildcard names no one workload, so each role that has one is its own.
func (a ServiceAccount) ARN(partition, account, roleARN string) string {
	resource := "eks-workload/" + a.Name
	if strings.ContainsAny(a.Name, "*?") {
		resource += "/" + arn.Name(roleARN)
	}
	return arn.ARN{Partition: partition, Service: "crawler", Region: a.Region, Account: account, Resource: resource}.String()
}

// InstancesARN returns that of the agent that all the instances with a role are.
func InstancesARN(partition, account, roleARN string) string {
	return arn.ARN{Partition: partition, Service: "crawler", Account: account, Resource: "ec2-role/" + arn.Name(roleARN)}.String()
}

// Trust is which hosts of code may assume a role.
type Trust struct {
	Hosts           []string // in words, sorted
	ServiceAccounts []ServiceAccount
}

// OfTrust reads a role's trust policy.
func OfTrust(document string) Trust {
	var trust Trust
	policy, err := iam.Parse([]byte(document))
	if err != nil {
		return trust
	}
	for _, statement := range policy.Statements {
		if statement.Deny || statement.NotPrincipal {
			continue
		}
		for _, service := range statement.Principals.Services {
			if name, _, _ := strings.Cut(service, ".amazonaws."); hostServices[name] != "" {
				trust.Hosts = append(trust.Hosts, hostServices[name])
			}
		}
		for _, provider := range statement.Principals.Federated {
			if issuer := eksIssuer.FindStringSubmatch(provider); issuer != nil && statement.CoversAction("sts:AssumeRoleWithWebIdentity") {
				trust.Hosts = append(trust.Hosts, hostServices["pods.eks"])
				for _, name := range subjects(statement, issuer[1]) {
					trust.ServiceAccounts = append(trust.ServiceAccounts, ServiceAccount{issuer[2], name})
				}
			}
		}
	}
	trust.Hosts = lists.Set(trust.Hosts)
	return trust
}

// subjects returns the service accounts that a statement admits from an issuer. With no condition, that is all.
func subjects(statement *iam.Statement, issuer string) []string {
	for _, condition := range statement.Conditions {
		if !strings.EqualFold(condition.Key, issuer+":sub") || !strings.Contains(condition.Operator, "String") ||
			strings.Contains(condition.Operator, "Not") {
			continue
		}
		var names []string
		for _, value := range condition.Values {
			subject, isAccount := strings.CutPrefix(value, "system:serviceaccount:")
			namespace, name, whole := strings.Cut(subject, ":")
			switch {
			case isAccount && whole:
				names = append(names, namespace+"/"+name)
			case isAccount && strings.Contains(subject, "*"):
				names = append(names, namespace+"/*")
			case strings.Contains(value, "*"):
				names = append(names, "*/*")
			}
		}
		return names
	}
	return []string{"*/*"}
}
