package fakeaws

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"regexp"
	"strings"

	"agentcrawler/internal/lib/arn"
)

// Place is one region of one account. Ids and ARNs follow from place and name, so they are the same in every run.
type Place struct {
	Partition, Account, Region string
}

// Home is the caller's account in the client's region.
func (w *World) Home() Place {
	w.Complete()
	return Place{w.Partition, w.Caller, w.Region}
}

// kind says how the ARNs of one kind of thing are made.
type kind struct {
	service string
	prefix  string // of the ARN's resource field
	id      idStyle
}

type idStyle int

const (
	plainName idStyle = iota
	opaqueID          // as Bedrock's: ten capitals and digits
	lowerID
	suffixedName // as AgentCore's: name-0123456789
	secretName   // name-012345
	keyID
	userPoolID     // us-east-1_0123456789
	identityPoolID // us-east-1:UUID
)

var kinds = map[string]kind{
	"role":             {"iam", "role/", plainName},
	"user":             {"iam", "user/", plainName},
	"group":            {"iam", "group/", plainName},
	"policy":           {"iam", "policy/", plainName},
	"instance-profile": {"iam", "instance-profile/", plainName},
	"function":         {"lambda", "function:", plainName},
	"layer":            {"lambda", "layer:", plainName},
	"ecs-service":      {"ecs", "service/", plainName}, // named CLUSTER/SERVICE
	"instance":         {"ec2", "instance/", plainName},
	"launch-template":  {"ec2", "launch-template/", plainName},
	"stack":            {"cloudformation", "stack/", plainName}, // as served, its ARN ends in a slash and an id
	"build-project":    {"codebuild", "project/", plainName},
	"state-machine":    {"states", "stateMachine:", plainName},
	"agent":            {"bedrock", "agent/", opaqueID},
	"agent-alias":      {"bedrock", "agent-alias/", opaqueID},
	"flow":             {"bedrock", "flow/", opaqueID},
	"prompt":           {"bedrock", "prompt/", opaqueID},
	"knowledge-base":   {"bedrock", "knowledge-base/", opaqueID},
	"guardrail":        {"bedrock", "guardrail/", lowerID},
	"runtime":          {"bedrock-agentcore", "runtime/", suffixedName},
	"harness":          {"bedrock-agentcore", "harness/", suffixedName},
	"gateway":          {"bedrock-agentcore", "gateway/", suffixedName},
	"policy-engine":    {"bedrock-agentcore", "policy-engine/", suffixedName},
	"code-interpreter": {"bedrock-agentcore", "code-interpreter-custom/", suffixedName},
	"browser":          {"bedrock-agentcore", "browser-custom/", suffixedName},
	"memory":           {"bedrock-agentcore", "memory/", suffixedName},
	"api-key":          {"bedrock-agentcore", "token-vault/default/apikeycredentialprovider/", plainName},
	"oauth-client":     {"bedrock-agentcore", "token-vault/default/oauth2credentialprovider/", plainName},
	"registry":         {"agent-registry", "registry/", lowerID},
	"api":              {"execute-api", "", lowerID}, // as a policy names it, before the stage
	"load-balancer":    {"elasticloadbalancing", "loadbalancer/app/", plainName},
	"target-group":     {"elasticloadbalancing", "targetgroup/", plainName},
	"user-pool":        {"cognito-idp", "userpool/", userPoolID},
	"identity-pool":    {"cognito-identity", "identitypool/", identityPoolID},
	"bucket":           {"s3", "", plainName},
	"table":            {"dynamodb", "table/", plainName},
	"secret":           {"secretsmanager", "secret:", secretName},
	"parameter":        {"ssm", "parameter/", plainName},
	"database":         {"rds", "db:", plainName},
	"cluster":          {"rds", "cluster:", plainName},
	"queue":            {"sqs", "", plainName},
	"topic":            {"sns", "", plainName},
	"stream":           {"kinesis", "stream/", plainName},
	"domain":           {"es", "domain/", plainName},
	"log-group":        {"logs", "log-group:", plainName},
	"key":              {"kms", "key/", keyID},
	"key-alias":        {"kms", "alias/", plainName},
}

// ARN gives the ARN of a thing by its kind (a key of kinds) and name. The name may end in "@region", "@account" or
// both; that of an agent-alias is "agent/alias". An ARN, or no name, is returned as it is.
func (p Place) ARN(kindName, name string) string {
	if name == "" || strings.HasPrefix(name, "arn:") {
		return name
	}
	k, ok := kinds[kindName]
	if !ok {
		panic("fakeaws: no kind " + kindName)
	}
	p, name = p.moved(name)
	id := p.ID(kindName, name)
	switch k.service {
	case "s3":
		p.Region, p.Account = "", ""
	case "iam":
		p.Region = ""
	case "ssm":
		id = strings.TrimPrefix(id, "/")
	}
	return p.arn(k.service, k.prefix+id)
}

func (p Place) arn(service, resource string) string {
	return arn.ARN{Partition: p.Partition, Service: service, Region: p.Region, Account: p.Account, Resource: resource}.String()
}

func (p Place) moved(name string) (Place, string) {
	name, moves, _ := strings.Cut(name, "@")
	for to := range strings.SplitSeq(moves, "@") {
		if strings.Contains(to, "-") {
			p.Region = to
		} else if to != "" {
			p.Account = to
		}
	}
	return p, name
}

// ID gives the id that AWS would have made for a thing.
func (p Place) ID(kindName, name string) string {
	if kindName == "agent-alias" {
		agent, alias, _ := strings.Cut(name, "/")
		return p.ID("agent", agent) + "/" + aliasID(agent, alias)
	}
	style := kinds[kindName].id
	if style == plainName || name == "" {
		return name
	}
	id := digest(p.Account, p.Region, kindName, name)
	switch style {
	case opaqueID:
		return id
	case lowerID:
		return strings.ToLower(id) + "00"
	case suffixedName:
		return name + "-" + strings.ToLower(id)
	case userPoolID:
		return p.Region + "_" + id
	case identityPoolID:
		return p.Region + ":" + p.ID("key", id)
	case secretName:
		return name + "-" + id[:6]
	default:
		sum := sha256.Sum256([]byte(id))
		return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	}
}

// digest makes ten capitals and digits from its parts.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return base32.StdEncoding.EncodeToString(sum[:10])[:10]
}

const testAlias = "TSTALIASID"

func aliasID(owner, alias string) string {
	if alias == testAlias {
		return alias
	}
	return digest(owner, alias)
}

// RootID is the id of the organization's root.
const RootID = "r-sim0"

// UnitID gives the id of an organizational unit.
func UnitID(name string) string { return "ou-sim0-" + strings.ToLower(digest(name)[:8]) }

func (p Place) host(service string) string {
	host := service + "." + p.Region + ".amazonaws.com"
	if p.Partition == "aws-cn" {
		host += ".cn"
	}
	return host
}

func (p Place) gatewayURL(name string) string {
	p, name = p.moved(name)
	return "https://" + p.ID("gateway", name) + "." + p.host("gateway.bedrock-agentcore") + "/mcp"
}

var reference = regexp.MustCompile(`<([a-z-]+):([^<>\s"]+)>`)

// Expand replaces each "<kind:name>" in text with the ARN, "<kind-id:name>" with the id, and "<gateway-url:name>"
// with the address. Policies, environments and headers are expanded as they are served.
func (p Place) Expand(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		kindName, name, _ := strings.Cut(match[1:len(match)-1], ":")
		kindName, wantsID := strings.CutSuffix(kindName, "-id")
		_, known := kinds[kindName]
		switch {
		case kindName == "gateway-url":
			return p.gatewayURL(name)
		case !known:
			return match
		case wantsID && kindName == "role":
			return principalID("AROA", p.ARN(kindName, name))
		case wantsID && kindName == "user":
			return principalID("AIDA", p.ARN(kindName, name))
		case wantsID:
			p, name := p.moved(name)
			return p.ID(kindName, name)
		default:
			return p.ARN(kindName, name)
		}
	})
}

func (p Place) expandValues(values map[string]string) map[string]string {
	if values == nil {
		return nil
	}
	expanded := make(map[string]string, len(values))
	for name, value := range values {
		expanded[name] = p.Expand(value)
	}
	return expanded
}
