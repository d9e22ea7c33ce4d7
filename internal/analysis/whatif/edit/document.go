package edit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/awspolicies"
	"agentcrawler/internal/text/secrets"
)

// Document returns the text that a scan would hold of a policy, given as an object or as JSON in a string. deployed is
// the text that it replaces, if any. A value that is unknown is listed, and is taken to stay what it is in deployed.
// A policy that says the same as deployed keeps that text, and so does one that cannot be read.
func (l *List) Document(what string, policy *input.Node, deployed string) string {
	text := policy.JSON()
	if policy.Str() != "" {
		text = []byte(policy.Text)
	}
	root, err := input.ParseJSON(text)
	if err != nil || root.Get("Statement") == nil {
		if l.Known(what, policy) {
			l.Unknownf("%s is not a policy: it has no Statement", what)
		} else if deployed == "" {
			l.HideGrant(policy.Str())
		}
		return deployed
	}
	secrets.MaskPolicy(root)
	before, _ := input.ParseJSON([]byte(deployed))
	if FirstMark(string(text)) != "" {
		l.resolveMarks(what, root, before)
	}
	if len(root.Get("Statement").List()) == 0 {
		return deployed
	}
	document := string(root.JSON())
	if canonical(root) == canonical(before) {
		return deployed
	}
	defer l.reading(root.Get("Statement").List()...)()
	if err := l.CheckPolicy(what, document); err != nil {
		if fault, ok := errors.AsType[*input.Error](err); ok { // its position is in a text that the user never saw
			err = fmt.Errorf("%s is not a valid policy: %s", what, fault.Cause)
		}
		l.Check(err)
		return deployed
	}
	return document
}

// reading lasts until its result is called. A statement that allows a model call may be the one that makes a function an
// agent, so it always matters if that cannot be evaluated.
func (l *List) reading(statements ...*input.Node) (done func()) {
	about := l.about
	if slices.ContainsFunc(statements, allowsModelCall) {
		l.about = nil
	}
	return func() { l.about = about }
}

// namesResource matches a wildcard, an ARN, a policy variable, or the short form of a REST API's own policy.
var namesResource = regexp.MustCompile(`^(\*$|(?i:arn):|\$\{|execute-api:/)`)

// ResourceProblems lists the resources of a proposed policy that AWS would refuse, such as a placeholder that was never
// filled in. They match nothing, so the grant would pass for harmless.
func ResourceProblems(policy *input.Node) (problems []string) {
	for i, statement := range policy.Get("Statement").List() {
		for _, value := range slices.Concat(statement.Get("Resource").Strings(), statement.Get("NotResource").Strings()) {
			if !namesResource.MatchString(value) || strings.Contains(value, "{{") {
				problems = append(problems, fmt.Sprintf("statement %d: the resource %q is neither * nor an ARN", i+1, secrets.Masked(value)))
			}
		}
	}
	return problems
}

// canonical spells a value in one way, whatever its order and whether or not a single item is in a list.
func canonical(n *input.Node) string {
	var parts []string
	for _, item := range n.List() {
		part := strconv.Quote(item.Text)
		for _, m := range item.SortedFields() {
			part += "{" + strconv.Quote(m.Key) + canonical(m.Value) + "}"
		}
		parts = append(parts, part)
	}
	return strings.Join(lists.NonEmptySet(parts...), ",")
}

// eachText visits the texts of a value.
func eachText(n *input.Node, visit func(*input.Node)) {
	for _, item := range n.List() {
		if item.Text != "" {
			visit(item)
		}
		for _, m := range item.Members {
			eachText(m.Value, visit)
		}
	}
}

// resolveMarks rewrites a policy with marks as one that can be evaluated.
func (l *List) resolveMarks(what string, root, deployed *input.Node) {
	statements := root.Get("Statement")
	if statements.Kind != input.List {
		*statements = *input.NewList(new(*statements))
	}
	eachText(statements, l.revealIn)
	for _, statement := range statements.List() {
		if !isPlumbing(statement) {
			l.listUnknowns(what, statement)
		} else if condition := statement.Get("Condition"); FirstMark(condition.Str()) != "" && statement.Get("Effect").Str() == "Allow" {
			*condition = input.Node{Kind: input.Object}
		}
		if hidden := FirstUnknown(statement.Text + string(statement.Get("Action").JSON())); hidden != "" && deployed == nil {
			l.HideGrant(hidden)
		}
	}
	for _, key := range []string{"Action", "NotAction", "Resource", "NotResource", "Principal", "NotPrincipal", "Condition"} {
		fillIn(key, statements, deployed.Get("Statement"))
	}
	all := statements.List()
	kept := slices.DeleteFunc(slices.Clone(all), func(statement *input.Node) bool { return !l.prune(what, statement) })
	if len(kept) < len(all) { // what was dropped may be any of the deployed statements
		kept = append(kept, deployed.Get("Statement").List()...)
	}
	*statements = input.Node{Kind: input.List, Items: kept}
}

// revealIn leaves a concealed value that names a new thing, since the thing's ARN holds the mark too.
func (l *List) revealIn(value *input.Node) {
	value.Text = unknownMark.ReplaceAllStringFunc(value.Text, func(mark string) string {
		secret, concealed := l.concealed[mark]
		if !concealed || slices.ContainsFunc(l.markedNames, func(name string) bool { return strings.Contains(name, mark) }) {
			return mark
		}
		l.sensitive, l.UsedSensitive, l.SensitiveTexts = true, true, with(l.SensitiveTexts, secret)
		return secret
	})
}

// listUnknowns notes that a statement bears on those that it names, too. An unknown principal could be any agent.
func (l *List) listUnknowns(what string, statement *input.Node) {
	defer l.reading(statement)()
	about := l.about
	principals := at(statement, "Principal", "AWS")
	if statement.Kind == input.Object && FirstUnknown(string(principals.JSON())) != "" {
		l.about = nil
	} else if about != nil {
		l.about = slices.Concat(about, principals.Strings())
	}
	before := l.openUnknowns()
	if !l.KnownText(what, generatedMark.ReplaceAllString(string(statement.JSON()), "")) && lacksOnlyStoreNames(statement) {
		l.unknownStores += l.openUnknowns() - before
	}
}

// fillIn gives each value with a mark a deployed one that fits it and that nothing else accounts for.
func fillIn(key string, statements, deployed *input.Node) {
	var statement *input.Node
	each := func(in *input.Node, visit func(*input.Node)) {
		for _, statement = range in.List() {
			eachText(statement.Get(key), visit)
		}
	}
	taken, chosen := map[string]bool{}, map[string]string{}
	each(statements, func(value *input.Node) { taken[value.Text] = true })
	var spare []string
	each(deployed, func(value *input.Node) {
		if !taken[value.Text] {
			spare, taken[value.Text] = append(spare, value.Text), true
		}
	})
	each(statements, func(value *input.Node) {
		marked := value.Text
		if chosen[marked] == "" && FirstMark(marked) != "" {
			_, isARN := arn.Parse(marked)
			fits := func(other string) bool {
				return Fits(marked, other) && (key != "Resource" || isARN || couldTake(statement, other))
			}
			if i := slices.IndexFunc(spare, fits); i >= 0 {
				chosen[marked] = spare[i]
				spare = slices.Delete(spare, i, i+1)
			}
		}
		value.Text = cmp.Or(chosen[marked], marked)
	})
}

// prune drops the values of a statement that are too unknown to evaluate, and reports whether a statement is left. An
// ARN with an unknown name stays, as that of one thing.
func (l *List) prune(what string, statement *input.Node) bool {
	if FirstMark(statement.Text+statement.Get("Effect").Str()+statement.Get("Condition").Str()) != "" {
		return false
	}
	defer l.reading(statement)()
	l.spellOutResources(statement)
	for _, values := range []*input.Node{
		statement.Get("Action"), statement.Get("NotAction"), statement.Get("Resource"), statement.Get("NotResource"),
		at(statement, "Principal", "AWS"), at(statement, "Principal", "Service"),
	} {
		all := values.List()
		kept := slices.DeleteFunc(slices.Clone(all), func(value *input.Node) bool {
			_, isARN := arn.Parse(value.Text)
			return !isARN && !l.KnownText(what, value.Text)
		})
		if len(kept) < len(all) {
			if *values = (input.Node{Kind: input.List, Items: kept}); len(kept) == 0 {
				return false
			}
		}
	}
	return true
}

// KnownPolicy reports whether the text of a managed policy is known: from the scan, an edit or the built-in copy of AWS's.
func (l *List) KnownPolicy(policyARN string) bool {
	if policy := l.Policy(policyARN); policy != nil && policy.Document != "" {
		return true
	}
	builtin, found := awspolicies.Find(policyARN, l.Partition())
	if found = found && arn.Account(policyARN) == "aws"; found {
		l.facts.Policies.Put(snapshot.ManagedPolicy{Meta: iamMeta(policyARN), Version: builtin.Version, Document: builtin.Document})
	}
	return found
}

// AWSPolicy returns the ARN of one of AWS's policies, given by its name or by an ARN that may lack its path, or "".
func (l *List) AWSPolicy(name string) string {
	builtin, found := awspolicies.Find(name, l.Partition())
	if !found || strings.HasPrefix(name, "arn:") && arn.Account(name) != "aws" {
		return ""
	}
	return arn.ARN{Partition: l.Partition(), Service: "iam", Account: "aws", Resource: "policy/" + builtin.Path}.String()
}
