package verify

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/task"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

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
	base := newBaseResults(t, nil, commit)
	gates = slices.DeleteFunc(gates, func(configured config.Gate) bool { return base.knows(ctx, gateCheck(configured)) })
	if len(gates) == 0 {
		return
	}
	runner, err := workspace.NewTrialRunner(t)
	if err != nil {
		return
	}
	base.trees = newTrees(t, runner)
	defer base.trees.close(ctx)
	runner.One(ctx, gate.Step{Name: ledger.BaseCheck, Kind: ledger.PreparationCheck, Judge: func(ctx context.Context, _ io.Writer) (gate.Result, error) {
		return base.learn(ctx, gates)
	}})
}

func (b *baseResults) learn(ctx context.Context, gates []config.Gate) (gate.Result, error) {
	var counts testrun.Counts
	for _, configured := range gates {
		learned, err := b.of(ctx, gateCheck(configured), false)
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
