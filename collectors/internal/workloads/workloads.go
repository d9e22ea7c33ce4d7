// Package workloads finds the agents that run on ECS, EKS and EC2. AWS does not say which workloads those are, so each
// collector waits for the roles and goes by package signals.
package workloads

import (
	"agentcrawler/collectors/internal/agentread"
	"agentcrawler/collectors/internal/crawl"
	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/parallel"
	"agentcrawler/internal/model/snapshot"
)

const pageSize = int32(100)

// sharing holds, for each role, the names of the workloads that use it. They count by name, so that one that is
// deployed to many regions or clusters does not make its role a shared one.
type sharing map[string]map[string]bool

func (s sharing) add(role, workload string) {
	if s[role] == nil {
		s[role] = map[string]bool{}
	}
	s[role][workload] = true
}

// signals returns what each role says of its workloads, which is nothing where many share it.
func (s sharing) signals(account *crawl.Scope) func(roleARN string) signals.Role {
	read := parallel.Once(func() func(string) signals.Role { return agentread.RoleSignals(account) })
	return func(roleARN string) signals.Role {
		if roleARN == "" || len(s[roleARN]) >= signals.WidelyShared {
			return signals.Role{}
		}
		return read()(roleARN)
	}
}

// miss records a failure that may hide an agent, unless the thing has been deleted since it was listed. The earlier
// scan's agents in the region then stay.
func miss(scope *crawl.Scope, collector snapshot.Collector, resource string, err error) {
	if err != nil && !agentread.Gone(err) {
		scope.SetListing(collector, snapshot.Unlisted)
		scope.Gap(collector, resource, err)
	}
}

func add(scope *crawl.Scope, agent snapshot.Agent) {
	scope.Add(func(facts *snapshot.Snapshot) { facts.Agents = append(facts.Agents, agent) })
}
