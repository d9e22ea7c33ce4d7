package cloudformation_test

import (
	"fmt"
	"strings"
	"testing"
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
		{allow("s3:DeleteObject", "*"), "", 0},
		{allow("s3:DeleteObject", "*") + "," + allow("s3:GetObject", "arn:${AWS::Partition}:s3:::reports/2026/*"), "", 32},
	} {
		p := alone(t, appOf(t, runtime(c.statements, c.more)))
		if b := p.Agents[0].BlastRadius; b.Score != c.score || !b.Complete || len(p.NotAssessed) > 0 {
			t.Errorf("%s: %+v, want %d", c.statements, b, c.score)
		}
	}
}

func TestAWildcardRaisesTheCeilingOfAnEmptyAccount(t *testing.T) {
	for statement, want := range map[string]string{
		allow("secretsmanager:GetSecretValue", "*"):                                 "[secrets] 49",
		allow("bedrock-agentcore:GetResourceApiKey", "*"):                           "[vault entries] 49",
		allow("ssm:GetParameter", "arn:aws:ssm:HERE:parameter/app/*"):               "[parameters] 49",
		allow("dynamodb:Scan", "arn:aws:dynamodb:eu-west-1:*:table/*"):              "[tables] 30",
		allow("bedrock:Retrieve", "*"):                                              "[knowledge bases] 30",
		allow("lambda:InvokeFunction", "*"):                                         "[functions] 44",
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
