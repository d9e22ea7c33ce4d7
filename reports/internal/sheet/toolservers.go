package sheet

import (
	"slices"
	"strconv"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
)

func toolServerColumns() []column[result.ToolServer] {
	type row = result.ToolServer
	ofServer := func(ofAgent []column[agent]) (columns []column[row]) {
		for _, c := range ofAgent {
			columns = append(columns, column[row]{c.name, func(s row) string { return c.cell(&s.Agent) }})
		}
		return columns
	}
	return slices.Concat(ofServer(scoreColumns()), []column[row]{
		{"exposure", func(s row) string { return string(s.Exposure.Level) }},
		{"findings", func(s row) string { return strconv.Itoa(len(s.Posture)) }},
		{"band_since", func(s row) string { return display.Date(s.BandSince) }},
		{"due", func(s row) string { return display.Date(s.Due) }},
		{"exception", func(s row) string { return exception(&s.Agent) }},
		{"roles", func(s row) string { return list(s.Roles) }},
		{"agents", func(s row) string { return list(s.Agents) }},
		{"exposure_path", func(s row) string { return s.Exposure.Widest() }},
		{"unknown_doors", func(s row) string { return strconv.FormatBool(s.Exposure.HasUnknown()) }},
		{"may_be_administrator", func(s row) string { return strconv.FormatBool(s.BlastRadius.MayBeAdministrator) }},
	}, ofServer(briefColumns))
}

var candidateColumns = []column[result.Candidate]{
	{"role", func(c result.Candidate) string { return c.Role }},
	{"reason", func(c result.Candidate) string { return c.Reason }},
}
