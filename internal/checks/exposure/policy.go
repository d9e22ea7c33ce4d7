package exposure

import (
	"cmp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/arn"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/permissions/access"
	"agentcrawler/internal/permissions/iam"
)

// guard is a resource policy, and the request that would get past it.
type guard struct {
	policy   *iam.Policy
	owner    string // the resource's account
	actions  []string
	resource string
	viaURL   bool // the request comes through a function URL that asks for no signature
}

// urlGuard is that of a function's URL. policy is the function's own, which serves unless the URL is an alias's.
func urlGuard(w *access.World, f *snapshot.Function, policy string, url snapshot.FunctionURL) *guard {
	return &guard{
		policy: w.Parse(cmp.Or(url.Policy, policy)), owner: f.Account, resource: cmp.Or(url.Function, f.ARN),
		actions: []string{"lambda:InvokeFunctionUrl"}, viaURL: url.Authorizer == snapshot.AuthNone,
	}
}

// trigger is an AWS service that a policy lets in on behalf of a source. Either may be unnamed.
type trigger struct {
	service string // such as "s3"
	source  string // an ARN, or a pattern of them
}

// strangerAccount is nobody's.
const strangerAccount = "000000000000"

// stranger answers for a caller from the internet who has an AWS account of their own. Keys that the caller chooses,
// such as a header, stay unknown.
func (g *guard) stranger(key string) (values []string, known bool) {
	switch key {
	case "aws:principalaccount", "aws:sourceaccount", "aws:sourceowner":
		return []string{strangerAccount}, true
	case "aws:principalarn":
		return []string{"arn:aws:iam::" + strangerAccount + ":role/stranger"}, true
	case "aws:sourcearn":
		return []string{"arn:aws:stranger:nowhere:" + strangerAccount + ":stranger"}, true
	case "aws:sourceip":
		return []string{"192.88.99.1"}, true // a withdrawn range, which no allow-list names
	case "aws:securetransport":
		return []string{"true"}, true
	case "aws:principalisawsservice", "aws:viaawsservice":
		return []string{"false"}, true
	case "lambda:functionurlauthtype":
		return onlyIf(g.viaURL, "NONE"), true
	case "lambda:invokedviafunctionurl":
		return onlyIf(g.viaURL, "true"), true
	case "s3:dataaccesspointaccount", "s3:dataaccesspointarn", "s3:accesspointnetworkorigin", "lambda:eventsourcetoken",
		"aws:userid", "aws:username", "aws:vpcsourceip":
		return nil, true
	}
	return nil, strings.HasPrefix(key, "aws:source") || strings.HasPrefix(key, "aws:calledvia") || strings.HasPrefix(key, "aws:vpce") ||
		strings.HasPrefix(key, "aws:principal") && key != "aws:principaltype" && !strings.HasPrefix(key, "aws:principaltag/")
}

func onlyIf(holds bool, value string) []string {
	if holds {
		return []string{value}
	}
	return nil
}

// admits is the best outcome of any of the actions for a stranger, of whom the given keys are not known.
func (g *guard) admits(caller iam.Caller, unknownKeys ...string) (best iam.Outcome) {
	for _, action := range g.actions {
		best = max(best, g.policy.Admits(caller, action, g.resource, func(key string) ([]string, bool) {
			if slices.Contains(unknownKeys, key) {
				return nil, false
			}
			return g.stranger(key)
		}))
	}
	return best
}

// public returns the way in for callers whom the policy does not name, if it has one.
func (g *guard) public() (Way, bool) {
	switch outcome := g.admits(iam.Anonymous); {
	case outcome == iam.Allowed:
		return way(anyone, "anyone"), true
	case outcome == iam.Conditional:
		return way(anyone, "anyone").noting("the request must meet conditions that a caller can choose to meet"), true
	case g.admits(iam.Anonymous, "aws:sourceip").Permits():
		return way(named, "callers from listed addresses"), true
	}
	return Way{}, false
}

// grants yields the Allow statements that cover the request, whoever makes it.
func (g *guard) grants(yield func(*iam.Statement) bool) {
	if g.policy == nil {
		return
	}
	for _, s := range g.policy.Statements {
		open := *s
		open.Principals, open.NotPrincipal, open.Conditions = &iam.Principals{Any: true}, false, nil
		alone := guard{policy: &iam.Policy{Statements: []*iam.Statement{&open}}, actions: g.actions, resource: g.resource}
		if !s.Deny && alone.admits(iam.Anonymous).Permits() && !yield(s) {
			return
		}
	}
}

// callers returns whom a policy lets in from outside its organization, and the services that it lets in.
func (m *Map) callers(g *guard) (ways []Way, triggers []trigger) {
	if w, ok := g.public(); ok {
		ways = append(ways, w)
	}
	for s := range g.grants {
		ways = append(ways, namedBy(m.world, s, g.owner)...)
		services := s.Principals.Services
		if s.Principals.Any && len(s.Required("aws:sourcearn")) > 0 {
			services = []string{""}
		}
		for _, principal := range services {
			service, _, _ := strings.Cut(strings.ToLower(principal), ".amazonaws.com")
			if principal != "" && !sameAccountOnly[service] && g.admits(iam.Caller(principal)).Permits() {
				ways = append(ways, way(anyone, "anyone", principal+" with no source condition"))
				triggers = append(triggers, trigger{service: service, source: anySource})
				continue
			}
			sources := s.Required("aws:sourcearn")
			if len(sources) == 0 {
				sources = []string{""}
			}
			for _, source := range sources {
				parts, _ := arn.Parse(source)
				triggers = append(triggers, trigger{cmp.Or(service, parts.Service), source})
			}
		}
	}
	return ways, triggers
}

// anySource is the source of a service that is let in from every account.
const anySource = "*"

// sameAccountOnly holds the services by which a stranger gains nothing from a missing source condition: a load balancer
// calls only functions of its own account, and anyone can send mail as it is.
var sameAccountOnly = map[string]bool{"elasticloadbalancing": true, "ses": true}

// namedBy returns a way for each account or organization that a statement admits, other than the owner's own.
func namedBy(world *access.World, s *iam.Statement, owner string) (ways []Way) {
	var principals []string
	own, ownKnown := "", false
	if a := world.Account(owner); a != nil {
		own, ownKnown = a.OrganizationID, a.OrganizationID != "" || a.SCPStatus == snapshot.Standalone
	}
	organizations := s.Required("aws:principalorgid", "aws:principalorgpaths", "aws:sourceorgid", "aws:sourceorgpaths")
	for i, path := range organizations {
		organizations[i], _, _ = strings.Cut(path, "/")
	}
	if !s.NotPrincipal {
		principals = s.Principals.AWS
	}
	if s.Principals.Any || len(s.Principals.Services) > 0 {
		principals = slices.Concat(principals,
			s.Required("aws:principalaccount", "aws:principalarn", "aws:sourceaccount", "aws:sourceowner", "aws:sourcearn"))
		for _, id := range organizations {
			if id != own && len(principals) == 0 && ownKnown {
				ways = append(ways, way(named, "organization "+id))
			}
		}
	}
	if slices.Contains(organizations, own) {
		return ways
	}
	for _, principal := range principals {
		id := cmp.Or(arn.Account(principal), principal)
		if isAccountID(id) && !world.SameOrganization(owner, id) {
			w := way(named, "account "+id)
			if own != "" && world.Account(id) == nil {
				w.Note = "that account was not scanned, so it is taken to be outside the organization"
			}
			ways = append(ways, w)
		}
	}
	return ways
}

func isAccountID(text string) bool {
	return len(text) == len(strangerAccount) && strings.Trim(text, "0123456789") == ""
}
