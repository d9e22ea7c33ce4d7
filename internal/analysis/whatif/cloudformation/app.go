package cloudformation

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/hint"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/definition"
)

// App is the stacks that are deployed together: one template, or those of a CDK app. It is a whatif.Change.
type App struct {
	Stacks []Stack
	// Place is where the stacks go that do not say.
	Place edit.Place

	stages int // that have been read
}

// Stack is a template with what is known of its deployment.
type Stack struct {
	*Template
	Name       string
	Place      edit.Place
	Parameters Parameters
	Deployed   Deployed // nil if not known
	Files      fs.FS    // the folder of its nested stacks and assets, or nil

	passedOver bool // it is not deployed this time
}

// StackName returns the name of the stack for a file: the file's own, less its extensions.
func StackName(file string) string {
	name := path.Base(filepath.ToSlash(file))
	name = strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".template")
	return cmp.Or(strings.Trim(regexp.MustCompile(`[^A-Za-z0-9]+`).ReplaceAllString(name, "-"), "-"), "stack")
}

// Select leaves only the stack with this name to be deployed. The others still give what it imports.
func (a *App) Select(name string) error {
	var names []string
	for i := range a.Stacks {
		s := &a.Stacks[i]
		names, s.passedOver = append(names, s.Name), s.Name != name
	}
	if !slices.Contains(names, name) {
		return hint.New(fmt.Sprintf("has no stack %q", name), edit.Suggest(name, names))
	}
	return nil
}

// SetParameters gives every stack the values. One for a parameter that no stack has is refused, as it is by AWS.
func (a *App) SetParameters(values Parameters) error {
	declared := map[string]*input.Node{}
	for i := range a.Stacks {
		a.Stacks[i].Parameters = values
		maps.Copy(declared, byKey(a.Stacks[i].section("Parameters")))
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if declared[name] == nil {
			return hint.New(fmt.Sprintf("the template has no parameter %q", name), edit.Suggest(name, slices.Sorted(maps.Keys(declared))))
		}
	}
	return nil
}

// SetDeployed says what the one stack that is deployed holds today.
func (a *App) SetDeployed(resources Deployed) error {
	chosen := slices.IndexFunc(a.Stacks, func(s Stack) bool { return !s.passedOver })
	if slices.ContainsFunc(a.Stacks[chosen+1:], func(s Stack) bool { return !s.passedOver }) {
		return hint.New("lists the resources of one stack, and the app has several", "name it with --stack")
	}
	a.Stacks[chosen].Deployed = resources
	return nil
}

// EmptyAccounts returns the scan to apply the app to where there is none.
func (a *App) EmptyAccounts() *snapshot.Snapshot {
	places := []edit.Place{}
	for _, s := range a.Stacks {
		a.Place = a.Place.Or(s.Place)
	}
	a.Place = a.Place.Or(edit.StandInPlace)
	for _, s := range a.Stacks {
		places = append(places, s.Place.Or(a.Place))
	}
	return edit.EmptyAccounts(places...)
}

// translation turns one app into edits.
type translation struct {
	*edit.List
	budget
	stacks []*stack
	// referenced collects the resources that the values being evaluated refer to.
	referenced []*resource
}

// stack is a Stack that is being evaluated.
type stack struct {
	Stack
	*translation
	place      edit.Place
	live       bool   // the scan shows that it is deployed
	prefix     string // of its resources' logical ids, in messages
	namePrefix string // for a nested stack, what AWS adds a suffix to for its name
	depth      int
	knownID    string // once it is asked for

	serverless             *expansion
	parameters, conditions map[string]*input.Node
	resources              map[string]*resource
	order                  []*resource
	values                 map[*input.Node]*input.Node // by the part of the template that they belong to
}

// AddEdits fails only if it is not known where a stack goes, or a limit is passed.
func (a *App) AddEdits(edits *edit.List) error {
	t := &translation{List: edits}
	for _, given := range a.Stacks {
		given.Place = given.Place.Or(a.Place)
		place, live, err := locate(edits, given)
		if err != nil && given.passedOver {
			continue
		} else if err != nil {
			return err
		}
		s := t.addStack(given, place)
		if s.live = live; len(a.Stacks) > 1 {
			s.prefix = s.Name + "/"
		}
	}
	for i := 0; i < len(t.stacks); i++ { //nolint:intrange // nested stacks join the list
		for _, r := range t.stacks[i].active() {
			r.nested()
		}
	}
	var resources []*resource
	for _, s := range t.stacks {
		if s.passedOver {
			continue
		}
		s.checkTransforms()
		s.offerAssets()
		s.removeTheRest()
		resources = append(resources, s.active()...)
	}
	slices.SortStableFunc(resources, func(a, b *resource) int { return a.model.rank - b.model.rank })
	for _, r := range resources {
		r.translate()
	}
	for _, r := range resources {
		if r.model.kind == edit.ManagedPolicy && r.identify().doubt == "" {
			r.From(r.prefix+r.id, false)
			attachToRoles(r)
		}
	}
	if t.exceeded() {
		return fmt.Errorf("stack %s: %w", a.Stacks[0].Name, errExpansion)
	}
	return nil
}

func (t *translation) addStack(given Stack, place edit.Place) *stack {
	s := &stack{
		Stack: given, translation: t, place: place, values: map[*input.Node]*input.Node{}, resources: map[string]*resource{},
		parameters: byKey(given.section("Parameters")), conditions: byKey(given.section("Conditions")),
	}
	s.serverless = expandServerless(given.Template, s.withIncludes)
	for _, m := range s.serverless.resources {
		r := &resource{stack: s, id: m.Key, typ: member(m.Value, "Type").Str(), declared: m.Value}
		if r.model = modelOf(r.typ); s.resources[r.id] == nil {
			s.resources[r.id], s.order = r, append(s.order, r)
		}
	}
	t.stacks = append(t.stacks, s)
	return s
}

func byKey(n *input.Node) map[string]*input.Node {
	values := map[string]*input.Node{}
	for _, m := range n.Fields() {
		values[m.Key] = m.Value
	}
	return values
}

// active returns the resources of these types, or of any, that the stack will or may hold.
func (s *stack) active(types ...string) []*resource {
	return slices.DeleteFunc(slices.Clone(s.order), func(r *resource) bool {
		return len(types) > 0 && !slices.Contains(types, r.typ) || r.exists() == isFalse
	})
}

func (s *stack) checkTransforms() {
	s.From("stack "+s.Name, false)
	for _, transform := range s.section("Transform").List() {
		name := cmp.Or(transform.Str(), transform.Get("Name").Str())
		if !glob.Any([]string{"AWS::Serverless-*", "AWS::LanguageExtensions", "AWS::SecretsManager-*", "AWS::CodeDeployBlueGreen"}, name) {
			s.Unknownf("the macro %s may rewrite any of it", name)
		}
	}
}

// reference evaluates a Ref, or a Fn::GetAtt written as "Resource.Attribute".
func (s *stack) reference(name string) *input.Node {
	switch name {
	case "AWS::NoValue":
		return nil
	case "AWS::AccountId":
		return input.NewString(s.place.Account)
	case "AWS::Region":
		return input.NewString(s.place.Region)
	case "AWS::Partition":
		return input.NewString(s.Partition())
	case "AWS::StackName":
		return input.NewString(s.Name)
	case "AWS::StackId":
		return input.NewString(s.id())
	case "AWS::URLSuffix":
		return input.NewString(cmp.Or(map[string]string{"aws-cn": "amazonaws.com.cn", "aws-eusc": "amazonaws.eu"}[s.Partition()], "amazonaws.com"))
	}
	if declared := s.parameters[name]; declared != nil {
		return s.once(declared, func() *input.Node { return s.parameter(name, declared) })
	}
	id, attribute, _ := strings.Cut(cmp.Or(s.serverless.references[name], name), ".")
	r := s.resources[id]
	if r == nil {
		return input.NewString(cmp.Or(edit.FirstMark(name), edit.UnknownValue("the undeclared "+name)))
	}
	s.referenced = append(s.referenced, r)
	return r.attribute(attribute)
}

// id is in the tags of what a deployed stack holds. Otherwise it has a UUID's five parts, since names are cut from it.
func (s *stack) id() string {
	if s.knownID == "" {
		of := "stack id "
		if i := slices.Index(s.stacks, s); i > 0 {
			of = fmt.Sprintf("stack %d id ", i+1)
		}
		parts := lists.Map(strings.Fields("1 2 3 4 5"), func(n string) string { return edit.GeneratedValue(of + n) })
		start := s.arn("cloudformation", "stack/"+s.Name+"/")
		s.knownID = start + strings.Join(parts, "-")
		for _, fact := range s.Scan().Facts {
			if id := fact.Tags["aws:cloudformation:stack-id"]; strings.HasPrefix(id, start) {
				s.knownID = id
			}
		}
	}
	return s.knownID
}

func (s *stack) arn(service, resource string) string {
	return arn.ARN{Partition: s.Partition(), Service: service, Region: s.place.Region, Account: s.place.Account, Resource: resource}.String()
}

// importValue finds what another stack of the app exports.
func (s *stack) importValue(name string) *input.Node {
	for _, other := range s.stacks {
		for _, output := range other.section("Outputs").Fields() {
			exported := output.Value.Get("Export").Get("Name")
			if s.spend(valueCost) && other != s && other.place == s.place && exported != nil &&
				other.once(exported, func() *input.Node { return other.evaluate(exported) }).Str() == name {
				return other.output(output.Value)
			}
		}
	}
	return unknownf("the import %s", name)
}

func (s *stack) output(declared *input.Node) *input.Node {
	return s.once(declared, func() *input.Node { return s.evaluate(declared.Get("Value")) })
}

// offerAssets lets edits read the files that the CDK uploads, such as tools' schemas. An asset's key is its file's name.
func (s *stack) offerAssets() {
	if s.Files == nil {
		return
	}
	assets, _ := fs.Glob(s.Files, "asset.*.*")
	for _, file := range assets {
		s.Objects[strings.TrimPrefix(file, "asset.")] = func() []byte {
			content, _ := readFile(s.Files, file, definition.MaxSize) // an empty schema is reported
			return content
		}
	}
}
