package eval

import (
	"maps"
	"path"
	"slices"
	"strings"

	"agentcrawler/internal/lib/input"
)

// IsPython reports whether a file's name is that of Python source or a notebook.
func IsPython(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".py" || extension == ".ipynb"
}

// Load walks the top level of a file, once, and returns it as a module.
func (in *Interpreter) Load(name string) *Value {
	if module := in.modules[name]; module != nil {
		return module
	}
	f := &file{path: name, script: !IsPython(name) && !strings.HasSuffix(name, "/")}
	f.relevant = in.files.Relevant(name)
	s := &scope{vars: map[string]*Value{}, file: f}
	module := &Value{Kind: Module, file: f, Line: 1, details: &details{scope: s}}
	if in.modules[name] = module; f.script {
		s.vars["exports"], s.vars["module"] = in.newValue(Dict, "", nil), in.newValue(Dict, "", nil)
		s.vars["module"].set("exports", s.vars["exports"])
	}
	if in.Exhausted() {
		return module
	}
	body := in.files.Parse(name)
	in.noteCalls(body)
	stack, branches := in.stack, in.branches
	in.stack, in.branches = nil, 0
	in.eval(s, body)
	in.stack, in.branches = stack, branches
	return module
}

func (in *Interpreter) importModule(from *file, name string) *Value {
	found := in.files.Resolve(from.path, name)
	if found == "" {
		return in.foreignModule(name)
	}
	if dataFile, _ := in.files.Data(from.path, found); dataFile != "" {
		data := in.ReadFile(in.text(found))
		if slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(found)) {
			return in.ParseData(data)
		}
		return data
	}
	module := in.Load(found)
	module.Name = name
	if exported := module.scope.vars["module"].Get("exports"); from.script && exported != nil && !exported.Is(Dict) {
		return exported
	}
	return module
}

// export returns what a module gives under a name.
func (in *Interpreter) export(module *Value, name string) *Value {
	s := module.scope
	if s.file.script {
		if v := s.vars["module"].Get("exports").Get(name); v != nil {
			return v
		}
	}
	if v := s.vars[name]; v != nil {
		return v
	}
	if !s.file.script && (path.Base(s.file.path) == "__init__.py" || strings.HasSuffix(s.file.path, "/")) {
		folder := strings.TrimSuffix(s.file.path, "__init__.py")
		if found := in.files.Resolve(path.Join(folder, "__init__.py"), "."+name); found != "" {
			return in.Load(found)
		}
	}
	if v := in.starred(s, name, 0); v != nil {
		return v
	}
	if lazy := s.vars["__getattr__"]; lazy.Is(Func) {
		return in.Apply(lazy, in.text(name))
	}
	if name == "default" {
		return module
	}
	// A folder of the program can share its name with an installed package.
	return in.newValue(Unknown, name, in.foreignModule(module.Name))
}

func (in *Interpreter) foreignModule(name string) *Value {
	if key := (Import{name, in.file.script}); in.Imports[key] == "" {
		in.Imports[key] = in.file.path
	}
	return in.newValue(Package, name, nil)
}

// Reopen works a foreign value out again, in case Files now resolves the module that it came from. It returns nil if
// the value stays foreign.
func (in *Interpreter) Reopen(v *Value) *Value {
	links := slices.Collect(v.Chain())
	if len(links) == 0 || !links[len(links)-1].Is(Package) || !in.spend(len(links)) {
		return nil
	}
	var known *Value
	for _, link := range slices.Backward(links) {
		switch in.file, in.line = link.file, link.Line; link.Kind {
		case Package:
			if in.files.Resolve(link.file.path, link.Name) == "" {
				return nil
			}
			known = in.importModule(link.file, link.Name)
		case Call:
			known = in.call(known, &Value{Kind: Call, Items: link.Items, details: link.details})
		default:
			known = in.member(known, link.Name)
		}
	}
	if known.Is(Unknown) || known.Origin() == v.Origin() {
		return nil
	}
	return known
}

// TextAt returns a text as if it were written where a value is.
func (in *Interpreter) TextAt(text string, at *Value) *Value {
	in.file, in.line = at.file, at.Line
	return in.text(text)
}

// starred looks for a name in the modules that a scope imports everything from. A foreign one is taken to have any
// name that starts with a capital.
func (in *Interpreter) starred(s *scope, name string, depth int) *Value {
	const maxStars = 8
	if depth > maxStars || !in.spend(len(s.stars)) {
		return nil
	}
	for _, module := range s.stars {
		if !module.Is(Module) {
			continue
		}
		if v := module.scope.vars[name]; v != nil {
			return v
		}
		if v := in.starred(module.scope, name, depth+1); v != nil {
			return v
		}
	}
	for _, module := range s.stars {
		if module.Is(Package) && name != "" && 'A' <= name[0] && name[0] <= 'Z' {
			return in.newValue(Unknown, name, module)
		}
	}
	return nil
}

// Exports returns a module's variables as a dict, by name.
func (in *Interpreter) Exports(module *Value) *Value {
	dict := in.newValue(Dict, "", nil)
	for _, from := range append([]*Value{module}, module.scope.stars...) {
		if !from.Is(Module) || !in.spend(len(from.scope.vars)) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(from.scope.vars)) {
			if name != "module" && name != "exports" {
				in.put(dict, name, from.scope.vars[name])
			}
		}
	}
	return dict
}

// ReadFile returns the text of the program's file at a path. A path that starts with something unknown, such as the
// module's folder, is known by its end.
func (in *Interpreter) ReadFile(paths *Value) *Value {
	return in.forEach(paths, func(name *Value) *Value {
		pieces := in.Pieces(name)
		in.spend(len(Join(pieces)) / 32)
		for i, p := range slices.Backward(pieces) {
			if p.Hole {
				pieces = pieces[i+1:]
				break
			}
		}
		if len(pieces) == 0 || !in.spend(100) {
			return in.unknown("a file")
		}
		found, text := in.files.Data(in.file.path, Join(pieces))
		if found == "" {
			found, text = in.files.Data(pieces[len(pieces)-1].File(), Join(pieces))
		}
		if found == "" {
			return in.unknown(path.Base(Join(pieces)))
		}
		f := &file{path: found}
		v := in.fromPieces([]Piece{{Text: text, file: f, Line: 1}})
		v.file = f
		return v
	})
}

// ParseData reads a text as JSON or YAML. It returns nil for a value that is no text.
func (in *Interpreter) ParseData(text *Value) *Value {
	if !text.Is(Text) {
		return nil
	}
	in.spend(text.size / 128)
	content := text.Whole()
	if parsed := in.data[content]; parsed != nil {
		return parsed
	}
	const perByte = 16 // what a tree takes
	if in.hold(len(content) * perByte); content == "" || !in.spend(len(content)) {
		return in.unknown("data")
	}
	root, err := input.Parse([]byte(content))
	if err != nil {
		return in.unknown("data")
	}
	file, line := in.file, in.line
	in.file = text.Pieces[0].file
	in.data[content] = in.fromData(root, text.Pieces[0].Line-1)
	in.file, in.line = file, line
	return in.data[content]
}

func (in *Interpreter) fromData(n *input.Node, linesBefore int32) *Value {
	in.line = linesBefore + int32(n.Line)
	switch {
	case !in.spend(1):
		return nothing
	case n.Kind == input.String:
		return in.text(n.Text)
	case n.Kind == input.Null:
		return in.newValue(Literal, "null", nil)
	case n.Kind == input.List:
		list := in.newValue(List, "", nil)
		for _, item := range n.Items {
			in.extend(list, in.fromData(item, linesBefore))
		}
		return list
	case n.Kind == input.Object:
		dict := in.newValue(Dict, "", nil)
		for _, m := range n.Members {
			in.put(dict, m.Key, in.fromData(m.Value, linesBefore))
		}
		return dict
	}
	return in.newValue(Literal, n.Text, nil)
}
