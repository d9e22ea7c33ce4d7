package drift

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/checks/exposure"
	"agentcrawler/internal/model/finding"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
)

// sameLevel reports whether as many can drive an agent as before. A change to some other role can alter that.
func (c *comparison) sameLevel(agent *snapshot.Agent) bool {
	return c.earlier.Doors().Level(agent) == c.later.Doors().Level(agent)
}

// exposure compares who can drive the agent, and the entry points of its own parts. Of a new agent, only what is open
// to all is reported.
func (ch *change) exposure() {
	was, is := result.ExposedToContent, ch.later.Doors().Level(ch.is.Agent)
	if ch.was != nil {
		was = ch.earlier.Doors().Level(ch.was.Agent)
	}
	opened, closed, widest := ch.entryPoints()
	edits := slices.Concat(clause("now", opened), clause("no longer true that", closed))
	var d *result.Drift
	switch {
	case is.Rank() > was.Rank():
		path, how := ch.later.Exposure(ch.is.Reach).Paths[0], "widened from "+string(was)+" to"
		if ch.was == nil {
			how = "is"
		}
		d = ch.record(result.ExposureChanged, "'s exposure %s %s: %s", how, is, path.Summary)
		ch.door = path.Summary
		// The door reads the same for every agent behind it.
		d.Alert, d.Severity, d.Cause = true, finding.Medium, strings.Join(path.Path[:2], " > ")
	case ch.was != nil && is != was:
		d = ch.record(result.ExposureChanged, "'s exposure narrowed from %s to %s", was, is)
		if len(edits) > 0 {
			d.Summary += ": " + strings.Join(edits, "; ")
		}
	case len(edits) > 0:
		d = ch.record(result.ExposureChanged, "'s exposure changed: %s", strings.Join(edits, "; "))
	default:
		return
	}
	if widest > exposure.OpenToAccount {
		d.Alert, d.Severity, d.Cause = true, finding.Medium, opened[0]
	}
	if widest >= exposure.OpenToSignedIn || is.Rank() > was.Rank() && is.AtLeast(result.ExposedToSignUp) {
		d.Severity = finding.High
	}
}

// keepPathInAlert gives the path of a door that opened to the entry that alerts in its place.
func (ch *change) keepPathInAlert() {
	opened := slices.IndexFunc(ch.entries, func(d result.Drift) bool { return d.Kind == result.ExposureChanged })
	if ch.door == "" {
		return
	}
	for i := range ch.entries {
		if d := &ch.entries[i]; d.ID == ch.entries[opened].AlertedBy {
			if d.Cause = cmp.Or(d.Cause, ch.entries[opened].Cause); !strings.Contains(d.Summary, ch.door) {
				d.Summary += "; the way in: " + ch.door
			}
		}
	}
}

// entryPoints describes those that came and went, and says how open the widest is that admits more than before.
func (ch *change) entryPoints() (opened, closed []string, widest exposure.Openness) {
	var was []exposure.EntryPoint
	if ch.was != nil {
		was = exposure.EntryPoints(ch.was.world(), ch.was.Reach)
	}
	is := exposure.EntryPoints(ch.is.world(), ch.is.Reach)
	for _, entryPoint := range is {
		if slices.Contains(was, entryPoint) || ch.was == nil && entryPoint.Openness < exposure.OpenToAll {
			continue
		}
		opened = append(opened, entryPoint.Name+" "+entryPoint.Admits)
		if !slices.ContainsFunc(was, func(old exposure.EntryPoint) bool {
			return old.Name == entryPoint.Name && old.Openness > entryPoint.Openness
		}) {
			widest = max(widest, entryPoint.Openness)
		}
	}
	for _, entryPoint := range was {
		if !slices.Contains(is, entryPoint) {
			closed = append(closed, entryPoint.Name+" "+entryPoint.Admits)
		}
	}
	return opened, closed, widest
}
