package verify

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/task"
	"flow/ledger"
)

// sighting is how a checkout was found when its tree was taken. The zero value vouches for nothing.
type sighting struct {
	moment  git.Moment               // just before that
	ignored func() ([]string, error) // its ignored paths, which git is asked for once
}

func sightingOf(ctx context.Context, checkout git.Checkout) sighting {
	list := func() ([]string, error) { return checkout.IgnoredPaths(ctx) }
	return sighting{moment: checkout.Now(), ignored: sync.OnceValues(list)}
}

func (s sighting) watch(ctx context.Context, checkout git.Checkout, tree git.Hash) git.Watch {
	return checkout.WatchUsing(ctx, tree, s.moment, s.ignored)
}

// runWatched runs a battery that must leave the checkout's files as they are in tree.
func runWatched(
	ctx context.Context, t *task.Session, runner *gate.Runner, tree git.Hash, seen sighting, battery gate.Battery,
) gate.Report {
	settings := t.Project.Config
	checkout := t.Project.Main.At(runner.Dir)
	files := &treeWatcher{checkout: checkout, tree: tree, quick: seen.watch(ctx, checkout, tree)}
	if coverage := settings.Hygiene.Coverage; coverage != nil {
		files.coverageReport = coverage.Report
	}
	binding := BindingOf(settings, t.Task(), tree)
	battery.Watch = files.changes
	then := battery.Review
	battery.Review = func(planned gate.Step, check *ledger.Check) {
		noteFlakiness(t.Record, binding, planned, check)
		if then != nil {
			then(planned, check)
		}
	}

	report := runner.Run(ctx, battery)
	if files.sawCoverageReport {
		_ = os.Remove(filepath.Join(runner.Dir, filepath.FromSlash(files.coverageReport))) // if it stays, the verdict is stale
	}
	if runner.Dir == t.Record.Worktree {
		files.quick.Remember(ctx)
	}
	t.ShowChecks(report.Checks...)
	return report
}

// treeWatcher sees whether commands leave a checkout's files as they are in a tree.
type treeWatcher struct {
	checkout git.Checkout
	tree     git.Hash
	quick    git.Watch

	coverageReport    string // flow asked for it, so it may appear although git does not ignore it
	sawCoverageReport bool
}

// changes returns the files that differ from the tree. It asks git unless they are surely untouched.
func (w *treeWatcher) changes(ctx context.Context) ([]string, error) {
	if w.quick.IsQuiet(ctx) {
		return nil, nil
	}
	before := w.checkout.Now()
	now, err := w.checkout.Snapshot(ctx, git.KeepObjects)
	if err != nil {
		return nil, fmt.Errorf("read the files: %w", err)
	}
	if now == w.tree {
		w.quick = w.checkout.Watch(ctx, now, before)
		return nil, nil
	}
	w.quick = git.Watch{}
	changed, err := w.checkout.Diff(ctx, w.tree, now)
	if err != nil {
		return nil, fmt.Errorf("list the changed files: %w", err)
	}
	isNewReport := func(file git.Change) bool { return file.Before == nil && file.After.Path == w.coverageReport }
	if slices.ContainsFunc(changed, isNewReport) {
		w.sawCoverageReport = true
	}
	return slices.DeleteFunc(changed, isNewReport).Paths(), nil
}
