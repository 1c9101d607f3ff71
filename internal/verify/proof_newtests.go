package verify

import (
	"context"
	"fmt"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

const hollowRemedy = "Make the test depend on the change: call the new code, and assert on what it does. " +
	`If the behaviour was there already, the check's kind is "keep".`

// newTestsOnOldCode finds a test that passes without the work that it is meant to prove.
func (p *proof) newTestsOnOldCode(ctx context.Context) error {
	requirements := p.change.Terms.ProvableChecks()
	edits, inNewCode := p.editedTests(), p.testsInNewCode()
	switch {
	case len(edits)+len(inNewCode) == 0 || len(requirements) == 0:
		p.concludef("no new test is there to try on the old code")
		return nil
	case p.change.Landed:
		p.notShown("", "the new tests could not be tried on the old code, since part of the work is in the base")
		return nil
	case len(edits) == 0:
		p.notShown(inNewCode[0], "the tests in "+text.List(inNewCode)+" cannot run without the new code around them")
		return nil
	}
	files, _, err := p.newTestFiles(ctx, nil)
	if err != nil {
		return err
	}
	results, err := p.runOnOldCode(ctx, requirements, files)
	if err != nil {
		return err
	}
	failing, weak := 0, 0
	for i, requirement := range requirements {
		result, err := p.retryAlone(ctx, requirement, results[i])
		if err != nil {
			return err
		}
		switch result.Status {
		case ledger.Passed:
			p.passedOnOldCode(requirement)
			continue
		case ledger.Failed:
			p.logf("%s fails with the new tests on the old code, by %s", requirement.ID, result.Cause.Describe())
		default: // it ran in the worktree, so a hang or a missing program is the old code's doing
			p.logf("%s could not run with the new tests on the old code: %s", requirement.ID, result.Summary)
		}
		failing++
		if result.Status != ledger.Failed || result.Cause.IsWeak() {
			weak++
		}
	}
	if weak > 0 {
		p.concludef("%d of %d new checks fail on the old code, but %d of them without getting to an assertion", failing, len(requirements), weak)
	} else {
		p.concludef("%d of %d new checks fail on the old code", failing, len(requirements))
	}
	return nil
}

// passedOnOldCode takes a check for hollow, unless some of the new tests had to be left out.
func (p *proof) passedOnOldCode(requirement contract.Check) {
	if left := append(p.testsInNewCode(), p.mixed...); len(left) > 0 {
		p.notShown(left[0], fmt.Sprintf("%s passes on the old code, which has no place for the tests in %s", requirement.ID, text.List(left)))
		return
	}
	if p.repairsTests(requirement) {
		p.notShown("", fmt.Sprintf("%s passes on the old code, since the task only repairs tests that were red", requirement.ID))
		return
	}
	p.addFinding(p.hollowTest(requirement), hollowRemedy)
}

// retryAlone runs a check whose tests did not load again, without the new tests that its command does not select.
// Another new test may be what keeps the file from loading. It returns the result that says more.
func (p *proof) retryAlone(ctx context.Context, requirement contract.Check, first ledger.Check) (ledger.Check, error) {
	selects := testrun.Selector(requirement.Command)
	if selects == nil || first.Cause != ledger.LoadError {
		return first, nil
	}
	files, narrowed, err := p.newTestFiles(ctx, func(test string) bool { return !selects(test) })
	if err != nil {
		return first, err
	}
	if !narrowed {
		return first, nil
	}
	results, err := p.runOnOldCode(ctx, []contract.Check{requirement}, files)
	if err != nil {
		return first, err
	}
	if alone := results[0]; alone.Status == ledger.Passed || alone.Cause == ledger.FailedAssertion {
		return alone, nil
	}
	return first, nil
}

// editedTests returns the edits that make up the new tests. Their surroundings are left out, since those may be the work.
func (p *proof) editedTests() []testEdit {
	return p.editsWhere(func(edit testEdit) bool { return edit.Part == hygiene.WholeFile || edit.NewInOld != nil })
}

// testsInNewCode returns the new files of code that hold tests. The old code has no place for those.
func (p *proof) testsInNewCode() []string {
	return pathsOf(p.editsWhere(func(edit testEdit) bool { return edit.Part == hygiene.InlineTests && edit.Before == nil }))
}

// newTestFiles returns the task's version of each test file that it added or changed, less the unwanted tests if that
// is not nil. It reports whether it left any out.
func (p *proof) newTestFiles(ctx context.Context, unwanted func(test string) bool) (files []git.Entry, narrowed bool, err error) {
	var change amendment
	for _, edit := range p.editedTests() {
		var part []byte
		if unwanted != nil {
			part = edit.Without(unwanted)
		}
		switch {
		case edit.NewInOld != nil:
			err = change.write(ctx, p.main, edit.sides.Before, edit.NewInOld)
		case part != nil:
			narrowed = true
			err = change.write(ctx, p.main, edit.sides.After, part)
		case edit.sides.After != nil:
			change.put = append(change.put, *edit.sides.After)
		}
		if err != nil {
			return nil, false, err
		}
	}
	return change.put, narrowed, nil
}

// runOnOldCode runs requirements on the base, with testFiles in place of the test files that the task edited.
// If that does not build, the build is the result of each.
func (p *proof) runOnOldCode(
	ctx context.Context, requirements []contract.Check, testFiles []git.Entry,
) ([]ledger.Check, error) {
	var replaced []string
	for _, edit := range p.editedTests() {
		if edit.sides.Before != nil {
			replaced = append(replaced, edit.sides.Before.Path)
		}
	}
	tree, err := p.main.Amend(ctx, p.change.Fork, replaced, testFiles)
	if err != nil {
		return nil, fmt.Errorf("put the new tests on the base: %w", err)
	}
	on := variant{tree: tree, parent: p.change.Fork}
	results := make([]ledger.Check, len(requirements))
	for i, requirement := range requirements {
		results[i], err = p.runCheck(ctx, on, commandCheck(p.settings, requirement, ledger.BaselineCheck))
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// hollowTest returns the finding for a requirement whose check passes on the old code.
func (p *proof) hollowTest(requirement contract.Check) ledger.Finding {
	message := fmt.Sprintf(
		"%s passes on the old code with only the changes to the tests, so it proves nothing of the work", requirement.ID)
	content := append(contentOf(p.editedTests()), string(requirement.ID), requirement.Command)
	return gate.NewFinding("hollow-test", p.settings.Proof, "", message, content...)
}
