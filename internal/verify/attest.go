package verify

import (
	"context"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
	sm "flow/statemachine"
)

// Attest records a person's word that a manual requirement holds for today's tree.
func Attest(ctx context.Context, s *task.Store, id ledger.TaskID, requirement, evidence string) (task.Outcome, error) {
	if err := task.RequireWords(evidence, "--evidence"); err != nil {
		return task.Outcome{}, err
	}
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := t.May(sm.RequirementAttested); err != nil {
			return err
		}
		frozen, err := terms.FrozenOrSendBack(ctx, t)
		if err != nil {
			return err
		}
		check, err := frozen.CheckNamed(id, requirement)
		if err != nil {
			return err
		}
		if check.Kind != contract.KindManual {
			return problem.Refused.Errorf("%s of %s has a command, and only that can prove it", check.ID, id).
				WithHint("Run: flow verify %s", id)
		}
		work, err := currentWork(ctx, t, frozen)
		if err != nil {
			return err
		}
		attested := ledger.RequirementAttested{Requirement: string(check.ID), Text: evidence, Binding: work.Binding}
		return t.Append(ctx, t.Decision(attested.Requirement+": "+evidence, attested))
	})
}
