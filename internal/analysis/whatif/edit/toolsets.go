package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/definition"
	"agentcrawler/internal/text/secrets"
)

// toolsetReader turns the settings of an action group, a gateway's target or a harness's tool into a toolset.
type toolsetReader struct {
	*List
	snapshot.Toolset
	owner *snapshot.Meta
	was   snapshot.Toolset // the deployed one of the same name, which stands in for what is not known
}

func (l *List) newToolset(owner *snapshot.Meta, name string, deployed []snapshot.Toolset) *toolsetReader {
	r := &toolsetReader{List: l, owner: owner, Toolset: snapshot.Toolset{Name: name, Executor: snapshot.ByOutside}}
	if i := slices.IndexFunc(deployed, func(t snapshot.Toolset) bool { return t.Name == name }); i >= 0 {
		r.was = deployed[i]
	}
	return r
}

// runBy sets the executor to something that settings name by its ARN.
func (r *toolsetReader) runBy(executor snapshot.Executor, target *input.Node) {
	if r.Executor, r.Target = executor, target.Str(); !r.Known("what runs tool "+r.Name, target) {
		r.Target = orDeployed(r.Target, r.was.Target)
	}
}

// hide notes that the tools are not known.
func (r *toolsetReader) hide(format string, args ...any) {
	defer r.readingPrompt()()
	why := fmt.Sprintf(format, args...)
	r.Unknownf("the tools of %s are unknown: %s", r.Name, why)
	if r.Tools, r.Hidden = r.was.Tools, r.was.Hidden; r.was.Name == "" {
		r.Hidden = why
	}
}

// known reports whether to read a schema. With an unknown in it, the deployed tools stay if there are any.
func (r *toolsetReader) known(schema *input.Node) bool {
	defer r.readingPrompt()()
	if r.Known("the schema of "+r.Name, schema) || r.was.Name == "" {
		return true
	}
	r.Tools, r.Hidden = r.was.Tools, r.was.Hidden
	return false
}

func (r *toolsetReader) add(tool snapshot.Tool) { r.Tools = append(r.Tools, definition.MaskTool(tool)) }

// inlineSchema reads OpenAPI, Smithy or a list of tools.
func (r *toolsetReader) inlineSchema(schema *input.Node) {
	text := []byte(cmp.Or(schema.Str(), string(schema.JSON())))
	tools, err := definition.Tools(text)
	switch {
	case err != nil:
		r.hide("its schema cannot be read: %v", err)
	case r.known(input.NewString(fmt.Sprint(tools))): // a mark elsewhere, as in a server's URL, is harmless
		r.Tools = tools
	}
}

// storedSchema keeps what the scan read from the same object, unless the input brings the object with it.
func (r *toolsetReader) storedSchema(bucketAndKey string) {
	r.SchemaObject = orDeployed(arn.S3(r.Partition(), secrets.Masked(bucketAndKey)), r.was.SchemaObject)
	switch _, key, _ := strings.Cut(bucketAndKey, "/"); {
	case r.Objects[key] != nil:
		r.inlineSchema(input.NewString(string(r.Objects[key]())))
	case r.SchemaObject == r.was.SchemaObject && r.KnownText("the schema of "+r.Name, bucketAndKey):
		r.Tools, r.Hidden = r.was.Tools, r.was.Hidden
	default:
		r.hide("its schema is in S3, at %s", secrets.Masked(bucketAndKey))
	}
}

// server keeps the deployed one where the address is unknown.
func (r *toolsetReader) server(address *input.Node) {
	if !r.Known("the server of "+r.Name, address) {
		r.Executor, r.Target, r.Secrets = cmp.Or(r.was.Executor, snapshot.ByOutside), r.was.Target, r.was.Secrets
		return
	}
	definition.SetServer(&r.Toolset, address.Str(), r.owner.Region, func(id string) string {
		return cmp.Or(r.facts.Gateways.Get(r.sibling(r.owner, Gateway, id)), new(snapshot.Gateway)).ARN
	})
}

// toolsets reads a list of toolsets. Where an item is wholly unknown, it may be any deployed one, so those stay.
func (l *List) toolsets(what string, items *input.Node, deployed []snapshot.Toolset,
	read func(*input.Node) (snapshot.Toolset, bool),
) (all []snapshot.Toolset) {
	whole := true
	for _, item := range items.List() {
		if FirstMark(item.Text) != "" {
			done := l.readingPrompt()
			whole = l.KnownText(what, item.Text) && whole
			done()
		} else if toolset, enabled := read(item); enabled {
			all = append(all, toolset)
		}
	}
	for _, was := range deployed {
		if !whole && !slices.ContainsFunc(all, func(t snapshot.Toolset) bool { return t.Name == was.Name }) {
			all = append(all, was)
		}
	}
	return all
}

// references returns the ARNs that are known. If one is not, it may be any deployed one, so those stay.
func (l *List) references(what string, arns, deployed []string) []string {
	known := slices.DeleteFunc(slices.Clone(arns), func(key string) bool { return !l.KnownText(what, key) })
	if len(known) < len(arns) {
		known = append(known, deployed...)
	}
	return lists.NonEmptySet(known...)
}

// prompt keeps the deployed one where a part is unknown. A new agent is judged by the parts that are known.
func (l *List) prompt(instruction string, overrides []snapshot.Document, deployed *snapshot.Prompt) *snapshot.Prompt {
	defer l.readingPrompt()()
	if text := fmt.Sprint(instruction, overrides); !l.KnownText("its prompt", text) {
		if deployed != nil || anyMark.ReplaceAllString(instruction, "") == "" {
			return deployed
		}
	}
	return new(definition.NewPrompt(instruction, overrides...))
}
