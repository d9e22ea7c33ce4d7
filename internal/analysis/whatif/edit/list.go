// Package edit holds the changes that whatif can make to a snapshot, whichever tool proposed them.
//
// A reader, such as the one for Terraform plans, finds what a name means with the lookups of a List, and adds edits
// that name things by ARN. It cannot write to the snapshot itself, so each type of resource is modelled once, here.
package edit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/hint"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/iam"
)

// Edit is one change.
type Edit interface{ apply(*List) }

// stage says when an edit takes effect, so that the result does not depend on the order of the input. An edit that
// makes a thing has none: it takes effect at once, so that later lookups find the thing.
type stage int

const (
	removing stage = iota
	adding
	pruning
	deleting
	judging // which functions and hosts are agents
	serving
	checking
	stages
)

// List gathers the edits to one snapshot.
type List struct {
	Unknowns []Unknown
	// Conditional are the unknowns that matter only if they bear on an agent.
	Conditional []Conditional
	// Lambda is what the config says of which functions are agents.
	Lambda config.Lambda
	// ReadsCode is set where a scan reads the code that agents run.
	ReadsCode bool
	// Objects holds the S3 objects that the input uploads, by key.
	Objects map[string]func() []byte
	Remarks []string // how the input was understood, where that may surprise
	// SensitiveTexts are values that must not be shown, wherever they turn up.
	SensitiveTexts []string
	// UsedSensitive is set once edits come from a sensitive source. Any evidence may then quote a part of it.
	UsedSensitive bool

	facts         *snapshot.Editor
	roleARNs      map[string][]string // by lower-case name, since IAM ignores case
	put           map[string]bool     // the ARNs of what the input defines
	before        *snapshot.Editor    // of the scan, and never edited
	defined       map[string]string   // the source of each agent, or part of one, that the input defines in full, by ARN
	functions     map[string]*functionNotes
	guardrails    map[string]snapshot.Guardrail // the drafts that the input defines, by id
	deployed      map[Kind][]*snapshot.Meta
	named         map[Kind]map[string][]*snapshot.Meta
	concealed     map[string]string   // by mark
	schemaObjects map[string]string   // whose tools each one describes, by ARN
	unknownGrants map[string][]string // the sources of what is not known of a role's or managed policy's grants, by ARN
	hiddenGrants  map[string]string   // the clues to those that are wholly unknown
	grantees      []string
	roleSources   map[string]string // the part of the input that defines each role, by ARN
	hosts         []host            // that the input gives a role
	newProfiles   []host            // those that new instance profiles imply
	secretPrompts map[string]bool   // by source
	unknownStores int               // how many unknowns are only the name of a store
	markedNames   []string          // the names of new things that hold a mark
	queued        [stages][]func()
	about         []string
	source        string
	sensitive     bool
	inPrompt      bool
}

// NewList starts with no edits. base must be normalized, and is never changed.
func NewList(base *snapshot.Snapshot) *List {
	l := &List{
		facts: snapshot.NewEditor(base), before: snapshot.NewEditor(base), roleARNs: map[string][]string{}, put: map[string]bool{},
		Objects: map[string]func() []byte{}, defined: map[string]string{}, functions: map[string]*functionNotes{},
		guardrails: map[string]snapshot.Guardrail{}, deployed: map[Kind][]*snapshot.Meta{}, concealed: map[string]string{},
		named: map[Kind]map[string][]*snapshot.Meta{}, unknownGrants: map[string][]string{},
		hiddenGrants: map[string]string{}, roleSources: map[string]string{}, secretPrompts: map[string]bool{},
	}
	l.later(judging, l.judgeFunctions)
	l.later(judging, l.judgeHosts)
	l.later(checking, l.checkReferences)
	l.later(checking, l.markUnknownGrants)
	l.later(checking, l.noteHiddenAgents)
	l.later(checking, l.noteHiddenPods)
	for i := range base.Roles {
		l.indexRole(base.Roles[i].ARN)
	}
	return l
}

func (l *List) indexRole(roleARN string) {
	name := strings.ToLower(arn.Name(roleARN))
	l.roleARNs[name] = with(l.roleARNs[name], roleARN)
}

// From names the part of the input, such as a file or a resource, that the next edits come from.
func (l *List) From(source string, sensitive bool) {
	l.source, l.sensitive, l.UsedSensitive = source, sensitive, l.UsedSensitive || sensitive
	l.about = nil
}

// Sensitive says that the source's edits hold a sensitive value.
func (l *List) Sensitive() { l.sensitive, l.UsedSensitive = true, true }

// SensitivePrompt says so of the prompt alone of the agent that the source defines.
func (l *List) SensitivePrompt() { l.secretPrompts[l.source] = true }

// HasSensitivePrompt reports whether the input gives an agent such a prompt.
func (l *List) HasSensitivePrompt(agentARN string) bool { return l.secretPrompts[l.defined[agentARN]] }

// About says what the source can change, by ARN. Its unknowns then matter only if an agent reaches one of those.
func (l *List) About(arns ...string) { l.about = append([]string{}, arns...) }

// readingPrompt marks the unknowns as being InPrompt, until its result is called.
func (l *List) readingPrompt() (done func()) {
	was := l.inPrompt
	l.inPrompt = true
	return func() { l.inPrompt = was }
}

// Granting takes the unknowns, until its result is called, to be in what these roles or managed policies grant. Unless
// the source is About something else, they matter only if an agent reaches one of those.
func (l *List) Granting(arns ...string) (done func()) {
	before, about, grantees := l.openUnknowns(), l.about, l.grantees
	if l.grantees = arns; about == nil && len(arns) > 0 {
		l.About(arns...)
	}
	return func() {
		if l.about, l.grantees = about, grantees; l.openUnknowns() > before {
			for _, key := range arns {
				l.unknownGrants[key] = with(l.unknownGrants[key], l.source)
			}
		}
	}
}

// openUnknowns counts those behind which anything may hide.
func (l *List) openUnknowns() int { return len(l.Unknowns) + len(l.Conditional) - l.unknownStores }

// Add adds edits.
func (l *List) Add(edits ...Edit) {
	for _, e := range edits {
		e.apply(l)
	}
}

func (l *List) later(at stage, change func()) {
	source, sensitive, about := l.source, l.sensitive, l.about
	l.queued[at] = append(l.queued[at], func() { l.From(source, sensitive); l.about = about; change() })
}

// Apply ends the list. It returns the edited snapshot and the ARNs of the facts that changed.
func (l *List) Apply() (*snapshot.Snapshot, map[string]bool) {
	for at := range stages {
		for _, change := range l.queued[at] {
			change()
		}
	}
	l.resolveMentions()
	after := l.facts.Snapshot()
	maps.DeleteFunc(l.facts.Changed, func(key string, _ bool) bool { return l.unchanged(key) })
	return after, l.facts.Changed
}

// unchanged reports whether edits left a fact as it was, as most of a template's do.
func (l *List) unchanged(key string) bool {
	view := func(e *snapshot.Editor) []any {
		return []any{
			e.Accounts.Get(key), e.Roles.Get(key), e.Users.Get(key), e.Policies.Get(key), e.Agents.Get(key), e.Functions.Get(key),
			e.KnowledgeBases.Get(key), e.Gateways.Get(key), e.Sandboxes.Get(key), e.Resources.Get(key), e.Doors.Get(key),
		}
	}
	return sameFact(view(l.before), view(l.facts))
}

// Conditional is an Unknown, with the ARNs of what it could change.
type Conditional struct {
	Unknown
	About []string
}

// Unknown is something that could change what an agent can do, and whose effect is not known.
type Unknown struct {
	Subject string `json:"subject"` // a resource of the input, a file, or an ARN; by default, the source
	Reason  string `json:"reason"`
	// InPrompt marks one that hides a part of a prompt or of a list of tools.
	InPrompt bool `json:"-"`
}

func (e Unknown) apply(l *List) {
	if e.Subject = cmp.Or(e.Subject, l.source); l.sensitive {
		e.Reason = "a value is unknown or cannot be evaluated; the details are withheld, since it is sensitive"
	}
	if e.InPrompt = l.inPrompt; l.about != nil {
		l.Conditional = append(l.Conditional, Conditional{e, l.about})
	} else {
		l.Unknowns = append(l.Unknowns, e)
	}
}

// Unknownf adds an Unknown about the source.
func (l *List) Unknownf(format string, args ...any) {
	l.Add(Unknown{Reason: fmt.Sprintf(format, args...)})
}

// Check adds an Unknown for err, and reports whether it was nil.
func (l *List) Check(err error) bool {
	if next := hint.Of(err); next != "" {
		l.Unknownf("%s; %s", err, next)
	} else if err != nil {
		l.Unknownf("%s", err)
	}
	return err == nil
}

// CheckPolicy refuses a text that is no policy. One that is understood only in part passes, with an Unknown.
func (l *List) CheckPolicy(what, text string) error {
	policy, err := iam.Parse([]byte(text))
	if err != nil {
		return fmt.Errorf("%s is not a valid policy: %w", what, err)
	}
	root, _ := input.ParseJSONString(text)
	for _, problem := range append(slices.Clip(policy.Problems), ResourceProblems(root)...) {
		l.Unknownf("%s: %s", what, problem)
	}
	return nil
}

// Remarkf adds a remark.
func (l *List) Remarkf(format string, args ...any) {
	l.Remarks = append(l.Remarks, fmt.Sprintf(format, args...))
}

func with(list []string, item string) []string {
	return lists.Set(append(slices.Clip(list), item))
}
