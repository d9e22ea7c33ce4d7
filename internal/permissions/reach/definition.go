package reach

import (
	"cmp"
	"slices"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
)

// This file follows what definitions name. What permissions allow is in edges.go.

// agent follows the versions that an alias serves, or all of them.
func (w *walk) agent(step *Step, agent *snapshot.Agent, aliasARN string) {
	step.toolServer = step.Kind == "agent" && agent.Kind == snapshot.ToolServer
	served := func(v snapshot.Version) bool {
		return slices.ContainsFunc(v.ServedBy, func(e snapshot.Endpoint) bool { return e.ARN == aliasARN })
	}
	oneAlias := aliasARN != "" && slices.ContainsFunc(agent.Versions, served)
	if w.first(asDefinition, agent.ARN) {
		w.note(step, &agent.Meta)
		if definition := w.Definition(agent); definition != nil {
			toolset := &snapshot.Toolset{Name: definition.Source, Executor: snapshot.ByOwnRole, Tools: definition.Tools}
			w.Toolsets = append(w.Toolsets, ReachedToolset{Step: step, Toolset: toolset, Owner: &agent.Meta, Declared: true})
		}
		w.deployed(step, agent)
		w.linked(step, agent)
		w.workloads(step, agent)
	}
	for i := range agent.Versions {
		if version := &agent.Versions[i]; (!oneAlias || served(*version)) && w.first(asDefinition, agent.ARN+" "+version.ID) {
			w.version(step, agent, version)
		}
	}
	if agent.Kind.Info().IsFunction {
		w.function(step, agent.ARN)
	}
}

func (w *walk) version(step *Step, agent *snapshot.Agent, v *snapshot.Version) {
	if agent.Kind.Info().ServiceRole {
		w.serviceRole(step, v.Role, &configured{v.Toolsets, slices.Concat(v.KnowledgeBases, v.Collaborators, v.Helpers)})
	} else {
		w.role(step, v.Role)
	}
	w.environment(step, v.Environment)
	for i := range v.Toolsets {
		w.toolset(step, ReachedToolset{Toolset: &v.Toolsets[i], Owner: &agent.Meta}, v.Role)
	}
	w.knowledgeBases(step, v.KnowledgeBases, agent.Account)
	for _, helper := range v.Helpers {
		w.helper(step, helper)
	}
	for _, alias := range v.Collaborators {
		t := w.World.Named(access.BedrockAgent, arn.AgentOf(alias), agent.Account)
		next := step.to("agent", t.Name)
		next.Own, next.How = false, "collaborator"
		w.later(next, func() { w.invokeAgent(next, t, alias) })
	}
}

func (w *walk) invokeAgent(step *Step, t *access.Target, aliasARN string) {
	w.downstream(step, t.ARN)
	if agent := w.World.Agent(t.ARN); agent != nil {
		w.agent(step, agent, aliasARN)
	} else if w.first(asDefinition, t.ARN) {
		w.missing(step, t, t.Kind.Collector())
	}
}

// environment takes in the keys that code can read, and the gateways and runtimes that it is told about. Those that
// IAM guards are left to its role.
func (w *walk) environment(step *Step, env snapshot.Environment) {
	for _, secret := range env.Secrets {
		w.Keys = append(w.Keys, Key{step, secret, true})
	}
	w.references(step, env.References, "inferred from the environment")
}

func (w *walk) references(step *Step, references []string, how string) {
	for _, reference := range references {
		found := w.wiring().resolve(reference)
		if gateway := w.World.Gateway(found); gateway != nil && gateway.Authorizer != snapshot.AuthIAM {
			next := step.to("gateway", gateway.Name)
			next.How = how
			w.gateway(next, w.World.Lookup(access.Gateway, found), "")
		} else if agent := w.World.Agent(found); agent != nil && !agent.TakesIAM() {
			next := step.to("agent", agent.Name)
			next.Own, next.How = step.Own && agent.Kind == snapshot.ToolServer, how
			w.later(next, func() { w.invokeAgent(next, w.World.Lookup(access.Runtime, found), "") })
		}
	}
}

// toolset follows one that has no Step yet. role is that of its owner.
func (w *walk) toolset(from *Step, reached ReachedToolset, role string) {
	toolset, owner := reached.Toolset, reached.Owner
	step := from.to("tool", toolset.Name)
	reached.Step = step
	w.Toolsets = append(w.Toolsets, reached)
	for _, secret := range toolset.Secrets {
		w.Keys = append(w.Keys, Key{step, secret, false})
	}
	switch toolset.Executor {
	case snapshot.ByFunction:
		function := arn.Unqualified(toolset.Target)
		next := step.to("function", arn.Name(function))
		next.inTool = true
		w.addToolFunction(next, function)
		w.function(next, toolset.Target)
	case snapshot.ByGateway:
		t := w.World.Named(access.Gateway, toolset.Target, owner.Account)
		w.gateway(step.to("gateway", t.Name), t, role)
	case snapshot.BySandbox:
		if sandbox := w.World.Sandbox(toolset.Target); sandbox != nil {
			w.sandbox(step.to("sandbox", sandbox.Name), sandbox)
		} else {
			w.missing(step, w.World.Named(access.Other, toolset.Target, owner.Account), snapshot.CollectorAgentCoreParts)
		}
	case snapshot.ByRuntime:
		runtime := arn.RuntimeOf(toolset.Target)
		t := w.World.Named(access.Runtime, runtime, owner.Account)
		w.invokeAgent(step.to("agent", t.Name), t, "")
	case snapshot.ByOwnRole:
		if w.knowledgeBases(step, toolset.KnowledgeBases, owner.Account); from.Kind == "gateway" && toolset.KnowledgeBases == nil {
			w.callerPicks(reached, role)
		}
	case snapshot.ByOutside:
		// A gateway calls its target. An agent's tool with no server hands control back to the agent's caller.
		if toolset.Target != "" || from.Kind == "gateway" {
			w.downstream(step, cmp.Or(toolset.Target, owner.ARN+" "+toolset.Name))
		}
	}
}

func (w *walk) addToolFunction(step *Step, functionARN string) {
	put(&w.toolFunctions, functionARN, max(w.toolFunctions[functionARN], step.Mode))
	w.downstream(step, functionARN)
}

// function follows a function whose code runs for the agent or is under its control: its roles and its environment.
func (w *walk) function(step *Step, functionARN string) {
	as := asControlledFunction
	if step.inTool {
		as = asToolFunction
	}
	if f := w.functionRoles(step, functionARN, as); f != nil {
		if f.Lacks(snapshot.PartEnvironment) {
			w.unseen(step, "its environment could not be read", step.Via == nil && step.Mode == Full)
		}
		w.environment(step, f.Environment)
	}
}

// invokedFunction follows a function that is invoked and not controlled, which gives at most its data.
func (w *walk) invokedFunction(step *Step, functionARN string) {
	invoked := *step
	invoked.Mode, invoked.Own = min(step.Mode, DataOnly), false
	w.later(&invoked, func() { w.functionRoles(&invoked, functionARN, asInvokedFunction) })
}

// functionRoles returns the function, or nil if it was followed before or is not in the snapshot.
func (w *walk) functionRoles(step *Step, functionARN string, as visitKind) *snapshot.Function {
	if w.visited[visit{as: asControlledFunction, arn: functionARN}] || !w.first(as, functionARN) {
		return nil
	}
	f := cmp.Or(w.World.Function(functionARN), w.World.Function(arn.Unqualified(functionARN)))
	if f == nil {
		w.missing(step, w.World.Named(access.Function, functionARN, ""), snapshot.CollectorLambda)
		return nil
	}
	w.note(step, &f.Meta)
	for _, role := range f.Roles {
		w.role(step, role)
	}
	return f
}

// helper follows a parser, orchestrator, hook or interceptor, which runs on the model's output but is not its tool.
func (w *walk) helper(from *Step, functionARN string) {
	function := arn.Unqualified(functionARN)
	step := from.to("function", arn.Name(function))
	w.addToolFunction(step, function)
	w.invokedFunction(step, functionARN)
}

func (w *walk) sandbox(step *Step, sandbox *snapshot.Sandbox) {
	if !w.first(asDefinition, sandbox.ARN) {
		return
	}
	w.note(step, &sandbox.Meta)
	if sandbox.Role != "" {
		w.downstream(step, sandbox.ARN)
		w.role(step, sandbox.Role)
	}
}

func (w *walk) knowledgeBases(from *Step, arns []string, account string) {
	for _, base := range arns {
		t := w.World.Named(access.KnowledgeBase, base, account)
		w.knowledge(from.to("knowledge-base", t.Name), t)
	}
}

func (w *walk) knowledge(step *Step, t *access.Target) {
	if !w.first(asDefinition, t.ARN) {
		return
	}
	base := w.World.KnowledgeBase(t.ARN)
	if base == nil {
		w.Knowledge = append(w.Knowledge, Source{step, t})
		w.missing(step, t, snapshot.CollectorBedrockAgents)
		return
	}
	w.note(step, &base.Meta)
	// The knowledge base stands for its content if it is classed itself, or has a source that cannot be.
	itself := len(base.Sources) == 0 || len(t.Classification().Classes) > 0 && !t.Classification().Guessed()
	for _, source := range base.Sources {
		if source.Resource == "" {
			itself = itself || source.Type != "WEB"
			continue
		}
		for _, store := range w.World.Indexed(source, base.Account) {
			if len(store.Classification().Classes) > 0 || !itself {
				w.Knowledge = append(w.Knowledge, Source{step, store})
			}
		}
	}
	if itself {
		w.Knowledge = append(w.Knowledge, Source{step, t})
	}
}
