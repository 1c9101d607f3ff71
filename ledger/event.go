package ledger

import (
	"time"

	"flow/statemachine"
)

// Event is one line of a task's log. In JSON it is that line.
type Event struct {
	Version int
	ID      string // a ULID; the order of events is their order in the file
	Time    time.Time
	Task    TaskID
	Actor   statemachine.Actor // who decided
	By      statemachine.Actor // who asked, where that is someone else
	State   statemachine.State // after the event
	Name    statemachine.Event // the one that Detail names
	Summary string
	Detail  Detail
	Prev    Digest // of the line before, less its newline; empty on the first

	Covers    []int  // the numbers of the earlier lines that the signature vouches for too
	Signature string // in OpenSSH's armored form; empty on most lines

	foreign bool
	message []byte // what the signature must be of
}

// Entry is the part of an event that its author supplies.
type Entry struct {
	Actor   statemachine.Actor
	By      statemachine.Actor
	Summary string
	Detail  Detail
}

// TaskType is the kind of work, set at triage.
type TaskType string

// TaskTypes returns the types that triage accepts.
func TaskTypes() []TaskType {
	return []TaskType{"feature", "bug", "chore", "refactor", "docs", "test", "perf", "security", "spike"}
}

// Complexity is the size of the work, set at triage.
type Complexity string

// Complexities returns the sizes that triage accepts.
func Complexities() []Complexity { return []Complexity{"small", "medium", "large"} }

// Resolution says what became of a closed task's work.
type Resolution string

// The resolutions.
const (
	Merged    Resolution = "merged"
	Unmerged  Resolution = "unmerged"
	Abandoned Resolution = "abandoned"
)

// Freeze is what a task is held to from the moment that it is contracted.
type Freeze struct {
	Spec         Digest        `json:"spec_sha"`
	Contract     Digest        `json:"contract_sha"`
	Gates        []string      `json:"gates"`
	Requirements []Requirement `json:"requirements"`
	CheckFiles   []Evidence    `json:"check_files,omitempty"` // each under checks/, and HeldFolder as a whole
}

// Workspace is where a task's work is done.
type Workspace struct {
	Worktree       string         `json:"worktree"`
	Branch         string         `json:"branch"`
	Ports          map[string]int `json:"ports"`
	ComposeProject string         `json:"compose_project"`
}

// Binding is what a verdict is about. It counts only while all three hold.
type Binding struct {
	Tree     string `json:"tree"`
	Contract Digest `json:"contract_sha"`
	Config   Digest `json:"config_sha"`
}

// SameWork reports whether two bindings are about one tree and one contract, whatever the gates' config.
func (b Binding) SameWork(other Binding) bool {
	return b.Tree == other.Tree && b.Contract == other.Contract
}

// Evidence is a file in the task's folder that an event vouches for.
type Evidence struct {
	Path   string `json:"path"` // from the task's folder, with slashes
	SHA256 Digest `json:"sha256"`
}

// Digest is a SHA-256 in hex.
type Digest string
