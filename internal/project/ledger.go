package project

import (
	"context"
	"errors"
	"slices"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/text"
	"flow/ledger"
)

// LedgerReader is the part of a ledger that changes no record.
type LedgerReader interface {
	IDs() ([]ledger.TaskID, error)
	Load(id ledger.TaskID) (*ledger.Record, error)
	Task(id ledger.TaskID) (*ledger.Task, error)
	Rows(ctx context.Context) ([]ledger.Row, []ledger.DamageError, error)
	List(ctx context.Context) (ledger.Listing, error)
	Lost(ctx context.Context) ([]ledger.TaskID, error)
	LoadLost(ctx context.Context) ([]*ledger.Record, error)
	MatchTrace(ctx context.Context, id ledger.TaskID) error
	Audit(ctx context.Context, scope ledger.AuditScope) (*ledger.Audit, error)
}

// ConsentReader tells which commands of a contract from another clone may run here.
type ConsentReader interface {
	Given() (commands string, needed bool, err error)
	MayBeNeeded() bool
}

// ConsentOf returns what a person here has allowed a task's contract to run.
func (p *Project) ConsentOf(id ledger.TaskID) ConsentReader { return p.consentOf(id) }

// LedgerOptions returns the options that the project's ledger is opened with.
func (p *Project) LedgerOptions() ledger.Options {
	world := p.World
	return ledger.Options{
		Prefixes: p.DeclaredPrefixes(), Now: world.Now, Entropy: world.Entropy, Warn: world.Warn, Disk: world.Disk,
		Redactor: p.Redactor, IsTemplate: contract.IsTemplate, Signers: p.Signers,
	}
}

// TaskID checks the id that a user gave. An empty one means the task of the current worktree.
func (p *Project) TaskID(given string) (ledger.TaskID, error) {
	if given == "" {
		if id := p.TaskHere(); id != "" {
			return id, nil
		}
		return "", problem.BadInput.Errorf("no task id was given, and this is no task's worktree").
			WithHint("Give the id; `flow board` lists the tasks.")
	}
	id, err := ledger.ParseTaskID(given)
	if err != nil {
		return "", problem.BadInput.Errorf("%w", err)
	}
	return id, nil
}

// HasTask reports whether a word is the id of a task.
func (p *Project) HasTask(word string) bool {
	task, _ := p.Ledger.Task(ledger.TaskID(word))
	return task != nil
}

// Load replays a task's log. For a damaged one it returns the sound part beside the error.
func (p *Project) Load(id ledger.TaskID) (*ledger.Record, error) {
	record, err := p.Ledger.Load(id)
	if errors.Is(err, ledger.ErrNoTask) {
		return nil, p.ExplainUnknown(id)
	}
	return record, err
}

// LoadTask is Load without the history, which is quicker for a long log.
func (p *Project) LoadTask(id ledger.TaskID) (*ledger.Task, error) {
	task, err := p.Ledger.Task(id)
	if errors.Is(err, ledger.ErrNoTask) {
		return nil, p.ExplainUnknown(id)
	}
	return task, err
}

// LoadAll replays every log. A damaged one counts as far as it is sound, and is also among the damage.
func (p *Project) LoadAll() (records []*ledger.Record, damage []error, err error) {
	ids, err := p.Ledger.IDs()
	if err != nil {
		return nil, nil, err
	}
	for _, id := range ids {
		record, err := p.Ledger.Load(id)
		if record != nil {
			records = append(records, record)
		}
		if err != nil {
			damage = append(damage, err)
		}
	}
	return records, damage, nil
}

// Rows lists the tasks from the index. A ledger that was wiped is an error, so that it does not pass for an empty one.
func (p *Project) Rows(ctx context.Context) ([]ledger.Row, []ledger.DamageError, error) {
	rows, damaged, err := p.Ledger.Rows(ctx)
	if err != nil {
		return nil, nil, err
	}
	if len(rows) == 0 {
		if lost := explainLost(p.Ledger, ""); lost != nil {
			return nil, nil, lost
		}
	}
	return rows, damaged, nil
}

// ExplainUnknown returns the error for an id that the ledger has no task of.
func (p *Project) ExplainUnknown(id ledger.TaskID) error {
	if lost := explainLost(p.Ledger, id); lost != nil {
		return lost
	}
	ids, err := p.Ledger.IDs()
	if err != nil {
		return err
	}
	unknown := problem.BadInput.Errorf("there is no task %s", id)
	if nearest, plausible := text.Nearest(string(id), ids); plausible {
		return unknown.WithHint("Did you mean %s?", nearest)
	}
	return unknown.WithHint("`flow board` lists the tasks, and `flow ingest %s --title TITLE` adds this one.", id)
}

// explainLost returns the error for a task that only the git trace has, or nil. An empty id stands for any task.
func explainLost(records LedgerReader, id ledger.TaskID) *problem.Error {
	lost, _ := records.Lost(context.Background()) // this only improves on another answer
	switch {
	case id == "" && len(lost) > 0:
		return problem.CannotRun.Errorf("the ledger lacks %s that git has a trace of", text.Count(len(lost), "task")).
			WithHint(ledger.RepairHint)
	case slices.Contains(lost, id):
		return problem.CannotRun.Errorf("the folder of %s is gone, but git has its trace", id).WithHint(ledger.RepairHint)
	}
	return nil
}
