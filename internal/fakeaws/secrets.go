package fakeaws

import (
	"cmp"
	"slices"

	"agentcrawler/internal/lib/arn"
)

var secretsManagerService = &service{
	prefix: "secretsmanager", protocol: json11,
	operations: []operation{
		{name: "ListSecrets", handle: listSecrets, quota: quota{rate: 100}},
		{name: "GetResourcePolicy", handle: getSecretPolicy, quota: quota{rate: 50}},
	},
}

func listSecrets(c *call) (doc, error) {
	return page(c, upperPaging.sized(100, 100), "SecretList", func() []doc {
		return append(each(c.region.Secrets, func(name string, s *Store) doc {
			return doc{"Name": name, "ARN": c.ARN("secret", name), "KmsKeyId": c.ARN("key", s.Key), "Tags": s.Tags.list()}
		}), mapped(c.region.vaultSecrets(), func(name string) doc {
			return doc{"Name": name, "ARN": c.ARN("secret", name), "OwningService": "bedrock-agentcore-identity"}
		})...)
	})
}

// vaultSecrets names the secret in which AgentCore keeps each entry of the token vault, unless the region declares it.
func (r *Region) vaultSecrets() []string {
	var names []string
	for folder, entries := range map[string]map[string]*Store{"apikey": r.APIKeys, "oauth2": r.OAuthClients} {
		for entry := range entries {
			if name := "bedrock-agentcore-identity!default/" + folder + "/" + entry; r.Secrets[name] == nil {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

func getSecretPolicy(c *call) (doc, error) {
	e, err := c.entry(c.ARN("secret", c.text("SecretId")))
	if err != nil {
		return nil, err
	}
	return doc{"ARN": e.arn, "Name": e.name, "ResourcePolicy": e.policyText()}, nil
}

var ssmService = &service{
	prefix: "ssm", protocol: json11, notFound: "InvalidResourceId",
	operations: []operation{
		{name: "DescribeParameters", handle: describeParameters, quota: quota{rate: 3}},
		{name: "ListTagsForResource", handle: listParameterTags, quota: quota{rate: 10}},
	},
}

func describeParameters(c *call) (doc, error) {
	return page(c, upperPaging.sized(10, 50), "Parameters", func() []doc {
		return each(c.region.Parameters, func(name string, s *Store) doc {
			return doc{"Name": name, "ARN": c.ARN("parameter", name), "Type": "String"}.with(
				when(s.Secure, doc{"Type": "SecureString", "KeyId": "alias/" + cmp.Or(s.Key, "aws/ssm")}))
		})
	})
}

func listParameterTags(c *call) (doc, error) {
	e, err := c.entry(c.ARN("parameter", c.text("ResourceId")))
	if err != nil {
		return nil, err
	}
	return doc{"TagList": e.tags.list()}, nil
}

var kmsService = &service{
	prefix: "kms", protocol: json11, notFound: "NotFoundException", quota: quota{rate: 500},
	operations: []operation{
		{name: "ListKeys", handle: listKeys},
		{name: "ListAliases", handle: listKeyAliases},
		{name: "ListResourceTags", handle: onEntry("key", "KeyId", listKeyTags)},
		{name: "GetKeyPolicy", handle: onEntry("key", "KeyId", getKeyPolicy)},
	},
}

var kmsPaging = paging{token: "Marker", next: "NextMarker", limit: "Limit", more: "Truncated"}

func listKeys(c *call) (doc, error) {
	return page(c, kmsPaging.sized(100, 1000), "Keys", func() []doc {
		return mapped(sortedKeys(c.region.Keys), func(name string) doc {
			return doc{"KeyId": c.ID("key", name), "KeyArn": c.ARN("key", name)}
		})
	})
}

func listKeyAliases(c *call) (doc, error) {
	return page(c, kmsPaging.sized(50, 100), "Aliases", func() []doc {
		return mapped(sortedKeys(c.region.Keys), func(name string) doc {
			return doc{
				"AliasName": "alias/" + name, "AliasArn": c.ARN("key-alias", name), "TargetKeyId": c.ID("key", name),
			}
		})
	})
}

func listKeyTags(c *call, e *entry) (doc, error) {
	return page(c, kmsPaging.sized(50, 50), "Tags", func() []doc {
		return pairs(e.tags, "TagKey", "TagValue")
	})
}

// getKeyPolicy defaults to the policy that leaves every decision to IAM.
func getKeyPolicy(c *call, e *entry) (doc, error) {
	toIAM := Allow("kms:*", "*")
	toIAM.Principal = map[string]string{"AWS": arn.Root(c.Partition, c.Account)}
	return doc{"PolicyName": "default", "Policy": cmp.Or(e.policyText(), string(NewPolicy(toIAM)))}, nil
}
