package cloudformation_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"agentcrawler/internal/analysis/whatif"
	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/model/snapshot"
)

func allow(action, resource string) string {
	return fmt.Sprintf("{Effect: Allow, Action: [%s], Resource: !Sub %q}", action, strings.Replace(resource, "HERE", "${AWS::Region}:${AWS::AccountId}", 1))
}

func TestAnEmptyAccountHoldsWhatTheTemplateNames(t *testing.T) {
	const table = `X: {Type: "AWS::DynamoDB::Table", Properties: {TableName: customers-a, Tags: [{Key: data-class, Value: public}]}}`
	for _, c := range []struct {
		statements, more string
		score            int
	}{
		{allow("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:HERE:secret:prod/db-*"), "", 49},
		{allow("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:*:*:secret:db-*") + "," +
			allow("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:HERE:secret:db-??????"), "", 49},
		{allow("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:HERE:secret:bedrock-agentcore-identity!default/oauth2/*"), "", 3},
		{allow("dynamodb:Scan", "arn:aws:dynamodb:HERE:table/customers-*/index/*"), "", 19},
		{allow("dynamodb:Scan", "arn:aws:dynamodb:HERE:table/customers-*"), table, 3},
		{allow("lambda:InvokeFunction", "arn:aws:lambda:HERE:function:search-*"), "", 17},
		{allow("s3:DeleteObject", "*"), "", 22},
		{allow("secretsmanager:GetSecretValue", "*"), "", 49},
		{allow("dynamodb:Scan", "*"), table, 13},
		{allow("lambda:InvokeFunction", "*"), "", 17},
		{allow("bedrock:Retrieve", "*"), "", 13},
		{allow("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:HERE:secret:*/*"), "", 49},
		{allow("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:eu-west-1:*:secret:*"), "", 49},
		{allow("s3:GetObject", "arn:aws:s3:::*-*"), "", 13},
		{allow("s3:GetObject", "*") + `, {Effect: Deny, Action: "s3:DeleteBucket", Resource: "arn:aws:s3:::payment-cards"}`, "", 13},
		{allow("s3:GetObject", "*"), `X: {Type: "AWS::Lambda::Function", Properties: {Role: !GetAtt Role.Arn, Description: "Not arn:aws:s3:::payment-cards"}}`, 13},
		{allow("s3:GetObject", "*") + "," + allow("s3:PutObject", "arn:${AWS::Partition}:s3:::patients/2026/*"), "", 40},
	} {
		p := alone(t, appOf(t, runtime(c.statements, c.more)))
		if b := p.Agents[0].BlastRadius; b.Score != c.score || !b.Complete || len(p.NotAssessed) > 0 {
			t.Errorf("%s: %+v, want %d", c.statements, b, c.score)
		}
	}
}

func TestAWildcardRaisesTheCeilingOfAnEmptyAccount(t *testing.T) {
	for statement, want := range map[string]string{
		allow("s3:GetObject", "*"):                                                  "[buckets] 30",
		allow("bedrock-agentcore:GetResourceApiKey", "*"):                           "[vault entries] 49",
		allow("ssm:GetParameter", "arn:aws:ssm:HERE:parameter/app/*"):               "[parameters] 49",
		allow("dynamodb:Scan", "arn:aws:dynamodb:eu-west-1:*:table/*"):              "[tables] 30",
		allow("bedrock:Retrieve", "*"):                                              "[knowledge bases] 30",
		allow("lambda:InvokeFunction", "*"):                                         "[functions] 46",
		allow("sts:AssumeRole", "arn:aws:iam::${AWS::AccountId}:role/deploy-*"):     "[roles] 98",
		allow("bedrock-agentcore:InvokeAgentRuntime", "arn:aws:*:HERE:runtime/*"):   "[agents] 98",
		allow("dynamodb:Scan", "arn:aws:dynamodb:HERE:table/orders/index/*"):        "[] 0",
		allow("logs:PutLogEvents, bedrock:InvokeModel, xray:PutTraceSegments", "*"): "[] 0",
	} {
		p := alone(t, appOf(t, runtime(statement, "")))
		agent := p.Agents[0]
		found := p.Wildcards[agent.ARN]
		if got := fmt.Sprint(found.Cover, found.Score); got != want || agent.BlastRadius.Ceiling < found.Score {
			t.Errorf("%s: %s with a ceiling of %d, want %s", statement, got, agent.BlastRadius.Ceiling, want)
		}
	}
}

func TestWhoWritesToAStoreThatIsOnlyNamedIsUnknown(t *testing.T) {
	p := alone(t, appOf(t, `
Resources:
  Chat:
    Type: AWS::Serverless::Function
    Properties:
      Policies: [{Statement: [{Effect: Allow, Action: "bedrock:InvokeModel", Resource: "*"}]}]
      Events: {Mail: {Type: SQS, Properties: {Queue: "arn:aws:sqs:us-east-1:123456789012:inbox"}}}
`))
	if paths := p.Agents[0].Exposure.Paths; len(paths) != 1 || paths[0].Level != "unknown" {
		t.Errorf("%+v", paths)
	}
}

func TestAnUnknownNameSpoilsOnlyItsStore(t *testing.T) {
	for statement, wantComplete := range map[string]bool{
		allow("s3:GetObject, s3:PutObject", "arn:aws:s3:::${Open}/*"):          true,
		allow("dynamodb:Query", "arn:aws:dynamodb:HERE:table/${Open}"):         true,
		allow("s3:*", "arn:aws:s3:::${Open}/*"):                                false,
		allow("sts:AssumeRole", "arn:aws:iam::${AWS::AccountId}:role/${Open}"): false,
		allow("lambda:InvokeFunction", "arn:aws:lambda:HERE:function:${Open}"): false,
		allow("dynamodb:Query", "arn:aws:dynamodb:HERE:${Open}"):               false,
		allow("s3:GetObject", "${Open}"):                                       false,
		allow("s3:GetObject, !Ref Open", "arn:aws:s3:::reports/*"):             false,
	} {
		p := alone(t, appOf(t, runtime(statement, "")))
		if b := p.Agents[0].BlastRadius; b.Complete != wantComplete || len(p.NotAssessed) == 0 || b.Ceiling < 45 {
			t.Errorf("%s: %s, %+v", statement, summary(p), b)
		}
	}
}

func TestARoleOrAgentOutsideTheTemplateIsNotAssessed(t *testing.T) {
	for statement, want := range map[string][]string{
		allow("sts:AssumeRole", "arn:aws:iam::${AWS::AccountId}:role/ops/Admin"):                  {"Agent: it may use role ops/Admin"},
		allow("sts:AssumeRole", "arn:aws:iam::999988887777:role/deploy-*"):                        {"Agent: it may use role deploy-*"},
		allow("sts:AssumeRole", "*"):                                                              {"Agent: it may use role *"},
		allow("bedrock:InvokeAgent", "arn:aws:bedrock:HERE:agent-alias/ABCDE12345/*"):             {"Agent: it may use agent ABCDE12345"},
		allow("bedrock-agentcore:*", "arn:aws:bedrock-agentcore:HERE:runtime/orders-*"):           {"Agent: it may use runtime orders-*"},
		allow("bedrock-agentcore:*", "arn:aws:bedrock-agentcore:HERE:runtime/agent-*"):            nil,
		allow("iam:GetRole, bedrock:InvokeAgent", "arn:aws:iam::*:role/Admin"):                    nil,
		allow("bedrock:InvokeAgent", "arn:aws:bedrock:HERE:agent-alias/*"):                        {"Agent: it may use agent *"},
		allow("bedrock-agentcore:InvokeAgentRuntime", "arn:aws:bedrock-agentcore:HERE:runtime/*"): nil,
		allow("bedrock:InvokeAgent", "*"):                                                         {"Agent: it may use agent *"},
		allow("bedrock:InvokeFlow", "arn:aws:bedrock:HERE:flow/ABCDE12345/alias/*"):               {"Agent: it may use flow ABCDE12345"},
		allow("bedrock:*", "*"): nil,
		allow("sts:*", "*"):     {"Agent: it may use role *"},
		allow(`"*"`, "*"):       nil,
	} {
		t.Run(statement, func(t *testing.T) { wantUnassessed(t, alone(t, appOf(t, runtime(statement, ""))), want...) })
	}
}

func TestASecretThatIsPassedIntoAnEnvironmentCounts(t *testing.T) {
	const resolved = `"{{resolve:secretsmanager:prod:SecretString:value}}"`
	for variables, want := range map[string]struct {
		score       int
		notAssessed []string
	}{
		`STRIPE_SECRET_KEY: ` + resolved:                                 {69, nil},
		`DB_PASSWORD: !Ref Key, DB_HOST: ` + resolved:                    {49, nil},
		`OPENAI_API_KEY: "{{resolve:ssm-secure:/openai}}"`:               {42, nil},
		`DATABASE: !Sub "postgres://app:${Key}@db.example.com/app"`:      {49, nil},
		`CONFIG: ` + resolved:                                            {3, []string{"whether environment variable CONFIG is a credential"}},
		`OPENAI_API_KEY: !Ref Key, STRIPE_SECRET_KEY: !Ref Open`:         {42, []string{"whether environment variable STRIPE_SECRET_KEY is a credential"}},
		`OPENAI_API_KEY: !Ref Open`:                                      {3, []string{"whether environment variable OPENAI_API_KEY is a credential"}},
		`API_KEY_SECRET_ARN: !Ref Open, LEVEL: "{{resolve:ssm:/level}}"`: {3, nil},
	} {
		t.Run(variables, func(t *testing.T) {
			text := strings.NewReplacer("SETTING: !Ref Hidden", variables, "Parameters:", "Parameters:\n  Key: {Type: String, NoEcho: true}").Replace(runtime(logs, ""))
			p := alone(t, appOf(t, text))
			if got := p.Agents[0].BlastRadius.Score; got != want.score {
				t.Errorf("score %d, want %d", got, want.score)
			}
			wantUnassessed(t, p, want.notAssessed...)
			wantStable(t, variables, text)
		})
	}
}

func TestAStackScoresTheSameInEveryPlace(t *testing.T) {
	for statement, want := range map[string]int{
		allow("s3:GetObject", "arn:aws:s3:::payment-cards/*"):                          30,
		allow("s3:GetObject", "arn:aws:s3:::reports-*"):                                13,
		allow("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:HERE:secret:*"): 49,
		allow("lambda:InvokeFunction", "arn:aws:lambda:HERE:function:*"):               17,
	} {
		app := appOf(t, runtime(statement, ""))
		one := app.Stacks[0]
		app.Stacks = nil
		for i, place := range []edit.Place{{Account: "111122223333", Region: "us-east-1"}, {Account: "111122223333", Region: "eu-west-1"}, {Account: "444455556666", Region: "us-east-1"}} {
			one.Name, one.Place = fmt.Sprint("shop", i), place
			app.Stacks = append(app.Stacks, one)
		}
		p := alone(t, app)
		for _, agent := range p.Agents {
			if agent.BlastRadius.Score != want || len(p.Agents) != len(app.Stacks) {
				t.Errorf("%s: %s, want %d for each", statement, summary(p), want)
			}
		}
	}
}

func TestAServiceAccountsNameShowsNoSensitiveValue(t *testing.T) {
	p := alone(t, appOf(t, `
Parameters: {Space: {Type: String, NoEcho: true, Default: FAKE}}
Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Statement:
          - Effect: Allow
            Action: sts:AssumeRoleWithWebIdentity
            Principal: {Federated: "arn:aws:iam::123456789012:oidc-provider/oidc.eks.us-east-1.amazonaws.com/id/A"}
            Condition: {StringEquals: {"oidc.eks.us-east-1.amazonaws.com/id/A:sub": !Sub "system:serviceaccount:${Space}:bot"}}
      Policies: [{PolicyName: p, PolicyDocument: {Statement: [{Effect: Allow, Action: "bedrock:InvokeModel", Resource: "*"}]}}]
`))
	if shown, _ := json.Marshal(p); len(p.Agents) != 1 || strings.Contains(string(shown), "FAKE") {
		t.Errorf("%s", shown)
	}
}

func TestAKeyThatMayBeNewOnADeployedAgentIsNamed(t *testing.T) {
	deployed := deploy(t, runtime(logs, ""))
	for revision, value := range map[snapshot.Revision]string{0: `"{{resolve:secretsmanager:stripe}}"`, snapshot.CurrentRevision: "!Ref Open"} {
		deployed.Revision = revision
		p, err := whatif.Predict(deployed, nil, appOf(t, strings.Replace(runtime(logs, ""), "SETTING: !Ref Hidden", "STRIPE_SECRET_KEY: "+value, 1)))
		if err != nil {
			t.Fatal(err)
		}
		wantUnassessed(t, p, "whether environment variable STRIPE_SECRET_KEY is a credential")
	}
}
