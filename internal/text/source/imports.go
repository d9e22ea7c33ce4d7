package source

import (
	"path"
	"slices"
	"strings"

	"agentcrawler/internal/text/source/eval"
)

// maxName bounds the name of a module or file that code asks for.
const maxName = 512

// searchPath lists the folders in which a file's imports may start, nearest first.
func (f *files) searchPath(from string) []string {
	var dirs []string
	for dir := path.Dir(from); ; dir = path.Dir(dir) {
		if dirs = append(dirs, dir); f.isFolder(path.Join(dir, "src")) {
			dirs = append(dirs, path.Join(dir, "src"))
		}
		if dir == "." || dir == "/" {
			return append(dirs, f.Roots...)
		}
	}
}

// Resolve returns the program's own file that an import names.
func (f *files) Resolve(from, module string) string {
	if module == "" || len(module) > maxName {
		return ""
	}
	key := [2]string{from, module}
	found, done := f.resolved[key]
	switch {
	case !done && len(f.resolved) >= maxImports:
		f.tooManyImports = true
		return ""
	case done && (found != "" || !f.inLibraries):
	case eval.IsPython(from):
		found = f.resolvePython(from, module)
	default:
		found = f.resolveScript(from, module)
	}
	f.resolved[key] = found
	return found
}

func (f *files) resolvePython(from, module string) string {
	name := strings.TrimLeft(module, ".")
	top, _, _ := strings.Cut(name, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		return f.pythonModule(path.Join(path.Dir(from), strings.Repeat("../", dots-1), relative))
	}
	if isKnownLibrary(top) {
		return ""
	}
	// A folder without __init__.py, or a name inside a package, counts only if there is nothing better.
	fallback := ""
	for _, dir := range f.searchPath(from) {
		found := f.pythonModule(path.Join(dir, relative))
		switch {
		case found == "" || found == from:
		case f.isLibrary(dir, top) && (!f.inLibraries || frameworkOf(name, false) != nil):
		case f.isFile(path.Join(dir, "__init__.py")) && frameworkOf(name, false) != nil:
		case IsSource(found) && !f.isFile(path.Join(dir, "__init__.py")):
			return found
		case fallback == "" || IsSource(found) && !IsSource(fallback):
			fallback = found
		}
	}
	// The folder that was given may itself be the package.
	if _, inner, nested := strings.Cut(relative, "/"); fallback == "" && nested && frameworkOf(name, false) == nil &&
		!f.isFolder(top) && IsSource(f.pythonModule(inner)) && f.pythonModule(inner) != from {
		return f.pythonModule(inner)
	}
	return fallback
}

func (f *files) pythonModule(name string) string {
	for _, file := range []string{path.Join(name, "__init__.py"), name + ".py"} {
		if f.isFile(file) {
			return file
		}
	}
	if f.isFolder(name) {
		return name + "/"
	}
	return ""
}

func (f *files) resolveScript(from, module string) string {
	module, _, _ = strings.Cut(module, "?")
	if strings.HasPrefix(module, ".") {
		return f.scriptModule(path.Join(path.Dir(from), module))
	}
	if frameworkOf(module, true) != nil {
		return ""
	}
	// Aliases are not read from tsconfig.json: nearly all of them stand for a folder above the file.
	name := strings.TrimLeft(module, "@~#$/")
	if name == module && !strings.Contains(name, "/") {
		return ""
	}
	_, unscoped, _ := strings.Cut(name, "/")
	for _, name := range []string{name, strings.TrimPrefix(name, "opt/"), "packages/" + unscoped, "packages/" + unscoped + "/src"} {
		for _, dir := range f.searchPath(from) {
			if found := f.scriptModule(path.Join(dir, name)); found != "" && found != from {
				return found
			}
		}
	}
	return ""
}

func (f *files) scriptModule(name string) string {
	if f.isFile(name) && (IsSource(name) || slices.Contains(dataExtensions, extension(name))) {
		return name
	}
	stem := name
	if IsSource(name) { // TypeScript names the file that it will compile to
		stem = strings.TrimSuffix(name, path.Ext(name))
	}
	for _, stem := range []string{stem, path.Join(name, "index")} {
		for _, extension := range scriptExtensions {
			if f.isFile(stem + extension) {
				return stem + extension
			}
		}
	}
	return ""
}
