// Package review gives verified work its second verdict: a person's, or that of
// the blind reviewer, a model that sees the terms, the diff and the checks and nothing else.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"flow/internal/git"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// ByHand records a person's verdict on the tree that passed the gates.
// It overrules an earlier verdict on that tree that says the opposite.
func ByHand(ctx context.Context, s *task.Store, id ledger.TaskID, pass bool, reason string) (task.Outcome, error) {
	if !pass || reason != "" {
		if err := task.RequireWords(reason, "--reason"); err != nil {
			return task.Outcome{}, err
		}
	}
	return s.WithLock(ctx, id, func(t *task.Session) error { return ByHandInSession(ctx, t, pass, reason) })
}

// ByHandInSession is ByHand for a caller that holds the task's lock.
func ByHandInSession(ctx context.Context, t *task.Session, pass bool, reason string) error {
	if pass && t.Record.MayReinstatePass(t.Caller) {
		if err := reinstatePass(ctx, t, reason); err != nil {
			return err
		}
	}
	if err := t.May(detailOf(pass, ledger.ReviewVerdict{}).Event()); err != nil {
		return err
	}
	reviewed, err := verify.VerifiedWork(ctx, t)
	if err != nil {
		return err
	}
	entry := personsVerdict(t, pass, reviewed.Binding, reason)
	if err := t.Record.Allows(entry); err != nil {
		return explainRefusal(t, err)
	}
	if pass {
		if len(t.Record.Objections) > 0 {
			t.Remarkf("This pass settles what was objected: %s", next.Objections(t.Task()))
		}
		return t.Append(ctx, entry)
	}
	failed := problem.Failed.Errorf("%s: the review failed: %s", t.ID, text.Shorten(text.Line(reason), 200)).
		WithHint("The task is back in developing, with the reason in `flow next %s`. It stays open until a review finds it met.", t.ID)
	return t.RecordFailure(ctx, entry, failed)
}

func detailOf(pass bool, verdict ledger.ReviewVerdict) ledger.Detail {
	if pass {
		return ledger.ReviewPassed{ReviewVerdict: verdict}
	}
	return ledger.ReviewFailed{ReviewVerdict: verdict}
}

// personsVerdict returns the caller's verdict on a tree, which names the one that it overrules.
func personsVerdict(t *task.Session, pass bool, binding ledger.Binding, reason string) ledger.Entry {
	verdict := ledger.ReviewVerdict{Binding: binding, Reason: reason}
	summary := cmp.Or(reason, "tree "+git.Hash(binding.Tree).Short())
	if earlier := t.Record.History.LastReview(binding); earlier != nil && earlier.Name != detailOf(pass, verdict).Event() {
		verdict.Overrules = earlier.ID
		summary = fmt.Sprintf("overrules %s: %s", earlier.Actor, summary)
	}
	if pass {
		return t.Decision(summary, ledger.ReviewPassed{ReviewVerdict: verdict})
	}
	return t.Decision(summary, ledger.ReviewFailed{ReviewVerdict: verdict, Objection: t.Record.NextObjectionID()})
}

// reinstatePass takes work that a review sent back to verifying again, if the gates' pass still holds for it.
func reinstatePass(ctx context.Context, t *task.Session, reason string) error {
	frozen, err := terms.FrozenOrSendBack(ctx, t)
	if err != nil {
		return err
	}
	change, err := verify.CurrentChange(ctx, t, frozen)
	if err != nil {
		return err
	}
	if earlier := t.Record.History.LastReview(change.Binding); earlier == nil || earlier.Name != sm.ReviewFailed {
		return nil
	}
	// The task is moved only if the rules will then take the caller's pass.
	move := t.Record.MoveOf(personsVerdict(t, true, change.Binding, reason))
	if err := (sm.Status{State: sm.Verifying}).May(move); err != nil {
		return explainRefusal(t, err)
	}
	_, err = verify.ReusePass(ctx, t, change)
	return err
}

// explainRefusal is Session.Explain, with words for the refusals that only a review meets.
func explainRefusal(t *task.Session, err error) error {
	refusal, ok := errors.AsType[*sm.Refusal](err)
	if !ok {
		return err
	}
	earlier, overrule := refusal.Move.Review, next.ReviewCommand(t.ID, "--pass --reason REASON")
	switch refusal.Reason {
	case sm.NeedsReason:
		return problem.BadInput.Errorf("%s: %s failed this tree, and to overrule that takes a reason", t.ID, earlier.EarlierBy).
			WithHint("Run: %s", overrule)
	case sm.AlreadyReviewed:
		verdict := ledger.Failed
		if earlier.Earlier == sm.ReviewPassed {
			verdict = ledger.Passed
		}
		return problem.Refused.Errorf("%s: %s has %s tree %s already, and a tree is reviewed once",
			t.ID, earlier.EarlierBy, verdict, git.Hash(t.Record.Verdict.Tree).Short(),
		).WithHint("Change the work and verify it again, or have a person decide: %s", overrule)
	case sm.InsideFlow: // the reviewer would be found on its PATH
		return problem.Refused.Errorf("%s: what flow has started cannot start the reviewer", t.ID).
			WithHint("End your turn; flow has the work reviewed afterwards.")
	}
	return t.Explain(err)
}
