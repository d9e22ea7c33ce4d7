package storage

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"agentcrawler/internal/model/snapshot"
)

var update = flag.Bool("update", false, "record what a fixture store holds, where that is missing")

// A released fixture is never rewritten: every later build must load all that it held, and add to it.
func TestFixturesOpenWhole(t *testing.T) {
	fixtures := must(filepath.Glob("testdata/format-*.db"))
	if len(fixtures) == 0 {
		t.Fatal("no fixtures")
	}
	for _, fixture := range fixtures {
		s, ctx := newStore(t), t.Context()
		check(t, os.WriteFile(s.Path(), must(os.ReadFile(fixture)), 0o600))
		report, facts := must(s.Report(ctx, Latest())), must(s.Snapshot(ctx, Latest()))
		loaded := must(json.Marshal([]any{report, facts, must(s.Past(ctx, Latest()))}))

		var held, holds any
		check(t, json.Unmarshal(recorded(t, fixture+".json.gz", loaded), &held))
		check(t, json.Unmarshal(loaded, &holds))
		if path := lost(held, holds, "$"); path != "" {
			t.Errorf("%s: %s no longer loads as it was written", fixture, path)
		}

		report.Scan.Previous = report.Scan.ID
		check(t, s.Commit(ctx, facts, report, nil))
		if verified := must(s.Verify(ctx)); verified.Scans != 3 {
			t.Errorf("%s: verified %+v", fixture, verified)
		}
	}
}

// Each snapshot file holds the facts of the last scan in the store of the same name.
func TestFixtureSnapshotsOpenWhole(t *testing.T) {
	for _, fixture := range []string{"testdata/format-1-pruned", "testdata/format-1-0.2.0"} {
		facts := must(snapshot.Decode(t.Context(), bytes.NewReader(must(os.ReadFile(fixture+".snapshot"))), nil))
		var held []any
		var holds any
		check(t, json.Unmarshal(recorded(t, fixture+".db.json.gz", nil), &held))
		check(t, json.Unmarshal(must(json.Marshal(facts)), &holds))
		if path := lost(held[1], holds, "$"); path != "" {
			t.Errorf("%s: %s no longer loads as it was written", fixture, path)
		}
	}
}

func recorded(t *testing.T, path string, loaded []byte) []byte {
	if _, err := os.Stat(path); err != nil && *update {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		must(w.Write(loaded))
		check(t, w.Close())
		check(t, os.WriteFile(path, packed.Bytes(), 0o644))
	}
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))))
}

// lost returns the path of a value that was held and is not any more. New fields are welcome.
func lost(held, holds any, path string) string {
	switch was := held.(type) {
	case map[string]any:
		is, _ := holds.(map[string]any)
		for key, value := range was {
			if at := lost(value, is[key], path+"."+key); at != "" {
				return at
			}
		}
	case []any:
		is, _ := holds.([]any)
		if len(is) != len(was) {
			return path
		}
		for i := range was {
			if at := lost(was[i], is[i], fmt.Sprintf("%s[%d]", path, i)); at != "" {
				return at
			}
		}
	default:
		if held != holds {
			return path
		}
	}
	return ""
}
