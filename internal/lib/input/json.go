package input

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const jsonSpace = " \t\r\n"

// Cards are audited for repeated keys, and half a surrogate pair is valid JSON.
var jsonOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// ParseJSON reads one JSON value from UTF-8 text. It accepts RFC 8259 and nothing more, and its errors are of type
// *Error. The tree does not refer to text, but its strings share one copy of it.
func ParseJSON(text []byte) (*Node, error) { return ParseJSONString(string(text)) }

// ParseJSONString is ParseJSON with no copy: the tree's strings are parts of text.
func ParseJSONString(text string) (*Node, error) { return parseJSON(text, nil) }

// ParseJSONTaking is ParseJSON for a document that is too large to hold whole. It offers take each item of each list,
// with the keys that lead to the list. One that is taken stays out of the tree, and out of the count of its values.
func ParseJSONTaking(text string, take func(path []string, item *Node) bool) (*Node, error) {
	return parseJSON(text, take)
}

func parseJSON(text string, take func([]string, *Node) bool) (*Node, error) {
	r := jsonReader{tokens: jsontext.NewDecoder(strings.NewReader(text), jsonOptions...), text: text, line: 1, column: 1, take: take}
	if strings.TrimLeft(text, jsonSpace) == "" {
		return nil, r.fail("empty: expected JSON")
	}
	root := new(Node)
	if err := r.value(root, 0); err != nil {
		return nil, err
	}
	if rest := strings.TrimLeft(text[r.tokens.InputOffset():], jsonSpace); rest != "" {
		return nil, r.explain(len(text)-len(rest), "expected nothing after the JSON value")
	}
	return root, nil
}

// jsonReader builds a tree from the decoder's tokens.
type jsonReader struct {
	tokens               *jsontext.Decoder
	text                 string
	offset, line, column int // of the latest token
	values               int
	take                 func(path []string, item *Node) bool
	path                 []string // kept only for take
}

func (r *jsonReader) value(n *Node, depth int) error {
	if err := r.token(n); err != nil {
		return err
	}
	switch r.values++; {
	case r.values > maxValues:
		return r.fail(tooMany)
	case n.Kind != List && n.Kind != Object:
		return nil
	case depth == MaxDepth:
		return r.fail(tooDeep)
	}
	for r.tokens.PeekKind() != ']' && r.tokens.PeekKind() != '}' {
		read := r.member
		if n.Kind == List {
			read = r.item
		}
		if err := read(n, depth+1); err != nil {
			return err
		}
	}
	return r.token(new(Node)) // the closing bracket
}

func (r *jsonReader) item(list *Node, depth int) error {
	item, counted := new(Node), r.values
	err := r.value(item, depth)
	if err == nil && r.take != nil && r.take(r.path, item) {
		r.values = counted
	} else {
		list.Items = append(list.Items, item)
	}
	return err
}

func (r *jsonReader) member(object *Node, depth int) error {
	var key Node
	if err := r.token(&key); err != nil {
		return err
	}
	value := new(Node)
	object.Members = append(object.Members, Member{key.Text, value, key.Line, key.Column})
	if r.take != nil {
		r.path = append(r.path, key.Text)
		defer func() { r.path = r.path[:len(r.path)-1] }()
	}
	return r.value(value, depth)
}

// token fills in n's kind, text and place from the next token.
func (r *jsonReader) token(n *Node) error {
	start := r.tokens.InputOffset()
	token, err := r.tokens.ReadToken()
	if err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
			return r.explain(int(syntax.ByteOffset), "not valid JSON: "+syntax.Err.Error())
		}
		return r.explain(len(r.text), "the JSON ends too soon")
	}
	end := int(r.tokens.InputOffset())
	written := strings.TrimLeft(r.text[start:end], jsonSpace+",:")
	r.moveTo(end - len(written))
	n.Line, n.Column = r.line, r.column
	switch token.Kind() {
	case '"':
		if n.Kind, n.Text = String, written[1:len(written)-1]; strings.Contains(written, `\`) {
			n.Text = token.String()
		}
	case '0':
		n.Kind, n.Text = Number, written
	case 't', 'f':
		n.Kind, n.Text = Bool, written
	case '[':
		n.Kind = List
	case '{':
		n.Kind = Object
	}
	return nil
}

// moveTo counts on from the latest token, so that a document on one line takes linear time.
func (r *jsonReader) moveTo(offset int) {
	for ; r.offset < offset; r.offset++ {
		if c := r.text[r.offset]; c == '\n' {
			r.line, r.column = r.line+1, 1
		} else if utf8.RuneStart(c) {
			r.column++
		}
	}
}

func (r *jsonReader) fail(cause string) error {
	return &Error{Line: r.line, Column: r.column, Cause: cause}
}

// explain names the usual slips of hand-written JSON, going by the text at offset. For others it gives cause.
func (r *jsonReader) explain(offset int, cause string) error {
	r.moveTo(offset)
	rest := r.text[offset:]
	switch next, _ := utf8.DecodeRuneInString(rest); {
	case next == ',' && strings.IndexAny(strings.TrimLeft(rest[1:], jsonSpace), "]}") == 0:
		cause = "trailing comma: JSON allows none before ] or }"
	case next == '#' || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		cause = "JSON does not allow comments"
	case strings.ContainsRune("“”„‘’", next):
		cause = `smart quotes: JSON needs straight double quotes (")`
	case next == '\'':
		cause = `single quotes: JSON needs double quotes (")`
	case strings.ContainsRune("\u00a0\u202f\u3000\u200b\ufeff", next):
		cause = "a no-break or invisible space: JSON needs a plain one"
	case '0' <= next && next <= '9' && strings.HasSuffix(r.text[:offset], "0"):
		cause = "a JSON number cannot start with 0: put it in double quotes"
	case strings.HasPrefix(rest, codeFence):
		cause = fencedText
	case strings.HasPrefix(rest, "NaN") || strings.HasPrefix(rest, "Infinity"):
		cause = "JSON does not allow NaN or Infinity"
	case next == '<' && r.values == 0:
		cause = "expected JSON, found HTML or XML"
	}
	return r.fail(cause)
}
