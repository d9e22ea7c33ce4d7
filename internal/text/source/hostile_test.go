package source

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"agentcrawler/internal/text/secrets"
	"agentcrawler/internal/text/source/eval"
)

const (
	pythonAgent = "from strands import Agent\nAgent(system_prompt=p, tools=t)\n"
	scriptAgent = "import {Agent} from '@openai/agents'\nnew Agent({instructions: p, tools: t})\n"
)

var scrambles = flag.Int("scrambles", 100, "how many times each case is scrambled")

func numbered(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i, i+1)
	}
	return out.String()
}

// hostile holds programs that are built to use up time, memory or the stack, with what is to be said of each.
var hostile = []struct{ name, text, want string }{
	{"brackets.py", "x = " + strings.Repeat("[", 200_000), "nested more than 200 levels"},
	{"brackets.ts", "x = " + strings.Repeat("(", 200_000) + strings.Repeat(")", 200_000), "nested more than 200 levels"},
	{"templates.js", "x = " + strings.Repeat("`${", 100_000), "nested more than 200 levels"},
	{"fields.py", "x = " + strings.Repeat(`f"{`, 100_000), "nested more than 200 levels"},
	{"elements.jsx", "x = " + strings.Repeat("<a>", 100_000), "nested more than 200 levels"},
	{"unclosed.jsx", "x = <a b={(", "is never closed"},
	{"negations.py", "x = " + strings.Repeat("not ", 100_000) + "y", "nested more than 200 levels"},
	{"arrows.ts", "x = " + strings.Repeat("a => ", 100_000) + "y", "nested more than 200 levels"},
	{"news.ts", "x = " + strings.Repeat("new ", 100_000) + "y", "nested more than 200 levels"},
	{"ifs.ts", strings.Repeat("if (a) ", 100_000) + "y", "nested more than 200 levels"},
	{"members.py", "p = a" + strings.Repeat(".b", 100_000) + "\n" + pythonAgent, "too deep to follow"},
	{"doubling.py", "p = 'ab'\n" + strings.Repeat("p = p + p\n", 60) + pythonAgent, "a string of more than 1 MiB"},
	{"doubling.ts", "let p = 'ab'\n" + strings.Repeat("p = `${p}${p}`\n", 60) + scriptAgent, "a string of more than 1 MiB"},
	{"replacing.py", "p = 'aaaa'\n" + strings.Repeat("p = p.replace('a', p)\n", 60) + pythonAgent, "a string of more than 1 MiB"},
	{"lists.py", "t = [a]\n" + strings.Repeat("t = t + t\n", 60) + pythonAgent, "a list that is too long"},
	{"nested-lists.py", "p = t = [a]\n" + strings.Repeat("p = t = [t, t]\n", 100) + pythonAgent, "nested too deeply"},
	{"cycle.py", "t = [x]\nt.append(t)\np = {}\np['text'] = p\n" + pythonAgent, "chosen at run time"},
	{"calls.py", numbered(60, "def f%[1]d(a): return f%[2]d(a) + f%[2]d(a)\n") + "p = f0('x')\n" + pythonAgent, "built at run time"},
	{"loops.py", "l = [" + strings.Repeat("1,", 200) + "]\nt = [a " + strings.Repeat("for a in l ", 30) + "]\n" + pythonAgent, "too long or too much memory"},
	{"busy.py", "l = [" + strings.Repeat("1,", 9000) + "]\n" + strings.Repeat("t = l + []\n", 5000) + pythonAgent, "too long or too much memory"},
	{"keys.py", "p = 'ab' + x\n" + strings.Repeat("p = p + p\n", 13) + "t = {}\n" + strings.Repeat("t[p] = p\n", 50_000) + pythonAgent, "built at run time"},
	{"agents.py", "from strands import Agent\n" + strings.Repeat("Agent()\n", 1500), "more than 1000 agents"},
	{"prompts.py", "p = '" + strings.Repeat("a ", 400_000) + "'\n" + strings.Repeat(pythonAgent, 30), "past the limit of 4 MiB"},
	{"tokens.py", strings.Repeat("a,", maxTokens), "past 1000000 tokens"},
	{"large.py", strings.Repeat("#", MaxFileSize+1), "the limit is 8 MiB"},
	{"binary.py", "\x00\xff", "save it as UTF-8"},
	{"open.py", "x = 1\np = '''never closed", "line 2: a string is never closed"},
}

func TestHostileCodeIsRefused(t *testing.T) {
	for _, c := range hostile {
		t.Run(c.name, func(t *testing.T) {
			if p, _ := Inline(c.name, []byte(c.text)); !strings.Contains(describe(p), c.want) {
				t.Errorf("want %q in\n%.600s", c.want, describe(p))
			}
		})
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, c := range hostile {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = Inline(c.name, []byte(c.text))
			}
		})
	}
}

func TestOneBadFileSparesTheRest(t *testing.T) {
	fsys := tree(map[string]string{"agent.py": "p = 'You help.'\n" + pythonAgent, "deep.py": strings.Repeat("(", 999)})
	fsys["pipe.py"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	p, err := Read(fsys, Options{})
	if err != nil || len(p.Agents) != 1 || len(p.Unread) != 2 {
		t.Errorf("error %v, and\n%s", err, describe(p))
	}
}

func TestNoBreakSpacesAreSpaces(t *testing.T) {
	for name, text := range map[string]string{"a.py": "p = 'Help.'\n" + pythonAgent, "a.ts": "const p = 'Help.'\n" + scriptAgent} {
		plain, _ := Inline(name, []byte(text))
		if pasted, _ := Inline(name, []byte(strings.ReplaceAll(text, " ", "\u00a0"))); len(pasted.Agents) != 1 || describe(pasted) != describe(plain) {
			t.Errorf("%s gives\n%s", name, describe(pasted))
		}
	}
}

func TestOnlyDataFilesOfTheProgramAreRead(t *testing.T) {
	for _, name := range []string{".env", "../outside.txt", "/etc/passwd", "key.pem"} {
		fsys := tree(map[string]string{"agent.py": "p = open('" + name + "').read()\n" + pythonAgent, ".env": "text", "key.pem": "text"})
		if p, _ := Read(fsys, Options{}); p.Agents[0].Prompt != nil {
			t.Errorf("%s was read", name)
		}
	}
}

func fuzz(f *testing.F, python bool, names ...string) {
	for _, name := range cases(f) {
		archive, _, _ := loadCase(f, name)
		for _, file := range archive.Files {
			if IsSource(file.Name) && eval.IsPython(file.Name) == python {
				f.Add(file.Data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, name := range names {
			p, err := Inline(name, text)
			if errors.Is(err, errFault) {
				t.Fatal(err)
			}
			if again, _ := Inline(name, text); describe(again) != describe(p) {
				t.Errorf("two readings differ:\n%s\n%s", describe(p), describe(again))
			}
			for _, agent := range p.Agents {
				if agent.Line < 1 || agent.Prompt != nil && secrets.Masked(agent.Prompt.Instruction) != agent.Prompt.Instruction {
					t.Errorf("an agent has no line, or a secret:\n%s", describe(p))
				}
			}
		}
	})
}

func FuzzPython(f *testing.F) { fuzz(f, true, "a.py", "a.ipynb") }

func FuzzScript(f *testing.F) { fuzz(f, false, "a.ts", "a.jsx") }

// Mutating whole words reaches further into the interpreter than mutating bytes does.
func TestScrambledProgramsAreSurvived(t *testing.T) {
	word := regexp.MustCompile(`\w+|"[^"\n]*"|\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|[=.,:*+|@]`)
	random := rand.New(rand.NewPCG(1, uint64(*scrambles)))
	agents := 0
	for _, name := range cases(t) {
		archive, fsys, o := loadCase(t, name)
		words := word.FindAllString(string(txtar.Format(archive)), -1)
		for range *scrambles {
			scrambled := fstest.MapFS{}
			for _, file := range slices.Sorted(maps.Keys(fsys)) {
				scrambled[file] = &fstest.MapFile{Data: word.ReplaceAllFunc(fsys[file].Data, func(old []byte) []byte {
					switch random.IntN(40) {
					case 0:
						return nil
					case 1, 2:
						return []byte(words[random.IntN(len(words))])
					}
					return old
				})}
			}
			p, _ := read(scrambled, o)
			agents += len(p.Agents)
		}
	}
	if agents < *scrambles {
		t.Errorf("only %d agents were left to read", agents)
	}
}
