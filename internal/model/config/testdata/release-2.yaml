# config.example.yaml of 0.2.0 with every key in use. Every later release must load it, so never edit it.
database: /var/lib/crawler/crawler.db
regions: [us-east-1, eu-west-1]
profile: audit
schedule: "0 2 * * *"
organization:
  enabled: false
  role_name: CrawlerReadOnly
  external_id: ${CRAWLER_EXTERNAL_ID}
  policy_role: arn:aws:iam::111122223333:role/CrawlerPolicies
  include: [ou-ab12-cdef3456]
  exclude: [012345670123]
collection:
  quota_share: 1
  call_timeout: 30s
agents:
  - name: triage
    role: arn:aws:iam::111122223333:role/triage
    definition: agents/triage.json
    calls_per_hour: 40
lambda:
  agents: ["assistant-*"]
  not_agents: ["*-summariser"]
definitions:
  - agent: support-runtime
    file: agents/support.yaml
code:
  read: true
usage:
  enabled: true
  days: 90
  trails: [cloudtrail]
links:
  - agent: support-runtime
    uses: orders-gateway
tools:
  - agent: "support-*"
    tool: issue_credit
    capabilities: [changes, moves-money]
    limit: 200
cards:
  paths: [cards/]
  keys: cards.jwks
  allow_hosts: ["*.example.com"]
  disable: [AC11]
  links:
    - card: "*/support.json"
      agent: support-runtime
classification:
  - arn: "arn:aws:s3:::orders-*"
    tag: team=payments
    class: [pii, financial-account]
    production: true
accounts:
  - id: 4444-5555-6666
    production: false
financial:
  large_above: 10000
  limits:
    - function: "refund-*"
      limit: 500
owners:
  tags: ["crawler:owner", owner, team]
  rules:
    - agent: "support-*"
      account: 111122223333
      owner: customer-care
exceptions:
  - agent: support-runtime
    finding: PR05
    reason: The interpreter has no network and no role.
    approver: security-review
    expires: 2027-03-31
accepted_gaps:
  - account: 111122223333
    region: "ap-*"
    collector: lambda
    action: "lambda:List*"
    reason: Blocked by our SCP.
alerts:
  - type: webhook
    name: siem
    url: ${ALERT_URL}
    secret: ${ALERT_SECRET}
    kinds: [permissions-expanded, band-changed, scan-failed]
    min_severity: medium
    accounts: [111122223333]
    agents: ["prod-*"]
    owners: ["payments*"]
  - type: sns
    topic_arn: arn:aws:sns:us-east-1:111122223333:agent-drift
  - type: securityhub
    region: us-east-1
daemon:
  listen: 9090
  watch: 5m
  reports:
    dir: reports/
    formats: [html, csv]
retention:
  days: 0
  scans: 0
