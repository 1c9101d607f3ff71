package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
)

const bentRemedy = "Put the old expectation back and make the code meet it. If the behaviour is meant to change, " +
	`ask a person to list the test, and the path of any fixture, under "## Test changes" in the spec.`

// rollback is a way to put the base's tests beside the task's code. Each puts
// back the revised files that have no excuse. They differ in the other test
// files, which may not load beside those: one may repeat a test that moved, or
// call a helper that was added.
type rollback struct {
	dropNew     bool // put back the files that only grew too, and leave out added ones
	splice      bool // in excused files, put back the tests that have no excuse
	dropExcused bool
}

// rollbacks are tried in this order, from the one that proves most.
var rollbacks = []rollback{
	{splice: true},
	{splice: true, dropNew: true},
	{},
	{dropNew: true},
	{dropNew: true, dropExcused: true},
}

// unexcusedEdits returns the edits that changed an old test without an excuse.
func (p *proof) unexcusedEdits() []testEdit {
	return slices.DeleteFunc(slices.Clone(p.edits), func(edit testEdit) bool {
		return !edit.Revised || edit.Excused && edit.Unexcused == nil
	})
}

// testGates returns the gates that run the project's tests on this change.
func (p *proof) testGates() []config.Gate {
	return slices.DeleteFunc(slices.Clone(p.settings.Gates), func(configured config.Gate) bool {
		return configured.Role != config.RoleTests || !p.change.concerns(configured)
	})
}

// oldTestsOnNewCode finds an expectation that was bent to fit the code.
func (p *proof) oldTestsOnNewCode(ctx context.Context) error {
	edits, gates := p.unexcusedEdits(), p.testGates()
	if len(edits) == 0 {
		p.concludef("no old test was changed without an excuse")
		return nil
	}
	if len(gates) == 0 {
		p.warnUnproved(edits[0].Before.Path, "old tests were changed, and no gate has the role tests to run them")
		return nil
	}
	for _, configured := range gates {
		if err := p.judgeOldTests(ctx, configured); err != nil {
			return err
		}
		if p.result.Status != ledger.Passed {
			break
		}
	}
	return nil
}

// judgeOldTests runs one gate with the old tests, and adds what that shows to the result.
func (p *proof) judgeOldTests(ctx context.Context, configured config.Gate) error {
	if bent := p.bentExpectation(configured); p.isWaived(bent) {
		p.addFinding(bent, bentRemedy)
		return nil
	}
	check, way, err := p.tryRollbacks(ctx, configured)
	if err != nil {
		return err
	}
	switch check.Status {
	case ledger.Passed:
		p.oldTestsPassed(configured, way)
	case ledger.Flaky:
		p.logOutput(check)
		p.endAs(ledger.Flaky, "with the old tests, "+check.Name+" "+check.Summary,
			"Find what differs from run to run, such as time, order or shared state.")
	default:
		return p.oldTestsFailed(ctx, configured, check)
	}
	return nil
}

// tryRollbacks runs a gate under one rollback after another, until a result says something of the expectations.
// It returns the last result, and the rollback that gave it.
func (p *proof) tryRollbacks(
	ctx context.Context, configured config.Gate,
) (last ledger.Check, lastWay rollback, err error) {
	var tried []git.Hash
	for _, way := range rollbacks {
		// Without the splice, less is proved: that is only for a spliced file that does not load.
		if !way.splice && last.Cause != ledger.LoadError {
			continue
		}
		tree, err := p.rolledBackTree(ctx, way)
		if err != nil {
			return last, lastWay, err
		}
		if slices.Contains(tried, tree) {
			continue
		}
		tried = append(tried, tree)
		p.logf("Running %s with the old tests on the new code", configured.Name)
		last, err = p.runGateOn(ctx, configured, tree)
		if err != nil {
			return last, lastWay, err
		}
		lastWay = way
		if last.Status != ledger.Failed || last.Cause == ledger.FailedAssertion {
			break
		}
	}
	return last, lastWay, nil
}

// runGateOn runs a gate on a tree. If that does not build, the build is the result.
func (p *proof) runGateOn(ctx context.Context, configured config.Gate, tree git.Hash) (ledger.Check, error) {
	check, err := p.runCheck(ctx, variant{tree: tree, parent: p.change.Head}, gateCheck(configured))
	if check.Cause == ledger.NoSuchTest && *check.ExitCode == 0 { // no expectation was there to be bent
		check.Status = ledger.Passed
	}
	return check, err
}

func (p *proof) oldTestsPassed(configured config.Gate, way rollback) {
	p.concludef("the old %s pass on the new code", configured.Name)
	for _, edit := range p.unexcusedEdits() {
		if edit.Excused && !way.splice {
			p.warnUnproved(edit.Before.Path,
				"tests that the spec does not list changed too, and could not be run apart from those that it does")
		}
	}
}

// oldTestsFailed blames the task only if the same gate passes on its own files in the same checkout.
func (p *proof) oldTestsFailed(ctx context.Context, configured config.Gate, failure ledger.Check) error {
	p.logf("Running %s on the task's own files, to rule out the scratch checkout as the cause", configured.Name)
	control, err := p.runGateOn(ctx, configured, p.change.Tree)
	if err != nil {
		return err
	}
	switch {
	case control.Status != ledger.Passed:
		p.inconclusive(control, "does not pass in a clean checkout, even with the task's own tests")
	case failure.Status == ledger.Errored:
		p.inconclusive(failure, "could not run with the old tests")
	default:
		p.logOutput(failure)
		p.addFinding(p.bentExpectation(configured), bentRemedy)
	}
	return nil
}

// inconclusive ends the proof without a verdict, unless the config asks for no more than warnings.
func (p *proof) inconclusive(check ledger.Check, predicate string) {
	p.logOutput(check)
	summary := fmt.Sprintf("%s %s: %s", check.Name, predicate, check.Summary)
	if p.settings.Proof != hygiene.Error {
		p.warnUnproved("", summary)
		return
	}
	p.endAs(ledger.Errored, summary, "See that worktrees.setup in "+project.ConfigFile+
		" gives a clean checkout all that the tests need, and that a gate which builds for them has `role: build`.")
}

// bentExpectation returns the finding for a gate that fails with the old tests.
func (p *proof) bentExpectation(configured config.Gate) ledger.Finding {
	edits := p.unexcusedEdits()
	var paths []string
	for _, edit := range edits {
		paths = append(paths, edit.Before.Path)
	}
	message := fmt.Sprintf("the gate %s fails on the new code with the base's version of %s", configured.Name, text.List(paths))
	content := append(contentOf(edits), configured.Name)
	return gate.NewFinding("expectation-bent", p.settings.Proof, cmp.Or(paths...), message, content...)
}

// rolledBackTree returns the task's tree with the old tests put back in one way.
func (p *proof) rolledBackTree(ctx context.Context, way rollback) (git.Hash, error) {
	var remove []string
	var put []git.Entry
	for _, edit := range p.edits {
		before, after := edit.sides.Before, edit.sides.After
		switch {
		case edit.Unexcused != nil && way.splice:
			blob, err := p.main.Store(ctx, edit.Unexcused)
			if err != nil {
				return "", fmt.Errorf("store the old tests of %s: %w", before.Path, err)
			}
			put = append(put, git.Entry{Path: cmp.Or(after, before).Path, Mode: before.Mode, Hash: blob})
		case edit.Excused && way.dropExcused, before == nil && way.dropNew:
			if after != nil && hygiene.IsTestFile(after.Path) {
				remove = append(remove, after.Path)
			}
		case before != nil && !edit.Excused && (edit.Revised || way.dropNew):
			put = append(put, *before)
			if after != nil {
				remove = append(remove, after.Path)
			}
		}
	}
	tree, err := p.main.Amend(ctx, p.change.Tree, remove, put)
	if err != nil {
		return "", fmt.Errorf("put the old tests back: %w", err)
	}
	return tree, nil
}
