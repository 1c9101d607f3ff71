package task

import (
	"context"
	"fmt"

	"flow/internal/lock"
	"flow/internal/next"
	"flow/internal/project"
	"flow/internal/redact"
	"flow/ledger"
	sm "flow/statemachine"
	"flow/worktree"
)

// Session is one command's work on one task.
type Session struct {
	ID      ledger.TaskID
	Project *project.Project
	Record  *ledger.Record // the task as of the session's last append or reload
	Caller  sm.Actor
	Locks   lock.Set

	store   *Store
	outcome Outcome
}

// Task returns the task without its history.
func (t *Session) Task() *ledger.Task { return &t.Record.Task }

// Worktree returns the task's worktree, which need not exist.
func (t *Session) Worktree() worktree.Worktree { return t.Project.WorktreeOf(t.Task()) }

// Redactor returns a redactor that knows the task's secrets as they are now.
func (t *Session) Redactor() *redact.Redactor { return t.Project.Redactor(t.Record.Worktree) }

// Next returns the task's next step.
func (t *Session) Next() next.Step { return next.For(t.Project, t.Task()) }

// Decision returns an entry that the caller decides.
func (t *Session) Decision(summary string, detail ledger.Detail) ledger.Entry {
	return ledger.Entry{Actor: t.Caller, Summary: summary, Detail: detail}
}

// DecisionOf returns an entry that another actor, such as the verifier, decides at the caller's request.
func (t *Session) DecisionOf(actor sm.Actor, summary string, detail ledger.Detail) ledger.Entry {
	return ledger.Entry{Actor: actor, By: t.Caller, Summary: summary, Detail: detail}
}

// Append records events. It does so even after Ctrl-C, since what has happened must be written down.
func (t *Session) Append(ctx context.Context, entries ...ledger.Entry) error {
	for _, entry := range entries {
		if err := t.store.condition.Covers(entry.Detail); err != nil {
			return err
		}
	}
	record, err := t.store.Ledger.Append(context.WithoutCancel(ctx), t.ID, entries...)
	if err != nil {
		return t.Explain(err)
	}
	t.Record = record
	t.outcome.Events = append(t.outcome.Events, record.Events[len(record.Events)-len(entries):]...)
	return nil
}

// HasAppended reports whether the session has recorded any event.
func (t *Session) HasAppended() bool { return len(t.outcome.Events) > 0 }

// Reload takes in what other commands have appended.
func (t *Session) Reload() error {
	record, err := t.Project.Load(t.ID)
	if err != nil {
		return err
	}
	t.Record = record
	return nil
}

// ReloadConfig takes in edits of the config, for this session alone.
func (t *Session) ReloadConfig() error {
	fresh, err := t.Project.WithFreshConfig()
	if err != nil {
		return err
	}
	t.Project = fresh
	return nil
}

// Holding runs do under a named lock, which it waits a bounded time for. The task's own lock is Store.WithLock's.
func (t *Session) Holding(ctx context.Context, name lock.Name, do func() error) error {
	release, err := t.Locks.Acquire(ctx, name)
	if err != nil {
		return err
	}
	defer release()
	return do()
}

// GiveConsent lets the commands with this digest run in this clone, although their contract came from another.
func (t *Session) GiveConsent(commands ledger.Digest) error {
	if err := t.store.Ledger.ConsentOf(t.ID).Give(string(commands)); err != nil {
		return fmt.Errorf("keep the consent: %w", err)
	}
	return nil
}

// Remarkf adds a line to what the command will tell its user.
func (t *Session) Remarkf(format string, args ...any) {
	t.outcome.Remarks = append(t.outcome.Remarks, fmt.Sprintf(format, args...))
}

// ShowChecks sets the checks that the command will show its user.
func (t *Session) ShowChecks(checks ...ledger.Check) {
	t.outcome.Checks = checks
	t.outcome.Reused = false
}

// ShowRecordedChecks is ShowChecks for those of an earlier run, where nothing ran.
func (t *Session) ShowRecordedChecks(checks []ledger.Check) {
	t.outcome.Checks = checks
	t.outcome.Reused = true
}
