package edit

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/checks/signals"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/definition"
	"agentcrawler/internal/text/secrets"
)

// PutFunction makes or updates a Lambda function. A role is that of $LATEST: published versions keep theirs.
type PutFunction struct {
	ARN  string
	Role string // "" leaves it as it is
}

func (e PutFunction) apply(l *List) {
	if l.put[e.ARN] = true; l.facts.Functions.Edit(e.ARN) == nil {
		l.facts.Functions.Put(snapshot.Function{Meta: snapshot.Meta{
			ARN: e.ARN, Name: arn.Name(e.ARN), Account: arn.Account(e.ARN), Region: arn.Region(e.ARN),
			Collector: snapshot.CollectorLambda,
		}})
	}
	if e.Role == "" {
		return
	}
	for _, key := range []string{e.ARN, e.ARN + ":" + latest} {
		if f := l.facts.Functions.Edit(key); f != nil {
			f.Roles = []string{e.Role}
		}
	}
	if agent := l.facts.Agents.Edit(e.ARN); agent != nil {
		agent.Versions = slices.Clone(agent.Versions)
		for i := range agent.Versions {
			if agent.Versions[i].ID == latest {
				agent.Versions[i].Role = e.Role
			}
		}
	}
}

// functionNotes is what decides, beside its facts, whether a function that the input defines is an agent.
type functionNotes struct {
	signals           signals.Environment
	code, runtime     string // where the input holds the code itself
	layered           bool   // its code is more than that
	words             string // of its variables and layers
	hiddenEnvironment bool   // not even the names of its variables are known
	deploys           bool   // it runs as a part of the deployment
}

// ConfigureFunction follows PutFunction where the input gives the whole function: Role, Description, Environment,
// Layers, Runtime and Code. The function is then judged as a scan would judge it.
type ConfigureFunction struct {
	ARN      string
	Settings *input.Node
}

func (e ConfigureFunction) apply(l *List) {
	f := l.facts.Functions.Edit(e.ARN)
	l.Add(PutFunction{e.ARN, l.role(&f.Meta, e.Settings, "Role", f.Role())})
	variables := at(e.Settings, "Environment", "Variables")
	f.Description = orDeployed(secrets.Masked(e.Settings.Get("Description").Str()), f.Description)
	f.Environment = l.environment(&f.Meta, variables, f.Environment)
	if door := l.facts.Doors.Get(e.ARN); door != nil && !f.Inspected {
		f.Policy, f.URLs = door.Policy, door.URLs // until it is judged
	}
	l.defined[e.ARN] = l.source
	l.functions[e.ARN] = &functionNotes{
		signals: signals.OfEnvironment(variables.StringMap(), e.Settings.Get("Layers").Strings()...),
		words:   string(variables.JSON()) + string(e.Settings.Get("Layers").JSON()), hiddenEnvironment: FirstUnknown(variables.Str()) != "",
		code: e.Settings.Get("Code").Get("ZipFile").Str(), runtime: e.Settings.Get("Runtime").Str(), layered: e.Settings.Get("Layers") != nil,
	}
}

// RunAtDeploy says that the deployment runs a function, as it does for a custom resource. What the function does is not
// known, which matters if its role spells out a right to change agents or roles.
type RunAtDeploy struct{ Function string }

var changesAgents = regexp.MustCompile(
	`(?i)"(bedrock(-agentcore)?:(Create|Update|Associate)(\*|Agent[A-Za-z*]*|Gateway[A-Za-z*]*|Harness\*?)|iam:(Put|Attach)RolePolicy)"`)

func (e RunAtDeploy) apply(l *List) {
	if notes := l.functions[e.Function]; notes != nil {
		notes.deploys = true
	}
	l.later(checking, func() {
		f := l.facts.Functions.Get(arn.Unqualified(e.Function))
		if f == nil || l.facts.Roles.Get(f.Role()) == nil {
			return
		}
		for _, inline := range l.facts.Roles.Get(f.Role()).Inline {
			if action := changesAgents.FindStringSubmatch(inline.Text); action != nil {
				l.about = nil
				l.Unknownf("it runs function %s, which may call %s", f.Name, action[1])
			}
		}
	})
}

// editFunction changes a function, or the version or alias of it that the ARN names.
func (l *List) editFunction(at stage, key string, change func(*snapshot.Function)) {
	l.later(at, func() {
		if base := l.facts.Functions.Get(arn.Unqualified(key)); base == nil {
			l.Unknownf("function %s is neither in the change nor in the scan", arn.Name(arn.Unqualified(key)))
		} else {
			change(l.qualified(base, key))
			if f := l.facts.Functions.Edit(base.ARN); !f.Inspected && l.functions[f.ARN] == nil {
				l.addToDoor(f)
			}
		}
	})
}

// qualified returns the fact for a version or alias. A new one is the function as it now is.
func (l *List) qualified(base *snapshot.Function, key string) *snapshot.Function {
	if f := l.facts.Functions.Edit(key); f != nil {
		return f
	}
	made := *base
	made.ARN, made.Policy, made.URLs = key, "", nil
	if i := slices.IndexFunc(base.URLs, func(url snapshot.FunctionURL) bool { return url.Function == key }); i >= 0 {
		made.Policy, made.URLs = base.URLs[i].Policy, base.URLs[i:i+1]
	}
	return l.facts.Functions.Put(made)
}

// PutPermission adds a statement to a function's policy, as AddPermission does. It replaces the statements whose ids
// Replaces accepts.
type PutPermission struct {
	Function, StatementID string
	Settings              *input.Node
	Replaces              func(statementID string) bool
}

func (e PutPermission) apply(l *List) {
	l.editFunction(adding, e.Function, func(f *snapshot.Function) {
		var replaced []*input.Node
		kept := slices.DeleteFunc(statementsOf(f.Policy), func(statement *input.Node) bool {
			if !e.Replaces(statement.Get("Sid").Str()) {
				return false
			}
			replaced, e.StatementID = append(replaced, statement), statement.Get("Sid").Str()
			return true
		})
		statement, _ := input.ParseJSON(e.statement(l.Partition()))
		added := l.Document("the permission", input.NewString(policyOf(statement)), policyOf(replaced...))
		if added != policyOf(replaced...) {
			f.Policy = policyOf(append(kept, statementsOf(added)...)...)
		}
	})
}

func (e PutPermission) statement(partition string) []byte {
	type values = map[string]string
	setting := func(key string) string { return e.Settings.Get(key).Str() }
	var principal any = values{"AWS": setting("Principal")}
	switch name := setting("Principal"); {
	case name == "*":
		principal = name
	case strings.Contains(name, ".amazon") && !strings.HasPrefix(name, "arn:"):
		principal = values{"Service": name}
	case strings.Trim(name, "0123456789") == "":
		principal = values{"AWS": arn.Root(partition, name)}
	}
	conditions := map[string]values{}
	for _, c := range []struct{ setting, operator, key string }{
		{"SourceArn", "ArnLike", "AWS:SourceArn"}, {"SourceAccount", "StringEquals", "AWS:SourceAccount"},
		{"PrincipalOrgID", "StringEquals", "aws:PrincipalOrgID"}, {"EventSourceToken", "StringEquals", "lambda:EventSourceToken"},
		{"FunctionUrlAuthType", "StringEquals", "lambda:FunctionUrlAuthType"}, {"InvokedViaFunctionUrl", "Bool", "lambda:InvokedViaFunctionUrl"},
	} {
		if value := setting(c.setting); value != "" {
			conditions[c.operator] = maps.Collect(maps.All(conditions[c.operator]))
			conditions[c.operator][c.key] = value
		}
	}
	text, _ := json.Marshal(struct {
		Sid, Effect      string
		Principal        any
		Action, Resource string
		Condition        map[string]values `json:",omitempty"`
	}{e.StatementID, "Allow", principal, setting("Action"), e.Function, conditions})
	return text
}

func statementsOf(policy string) []*input.Node {
	root, _ := input.ParseJSON([]byte(policy))
	return root.Get("Statement").List()
}

func policyOf(statements ...*input.Node) string {
	if len(statements) == 0 {
		return ""
	}
	return `{"Version":"2012-10-17","Id":"default","Statement":` + string(input.NewList(statements...).JSON()) + "}"
}

// DeletePermission removes a statement from a function's policy, if it is there.
type DeletePermission struct{ Function, StatementID string }

func (e DeletePermission) apply(l *List) {
	l.editFunction(removing, e.Function, func(f *snapshot.Function) {
		all := statementsOf(f.Policy)
		if i := slices.IndexFunc(all, func(s *input.Node) bool { return s.Get("Sid").Str() == e.StatementID }); i >= 0 {
			f.Policy = policyOf(slices.Delete(all, i, i+1)...)
		}
	})
}

// PutFunctionPolicy replaces a function's whole policy.
type PutFunctionPolicy struct {
	Function string
	Policy   *input.Node
}

func (e PutFunctionPolicy) apply(l *List) {
	l.editFunction(adding, e.Function, func(f *snapshot.Function) { f.Policy = l.Document("its policy", e.Policy, f.Policy) })
}

// PutFunctionURL gives a function or its alias a URL with an AuthType, or with no settings takes it away.
type PutFunctionURL struct {
	Function string
	Settings *input.Node
}

func (e PutFunctionURL) apply(l *List) {
	when := adding
	if e.Settings == nil {
		when = removing
	}
	for _, key := range lists.NonEmptySet(e.Function, arn.Unqualified(e.Function)) {
		l.editFunction(when, key, func(f *snapshot.Function) {
			url := snapshot.FunctionURL{Function: e.Function}
			f.URLs = slices.DeleteFunc(slices.Clone(f.URLs), func(other snapshot.FunctionURL) bool {
				if other.Function == e.Function {
					url = other
				}
				return other.Function == e.Function
			})
			if e.Settings != nil {
				url.Authorizer = l.authorizer(e.Settings, "AuthType", definition.URLAuthorizers, url.Authorizer)
				f.URLs = append(f.URLs, url)
				slices.SortFunc(f.URLs, func(a, b snapshot.FunctionURL) int { return strings.Compare(a.Function, b.Function) })
			}
		})
	}
}

// PutFunctionAlias points an alias at versions, which are as in Serve.
type PutFunctionAlias struct {
	Function, Name string
	Versions       []string
}

func (e PutFunctionAlias) apply(l *List) {
	alias := e.Function + ":" + e.Name
	l.Add(Serve{e.Function, snapshot.Endpoint{Name: e.Name, ARN: alias}, e.Versions})
	if l.before.Functions.Get(alias) == nil {
		return
	}
	l.editFunction(pruning, alias, func(f *snapshot.Function) {
		if base := l.facts.Functions.Get(e.Function); slices.Contains(e.Versions, CurrentVersion) || slices.Contains(e.Versions, latest) {
			if f.Environment = base.Environment; len(e.Versions) == 1 {
				f.Roles = nil
			}
			f.Roles = lists.NonEmptySet(slices.Concat(f.Roles, base.Roles)...)
		} else if !slices.Equal(f.Roles, base.Roles) {
			l.Unknownf("the scan does not say which role the alias's version %s has", strings.Join(e.Versions, " or "))
		}
	})
}
