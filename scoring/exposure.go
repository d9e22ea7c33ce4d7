package scoring

import (
	"slices"
	"strings"

	"agentcrawler/internal/checks/exposure"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/reach"
)

// pathsKept is how many ways in a report lists for each agent.
const pathsKept = 8

// Doors returns the ways into the snapshot's agents. A scorer made by With has those of its base.
func (s *Scorer) Doors() *exposure.Map { return s.doors() }

// Exposure says who can drive an agent, with every path.
func (s *Scorer) Exposure(r *reach.Reach) result.Exposure { return s.assess(r).exposure(-1) }

// exposure lists at most so many paths, or all for a negative number.
func (a *assessment) exposure(limit int) result.Exposure {
	agent := a.reach.Agent
	e := result.Exposure{Level: a.doors().Level(agent), Paths: []result.ExposurePath{}}
	ways := a.doors().Ways(agent)
	if limit >= 0 && len(ways) > limit {
		ways, e.MorePaths = ways[:limit], len(ways)-limit
	}
	if way, found := a.doors().Indirect(agent); found {
		ways = append(ways, way)
	}
	if len(ways) > 0 {
		e.Paths = a.pathsOf(ways)
	}
	return e
}

func (a *assessment) pathsOf(ways []exposure.Way) (paths []result.ExposurePath) {
	onward := a.pathToWorst()
	for _, way := range ways {
		hops := slices.Concat(way.Hops, onward)
		paths = append(paths, result.ExposurePath{
			Level: way.Level, Summary: strings.Join(hops, " > "), Path: hops, Note: way.Note, Indirect: way.Indirect,
		})
	}
	return paths
}

// pathToWorst returns the hops from the agent to the most sensitive data that it reads, or else to the worst that it
// changes.
func (a *assessment) pathToWorst() []string {
	for _, r := range slices.Concat(dataRows, systemRows) {
		for _, c := range a.sure.claims[r] {
			switch t := c.resource(); {
			case r == administers:
				return hopsTo(c.path(), "everything in the account")
			case r == onlyReads || r.points <= readsOperational.points:
			case t != nil && r == readsInternal && (t.Kind == access.Image || t.Kind == access.Zip): // code, and no store of data
			case t != nil && len(t.Agents) == 1 && t.Kind != access.KnowledgeBase:
				return hopsTo(c.path(), t.Label()+" of agent "+t.Agents[0].Name)
			case t != nil:
				return hopsTo(c.path(), t.Label())
			case c.use != nil:
				return hopsTo(c.path(), c.use.Action.Name)
			case r == invokes:
				return hopsTo(c.path(), hopName(c.path()))
			default:
				return hopsTo(c.path(), r.meaning)
			}
		}
	}
	return nil
}

// hopsTo leaves out what a reader takes for granted: the role that a thing runs as, the function that runs a tool, and
// the tool that only stands for a gateway.
func hopsTo(step *reach.Step, end string) []string {
	hops := []string{end}
	for next := ""; step.From != nil; next, step = step.Kind, step.From {
		implied := step.Kind == "role" || step.Kind == "function" && step.From.Kind == "tool" || step.Kind == "tool" && next == "gateway"
		if step.Via != nil || !implied {
			hops = append(hops, hopName(step))
		}
	}
	slices.Reverse(hops)
	return slices.Compact(hops)
}

func hopName(step *reach.Step) string {
	return strings.ReplaceAll(step.ShownKind(), "-", " ") + " " + step.Name
}

// sensitiveRead says what the agent reads of a class in the middle range or above, or returns "".
func (a *assessment) sensitiveRead() string {
	for _, r := range dataRows {
		if claims := a.sure.claims[r]; len(claims) > 0 && r.points >= middleRange {
			if t := claims[0].resource(); t != nil {
				return t.Label() + " (" + r.meaning + ")"
			}
			return r.meaning
		}
	}
	return ""
}
