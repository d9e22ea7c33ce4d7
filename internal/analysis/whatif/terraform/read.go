package terraform

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"agentcrawler/internal/lib/hint"
	"agentcrawler/internal/lib/input"
)

const (
	// maxSize is the size of the largest plan that is read, in bytes.
	maxSize = 128 << 20
	// maxValues bounds the memory of the resources' changes. A real plan of the largest size has fewer.
	maxValues = 10_000_000
)

// readDocument returns a plan, and apart from it the items of its resource_changes. A plan says most things three
// times, so the copies are dropped as they are read.
func readDocument(r io.Reader) (root *input.Node, changes []*input.Node, err error) {
	const zipMark = "PK\x03\x04"
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(len(zipMark)); string(start) == zipMark {
		return nil, nil, hint.New("is a binary plan, not its JSON form", "run: terraform show -json PLANFILE > plan.json")
	}
	raw, err := input.Read(buffered, maxSize)
	if err != nil {
		return nil, nil, err
	}
	text, values := string(raw), 0
	root, err = input.ParseJSONTaking(text, func(path []string, item *input.Node) bool {
		switch {
		case slices.Equal(path, []string{"resource_changes"}):
			if values += trim(item); values <= maxValues {
				changes = append(changes, item)
			}
			return true
		case len(path) > 0 && path[0] == "prior_state":
			return path[len(path)-1] == "resources" && item.Get("mode").Str() == "managed"
		}
		return len(path) > 0 && slices.Contains([]string{"planned_values", "resource_drift", "relevant_attributes", "checks"}, path[0])
	})
	switch {
	case err != nil:
		return nil, nil, explainUnparsed([]byte(text), err)
	case values > maxValues:
		return nil, nil, fmt.Errorf("its resources hold more than %d values: %w", maxValues, input.ErrTooLarge)
	}
	return root, changes, checkIsPlan(root)
}

// trim drops the old values and the empty attributes of a resource that does not change, and returns the number of values that are left.
func trim(resource *input.Node) int {
	if change := resource.Get("change"); slices.Equal(change.Get("actions").Strings(), []string{"no-op"}) && change.Get("after") != nil && change.Get("after").Kind != input.Null {
		change.Members = slices.DeleteFunc(change.Members, func(m input.Member) bool {
			return !slices.Contains([]string{"actions", "after", "after_sensitive"}, m.Key) || m.Key == "after_sensitive" && countMarks(m.Value) == 0
		})
		after := change.Get("after")
		after.Members = slices.Clone(slices.DeleteFunc(after.Members, func(m input.Member) bool { return m.Value.Empty() }))
	}
	return count(resource)
}

func count(n *input.Node) int {
	total := 1
	for _, item := range n.Items {
		total += count(item)
	}
	for _, m := range n.Members {
		total += count(m.Value)
	}
	return total
}
