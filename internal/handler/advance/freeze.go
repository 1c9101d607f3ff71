package advance

import (
	"context"
	"fmt"
	"path"
	"slices"

	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// freeze fixes the spec and the contract, once the new checks have been seen to fail on the base.
func freeze(ctx context.Context, t *task.Session) error {
	if err := t.May(sm.ContractFrozen); err != nil {
		return err
	}
	proposed, err := terms.ReadProposed(t.Project, t.Task(), t.Project.World.Warn)
	if err != nil {
		return err
	}
	if err := terms.RequireConsent(t.Project, t.Task()); err != nil {
		return err
	}
	if err := terms.MayFreeze(t, proposed); err != nil {
		return err
	}
	if err := t.RequireKey(ctx); err != nil {
		return err
	}
	baseline, err := verify.RedFirst(ctx, t, proposed)
	if err != nil {
		return err
	}
	if err := remarkOnIdleExcuses(ctx, t, proposed); err != nil {
		return err
	}
	outdated := terms.OutdatedChecks(t.Project, t.Record)
	oldChecks := append(terms.StillOutdated(t.Project, t.Record), outdated...)
	copies, err := writeFrozen(t, proposed)
	if err != nil {
		return err
	}
	frozen, err := proposed.Freeze()
	if err != nil {
		return err
	}
	frozen.Gates = verify.GateNames(t.Project.Config)
	for i, requirement := range frozen.Requirements {
		frozen.Requirements[i].Red = baseline.CauseOf(requirement.ID)
		frozen.Requirements[i].OldCheck = slices.Contains(oldChecks, requirement.ID)
	}
	remarkOnLoadErrors(t, baseline)
	summary := fmt.Sprintf("%s, contract %.10s", text.Count(len(frozen.Requirements), "check"), frozen.Contract)
	if len(outdated) > 0 {
		summary += "; " + text.List(outdated) + " changed, and kept the old check"
	}
	return t.Append(ctx, t.Decision(summary, ledger.ContractFrozen{
		Freeze: frozen, Evidence: copies, Base: string(baseline.Commit), Checks: baseline.Checks,
	}))
}

// writeFrozen binds contract.json to the spec and the check files, and keeps copies so that a person can later see
// what was changed. It refuses to write over an edit that was made while the checks ran.
func writeFrozen(t *task.Session, proposed terms.Terms) (copies []ledger.Evidence, err error) {
	contractSource, err := proposed.FrozenSource()
	if err != nil {
		return nil, err
	}
	if !terms.WouldFreezeAs(t.Project, t.Task(), contractSource) {
		return nil, problem.Refused.Errorf("%s: the spec or the contract was edited while its checks ran", t.ID).
			WithHint("Nothing was frozen. Run: flow advance %s", t.ID)
	}
	folder, err := t.NewFolder("freeze")
	if err != nil {
		return nil, err
	}
	specCopy, err := t.Save(path.Join(folder, path.Base(ledger.SpecFile)), proposed.SpecSource)
	if err != nil {
		return nil, err
	}
	contractCopy, err := t.Save(path.Join(folder, ledger.ContractFile), contractSource)
	if err != nil {
		return nil, err
	}
	copies = []ledger.Evidence{specCopy, contractCopy}
	if transcript := terms.Transcribe(proposed.Files); len(transcript) > 0 {
		filesCopy, err := t.Save(path.Join(folder, ledger.CheckFilesCopy), transcript)
		if err != nil {
			return nil, err
		}
		copies = append(copies, filesCopy)
	}
	if _, err := t.Save(ledger.ContractFile, contractSource); err != nil {
		return nil, err
	}
	return copies, nil
}

// remarkOnIdleExcuses names the test changes that match nothing, before the work runs into the tests that they meant.
func remarkOnIdleExcuses(ctx context.Context, t *task.Session, proposed terms.Terms) error {
	idle, err := verify.IdleExcuses(ctx, t, proposed.Spec.TestChanges)
	if err != nil {
		return err
	}
	for _, change := range idle {
		t.Remarkf("%s:%d: `%s` under \"## Test changes\" matches no test and no file on the base. "+
			"Name a test as flow prints it, or give its file's path.", t.Record.Path(ledger.SpecFile), change.Line, text.Line(change.Pattern))
	}
	return nil
}

// remarkOnLoadErrors tells of checks that may be red for a reason that no work will remove.
func remarkOnLoadErrors(t *task.Session, baseline verify.Baseline) {
	for _, check := range baseline.Checks {
		if check.Cause == ledger.LoadError {
			t.Remarkf("%s did not get as far as its test on the base. That is usual while code is yet to be written; "+
				"if it is not the cause, it will never pass. See %s", check.Name, t.Record.Path(check.Log))
		}
	}
}
