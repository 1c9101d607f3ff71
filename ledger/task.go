package ledger

import (
	"path/filepath"
	"time"

	"flow/internal/clone"
	"flow/statemachine"
)

// The files of a task, from its folder.
const (
	SpecFile     = "spec/spec.md"
	DesignFile   = "spec/design.md"
	PlanFile     = "spec/tasks.md"
	ContractFile = "contract.json"
	TicketFile   = "artifacts/ticket.md"
	CommentFile  = "comment.md"
	ProgressFile = "progress.md"
	eventsFile   = "events.jsonl"
	taskFile     = "task.json"
	artifactsDir = "artifacts"
)

// Task is the sum of a task's events, and the content of task.json.
type Task struct {
	Version int    `json:"version"`
	ID      TaskID `json:"id"`
	Title   string `json:"title"`
	statemachine.Status
	Resolution Resolution `json:"resolution,omitempty"`
	Type       TaskType   `json:"type,omitempty"`
	Complexity Complexity `json:"complexity,omitempty"`
	Origin     Origin     `json:"origin,omitzero"`
	Order
	Gates        []Gate        `json:"gates"`
	Requirements []Requirement `json:"requirements"`
	Dir          string        `json:"dir"`
	Workspace                  // of this clone
	Elsewhere    bool          `json:"elsewhere,omitempty"` // another clone was the last to take it up
	SpecSHA      Digest        `json:"spec_sha,omitempty"`
	ContractSHA  Digest        `json:"contract_sha,omitempty"`
	Developed    bool          `json:"developed"`         // it has been in developing at some time
	Verdict      *Binding      `json:"verdict,omitempty"` // what the gates passed, while that pass stands
	Commit       string        `json:"commit,omitempty"`
	PullRequest  string        `json:"pull_request,omitempty"` // the address of one that was opened for this verdict
	SavedRef     string        `json:"saved_ref,omitempty"`    // holds what was uncommitted when it was abandoned
	Setback      *Setback      `json:"setback,omitempty"`
	Questions    []Question    `json:"questions,omitempty"`  // those that are open, oldest first
	Objections   []Objection   `json:"objections,omitempty"` // likewise

	Created   time.Time          `json:"created"`
	Updated   time.Time          `json:"updated"`
	LastActor statemachine.Actor `json:"last_actor"`
	LastEvent string             `json:"last_event"` // the id of the last event that is included
}

// Gate is a gate's part in the standing verdict.
type Gate struct {
	Name     string `json:"name"`
	Passes   bool   `json:"passes"`
	NotShown bool   `json:"not_shown,omitempty"` // it neither passed nor failed
}

// Requirement is a requirement's part in the standing verdict.
type Requirement struct {
	ID        string `json:"id"`
	Statement string `json:"statement"`
	Kind      string `json:"kind"`
	Passes    bool   `json:"passes"`
	Red       Cause  `json:"red,omitempty"`       // why its check failed on the base, at the freeze
	HeldBack  bool   `json:"held_back,omitempty"` // its check is kept from the author
	NotShown  bool   `json:"not_shown,omitempty"` // its check neither passed nor failed
	OldCheck  bool   `json:"old_check,omitempty"` // it was changed after its check was written
}

// The kinds of requirement that bear on who may freeze a contract.
const (
	newRequirement    = "new"
	manualRequirement = "manual"
)

// Setback is the latest thing that went against a task and is not yet overcome.
type Setback struct {
	Event    statemachine.Event `json:"event"`
	Summary  string             `json:"summary"`
	Reason   string             `json:"reason,omitempty"`
	Check    *Check             `json:"check,omitempty"`
	Answered bool               `json:"answered,omitempty"` // a person has given what the run waited for
	Report   string             `json:"report,omitempty"`   // the blocked report, from the task's folder
}

// AwaitedFinding returns the first finding that the run waits for a person to waive, or nil.
func (s *Setback) AwaitedFinding() *Finding {
	if s.Event != statemachine.VerifyWaiting || s.Check == nil {
		return nil
	}
	if awaited := Unexcused(*s.Check); len(awaited) > 0 {
		return &awaited[0]
	}
	return nil
}

// HoldsSlot reports whether the task takes one of this clone's slots. One that is under way elsewhere takes that clone's.
func (t *Task) HoldsSlot() bool { return t.Status.HoldsSlot() && !t.Elsewhere }

// Path returns the full path of a file in the task's folder.
func (t *Task) Path(name string) string { return filepath.Join(t.Dir, filepath.FromSlash(name)) }

// Record is a task with all of its events, and what else they tell.
// Take it from a Ledger: one that is built around a Task has an empty History.
type Record struct {
	Task
	History History
	Events  []Event

	home clone.Home
	head Digest // of the last whole line
	size int64  // of the whole lines
	torn []byte // what follows them
}
