# What a gateway's targets reach, other than functions and runtimes.
a connector reads the knowledge base that it is bound to:
  agent: g
  roles: &retrieves {g: {inline: {p: {Action: bedrock:Retrieve, Resource: "*"}}}}
  region:
    buckets: &buckets {patients: {}, customers: {}}
    knowledge_bases: &bases {care: {sources: [s3://patients]}, crm: {sources: [s3://customers]}}
    gateways: {g: {targets: {docs: {connector: bedrock-knowledge-bases, knowledge_base: crm, tools: {Retrieve: {}}}}}}
  want: 16+3+0+0
  says: [bucket customers through knowledge base crm]
a connector that is bound to none reads all that its role may:
  may: {Action: bedrock-agentcore:InvokeGateway, Resource: <gateway:g>}
  roles: *retrieves
  region:
    buckets: *buckets
    knowledge_bases: *bases
    gateways: {g: {targets: {docs: {connector: bedrock-knowledge-bases, tools: {Retrieve: {}}}}}}
  want: 26+3+0+0
another connector reads no knowledge base:
  agent: g
  roles: *retrieves
  region:
    buckets: *buckets
    knowledge_bases: *bases
    gateways: {g: {targets: {web: {connector: web-search, tools: {WebSearch: {}}}}}}
  want: "0+*+0+0"
a Smithy target invokes the agents that its role may:
  agent: g
  roles:
    g: {inline: {p: {Action: bedrock:InvokeAgent, Resource: "*"}}}
    desk: {trust: bedrock.amazonaws.com, inline: {p: {Action: s3:GetObject, Resource: <bucket:patients>/*}}}
  region:
    buckets: *buckets
    agents: {desk: {role: desk, instruction: Help.}}
    gateways: {g: {targets: {aws: {smithy: '{"smithy": "2.0", "shapes": {"runtime#InvokeAgent": {"type": "operation"}}}'}}}}
  want: "25+11+0+*"
a target with no credentials is still a service that is called:
  agent: g
  region: {gateways: {g: {targets: {api: {rest_api: a1b2c3d4e5, no_credentials: true}}}}}
  want: "0+*+0+6"
APIs that a policy names are told apart:
  may: {Action: execute-api:Invoke, Resource: ["arn:aws:execute-api:us-east-1:111122223333:a1b2c3/*", "arn:aws:execute-api:us-east-1:111122223333:d4e5f6/prod/*"]}
  want: 0+11+0+8
  omits: [any execute-api]
