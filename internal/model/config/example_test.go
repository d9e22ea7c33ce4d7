package config

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentcrawler/internal/lib/input"
)

const examplePath = "../../../config.example.yaml"

func TestExampleChangesNothing(t *testing.T) {
	got, err := Load(examplePath, testNames)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(Default(), got); diff != "" {
		t.Error(diff)
	}
}

func TestReleasedConfigsLoad(t *testing.T) {
	for _, name := range []string{"release-1.yaml", "release-2.yaml"} {
		text, err := os.ReadFile("testdata/" + name)
		if err == nil {
			_, err = parseText(string(text))
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestExampleShowsAndExplainsEveryKey(t *testing.T) {
	raw, err := os.ReadFile(examplePath)
	if err != nil {
		t.Fatal(err)
	}
	text := regexp.MustCompile(`(?m)^( *)#(\S)`).ReplaceAllString(string(raw), "$1$2")
	if _, err := parseText(text); err != nil {
		t.Fatalf("with its examples in use: %v", err)
	}
	root, err := input.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	checkKeysExplained(t, reflect.TypeFor[Config](), root.List(), strings.Split(text, "\n"))
}

func checkKeysExplained(t *testing.T, section reflect.Type, examples []*input.Node, lines []string) {
	t.Helper()
	for i, key := range keysOf(section) {
		var values []*input.Node
		explained := false
		for _, example := range examples {
			for _, member := range example.Members {
				if member.Key == key {
					values = append(values, member.Value.List()...)
					explained = explained || strings.Contains(lines[member.Line-1], " # ") ||
						strings.HasPrefix(strings.TrimSpace(lines[member.Line-2]), "# ")
				}
			}
		}
		if !explained {
			t.Errorf("the key %s of %s needs an example with a comment beside or above it", key, section.Name())
		}
		inner := section.Field(i).Type
		if inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		if inner.PkgPath() == section.PkgPath() {
			checkKeysExplained(t, inner, values, lines)
		}
	}
}
