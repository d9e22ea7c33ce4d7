# A change is [address, actions, before, after, after_unknown, after_sensitive]. "references" gives, by address and
# attribute, what the configuration refers to.
an inline policy is created:
  before: &shop
    may: {Action: dynamodb:GetItem, Resource: <table:orders>}
    region: {tables: {orders: {}, customers: {}}}
  plan:
    - [aws_iam_role_policy.p, create, null, {role: agent, name: new, policy: &customers {Statement: {Effect: Allow, Action: dynamodb:Scan, Resource: "arn:aws:dynamodb:us-east-1:111122223333:table/customers"}}}, {id: true, name_prefix: true}]
  after: &added {roles: {agent: {inline: {new: *customers}}}}
  want: &expanded [agent permissions-expanded]
an inline policy is replaced by one of the same name:
  before: *shop
  plan:
    - [aws_iam_role_policy.a, create, null, {role: agent, name: main, policy: *customers}]
    - [aws_iam_role_policy.z, delete, &main {role: agent, name: main}]
  after: {roles: {agent: {inline: {main: *customers}}}}
  want: [agent permissions-expanded, agent permissions-reduced]
an inline policy is deleted:
  before: *shop
  plan: [[aws_iam_role_policy.p, delete, *main]]
  after: &emptied {roles: {agent: {inline: null}}}
  want: &reduced [agent permissions-reduced]
an unknown policy leaves the old one in place:
  before: *shop
  plan: [[aws_iam_role_policy.p, delete create, *main, *main, {policy: true}]]
  not_assessed: ["aws_iam_role_policy.p: policy is unknown until apply"]
noise:
  before: *shop
  plan:
    - [aws_iam_role.r, update, {name: agent, description: a, tags: null}, {name: agent, description: b, tags: {}}, {tags_all: true}]
    - [aws_iam_role_policy.p, no-op, *main, {role: agent, name: main, policy: *customers}]
    - [aws_iam_role_policy.q, forget, *main]
    - [aws_instance.web, create, null, {}, {id: true}]
    - [aws_iam_account_alias.a, create, null, {}]
    - [data.aws_iam_policy_document.d, read, null, {}, {json: true}]
    - [aws_organizations_policy.tags, create, null, {type: TAG_POLICY, content: "{}"}, {id: true}]
    - [aws_organizations_policy_attachment.tags, create, null, {target_id: "111122223333"}, {policy_id: true}]
    - [aws_s3_bucket.assets, create, null, {bucket: assets}, {arn: true, policy: true}]
  references: {aws_organizations_policy_attachment.tags: {policy_id: [aws_organizations_policy.tags.id]}}
  after: {region: {buckets: {assets: {}}}}
a new policy is attached:
  before: *shop
  plan: &attach
    - [aws_iam_policy.p, create, null, {name: new, path: /, policy: *customers}, {arn: true}]
    - [aws_iam_role_policy_attachment.a, create, null, {role: agent}, {policy_arn: true}]
  references: {aws_iam_role_policy_attachment.a: {policy_arn: [aws_iam_policy.p.arn, aws_iam_policy.p]}}
  after: &attached {policies: {new: {document: *customers}}, roles: {agent: {attached: [new]}}}
  want: *expanded
a reference goes through a local value:
  before: *shop
  plan: *attach
  references: {aws_iam_role_policy_attachment.a: {policy_arn: [local.policy]}}
  after: *attached
  want: [agent permissions-expanded]
  not_assessed: ["its policy_arn is taken to be aws_iam_policy.p: a plan does not show what local.policy holds"]
a reference could mean either of two:
  before: *shop
  plan:
    - ["aws_iam_policy.p[0]", create, null, {name: a, policy: *customers}, {arn: true}]
    - ["aws_iam_policy.p[1]", create, null, {name: b, policy: *customers}, {arn: true}]
    - ["aws_iam_role_policy_attachment.a[0]", create, null, {role: agent}, {policy_arn: true}]
  references: {aws_iam_role_policy_attachment.a: {policy_arn: [aws_iam_policy.p, count.index]}}
  not_assessed: [policy_arn is unknown]
a managed policy is edited:
  before: &managed
    policies: {shared: {document: &orders {Action: dynamodb:GetItem, Resource: <table:orders>}}}
    roles: {agent: {attached: [shared]}}
    region: {tables: {orders: {}, customers: {}}}
  plan: [[aws_iam_policy.p, update, {arn: &shared "arn:aws:iam::111122223333:policy/shared"}, {arn: *shared, policy: *customers}]]
  after: {policies: {shared: {document: {Action: dynamodb:Scan, Resource: <table:customers>}, version: v2, dormant: {v1: *orders}}}}
  want: [agent permissions-expanded, agent permissions-reduced]
a policy is detached from many holders:
  before: *managed
  plan: [[aws_iam_policy_attachment.a, update, {policy_arn: *shared, roles: [agent]}, {policy_arn: *shared, roles: []}]]
  after: &detached {roles: {agent: {attached: null}}}
  want: *reduced
an exclusive list detaches the rest:
  before: *managed
  plan: [[aws_iam_role_policy_attachments_exclusive.e, create, null, {role_name: agent, policy_arns: []}]]
  after: *detached
  want: *reduced
an exclusive list deletes the rest:
  before: *shop
  plan: [[aws_iam_role_policies_exclusive.e, create, null, {role_name: agent, policy_names: []}]]
  after: *emptied
  want: *reduced
deleting an exclusive list changes nothing:
  before: *shop
  plan: [[aws_iam_role_policies_exclusive.e, delete, {role_name: agent, policy_names: [main]}]]
a role's own blocks change:
  before: *shop
  plan: [[aws_iam_role.r, update, {name: agent, inline_policy: [{name: main}]}, {name: agent, inline_policy: [{name: "", policy: ""}]}]]
  after: *emptied
  want: *reduced
a list that is unknown as a whole still shows what it refers to:
  before: *shop
  plan:
    - [aws_iam_policy.p, create, null, {name: new, policy: *customers}, {arn: true}]
    - [aws_iam_role.r, update, {name: agent}, {name: agent}, {managed_policy_arns: true}]
  references: {aws_iam_role.r: {managed_policy_arns: [aws_iam_policy.p.arn]}}
  after: *attached
  want: *expanded
  not_assessed: [may hold more]
a role is made again under its name:
  before: *shop
  plan:
    - [aws_iam_role.r, delete create, {name: agent}, {name: agent, assume_role_policy: {Statement: {Effect: Allow, Action: sts:AssumeRole, Principal: {Service: bedrock-agentcore.amazonaws.com}}}}, {arn: true, inline_policy: true, managed_policy_arns: true}]
a boundary is removed:
  before:
    may: {Action: "dynamodb:GetItem", Resource: "*"}
    policies: {shared: {document: *orders}}
    roles: {agent: {boundary: shared}}
    region: {tables: {orders: {}, customers: {}}}
  plan: [[aws_iam_role.r, update, {name: agent, permissions_boundary: *shared}, {name: agent, permissions_boundary: null}]]
  after: {roles: {agent: {boundary: null}}}
  want: *expanded
a trust policy lets the agent in:
  before: {roles: {next: {inline: {p: *customers}}}, region: {tables: {customers: {}}}}
  plan: [[aws_iam_role.r, update, {name: next}, {name: next, assume_role_policy: {Statement: {Effect: Allow, Action: sts:AssumeRole, Principal: {AWS: "arn:aws:iam::111122223333:role/agent"}}}}]]
  after: {roles: {next: {trust: <role:agent>}}}
  want: *expanded
a tag satisfies a condition:
  before:
    may: {Action: dynamodb:Scan, Resource: "*", Condition: {StringEquals: {aws:PrincipalTag/team: data}}}
    region: {tables: {customers: {}}}
  plan: [[aws_iam_role.r, update, {name: agent}, {name: agent, tags_all: {team: data}}]]
  after: {roles: {agent: {tags: {team: data}}}}
  want: *expanded
a policy that neither the scan nor the plan holds:
  plan: [[aws_iam_role_policy_attachment.a, create, null, {role: agent, policy_arn: "arn:aws:iam::111122223333:policy/new"}]]
  not_assessed: [the text of arn:aws:iam::111122223333:policy/new is not known]
an inline block with no name is never applied:
  before: *shop
  plan: [[aws_iam_role.r, update, {name: agent}, {name: agent, inline_policy: [{name: "", policy: *customers}]}]]
a policy of AWS that the plan has read:
  plan:
    - [data.aws_iam_policy.a, read, null, {arn: &admin "arn:aws:iam::aws:policy/AdministratorAccess", policy: {Statement: {Effect: Allow, Action: "*", Resource: "*"}}}]
    - [aws_iam_role_policy_attachment.a, create, null, {role: agent, policy_arn: *admin}]
  after: {roles: {agent: {attached: [AdministratorAccess]}}}
  want: *expanded
what is not modelled or not known:
  plan:
    - [aws_bedrockagent_flow.f, create, null, {}]
    - [aws_iam_role_policy.p, create, null, {role: stranger, policy: *customers}]
    - [aws_iam_role_policy.q, create, null, {role: agent, policy: "{"}]
    - [aws_iam_user_policy.p, delete, {}]
  not_assessed: [not modelled, 'no role "stranger"', is not a policy, not modelled]
a role of the same name in another account:
  plan:
    - [aws_sqs_queue.q, no-op, {arn: "arn:aws:sqs:us-east-1:444455556666:q"}]
    - [aws_iam_role_policy.p, create, null, {role: agent, policy: *customers}]
  not_assessed: [in another account]
an SCP is attached:
  before: *shop
  plan:
    - [aws_organizations_policy.p, create, null, {name: new, content: &deny {Statement: {Effect: Deny, Action: "dynamodb:*", Resource: "*"}}}, {id: true}]
    - [aws_organizations_policy_attachment.a, create, null, {target_id: "111122223333"}, {policy_id: true}]
  references: {aws_organizations_policy_attachment.a: {policy_id: [aws_organizations_policy.p.id]}}
  after: {world: {organization: {scps: {new: *deny}}, accounts: {"111122223333": {scps: [FullAWSAccess, new]}}}}
  want: *reduced
an SCP is detached:
  before: {<<: *shop, scp: *deny}
  plan: [[aws_organizations_policy_attachment.a, delete, {policy_id: $guard, target_id: $root}]]
  after: {world: {organization: {root: {scps: [FullAWSAccess]}}}}
  want: *expanded
an SCP is edited:
  before: {<<: *shop, scp: *deny}
  plan: [[aws_organizations_policy.p, update, {id: $guard}, {id: $guard, content: &loose {Statement: {Effect: Deny, Action: "s3:*", Resource: "*"}}}]]
  after: {world: {organization: {scps: {guard: *loose}}}}
  want: *expanded
the last SCP is detached:
  plan: [[aws_organizations_policy_attachment.a, delete, {policy_id: p-FullAWSAccess, target_id: $root}]]
  not_assessed: [AWS refuses]
a bucket's policy lets the agent in:
  before: {region: {buckets: {customer-files: {}}}}
  plan: [[aws_s3_bucket_policy.p, create, null, {bucket: customer-files, policy: &invite {Statement: {Effect: Allow, Action: s3:GetObject, Resource: "arn:aws:s3:::customer-files/*", Principal: {AWS: "arn:aws:iam::111122223333:role/agent"}}}}]]
  after: {region: {buckets: {customer-files: {policy: *invite}}}}
  want: *expanded
a new table falls under a wildcard:
  before: {may: {Action: dynamodb:Scan, Resource: "*"}}
  plan: [[aws_dynamodb_table.t, create, null, {name: people, tags: {data-class: pii}}, {arn: true, tags_all: true}]]
  after: {region: {tables: {people: {tags: {data-class: pii}}}}}
  want: [agent resource-in-reach]
a function gets another role:
  before: &bot
    roles: {bot: {}, wide: {inline: {p: *customers}}}
    region: {tables: {customers: {}}, functions: {bot: {tags: {crawler:agent: "true"}}}}
  plan: [[aws_lambda_function.f, update, {function_name: bot}, {function_name: bot, role: "arn:aws:iam::111122223333:role/wide"}, {last_modified: true}]]
  after: {region: {functions: {bot: {role: wide}}}}
  want: [bot permissions-expanded]
a sensitive policy is judged and not quoted:
  before: *shop
  plan:
    - [aws_iam_role_policy.p, create, null, {role: agent, name: new, policy: *customers}, {}, {policy: true}]
    - [aws_iam_role_policy.q, create, null, {role: agent, policy: {customers: 1}}, {}, {policy: true}]
  want: *expanded
  not_assessed: [withheld]
  secret: customers
