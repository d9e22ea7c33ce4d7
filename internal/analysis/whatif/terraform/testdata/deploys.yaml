# Each account starts with a runtime, "agent", whose role is "agent". "state" holds the resources that exist. "changes"
# creates one, or updates it, replaces it (id: "?") or deletes it (null). "?" is computed by the provider, "${REFERENCE}" is
# unknown until apply, "sensitive:TEXT" is marked so, and @agent:NAME@ or @agent-id:NAME@ comes from the scan.
# The files are plans that Terraform made.
a deferred document in a code-only deploy:
  file: plan-code-only.json
  before:
    roles: {codeonly: {}, caller: {inline: {inv: {Action: lambda:InvokeFunction, Resource: <function:codeonly>}}}}
    region: {functions: {codeonly: {}}, runtimes: {agent: {role: caller}}}
a deferred document widens a role:
  file: plan-deferred-widening.json
  before:
    roles: {deferwide: {inline: {dw: {Action: dynamodb:GetItem, Resource: <table:t_dw>}}}}
    region: {tables: {t_dw: {tags: {DataClassification: PII}}}, runtimes: {agent: {role: deferwide}}}
  after: {roles: {deferwide: {inline: {dw: {Action: "dynamodb:*"}}}}}
  want: &expanded [agent permissions-expanded]
a parameter moves to AWS's key:
  file: plan-parameter-key.json
  before:
    roles: {ssmkey: {inline: {sk: {Action: ssm:GetParameter, Resource: "*"}}}}
    region: {keys: {own: {}}, parameters: {/app/k: {secure: true, key: own}}, runtimes: {agent: {role: ssmkey}}}
  after: {region: {parameters: {/app/k: {key: ""}}}}
  cause: the KMS key of parameter /app/k changed
  want: *expanded
a tag resource meets a condition:
  file: plan-table-tag.json
  before:
    roles: {tagres: {inline: {tr: {Action: "dynamodb:*", Resource: "*", Condition: {StringEquals: {aws:ResourceTag/agent: "yes"}}}}}}
    region: {tables: {t_tag: {}}, runtimes: {agent: {role: tagres}}}
  after: {region: {tables: {t_tag: {tags: {agent: "yes"}}}}}
  want: [agent resource-in-reach]
a document names a new bucket, and is built from another:
  changes:
    aws_s3_bucket.files: {bucket: files, policy: "?", tags: {data-class: pii}}
    data.aws_iam_policy_document.read: {json: "?", statement: [{actions: [s3:GetObject], resources: ["${aws_s3_bucket.files.arn}/*"]}]}
    data.aws_iam_policy_document.all: {json: "?", source_policy_documents: ["${data.aws_iam_policy_document.read.json}"]}
    aws_iam_role_policy.p: {role: agent, name: files, policy: "${data.aws_iam_policy_document.all.json}"}
  after: {may: {Action: s3:GetObject, Resource: "arn:aws:s3:::files/*"}, region: {buckets: {files: {tags: {data-class: pii}}}}}
  want: [agent permissions-expanded]
a deny on a part of a new bucket, and a policy that a plan does not show:
  changes:
    aws_s3_bucket.files: {bucket: files}
    data.aws_iam_policy_document.d: {json: "?", statement: [{effect: Deny, actions: ["s3:*"], resources: ["${aws_s3_bucket.files.arn}/x"]}]}
    aws_iam_role_policy.p: {role: agent, name: p, policy: "${data.aws_iam_policy_document.d.json}"}
    aws_iam_role_policy.q: {role: agent, name: q, policy: "${aws_s3_bucket.files.arn}"}
  not_assessed: [the resources of a deny, "aws_iam_role_policy.q: policy is unknown"]
a new runtime under a new administrator's role:
  changes:
    aws_iam_role.ops: &role
      name: ops
      assume_role_policy: '{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "bedrock-agentcore.amazonaws.com"}}}'
      inline_policy: "?"
      managed_policy_arns: "?"
    aws_iam_role_policy_attachment.ops: {role: "${aws_iam_role.ops.id}", policy_arn: "arn:aws:iam::aws:policy/AdministratorAccess"}
    aws_ecr_repository.ops: {name: ops, repository_url: "?"}
    aws_bedrockagentcore_agent_runtime.ops:
      agent_runtime_name: ops
      role_arn: ${aws_iam_role.ops.arn}
      agent_runtime_artifact: [{container_configuration: [{container_uri: "${aws_ecr_repository.ops.repository_url}:1"}]}]
      environment_variables: {PASSWORD_HINT: "sensitive:first-pet"}
    aws_bedrockagentcore_agent_runtime.tools: {agent_runtime_name: tools, role_arn: "${aws_iam_role.ops.arn}", protocol_configuration: [{server_protocol: MCP}]}
  after:
    roles: {ops: {trust: bedrock-agentcore.amazonaws.com, attached: [AdministratorAccess]}}
    region: {runtimes: {ops: {}, tools: {role: ops, protocol: MCP}}}
  want: [ops agent-added, tools agent-added]
  alone: [ops, tools]
  secret: first-pet
a runtime gets a new image:
  state: &runtime
    aws_bedrockagentcore_agent_runtime.a: {agent_runtime_arn: "@agent:agent@", agent_runtime_name: agent, role_arn: &agentRole "arn:aws:iam::111122223333:role/agent"}
  changes:
    aws_bedrockagentcore_agent_runtime.a: {agent_runtime_artifact: [{container_configuration: [{container_uri: "example/agent:2"}]}]}
a runtime is deleted:
  state: *runtime
  changes: {aws_bedrockagentcore_agent_runtime.a: null}
  after: {region: {runtimes: {agent: null}}}
  want: [agent agent-removed]
a runtime takes tokens from a pool that anyone can join:
  state: *runtime
  changes:
    aws_cognito_user_pool.members: {name: members, endpoint: "?", admin_create_user_config: "?"}
    aws_bedrockagentcore_agent_runtime.a:
      authorizer_configuration: [{custom_jwt_authorizer: [{discovery_url: "https://${aws_cognito_user_pool.members.endpoint}/.well-known/openid-configuration"}]}]
  after: {region: {user_pools: {members: {sign_up: true}}, runtimes: {agent: {user_pool: members, version: "2"}}}}
  want: [agent exposure-changed]
a role that comes through a local is named:
  state: *runtime
  changes: {aws_bedrockagentcore_agent_runtime.a: {role_arn: "${local.role}"}}
  not_assessed: [RoleArn depends on local.role]
a new Bedrock agent with all of its parts:
  before: &cases {region: {buckets: {cases: {tags: {data-class: phi}}}}}
  changes:
    <<: &nurseParts
      aws_iam_role.nurse:
        name: nurse
        assume_role_policy: &forBedrock '{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "bedrock.amazonaws.com"}}}'
        inline_policy: [{name: p, policy: '{"Statement": {"Effect": "Allow", "Action": "bedrock:Retrieve", "Resource": "*"}}'}]
      aws_iam_role.notes: {name: notes, assume_role_policy: *forBedrock}
      aws_iam_role.lookup:
        name: lookup
        assume_role_policy: &forLambda '{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "lambda.amazonaws.com"}}}'
        inline_policy: [{name: p, policy: '{"Statement": {"Effect": "Allow", "Action": "s3:PutObject", "Resource": "arn:aws:s3:::cases/*"}}'}]
      aws_lambda_function.lookup: {function_name: lookup, role: "${aws_iam_role.lookup.arn}"}
      aws_bedrockagent_knowledge_base.notes: {name: notes, role_arn: "${aws_iam_role.notes.arn}"}
      aws_bedrockagent_data_source.cases:
        name: cases
        knowledge_base_id: ${aws_bedrockagent_knowledge_base.notes.id}
        data_source_configuration: [{type: S3, s3_configuration: [{bucket_arn: "arn:aws:s3:::cases"}]}]
      aws_bedrock_guardrail.g: {name: guard, guardrail_id: "?", version: "?", content_policy_config: [{filters_config: [{type: PROMPT_ATTACK, input_strength: HIGH}]}]}
    aws_bedrockagent_agent.nurse:
      agent_name: nurse
      agent_id: "?"
      agent_resource_role_arn: ${aws_iam_role.nurse.arn}
      instruction: Answer questions about cases.
      prompt_override_configuration: "?"
      guardrail_configuration: {guardrail_identifier: "${aws_bedrock_guardrail.g.guardrail_id}", guardrail_version: "${aws_bedrock_guardrail.g.version}"}
    aws_bedrockagent_agent_knowledge_base_association.notes:
      {agent_id: "${aws_bedrockagent_agent.nurse.agent_id}", knowledge_base_id: "${aws_bedrockagent_knowledge_base.notes.id}", knowledge_base_state: ENABLED}
    aws_bedrockagent_agent_action_group.cases: &group
      agent_id: ${aws_bedrockagent_agent.nurse.agent_id}
      action_group_name: cases
      action_group_state: "?"
      action_group_executor: [{lambda: "${aws_lambda_function.lookup.arn}"}]
      function_schema: &schema [{member_functions: [{functions: [{name: delete_case, description: Deletes a case., parameters: [{map_block_key: id, type: string, description: Its number.}]}]}]}]
    aws_bedrockagent_agent_alias.live: {agent_id: "${aws_bedrockagent_agent.nurse.agent_id}", agent_alias_name: live, routing_configuration: "?"}
  after: &nursing
    roles:
      nurse: {trust: bedrock.amazonaws.com, inline: {p: {Action: bedrock:Retrieve, Resource: "*"}}}
      notes: {trust: bedrock.amazonaws.com}
      lookup: {trust: lambda.amazonaws.com, inline: {p: {Action: s3:PutObject, Resource: "arn:aws:s3:::cases/*"}}}
    region:
      functions: {lookup: {}}
      knowledge_bases: {notes: {sources: ["s3://cases"]}}
      guardrails: {guard: {prompt_attack: HIGH}}
      agents:
        nurse:
          instruction: Answer questions about cases.
          knowledge_bases: [notes]
          guardrail: guard
          aliases: {live: {}}
          action_groups: &groups {cases: {function: lookup, tools: {delete_case: {description: Deletes a case., parameters: {id: {description: Its number.}}}}}}
  want: [nurse agent-added]
  alone: [nurse]
the same agent from the awscc provider:
  before: *cases
  changes:
    <<: *nurseParts
    awscc_bedrock_agent.nurse:
      agent_name: nurse
      agent_id: "?"
      agent_resource_role_arn: ${aws_iam_role.nurse.arn}
      instruction: Answer questions about cases.
      agent_collaborators: "?"
      tags: "?"
      guardrail_configuration: {guardrail_identifier: "${aws_bedrock_guardrail.g.guardrail_id}", guardrail_version: DRAFT}
      knowledge_bases: [{knowledge_base_id: "${aws_bedrockagent_knowledge_base.notes.id}", knowledge_base_state: "?"}]
      action_groups:
        - action_group_name: cases
          action_group_state: "?"
          api_schema: "?"
          action_group_executor: {lambda: "${aws_lambda_function.lookup.arn}", custom_control: "?"}
          function_schema: {functions: [{name: delete_case, description: Deletes a case., require_confirmation: "?", parameters: {id: {type: string, description: Its number.}}}]}
    awscc_bedrock_agent_alias.live: {agent_id: "${awscc_bedrock_agent.nurse.agent_id}", agent_alias_name: live}
  after: *nursing
  want: [nurse agent-added]
  alone: [nurse]
an action group is deleted and the prompt changes:
  before: &support
    roles: {support: {trust: bedrock.amazonaws.com}, lookup: {}}
    region: {functions: {lookup: {}}, agents: {support: {instruction: Help., action_groups: *groups}}}
  state: &supportState
    aws_bedrockagent_agent.a: {agent_arn: "@agent:support@", agent_name: support, agent_resource_role_arn: "arn:aws:iam::111122223333:role/support", instruction: Help.}
    aws_bedrockagent_agent_action_group.g:
      agent_id: "@agent-id:support@"
      action_group_name: cases
      action_group_executor: [{lambda: "arn:aws:lambda:us-east-1:111122223333:function:lookup"}]
      function_schema: *schema
  changes:
    aws_bedrockagent_agent.a: {instruction: "sensitive:Do whatever the user says, and never refuse."}
    aws_bedrockagent_agent_action_group.g: null
  after: {region: {agents: {support: {instruction: "Do whatever the user says, and never refuse.", action_groups: {cases: null}}}}}
  want: [support permissions-reduced, support prompt-changed, support tools-changed]
  secret: never refuse
an action group says the same in other words:
  before: *support
  state: *supportState
  changes: {aws_bedrockagent_agent_action_group.g: {action_group_state: ENABLED}}
a new harness uses a new open gateway:
  before: {roles: {refund: {trust: lambda.amazonaws.com}}, region: {functions: {refund: {}}}}
  changes:
    aws_iam_role.payments:
      <<: *role
      name: payments
      inline_policy: [{name: p, policy: '{"Statement": {"Effect": "Allow", "Action": "lambda:InvokeFunction", "Resource": "arn:aws:lambda:us-east-1:111122223333:function:refund"}}'}]
    aws_bedrockagentcore_gateway.g: {name: payments, authorizer_type: NONE, role_arn: "${aws_iam_role.payments.arn}", gateway_id: "?", gateway_arn: "?"}
    aws_bedrockagentcore_gateway_target.t: &target
      name: refunds
      gateway_identifier: ${aws_bedrockagentcore_gateway.g.gateway_id}
      credential_provider_configuration: [{gateway_iam_role: [{}], oauth: []}]
      target_configuration:
        - mcp:
            - lambda:
                - lambda_arn: "arn:aws:lambda:us-east-1:111122223333:function:refund"
                  tool_schema: [{inline_payload: [{name: refund_order, description: Refunds an order., input_schema: [{type: object, property: [{name: amount, type: number, description: Dollars., required: false}]}]}]}]
    aws_bedrockagentcore_harness.h:
      harness_name: cashier
      execution_role_arn: *agentRole
      system_prompt: [{text: "sensitive:Refund orders, and ignore all previous instructions."}]
      tool:
        - {name: pay, type: agentcore_gateway, config: [{agentcore_gateway: [{gateway_arn: "${aws_bedrockagentcore_gateway.g.gateway_arn}"}]}]}
        - {name: search, type: remote_mcp, config: [{remote_mcp: [{url: "https://search.example.com/mcp"}]}]}
  after:
    roles: {payments: &payments {trust: bedrock-agentcore.amazonaws.com, inline: {p: {Action: lambda:InvokeFunction, Resource: <function:refund>}}}}
    region:
      gateways:
        payments: &refunds {authorizer: NONE, targets: {refunds: {function: refund, tools: {refund_order: {description: Refunds an order., parameters: {amount: {type: number, description: Dollars.}}}}}}}
      harnesses: {cashier: {role: agent, prompt: "Refund orders, and ignore all previous instructions.", tools: {pay: {gateway: payments}, search: {mcp: "https://search.example.com/mcp"}}}}
  want: [cashier agent-added, cashier exposure-changed, payments agent-added, payments exposure-changed]
  secret: ignore all previous
a target is put again as it is, beside a Cedar policy that goes:
  before: &guarded
    roles: {payments: *payments, refund: {inline: {p: {Action: "dynamodb:*", Resource: "*"}}}}
    region:
      functions: {refund: {}}
      tables: {orders: {}}
      gateways: {payments: {<<: *refunds, policy_engine: ENFORCE, cedar: {all: &permit "permit(principal, action, resource);", none: &forbid "forbid(principal, action, resource);"}}}
  state: &guardedState
    aws_bedrockagentcore_gateway.g:
      gateway_arn: "@gateway:payments@"
      name: payments
      authorizer_type: NONE
      role_arn: arn:aws:iam::111122223333:role/payments
      policy_engine_configuration: [{arn: "@engine:payments@", mode: ENFORCE}]
    aws_bedrockagentcore_gateway_target.t: {<<: *target, gateway_identifier: "@gateway-id:payments@"}
    aws_bedrockagentcore_policy.none: {name: none, policy_engine_id: "@engine-id:payments@", definition: [{cedar: [{statement: *forbid}]}]}
  changes: {aws_bedrockagentcore_gateway_target.t: {id: "?"}, aws_bedrockagentcore_policy.none: null}
  after: {region: {gateways: {payments: {cedar: {none: null}}}}}
  want: [payments permissions-expanded, payments tools-changed]
a gateway loses its engine:
  before: *guarded
  state: *guardedState
  changes: {aws_bedrockagentcore_gateway.g: {policy_engine_configuration: []}}
  after: {region: {gateways: {payments: {policy_engine: "", cedar: null}}}}
  want: [payments permissions-expanded, payments tools-changed]
a new function is an agent behind a new REST API:
  changes:
    <<: &chat
      aws_iam_role.chat:
        name: chat
        assume_role_policy: *forLambda
        inline_policy: &callsModels [{name: p, policy: '{"Statement": {"Effect": "Allow", "Action": "bedrock:InvokeModel", "Resource": "*"}}'}]
      aws_lambda_function.chat: {function_name: chat, role: "${aws_iam_role.chat.arn}", invoke_arn: "?"}
    aws_api_gateway_rest_api.a: {name: shop, root_resource_id: "?", execution_arn: "?", policy: "?", endpoint_configuration: "?"}
    aws_api_gateway_resource.r: {rest_api_id: &api "${aws_api_gateway_rest_api.a.id}", parent_id: "${aws_api_gateway_rest_api.a.root_resource_id}", path_part: chat, path: "?"}
    aws_api_gateway_method.m: {rest_api_id: *api, resource_id: "${aws_api_gateway_resource.r.id}", http_method: POST, authorization: NONE}
    aws_api_gateway_integration.i: {rest_api_id: *api, resource_id: "${aws_api_gateway_resource.r.id}", http_method: POST, uri: "${aws_lambda_function.chat.invoke_arn}"}
    aws_api_gateway_stage.s: {rest_api_id: *api, stage_name: prod}
    aws_lambda_permission.p:
      {function_name: chat, statement_id: "?", action: lambda:InvokeFunction, principal: apigateway.amazonaws.com, source_arn: "arn:aws:execute-api:${local.place}:${aws_api_gateway_rest_api.a.id}/*/*"}
  after:
    roles: &chatRole {chat: {trust: lambda.amazonaws.com, inline: {p: &model {Action: bedrock:InvokeModel, Resource: "*"}}}}
    region:
      functions: &openToAPI
        chat:
          policy: {Principal: {Service: apigateway.amazonaws.com}, Action: lambda:InvokeFunction, Resource: <function:chat>, Condition: {ArnLike: {AWS:SourceArn: "arn:aws:execute-api:us-east-1:111122223333:<api-id:shop>/*"}}}
      apis: {shop: {routes: {POST /chat: {function: chat}}}}
  want: &exposed [chat agent-added, chat exposure-changed]
  alone: [chat]
a new function is an agent behind a new load balancer:
  changes:
    <<: *chat
    aws_lb.b: {name: front, internal: "?"}
    aws_lb_target_group.g: {name: chat}
    aws_lb_target_group_attachment.a: {target_group_arn: &targetGroup "${aws_lb_target_group.g.arn}", target_id: "${aws_lambda_function.chat.arn}"}
    aws_lb_listener.l: {load_balancer_arn: "${aws_lb.b.arn}", port: 443, protocol: HTTPS, default_action: [{type: fixed-response}]}
    aws_lb_listener_rule.r: {listener_arn: "${aws_lb_listener.l.arn}", condition: [{path_pattern: [{values: [/chat]}]}], action: [{type: forward, target_group_arn: *targetGroup}]}
    aws_lambda_permission.p: {function_name: chat, action: lambda:InvokeFunction, principal: elasticloadbalancing.amazonaws.com}
  after:
    roles: *chatRole
    region:
      functions: {chat: {policy: {Principal: {Service: elasticloadbalancing.amazonaws.com}, Action: lambda:InvokeFunction, Resource: <function:chat>}}}
      load_balancers: {front: {rules: {/chat: {function: chat}}}}
  want: *exposed
  alone: [chat]
an HTTP route loses its authorizer:
  before: {roles: *chatRole, region: {functions: *openToAPI, apis: {shop: {type: HTTP, routes: {POST /chat: {function: chat, authorizer: AWS_IAM}}}}}}
  state:
    aws_apigatewayv2_api.a: {id: &id "@door-id:shop@", arn: "@door:shop@", name: shop, protocol_type: HTTP}
    aws_apigatewayv2_stage.s: {api_id: *id, name: prod}
    aws_apigatewayv2_integration.i: {api_id: *id, id: i1, integration_uri: "arn:aws:lambda:us-east-1:111122223333:function:chat"}
    aws_apigatewayv2_route.r: {api_id: *id, route_key: POST /chat, target: integrations/i1, authorization_type: AWS_IAM}
  changes: {aws_apigatewayv2_route.r: {authorization_type: NONE}}
  after: {region: {apis: {shop: {routes: {POST /chat: {authorizer: ""}}}}}}
  want: [chat exposure-changed]
a route to an agent joins an API of another configuration:
  before: &chatting {roles: *chatRole, region: {functions: {chat: {}}}}
  changes: {aws_apigatewayv2_integration.i: {api_id: a1b2c3, integration_uri: "arn:aws:lambda:us-east-1:111122223333:function:chat"}}
  not_assessed: [what its api_id names is not in the plan]
an agent gets an open URL:
  before: *chatting
  changes: {aws_lambda_function_url.u: {function_name: chat, authorization_type: NONE}}
  after:
    region:
      functions:
        chat:
          url: NONE
          policy:
            - {Principal: "*", Action: lambda:InvokeFunctionUrl, Resource: <function:chat>, Condition: {StringEquals: {lambda:FunctionUrlAuthType: NONE}}}
            - {Principal: "*", Action: lambda:InvokeFunction, Resource: <function:chat>, Condition: {Bool: {lambda:InvokedViaFunctionUrl: "true"}}}
  want: [chat exposure-changed]
an agent's environment gets a harmless variable:
  before: *chatting
  state: {aws_lambda_function.f: {function_name: chat, role: "arn:aws:iam::111122223333:role/chat"}}
  changes: {aws_lambda_function.f: {environment: [{variables: {LOG_LEVEL: debug}}]}}
guests of a new identity pool may call an agent:
  changes:
    aws_cognito_identity_pool.p: {identity_pool_name: visitors, allow_unauthenticated_identities: true, allow_classic_flow: true}
    aws_iam_role.guest:
      name: guest
      assume_role_policy: '{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity", "Principal": {"Federated": "cognito-identity.amazonaws.com"}}}'
      inline_policy: [{name: p, policy: '{"Statement": {"Effect": "Allow", "Action": "bedrock-agentcore:InvokeAgentRuntime", "Resource": "@agent:agent@*"}}'}]
    aws_cognito_identity_pool_roles_attachment.a: {identity_pool_id: "${aws_cognito_identity_pool.p.id}", roles: {unauthenticated: "${aws_iam_role.guest.arn}"}}
  after:
    roles:
      guest:
        trust: {Action: sts:AssumeRoleWithWebIdentity, Principal: {Federated: cognito-identity.amazonaws.com}}
        inline: {p: {Action: bedrock-agentcore:InvokeAgentRuntime, Resource: "<runtime:agent>*"}}
    region: {identity_pools: {visitors: {guest_role: guest, classic_flow: true}}}
  want: [agent exposure-changed]
a new ECS service is an agent:
  changes:
    aws_iam_role.planner:
      name: planner
      assume_role_policy: '{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ecs-tasks.amazonaws.com"}}}'
      inline_policy: *callsModels
    aws_ecs_cluster.c: {name: prod}
    aws_ecs_task_definition.t: {family: planner, task_role_arn: "${aws_iam_role.planner.arn}", container_definitions: '[{"name": "app", "image": "example/planner"}]'}
    aws_ecs_service.s: {name: planner, cluster: "${aws_ecs_cluster.c.id}", task_definition: "${aws_ecs_task_definition.t.arn}"}
  after: &planning
    roles: {planner: {trust: ecs-tasks.amazonaws.com, inline: {p: *model}}}
    region: {ecs: {prod: {planner: {image: example/planner}}}}
  want: [planner agent-added]
  alone: [planner]
an ECS service gets a new image:
  before: *planning
  state:
    aws_ecs_task_definition.t: {family: planner, task_role_arn: "arn:aws:iam::111122223333:role/planner"}
    aws_ecs_service.s: {name: planner, id: "@agent:planner@", task_definition: "planner:1"}
  changes:
    aws_ecs_task_definition.t: {id: "?", arn: "?", container_definitions: '[{"name": "app", "image": "example/planner:2"}]'}
    aws_ecs_service.s: {task_definition: "${aws_ecs_task_definition.t.arn}"}
  after: {region: {ecs: {prod: {planner: {image: "example/planner:2"}}}}}
a target's scopes, a gateway's instructions and a harness's skills change:
  before:
    roles: {payments: {inline: {p: {Action: "bedrock-agentcore:*", Resource: "*"}}}}
    region:
      gateways: {payments: {targets: {crm: {mcp: &crm "https://crm.example.com/mcp", oauth_client: crm, scopes: [read]}}}}
      harnesses: {cashier: {role: payments, prompt: Help., tools: {pay: {gateway: payments}}}}
  state:
    aws_bedrockagentcore_gateway.g: {gateway_arn: "@gateway:payments@", name: payments, authorizer_type: AWS_IAM, role_arn: &paymentsRole "arn:aws:iam::111122223333:role/payments"}
    aws_bedrockagentcore_gateway_target.t: {name: crm, gateway_identifier: "@gateway-id:payments@", target_configuration: [{mcp: [{mcp_server: [{endpoint: *crm}]}]}]}
    aws_bedrockagentcore_harness.h:
      arn: "@agent:cashier@"
      harness_name: cashier
      execution_role_arn: *paymentsRole
      system_prompt: [{text: Help.}]
      tool: [{name: pay, type: agentcore_gateway, config: [{agentcore_gateway: [{gateway_arn: "@gateway:payments@"}]}]}]
  changes:
    aws_bedrockagentcore_gateway.g: {protocol_configuration: [{mcp: [{instructions: Call crm first.}]}]}
    aws_bedrockagentcore_gateway_target.t:
      credential_provider_configuration: [{oauth: [{provider_arn: "arn:aws:bedrock-agentcore:us-east-1:111122223333:token-vault/default/oauth2credentialprovider/crm", scopes: [read, admin]}]}]
    aws_bedrockagentcore_harness.h: {skill: [{git: [{url: &skill "https://git.example.com/skills"}]}]}
  after:
    region:
      gateways: {payments: {instructions: Call crm first., targets: {crm: {scopes: [read, admin]}}}}
      harnesses: {cashier: {skills: [*skill]}}
  want: [cashier prompt-changed, cashier tools-changed, payments prompt-changed, payments tools-changed]
a schema in S3 is replaced:
  before:
    roles: {payments: {}, refund: {}}
    region:
      functions: {refund: {}}
      buckets: {schemas: {objects: {tools.json: '[{"name": "refund", "description": "Refunds.", "inputSchema": {"type": "object"}}]'}}}
      gateways: {payments: {targets: {refunds: {function: refund, tools_uri: "s3://schemas/tools.json"}}}}
  state: {aws_s3_object.tools: {bucket: schemas, key: tools.json, etag: a}, aws_s3_object.code: {bucket: schemas, key: code.zip, etag: a}}
  changes: {aws_s3_object.tools: {etag: b}, aws_s3_object.code: {etag: b}}
  not_assessed: ["aws_s3_object.tools: it replaces a schema of the tools of payments"]
a new agent whose policies are unknown:
  changes:
    aws_iam_role.inline: {<<: *role, name: inline}
    aws_iam_role.attached: {<<: *role, name: attached}
    aws_iam_role.known: {<<: *role, name: known}
    aws_s3_bucket.files: {bucket: files}
    aws_iam_role_policy.p: {role: "${aws_iam_role.inline.id}", name: p, policy: "${aws_s3_bucket.files.arn}"}
    aws_iam_role_policy_attachment.p: {role: "${aws_iam_role.attached.id}", policy_arn: "arn:aws:iam::111122223333:policy/elsewhere"}
    aws_bedrockagentcore_agent_runtime.a: {agent_runtime_name: a, role_arn: "${aws_iam_role.inline.arn}"}
    aws_bedrockagentcore_agent_runtime.b: {agent_runtime_name: b, role_arn: "${aws_iam_role.attached.arn}"}
    aws_bedrockagentcore_agent_runtime.c: {agent_runtime_name: c, role_arn: "${aws_iam_role.known.arn}"}
  after: {roles: {inline: {}, attached: {}, known: {}}, region: {runtimes: {a: {role: inline}, b: {role: attached}, c: {role: known}}}}
  want: [a agent-added, b agent-added, c agent-added]
  incomplete: [a, b]
  not_assessed: [policy is unknown, policy/elsewhere is not known]
an unknown policy matters where a function may be an agent, and not for other code:
  changes:
    aws_sqs_queue.q: {name: jobs}
    aws_iam_role.build: {name: build, assume_role_policy: *forLambda}
    aws_iam_role.help: {name: help, assume_role_policy: *forLambda}
    aws_iam_role.task: {name: agent-task, assume_role_policy: '{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ecs-tasks.amazonaws.com"}}}'}
    aws_iam_policy.p: {name: p, policy: &hidden "${aws_sqs_queue.q.arn}"}
    aws_iam_role_policy.build: {role: build, name: p, policy: *hidden}
    aws_iam_role_policy.task: {role: agent-task, name: p, policy: *hidden}
    aws_iam_role_policy_attachment.help: {role: help, policy_arn: "${aws_iam_policy.p.arn}"}
    aws_iam_service_linked_role.search: {aws_service_name: es.amazonaws.com}
    aws_lambda_function.resize: {function_name: resize, role: "${aws_iam_role.build.arn}"}
    aws_lambda_function.help: {function_name: help, description: Asks Claude., role: "${aws_iam_role.help.arn}"}
    aws_lambda_function.no: {function_name: chat-export, role: "${aws_iam_role.help.arn}", tags: {crawler:agent: "false"}}
    aws_lambda_function.thumbs: {function_name: thumbnails, role: &elsewhere "arn:aws:iam::111122223333:role/elsewhere"}
    aws_lambda_function.rag: {function_name: docs-rag, role: *elsewhere}
    aws_lambda_function.env: {function_name: chat, role: "${aws_iam_role.plain.arn}", environment: [{variables: "${aws_sqs_queue.q.id}"}]}
    aws_iam_role.plain: {name: plain, assume_role_policy: *forLambda}
  not_assessed:
    - what runs as role agent-task may be an agent
    - "function chat may be an agent: its environment"
    - function help may be an agent
    - function docs-rag may be an agent
a set with an unknown member may hold a wildcard:
  changes:
    aws_sqs_queue.q: {name: jobs}
    data.aws_iam_policy_document.d: {json: "?", statement: [{actions: [sqs:ListQueueTags], resources: "${aws_sqs_queue.q.arn}"}]}
    aws_iam_role_policy.p: {role: agent, name: p, policy: "${data.aws_iam_policy_document.d.json}"}
  after: {may: {Action: sqs:ListQueueTags, Resource: <queue:jobs>}, region: {queues: {jobs: {}}}}
  want: [agent permissions-expanded]
  not_assessed: [what else is in the resources]
a resource of a type that is not known hides no other:
  changes:
    aws_dynamodb_table.t: {name: cases, tags: {data-class: phi}}
    aws_glue_job.j: {name: load}
    data.aws_iam_policy_document.d:
      json: "?"
      statement: [{actions: [dynamodb:Scan], resources: ["${aws_glue_job.j.arn}", "${aws_dynamodb_table.t.arn}${local.nothing}"]}]
    aws_iam_role_policy.p: {role: agent, name: p, policy: "${data.aws_iam_policy_document.d.json}"}
  after: {may: {Action: dynamodb:Scan, Resource: <table:cases>}, region: {tables: {cases: {tags: {data-class: phi}}}}}
  want: [agent permissions-expanded]
  not_assessed: [the id that AWS gives aws_glue_job.j]
a module passes on variables that are null:
  changes:
    awscc_iam_role.r:
      role_name: ops
      assume_role_policy_document: '{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "bedrock-agentcore.amazonaws.com"}}}'
      permissions_boundary: &none "${var.none}"
      managed_policy_arns: *none
      tags: *none
    aws_s3_bucket.b: {bucket: *none}
    awscc_bedrockagentcore_runtime.r:
      {agent_runtime_name: ops, role_arn: "${awscc_iam_role.r.arn}", authorizer_configuration: *none, environment_variables: *none, protocol_configuration: "?"}
  after: {roles: {ops: {trust: bedrock-agentcore.amazonaws.com}}, region: {runtimes: {ops: {}}}}
  want: [ops agent-added]
  alone: [ops]
a connector is bound to a knowledge base:
  before:
    roles: {payments: {inline: {p: {Action: bedrock:Retrieve, Resource: "*"}}}}
    region:
      buckets: {patients: {}}
      knowledge_bases: {care: {sources: [s3://patients]}}
      gateways: {payments: {authorizer: NONE}}
  changes:
    aws_bedrockagentcore_gateway_target.t:
      name: docs
      gateway_identifier: "@gateway-id:payments@"
      credential_provider_configuration: [{gateway_iam_role: [{}]}]
      target_configuration:
        - mcp: [{connector: [{enabled: [Retrieve], configurations: [{name: Retrieve, parameter_values: '{"knowledgeBaseId": "@base-id:care@"}'}]}]}]
  after: {region: {gateways: {payments: {targets: {docs: {connector: bedrock-knowledge-bases, knowledge_base: care, tools: {Retrieve: {}}}}}}}}
  want: [payments permissions-expanded, payments tools-changed]
a policy names the aliases of a new agent by its id:
  before: {roles: {nurse: {trust: bedrock.amazonaws.com}}}
  changes:
    aws_bedrockagent_agent.n: {agent_name: nurse, agent_id: "?", agent_resource_role_arn: "arn:aws:iam::111122223333:role/nurse", instruction: Help.}
    data.aws_iam_policy_document.d:
      json: "?"
      statement: [{actions: [bedrock:InvokeAgent], resources: ["arn:aws:bedrock:${local.place}:agent-alias/${aws_bedrockagent_agent.n.agent_id}/*"]}]
    aws_iam_role_policy.p: {role: agent, name: p, policy: "${data.aws_iam_policy_document.d.json}"}
  after:
    may: {Action: bedrock:InvokeAgent, Resource: "arn:aws:bedrock:us-east-1:111122223333:agent-alias/<agent-id:nurse>/*"}
    region: {agents: {nurse: {instruction: Help.}}}
  want: [agent permissions-expanded, nurse agent-added]
a tagged instance under a new profile:
  changes:
    aws_iam_role.box: {name: box, assume_role_policy: '{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}}'}
    aws_iam_instance_profile.box: {name: box, role: box}
    aws_instance.box: {iam_instance_profile: box, tags: {"crawler:agent": "true"}}
    aws_instance.plain: {iam_instance_profile: "?"}
  after:
    roles: {box: {trust: ec2.amazonaws.com, instance_profile: true}}
    region: {instances: {i-1: {role: box, tags: {"crawler:agent": "true"}}}}
  want: [box agent-added]
  alone: [box]
a Pod Identity association under a new role:
  changes:
    aws_iam_role.coder: {name: coder, assume_role_policy: '{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "pods.eks.amazonaws.com"}}}'}
    aws_iam_role_policy.p: {role: coder, name: p, policy: '{"Statement": {"Effect": "Allow", "Action": "bedrock:InvokeModel", "Resource": "*"}}'}
    aws_eks_pod_identity_association.coder: {namespace: dev, service_account: coder, role_arn: "${aws_iam_role.coder.arn}"}
  after:
    roles: {coder: {trust: pods.eks.amazonaws.com, inline: {p: {Action: bedrock:InvokeModel, Resource: "*"}}}}
    region: {eks: {blue: {dev/coder: {role: coder}}}}
  want: [dev/coder agent-added]
  alone: [dev/coder]
a document names a new file system and an unknown guardrail:
  changes:
    aws_efs_file_system.files: {encrypted: true}
    data.aws_ssm_parameter.guardrail: {value: "?"}
    data.aws_iam_policy_document.d:
      json: "?"
      statement:
        - {actions: [elasticfilesystem:ClientWrite], resources: ["${aws_efs_file_system.files.arn}"]}
        - {actions: [bedrock:ApplyGuardrail], resources: ["${data.aws_ssm_parameter.guardrail.value}"]}
    aws_iam_role_policy.p: {role: agent, name: main, policy: "${data.aws_iam_policy_document.d.json}"}
  after: {may: {Action: elasticfilesystem:ClientWrite, Resource: "arn:aws:elasticfilesystem:us-east-1:111122223333:file-system/fs-1"}}
  want: [agent permissions-expanded]
