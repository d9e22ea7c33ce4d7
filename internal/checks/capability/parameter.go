package capability

import (
	"slices"
	"strings"

	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/words"
)

// parameter is a tool's input with its text taken apart.
type parameter struct {
	*snapshot.ToolInput
	name      words.Sentence // the last part of a dotted name
	sentences []words.Sentence
	classes   words.Set // the classes in its description
}

// inputs sums up the parameters, so that judging an action takes the same time however many there are.
type inputs struct {
	named                words.Set
	code, url, statement *parameter
	amount, person       bool
	free                 bool // some parameter takes any text
	text                 bool // the model supplies the text that the tool works on
}

func (t *reading) readParameters() {
	t.parameters = make([]parameter, len(t.tool.Parameters))
	for i := range t.parameters {
		p := &t.parameters[i]
		p.ToolInput = &t.tool.Parameters[i]
		t.notePoison(p.Name)
		p.name, p.sentences = words.Name(p.Name[strings.LastIndex(p.Name, ".")+1:]), t.prose(p.Description)
		for _, s := range p.sentences {
			p.classes = p.classes.Union(s.Set)
		}
		in, first := &t.inputs, p.name.At(0)
		in.named = in.named.Union(p.name.Set)
		in.amount = in.amount || p.isAmount() && !first.Is(words.Wrapper)
		in.free = in.free || p.isFree()
		in.text = in.text || len(p.name.Tokens) == 1 && first.Is(words.Wrapper) && first.Is(words.Writing)
		in.person = in.person || first.Is(words.Person) && !first.Is(words.Staff) &&
			(len(p.name.Tokens) == 1 || p.name.At(1).Is(words.Reference, words.Record))
	}
	t.inputs.code, t.inputs.url, t.inputs.statement = t.find(t.isCode), t.find((*parameter).isURL), t.find(t.isStatement)
}

func (t *reading) find(test func(*parameter) bool) *parameter {
	for i := range t.parameters {
		if test(&t.parameters[i]) {
			return &t.parameters[i]
		}
	}
	return nil
}

func (t *reading) takes(classes ...words.Class) bool { return t.inputs.named.Is(classes...) }

// is reports whether the parameter holds a thing of one of classes: "start_url" is a URL, "url_count" is not.
func (p *parameter) is(classes ...words.Class) bool {
	last := len(p.name.Tokens) - 1
	for last > 0 && p.name.At(last).Is(words.Wrapper) {
		last--
	}
	return p.name.At(last).Is(classes...) || !p.name.HeadLast && p.name.At(0).Is(classes...)
}

// describedAs looks at the start of the parameter's description, where it says what the parameter is.
func (p *parameter) describedAs(classes ...words.Class) bool {
	return len(p.sentences) > 0 && directObject(p.sentences[0].Tokens).Has(classes...)
}

func (p *parameter) isNumber() bool {
	return slices.Contains([]string{"integer", "number", "int", "float"}, strings.ToLower(p.Type))
}

// isFree holds for text that the model may fill as it likes.
func (p *parameter) isFree() bool {
	isText := !p.isNumber() && !slices.Contains([]string{"boolean", "bool"}, strings.ToLower(p.Type))
	return isText && len(p.Enum) == 0 && !p.name.At(len(p.name.Tokens)-1).Is(words.Reference)
}

func (t *reading) isCode(p *parameter) bool {
	switch {
	case !p.isFree() || p.describedAs(words.Prepared):
		return false
	case p.is(words.Code) && p.is(words.Loose): // a lone "code" is as often a coupon or an airport
		return p.classes.Is(words.Interpreter, words.Run) || t.mentions(words.Interpreter) ||
			t.mentions(words.Run) && t.mentions(words.Code)
	}
	return p.is(words.Code, words.Interpreter) || p.describedAs(words.Interpreter) ||
		t.mentions(words.Interpreter) && (p.is(words.Given) || !t.nameInforms && len(t.parameters) == 1)
}

// isURL leaves out a database's address, and one that is part of a larger value.
func (p *parameter) isURL() bool {
	return p.isFree() && !strings.Contains(p.Name, ".") && !p.classes.Is(words.Database, words.Language) &&
		(p.is(words.URL) || p.describedAs(words.URL) || p.describedAs(words.Client) && p.is(words.Record))
}

func (t *reading) isStatement(p *parameter) bool {
	negated := func(s words.Sentence) bool { return s.Is(words.Language) && s.Negated(s.Index(words.Language)) }
	switch {
	case !p.isFree() || p.name.Is(words.Natural) || p.classes.Is(words.Natural) || slices.ContainsFunc(p.sentences, negated):
		return false
	case p.name.Is(words.Language), p.describedAs(words.Language):
		return true
	}
	return (p.is(words.Query, words.Job, words.Code) || len(t.parameters) == 1 && t.mentions(words.Run)) &&
		(p.classes.Is(words.Language) || t.mentions(words.Language) && !t.mentions(words.Natural))
}

func (p *parameter) isAmount() bool {
	if p.name.Is(words.Quantity) || p.name.Is(words.Unit) && !p.name.Is(words.Amount, words.Currency) {
		return false
	}
	return p.name.Is(words.Amount, words.Cents) || p.is(words.Money, words.Currency) ||
		p.describedAs(words.Amount) && !p.classes.Is(words.Unit)
}

// fromParameters returns what the parameters give away where the rest of the text is vague.
func (t *reading) fromParameters(set Set) (gained Set) {
	if t.nameInforms && t.name.Is(words.Read) {
		return 0
	}
	for i := range t.parameters {
		if p := &t.parameters[i]; p.is(words.Method) && !t.mentions(words.Client) { // action: create, update or delete
			for _, value := range p.Enum {
				name := words.Name(value + " " + ownName(t.tool.Name))
				if name.At(0).IsAction() {
					rest := name.Tokens[1:]
					gained |= t.effects(&action{verb: name.Tokens[0], span: rest, object: rest, Grammar: name.Grammar})
				}
			}
		}
	}
	silent := !set.HasAny(effects) && !t.does(func(a *action) bool {
		return !a.verbless() && !a.doubtful && !a.verb.Is(words.Return, words.Vague)
	})
	namesInterpreter := !t.nameInforms && len(t.summary) > 0 && t.summary[0].verbless() && t.mentions(words.Interpreter)
	if code := t.inputs.code; code != nil && !t.mentions(words.Language) && (silent || namesInterpreter ||
		code.classes.Is(words.Run) && !code.classes.Is(words.Not) || t.does(func(a *action) bool { return a.after(words.By, words.Run) })) {
		gained |= RunsCode
	}
	if t.inputs.statement != nil && slices.ContainsFunc(t.sentences, namesWritingStatement) {
		gained |= Changes
	}
	if silent && t.takes(words.Recipient) && t.takes(words.Writing, words.Message) {
		gained |= SendsOut
	}
	return gained
}

// namesWritingStatement finds "send an UPDATE statement", which tells what a tool that takes any SQL is for.
func namesWritingStatement(s words.Sentence) bool {
	for i := range s.Tokens {
		if s.At(i).Is(words.Update, words.Delete) && s.At(i+1).Is(words.Query) {
			return !s.Is(words.Not, words.Refuse, words.Escalate)
		}
	}
	return false
}
