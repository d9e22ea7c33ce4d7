// Package definition reads what defines an agent, its prompt and its tool schemas, in the formats that AWS, MCP and
// OpenAPI use. Every text is masked on the way in. It reads only the text that it is given: no reference is fetched.
//
// It also says what a setting of an agent, a gateway or a door means as a fact. A scan reads the setting from AWS's
// answer and whatif from a template, and both ask here: were they to differ, a deploy would look like a change.
package definition

import (
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/secrets"
)

// Tools reads an OpenAPI or Swagger document, a Smithy model, a function schema, or an MCP or gateway tool list.
// A text that is none of these is an error, never an empty list.
func Tools(text []byte) ([]snapshot.Tool, error) {
	root, err := input.Parse(text)
	if err != nil {
		return nil, err
	}
	r := newReader()
	if err := r.document(root); err != nil {
		return nil, err
	}
	if !r.sawTools {
		return nil, problem(root, "not a tool schema: expected OpenAPI, Smithy, a function schema or a list of tools")
	}
	if len(r.unread) > 0 {
		return nil, problem(root, "%s", r.unread[0])
	}
	return r.tools, nil
}

// Inputs lists the parameters that a JSON Schema describes. An empty text has none.
func Inputs(jsonSchema []byte) ([]snapshot.ToolInput, error) { return InputsOf("", jsonSchema) }

// InputsOf is Inputs for the schema of one parameter, which comes first.
func InputsOf(name string, jsonSchema []byte) ([]snapshot.ToolInput, error) {
	if len(jsonSchema) == 0 {
		return nil, nil
	}
	root, err := input.Parse(jsonSchema)
	if err != nil {
		return nil, err
	}
	if !root.Absent() && !is(root, input.Object) {
		return nil, problem(root, "a JSON Schema must be an object")
	}
	inputs, err := newReader().newWalk(root, field{name: name, schema: root}).run()
	return MaskTool(snapshot.Tool{Parameters: inputs}).Parameters, err
}

// MaskTool returns a copy of tool with the secrets in its text masked.
func MaskTool(tool snapshot.Tool) snapshot.Tool {
	tool.Name, tool.Description, tool.Path = secrets.Masked(tool.Name), secrets.Masked(tool.Description), secrets.Masked(tool.Path)
	tool.Parameters = slices.Clone(tool.Parameters)
	for i := range tool.Parameters {
		p := &tool.Parameters[i]
		p.Name, p.Type, p.Description = secrets.Masked(p.Name), secrets.Masked(p.Type), secrets.Masked(p.Description)
		p.Enum = slices.Clone(p.Enum)
		for j, value := range p.Enum {
			p.Enum[j], _ = secrets.MaskNamed(p.Name, value)
		}
	}
	return tool
}

var signatures = map[string]snapshot.Builtin{
	"amazon.userinput":       snapshot.UserInput,
	"amazon.codeinterpreter": snapshot.CodeInterpreter,
	"anthropic.bash":         snapshot.Shell,
	"anthropic.computer":     snapshot.Computer,
	"anthropic.texteditor":   snapshot.FileEditor,
}

// Builtin returns the tool for a built-in action group's signature, such as AMAZON.CodeInterpreter.
func Builtin(signature string) (snapshot.Tool, bool) {
	builtin, ok := signatures[strings.ToLower(signature)]
	if !ok {
		return snapshot.Tool{}, false
	}
	return snapshot.Tool{Name: signature, Builtin: builtin}, true
}

// NewPrompt masks an instruction and its overridden templates, and notes where each secret stood.
func NewPrompt(instruction string, overrides ...snapshot.Document) snapshot.Prompt {
	var prompt snapshot.Prompt
	take := func(place, text string) string {
		masked, found := secrets.Mask(text)
		line, counted := 1, 0
		for _, secret := range found {
			if offset := min(secret.Offset, len(text)); offset > counted {
				line, counted = line+strings.Count(text[counted:offset], "\n"), offset
			}
			prompt.Secrets = append(prompt.Secrets, snapshot.FoundSecret{
				Kind: secret.Kind, Location: fmt.Sprintf("%s, line %d", place, line), Masked: secret.Masked,
			})
		}
		return masked
	}
	prompt.Instruction = take("instruction", instruction)
	byName := func(a, b snapshot.Document) int { return strings.Compare(a.Name, b.Name) }
	for _, override := range slices.SortedStableFunc(slices.Values(overrides), byName) {
		override.Name = secrets.Masked(override.Name)
		override.Text = take("template "+override.Name, override.Text)
		prompt.Overrides = append(prompt.Overrides, override)
	}
	prompt.Digest = prompt.MaskedDigest()
	return prompt
}

// problem is an error at a node. What it quotes from the document is masked.
func problem(at *input.Node, format string, args ...any) error {
	return at.Errorf("%s", secrets.Masked(fmt.Sprintf(format, args...)))
}

func is(n *input.Node, kind input.Kind) bool { return n != nil && n.Kind == kind }

// first returns the value of the first of keys that n has.
func first(n *input.Node, keys ...string) *input.Node {
	for _, key := range keys {
		if value := n.Get(key); !value.Absent() {
			return value
		}
	}
	return nil
}

// flag reads a switch however it is spelled. Nil means absent or not a switch.
func flag(n *input.Node) *bool {
	switch strings.ToLower(strings.TrimSpace(n.Str())) {
	case "true", "enabled", "yes", "on", "1":
		return new(true)
	case "false", "disabled", "no", "off", "0":
		return new(false)
	}
	return nil
}

func isOn(n *input.Node) bool {
	value := flag(n)
	return value != nil && *value
}

func isOff(n *input.Node) bool {
	value := flag(n)
	return value != nil && !*value
}
