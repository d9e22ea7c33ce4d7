package cloudformation_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"agentcrawler/internal/analysis/whatif"
	"agentcrawler/internal/lib/lists"
)

func TestWhichUnknownsInAPolicyAreListed(t *testing.T) {
	const things = `Api: {Type: "AWS::AppSync::GraphQLApi"}
  Db: {Type: "AWS::Redshift::Cluster"}
  Linked: {Type: "AWS::IAM::ServiceLinkedRole"}`
	for _, c := range []struct {
		action, resource string
		score            int
		want             string
	}{
		{"bedrock:InvokeModel*", `!Sub "arn:aws:bedrock:*::foundation-model/${Open}"`, 0, ""},
		{"bedrock:ApplyGuardrail", `!Ref Open`, 0, ""},
		{"logs:PutLogEvents", `!Ref Open`, 3, ""},
		{"appsync:GraphQL", `!Sub "${Api.Arn}/types/Mutation/*"`, 17, ""},
		{"appsync:GraphQL", `!Ref Open`, 0, "parameter Open"},
		{"kms:Decrypt", `!Ref Open`, 0, "parameter Open"},
		{"bedrock:*", `!Ref Open`, 0, "parameter Open"},
		{"secretsmanager:GetSecretValue", `!GetAtt Db.MasterPasswordSecretArn`, 0, "the id that AWS gives Db"},
		{"*", `!Ref Linked`, 0, "the id that AWS gives Linked"},
		{"s3:GetObject", `{"Fn::ImportValue": !Sub "${Open}-Docs"}`, 0, "the import (parameter Open)-Docs, which"},
	} {
		t.Run(c.action+" "+c.resource, func(t *testing.T) {
			p := alone(t, appOf(t, runtime(fmt.Sprintf(`{Effect: Allow, Action: %q, Resource: %s}`, c.action, c.resource), things)))
			if b := p.Agents[0].BlastRadius; b.Score != c.score || b.Complete != (c.want == "") {
				t.Errorf("score %d, complete %t", b.Score, b.Complete)
			}
			wantUnassessed(t, p, lists.NonEmptySet(c.want)...)
		})
	}
}

// chat is a template with one function, whose role has the statement.
func chat(statement, more string) string {
	return `
Parameters: {Open: {Type: String}}
Conditions: {Maybe: !Equals [!Ref Open, x]}
Resources:
  Chat: {Type: "AWS::Serverless::Function", Properties: {AutoPublishAlias: live, Policies: [{Statement: [{Effect: Allow, ` + statement + `}]}]}}
  Other: {Type: "AWS::Serverless::Function"}
  ` + more
}

func TestAnUnknownModelStillShowsAnAgent(t *testing.T) {
	for _, rest := range []string{
		`!Ref Open`, `!Sub "arn:aws:bedrock:us-east-1::${Open}"`, `!Sub "arn:aws:bedrock:*::foundation-model/${Open}"`,
		`"*", Condition: !If [Maybe, {Bool: {"aws:SecureTransport": true}}, !Ref "AWS::NoValue"]`,
	} {
		for _, action := range []string{"bedrock:InvokeModel", "bedrock:InvokeModelWithResponseStream"} {
			if got := summary(alone(t, appOf(t, chat(`Action: "`+action+`", Resource: `+rest, "")))); got != "lambda 3 account; 0 not assessed" {
				t.Errorf("%s on %s: %s", action, rest, got)
			}
		}
	}
}

const callsModels = `Action: "bedrock:InvokeModel", Resource: "*"`

func TestWhatSAMPutsBeforeAnAgentIsNamedOrShown(t *testing.T) {
	const named, shown, nothing = "1 listed, 0 paths", "0 listed, 1 paths", "0 listed, 0 paths"
	for resource, want := range map[string]string{
		`WebSocketApi", Properties: {Routes: {$default: {FunctionArn: !GetAtt Chat.Arn}}}`:                                   named,
		`WebSocketApi", Properties: {Routes: {$default: {FunctionArn: !Ref Chat.Alias}}}`:                                    named,
		`WebSocketApi", Properties: {Routes: {$default: {FunctionArn: !Ref Open}}}`:                                          named,
		`WebSocketApi", Properties: {Routes: {$default: {FunctionArn: !GetAtt Other.Arn}}}`:                                  nothing,
		`NotYetKnown", Properties: {Target: !Ref Chat}`:                                                                      named,
		`Application", Properties: {Location: {ApplicationId: x}, Parameters: {Handler: !GetAtt Chat.Arn}}`:                  named,
		`Connector", Properties: {Source: {Id: Other}, Destination: [{Id: Chat}]}`:                                           named,
		`Function", Properties: {EventInvokeConfig: {DestinationConfig: {OnSuccess: {Destination: !GetAtt Chat.Arn}}}}`:      named,
		`GraphQLApi", Properties: {Auth: {Type: API_KEY}, DataSources: {Lambda: {L: {FunctionArn: !GetAtt Chat.Arn}}}}`:      shown,
		`GraphQLApi", Properties: {Auth: {Type: AWS_LAMBDA, LambdaAuthorizer: {AuthorizerUri: !GetAtt Chat.Arn}}}`:           named,
		`StateMachine", Properties: {Policies: [{LambdaInvokePolicy: {FunctionName: !Ref Chat}}], Events: {E: {Type: Api}}}`: shown,
		`StateMachine", Properties: {Policies: [{LambdaInvokePolicy: {FunctionName: !Ref Other}}]}`:                          nothing,
		`LayerVersion"`: nothing,
	} {
		p := alone(t, appOf(t, chat(callsModels, `X: {Type: "AWS::Serverless::`+resource+`}`)))
		if got := fmt.Sprintf("%d listed, %d paths", len(p.NotAssessed), len(p.Agents[0].Exposure.Paths)); got != want {
			t.Errorf("%s: %s, want %s", resource, got, want)
		}
	}
}

func TestAnIncludedFileIsRead(t *testing.T) {
	for location, want := range map[string]string{"./api.yaml": "anyone; 0", "../api.yaml": "account; 1", "s3://bucket/api.yaml": "account; 1"} {
		app := appOf(t, chat(callsModels, `Api:
    Type: AWS::Serverless::Api
    Properties: {StageName: prod, DefinitionBody: {"Fn::Transform": {Name: "AWS::Include", Parameters: {Location: "`+location+`"}}}}
  Permission: {Type: "AWS::Lambda::Permission", Properties: {FunctionName: !Ref Chat, Action: "lambda:InvokeFunction", Principal: apigateway.amazonaws.com,
    SourceArn: !Sub "arn:aws:execute-api:us-east-1:${AWS::AccountId}:${Api}/*"}}`))
		app.Stacks[0].Files = fstest.MapFS{"api.yaml": {Data: []byte(`
openapi: 3.0.1
paths:
  /chat:
    post:
      x-amazon-apigateway-integration:
        type: aws_proxy
        uri: !Sub arn:aws:apigateway:us-east-1:lambda:path/2015-03-31/functions/${Chat.Arn}/invocations`)}}
		if got := summary(alone(t, app)); got != "lambda 3 "+want+" not assessed" {
			t.Errorf("%s: %s, want %s", location, got, want)
		}
	}
}

func TestARoleThatShowsAnAgentIsNeverPassedOver(t *testing.T) {
	predict := func(trust string) *whatif.Prediction {
		return alone(t, appOf(t, `
Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: {Statement: {Effect: Allow, `+trust+`}}
      Policies: [{PolicyName: p, PolicyDocument: {Statement: {Effect: Allow, `+callsModels+`}}}]`))
	}
	for service, candidates := range map[string]int{"tasks.apprunner": 1, "ecs-tasks": 1, "ec2": 1, "glue": 0} {
		p := predict(`Action: "sts:AssumeRole", Principal: {Service: ` + service + `.amazonaws.com}`)
		if wantUnassessed(t, p); len(p.Candidates) != candidates || len(p.Agents) > 0 {
			t.Errorf("%s: %v, %s", service, p.Candidates, summary(p))
		}
	}
	const federated = `Action: "sts:AssumeRoleWithWebIdentity", Principal: {Federated: !ImportValue issuer}, Condition: `
	wantUnassessed(t, predict(federated+`!ImportValue condition`), "may be an agent")
	wantUnassessed(t, predict(federated+`{StringEquals: {"issuer:sub": "system:serviceaccount:dev:coder"}}`), "may be an agent")
	wantUnassessed(t, predict(federated+`{StringEquals: {"token.actions.githubusercontent.com:sub": "repo:shop/app:*"}}`))
}

func TestANameIsCutFromTheIdOfANewStack(t *testing.T) {
	const name = `!Join [_, [chat, !Select [4, !Split ["-", !Select [2, !Split [/, !Ref "AWS::StackId"]]]]]]`
	p := alone(t, appOf(t, strings.Replace(runtime(logs, ""), "AgentRuntimeName: agent", "AgentRuntimeName: "+name, 1)))
	if wantUnassessed(t, p); p.Agents[0].Name != "chat_⟨stack id 5⟩" {
		t.Errorf("its name is %s", p.Agents[0].Name)
	}
}
