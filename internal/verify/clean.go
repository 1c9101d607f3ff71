package verify

import (
	"context"
	"slices"

	"flow/internal/config"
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
	return inCleanCheckout(ctx, t, occasion, commit, checks)
}

// TrySetup returns an error unless worktrees.setup succeeds in a clean checkout of commit.
func TrySetup(ctx context.Context, t *task.Session, occasion string, commit git.Hash) error {
	_, err := inCleanCheckout(ctx, t, occasion, commit, nil)
	return err
}

func inCleanCheckout(
	ctx context.Context, t *task.Session, occasion string, commit git.Hash, checks []gate.Step,
) (gate.Report, error) {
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
	return runWatched(ctx, t, clean.Runner, tree, git.Moment{}, gate.Battery{Steps: checks}), nil
}
