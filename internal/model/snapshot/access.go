package snapshot

import (
	"strings"
	"time"
)

// Policy documents are JSON text as AWS returned it, less percent-encoding. Scoring parses them, so that a document
// that one release cannot understand is still there for the next.

// Account is one AWS account. Its ARN is arn:PARTITION:iam::ID:root. It lacks PartDefinition while its place in an
// organization, or the policies that follow from it, could not be read.
type Account struct {
	Meta
	Regions           []string  `json:"regions,omitempty"` // the enabled ones, scanned or not; nil if unknown
	SCPStatus         SCPStatus `json:"standing"`
	OrganizationID    string    `json:"organization_id,omitempty"`
	ManagementAccount string    `json:"management_account,omitempty"`
	Levels            []Level   `json:"levels,omitempty"` // root first, the account itself last
}

// SCPStatus says whether SCPs bind an account, and if not, why.
type SCPStatus string

// The statuses.
const (
	Standalone SCPStatus = "no-organization"
	Management SCPStatus = "management-account"
	SCPsOff    SCPStatus = "scps-disabled" // consolidated billing only, or the policy type is off
	Member     SCPStatus = "member"
	Unreadable SCPStatus = "unreadable"
)

// Level is the root, an OU or the account, with the ARNs of the policies attached directly to it.
type Level struct {
	ID   string   `json:"id"`
	Name string   `json:"name,omitempty"`
	SCPs []string `json:"scps,omitempty"`
	RCPs []string `json:"rcps,omitempty"`
}

// ManagedPolicy is an IAM managed policy at its default version, an SCP or an RCP. Account is empty for AWS's own
// policies and for the organization's, which many accounts share.
type ManagedPolicy struct {
	Meta
	Version  string `json:"version,omitempty"`
	Document string `json:"document"`
	// Dormant holds a customer policy's other stored versions, any of which can be made the default again.
	Dormant []Document `json:"dormant,omitempty"`
	// Updated is when a customer policy's newest version was made.
	Updated time.Time `json:"updated,omitzero"`
}

// Document is an inline policy by its name, or a dormant version by its id.
type Document struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Permissions are the policies of a role or a user.
type Permissions struct {
	Inline   []Document `json:"inline,omitempty"`
	Attached []string   `json:"attached,omitempty"` // ARNs of ManagedPolicy facts
	Boundary string     `json:"boundary,omitempty"`
}

// Role is an IAM role.
type Role struct {
	Meta
	Permissions
	ID                string    `json:"id,omitempty"` // AROA..., as in aws:userid
	Created           time.Time `json:"created,omitzero"`
	Trust             string    `json:"trust"`
	InInstanceProfile bool      `json:"in_instance_profile,omitempty"`
	// InstanceProfiles are their ARNs. Reading role by role does not show them.
	InstanceProfiles []string `json:"instance_profiles,omitempty"`
}

// User is an IAM user, with its groups' policies folded in. An agent that can make its keys becomes it.
type User struct {
	Meta
	Permissions
	ID string `json:"id,omitempty"` // AIDA..., as in aws:userid
}

// Resource is a data store, or another thing whose existence, tags or policy decides what a permission is worth.
type Resource struct {
	Meta
	Type   ResourceType `json:"type"`
	Policy string       `json:"policy,omitempty"`
	// Key is the customer-managed KMS key of a secret or secure parameter, as AWS names it: ARN, id or alias.
	Key string `json:"key,omitempty"`
	// Aliases are a key's alias names, or a database's resource id.
	Aliases []string `json:"aliases,omitempty"`
	// NamedOnly marks one that whatif takes to exist because a change names it. No scan has one.
	NamedOnly bool `json:"-"`
}

// ManagedByAWS reports whether a KMS key is one of AWS's own, which need no permission.
func ManagedByAWS(key string) bool { return strings.Contains(key, "alias/aws/") }

// ResourceType is the kind of a Resource.
type ResourceType string

// The resource types.
const (
	Bucket          ResourceType = "bucket"
	Table           ResourceType = "table"
	Secret          ResourceType = "secret"
	Parameter       ResourceType = "parameter"
	SecureParameter ResourceType = "secure-parameter"
	Database        ResourceType = "database" // an RDS instance or cluster
	Queue           ResourceType = "queue"
	Topic           ResourceType = "topic"
	Stream          ResourceType = "stream"
	SearchDomain    ResourceType = "search-domain"
	LogGroup        ResourceType = "log-group" // its ARN has no trailing ":*"
	Key             ResourceType = "key"       // customer-managed KMS keys only
	Memory          ResourceType = "memory"    // AgentCore
	VaultCredential ResourceType = "vault-credential"
)
