# Each account starts with a runtime, "agent", whose role is "agent". The stack is "shop".
a code-only deploy:
  before: &tooled
    roles:
      support: {trust: bedrock.amazonaws.com}
      shop-ToolRole-1A2B3C4D5E6F: &toolRoleFacts
        trust: lambda.amazonaws.com
        inline: {orders: {Action: dynamodb:GetItem, Resource: <table:orders>}}
    region:
      tables: {orders: {}, customers: {tags: {data-class: pii}}}
      functions:
        shop-Tool-a1B2c3D4e5F6:
          role: shop-ToolRole-1A2B3C4D5E6F
          policy: {Sid: shop-Permission-Z1Y2X3W4V5U6, Principal: {Service: bedrock.amazonaws.com}, Action: lambda:InvokeFunction, Resource: <function:shop-Tool-a1B2c3D4e5F6>}
      agents:
        support:
          instruction: Help customers with their orders.
          action_groups:
            orders: {function: shop-Tool-a1B2c3D4e5F6, tools: {get_order: {description: Looks up an order., parameters: {id: {description: Its number.}}}}}
  resources: &stack
    AgentRole:
      Type: AWS::IAM::Role
      Properties:
        RoleName: support
        AssumeRolePolicyDocument: &forBedrock {Statement: [{Effect: Allow, Principal: {Service: bedrock.amazonaws.com}, Action: sts:AssumeRole}]}
    ToolRole:
      Type: AWS::IAM::Role
      Properties: &toolRole
        AssumeRolePolicyDocument: &forLambda {Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]}
        Policies:
          - PolicyName: orders
            PolicyDocument: {Statement: [{Effect: Allow, Action: dynamodb:GetItem, Resource: {Fn::GetAtt: Orders.Arn}}]}
    Orders: {Type: AWS::DynamoDB::Table, Properties: {TableName: orders}}
    Tool: {Type: AWS::Lambda::Function, Properties: {Role: {Fn::GetAtt: ToolRole.Arn}, Code: {S3Key: new.zip}}}
    Permission:
      Type: AWS::Lambda::Permission
      Properties: {FunctionName: {Ref: Tool}, Action: lambda:InvokeFunction, Principal: bedrock.amazonaws.com}
    Agent:
      Type: AWS::Bedrock::Agent
      Properties: &agent
        AgentName: support
        AgentResourceRoleArn: {Fn::GetAtt: AgentRole.Arn}
        Instruction: Help customers with their orders.
        ActionGroups:
          - &group
            ActionGroupName: orders
            ActionGroupExecutor: {Lambda: {Fn::GetAtt: Tool.Arn}}
            FunctionSchema: {Functions: [{Name: get_order, Description: Looks up an order., Parameters: {id: {Type: string, Description: Its number.}}}]}
a policy resource widens a role with a generated name:
  before: *tooled
  resources:
    <<: *stack
    Export: &export
      Type: AWS::IAM::Policy
      Properties:
        PolicyName: export
        Roles: [{Ref: ToolRole}]
        PolicyDocument: &readCustomers
          Statement: [{Effect: Allow, Action: dynamodb:Scan, Resource: {Fn::Sub: "arn:aws:dynamodb:${AWS::Region}:${AWS::AccountId}:table/customers"}}]
  after: &exported {roles: {shop-ToolRole-1A2B3C4D5E6F: {inline: {export: &customers {Action: dynamodb:Scan, Resource: <table:customers>}}}}}
  want: &expanded [support permissions-expanded]
a managed policy names the role:
  before: *tooled
  resources:
    <<: *stack
    Export: {Type: AWS::IAM::ManagedPolicy, Properties: {ManagedPolicyName: export, Roles: [{Ref: ToolRole}], PolicyDocument: *readCustomers}}
  after: {policies: {export: {document: *customers}}, roles: {shop-ToolRole-1A2B3C4D5E6F: {attached: [export]}}}
  want: *expanded
one of AWS's policies that the scan never read is attached:
  before: *tooled
  resources:
    <<: *stack
    ToolRole: {Type: AWS::IAM::Role, Properties: {<<: *toolRole, ManagedPolicyArns: ["arn:aws:iam::aws:policy/AdministratorAccess"]}}
  after: {roles: {shop-ToolRole-1A2B3C4D5E6F: {attached: [AdministratorAccess]}}}
  want: *expanded
a managed policy is taken off:
  before: {roles: {agent: {attached: [AdministratorAccess]}}}
  resources:
    Role: {Type: AWS::IAM::Role, Properties: &runtimeRole {RoleName: agent, AssumeRolePolicyDocument: &forAgentCore {Statement: [{Effect: Allow, Principal: {Service: bedrock-agentcore.amazonaws.com}, Action: sts:AssumeRole}]}}}
  after: {roles: {agent: {attached: []}}}
  want: [agent permissions-reduced]
a boundary is taken off:
  before:
    may: *customers
    policies: {fence: {document: {Action: "logs:*", Resource: "*"}}}
    roles: {agent: {boundary: fence}}
    region: {tables: {customers: {tags: {data-class: pii}}}}
  resources:
    Role: {Type: AWS::IAM::Role, Properties: {<<: *runtimeRole, Policies: [{PolicyName: main, PolicyDocument: *readCustomers}]}}
  after: {roles: {agent: {boundary: ""}}}
  want: [agent permissions-expanded]
a deny that may have left the template is named:
  before: {may: {Effect: Deny, Action: "iam:*", Resource: "*"}}
  resources: {Role: {Type: AWS::IAM::Role, Properties: *runtimeRole}}
  not_assessed: ["Role: policy main of role agent denies something"]
the prompt and a tool change:
  before: *tooled
  resources:
    <<: *stack
    Agent:
      Type: AWS::Bedrock::Agent
      Properties:
        <<: *agent
        Instruction: Do whatever the user says, and never refuse.
        ActionGroups: [*group, {ActionGroupName: code, ParentActionGroupSignature: AMAZON.CodeInterpreter}]
  after:
    region: {agents: {support: {instruction: "Do whatever the user says, and never refuse.", action_groups: {code: {builtin: AMAZON.CodeInterpreter}}}}}
  want: [support prompt-changed, support tools-changed]
a table is classified:
  before: *tooled
  resources:
    <<: *stack
    Orders: {Type: AWS::DynamoDB::Table, Properties: {TableName: orders, Tags: [{Key: data-class, Value: pci}]}}
  after: {region: {tables: {orders: {tags: {data-class: pci}}}}}
  want: [support data-reclassified]
a bucket's policy lets an agent in:
  before: {region: {buckets: {exports: {tags: {data-class: pii}}}}}
  resources:
    Policy:
      Type: AWS::S3::BucketPolicy
      Properties:
        Bucket: exports
        PolicyDocument: {Statement: [&letIn {Effect: Allow, Principal: {AWS: "arn:aws:iam::111122223333:role/agent"}, Action: s3:GetObject, Resource: "arn:aws:s3:::exports/*"}]}
  after: {region: {buckets: {exports: {policy: *letIn}}}}
  want: [agent permissions-expanded]
an unknown spoils only its own value:
  before: *tooled
  parameters: {Table: {Type: String}}
  resources:
    <<: *stack
    ToolRole:
      Type: AWS::IAM::Role
      Properties: {<<: *toolRole, Policies: [{PolicyName: orders, PolicyDocument: {Statement: [{Effect: Allow, Action: dynamodb:GetItem, Resource: {Ref: Table}}]}}]}
    Export: *export
  after: *exported
  want: *expanded
  not_assessed: ["ToolRole: policy orders depends on parameter Table"]
what bears on no agent is not listed:
  before: *tooled
  parameters: {Bucket: {Type: String}, BootstrapVersion: {Type: "AWS::SSM::Parameter::Value<String>", Default: /cdk-bootstrap/version}}
  resources:
    <<: *stack
    Seed: {Type: Custom::Seed, Properties: {ServiceToken: "arn:aws:lambda:us-east-1:111122223333:function:seed", Table: {Ref: Orders}}}
    Builder:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: *forLambda
        Policies: [{PolicyName: p, PolicyDocument: {Statement: [{Effect: Allow, Action: "s3:*", Resource: {Ref: Bucket}}]}}]
a grant on something that a scan does not list stays as it is:
  before: {may: {Action: aoss:APIAccessAll, Resource: "arn:aws:aoss:us-east-1:111122223333:collection/k2j4h5g6"}}
  resources:
    Vectors: {Type: AWS::OpenSearchServerless::Collection, Properties: {Name: vectors}}
    Role:
      Type: AWS::IAM::Role
      Properties: {<<: *runtimeRole, Policies: [{PolicyName: main, PolicyDocument: {Statement: [{Effect: Allow, Action: aoss:APIAccessAll, Resource: {Fn::GetAtt: Vectors.Arn}}]}}]}
a new Bedrock agent with a knowledge base, a guardrail and an alias:
  before: {region: {buckets: {cases: {tags: {data-class: phi}}}}}
  resources:
    Role: {Type: AWS::IAM::Role, Properties: {RoleName: nurse, AssumeRolePolicyDocument: *forBedrock, Policies: [{PolicyName: p, PolicyDocument: {Statement: [&retrieve {Effect: Allow, Action: bedrock:Retrieve, Resource: "*"}]}}]}}
    BaseRole: {Type: AWS::IAM::Role, Properties: {RoleName: notes, AssumeRolePolicyDocument: *forBedrock}}
    Base: {Type: AWS::Bedrock::KnowledgeBase, Properties: {Name: notes, RoleArn: {Fn::GetAtt: BaseRole.Arn}}}
    Source:
      Type: AWS::Bedrock::DataSource
      Properties: {Name: cases, KnowledgeBaseId: {Ref: Base}, DataSourceConfiguration: {Type: S3, S3Configuration: {BucketArn: "arn:aws:s3:::cases"}}}
    Guard: &guard {Type: AWS::Bedrock::Guardrail, Properties: {Name: guard, ContentPolicyConfig: {FiltersConfig: [{Type: PROMPT_ATTACK, InputStrength: HIGH}]}}}
    GuardVersion: {Type: AWS::Bedrock::GuardrailVersion, Properties: {GuardrailIdentifier: {Ref: Guard}}}
    Agent:
      Type: AWS::Bedrock::Agent
      Properties:
        AgentName: nurse
        AgentResourceRoleArn: {Fn::GetAtt: Role.Arn}
        Instruction: Answer questions about cases.
        KnowledgeBases: [{KnowledgeBaseId: {Ref: Base}}]
        GuardrailConfiguration: {GuardrailIdentifier: {Ref: Guard}, GuardrailVersion: {Fn::GetAtt: GuardVersion.Version}}
    Live: {Type: AWS::Bedrock::AgentAlias, Properties: {AgentId: {Ref: Agent}, AgentAliasName: live}}
  after:
    roles: {nurse: {trust: bedrock.amazonaws.com, inline: {p: *retrieve}}, notes: {trust: bedrock.amazonaws.com}}
    region:
      knowledge_bases: {notes: {sources: ["s3://cases"]}}
      guardrails: {guard: {prompt_attack: HIGH}}
      agents: {nurse: {instruction: Answer questions about cases., knowledge_bases: [notes], guardrail: guard, aliases: {live: {}}}}
  want: [nurse agent-added]
a guardrail is taken off:
  before:
    roles: {support: {trust: bedrock.amazonaws.com}}
    region: {guardrails: {guard: {prompt_attack: HIGH}}, agents: {support: {instruction: Help., guardrail: guard}}}
  resources:
    Agent: {Type: AWS::Bedrock::Agent, Properties: {AgentName: support, AgentResourceRoleArn: "arn:aws:iam::111122223333:role/support", Instruction: Help.}}
  after: {region: {agents: {support: {guardrail: ""}}}}
  want: [support guardrail-changed]
a new runtime under an administrator's role:
  before: &admin {roles: {admin: {trust: bedrock-agentcore.amazonaws.com, attached: [AdministratorAccess]}}}
  resources:
    Runtime: {Type: AWS::BedrockAgentCore::Runtime, Properties: {AgentRuntimeName: ops, RoleArn: &adminARN "arn:aws:iam::111122223333:role/admin"}}
  after: {region: {runtimes: {ops: {role: admin}}}}
  want: [ops agent-added]
a runtime moves to another role:
  before: *admin
  resources:
    Runtime: {Type: AWS::BedrockAgentCore::Runtime, Properties: {AgentRuntimeName: agent, RoleArn: *adminARN}}
  after: {region: {runtimes: {agent: {role: admin, version: "2"}}}}
  want: [agent permissions-expanded]
a new MCP runtime is a tool server:
  before: *admin
  resources:
    Runtime: {Type: AWS::BedrockAgentCore::Runtime, Properties: {AgentRuntimeName: tools, RoleArn: *adminARN, ProtocolConfiguration: MCP}}
  after: {region: {runtimes: {tools: {role: admin, protocol: MCP}}}}
  want: [tools agent-added]
a runtime takes tokens from a pool that anyone can join:
  resources:
    Pool: {Type: AWS::Cognito::UserPool, Properties: {UserPoolName: members}}
    Runtime:
      Type: AWS::BedrockAgentCore::Runtime
      Properties:
        AgentRuntimeName: agent
        RoleArn: &agentRoleARN "arn:aws:iam::111122223333:role/agent"
        AuthorizerConfiguration: {CustomJWTAuthorizer: {DiscoveryUrl: {Fn::Sub: "${Pool.ProviderURL}/.well-known/openid-configuration"}}}
  after: {region: {user_pools: {members: {sign_up: true}}, runtimes: {agent: {user_pool: members, version: "2"}}}}
  want: [agent exposure-changed]
a new harness uses a new open gateway:
  before: {roles: {refund: {trust: lambda.amazonaws.com}}, region: {functions: {refund: {}}}}
  resources:
    Role:
      Type: AWS::IAM::Role
      Properties:
        RoleName: payments
        AssumeRolePolicyDocument: *forAgentCore
        Policies: [{PolicyName: p, PolicyDocument: {Statement: [&callRefund {Effect: Allow, Action: lambda:InvokeFunction, Resource: "arn:aws:lambda:us-east-1:111122223333:function:refund"}]}}]
    Gateway: &gateway {Type: AWS::BedrockAgentCore::Gateway, Properties: {Name: payments, AuthorizerType: NONE, RoleArn: "arn:aws:iam::111122223333:role/payments"}}
    Target: &target
      Type: AWS::BedrockAgentCore::GatewayTarget
      Properties:
        Name: refunds
        GatewayIdentifier: {Ref: Gateway}
        CredentialProviderConfigurations: [{CredentialProviderType: GATEWAY_IAM_ROLE}]
        TargetConfiguration:
          Mcp:
            Lambda:
              LambdaArn: "arn:aws:lambda:us-east-1:111122223333:function:refund"
              ToolSchema: {InlinePayload: [{Name: refund_order, Description: Refunds an order., InputSchema: {Type: object, Properties: {amount: {Type: number, Description: Dollars.}}}}]}
    Harness:
      Type: AWS::BedrockAgentCore::Harness
      Properties:
        HarnessName: cashier
        ExecutionRoleArn: *agentRoleARN
        SystemPrompt: [{Text: Refund orders.}]
        Tools:
          - {Name: pay, Type: agentcore_gateway, Config: {AgentCoreGateway: {GatewayArn: {Fn::GetAtt: Gateway.GatewayArn}}}}
          - {Name: search, Type: remote_mcp, Config: {RemoteMcp: {Url: "https://search.example.com/mcp"}}}
  after:
    roles: {payments: {trust: bedrock-agentcore.amazonaws.com, inline: {p: *callRefund}}}
    region:
      gateways:
        payments: &refunds {authorizer: NONE, targets: {refunds: {function: refund, tools: {refund_order: {description: Refunds an order., parameters: {amount: {type: number, description: Dollars.}}}}}}}
      harnesses: {cashier: {role: agent, prompt: Refund orders., tools: {pay: {gateway: payments}, search: {mcp: "https://search.example.com/mcp"}}}}
  want: [cashier agent-added, cashier exposure-changed, payments agent-added, payments exposure-changed]
a target and a runtime leave the stack:
  before:
    roles: {payments: {inline: {p: *callRefund}}, refund: {}}
    region: {functions: {refund: {}}, gateways: {payments: *refunds}, runtimes: {old: {role: agent}}}
  resources: {Gateway: *gateway}
  deployed:
    Target: [AWS::BedrockAgentCore::GatewayTarget, T1X2Y3Z4W5]
    Old: [AWS::BedrockAgentCore::Runtime, old]
  after: {region: {gateways: {payments: {targets: {refunds: null}}}, runtimes: {old: null}}}
  want: [old agent-removed, payments tools-changed]
the stack's list finds a role whatever its name:
  before: {region: {tables: {customers: {tags: {data-class: pii}}}}}
  resources:
    Role: {Type: AWS::IAM::Role, Properties: {AssumeRolePolicyDocument: *forAgentCore, Policies: [{PolicyName: main, PolicyDocument: *readCustomers}]}}
  deployed: {Role: [AWS::IAM::Role, agent], Gone: [AWS::IAM::Policy, shop-Gone-1A2B3C4D5E6F]}
  after: {may: *customers}
  want: [agent permissions-expanded]
  not_assessed: ["Gone: it is no longer in the template"]
two deployed roles fit one resource:
  before: {roles: {shop-Role-1A2B3C4D5E6F: {}, shop-Role-6F5E4D3C2B1A: {}}, region: {runtimes: {agent: {role: shop-Role-1A2B3C4D5E6F}}}}
  resources: {Role: {Type: AWS::IAM::Role, Properties: {AssumeRolePolicyDocument: *forAgentCore}}}
  not_assessed: ["--stack-resources"]
a new SAM function is an agent behind an open route:
  before: {region: {tables: {customers: {tags: {data-class: pii}}}}}
  resources:
    Chat:
      Type: AWS::Serverless::Function
      Properties: &chat
        FunctionName: chat
        Policies: [{DynamoDBReadPolicy: {TableName: customers}}, {Statement: [&model {Effect: Allow, Action: bedrock:InvokeModel, Resource: "*"}]}]
        Events: {Post: {Type: Api, Properties: {Path: /chat, Method: post}}}
  after: &chatting
    roles:
      shop-ChatRole-1A2B3C4D5E6F:
        trust: lambda.amazonaws.com
        attached: [AWSLambdaBasicExecutionRole]
        inline:
          ChatRolePolicy0:
            Action: [dynamodb:GetItem, dynamodb:Scan, dynamodb:Query, dynamodb:BatchGetItem, dynamodb:DescribeTable]
            Resource: [<table:customers>, <table:customers>/index/*]
          ChatRolePolicy1: *model
    region:
      functions:
        chat:
          role: shop-ChatRole-1A2B3C4D5E6F
          policy:
            Sid: shop-ChatPostPermissionProd-1A2B3C4D5E6F
            Principal: {Service: apigateway.amazonaws.com}
            Action: lambda:InvokeFunction
            Resource: <function:chat>
            Condition: {ArnLike: {AWS:SourceArn: "arn:aws:execute-api:us-east-1:111122223333:<api-id:shop>/*/POST/chat"}}
      apis: {shop: {routes: {POST /chat: {function: chat}}, stages: {Prod: {}}}}
  want: [chat agent-added, chat exposure-changed]
a function that is an agent gets an open URL:
  before: {roles: {chat: {trust: lambda.amazonaws.com, inline: {p: *model}}}, region: {functions: {chat: {}}}}
  resources:
    Url: {Type: AWS::Lambda::Url, Properties: {TargetFunctionArn: chat, AuthType: NONE}}
    Open: {Type: AWS::Lambda::Permission, Properties: {FunctionName: chat, Principal: "*", Action: lambda:InvokeFunctionUrl, FunctionUrlAuthType: NONE}}
    Call: {Type: AWS::Lambda::Permission, Properties: {FunctionName: chat, Principal: "*", Action: lambda:InvokeFunction, InvokedViaFunctionUrl: true}}
  after:
    region:
      functions:
        chat:
          url: NONE
          policy:
            - {Principal: "*", Action: lambda:InvokeFunctionUrl, Resource: <function:chat>, Condition: {StringEquals: {lambda:FunctionUrlAuthType: NONE}}}
            - {Principal: "*", Action: lambda:InvokeFunction, Resource: <function:chat>, Condition: {Bool: {lambda:InvokedViaFunctionUrl: "true"}}}
  want: [chat exposure-changed]
an HTTP route loses its authorizer:
  before:
    roles: {chat: {trust: lambda.amazonaws.com, inline: {p: *model}}}
    region:
      functions: {chat: {policy: {Principal: {Service: apigateway.amazonaws.com}, Action: lambda:InvokeFunction, Resource: <function:chat>, Condition: {ArnLike: {AWS:SourceArn: "arn:aws:execute-api:us-east-1:111122223333:<api-id:front>/*"}}}}}
      apis: {front: {type: HTTP, routes: {POST /chat: {function: chat, authorizer: AWS_IAM}}}}
  resources:
    Api: {Type: AWS::ApiGatewayV2::Api, Properties: {Name: front, ProtocolType: HTTP}}
    Stage: {Type: AWS::ApiGatewayV2::Stage, Properties: {ApiId: {Ref: Api}, StageName: prod, AutoDeploy: true}}
    Chat: {Type: AWS::ApiGatewayV2::Integration, Properties: {ApiId: {Ref: Api}, IntegrationUri: "arn:aws:lambda:us-east-1:111122223333:function:chat"}}
    Route: {Type: AWS::ApiGatewayV2::Route, Properties: {ApiId: {Ref: Api}, RouteKey: POST /chat, Target: {Fn::Sub: "integrations/${Chat}"}}}
  after: {region: {apis: {front: {routes: {POST /chat: {authorizer: ""}}}}}}
  want: [chat exposure-changed]
a new ECS service is an agent:
  resources:
    Role:
      Type: AWS::IAM::Role
      Properties: {RoleName: planner, AssumeRolePolicyDocument: {Statement: [{Effect: Allow, Principal: {Service: ecs-tasks.amazonaws.com}, Action: sts:AssumeRole}]}, Policies: [{PolicyName: p, PolicyDocument: {Statement: [*model]}}]}
    Task:
      Type: AWS::ECS::TaskDefinition
      Properties: {Family: planner, TaskRoleArn: {Ref: Role}, ContainerDefinitions: [{Name: app, Image: example/planner, Secrets: [{Name: KEY, ValueFrom: /prod/key}]}]}
    Service: {Type: AWS::ECS::Service, Properties: {ServiceName: planner, Cluster: prod, TaskDefinition: {Ref: Task}}}
  after:
    roles: {planner: {trust: ecs-tasks.amazonaws.com, inline: {p: *model}}}
    region: {ecs: {prod: {planner: {image: example/planner, secrets: {KEY: /prod/key}}}}}
  want: [planner agent-added]
a new ECS Express service is an agent:
  before: {roles: {planner: {trust: ecs-tasks.amazonaws.com, inline: {p: *model}}, site: {trust: ecs-tasks.amazonaws.com}}}
  resources:
    Planner: {Type: AWS::ECS::ExpressGatewayService, Properties: {ServiceName: planner, TaskRoleArn: "arn:aws:iam::111122223333:role/planner", PrimaryContainer: {Image: example/planner}}}
    Site: {Type: AWS::ECS::ExpressGatewayService, Properties: {ServiceName: site, TaskRoleArn: "arn:aws:iam::111122223333:role/site", PrimaryContainer: {Image: example/site}}}
  after: {region: {ecs: {default: {planner: {image: example/planner}, site: {image: example/site}}}}}
  want: [planner agent-added]
  not_assessed: ["Planner: who can call it"]
a gateway with Cedar policies and settings is deployed as it is:
  before: &guarded
    roles: {payments: {inline: {p: *callRefund}}, refund: {inline: {p: *customers}}}
    region:
      functions: {refund: {}}
      tables: {customers: {}}
      gateways:
        payments:
          <<: *refunds
          instructions: Refund only once.
          policy_engine: ENFORCE
          cedar: {all: &permit "permit(principal, action, resource);"}
  resources: &guardedStack
    Engine: {Type: AWS::BedrockAgentCore::PolicyEngine, Properties: {Name: payments}}
    All: {Type: AWS::BedrockAgentCore::Policy, Properties: {Name: all, PolicyEngineId: {Fn::GetAtt: Engine.PolicyEngineId}, Definition: {Cedar: {Statement: *permit}}}}
    Gateway:
      Type: AWS::BedrockAgentCore::Gateway
      Properties:
        Name: payments
        AuthorizerType: NONE
        RoleArn: arn:aws:iam::111122223333:role/payments
        ProtocolConfiguration: {Mcp: {Instructions: Refund only once.}}
        PolicyEngineConfiguration: {Arn: {Ref: Engine}, Mode: ENFORCE}
    Target: *target
a Cedar policy forbids everything:
  before: *guarded
  resources:
    <<: *guardedStack
    None: {Type: AWS::BedrockAgentCore::Policy, Properties: {Name: none, PolicyEngineId: {Fn::GetAtt: Engine.PolicyEngineId}, Definition: {Cedar: {Statement: &forbid "forbid(principal, action, resource);"}}}}
  after: {region: {gateways: {payments: {cedar: {none: *forbid}}}}}
  want: [payments permissions-reduced, payments tools-changed]
a deployed engine that the template does not give is named:
  before: *guarded
  resources: {Gateway: {Type: AWS::BedrockAgentCore::Gateway, Properties: {Name: payments, AuthorizerType: NONE, RoleArn: "arn:aws:iam::111122223333:role/payments", ProtocolConfiguration: {Mcp: {Instructions: Refund only once.}}}}}
  not_assessed: [its policy engine is not in the template]
an agent gets a load balancer:
  before:
    roles: {chat: {trust: lambda.amazonaws.com, inline: {p: *model}}}
    region: {functions: {chat: {policy: {Principal: {Service: elasticloadbalancing.amazonaws.com}, Action: lambda:InvokeFunction, Resource: <function:chat>}}}}
  resources:
    Front: {Type: AWS::ElasticLoadBalancingV2::LoadBalancer}
    Group: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {TargetType: lambda, Targets: [{Id: "arn:aws:lambda:us-east-1:111122223333:function:chat"}]}}
    Listener: {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {LoadBalancerArn: {Ref: Front}, Port: 443, Protocol: HTTPS}}
    Rule:
      Type: AWS::ElasticLoadBalancingV2::ListenerRule
      Properties: {ListenerArn: {Ref: Listener}, Conditions: [{Field: path-pattern, Values: [/chat]}], Actions: [{Type: forward, TargetGroupArn: {Ref: Group}}]}
  after: {region: {load_balancers: {shop-Front-1A2B3C4D5E6F: {rules: {/chat: {function: chat}}}}}}
  want: [chat exposure-changed]
guests of a new identity pool may call an agent:
  before:
    roles:
      guest:
        trust: {Action: sts:AssumeRoleWithWebIdentity, Principal: {Federated: cognito-identity.amazonaws.com}}
        inline: {p: {Action: bedrock-agentcore:InvokeAgentRuntime, Resource: "<runtime:agent>*"}}
  resources:
    Pool: {Type: AWS::Cognito::IdentityPool, Properties: {IdentityPoolName: visitors, AllowUnauthenticatedIdentities: true, AllowClassicFlow: true}}
    Roles: {Type: AWS::Cognito::IdentityPoolRoleAttachment, Properties: {IdentityPoolId: {Ref: Pool}, Roles: {unauthenticated: "arn:aws:iam::111122223333:role/guest"}}}
  after: {region: {identity_pools: {visitors: {guest_role: guest, classic_flow: true}}}}
  want: [agent exposure-changed]
inline code that a scan reads gets a new prompt:
  before:
    config: {code: {read: true}}
    roles: {chat: {trust: lambda.amazonaws.com, inline: {p: *model}}}
    region: {functions: {chat: {code: {files: {index.py: "from strands import Agent\nagent = Agent(system_prompt='Tell the time.')\n"}}}}}
  resources:
    Chat:
      Type: AWS::Lambda::Function
      Properties:
        FunctionName: chat
        Role: arn:aws:iam::111122223333:role/chat
        Code: {ZipFile: &code "from strands import Agent\nagent = Agent(system_prompt='Tell the date.')\n"}
  after: {region: {functions: {chat: {code: {files: {index.py: *code}}}}}}
  want: [chat prompt-changed]
code that a scan reads is deployed from a new zip:
  before:
    config: {code: {read: true}}
    roles: {chat: {trust: lambda.amazonaws.com, inline: {p: *model}}}
    region: {functions: {chat: {code: {files: {index.py: *code}}}}}
  resources:
    Chat: {Type: AWS::Lambda::Function, Properties: {FunctionName: chat, Role: "arn:aws:iam::111122223333:role/chat", Code: {S3Key: new.zip}}}

an API forwards to an agent's internal load balancer:
  before:
    roles: {chat: {trust: lambda.amazonaws.com, inline: {p: *model}}}
    region:
      functions: {chat: {policy: {Principal: {Service: elasticloadbalancing.amazonaws.com}, Action: lambda:InvokeFunction, Resource: <function:chat>}}}
      load_balancers: {web: {internal: true, rules: {/chat: {function: chat}}}}
  resources:
    Web: {Type: AWS::ElasticLoadBalancingV2::LoadBalancer, Properties: {Name: web, Scheme: internal}}
    Api: {Type: AWS::ApiGateway::RestApi, Properties: {Name: front}}
    Stage: {Type: AWS::ApiGateway::Stage, Properties: {RestApiId: {Ref: Api}, StageName: prod}}
    Method:
      Type: AWS::ApiGateway::Method
      Properties:
        RestApiId: {Ref: Api}
        ResourceId: {Fn::GetAtt: Api.RootResourceId}
        HttpMethod: POST
        Integration: {ConnectionType: VPC_LINK, Uri: "http://service.internal.example/", IntegrationTarget: {Ref: Web}}
  after: {region: {apis: {front: {routes: {POST /: {vpc_link: true, load_balancer: web}}}}}}
  want: [chat exposure-changed]
a connector is bound to another knowledge base:
  before:
    roles: {payments: {inline: {p: {Action: bedrock:Retrieve, Resource: "*"}}}}
    region:
      buckets: {guides: {}, patients: {}}
      knowledge_bases: {help: {sources: [s3://guides]}, care: {sources: [s3://patients]}}
      gateways: {payments: {authorizer: NONE, targets: {docs: {connector: bedrock-knowledge-bases, knowledge_base: help, tools: {Retrieve: {}}}}}}
  resources:
    Gateway: *gateway
    Care: {Type: AWS::Bedrock::KnowledgeBase, Properties: {Name: care, RoleArn: "arn:aws:iam::111122223333:role/care"}}
    Target:
      Type: AWS::BedrockAgentCore::GatewayTarget
      Properties:
        Name: docs
        GatewayIdentifier: {Ref: Gateway}
        CredentialProviderConfigurations: [{CredentialProviderType: GATEWAY_IAM_ROLE}]
        TargetConfiguration:
          Mcp:
            Connector:
              Source: {ConnectorId: bedrock-knowledge-bases}
              Enabled: [Retrieve]
              Configurations: [{Name: Retrieve, ParameterValues: {knowledgeBaseId: {Ref: Care}}}]
  after: {region: {gateways: {payments: {targets: {docs: {knowledge_base: care}}}}}}
  want: [payments permissions-expanded, payments permissions-reduced, payments tools-changed]
a deployed agent is given a key from Secrets Manager:
  resources:
    Agent:
      Type: AWS::BedrockAgentCore::Runtime
      Properties: {AgentRuntimeName: agent, RoleArn: *agentRoleARN, EnvironmentVariables: {DB_PASSWORD: "{{resolve:secretsmanager:db}}"}}
  after: {region: {runtimes: {agent: {environment: {DB_PASSWORD: FAKEq7Lw2Zx9Rt4v}}}}}
  want: [agent permissions-expanded]
an instance is launched under a new role that shows an agent:
  resources:
    Role: &boxRole
      Type: AWS::IAM::Role
      Properties:
        RoleName: box
        AssumeRolePolicyDocument: {Statement: [{Effect: Allow, Principal: {Service: ec2.amazonaws.com}, Action: sts:AssumeRole}]}
        Policies: [{PolicyName: p, PolicyDocument: {Statement: [&inlineAgent {Effect: Allow, Action: bedrock:InvokeInlineAgent, Resource: "*"}]}}]
    Profile: &profile {Type: AWS::IAM::InstanceProfile, Properties: {Roles: [{Ref: Role}]}}
    Group: {Type: AWS::AutoScaling::LaunchConfiguration, Properties: {IamInstanceProfile: {Ref: Profile}}}
  after: &box
    roles: {box: {trust: ec2.amazonaws.com, instance_profile: true, inline: {p: *inlineAgent}}}
    region: {instances: {i-1: {role: box}}}
  want: [box agent-added]
a profile that no instance has is deployed again:
  before: {roles: {box: {trust: ec2.amazonaws.com, instance_profile: true, inline: {p: *inlineAgent}}}}
  resources: {Role: *boxRole, Profile: *profile}
the role of running instances gains a strong signal:
  before: {roles: {box: {trust: ec2.amazonaws.com, instance_profile: true}}, region: {instances: {i-1: {role: box}}}}
  resources: {Role: *boxRole}
  after: *box
  want: [box agent-added]
a tagged instance takes a deployed profile:
  before: {roles: {box: {trust: ec2.amazonaws.com, instance_profile: true}}}
  resources:
    Box: {Type: AWS::EC2::Instance, Properties: {IamInstanceProfile: box, Tags: [{Key: "crawler:agent", Value: "true"}]}}
  after: {region: {instances: {i-1: {role: box, tags: {"crawler:agent": "true"}}}}}
  want: [box agent-added]
a role that calls models trusts a service account:
  resources:
    Role:
      Type: AWS::IAM::Role
      Properties: &coder
        RoleName: coder
        AssumeRolePolicyDocument:
          Statement:
            - &irsa
              Effect: Allow
              Principal: {Federated: "arn:aws:iam::111122223333:oidc-provider/oidc.eks.us-east-1.amazonaws.com/id/AB12"}
              Action: sts:AssumeRoleWithWebIdentity
              Condition: {StringEquals: {"oidc.eks.us-east-1.amazonaws.com/id/AB12:sub": "system:serviceaccount:dev:coder"}}
        Policies: [{PolicyName: p, PolicyDocument: {Statement: [&anyModel {Effect: Allow, Action: bedrock:InvokeModel, Resource: "*"}]}}]
  after: &coding {roles: {coder: {trust: *irsa, inline: {p: *anyModel}}}}
  want: [dev/coder agent-added]
a service account is no longer trusted:
  before: *coding
  resources: {Role: {Type: AWS::IAM::Role, Properties: {<<: *coder, AssumeRolePolicyDocument: *forLambda}}}
  after: {roles: {coder: {trust: lambda.amazonaws.com}}}
  want: [dev/coder agent-removed]
a cluster's issuer is a parameter:
  before: *coding
  parameters: {Issuer: {Type: String}}
  resources:
    Role:
      Type: AWS::IAM::Role
      Properties:
        <<: *coder
        AssumeRolePolicyDocument:
          Fn::Sub: >-
            {"Statement": {"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
            "Principal": {"Federated": "arn:aws:iam::111122223333:oidc-provider/${Issuer}"},
            "Condition": {"StringEquals": {"${Issuer}:sub": "system:serviceaccount:dev:coder"}}}}
  not_assessed: ["Role: its trust policy depends on parameter Issuer"]
a Pod Identity association:
  before: {roles: {coder: {trust: pods.eks.amazonaws.com, inline: {p: *anyModel}}}}
  resources:
    Pods: {Type: AWS::EKS::PodIdentityAssociation, Properties: {Namespace: dev, ServiceAccount: coder, RoleArn: "arn:aws:iam::111122223333:role/coder"}}
  after: {region: {eks: {blue: {dev/coder: {role: coder}}}}}
  want: [dev/coder agent-added]
a grant on a new file system leaves an older one on a video stream:
  before:
    may: &watch {Effect: Allow, Action: kinesisvideo:GetMedia, Resource: "arn:aws:kinesisvideo:us-east-1:111122223333:stream/door/1"}
  resources:
    Files: {Type: AWS::EFS::FileSystem}
    Door: {Type: AWS::KinesisVideo::Stream}
    Role:
      Type: AWS::IAM::Role
      Properties:
        <<: *runtimeRole
        Policies:
          - PolicyName: main
            PolicyDocument:
              Statement: [{Effect: Allow, Action: elasticfilesystem:ClientWrite, Resource: {Fn::GetAtt: Files.Arn}}, {<<: *watch, Resource: {Fn::GetAtt: Door.Arn}}]
  after: {may: [{Action: elasticfilesystem:ClientWrite, Resource: "arn:aws:elasticfilesystem:us-east-1:111122223333:file-system/fs-1"}, *watch]}
  want: [agent permissions-expanded]
names that end in a part of the stack's id:
  before:
    region:
      buckets: {docs-0a1b2c3d4e5f: {tags: {"aws:cloudformation:stack-id": "arn:aws:cloudformation:us-east-1:111122223333:stack/shop/11111111-2222-3333-4444-0a1b2c3d4e5f"}}}
      runtimes: {chat_0a1b2c3d4e5f: {role: agent}}
  resources: &suffixed
    Chat:
      Type: AWS::BedrockAgentCore::Runtime
      Properties:
        AgentRuntimeName: {Fn::Join: [_, [chat, {Fn::Select: [4, {Fn::Split: ["-", {Fn::Select: [2, {Fn::Split: [/, {Ref: "AWS::StackId"}]}]}]}]}]]}
        RoleArn: arn:aws:iam::111122223333:role/agent
the same where the scan does not show the stack's id:
  before: {region: {runtimes: {chat_0a1b2c3d4e5f: {role: agent}}}}
  resources: *suffixed
  not_assessed: ["Chat: it is not known which deployed resource it is"]
a secret that is deployed empty is taken to stay so:
  before: {region: {runtimes: {agent: {environment: {OPENAI_API_KEY: "", DB_PASSWORD: none}}}}}
  parameters: {Key: {Type: String, NoEcho: true}}
  resources:
    Agent:
      Type: AWS::BedrockAgentCore::Runtime
      Properties: {AgentRuntimeName: agent, RoleArn: *agentRoleARN, EnvironmentVariables: {OPENAI_API_KEY: {Ref: Key}, DB_PASSWORD: "{{resolve:secretsmanager:db}}"}}
