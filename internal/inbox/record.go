package inbox

import (
	"cmp"
	"context"

	"flow/internal/handler/advance"
	"flow/internal/handler/review"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// withoutWords is the reason on record where a person gave none.
const withoutWords = "accepted as shown in flow inbox"

// withID makes a useCase of a command that takes a task and some words.
func withID(command func(context.Context, *task.Store, ledger.TaskID, string) (task.Outcome, error)) useCase {
	return func(ctx context.Context, s *task.Store, page *Page, words string) (task.Outcome, error) {
		return command(ctx, s, page.Task, cmp.Or(words, withoutWords))
	}
}

func recordApproval(ctx context.Context, s *task.Store, page *Page, _ string) (task.Outcome, error) {
	if page.Requirement != nil {
		return advance.Approve(ctx, s, page.Task, []string{string(page.Requirement.ID)})
	}
	return advance.Approve(ctx, s, page.Task, nil)
}

func recordWaivers(ctx context.Context, s *task.Store, page *Page, words string) (task.Outcome, error) {
	var fingerprints []string
	for _, finding := range page.Findings {
		fingerprints = append(fingerprints, finding.Fingerprint)
	}
	return verify.Waive(ctx, s, page.Task, fingerprints, cmp.Or(words, withoutWords))
}

func recordAttestation(ctx context.Context, s *task.Store, page *Page, words string) (task.Outcome, error) {
	return verify.Attest(ctx, s, page.Task, string(page.Requirement.ID), cmp.Or(words, withoutWords))
}

func recordReview(passes bool) useCase {
	return func(ctx context.Context, s *task.Store, page *Page, words string) (task.Outcome, error) {
		return review.ByHand(ctx, s, page.Task, passes, words)
	}
}

func recordUpdate(ctx context.Context, s *task.Store, page *Page, _ string) (task.Outcome, error) {
	return advance.Update(ctx, s, page.Task)
}

// recordRevision drafts the contract for the edited spec, with the checks that were shown, and approves that.
func recordRevision(ctx context.Context, s *task.Store, page *Page, _ string) (task.Outcome, error) {
	outcome, err := s.WithLock(ctx, page.Task, func(t *task.Session) error {
		if err := t.RequireKey(ctx); err != nil {
			return err
		}
		return terms.Redraft(ctx, t, terms.Amendment{Keep: page.Outdated})
	})
	if err != nil {
		return outcome, err
	}
	return advance.Approve(ctx, s.Provided(onlyCovered{asShown{page}}), page.Task, nil)
}

// returnRevised takes a task with edited terms back to specified, from where its spec can be sent back.
func returnRevised(ctx context.Context, s *task.Store, page *Page, words string) (task.Outcome, error) {
	outcome, err := s.WithLock(ctx, page.Task, func(t *task.Session) (err error) {
		if t.Record.State != sm.Specified {
			_, err = terms.FrozenOrSendBack(ctx, t)
		}
		if t.Record.State == sm.Specified { // the refusal only says so
			return nil
		}
		return err
	})
	if err != nil {
		return outcome, err
	}
	return advance.Answer(ctx, s.Provided(onlyCovered{asShown{page}}), page.Task, words)
}
