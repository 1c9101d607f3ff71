package verify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/regression"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

const bentRemedy = "Put the old expectation back and make the code meet it. If the behaviour is meant to change, " +
	`ask a person to list the test, and the path of any fixture or set-up file, under "## Test changes" in the spec.`

// unexcusedEdits returns the edits that may change what an old test does, and have no excuse.
func (p *proof) unexcusedEdits() []testEdit {
	return p.editsWhere(func(edit testEdit) bool { return edit.Alters })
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
	followers := p.editsWhere(func(edit testEdit) bool { return edit.Follows && edit.Before != nil })
	if len(followers) > 0 {
		p.concludef("the old tests in %s only follow new names or signatures", text.List(pathsOf(followers)))
	}
	if len(edits) == 0 {
		if len(followers) == 0 {
			p.concludef("no old test was changed without an excuse")
		}
		return nil
	}
	if len(gates) == 0 {
		old := slices.DeleteFunc(edits, func(edit testEdit) bool { return edit.Before == nil || edit.Part == hygiene.Surroundings })
		if len(old) > 0 {
			p.notShown(old[0].Path(), "old tests were changed, and no gate has the role tests to run them")
		}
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
	check, left, err := p.runOldTests(ctx, configured)
	if err != nil {
		return err
	}
	switch {
	case check.Status == ledger.Passed && len(left) > 0:
		p.notShown(left[0].Path(), fmt.Sprintf("the old %s could not be run without the changes to %s",
			configured.Name, text.List(pathsOf(left))))
	case check.Status == ledger.Passed && len(check.Known) > 0:
		p.concludef("the old %s pass on the new code, apart from %s", configured.Name, text.Count(len(check.Known), "known failure"))
	case check.Status == ledger.Passed:
		p.concludef("the old %s pass on the new code", configured.Name)
	case check.Status == ledger.Flaky:
		p.logOutput(check)
		p.endAs(ledger.Flaky, "with the old tests, "+check.Name+" "+check.Summary,
			"Find what differs from run to run, such as time, order or shared state.")
	default:
		return p.oldTestsFailed(ctx, configured, check)
	}
	return nil
}

// runOldTests returns how a gate ends with the old tests, and the unexcused edits that it could not do without.
func (p *proof) runOldTests(ctx context.Context, configured config.Gate) (ledger.Check, []testEdit, error) {
	check, telling, err := p.tryWholeRollback(ctx, configured)
	if err != nil {
		return check, nil, err
	}
	overcut := p.editsWhere(func(edit testEdit) bool { return edit.Overcut })
	if telling && (check.Status != ledger.Passed || len(overcut) == 0 && !p.mayHaveUndoneWork()) {
		return check, nil, nil
	}
	check, way, err := p.tryPartialRollbacks(ctx, configured)
	if telling {
		return check, slices.DeleteFunc(overcut, func(testEdit) bool { return way.splice }), err
	}
	return check, p.editsWhere(func(edit testEdit) bool { return edit.Alters && way.fateOf(edit) != asBases }), err
}

// mayHaveUndoneWork reports whether the whole rollback may have put back the very thing that a revised test is about.
// That test must then be tried on the task's version of it too.
func (p *proof) mayHaveUndoneWork() bool {
	edits := p.unexcusedEdits()
	isGuess := func(edit testEdit) bool {
		return edit.Part == hygiene.Surroundings && edit.Before != nil && edit.OldInNew == nil
	}
	return slices.ContainsFunc(edits, isGuess) && slices.ContainsFunc(edits, func(edit testEdit) bool { return edit.Revised })
}

// tryWholeRollback runs a gate with all the old tests as they were, and reports whether the result says anything
// of their expectations.
func (p *proof) tryWholeRollback(ctx context.Context, configured config.Gate) (check ledger.Check, telling bool, err error) {
	check, err = p.runRolledBack(ctx, configured, wholeRollback)
	switch {
	case err != nil:
		return check, false, err
	case check.Status == ledger.Passed || check.Status == ledger.Flaky:
		return check, true, nil
	case check.Cause == ledger.FailedAssertion:
	case check.Cause == ledger.FailingExit && check.Tests == nil:
		beside, err := p.runRolledBack(ctx, configured, rollbackBesideNewFiles)
		if err != nil || beside.Status != ledger.Failed {
			return check, false, err
		}
	default:
		return check, false, nil
	}
	telling, err = p.isTrimmingSound(ctx, configured)
	return check, telling, err
}

// isTrimmingSound reports whether the old tests still pass on the old code once the excused ones are cut out.
func (p *proof) isTrimmingSound(ctx context.Context, configured config.Gate) (bool, error) {
	trimmed := p.editsWhere(func(edit testEdit) bool { return edit.Trimmed != nil })
	if len(trimmed) == 0 {
		return true, nil
	}
	tree, err := p.trimmedBase(ctx, trimmed)
	if err != nil {
		return false, err
	}
	p.logf("Running %s on the base without its excused tests, to rule out their absence as the cause", configured.Name)
	check, err := p.runCheck(ctx, variant{tree: tree, parent: p.change.Fork}, p.base.asOnBase(gateCheck(configured)))
	return check.Status == ledger.Passed, err
}

// tryPartialRollbacks runs a gate under one rollback after another, until a result says something of the
// expectations. It returns the last result, and the rollback that gave it.
func (p *proof) tryPartialRollbacks(
	ctx context.Context, configured config.Gate,
) (last ledger.Check, lastWay partialRollback, err error) {
	var tried []git.Hash
	for _, way := range partialRollbacks {
		// Without the splice, less is proved: that is only for a spliced file that does not load.
		if !way.splice && last.Cause != ledger.LoadError {
			continue
		}
		tree, err := p.rolledBackTree(ctx, way.fateOf)
		if err != nil {
			return last, lastWay, err
		}
		if tree == p.change.Tree { // the gate has passed on that
			return ledger.Check{Status: ledger.Passed}, way, nil
		}
		if slices.Contains(tried, tree) {
			continue
		}
		tried = append(tried, tree)
		p.logf("Running %s with the revised tests as they were, on the new code", configured.Name)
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

func (p *proof) runRolledBack(ctx context.Context, configured config.Gate, way rollback) (ledger.Check, error) {
	tree, err := p.rolledBackTree(ctx, way)
	if err != nil {
		return ledger.Check{}, err
	}
	p.logf("Running %s with the old tests on the new code", configured.Name)
	return p.runGateOn(ctx, configured, tree)
}

// runGateOn runs a gate on a tree. If that does not build, the build is the result.
func (p *proof) runGateOn(ctx context.Context, configured config.Gate, tree git.Hash) (ledger.Check, error) {
	check, err := p.runCheck(ctx, variant{tree: tree, parent: p.change.Head}, p.base.asOnBase(gateCheck(configured)))
	if check.Cause == ledger.NoSuchTest && endedForLackOfTests(check) { // no expectation was there to be bent
		check.Status = ledger.Passed
	}
	return check, err
}

// endedForLackOfTests reports whether a run that found no test ended as its runner then does.
func endedForLackOfTests(check ledger.Check) bool {
	const nothingCollected = 5 // pytest's and unittest's
	return check.ExitCode != nil && (*check.ExitCode == 0 || *check.ExitCode == nothingCollected)
}

// oldTestsFailed blames the task only if the same gate passes on its own files in the same checkout.
func (p *proof) oldTestsFailed(ctx context.Context, configured config.Gate, failure ledger.Check) error {
	p.logf("Running %s on the task's own files, to rule out the scratch checkout as the cause", configured.Name)
	control, err := p.runGateOn(ctx, configured, p.change.Tree)
	if err != nil {
		return err
	}
	base, err := p.base.confirmed(ctx, gateCheck(configured))
	if err != nil {
		return err
	}
	fault, why := regression.Blame(base.Baseline, p.trees.outer.ResultsOf(failure))
	switch {
	case control.Status != ledger.Passed:
		p.inconclusive(control, "does not pass in a clean checkout, even with the task's own tests")
	case failure.Status == ledger.Errored:
		p.inconclusive(failure, "could not run with the old tests")
	case fault == regression.Unclear:
		p.notShown("", fmt.Sprintf("the old %s fail on the base too, and %s", configured.Name, why))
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
		p.notShown("", summary)
		return
	}
	p.endAs(ledger.Errored, summary, "See that worktrees.setup in "+project.ConfigFile+
		" gives a clean checkout all that the tests need, and that a gate which builds for them has `role: build`.")
}

// bentExpectation returns the finding for a gate that fails with the old tests.
func (p *proof) bentExpectation(configured config.Gate) ledger.Finding {
	return p.bentBy(p.unexcusedEdits(), "the gate "+configured.Name, configured.Name)
}

// bentBy returns the finding for a command that fails once some edits are undone.
func (p *proof) bentBy(edits []testEdit, subject, name string) ledger.Finding {
	var old, added []string
	for _, edit := range edits {
		if edit.Before == nil {
			added = append(added, edit.Path())
		} else {
			old = append(old, edit.Path())
		}
	}
	message := subject + " fails on the new code"
	if len(old) > 0 {
		message += " with the base's version of " + text.List(old)
	}
	if len(old) > 0 && len(added) > 0 {
		message += ", and"
	}
	if len(added) > 0 {
		message += " without " + text.List(added)
	}
	content := append(contentOf(edits), name)
	finding := gate.NewFinding("expectation-bent", p.settings.Proof, cmp.Or(pathsOf(edits)...), message, content...)
	if paths := likeliestFirst(edits); len(paths) > 1 {
		finding.Path, finding.OtherPaths = paths[0], task.FirstFiles(paths[1:])
	}
	return finding
}

// likeliestFirst returns the paths of edits. Old files that were changed in place lead those that came, went or moved.
func likeliestFirst(edits []testEdit) []string {
	var inPlace, others []string
	for _, edit := range edits {
		if edit.Before != nil && edit.After != nil && !bytes.Equal(edit.Before.Content, edit.After.Content) {
			inPlace = append(inPlace, edit.Path())
		} else {
			others = append(others, edit.Path())
		}
	}
	return append(inPlace, others...)
}
