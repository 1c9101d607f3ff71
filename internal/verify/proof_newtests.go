package verify

import (
	"context"
	"fmt"

	"flow/contract"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/testrun"
	"flow/ledger"
)

const hollowRemedy = "Make the test depend on the change: call the new code, and assert on what it does. " +
	`If the behaviour was there already, the check's kind is "keep".`

// newTestsOnOldCode finds a test that passes without the work that it is meant to prove.
func (p *proof) newTestsOnOldCode(ctx context.Context) error {
	requirements := p.change.Terms.ProvableChecks()
	if len(p.edits) == 0 || len(requirements) == 0 || p.change.Landed {
		p.concludef("no new test is there to try on the old code")
		return nil
	}
	results, err := p.runOnOldCode(ctx, requirements, p.newTestFiles())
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
			p.addFinding(p.hollowTest(requirement), hollowRemedy)
			continue
		case ledger.Failed:
			p.logf("%s fails with the new tests on the old code, by %s", requirement.ID, result.Cause.Describe())
		default: // it ran in the worktree, so a hang or a missing program is the old code's doing
			p.logf("%s does not pass with the new tests on the old code: %s (weak)", requirement.ID, result.Summary)
		}
		failing++
		if result.Status != ledger.Failed || result.Cause.IsWeak() {
			weak++
		}
	}
	if weak > 0 {
		p.concludef("%d of %d new checks fail on the old code, %d for a weak reason", failing, len(requirements), weak)
	} else {
		p.concludef("%d of %d new checks fail on the old code", failing, len(requirements))
	}
	return nil
}

// retryAlone runs a check whose tests did not load again, without the new tests that its command does not select.
// Another new test may be what keeps the file from loading. It returns the result that says more.
func (p *proof) retryAlone(ctx context.Context, requirement contract.Check, first ledger.Check) (ledger.Check, error) {
	selects := testrun.Selector(requirement.Command)
	if selects == nil || first.Cause != ledger.LoadError {
		return first, nil
	}
	files, narrowed, err := p.newTestFilesWithout(ctx, func(test string) bool { return !selects(test) })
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

// newTestFiles returns the task's version of each test file that it added or changed.
func (p *proof) newTestFiles() []git.Entry {
	var files []git.Entry
	for _, edit := range p.edits {
		if edit.sides.After != nil {
			files = append(files, *edit.sides.After)
		}
	}
	return files
}

// newTestFilesWithout is newTestFiles less the unwanted tests, and reports whether it left any out.
func (p *proof) newTestFilesWithout(
	ctx context.Context, unwanted func(test string) bool,
) (files []git.Entry, narrowed bool, err error) {
	for _, edit := range p.edits {
		if edit.sides.After == nil {
			continue
		}
		file := *edit.sides.After
		if content := edit.Without(unwanted); content != nil {
			file.Hash, err = p.main.Store(ctx, content)
			if err != nil {
				return nil, false, fmt.Errorf("store a part of %s: %w", file.Path, err)
			}
			narrowed = true
		}
		files = append(files, file)
	}
	return files, narrowed, nil
}

// runOnOldCode runs requirements on the base, with testFiles in place of the test files that the task edited.
// If that does not build, the build is the result of each.
func (p *proof) runOnOldCode(
	ctx context.Context, requirements []contract.Check, testFiles []git.Entry,
) ([]ledger.Check, error) {
	var replaced []string
	for _, edit := range p.edits {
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
	content := append(contentOf(p.edits), string(requirement.ID), requirement.Command)
	return gate.NewFinding("hollow-test", p.settings.Proof, "", message, content...)
}
