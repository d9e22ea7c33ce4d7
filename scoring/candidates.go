package scoring

import (
	"fmt"
	"strconv"
	"strings"

	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
)

// Candidates lists the roles that a host of code may assume, that show a signal, and that no listed agent has.
func (s *Scorer) Candidates() []result.Candidate {
	snap := s.world.Snapshot
	inUse, names := map[*snapshot.Role]bool{}, map[string]bool{}
	for _, agent := range s.explorer.Scored() {
		names[agent.Name] = true
		for _, role := range agent.RefersTo(snapshot.ToRole) {
			inUse[s.world.Role(role)] = true
		}
	}
	reader, found := signals.NewRoles(s.world.Policy), []result.Candidate{}
	for i := range snap.Roles {
		role := &snap.Roles[i]
		if inUse[role] || strings.Contains(role.ARN, ":role/aws-service-role/") {
			continue
		}
		hosts := signals.OfTrust(role.Trust).Hosts
		if len(hosts) == 0 {
			continue
		}
		if reason := signals.Workload(role.Tags, reader.Of(role), signals.Environment{}).Reason; reason != "" {
			name := arn.Name(role.ARN)
			reason = strings.Replace(reason, "its role "+name, "it", 1) + ", and " + strings.Join(hosts, " and ") + " may assume it"
			if names[name] { // so that all the entries can be pasted together
				name += "-" + role.Account
			}
			names[name] = true
			found = append(found, result.Candidate{
				Role: role.ARN, Reason: reason,
				Config: fmt.Sprintf("agents:\n  - name: %s\n    role: %s\n", strconv.Quote(name), strconv.Quote(role.ARN)),
			})
		}
	}
	return found
}
