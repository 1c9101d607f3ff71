package contract

import "strings"

const formatVersion = 1

// Kind says how a requirement is shown to be met.
type Kind string

// The kinds of check.
const (
	KindNew    Kind = "new"    // behaviour that the task adds; the default
	KindKeep   Kind = "keep"   // behaviour that must survive the task
	KindManual Kind = "manual" // no command: a person attests it
)

// Check ties a requirement to the command that decides it.
type Check struct {
	ID        RequirementID `json:"id"`
	Statement string        `json:"statement"`
	Command   string        `json:"command"`
	Kind      Kind          `json:"kind"`

	SideEffects bool  `json:"side_effects,omitempty"` // runs only once a person approves the command
	Stack       *bool `json:"stack,omitempty"`        // nil when the contract does not say
	HeldBack    bool  `json:"held_back,omitempty"`    // the author sees neither its command, its files nor its output
	Gates       bool  `json:"gates,omitempty"`        // it has no command, and holds if the project's gates pass

	Files []File `json:"-"` // the check files that it runs with; see Contract.Attach
}

// Contract is the content of contract.json.
type Contract struct {
	Version      int      `json:"version"`
	Task         string   `json:"task"`
	SpecSHA      string   `json:"spec_sha"`                  // empty until the freeze
	FilesSHA     string   `json:"check_files_sha,omitempty"` // Files.Hash at the freeze, so that the contract's hash covers them
	Requirements []Check  `json:"requirements"`
	Scope        []string `json:"scope"`        // when not empty, the only paths that may change
	OutOfScope   []string `json:"out_of_scope"` // paths that must not change

	schemaURL string // "$schema", kept for the user's editor
}

func (c Check) hasCommand() bool { return strings.TrimSpace(c.Command) != "" }

// folded is the id as it is compared where "r1" can only have meant "R1".
func (id RequirementID) folded() string { return strings.ToLower(string(id)) }
