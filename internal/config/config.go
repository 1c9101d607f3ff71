// Package config reads .flow/config.yaml, and writes the one that flow init proposes.
//
// The keys, their types and their simple limits are stated once, in the JSON
// Schema. Parse holds the YAML against that schema, keeping line numbers, and
// then applies the rules that a schema cannot express.
package config

import (
	"time"

	"flow/hygiene"
)

// formatVersion is the newest format of the file that this build reads.
const formatVersion = 1

const (
	defaultConcurrency  = 2
	defaultMaxAttempts  = 3
	defaultTimeout      = 30 * time.Minute
	defaultWorktreesDir = "../{repo}.flow"
)

// Config is a valid config file with its defaults filled in.
type Config struct {
	Version      int
	Base         string // empty when flow is to find the branch
	Concurrency  int
	MaxAttempts  int
	Actors       []string // prefixes beyond the built-in ones
	Gates        []Gate
	Env          map[string]string // as written; see ExpandEnv
	CheckTimeout time.Duration     // for each of a contract's checks
	Hygiene      Hygiene
	Proof        hygiene.Severity
	Mutation     hygiene.Severity
	TestFiles    Globs
	Worktrees    Worktrees
	Stack        Stack
	StackTimeout time.Duration
	Land         Strategy
	Agents       Agents
	Review       Review
	Run          Run
	Hooks        Hooks
	Obligations  []Obligation
	Trackers     Trackers
	RequireLabel string
	Notify       string

	CommitTemplate CommitTemplate // empty if the file has none
}

// Strategy is how a task's commits enter the base branch.
type Strategy string

// The strategies.
const (
	Merge  Strategy = "merge"
	Squash Strategy = "squash"
	Rebase Strategy = "rebase"
)
