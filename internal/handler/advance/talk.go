package advance

import (
	"context"

	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// Ask puts a question to a person. The task goes no further until it is answered.
func Ask(ctx context.Context, s *task.Store, id ledger.TaskID, question string) (task.Outcome, error) {
	if err := task.RequireWords(question, "the question"); err != nil {
		return task.Outcome{}, err
	}
	return s.WithLock(ctx, id, func(t *task.Session) error { return t.Ask(ctx, t.Caller, question) })
}

// Answer records a person's reply for the next brief. It answers the open questions. Without any, it sends
// a spec that is not frozen back to be rewritten, or hands work that waits for a person back to its author.
func Answer(ctx context.Context, s *task.Store, id ledger.TaskID, reply string) (task.Outcome, error) {
	if err := task.RequireWords(reply, "the answer"); err != nil {
		return task.Outcome{}, err
	}
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := t.May(sm.Answered); err != nil {
			return err
		}
		detail, err := replyTo(t, reply)
		if err != nil {
			return err
		}
		if err := t.Append(ctx, t.Decision(reply, detail)); err != nil {
			return err
		}
		if t.Project.Config.Agents.Developer != nil && !t.Next().Person {
			t.Remarkf("To have an agent go on with it: flow run %s", id)
		}
		return nil
	})
}

// replyTo returns what a reply amounts to, where the task stands now.
func replyTo(t *task.Session, reply string) (ledger.Detail, error) {
	switch record := t.Record; {
	case record.IsAsking():
		return ledger.Answered{Text: reply}, nil
	case record.Blocked:
		return nil, t.Refusef("%s has no open question, and is blocked", t.ID)
	case record.State == sm.Specified:
		return ledger.SpecReturned{Reason: reply}, nil
	case awaitsDecision(record):
		return ledger.Answered{Text: reply}, nil
	}
	return nil, t.Refusef("%s has no open question", t.ID).
		WithHint("To leave word for its next brief: flow note %s TEXT", t.ID)
}

// awaitsDecision reports whether the gates' last run, or the review, left something that a person can decide.
func awaitsDecision(record *ledger.Record) bool {
	if record.State != sm.Developing || record.Setback == nil {
		return false
	}
	event := record.Setback.Event
	return event == sm.VerifyWaiting || event == sm.ReviewFailed || len(record.History.OpenFindings()) > 0
}
