// Package environment reduces environment variables, headers and servers' URLs to what may be kept of them.
package environment

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"agentcrawler/internal/lib/lists"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/secrets"
)

var (
	agentCoreARN = regexp.MustCompile(
		`arn:[a-z-]+:bedrock-agentcore:[a-z0-9-]+:\d{12}:(?:token-vault/[\w-]+/)?[a-z0-9-]+/[\w-]+`)
	runtimeARN    = regexp.MustCompile(`arn:[a-z-]+:bedrock-agentcore:[a-z0-9-]+:\d{12}:runtime/[\w-]+`)
	agentCoreHost = regexp.MustCompile(`^bedrock-agentcore(-fips)?\.[a-z0-9-]+\.(amazonaws\.(com|com\.cn|eu)|api\.aws)$`)
	gatewayURL    = regexp.MustCompile(`https://[\w-]+\.gateway\.bedrock-agentcore\.[a-z0-9.-]+(?:/mcp)?`)
	agentCoreID   = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,99}-[A-Za-z0-9]{10}$`)
	// A password can have the shape of an id, so an id is kept only under a name that announces one.
	namesAnID = regexp.MustCompile(
		`(?i)(gateway|memory|runtime|harness|browser|interpreter|agent)(.*id|.*identifier)?$`)
	vaultReference = regexp.MustCompile(`\$\{arn:[^}]*\}`)
)

// Reduce reduces environment variables to the secrets and the AgentCore references among their values. The values
// themselves are held only until snapshot.ResolveMentions has found the resources that they name.
func Reduce(variables map[string]string) snapshot.Environment {
	kept := snapshot.Environment{Secrets: Secrets("environment variable", variables)}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value := variables[name]
		kept.Mentions = append(kept.Mentions, snapshot.Mention{Label: name, Value: value})
		if NamesCredential(name) && len(Secrets("", map[string]string{name: value})) == 0 {
			kept.Blank = append(kept.Blank, secrets.Masked(name))
		}
		if strings.Contains(value, "bedrock-agentcore") {
			masked := unescape(secrets.Masked(value))
			kept.References = append(kept.References, agentCoreARN.FindAllString(masked, -1)...)
			kept.References = append(kept.References, gatewayURL.FindAllString(masked, -1)...)
		} else if agentCoreID.MatchString(value) && namesAnID.MatchString(name) {
			if _, secret := secrets.NamedSecret(name, value); !secret {
				kept.References = append(kept.References, value)
			}
		}
	}
	kept.References = lists.Set(kept.References)
	return kept
}

// RandomValue stands for a value that is not known. It has the shape of no particular secret.
const RandomValue = "K7XQ2MWZ9RTBp4vj8nhd3fsg"

// NamesCredential reports whether a variable would be taken for a credential by its name.
func NamesCredential(name string) bool {
	_, secret := secrets.NamedSecret(name, RandomValue)
	return secret
}

// Secrets finds the secrets among named values. place says what they are, such as "header".
func Secrets(place string, values map[string]string) []snapshot.FoundSecret {
	var found []snapshot.FoundSecret
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		if strings.Contains(value, "${arn:") {
			// What stands beside a reference to the token vault, such as "Bearer", is a secret only by its shape.
			_, shaped := secrets.Mask(vaultReference.ReplaceAllString(value, ""))
			if len(shaped) == 0 {
				continue
			}
		}
		if secret, ok := secrets.NamedSecret(name, value); ok {
			found = append(found, snapshot.FoundSecret{
				Kind: secret.Kind, Location: place + " " + secrets.Masked(name), Masked: secret.Masked,
			})
		}
	}
	return found
}

// Server reduces the URL of a server to its host and the secrets in it.
func Server(address string) (host string, keys []snapshot.FoundSecret) {
	_, found := secrets.Mask(address)
	for _, secret := range found {
		keys = append(keys, snapshot.FoundSecret{Kind: secret.Kind, Location: "server URL", Masked: secret.Masked})
	}
	if parsed, err := url.Parse(address); err == nil {
		host = secrets.Masked(parsed.Host)
	}
	return host, keys
}

// RuntimeAt returns the ARN of the AgentCore runtime that a URL invokes, or "".
func RuntimeAt(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !agentCoreHost.MatchString(parsed.Hostname()) {
		return ""
	}
	return RuntimeIn(parsed.Path)
}

// RuntimeIn returns the first ARN of a runtime in text, without any endpoint, or "".
func RuntimeIn(text string) string { return runtimeARN.FindString(text) }

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
