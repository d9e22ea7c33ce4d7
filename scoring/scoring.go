package scoring

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"agentcrawler/internal/checks/exposure"
	"agentcrawler/internal/checks/posture"
	"agentcrawler/internal/checks/promptrisk"
	"agentcrawler/internal/lib/parallel"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/reach"
)

// Scorer scores the agents of one snapshot. It is safe for concurrent use.
type Scorer struct {
	world       *access.World
	explorer    *reach.Explorer
	tools       *promptrisk.Toolbox
	volumes     map[string]*snapshot.Volume
	moneyMovers *parallel.Memo[*access.Target, bool]
	shared      *parallel.Memo[*reach.SharedReach, *assessment]
	byRole      func() map[string][]*snapshot.Agent
	roleSignals func() map[string]roleSignal
	doors       func() *exposure.Map
}

// New prepares to score a snapshot, which must not change afterwards. A nil config means the defaults.
func New(snap *snapshot.Snapshot, cfg *config.Config) *Scorer {
	if cfg == nil {
		cfg = config.Default()
	}
	return newScorer(reach.NewExplorer(access.New(snap, cfg)))
}

// Successor prepares to score another snapshot of the same accounts, reusing what it has of policies, targets and tools.
func (s *Scorer) Successor(snap *snapshot.Snapshot) *Scorer {
	next := newScorer(s.explorer.Successor(snap))
	next.tools = s.tools.In(next.explorer)
	wiring := func(s *snapshot.Snapshot) *snapshot.Snapshot {
		return &snapshot.Snapshot{Agents: s.Agents, Functions: s.Functions, Gateways: s.Gateways}
	}
	if snapshot.SameFacts(wiring(s.world.Snapshot), wiring(snap)) {
		next.moneyMovers = s.moneyMovers
	}
	return next
}

func newScorer(explorer *reach.Explorer) *Scorer {
	w := explorer.World
	s := &Scorer{
		world: w, explorer: explorer, tools: promptrisk.NewToolbox(explorer),
		volumes: make(map[string]*snapshot.Volume, len(w.Snapshot.Volumes)), moneyMovers: new(parallel.Memo[*access.Target, bool]),
		shared: new(parallel.Memo[*reach.SharedReach, *assessment]),
	}
	for i := range w.Snapshot.Volumes {
		s.volumes[w.Snapshot.Volumes[i].ARN] = &w.Snapshot.Volumes[i]
	}
	s.byRole, s.roleSignals = sync.OnceValue(s.indexByRole), sync.OnceValue(s.indexRoleSignals)
	s.doors = sync.OnceValue(func() *exposure.Map { return exposure.New(s.explorer, s.tools) })
	return s
}

// With returns a scorer for which the roles, managed policies, agents, functions and gateways in edits replace those
// of the same ARN, at no cost that grows with the snapshot. What exists, SCPs, and resource and trust policies stay.
func (s *Scorer) With(edits *snapshot.Snapshot) *Scorer {
	edited := *s
	edited.explorer = s.explorer.With(edits)
	edited.world = edited.explorer.World
	edited.shared = new(parallel.Memo[*reach.SharedReach, *assessment])
	edited.tools = s.tools.In(edited.explorer)
	return &edited
}

// Explorer returns what follows agents for this scorer.
func (s *Scorer) Explorer() *reach.Explorer { return s.explorer }

// BlastRadius scores what an agent reaches.
func (s *Scorer) BlastRadius(r *reach.Reach) result.BlastRadius { return s.assess(r).blastRadius() }

// Report scores every agent and tool server. The scan's id, its drift and all else that needs an earlier scan are left to the caller.
func (s *Scorer) Report() *result.Report { return s.ReportWith(func(*result.Agent) {}) }

// ReportWith is Report that shows each agent to a function as soon as it is scored, which may take its evidence, graph,
// stores and ways in out of it. The function is called on several goroutines.
func (s *Scorer) ReportWith(scored func(*result.Agent)) *result.Report {
	agents := s.explorer.Scored()
	report := &result.Report{
		SchemaVersion: result.SchemaVersion, Drift: []result.Drift{}, Fixes: []result.Fix{}, Exceptions: []result.Exception{},
	}
	// Reading text makes much garbage, which costs least to collect before the roles fill the heap.
	risks := parallel.Map(agents, s.PromptRisk)
	s.summarizeRoles()
	type notes struct {
		gaps     []snapshot.Gap
		servers  []string
		evasions []posture.Evasion
	}
	noted, stores := make([]notes, len(agents)), newStoreLister(s.world)
	report.Agents = make([]result.Agent, len(agents))
	parallel.Sharing(len(agents), func(i int) {
		a := s.assess(s.explorer.Walk(agents[i], reach.Options{}))
		noted[i] = notes{a.gaps, s.explorer.ServersUsed(a.reach), posture.Evasions(s.explorer, a.reach)}
		one := a.agent()
		one.Graph, one.MoreEdges = a.graph()
		one.Brief, one.SensitiveStores = a.brief(&one.BlastRadius), stores.list(a.reach, storesListed)
		one.Brief.Step, one.PromptRisk = one.SafeStep(), risks[i]
		report.Agents[i] = one
		scored(&report.Agents[i])
	})
	gaps, used := slices.Concat(s.world.Snapshot.Gaps, s.explorer.LinkGaps()), map[string][]string{}
	var evasions []posture.Evasion
	for i, n := range noted {
		agent := &report.Agents[i]
		s.addCode(agent, agents[i])
		agent.Nature, used[agent.ARN] = s.nature(agent, n.servers), n.servers
		gaps, evasions = append(gaps, n.gaps...), append(evasions, n.evasions...)
	}
	addEvasions(report, evasions)
	s.attachCards(report)
	slices.SortFunc(report.Agents, func(a, b result.Agent) int {
		return cmp.Or(b.BlastRadius.Score-a.BlastRadius.Score, cmp.Compare(a.Name, b.Name), cmp.Compare(a.ARN, b.ARN))
	})
	separateToolServers(report, used)
	report.Candidates = s.Candidates()
	s.describeScan(report, gaps)
	return report
}

// summarizeRoles works out the roles of agents and tools in parallel. Otherwise the first agent with a wide permission would
// do so alone, with the others waiting for it.
func (s *Scorer) summarizeRoles() {
	roles := slices.Collect(maps.Keys(s.byRole()))
	for i := range s.world.Snapshot.Functions {
		if f := &s.world.Snapshot.Functions[i]; f.Inspected {
			roles = append(roles, f.Roles...)
		}
	}
	parallel.Map(roles, func(role string) *access.PermissionSummary { return s.world.Identity(role).Summary() })
}

func (a *assessment) agent() result.Agent {
	agent := a.reach.Agent
	scored := result.Agent{
		ARN: agent.ARN, Name: agent.Name, Account: agent.Account, Region: agent.Region, Kind: agent.Kind,
		Reason: agent.Reason, Owner: a.owner(agent), CallsPerHour: a.callsPerHour(agent),
		Models:      ofVersions(agent, func(v *snapshot.Version) string { return v.Model }),
		Roles:       ofVersions(agent, func(v *snapshot.Version) string { return v.Role }),
		BlastRadius: a.blastRadius(), Cards: []result.Card{},
		StaleSince: a.staleSince, Exposure: a.exposure(pathsKept), PolicyEngines: a.policyEngines(),
	}
	scored.Posture = a.posture(scored.BlastRadius, scored.Exposure)
	return scored
}

func (a *assessment) posture(radius result.BlastRadius, exposed result.Exposure) []finding.Finding {
	return posture.Check(&posture.Subject{
		Reach: a.reach, Explorer: a.explorer, Tools: a.tools,
		Sharing: func(role string) []*snapshot.Agent { return a.byRole()[role] },
		Scored:  posture.Scored{Radius: radius, Exposure: exposed, SensitiveRead: a.sensitiveRead()},
	})
}

// ofVersions returns the distinct values of one field, sorted.
func ofVersions(agent *snapshot.Agent, field func(*snapshot.Version) string) []string {
	values := []string{}
	for i := range agent.Versions {
		if value := field(&agent.Versions[i]); value != "" {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (s *Scorer) indexByRole() map[string][]*snapshot.Agent {
	byRole := map[string][]*snapshot.Agent{}
	for _, agent := range s.explorer.Agents() {
		for _, role := range ofVersions(agent, func(v *snapshot.Version) string { return v.Role }) {
			byRole[role] = append(byRole[role], agent)
		}
	}
	return byRole
}
