package verify

import (
	"context"
	"fmt"
	"io"
	"slices"

	"flow/internal/config"
	"flow/internal/detect"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

// Again runs the gates and the contract of verified work once more, in a clean checkout of commit.
// That finds what passed only thanks to files that git does not hold. The gates
// are those of the verdict and, unless it is nil, those for which alsoApplies is true.
// It runs no command if the verification had a clean run of the same tree.
func Again(
	ctx context.Context, t *task.Session, occasion string, verified Work, commit git.Hash,
	alsoApplies func(config.Gate) bool,
) (gate.Report, error) {
	checks := gateChecks(t.Project.Config, func(configured config.Gate) bool {
		inVerdict := slices.Contains(t.Record.Gates, ledger.Gate{Name: configured.Name, Passes: true})
		return inVerdict || alsoApplies != nil && alsoApplies(configured)
	})
	for _, requirement := range verified.Terms.Contract.Requirements {
		check := requirementCheck(t, requirement, verified.Binding)
		if requirement.SideEffects {
			check.Skip = "it has side effects, and has run already"
		}
		checks = append(checks, check)
	}
	tree, err := t.Project.TreeOf(ctx, commit)
	if err != nil {
		return gate.Report{}, err
	}
	if answered := answeredByCleanRun(t.Record, verified, tree, checks); answered != nil {
		runner, err := workspace.NewRunner(t, t.Record.Workspace, occasion)
		if err != nil {
			return gate.Report{}, err
		}
		report := runner.Run(ctx, gate.Battery{Steps: answered})
		t.ShowChecks(report.Checks...)
		return report, nil
	}
	change, err := ChangeOf(ctx, t.Project, t.Record, Work{Terms: verified.Terms, Head: commit, Tree: tree})
	if err != nil {
		return gate.Report{}, err
	}
	return (&run{session: t, change: change}).inCleanCheckout(ctx, occasion, commit, append(firstSetup(ctx, t), checks...))
}

// answeredByCleanRun returns checks that need run no command, since each has passed on a tree
// in the clean checkout of the verdict's own verification. It returns nil if any has not.
func answeredByCleanRun(record *ledger.Record, verified Work, tree git.Hash, checks []gate.Step) []gate.Step {
	pass := lastPassOn(record, verified.Binding)
	if pass == nil || tree != verified.Tree {
		return nil
	}
	clean := cleanCheckOf(pass)
	if clean.Status != ledger.Passed {
		return nil
	}
	answered := slices.Clone(checks)
	for i, planned := range answered {
		if planned.Skip != "" || planned.Judge != nil {
			continue
		}
		isItsRun := func(run ledger.Check) bool { return run.Kind == planned.Kind && run.Name == planned.Name }
		at := slices.IndexFunc(clean.Runs, isItsRun)
		if at < 0 {
			return nil
		}
		answered[i].Judge = func(_ context.Context, log io.Writer) (gate.Result, error) {
			const summary = "it passed on this tree in a clean checkout already"
			_, err := fmt.Fprintln(log, "The output is in", clean.Runs[at].Log)
			return gate.Result{Status: ledger.Passed, Summary: summary, Known: clean.Runs[at].Known}, err
		}
	}
	return answered
}

// cleanCheckOf returns the record of cleanStep in a pass, or the zero Check.
func cleanCheckOf(pass *Pass) ledger.Check {
	if check := ledger.BuiltIn(pass.Detail.Checks, ledger.CleanCheck); check != nil {
		return *check
	}
	return ledger.Check{}
}

// firstSetup returns the set-up that `flow init` would propose, if the config has none because
// the project needed none before this task. No task can change the config.
func firstSetup(ctx context.Context, t *task.Session) []gate.Step {
	settings := t.Project.Config
	if settings.Worktrees.Setup != "" {
		return nil
	}
	proposedIn := func(dir string) string {
		found, _ := detect.Unignored(ctx, t.Project.Main.At(dir)) // the gates then run without one
		return found.Setup
	}
	command := proposedIn(t.Record.Worktree)
	if command == "" || command == proposedIn(t.Project.Main.Dir) {
		return nil
	}
	return []gate.Step{{Name: "setup", Kind: ledger.PreparationCheck, Command: command, Timeout: settings.CheckTimeout}}
}

// TrySetup returns an error unless worktrees.setup succeeds in a clean checkout of commit.
func TrySetup(ctx context.Context, t *task.Session, occasion string, commit git.Hash) error {
	_, err := (&run{session: t}).inCleanCheckout(ctx, occasion, commit, nil)
	return err
}

func (r *run) inCleanCheckout(ctx context.Context, occasion string, commit git.Hash, checks []gate.Step) (gate.Report, error) {
	t := r.session
	tree, err := t.Project.TreeOf(ctx, commit)
	if err != nil {
		return gate.Report{}, err
	}
	if err := workspace.RemoveScratch(ctx, t); err != nil {
		return gate.Report{}, err
	}
	defer workspace.DiscardScratch(ctx, t)
	clean, err := workspace.OpenScratch(ctx, t, occasion)
	if err != nil {
		return gate.Report{}, err
	}
	if err := clean.CheckOut(ctx, commit); err != nil {
		return gate.Report{}, err
	}
	if len(clean.SetupChanged) > 0 {
		changed := text.List(clean.SetupChanged)
		return gate.Report{}, problem.CannotRun.
			Errorf("%s: worktrees.setup changes %s, so the gates would not run on the commit", t.ID, changed).
			WithHint("Run the set-up in the worktree and verify its changes too, or make it leave tracked files alone.")
	}
	r.runner, r.trees = clean.Runner, newTrees(t, clean.Runner)
	r.base = newBaseResults(t, r.trees, baseOf(t.Record, r.change))
	r.trees.restore = func(ctx context.Context) error {
		r.trees.current = ""
		if err := clean.CheckOut(ctx, commit); err != nil {
			return err
		}
		clean.Runner.Within(clean.Runner.Place).Run(ctx, gate.Battery{Steps: append(firstSetup(ctx, t), buildChecks(t.Project.Config)...)})
		return ctx.Err()
	}
	for i, planned := range checks {
		checks[i] = r.withBaseInMind(planned)
	}
	return runWatched(ctx, t, clean.Runner, tree, sighting{}, gate.Battery{Steps: checks}), nil
}
