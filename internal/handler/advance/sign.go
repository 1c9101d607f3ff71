package advance

import (
	"context"

	"flow/internal/problem"
	"flow/internal/signers"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Sign records a signer's word for each of a task's decisions that none of today's signers stands behind.
func Sign(ctx context.Context, s *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return s.DespiteDoubts().WithLock(ctx, id, func(t *task.Session) error {
		if err := t.May(sm.Vouched); err != nil {
			return err
		}
		list, err := t.Project.Signers(ctx)
		if err != nil {
			return err
		}
		if list == nil {
			return problem.Refused.Errorf("the base has no %s, so no decision is signed", signers.File).
				WithHint("To have them signed, commit that file to the base, with a line `NAME PUBLIC-KEY` for each signer.")
		}
		found, err := t.Project.Signatures(ctx, t.Record)
		if err != nil {
			return err
		}
		if found.ContractLacksSigner && len(found.Doubts) == 0 {
			return problem.Refused.Errorf("%s has no decision that lacks a signer, but its contract does", id).
				WithHint("Read the spec and the contract, and run: flow approve %s", id)
		}
		if len(found.Doubts) == 0 {
			t.Remarkf("A signer stands behind each decision of %s already.", id)
			return nil
		}
		return t.Append(ctx, t.Decision(text.Count(len(found.Doubts), "earlier decision"), ledger.Vouched{}))
	})
}
