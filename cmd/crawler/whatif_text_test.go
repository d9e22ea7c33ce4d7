package main

import (
	"strings"
	"testing"

	"agentcrawler/internal/analysis/whatif"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports"
)

func TestMarkdownFitsACommentAndStaysText(t *testing.T) {
	var p whatif.Prediction
	for range 2000 {
		p.Drift = append(p.Drift, result.Drift{AgentName: "a", Summary: strings.Repeat("x", 100)})
		p.NotAssessed = append(p.NotAssessed, whatif.Unassessed{Subject: "r", Reason: "\n```\n@everyone"})
		p.Candidates = append(p.Candidates, result.Candidate{Role: "r", Reason: "\n```\n" + strings.Repeat("x", 1000)})
	}
	var out strings.Builder
	if err := printPrediction(&out, &p, reports.Markdown); err != nil {
		t.Fatal(err)
	}
	text := out.String()
	if len(text) > 65536 || strings.Count(text, "\n```") != 4 || !strings.Contains(text, "Not assessed (2000)") || !strings.Contains(text, "1997 more") {
		t.Errorf("%d bytes, ending %s", len(text), text[len(text)-300:])
	}
}
