package edit

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/glob"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
)

// A reader writes a mark into a text where it does not know a part of it. The rest of the text stays of use.
var (
	unknownMark   = regexp.MustCompile(`⟦[^⟦⟧]*⟧`)
	generatedMark = regexp.MustCompile(`⟨[^⟨⟩]*⟩`)
	anyMark       = regexp.MustCompile(`⟦[^⟦⟧]*⟧|⟨[^⟨⟩]*⟩`)
	// notInMark keeps a mark from changing how an ARN, a pattern or a JSON string around it is read.
	notInMark  = regexp.MustCompile(`[^\w ,.'()-]+`)
	innerMarks = strings.NewReplacer("⟦", "(", "⟧", ")", "⟨", "(", "⟩", ")")
)

// UnknownValue stands for text that could be anything. what completes "it depends on".
func UnknownValue(what string) string { return "⟦" + markText(what) + "⟧" }

// UnknownSecret is UnknownValue for text that its source keeps secret.
func UnknownSecret(source string) string { return secretMark + markText(source) + "⟧" }

const secretMark = "⟦a secret from "

// GeneratedValue stands for a name or id that AWS makes up for something that a scan does not list.
func GeneratedValue(of string) string { return "⟨" + markText(of) + "⟩" }

func markText(text string) string {
	return display.Cut(notInMark.ReplaceAllString(innerMarks.Replace(text), " "), 200)
}

// FirstUnknown returns the first UnknownValue in a text, or "".
func FirstUnknown(text string) string { return unknownMark.FindString(text) }

// FirstMark returns the first UnknownValue or GeneratedValue in a text, or "".
func FirstMark(text string) string { return anyMark.FindString(text) }

// Conceal returns an UnknownValue for a value that must never be shown. Only policies are judged by the value itself.
func (l *List) Conceal(what, value string) string {
	mark := UnknownValue(what)
	if _, taken := l.concealed[mark]; taken {
		mark = UnknownValue(fmt.Sprintf("%s, value %d", what, len(l.concealed)))
	}
	l.concealed[mark] = value
	return mark
}

// Reveal puts concealed values back into a text. The result must not be shown.
func (l *List) Reveal(text string) string {
	return unknownMark.ReplaceAllStringFunc(text, func(mark string) string { return cmp.Or(l.concealed[mark], mark) })
}

// Known reports whether a value holds no mark, and adds an Unknown for each that it does hold.
func (l *List) Known(what string, value *input.Node) bool {
	return l.KnownText(what, string(value.JSON()))
}

// KnownText is Known for a text. The name of a thing that the input makes is known, whatever it turns out to be.
func (l *List) KnownText(what, text string) bool {
	for _, name := range l.markedNames {
		text = strings.ReplaceAll(text, name, "")
	}
	marks := anyMark.FindAllString(text, -1)
	for _, mark := range lists.Set(marks) {
		cause := strings.Trim(mark, "⟦⟧⟨⟩")
		if FirstUnknown(mark) == "" {
			cause = "the id that AWS gives " + cause
		}
		l.Unknownf("%s depends on %s, which is not known", what, cause)
	}
	return len(marks) == 0
}

// Fits reports whether a text with marks could stand for a value.
func Fits(marked, value string) bool {
	return glob.Match(anyMark.ReplaceAllString(marked, "*"), value)
}

// orDeployed returns a text, or what is deployed where the text is not known and could be that.
func orDeployed(text, deployed string) string {
	if FirstMark(text) != "" && deployed != "" && Fits(text, deployed) {
		return deployed
	}
	return text
}

// setting returns a member of settings that decides a score, or the deployed value where it is unknown.
func (l *List) setting(settings *input.Node, key, deployed string) string {
	if l.Known(key, settings.Get(key)) {
		return settings.Get(key).Str()
	}
	return orDeployed(settings.Get(key).Str(), deployed)
}

// at follows a path of members. Where it meets an unknown in the place of an object, it returns that.
func at(n *input.Node, path ...string) *input.Node {
	for _, key := range path {
		if FirstMark(n.Str()) != "" {
			break
		}
		n = n.Get(key)
	}
	return n
}

func isTrue(n *input.Node) bool { return strings.EqualFold(n.Str(), "true") }
