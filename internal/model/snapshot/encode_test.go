package snapshot

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
)

var update = flag.Bool("update", false, "write the fixture snapshot if it is missing")

func sample(roles int) *Snapshot {
	facts := &Snapshot{
		StartedAt: time.Date(2026, 1, 1, 2, 0, 0, 5, time.UTC), Partition: "aws", Shard: Shard{Index: 1, Count: 2},
		Agents: []Agent{{
			Meta:     Meta{ARN: "agent", Tags: map[string]string{"team": "é<\n"}},
			Versions: []Version{{ID: "1", Prompt: &Prompt{Instruction: strings.Repeat("Be brief. ", 9000)}}},
		}},
		Listings: []Listing{{Collector: CollectorIAM, Status: Listed}},
		Gaps:     []Gap{{Message: "denied"}},
	}
	for i := range roles {
		facts.Roles = append(facts.Roles, Role{
			Meta: Meta{ARN: fmt.Sprintf("role/%06d", i)}, Trust: `{"Statement":[{"Effect":"Allow"}]}`,
		})
	}
	return facts
}

func encoded(tb testing.TB, facts *Snapshot) []byte {
	var file bytes.Buffer
	if err := Encode(&file, facts); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

var packer, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))

func packed(text string) []byte { return packer.EncodeAll([]byte(text), nil) }

func withRoles(count int, lines string) string {
	return fmt.Sprintf(`{"format":"crawler-snapshot","version":1,"snapshot":{},"lists":[{"name":"roles","items":%d}]}`+"\n%s",
		count, lines)
}

func expectFile(t *testing.T, file []byte, want *Snapshot) {
	got, err := Decode(t.Context(), bytes.NewReader(file), nil)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestRoundTrip(t *testing.T) { expectFile(t, encoded(t, sample(5000)), sample(5000)) }

// A released fixture is never rewritten: every later build must read it.
func TestFixtureIsRead(t *testing.T) {
	path := filepath.Join("testdata", "format-1.snapshot")
	if _, err := os.Stat(path); err != nil && *update {
		if err := os.WriteFile(path, encoded(t, sample(2)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	expectFile(t, file, sample(2))
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"not a crawler snapshot", nil},
		{"not a crawler snapshot", []byte(`{"schema_version":1}`)},
		{"not a crawler snapshot", packed("{\"agents\":[]}\n")},
		{"not a crawler snapshot", packed(strings.Repeat("\x00", 2*maxLine))},
		{"version 2", packed(`{"format":"crawler-snapshot","version":2,"lists":"changed"}` + "\n")},
		{"header is incomplete", packed(`{"format":"crawler-snapshot","version":1}` + "\n")},
		{"cut short", packed(withRoles(2, "{}\n"))},
		{"after its last fact", packed(withRoles(1, "{}\n{}\n"))},
		{"roles, item 2", packed(withRoles(2, "{}\n{\"arn\":7}\n"))},
		{"unknown or repeated list", packed(strings.Replace(withRoles(0, ""), "roles", "robots", 1))},
		{"2000000 facts", packed(withRoles(maxItems+1, ""))},
		{"16 MiB for one fact", packed(withRoles(1, strings.Repeat(" ", maxLine+1)))},
		{"JSON objects", packed(withRoles(1, strings.Repeat("{", maxObjects+1)))},
	} {
		if _, err := Decode(t.Context(), bytes.NewReader(c.file), nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestNoCutOrFlipGivesOtherFacts(t *testing.T) {
	want := sample(2)
	want.Agents = nil
	file := encoded(t, want)
	for i := range file {
		if _, err := Decode(t.Context(), bytes.NewReader(file[:i]), nil); err == nil {
			t.Errorf("read after a cut at byte %d", i)
		}
		flipped := bytes.Clone(file)
		flipped[i] ^= 1 << (i % 8)
		if got, err := Decode(t.Context(), bytes.NewReader(flipped), nil); err == nil && !cmp.Equal(want, got) {
			t.Errorf("a flip in byte %d changed the facts", i)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(withRoles(2, "{\"arn\":\"b\"}\n{\"arn\":\"a\",\"unread\":[\"tags\"]}\n"))
	f.Fuzz(func(t *testing.T, text string) {
		facts, err := Decode(t.Context(), bytes.NewReader(packed(text)), nil)
		if err != nil {
			return
		}
		if _, err := Decode(t.Context(), bytes.NewReader(encoded(t, facts)), nil); err != nil {
			t.Errorf("what was read cannot be read again: %v", err)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	file := encoded(b, sample(60_000))
	for b.Loop() {
		if _, err := Decode(b.Context(), bytes.NewReader(file), nil); err != nil {
			b.Fatal(err)
		}
	}
}
