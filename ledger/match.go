package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"

	"flow/internal/git"
)

// MatchTrace returns a *DamageError if a log does not extend what was last
// traced, or has a decision added by hand. Its hash chain cannot show either. As a rule it starts no process.
func (l *Ledger) MatchTrace(ctx context.Context, id TaskID) error {
	_, err := l.matchTrace(ctx, id)
	return err
}

// matchTrace also returns any notes that were added by hand.
func (l *Ledger) matchTrace(ctx context.Context, id TaskID) (notes insertion, err error) {
	end, err := l.lastPart(id) // the chain binds the earlier parts to it
	if err != nil {
		return notes, err
	}
	tip, same, err := l.repo.Peek(ctx, traceRef(id), eventsFile, wholeLines(end))
	if err != nil {
		return notes, err
	}
	if same {
		return notes, nil
	}
	var traced []byte
	if tip == "" {
		err = l.matchDerived(id)
	} else {
		traced, err = l.lastTraced(ctx, tip)
	}
	if _, unreadable := errors.AsType[*git.ContentError](err); unreadable {
		return notes, &DamageError{Task: id, File: string(traceRef(id)), Line: 1, Cause: "the trace cannot be read: " + err.Error()}
	} else if err != nil {
		return notes, err
	}
	file := l.path(id, eventsFile)
	log, err := os.ReadFile(file) // after the trace and before the register, since a writer may come between
	if err != nil {
		return notes, err
	}
	if line, cause := departure(traced, log); line > 0 {
		return notes, &DamageError{Task: id, File: file, Line: line, Cause: cause}
	}
	added := l.register(id).addedByHand(traced, log)
	return added, l.refuseDecisions(id, added)
}

// looksAltered is a first look, without git, at a log that replays: does it end where flow last left it?
func (l *Ledger) looksAltered(record *Record) bool {
	known := l.register(record.ID)
	return l.lastDerived(record.ID) != record.LastEvent || len(known) > 0 && !known.has(record.head)
}

func (l *Ledger) lastPart(id TaskID) ([]byte, error) {
	log, err := l.openLog(id)
	if err != nil {
		return nil, err
	}
	defer log.close()
	return log.from(slices.Max(partStarts(log.SectionReader)))
}

// matchDerived is for a task without a trace. Its last witness is task.json, which never leads the log.
func (l *Ledger) matchDerived(id TaskID) error {
	last := l.lastDerived(id) // first, since a writer may come between
	file := l.path(id, eventsFile)
	log, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if bytes.Contains(wholeLines(log), []byte(last)) {
		return nil
	}
	return &DamageError{
		Task: id, File: file, Line: bytes.Count(log, []byte("\n")) + 1,
		Cause: "the trace is gone, and the log lacks the event that task.json ends in; `flow sync` brings it back if a remote has it",
	}
}

// lastDerived returns the id of the event that task.json ends in, or "" if that cannot be read.
func (l *Ledger) lastDerived(id TaskID) string {
	var task Task
	stored, _ := os.ReadFile(l.path(id, taskFile))
	_ = json.Unmarshal(stored, &task)
	return task.LastEvent
}

func (l *Ledger) lastTraced(ctx context.Context, tip git.Hash) ([]byte, error) {
	objects, err := l.repo.OpenObjects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	tree, _, err := objects.Commit(tip)
	if err != nil {
		return nil, err
	}
	return tracedLog(objects, tree, map[git.Hash][]byte{})
}
