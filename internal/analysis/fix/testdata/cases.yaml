an administrator keeps its plumbing, its memory and its other statements:
  account: |
    roles:
      agent:
        attached: [AdministratorAccess]
        inline: {own: {Action: s3:GetObject, Resource: <bucket:guides>/*}}
    regions:
      us-east-1:
        harnesses: {agent: {memory: notes}}
        memories: {notes: }
        buckets: {guides: {tags: {data-classification: public}}, people: {tags: {data-classification: pii}}}
  fix: Remove policy AdministratorAccess from role agent, keeping basics such as model calls and logging
  says: [replace-by-copy]
  keeps: [bedrock:InvokeModel, logs:PutLogEvents, ecr:BatchGetImage, bedrock-agentcore:CreateEvent notes*, s3:GetObject guides]
  loses: [iam:PutRolePolicy, s3:GetObject people, ec2:RunInstances]

a service role keeps its tool and its schema:
  account: |
    roles:
      tool: {}
      agent:
        inline:
          main:
            - {Action: "*", Resource: "*"}
            - {Action: s3:GetObject, Resource: <bucket:people>/api.yaml}
    regions:
      us-east-1:
        agents: {agent: {action_groups: {work: {function: tool, tools: {look: }}}}}
        functions: {tool: , other: {role: tool}}
        buckets: {people: {tags: {data-classification: pii}}}
  fix: "statement #1 of policy main"
  keeps: [bedrock:InvokeModel, lambda:InvokeFunction tool, "s3:GetObject arn:aws:s3:::people/api.yaml"]
  loses: [lambda:InvokeFunction other, "s3:GetObject arn:aws:s3:::people/list.csv"]

two chains are cut together:
  account: |
    roles:
      agent: {inline: {a: {Action: sts:AssumeRole, Resource: <role:one>}, b: {Action: sts:AssumeRole, Resource: <role:two>}}}
      one: {trust: "111122223333", attached: [AdministratorAccess]}
      two: {trust: "111122223333", attached: [AdministratorAccess]}
    regions: {us-east-1: {runtimes: {agent: }}}
  fix: role agent
  says: ['"role":"arn:aws:iam::111122223333:role/agent","policy":{', delete-inline]
  loses: [sts:AssumeRole one, sts:AssumeRole two]

a PassRole is cut:
  account: |
    roles:
      agent: {inline: {main: {Action: [iam:PassRole, lambda:CreateFunction, lambda:InvokeFunction], Resource: "*"}}}
      boss: {attached: [AdministratorAccess]}
    regions: {us-east-1: {runtimes: {agent: }}}
  fix: passing role boss
  loses: [iam:PassRole boss]

a wildcard is scoped to the harmless tables:
  account: |
    roles: {agent: {inline: {main: {Sid: Read, Action: [dynamodb:GetItem, dynamodb:DescribeTable], Resource: "*"}}}}
    regions:
      us-east-1:
        runtimes: {agent: }
        tables: {cards: {tags: {data-classification: pci}}, stock: {tags: {data-classification: public}}}
  fix: reading table cards
  says: [NotResource, ReadPart2]
  keeps: [dynamodb:GetItem stock, dynamodb:DescribeTable cards]
  loses: [dynamodb:GetItem cards]

a role cannot delete its own Deny:
  account: |
    roles:
      agent:
        inline:
          main:
            - {Action: secretsmanager:GetSecretValue, Resource: <secret:db>}
            - {Action: iam:DeleteRolePolicy, Resource: <role:agent>}
    regions: {us-east-1: {runtimes: {agent: }, secrets: {db: }}}
  fix: secret db
  loses: [secretsmanager:GetSecretValue db, iam:DeleteRolePolicy agent]

a grant by a resource policy is denied:
  account: |
    roles: {agent: {}}
    regions:
      us-east-1:
        runtimes: {agent: }
        buckets:
          people:
            tags: {data-classification: pii}
            policy: {Principal: {AWS: <role:agent>}, Action: s3:GetObject, Resource: <bucket:people>/*}
  fix: reading bucket people
  says: [lets role agent in by itself]
  loses: [s3:GetObject people]

a shared policy's edit names the further agents:
  account: |
    policies: {shared: {document: {Action: dynamodb:Scan, Resource: [<table:cards>, <table:stock>]}}}
    roles: {agent: {attached: [shared]}, other: {attached: [shared]}}
    regions:
      us-east-1:
        runtimes: {agent: , twin: {role: agent}, other: }
        tables: {cards: {tags: {data-classification: pci}}, stock: {tags: {data-classification: public}}}
  fix: reading table cards
  says: [new-version, '"name":"twin"', '"edits_also_affect":[{']
  keeps: [dynamodb:Scan stock]

a tool on a shared role gets its own:
  account: |
    roles: {agent: {}, common: {inline: {main: {Action: dynamodb:Scan, Resource: <table:cards>}}}}
    regions:
      us-east-1:
        agents: {agent: {action_groups: {work: {function: tool, tools: {look: }}}}}
        functions: {tool: {role: common}, billing: {role: common}}
        tables: {cards: {tags: {data-classification: pci}}}
  fix: Give function tool a role of its own
  says: ['"policy":null', role/tool-own]

a change needs confirmation:
  account: |
    roles: {agent: {}, tool: {}}
    regions:
      us-east-1:
        functions: {tool: }
        agents:
          agent:
            instruction: Help customers with their orders.
            action_groups: {work: {function: tool, tools: {cancel_order: {description: Cancels an order.}}}}
  fix: Require confirmation for tool cancel_order
  says: ['"prompt_risk_before":14,"prompt_risk_after":0']

the package's example:
  account: |
    roles:
      agent: {inline: {main: {Action: s3:GetObject, Resource: "arn:aws:s3:::*"}}}
    regions:
      us-east-1:
        runtimes: {agent: {role: agent}}
        buckets: {guides: {tags: {data-class: public}}, cards: {tags: {data-class: pci}}}
  fix: Stop role agent from reading bucket cards
  keeps: [s3:GetObject guides]
  loses: [s3:GetObject cards]

a gateway keeps the knowledge base that its connector is bound to:
  account: |
    roles: {agent: {inline: {main: {Action: "*", Resource: "*"}}}}
    regions:
      us-east-1:
        runtimes: {agent: }
        gateways: {docs: {role: agent, targets: {help: {connector: bedrock-knowledge-bases, knowledge_base: help, tools: {Retrieve: }}}}}
        knowledge_bases: {help: {role: agent}, staff: {role: agent}}
  fix: policy main
  keeps: [bedrock:Retrieve help]
  loses: [bedrock:Retrieve staff]
