package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"flow/internal/problem"
	"flow/internal/signers"
	"flow/internal/text"
)

// A write that holds a person's decision has one signature, on its last line, so that a key is touched once for it.
// The signature is of that line less its last member, "sig". Through "prev" it is of the whole log up to there, so it fits
// no other task and no other place. It vouches only for its own line, and for those that "covers" names.

// maxSignings bounds how often a write is signed anew because another came first.
const maxSignings = 5

var errOvertaken = errors.New("the log has grown since the events were drafted")

// appendSigned is Append for entries that hold a decision. The key may wait for a person,
// so it signs without the write lock, and the lines are written only if they still follow the log.
func (l *Ledger) appendSigned(ctx context.Context, id TaskID, list *signers.List, entries []Entry) (*Record, error) {
	for _, entry := range entries {
		if entry.isDecision() && entry.By != "" && !entry.By.IsPerson() {
			return nil, problem.Refused.Errorf("%s: %s is a decision of %s, which %s cannot sign", id, entry.Detail.Event(), entry.Actor, entry.By).
				WithHint("Ask the task's owner to run this command in their own terminal.")
		}
	}
	for range maxSignings {
		draft, lines, err := l.draft(ctx, id, entries)
		if err != nil {
			return nil, err
		}
		first := len(draft.Events) - len(entries)
		last := draft.Events[len(draft.Events)-1]
		last.Covers, err = l.linesToCover(ctx, list, draft, first)
		if err != nil {
			return nil, err
		}
		signed, err := last.signedLine(ctx, list)
		if err != nil {
			return nil, err
		}
		lines = append(lines[:len(lines)-len(lastLine(lines))-1], signed...)
		record, err := l.appendTo(ctx, id, l.Load, func(_ *Ledger, record *Record) ([]byte, error) {
			if record.head != draft.Events[first].Prev {
				return nil, errOvertaken
			}
			for line := range bytes.Lines(lines) {
				if err := record.replay(line); err != nil {
					return nil, err
				}
			}
			return lines, nil
		})
		if !errors.Is(err, errOvertaken) {
			return record, err
		}
	}
	return nil, problem.CannotRun.Errorf("%s: another command wrote to its log during each of %d tries to sign", id, maxSignings).
		WithHint("Nothing was recorded. Run the command again when the task is quiet.")
}

// draft returns the record as it would be with the entries, and their lines. It adds nothing to the log.
func (l *Ledger) draft(ctx context.Context, id TaskID, entries []Entry) (*Record, []byte, error) {
	unlock, err := l.lockWrites(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer unlock()
	record, err := l.Load(id)
	if err != nil {
		return nil, nil, err
	}
	if err := l.MatchTrace(ctx, id); err != nil {
		return nil, nil, err
	}
	lines, err := l.knowing(record.Worktree).extend(record, entries)
	return record, lines, err
}

// linesToCover returns the earlier decisions that a draft's signature is to vouch for: those of the same write, which begins at
// the index first, and those that this clone has witnessed or, for Vouched, all that are in doubt. It tells the signer of the old ones.
func (l *Ledger) linesToCover(ctx context.Context, list *signers.List, draft *Record, first int) ([]int, error) {
	found, err := draft.CheckSignatures(ctx, list)
	if err != nil {
		return nil, err
	}
	_, coversAll := draft.Events[len(draft.Events)-1].Detail.(Vouched)
	if coversAll && found.BlindReview != nil {
		found.Doubts = append(found.Doubts, *found.BlindReview)
	}
	var lines []int
	for _, doubt := range found.Doubts {
		switch {
		case doubt.Line == len(draft.Events):
		case doubt.Line > first:
			lines = append(lines, doubt.Line)
		case doubt.Witnessed || coversAll:
			l.options.Warn(fmt.Sprintf("%s: your signature vouches for line %d of its log: %s", draft.ID, doubt.Line, doubt.Decision))
			lines = append(lines, doubt.Line)
		}
	}
	return lines, nil
}

// signedLine signs the event with the user's key, and returns its line.
func (e Event) signedLine(ctx context.Context, list *signers.List) ([]byte, error) {
	message, err := e.line()
	if err != nil {
		return nil, err
	}
	e.Signature, _, err = list.Sign(ctx, message)
	if err != nil {
		return nil, err
	}
	return e.line()
}

func (e *Event) signed() signers.Signed {
	return signers.Signed{Message: e.message, Signature: e.Signature}
}

// messageOf returns the bytes that a line's signature must be of. Unless that is the line's last member,
// they are the whole line, which no signature within it can be of.
func messageOf(line []byte, signature string) []byte {
	quoted, _ := text.JSON(signature, "") // any string can be written
	member := slices.Concat([]byte(`,"sig":`), bytes.TrimSpace(quoted), []byte("}\n"))
	if before, found := bytes.CutSuffix(line, member); found {
		return slices.Concat(before, []byte("}\n"))
	}
	return line
}
