package verify

import (
	"context"
	"fmt"
	"slices"

	"flow/hygiene"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// run is one pass through the steps, on a change in the task's worktree.
type run struct {
	session    *task.Session
	change     Change
	afterGates []gate.Step // the caller's own
	fresh      bool        // no recorded pass may stand in for a check
	trial      bool        // the run is not recorded
	checkpoint bool        // the work is unfinished, so only some steps apply
	outside    bool        // it is an Outside run, which believes no recorded result

	runner  *gate.Runner   // nil until the steps are planned, since a step may add ports to its environment
	trees   *trees         // nil until then too
	base    *baseResults   // likewise
	source  *testSource    // nil until a test of the base is missing
	hygiene hygiene.Report // empty until that check has run
	results []ledger.Check // of the checks that have ended so far
	asking  bool           // one of them has a finding that its author stands by
}

// recordVerdict executes the run and records how it ended.
func (r *run) recordVerdict(ctx context.Context) error {
	passed, err := r.execute(ctx)
	if err != nil {
		return err
	}
	t := r.session
	if err := workspace.KeepVerified(context.WithoutCancel(ctx), t, r.change.Tree, r.change.Head); err != nil {
		return err
	}
	summary := PassSummary(passed.Checks, r.change.Tree)
	return t.Append(ctx, t.DecisionOf(sm.Verifier, summary, ledger.VerifyPassed{GateRun: passed}))
}

// execute runs the steps. It records a run that does not pass, and returns one that does.
func (r *run) execute(ctx context.Context) (ledger.GateRun, error) {
	t, change := r.session, r.change
	if err := t.Worktree().RefuseHiddenEdits(ctx); err != nil {
		return ledger.GateRun{}, err
	}
	if slices.Contains(change.Files.Paths(), project.ConfigFile) {
		t.Project.Warnf("the worktree's %s has changed, but flow reads only %s",
			project.ConfigFile, project.ConfigPath(t.Project.Main))
	}
	report, err := r.runSteps(ctx)
	if err != nil {
		return ledger.GateRun{}, err
	}
	result := ledger.GateRun{
		Binding: change.Binding, Base: string(change.Fork), Commit: string(change.Head),
		Checks: report.Checks, Files: task.FirstFiles(report.Changed),
	}
	if ledger.Decisive(report.Checks) != nil {
		return ledger.GateRun{}, t.RecordUnpassed(ctx, ledger.VerifyFailed{GateRun: result})
	}
	// The terms may have been edited while the gates ran.
	if _, err := terms.FrozenOrSendBack(ctx, t); err != nil {
		return ledger.GateRun{}, err
	}
	return result, nil
}

func (r *run) runSteps(ctx context.Context) (report gate.Report, err error) {
	t := r.session
	planned := r.plan(ctx)
	if r.trial {
		r.runner, err = workspace.NewTrialRunner(t)
	} else {
		r.runner, err = workspace.NewRunner(t, t.Record.Workspace, "verify")
	}
	if err != nil {
		return gate.Report{}, err
	}
	r.trees = newTrees(t, r.runner)
	r.base = newBaseResults(t, r.trees, baseOf(t.Record, r.change))
	defer r.trees.close(ctx)
	defer t.Worktree().NoteRun(ctx)()
	battery := gate.Battery{Steps: planned, KeepGoing: r.trial}
	battery.Review = func(_ gate.Step, check *ledger.Check) {
		r.leaveToPerson(check)
		r.results = append(r.results, *check)
	}
	return runWatched(ctx, t, r.runner, r.change.Tree, r.change.seen, battery), nil
}

// leaveToPerson makes a check wait that has failed on findings which its author stands by, since another attempt
// would change nothing. The findings of later checks then wait too, so that a person decides on all at once.
func (r *run) leaveToPerson(check *ledger.Check) {
	if check.Status != ledger.Failed || len(ledger.Unexcused(*check)) == 0 {
		return
	}
	if r.asking || r.session.Record.History.StandsBy(*check) {
		check.Status, r.asking = ledger.Waiting, true
	}
}

func newTrees(t *task.Session, outer *gate.Runner) *trees {
	return &trees{session: t, outer: outer, done: map[commandOnTree]ledger.Check{}}
}

// PassSummary says how many checks passed on a tree.
func PassSummary(checks []ledger.Check, tree git.Hash) string {
	passed := 0
	for _, check := range checks {
		if check.Status == ledger.Passed {
			passed++
		}
	}
	return fmt.Sprintf("%s passed on tree %s", text.Count(passed, "check"), tree.Short())
}
