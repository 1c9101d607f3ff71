package advance

import (
	"context"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Approve records a person's consent: to a command with side effects, or to a
// requirement being manual. With no requirement named it covers all of those
// and, before the freeze or until a signer has, the spec and the contract as they stand.
// It then also lets the commands of a contract from another clone run in this one.
func Approve(ctx context.Context, s *task.Store, id ledger.TaskID, requirements []string) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := t.May(sm.Approved); err != nil {
			return err
		}
		if len(requirements) == 0 {
			return approveAll(ctx, t)
		}
		return approveNamed(ctx, t, requirements)
	})
}

func approveAll(ctx context.Context, t *task.Session) error {
	var given approvals
	current, termsErr := currentTerms(ctx, t)
	if termsErr == nil {
		if err := given.addAll(ctx, t, current); err != nil {
			return err
		}
	}
	if len(given.approvals) > 0 { // first, since it is refused without a key
		if err := given.record(ctx, t); err != nil {
			return err
		}
	}
	// Consent is given even to terms that have drifted or do not fit, since those can be mended and then run.
	consented, err := terms.GiveConsent(t)
	switch {
	case err != nil:
		return err
	case termsErr != nil, consented, len(given.approvals) > 0:
		return termsErr
	}
	return problem.Refused.Errorf("%s has nothing to approve", t.ID).
		WithHint("Its contract is frozen, and no check in it has side effects.")
}

// addAll adds the checks that take an approval, and the terms as a whole if they are yet to be frozen or lack a signer.
func (a *approvals) addAll(ctx context.Context, t *task.Session, current terms.Terms) error {
	frozen := t.Record.ContractSHA != ""
	subject := "the spec and the contract"
	if count := len(terms.InFolders(current.Files)); count > 0 {
		subject += ", with " + text.Count(count, "check file")
	}
	if frozen {
		signatures, err := t.Project.Signatures(ctx, t.Record)
		if err != nil {
			return err
		}
		if signatures.ContractLacksSigner {
			a.add(subject, ledger.Approval{SHA256: t.Record.ContractSHA})
		}
	} else {
		whole, err := current.Freeze()
		if err != nil {
			return err
		}
		a.add(subject, ledger.Approval{SHA256: whole.Contract})
	}
	for _, check := range current.Contract.Requirements {
		if check.SideEffects || check.Kind == contract.KindManual && !frozen {
			a.addCheck(check)
		}
	}
	return nil
}

func approveNamed(ctx context.Context, t *task.Session, names []string) error {
	current, err := currentTerms(ctx, t)
	if err != nil {
		return err
	}
	var given approvals
	for _, name := range names {
		check, err := current.CheckNamed(t.ID, name)
		if err != nil {
			return err
		}
		if !check.SideEffects && check.Kind != contract.KindManual {
			return problem.Refused.Errorf("%s of %s needs no approval", check.ID, t.ID).
				WithHint("Only a manual requirement or a check with side_effects does.")
		}
		given.addCheck(check)
	}
	return given.record(ctx, t)
}

// currentTerms returns the frozen terms or, before the freeze, the proposed ones.
func currentTerms(ctx context.Context, t *task.Session) (terms.Terms, error) {
	if t.Record.ContractSHA != "" {
		return terms.FrozenOrSendBack(ctx, t)
	}
	return terms.ReadProposed(t.Project, t.Task(), t.Project.World.Warn)
}

// approvals collects what one command approves.
type approvals struct {
	approvals []ledger.Approval
	subjects  []string
	mayRun    []contract.Check // those with side effects
}

func (a *approvals) add(subject string, approval ledger.Approval) {
	a.approvals = append(a.approvals, approval)
	a.subjects = append(a.subjects, subject)
}

func (a *approvals) addCheck(check contract.Check) {
	a.add(string(check.ID), terms.ApprovalOf(check))
	if check.SideEffects {
		a.mayRun = append(a.mayRun, check)
	}
}

func (a *approvals) record(ctx context.Context, t *task.Session) error {
	for _, check := range a.mayRun {
		t.Remarkf("%s may now run: %s", check.ID, t.Redactor().Output(check.Command))
	}
	return t.Append(ctx, t.Decision(text.List(a.subjects), ledger.Approved{Approvals: a.approvals}))
}
