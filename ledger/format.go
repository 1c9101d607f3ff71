package ledger

import (
	"encoding/json"
	"time"

	"flow/internal/text"
	sm "flow/statemachine"
)

// formatVersion is the newest format of events, task.json and index.json that this package reads.
const formatVersion = 1

// storedEvent is an Event as its line spells it.
type storedEvent struct {
	Version int        `json:"v"`
	ID      string     `json:"id"`
	Time    time.Time  `json:"ts"`
	Task    TaskID     `json:"task"`
	Actor   sm.Actor   `json:"actor"`
	By      sm.Actor   `json:"by,omitempty"`
	State   sm.State   `json:"state"`
	Name    sm.Event   `json:"event"`
	Summary string     `json:"summary"`
	Data    storedData `json:"data"`
	Prev    Digest     `json:"prev"`

	Covers    []int  `json:"covers,omitempty"`
	Signature string `json:"sig,omitempty"` // comes last: see messageOf
}

// storedData has the keys that all kinds of event share on disk, in the order in which they are written.
// A field of a Detail goes to the one of its name, or to the one that its tag `stored` names.
type storedData struct {
	Title       string       `json:"title,omitempty"`
	Origin      *Origin      `json:"origin,omitempty"`
	Order       *Order       `json:"order,omitempty"`
	Type        TaskType     `json:"type,omitempty"`
	Complexity  Complexity   `json:"complexity,omitempty"`
	Text        string       `json:"text,omitempty"`
	Reason      string       `json:"reason,omitempty"`
	Missing     []string     `json:"missing,omitempty"`
	Requirement string       `json:"requirement,omitempty"`
	Rule        string       `json:"rule,omitempty"`
	Finding     *Finding     `json:"finding,omitempty"`
	Approvals   []Approval   `json:"approvals,omitempty"`
	Freeze      *Freeze      `json:"freeze,omitempty"`
	Workspace   *Workspace   `json:"workspace,omitempty"`
	Clone       CloneID      `json:"clone,omitempty"`
	Binding     *Binding     `json:"binding,omitempty"`
	Base        string       `json:"base,omitempty"`
	Checks      []Check      `json:"checks,omitempty"`
	Files       []string     `json:"files,omitempty"`
	Agent       *AgentRun    `json:"agent,omitempty"`
	Checkpoints *Checkpoints `json:"checkpoints,omitempty"`
	Review      *Review      `json:"review,omitempty"`
	Objection   string       `json:"objection,omitempty"`
	Refers      string       `json:"refers,omitempty"`
	MaxAttempts int          `json:"max_attempts,omitempty"`
	Commit      string       `json:"commit,omitempty"`
	Resolution  Resolution   `json:"resolution,omitempty"`
	SavedRef    string       `json:"saved_ref,omitempty"`
	Evidence    []Evidence   `json:"evidence,omitempty"`
}

// event returns the typed form. Its Detail is nil if the name is unknown.
func (s *storedEvent) event() Event {
	return Event{
		Version: s.Version, ID: s.ID, Time: s.Time, Task: s.Task, Actor: s.Actor, By: s.By, State: s.State,
		Name: s.Name, Summary: s.Summary, Detail: s.Data.detail(s.Name), Prev: s.Prev, Covers: s.Covers, Signature: s.Signature,
	}
}

// line returns the event as it is in the log, with its newline.
func (e *Event) line() ([]byte, error) {
	data, err := storedDataOf(e.Detail)
	if err != nil {
		return nil, err
	}
	return text.JSON(&storedEvent{
		Version: e.Version, ID: e.ID, Time: e.Time, Task: e.Task, Actor: e.Actor, By: e.By, State: e.State,
		Name: e.Name, Summary: e.Summary, Data: data, Prev: e.Prev, Covers: e.Covers, Signature: e.Signature,
	}, "")
}

// MarshalJSON writes the event as in the log.
func (e Event) MarshalJSON() ([]byte, error) { return e.line() }

// UnmarshalJSON reads a line of a log. It checks no rule.
func (e *Event) UnmarshalJSON(line []byte) error {
	var stored storedEvent
	err := json.Unmarshal(line, &stored)
	*e = stored.event()
	return err
}
