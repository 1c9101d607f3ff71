package verify

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/regression"
	"flow/internal/task"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

// baseResults gets the results of gates on a base: from the store that all tasks share, or else by running them.
type baseResults struct {
	project *project.Project
	trees   *trees
	on      variant
}

// baseRun is how a gate's tests ended on the base.
type baseRun struct {
	testrun.Results
	recalled bool   // it comes from the store
	failure  string // why there are no results, if so
}

func newBaseResults(ctx context.Context, t *task.Session, scratch *trees, commit git.Hash) (*baseResults, error) {
	tree, err := t.Project.TreeOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	return &baseResults{project: t.Project, trees: scratch, on: variant{tree: tree, parent: commit}}, nil
}

func resultStore(p *project.Project) regression.Store {
	return regression.Store{Dir: p.LocalPath("results")}
}

func resultKey(p *project.Project, tree git.Hash, configured config.Gate) regression.Key {
	return regression.Key{Tree: string(tree), Config: p.Config.GateHash(), Gate: configured.Name}
}

// keepResults stores a gate's results on a tree, for the tasks that will have it as their base.
func keepResults(p *project.Project, tree git.Hash, configured config.Gate, results testrun.Results) {
	if err := resultStore(p).Save(resultKey(p, tree, configured), results); err != nil {
		p.Warnf("%v", err)
	}
}

func (b *baseResults) recall(configured config.Gate) (testrun.Results, bool) {
	return resultStore(b.project).Load(resultKey(b.project, b.on.tree, configured))
}

// of returns a gate's results. Only an interruption is an error: a base that cannot run is not the task's fault.
func (b *baseResults) of(ctx context.Context, configured config.Gate, afresh bool) (baseRun, error) {
	if results, found := b.recall(configured); found && !afresh {
		return baseRun{Results: results, recalled: true}, nil
	}
	planned := gateCheck(configured)
	planned.Retries, planned.Seeds = 0, min(planned.Seeds, 1)
	check, err := b.trees.run(ctx, b.on, planned)
	if err != nil {
		return baseRun{failure: err.Error()}, ctx.Err()
	}
	results := b.trees.outer.ResultsOf(check)
	hasNoTests := check.Cause == ledger.NoSuchTest
	if check.Status != ledger.Passed && !hasNoTests && len(results.With(testrun.Passed)) == 0 {
		return baseRun{failure: check.Summary}, nil // the cause may be the machine's, and mended by the next run
	}
	keepResults(b.project, b.on.tree, configured, results)
	return baseRun{Results: results}, nil
}

// mentionsRunner reports whether a gate is likely to name its tests.
func mentionsRunner(t *task.Session, configured config.Gate) bool {
	dir := filepath.Join(t.Record.Worktree, filepath.FromSlash(configured.Dir))
	return configured.Results != "" || testrun.MentionsRunner(configured.Run, dir)
}

// LearnBase runs the tests on the base of a task that has just started, unless their results are known, so that
// its verification need not wait for them. Whatever goes wrong is left for the verification to meet again.
func LearnBase(ctx context.Context, t *task.Session) {
	gates := slices.DeleteFunc(comparedGates(t.Project.Config), func(configured config.Gate) bool {
		return len(configured.Paths) > 0 || !mentionsRunner(t, configured) // the work may never touch a gate's paths
	})
	if len(gates) == 0 {
		return
	}
	commit, err := t.Project.StartingPoint(ctx, t.ID)
	if err != nil {
		return
	}
	base, err := newBaseResults(ctx, t, nil, commit)
	if err != nil {
		return
	}
	gates = slices.DeleteFunc(gates, func(configured config.Gate) bool {
		_, known := base.recall(configured)
		return known
	})
	if len(gates) == 0 {
		return
	}
	runner, err := workspace.NewTrialRunner(t)
	if err != nil {
		return
	}
	base.trees = newTrees(t, runner)
	defer base.trees.close(ctx)
	runner.One(ctx, gate.Step{Name: baseName, Kind: ledger.PreparationCheck, Judge: func(ctx context.Context, _ io.Writer) (gate.Result, error) {
		return base.learn(ctx, gates)
	}})
}

func (b *baseResults) learn(ctx context.Context, gates []config.Gate) (gate.Result, error) {
	var counts testrun.Counts
	for _, configured := range gates {
		learned, err := b.of(ctx, configured, true)
		if err != nil {
			return gate.Result{}, err
		}
		if learned.failure != "" {
			summary := "the gate " + configured.Name + " gives no results on the base: " + learned.failure
			return gate.Result{Status: ledger.NotShown, Summary: summary}, nil
		}
		counts.Passed += learned.Counts().Passed
		counts.Failed += learned.Counts().Failed
	}
	if counts.Passed == 0 {
		return gate.Result{Status: ledger.NotShown, Summary: "no test is known to pass before the work"}, nil
	}
	summary := fmt.Sprintf("noted for comparison: %s passed before the work, and %d failed", text.Count(counts.Passed, "test"), counts.Failed)
	return gate.Result{Status: ledger.Passed, Summary: summary}, nil
}
