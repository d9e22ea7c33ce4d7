package source

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/filetree"
	"agentcrawler/internal/lib/input"
	"agentcrawler/internal/text/source/eval"
	"agentcrawler/internal/text/source/syntax"
)

var (
	scriptExtensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}
	dataExtensions   = []string{
		".txt", ".md", ".prompt", ".yaml", ".yml", ".json", ".j2", ".jinja", ".jinja2", ".tmpl", ".tpl", ".xml", ".mdx",
	}
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// IsSource reports whether a file's name is that of Python, TypeScript or JavaScript source.
func IsSource(name string) bool {
	return eval.IsPython(name) || slices.Contains(scriptExtensions, extension(name))
}

// Wanted reports whether Read may open a file of this name, so that a caller who unpacks an image can drop the others.
// Of an installed package only the names matter, so an empty file can stand in for one under a *.dist-info folder.
func Wanted(name string) bool {
	folders, base := strings.Split(path.Dir(name), "/"), path.Base(name)
	if slices.Contains(folders, "node_modules") {
		return base == "package.json" && slices.ContainsFunc(frameworks, func(f framework) bool {
			return strings.HasSuffix(path.Dir(name), "node_modules/"+f.name)
		})
	}
	if strings.HasSuffix(path.Dir(name), ".dist-info") {
		return base == "RECORD" || base == "top_level.txt" || base == "METADATA"
	}
	if i := slices.IndexFunc(folders, isPackageFolder); i >= 0 && i+1 < len(folders) && isKnownLibrary(folders[i+1]) {
		return false
	}
	return IsSource(name) || slices.Contains(dataExtensions, extension(name)) || slices.Contains(manifests, base)
}

var (
	pythonLine = regexp.MustCompile(`(?m)^(?:#!.*python|from [\w.]+ import [\w(*]|import [\w.]+(?: as \w+|(?:, ?[\w.]+)*)$|` +
		`(?:async )?def \w+\(|class \w+(?:\(.*\))?:$|[\w.]+ = [\w.]+\(|[A-Z_]+ = f?")`)
	scriptLine = regexp.MustCompile(`(?m)^(?:#!.*node|import (?:.* from )?["']|\} from ["']|(?:export )?(?:const|let|var) .+ = |` +
		`(?:export )?(?:default )?(?:async )?function[ *]+\w*\(|(?:module\.)?exports(?:\.\w+)? = )`)
	foreignLine = regexp.MustCompile(`(?m)^(?:package [\w.]+;?$|#include [<"]|using [A-Z][\w.]+;$|use \w+::|<\?php|#!/)`)
	proseLine   = regexp.MustCompile("(?m)^(?:```|[-*\\d. ]*(?:(?:[\\pL']+[,:]? ){2}\\pL|\\p{Lo}{4}))")

	foreignExtensions = []string{".go", ".java", ".kt", ".cs", ".rb", ".rs", ".php", ".c", ".cpp", ".swift", ".scala", ".sh", ".pyc"}
)

// IsProgram reports whether a file's name is that of source code or of a zip.
func IsProgram(name string) bool { return IsSource(name) || filetree.IsZip(name) }

// IsCode reports whether a text whose name does not say so is source code, in any language. Such a text goes to Inline.
func IsCode(name string, text []byte) bool {
	_, isCode := sniff(name, text)
	return isCode
}

// sniff tells source code from prose in a file whose name does not. It returns the extension to read the code under, or
// "" with isCode set for a language that is not read. A text that has a sentence before its first line of code is a
// prompt with an example in it.
func sniff(name string, text []byte) (readAs string, isCode bool) {
	if slices.Contains(foreignExtensions, extension(name)) {
		return "", true
	}
	const opening = 64 << 10
	code := leadingComments.ReplaceAll(text[:min(len(text), opening)], nil)
	first := len(code)
	if prose := proseLine.FindIndex(code); prose != nil {
		first = prose[0] + 1 // a line of code may read like words
	}
	for _, language := range []struct {
		line      *regexp.Regexp
		extension string
	}{{scriptLine, ".ts"}, {pythonLine, ".py"}, {foreignLine, ""}} {
		if at := language.line.FindIndex(code); at != nil && at[0] < first {
			first, readAs, isCode = at[0], language.extension, true
		}
	}
	return readAs, isCode
}

var leadingComments = regexp.MustCompile(`\A(?:\s|#[^!].*|//.*|(?s:""".*?"""|'''.*?'''|/\*.*?\*/))*`)

// parse reads a source file in the language of its name.
func parse(name, text string, maxTokens int) (syntax.File, error) {
	switch extension(name) {
	case ".py":
		return syntax.Python(text, maxTokens)
	case ".ipynb":
		code, err := notebookCode(text)
		if err != nil {
			return syntax.File{}, err
		}
		return syntax.Python(code, maxTokens)
	case ".ts", ".mts", ".cts":
		return syntax.Script(text, false, maxTokens)
	}
	file, err := syntax.Script(text, true, maxTokens)
	if err == nil {
		dropBundledLibraries(file.Body, text)
	}
	return file, err
}

// notebookCode returns a notebook's code, each line on the line of the file that holds it.
func notebookCode(text string) (string, error) {
	root, err := input.ParseJSONString(text)
	if err != nil {
		return "", err
	}
	var code strings.Builder
	line := 1
	for _, cell := range root.Get("cells").List() {
		lines := cell.Get("source").List()
		if cell.Get("cell_type").Str() != "code" || len(lines) == 0 ||
			strings.HasPrefix(lines[0].Text, "%%") && !strings.Contains(lines[0].Text, ".py") {
			continue
		}
		for _, source := range lines {
			for ; line < source.Line; line++ {
				code.WriteByte('\n')
			}
			for written := range strings.Lines(source.Text) {
				if start := strings.TrimSpace(written); !strings.HasPrefix(start, "!") && !strings.HasPrefix(start, "%") {
					code.WriteString(strings.TrimSuffix(written, "\n"))
				}
				code.WriteByte('\n')
				line++
			}
		}
	}
	return code.String(), nil
}

var sectionComment = regexp.MustCompile(`^// (?:\S*node_modules/((?:@[^/\s]+/)?[^/\s]+)/)?\S+\.[cm]?[jt]sx?\n`)

// dropBundledLibraries turns what an unminified bundle declares for its libraries back into imports. A bundler such as
// esbuild starts each module with a comment that gives its path.
func dropBundledLibraries(body *syntax.Node, text string) {
	if !strings.Contains(text, "node_modules/") {
		return
	}
	var starts []int32
	var libraries []string
	line := int32(0)
	for written := range strings.Lines(text) {
		if line++; strings.HasPrefix(written, "// ") {
			if section := sectionComment.FindStringSubmatch(written); section != nil {
				starts, libraries = append(starts, line), append(libraries, section[1])
			}
		}
	}
	var rewrite func(statements []*syntax.Node)
	rewrite = func(statements []*syntax.Node) {
		for _, n := range statements {
			i, _ := slices.BinarySearch(starts, n.Line)
			switch {
			case n.Is(syntax.Block) && n.Line == 0:
				rewrite(n.List)
			case i == 0 || libraries[i-1] == "":
			case n.Is(syntax.Assign) && n.Text == syntax.Declare && n.A.Is(syntax.Name):
				library := &syntax.Node{Kind: syntax.Import, Text: libraries[i-1]}
				n.B = &syntax.Node{Kind: syntax.Member, Line: n.Line, A: library, Text: strings.TrimRight(n.A.Text, "0123456789")}
			default:
				*n = syntax.Node{Kind: syntax.Block}
			}
		}
	}
	rewrite(body.List)
}

// oneFile is a file system that holds one file and lists none.
type oneFile struct {
	name string
	text []byte
}

func (f oneFile) Open(name string) (fs.File, error) {
	if name != f.name {
		return nil, fs.ErrNotExist
	}
	return openText{bytes.NewReader(f.text)}, nil
}

type openText struct{ io.Reader }

func (openText) Stat() (fs.FileInfo, error) { return nil, fs.ErrInvalid }

func (openText) Close() error { return nil }
