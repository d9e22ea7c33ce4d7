package cloudformation_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"agentcrawler/internal/analysis/whatif"
	"agentcrawler/internal/analysis/whatif/cloudformation"
	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/dev/sharedtest"
	"agentcrawler/internal/model/snapshot"
)

func summary(p *whatif.Prediction) string {
	var lines []string
	for _, agent := range p.Scored() {
		lines = append(lines, fmt.Sprintf("%s %d %s", agent.Kind, agent.BlastRadius.Score, agent.Exposure.Level))
	}
	return fmt.Sprintf("%s; %d not assessed", strings.Join(lines, ", "), len(p.NotAssessed))
}

func TestPublicTemplates(t *testing.T) {
	folder := sharedtest.Dir(t, "templates/public")
	for file, want := range map[string]string{
		"agent-eks.yaml":                  "bedrock-agent 27 account; 1 not assessed",
		"agent-hr.yml":                    "bedrock-agent 40 account; 4 not assessed",
		"agent-role-parameter.yaml":       "bedrock-agent 55 account; 2 not assessed",
		"cdk-action-groups.template.json": "bedrock-agent 17 account, bedrock-agent 17 account; 0 not assessed",
		"cdk-open-gateway.template.json":  "gateway 17 anyone; 0 not assessed",
		"gateway-imports.yaml":            "gateway 16 account; 4 not assessed",
		"harness-weather.yaml":            "agentcore-harness 34 outside-content; 0 not assessed",
		"lambda-langchain.yml":            "lambda 38 anyone; 0 not assessed",
		"runtime-basic.yaml":              "agentcore-runtime 65 account; 0 not assessed",
		"runtime-waf.yaml":                "agentcore-runtime 39 sign-up; 0 not assessed",
		"sam-agent-claims.yaml":           "bedrock-agent 21 account; 1 not assessed",
		"sam-gateway-lambda.yaml":         "lambda 21 account, gateway 21 sign-up; 0 not assessed",
		"sam-websocket.yaml":              "lambda 38 anyone; 0 not assessed",
	} {
		text, err := os.ReadFile(filepath.Join(folder, file))
		if err != nil {
			t.Fatal(err)
		}
		if got := summary(alone(t, appOf(t, string(text)))); got != want {
			t.Errorf("%s: %s, want %s", file, got, want)
		}
		wantStable(t, file, string(text))
	}
	app, err := cloudformation.ReadAssembly(os.DirFS(filepath.Join(folder, "cdk.out")))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := summary(alone(t, app)), "bedrock-agent 0 account; 0 not assessed"; got != want {
		t.Errorf("cdk.out: %s, want %s", got, want)
	}
}

// deploy returns what a template makes in an empty account.
func deploy(t *testing.T, text string) *snapshot.Snapshot {
	t.Helper()
	app := appOf(t, text)
	edits := edit.NewList(app.EmptyAccounts())
	if err := app.AddEdits(edits); err != nil {
		t.Fatal(err)
	}
	deployed, _ := edits.Apply()
	return deployed
}

// wantStable applies a template to what it made, which must change no agent.
func wantStable(t *testing.T, name, text string) {
	t.Helper()
	deployed := deploy(t, text)
	if again, err := whatif.Predict(deployed, nil, appOf(t, text)); err != nil || len(again.Drift) > 0 {
		t.Errorf("%s, deployed a second time: %+v, %v", name, again, err)
	}
}

// runtime is a template with one agent, whose role has the statement.
func runtime(statement, more string) string {
	return `
Parameters:
  Hidden: {Type: String, NoEcho: true, Default: FAKE-payment-cards}
  Open: {Type: String}
Conditions:
  Maybe: !Equals [!Ref Open, x]
Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: {Statement: {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: bedrock-agentcore.amazonaws.com}}}
      Policies: [{PolicyName: p, PolicyDocument: {Statement: [` + statement + `]}}]
  Agent:
    Type: AWS::BedrockAgentCore::Runtime
    Properties: {AgentRuntimeName: agent, RoleArn: !GetAtt Role.Arn, EnvironmentVariables: {SETTING: !Ref Hidden}}
  ` + more
}

const logs = `{Effect: Allow, Action: "logs:PutLogEvents", Resource: "*"}`

func TestWhatIsNotUnderstoodIsNamed(t *testing.T) {
	for more, want := range map[string]string{
		`X: {Type: "AWS::Bedrock::Flow"}`:                             "X: a resource of type AWS::Bedrock::Flow",
		`X: {Type: "Custom::Patch", Properties: {Agent: !Ref Agent}}`: "X: it is a custom resource",
		`X: {Type: "Custom::BedrockAgent"}`:                           "X: it is a custom resource",
		`X: {Type: "AWS::CloudFormation::Stack", Properties: {TemplateURL: "https://example.com/t", Parameters: {R: !Ref Role}}}`:                     "X: it is a nested stack",
		`X: {Type: "AWS::IAM::Policy", Properties: {PolicyName: x, Roles: [!Ref Open]}}`:                                                              "X: its role depends on parameter Open",
		`X: {Type: "AWS::IAM::Policy", Properties: {PolicyName: x, Roles: [!Ref Role], PolicyDocument: {Rules: []}}}`:                                 "X: policy x is not a policy",
		`X: {Type: "AWS::IAM::Policy", Condition: Maybe, Properties: {PolicyName: x, Roles: [!Ref Role], PolicyDocument: {Statement: ` + logs + `}}}`: "X: whether it is made depends on parameter Open",
		`X: {Type: "AWS::Serverless::Connector", Properties: {Source: {Id: Role}, Destination: {Id: Agent}}}`:                                         "X: a connector is not expanded",
		`Fn::ForEach::Agents: [Name, [a], {}]`: "a macro or loop",
		"\nTransform: Rewrite":                 "the macro Rewrite",
	} {
		wantUnassessed(t, alone(t, appOf(t, runtime(logs, more))), want)
	}
}

func TestAnUnknownRoleLeavesTheAgentIncomplete(t *testing.T) {
	for _, role := range []string{`!Ref Open`, `"{{resolve:ssm:/role}}"`, `"arn:aws:iam::123456789012:role/elsewhere"`} {
		p := alone(t, appOf(t, strings.Replace(runtime(logs, ""), "!GetAtt Role.Arn", role, 1)))
		if len(p.Agents) != 1 || p.Agents[0].BlastRadius.Complete || len(p.NotAssessed) != 1 {
			t.Errorf("%s: %s", role, summary(p))
		}
	}
}

func TestNoEchoIsJudgedAndNeverShown(t *testing.T) {
	const table = `X: {Type: "AWS::DynamoDB::Table", Properties: {TableName: !Ref Hidden}}`
	for text, wantData := range map[string]int{
		strings.Replace(runtime(logs, ""), "SETTING", "DB_PASSWORD", 1):                                   26,
		runtime(`{Effect: Allow, Action: "s3:GetObject", Resource: !Sub "arn:aws:s3:::${Hidden}/*"}`, ""): 27,
		runtime(`{Effect: Allow, Action: "dynamodb:Scan", Resource: !GetAtt X.Arn}`, table):               10,
	} {
		p := alone(t, appOf(t, text))
		shown, _ := json.Marshal(p)
		if bytes.Contains(shown, []byte("payment-cards")) || bytes.Contains(shown, []byte("FAKE")) {
			t.Errorf("the value is shown in %s", shown)
		}
		if got := p.Agents[0].BlastRadius.DataSensitivity.Score; got != wantData {
			t.Errorf("data sensitivity %d, want %d, for %s", got, wantData, text)
		}
		wantUnassessed(t, p)
	}
}

func example(t testing.TB) *cloudformation.App {
	text, err := os.ReadFile("../../../../examples/support-agent.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return appOf(t, string(text))
}

// function is a template with one function and a role for Lambda, each with these properties.
func function(properties, ofRole string) string {
	return `
Resources:
  Role:
    Type: AWS::IAM::Role
    Properties: {AssumeRolePolicyDocument: {Statement: {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}}, ` + ofRole + `}
  Function: {Type: "AWS::Lambda::Function", Properties: {` + properties + `}}
`
}

func TestAPolicyThatMayHideAnAgentIsNotAssessed(t *testing.T) {
	template := function("Role: !GetAtt Role.Arn", "Policies: [{PolicyName: own, PolicyDocument: {Statement: [{%s}]}}]")
	for statement, want := range map[string][]string{
		`Effect: Allow, Action: "bedrock:InvokeAgent", Resource: !ImportValue agent`: {"Role: policy own"},
		`Effect: Allowed, Action: "Bedrock:Invoke*", Resource: "*"`:                  {"Role: policy own is not a valid policy"},
		`Effect: Deny, Action: "bedrock:InvokeModel", Resource: !ImportValue model`:  nil,
		`Effect: Allow, Action: "*", Resource: !ImportValue table`:                   nil,
		`Effect: Allow, Action: "dynamodb:GetItem", Resource: !ImportValue table`:    nil,
	} {
		t.Run(statement, func(t *testing.T) {
			wantUnassessed(t, alone(t, appOf(t, fmt.Sprintf(template, statement))), want...)
		})
	}
}

func TestAnUnknownPolicyBesideAKnownOneStillMayHideAnAgent(t *testing.T) {
	policies := "Policies: [{PolicyName: p, PolicyDocument: {Statement: [" + logs + "]}}], ManagedPolicyArns: [!ImportValue BedrockPolicy]"
	wantUnassessed(t, alone(t, appOf(t, function("FunctionName: f, Role: !GetAtt Role.Arn", policies))), "function f may be an agent")
}

func TestAFunctionUnderAnUnknownRoleIsListedOnlyOnAHint(t *testing.T) {
	template := function("Description: %s, Role: %s", "ManagedPolicyArns: [!ImportValue policy]")
	for _, role := range []string{"!ImportValue role", "!GetAtt Role.Arn"} {
		for description, listed := range map[string]bool{"Asks the LLM": true, "Resizes email attachments": false} {
			p := alone(t, appOf(t, fmt.Sprintf(template, description, role)))
			if len(p.NotAssessed) > 0 != listed || strings.Contains(fmt.Sprint(p.Remarks), "no agent") == listed {
				t.Errorf("%s under %s: %v, %q", description, role, p.NotAssessed, p.Remarks)
			}
		}
	}
}

func TestTheREADMEShowsTheExamplesScores(t *testing.T) {
	readme, err := os.ReadFile("../../../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	agent := alone(t, example(t)).Agents[0]
	for _, line := range []string{
		fmt.Sprintf("Blast radius %d, %s", agent.BlastRadius.Score, agent.BlastRadius.Band),
		fmt.Sprintf("Prompt risk %d, %s", agent.PromptRisk.Score, agent.PromptRisk.Band),
		fmt.Sprintf("Exposure: %s", agent.Exposure.Level),
	} {
		if !strings.Contains(string(readme), line) {
			t.Errorf("the README lacks %q", line)
		}
	}
}

func TestAWrongStackNameIsPointedOut(t *testing.T) {
	deployed, app := deploy(t, runtime(logs, "")), appOf(t, runtime(logs, ""))
	app.Stacks[0].Name = "template"
	if p, err := whatif.Predict(deployed, nil, app); err != nil || !strings.Contains(fmt.Sprint(p.Remarks), "--stack shop") {
		t.Errorf("%+v, %v", p, err)
	}
}

func BenchmarkExample(b *testing.B) {
	for b.Loop() {
		alone(b, example(b))
	}
}

func TestServerlessFunction(t *testing.T) {
	const text = `
Conditions: {Always: !Equals [a, a]}
Globals:
  Function: {Runtime: python3.13, Environment: {Variables: {MODEL_ID: nova}}}
Resources:
  Cards: {Type: "AWS::Serverless::SimpleTable", Properties: {Tags: {data-class: pci}}}
  Chat:
    Type: AWS::Serverless::Function
    Properties:
      AutoPublishAlias: live
      FunctionUrlConfig: {AuthType: NONE}
      Environment: {Variables: {TABLE: !Ref Cards}}
      Policies: [!If [Always, AmazonDynamoDBReadOnlyAccess, !Ref "AWS::NoValue"], {NoSuchPolicy: {}}]
      InlineCode: |
        from strands import Agent
        from strands_tools import shell
        agent = Agent(system_prompt="You run the shop's servers.", tools=[shell])
`
	p := alone(t, appOf(t, text))
	wantUnassessed(t, p, "Chat: policy ChatRolePolicy1 depends on the policy template NoSuchPolicy")
	agent := p.Agents[0]
	if agent.BlastRadius.DataSensitivity.Score < 27 || agent.Exposure.Level != "anyone" || agent.PromptRisk == nil || agent.PromptRisk.Score == 0 {
		t.Errorf("%+v", agent)
	}
	wantStable(t, "the function", text)
}

func TestCDKFollowsImportsNestedStacksAndAssets(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	app, err := cloudformation.ReadAssembly(fstest.MapFS{
		"manifest.json": file(`{"artifacts": {"stage": {"type": "cdk:cloud-assembly", "properties": {"directoryName": "prod"}}}}`),
		"prod/manifest.json": file(`{"artifacts": {
			"App": {"type": "aws:cloudformation:stack", "environment": "aws://222233334444/eu-west-1", "properties": {"templateFile": "app.json"}},
			"Data": {"type": "aws:cloudformation:stack", "environment": "aws://222233334444/eu-west-1", "properties": {"templateFile": "data.json"}}}}`),
		"prod/data.json": file(`
Resources: {Table: {Type: "AWS::DynamoDB::Table", Properties: {Tags: [{Key: data-class, Value: pci}]}}}
Outputs: {Table: {Value: !GetAtt Table.Arn, Export: {Name: table}}}`),
		"prod/app.json": file(`
Resources:
  Roles: {Type: "AWS::CloudFormation::Stack", Metadata: {"aws:asset:path": roles.json}, Properties: {Parameters: {Table: !ImportValue table}}}
  Agent:
    Type: AWS::Bedrock::Agent
    Properties:
      AgentName: support
      AgentResourceRoleArn: !GetAtt Roles.Outputs.Role
      ActionGroups: [{ActionGroupName: api, ApiSchema: {S3: {S3BucketName: assets, S3ObjectKey: 0a1b.yaml}}}]`),
		"prod/roles.json": file(`
Parameters: {Table: {Type: String}}
Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: {Statement: {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: bedrock.amazonaws.com}}}
      Policies: [{PolicyName: p, PolicyDocument: {Statement: {Effect: Allow, Action: "dynamodb:Scan", Resource: !Ref Table}}}]
Outputs: {Role: {Value: !GetAtt Role.Arn}}`),
		"prod/asset.0a1b.yaml": file(`{"openapi": "3.0.0", "paths": {"/orders": {"get": {"operationId": "listOrders"}}}}`),
	})
	if err != nil {
		t.Fatal(err)
	}
	p := alone(t, app)
	wantUnassessed(t, p)
	if agent := p.Agents[0]; agent.Account != "222233334444" || agent.Region != "eu-west-1" || agent.BlastRadius.DataSensitivity.Score != 27 || len(agent.PromptRisk.Tools) != 1 {
		t.Errorf("%+v", agent)
	}
}

func TestWrongFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "is empty",
		`{"format_version": "1.2"}`: "Terraform",
		"resources: {}":             "no Resources",
		"Resources: []":             "must be an object",
		"Resources: {A: {}}":        "A has no Type",
		"Resources: {A: {Type: x, Propertys: {}}}":                          "unknown attribute Propertys",
		"Resources: {A: {Type: x}, A: {Type: y}}":                           "A is declared twice",
		"Resources: {" + strings.Repeat("A: {},", 501) + "}":                "the limit is 500",
		"Resources: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): "nested too deeply",
		strings.Repeat("#", cloudformation.MaxSize+1):                       "the limit is 4 MiB",
	} {
		if _, err := cloudformation.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: error %v, want %q", text, err, want)
		}
	}
}

// FuzzTemplate holds that no template makes the reader or the scorer panic.
func FuzzTemplate(f *testing.F) {
	example, err := os.ReadFile("../../../../examples/support-agent.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(example))
	f.Add(runtime(logs, ""))
	f.Fuzz(func(t *testing.T, text string) {
		if template, err := cloudformation.Read(strings.NewReader(text)); err == nil {
			p, err := whatif.PredictAlone(nil, &cloudformation.App{Stacks: []cloudformation.Stack{{Template: template, Name: "shop"}}})
			if (p == nil) == (err == nil) {
				t.Errorf("prediction %v with error %v", p, err)
			}
		}
	})
}
