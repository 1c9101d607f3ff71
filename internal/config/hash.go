package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"flow/hygiene"
)

// hashedConfig is a stored format: renaming or reordering a field makes every
// recorded verdict stale. A new field keeps old hashes only with omitempty.
type hashedConfig struct {
	Base         string                                `json:"base,omitempty"`
	Gates        []hashedGate                          `json:"gates,omitempty"`
	Env          map[string]string                     `json:"env,omitempty"`
	Rules        map[hygiene.RuleName]hygiene.Severity `json:"rules,omitempty"`
	Setup        string                                `json:"setup,omitempty"`
	CheckTimeout time.Duration                         `json:"check_timeout,omitempty"`
	Coverage     *Coverage                             `json:"coverage,omitempty"`
	Proof        hygiene.Severity                      `json:"proof,omitempty"`
	TestFiles    Globs                                 `json:"test_files,omitempty"`
	Stack        Stack                                 `json:"stack,omitzero"`
	Obligations  []Obligation                          `json:"obligations,omitempty"`
	Mutation     hygiene.Severity                      `json:"mutation,omitempty"` // empty for the default
}

type hashedGate struct {
	Name    string        `json:"name,omitempty"`
	Run     string        `json:"run,omitempty"`
	Role    Role          `json:"role,omitempty"`
	Dir     string        `json:"dir,omitempty"`
	Paths   Globs         `json:"paths,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
	Retries int           `json:"retries,omitempty"`
	Seeds   int           `json:"seeds,omitempty"`
	Hooks   []string      `json:"-"`
	NoStack bool          `json:"no_stack,omitempty"`
	Results string        `json:"results,omitempty"`
}

// GateHash is the hex SHA-256 of the settings that can change a verdict. How
// the file spells them makes no difference.
func (c *Config) GateHash() string {
	hashed := hashedConfig{
		Base:         c.Base,
		Env:          c.Env,
		Rules:        c.Hygiene.Rules,
		Setup:        c.Worktrees.Setup,
		CheckTimeout: c.CheckTimeout,
		Coverage:     c.Hygiene.Coverage,
		Proof:        c.Proof,
		TestFiles:    c.TestFiles,
		Stack:        c.Stack,
		Obligations:  c.EditObligations(),
	}
	if c.Mutation != hygiene.Error {
		hashed.Mutation = c.Mutation
	}
	for _, gate := range c.Gates {
		gate.Paths = slices.Sorted(slices.Values(gate.Paths))
		// The conversion stops compiling when Gate gains a field that is not hashed.
		hashed.Gates = append(hashed.Gates, hashedGate(gate))
	}
	encoded, _ := json.Marshal(hashed) // strings and integers always encode
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}
