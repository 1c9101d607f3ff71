package verify

import (
	"cmp"
	"context"
	"errors"
	"path"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/regression"
	"flow/internal/task"
	"flow/internal/testrun"
	"flow/ledger"
)

// baseResults gets the results of commands on a base: from the store that all tasks share, or else by running them.
type baseResults struct {
	project *project.Project
	trees   *trees
	commit  git.Hash
	tree    git.Hash           // of commit, once it is needed
	seen    map[string]baseRun // what has run under this value, by commandOf

	needsGates bool // something has failed without the gates before it, so they are run from then on
}

// baseRun is how a command ended on the base.
type baseRun struct {
	regression.Baseline
	recalled bool   // it comes from the store
	settled  bool   // the run before it had the same failures, or none is named
	failure  string // why it has no results of tests, if so
}

func newBaseResults(t *task.Session, scratch *trees, commit git.Hash) *baseResults {
	return &baseResults{project: t.Project, trees: scratch, commit: commit, seen: map[string]baseRun{}}
}

// baseOf returns the commit whose failures are not a change's. It holds none of the task's work.
func baseOf(record *ledger.Record, change Change) git.Hash {
	if change.Landed {
		return cmp.Or(git.Hash(record.History.BaseOfLastCommit), change.Fork)
	}
	return change.Fork
}

func resultStore(p *project.Project) regression.Store {
	return regression.Store{Dir: p.LocalPath("results")}
}

func commandOf(planned gate.Step) string { return path.Clean(planned.Dir) + ": " + planned.Command }

func resultKey(p *project.Project, tree git.Hash, planned gate.Step) regression.Key {
	return regression.Key{Tree: string(tree), Config: p.Config.GateHash(), Command: commandOf(planned)}
}

// keepResults stores a command's results on a tree, for the tasks that will have it as their base.
func keepResults(p *project.Project, tree git.Hash, planned gate.Step, results regression.Baseline) {
	if err := resultStore(p).Save(resultKey(p, tree, planned), results); err != nil {
		p.Warnf("%v", err)
	}
}

func (b *baseResults) findTree(ctx context.Context) (err error) {
	if b.tree == "" {
		b.tree, err = b.project.TreeOf(ctx, b.commit)
	}
	return err
}

func (b *baseResults) recall(ctx context.Context, planned gate.Step) (regression.Baseline, bool) {
	if b.findTree(ctx) != nil { // a run will meet that too
		return regression.Baseline{}, false
	}
	return resultStore(b.project).Load(resultKey(b.project, b.tree, planned))
}

func (b *baseResults) knows(ctx context.Context, planned gate.Step) bool {
	_, found := b.recall(ctx, planned)
	return found
}

// of returns a command's results. With afresh, none from before this verification will do.
func (b *baseResults) of(ctx context.Context, planned gate.Step, afresh bool) (baseRun, error) {
	if run, found := b.seen[commandOf(planned)]; found {
		return run, nil
	}
	if afresh {
		return b.runAgain(ctx, planned)
	}
	if results, found := b.recall(ctx, planned); found {
		return baseRun{Baseline: results, recalled: true}, nil
	}
	planned.Seeds = min(planned.Seeds, 1)
	return b.run(ctx, planned)
}

// confirmed returns results that a failure can be blamed or excused by. They are new, since the machine may have
// changed, and a test that fails has been given a second run to show that it is flaky.
func (b *baseResults) confirmed(ctx context.Context, planned gate.Step) (baseRun, error) {
	run, err := b.of(ctx, planned, true)
	if err != nil || run.settled {
		return run, err
	}
	run, err = b.runAgain(ctx, planned)
	run.settled = true
	b.seen[commandOf(planned)] = run
	return run, err
}

func (b *baseResults) runAgain(ctx context.Context, planned gate.Step) (baseRun, error) {
	planned.Uncached = true
	return b.run(ctx, planned)
}

// run runs a command on the base. A base that cannot run is no error, since that is not the task's fault.
func (b *baseResults) run(ctx context.Context, planned gate.Step) (run baseRun, err error) {
	if err := b.findTree(ctx); err != nil {
		return run, err
	}
	defer func() { b.seen[commandOf(planned)] = run }()
	planned.Retries, planned.Appeal, planned.Overlay, planned.Warnings = 0, nil, gate.Overlay{}, nil
	check, err := b.runAsInWorktree(ctx, planned)
	if errors.Is(err, errNotRestored) {
		return run, err
	}
	if err != nil {
		return baseRun{failure: err.Error(), settled: true}, ctx.Err()
	}
	if isBuild := check.Name != planned.Name; isBuild || check.Status == ledger.Errored {
		return baseRun{failure: check.Summary, settled: true}, nil
	}
	results := b.trees.outer.ResultsOf(check)
	earlier, _ := b.recall(ctx, planned)
	run.Baseline = earlier.After(results, check.Status != ledger.Passed && check.Cause != ledger.NoSuchTest)
	if _, hasJustRun := b.seen[commandOf(planned)]; !hasJustRun { // what failed on another day may have met an outage
		run.Flakes = earlier.Flakes
	}
	run.settled = areAmong(run.SteadyFailures(), earlier.With(testrun.Failed))
	if run.Red && len(results.Tests) == 0 {
		run.failure = check.Summary // the cause may be the machine's, and mended by the next run
		return run, nil
	}
	keepResults(b.project, b.tree, planned, run.Baseline)
	return run, nil
}

// runAsInWorktree runs a command on the base. A failure stands only once the gates before it have run there too,
// since a test that merely lacks a generated file would pass for a known failure.
func (b *baseResults) runAsInWorktree(ctx context.Context, planned gate.Step) (ledger.Check, error) {
	on, before := variant{tree: b.tree, parent: b.commit}, gatesBefore(b.project.Config, planned)
	if !b.needsGates {
		check, err := b.trees.run(ctx, on, planned)
		if err != nil || check.Status == ledger.Passed || len(before) == 0 {
			return check, err
		}
		b.needsGates, planned.Uncached = true, true
	}
	on.after = before
	return b.trees.run(ctx, on, planned)
}

// forgetStuckFlakes takes those of some failed flakes that never pass on the base today for steady failures.
// They may have recovered once because the machine was mended, and it has broken again.
func (b *baseResults) forgetStuckFlakes(ctx context.Context, planned gate.Step, failed []testrun.Test) error {
	run, err := b.confirmed(ctx, planned)
	stuck := among(among(failed, run.Flakes), run.With(testrun.Failed))
	for again := 0; err == nil && len(stuck) > 0 && again < flakeRuns; again++ {
		run, err = b.runAgain(ctx, planned)
		stuck = among(stuck, run.With(testrun.Failed))
	}
	if err != nil || len(stuck) == 0 {
		return err
	}
	run.Flakes = regression.Without(run.Flakes, stuck)
	b.seen[commandOf(planned)] = run
	keepResults(b.project, b.tree, planned, run.Baseline)
	return nil
}
