package exchange

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports/internal/view"
)

// BOM is a CycloneDX 1.6 bill. The standard has no type for an agent, so agents are applications; models are
// machine-learning models, and tools are services.
type BOM struct {
	Schema       string        `json:"$schema"`
	Format       string        `json:"bomFormat"`
	SpecVersion  string        `json:"specVersion"`
	SerialNumber string        `json:"serialNumber"`
	Version      int           `json:"version"`
	Metadata     bomMetadata   `json:"metadata"`
	Components   []component   `json:"components"`
	Services     []component   `json:"services"`
	Dependencies []dependency  `json:"dependencies"`
	Compositions []composition `json:"compositions,omitempty"`
}

type bomMetadata struct {
	Timestamp  string     `json:"timestamp,omitempty"`
	Tools      bomTools   `json:"tools"`
	Properties []property `json:"properties"`
}

type bomTools struct {
	Components []component `json:"components"`
}

// component is also a service, which has no type.
type component struct {
	Type       string     `json:"type,omitempty"`
	Ref        string     `json:"bom-ref,omitempty"`
	Name       string     `json:"name"`
	Version    string     `json:"version,omitempty"`
	Properties []property `json:"properties,omitempty"`
}

type property struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type dependency struct {
	Ref       string   `json:"ref"`
	DependsOn []string `json:"dependsOn,omitempty"`
}

type composition struct {
	Aggregate    string   `json:"aggregate"`
	Dependencies []string `json:"dependencies,omitempty"`
}

// CycloneDX returns the bill of a scan's agents, tool servers, models, frameworks and tools.
func CycloneDX(report *result.Report) BOM {
	bom := emptyBOM(report)
	shared := map[string]component{} // models and frameworks, by reference
	var partlyKnown []string
	serversOf := map[string][]string{}
	for i := range report.ToolServers {
		for _, agent := range report.ToolServers[i].Agents {
			serversOf[agent] = append(serversOf[agent], report.ToolServers[i].ARN)
		}
	}
	for a := range report.Scored() {
		uses := serversOf[a.ARN]
		for _, name := range a.Models {
			ref := "model:" + name
			shared[ref] = component{Type: "machine-learning-model", Ref: ref, Name: name}
			uses = append(uses, ref)
		}
		for _, f := range a.Frameworks {
			ref := strings.TrimSuffix("framework:"+f.Name+"@"+f.Version, "@")
			shared[ref] = component{Type: "framework", Ref: ref, Name: f.Name, Version: f.Version}
			uses = append(uses, ref)
		}
		for _, tool := range tools(a) {
			bom.Services = append(bom.Services, tool)
			uses = append(uses, tool.Ref)
		}
		slices.Sort(uses)
		if c := agentComponent(a); a.Kind.Info().IsToolServer {
			c.Type = ""
			bom.Services = append(bom.Services, c)
		} else {
			bom.Components = append(bom.Components, c)
		}
		bom.Dependencies = append(bom.Dependencies, dependency{a.ARN, slices.Compact(uses)})
		if a.PromptRisk == nil || a.PromptRisk.Partial || len(a.PromptRisk.Hidden)+len(a.CodeNotes) > 0 || len(a.Models) == 0 {
			partlyKnown = append(partlyKnown, a.ARN)
		}
	}
	for _, ref := range slices.Sorted(maps.Keys(shared)) {
		bom.Components = append(bom.Components, shared[ref])
	}
	if len(partlyKnown) > 0 {
		bom.Compositions = append(bom.Compositions, composition{"unknown", partlyKnown})
	}
	return bom
}

func emptyBOM(report *result.Report) BOM {
	scan := &report.Scan
	bom := BOM{
		Schema: "http://cyclonedx.org/schema/bom-1.6.schema.json", Format: "CycloneDX", SpecVersion: "1.6",
		SerialNumber: serialNumber(scan), Version: 1,
		Metadata: bomMetadata{
			Timestamp: display.Timestamp(scan.StartedAt),
			Tools:     bomTools{[]component{{Type: "application", Name: productName, Version: scan.CrawlerVersion}}},
			Properties: properties([]property{
				{"scan-id", scan.ID}, {"scan-complete", strconv.FormatBool(scan.Complete)},
				{"scan-digest", scan.Digest}, {"method-version", scan.MethodVersion},
				{"scan-gaps", report.DescribeGaps()}, {"only-owners", strings.Join(scan.OnlyOwners, ",")},
			}),
		},
		Components: []component{}, Services: []component{}, Dependencies: []dependency{},
	}
	for _, sentence := range view.NotGranted(scan) {
		bom.Metadata.Properties = append(bom.Metadata.Properties, properties([]property{{"not-granted", sentence}})...)
	}
	if !scan.Complete || len(report.NotRead())+len(scan.OnlyOwners) > 0 {
		bom.Compositions = []composition{{Aggregate: "incomplete"}}
	}
	return bom
}

// serialNumber is a version 8 UUID made from the scan. A random one would differ between two exports of it.
func serialNumber(scan *result.Scan) string {
	id := sha256.Sum256(append(fmt.Appendln(nil, scan.ID, scan.Digest, scan.Caller, scan.StartedAt.UnixNano()), strings.Join(scan.OnlyOwners, ",")...))
	id[6], id[8] = id[6]&0x0f|0x80, id[8]&0x3f|0x80
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
}

func agentComponent(a *result.Agent) component {
	facts := []property{
		{"kind", string(a.Kind)}, {"account", a.Account}, {"region", a.Region}, {"owner", a.Owner},
		{"blast-radius", strconv.Itoa(a.BlastRadius.Score)}, {"band", string(a.BlastRadius.Band)},
		{"exposure", string(a.Exposure.Level)}, {"least-privilege-score", view.LeastPrivilegeScore(a)},
		{"worst-case", a.Brief.Worst}, {"blast-radius-complete", strconv.FormatBool(a.BlastRadius.Complete)},
	}
	if a.PromptRisk != nil {
		facts = append(facts, property{"prompt-risk", strconv.Itoa(a.PromptRisk.Score)})
	}
	for _, note := range a.CodeNotes {
		facts = append(facts, property{"code-note", note})
	}
	for _, role := range a.Roles {
		facts = append(facts, property{"role", role})
	}
	return component{Type: "application", Ref: a.ARN, Name: a.Name, Properties: properties(facts)}
}

// tools lists an agent's tools, each name once. Where its prompt is not visible, the graph may still show some.
func tools(a *result.Agent) []component {
	capabilities := map[string][]string{}
	if a.PromptRisk != nil {
		for _, tool := range a.PromptRisk.Tools {
			capabilities[tool.Name] = append(capabilities[tool.Name], tool.Capabilities...)
		}
	} else {
		for _, edge := range a.Graph {
			if edge.To.Kind == "tool" {
				capabilities[edge.To.Name] = nil
			}
		}
	}
	var list []component
	for _, name := range slices.Sorted(maps.Keys(capabilities)) {
		can := strings.Join(lists.Set(capabilities[name]), ",")
		list = append(list, component{
			Ref: a.ARN + "#tool:" + name, Name: name, Properties: properties([]property{{"capabilities", can}}),
		})
	}
	return list
}

// properties puts names in the crawler's namespace and drops those without a value.
func properties(facts []property) []property {
	var list []property
	for _, fact := range facts {
		if fact.Value != "" {
			list = append(list, property{productName + ":" + fact.Name, fact.Value})
		}
	}
	return list
}
