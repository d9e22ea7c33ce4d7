package view

import (
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
)

// MayBeAdministrator is the note on an agent whose score leaves out a possible path to an administrator.
const MayBeAdministrator = "may be an administrator"

// PossibleAdministrators returns the agents and tool servers with a possible path to an administrator.
func PossibleAdministrators(report *result.Report) (found []*result.Agent) {
	for a := range report.Scored() {
		if a.BlastRadius.MayBeAdministrator {
			found = append(found, a)
		}
	}
	return found
}

// NamePossibleAdministrators says who they are in a few words, or nothing if there are none.
func NamePossibleAdministrators(report *result.Report) string {
	var names []string
	for _, a := range PossibleAdministrators(report) {
		names = append(names, a.Name)
	}
	const named = 10
	switch {
	case len(names) == 0:
		return ""
	case len(names) == 1:
		return names[0] + " " + MayBeAdministrator
	case len(names) > named:
		names = append(names[:named], "and "+display.Number(len(names)-named)+" more")
	}
	return "these may be administrators: " + strings.Join(names, ", ")
}

// PathToAdministrator returns the possible path of one of them, from its role on.
func PathToAdministrator(a *result.Agent) string {
	for _, e := range a.BlastRadius.Unknowns {
		if e.Administrator && len(e.Path) > 1 {
			return strings.Join(e.Path[1:], " > ")
		}
	}
	return ""
}
