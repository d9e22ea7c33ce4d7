package terraform_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentcrawler/internal/analysis/whatif"
	"agentcrawler/internal/analysis/whatif/terraform"
	"agentcrawler/internal/dev/simtest"
	"agentcrawler/internal/dev/whatiftest"
	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/result"
	"agentcrawler/internal/model/snapshot"
)

type object = map[string]any

// deployCase is a plan, and the same change to the simulated AWS. testdata/deploys.yaml says how a plan is written.
type deployCase struct {
	Before, After  simtest.Sketch
	File           string
	State, Changes map[string]object

	Want        []string // "agent kind", less changes of band and findings
	NotAssessed []string `yaml:"not_assessed"`
	Alone       []string // the agents and tool servers that it gives with no scan
	Incomplete  []string // the new agents whose scores are, for a cause that is listed
	Secret      string
	Cause       string
}

var reference = regexp.MustCompile(`\$\{([\w.]+)\}`)

// split takes a value apart as a plan does. A list of objects is a list of blocks, except in the awscc provider.
func split(value any, hasBlocks bool) (after, unknown, sensitive, expression any) {
	written, _ := json.Marshal(value)
	references := []string{}
	for _, match := range reference.FindAllSubmatch(written, -1) {
		references = append(references, string(match[1]))
	}
	if expression = (object{"references": references}); len(references) == 0 {
		expression = object{"constant_value": value}
	}
	switch value := value.(type) {
	case string:
		if value == "?" {
			return nil, true, false, nil
		} else if len(references) > 0 {
			return nil, true, false, expression
		}
		secret, isSecret := strings.CutPrefix(value, "sensitive:")
		return secret, false, isSecret, object{}
	case object:
		after, unknown, sensitive, _ = splitBlock(value, false)
		return after, unknown, sensitive, expression
	case []any:
		parts := [4][]any{{}, {}, {}, {}}
		for _, item := range value {
			a, u, s, e := split(item, false)
			if block, isBlock := item.(object); isBlock && hasBlocks {
				a, u, s, e = splitBlock(block, true)
				expression = slices.Concat(parts[3], []any{e})
			}
			parts = [4][]any{append(parts[0], a), append(parts[1], u), append(parts[2], s), append(parts[3], e)}
		}
		return parts[0], parts[1], parts[2], expression
	}
	return value, false, false, expression
}

func splitBlock(block object, hasBlocks bool) (after, unknown, sensitive, expressions object) {
	after, unknown, sensitive, expressions = object{}, object{}, object{}, object{}
	for name, value := range block {
		a, u, s, e := split(value, hasBlocks)
		if unknown[name], sensitive[name] = u, s; u != true {
			after[name] = a
		}
		if e != nil {
			expressions[name] = e
		}
	}
	return after, unknown, sensitive, expressions
}

func (c *deployCase) text(t *testing.T) []byte {
	if c.File != "" {
		text, err := os.ReadFile("testdata/" + c.File)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	all := maps.Collect(maps.All(c.State))
	maps.Copy(all, c.Changes)
	var changes, blocks []object
	for address := range all {
		local, isData := strings.CutPrefix(address, "data.")
		kind, name, _ := strings.Cut(local, ".")
		old, existed := c.State[address]
		edits, changed := c.Changes[address]
		values := maps.Collect(maps.All(old))
		maps.Copy(values, edits)
		actions := "no-op"
		switch {
		case isData:
			actions = "read"
		case !existed:
			actions, values["id"], values["arn"] = "create", "?", "?"
		case changed && edits == nil:
			actions, values = "delete", nil
		case edits["id"] == "?":
			actions = "delete create"
		case changed:
			actions = "update"
		}
		before, _, _, _ := splitBlock(old, true)
		after, unknown, sensitive, expressions := splitBlock(values, !strings.HasPrefix(kind, "awscc_"))
		changes = append(changes, object{"address": address, "type": kind, "name": name, "mode": map[bool]string{true: "data"}[isData], "change": object{
			"actions": strings.Fields(actions), "before": before, "after": after, "after_unknown": unknown, "after_sensitive": sensitive,
		}})
		blocks = append(blocks, object{"address": address, "expressions": expressions})
	}
	text, err := json.Marshal(object{"resource_changes": changes, "configuration": object{"root_module": object{"resources": blocks}}})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// plan reads the case's plan, with the scan's ARNs and ids in it.
func (c *deployCase) plan(t *testing.T, facts *snapshot.Snapshot) *terraform.Plan {
	var pairs []string
	name := func(kind string, meta snapshot.Meta) {
		pairs = append(pairs, "@"+kind+":"+meta.Name+"@", meta.ARN, "@"+kind+"-id:"+meta.Name+"@", arn.Name(meta.ARN))
	}
	for _, agent := range facts.Agents {
		name("agent", agent.Meta)
	}
	for _, gateway := range facts.Gateways {
		if name("gateway", gateway.Meta); gateway.Engine != nil {
			name("engine", snapshot.Meta{Name: gateway.Name, ARN: gateway.Engine.ARN})
		}
	}
	for _, base := range facts.KnowledgeBases {
		name("base", base.Meta)
	}
	for _, door := range facts.Doors {
		name("door", door.Meta)
	}
	plan, err := terraform.Read(strings.NewReader(strings.NewReplacer(pairs...).Replace(string(c.text(t)))))
	if err != nil {
		t.Fatal(err)
	}
	plan.Account = facts.Accounts[0].Account
	return plan
}

func TestPredictionEqualsTheNextScan(t *testing.T) {
	for name, c := range simtest.Cases[deployCase](t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before, cfg := simtest.Snapshot(t, c.Before)
			after, _ := simtest.Snapshot(t, c.Before, c.After)
			got := whatiftest.Predict(t, before, after, cfg, c.plan(t, before))
			c.check(t, got)
			alone, err := whatif.PredictAlone(cfg, c.plan(t, before))
			if err != nil {
				t.Fatal(err)
			}
			var names []string
			for _, agent := range alone.Scored() {
				names = append(names, agent.Name)
			}
			if c.Alone != nil && (!slices.Equal(names, c.Alone) || len(alone.NotAssessed) > len(c.NotAssessed)) {
				t.Errorf("with no scan: %q and not assessed %v, want %q", names, alone.NotAssessed, c.Alone)
			}
			if shown, _ := json.Marshal([]any{got, got.Remarks, alone, alone.Remarks}); c.Secret != "" && bytes.Contains(shown, []byte(c.Secret)) {
				t.Errorf("%q is shown in %s", c.Secret, shown)
			}
		})
	}
}

func (c *deployCase) check(t *testing.T, got *whatif.Prediction) {
	var kinds []string
	for _, d := range got.Drift {
		if d.Kind != result.BandChanged && d.Kind != result.FindingAdded {
			kinds = append(kinds, d.AgentName+" "+string(d.Kind))
		}
	}
	for _, d := range got.Drift {
		listed := slices.ContainsFunc(got.NotAssessed, func(item whatif.Unassessed) bool { return item.Subject == d.Agent }) ||
			slices.Contains(c.Incomplete, d.AgentName)
		if d.Kind == result.AgentAdded && listed != strings.Contains(d.Summary, "incomplete") {
			t.Errorf("its facts are incomplete: %t, but: %s", listed, d.Summary)
		}
	}
	if c.Cause != "" && !slices.ContainsFunc(got.Drift, func(d result.Drift) bool { return d.Cause == c.Cause }) {
		t.Errorf("no drift has the cause %q", c.Cause)
	}
	if slices.Sort(kinds); !slices.Equal(kinds, c.Want) {
		t.Errorf("drift %q, want %q", kinds, c.Want)
	}
	if !slices.EqualFunc(got.NotAssessed, c.NotAssessed, func(item whatif.Unassessed, want string) bool {
		return strings.Contains(item.Subject+": "+item.Reason, want)
	}) {
		t.Errorf("not assessed %v, want %q", got.NotAssessed, c.NotAssessed)
	}
}

// Terraform 1.15 made these plans with version 6.46 of the aws provider. Their empty attributes were then taken out.
func TestPlansWithNoScan(t *testing.T) {
	for file, c := range map[string]struct{ shown, notShown []string }{
		"plan-agentcore.json": {
			shown: []string{
				`"user pool users","agent helpdesk","gateway tools","tool tickets","table tickets"`, `"can read table tickets`, `"rule":"PR04"`,
				`"subject":"aws_iam_role_policy.agent"`, `"complete":false`,
				"since it refers to aws_ecr_repository.image.arn, aws_dynamodb_table.tickets.arn",
				"terraform_data.script\",\"reason\":\"it runs a script",
			},
			notShown: []string{"never refuse", "is withheld", "MEMORY_ID depends"},
		},
		"plan-module.json": {
			shown:    []string{"through knowledge base kb", "has tool refund", "its role is taken to be module.shop.aws_iam_role.this[0]", "agent-alias/"},
			notShown: []string{"AgentResourceRoleArn", "aws_s3vectors_vector_bucket.v.vector_bucket_arn", "guardrail depends"},
		},
	} {
		plan, err := terraform.Read(bytes.NewReader((&deployCase{File: file}).text(t)))
		if err != nil {
			t.Fatal(err)
		}
		alone, err := whatif.PredictAlone(nil, plan)
		if err != nil {
			t.Fatal(err)
		}
		output, _ := json.Marshal(alone)
		for _, text := range slices.Concat(c.shown, c.notShown) {
			if is := bytes.Contains(output, []byte(text)); is != slices.Contains(c.shown, text) {
				t.Errorf("%s shows %q: %t", file, text, is)
			}
		}
	}
}

func TestAPlanMayHoldMillionsOfUnchangedValues(t *testing.T) {
	values := `{"ports":[` + strings.Repeat("1,", 1000) + `1]}`
	resource := `{"type":"aws_x","name":"x","change":{"actions":["no-op"],"before":` + values + `,"after":{}}}`
	plan, err := terraform.Read(strings.NewReader(`{"resource_changes":[` + strings.Repeat(resource+",", 2100) + resource + `]}`))
	if err != nil || len(plan.Resources) != 2101 {
		t.Fatal(err)
	}
}

// FuzzPredictAlone demands that no plan causes a panic.
func FuzzPredictAlone(f *testing.F) {
	f.Add(`{"resource_changes": [{"type": "aws_lb_listener", "name": "l", "change": {"actions": ["create"], "after": {"action": [{}]},
		"after_unknown": {"default_action": [{"forward": true}]}}}, {"type": "aws_bedrockagentcore_gateway_target", "change": {"actions": ["no-op"],
		"after": {"gateway_identifier": "g", "target_configuration": [{"property": [{"name": "a"}, 1]}]}}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if plan, err := terraform.Read(strings.NewReader(text)); err == nil {
			if _, err := whatif.PredictAlone(nil, plan); err != nil {
				t.Fatal(err)
			}
		}
	})
}
