package land

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/internal/workspace"
)

// planLanding returns the landing of verified work, and refuses what no way of combining could make good.
func planLanding(ctx context.Context, t *task.Session, verified verify.Work, base project.Base) (*landing, error) {
	main := t.Project.Main
	tip, err := t.Project.TipOf(ctx, base.Branch)
	switch {
	case err != nil:
		return nil, err
	case tip == "":
		return nil, problem.Refused.Errorf("%s: there is no local branch %s to land on", t.ID, base.Branch).
			WithHint("Make it with `git switch %s`, or merge by pull request and run: flow advance %s", base.Branch, t.ID)
	case tip != base.Tip():
		return nil, git.ErrMoved
	}
	// A base in the middle of a rebase is refused here, so that it is not taken for a conflict.
	err = workspace.WithWorktreesLock(ctx, t, func() error {
		_, err := main.CheckoutsOf(ctx, base.Branch)
		return err
	})
	if err != nil {
		return nil, explainObstacle(t.ID, base.Branch, err)
	}
	local := project.Base{Branch: base.Branch, Tips: []git.Hash{tip}}
	fork, err := local.ForkPoint(ctx, main.Checkout, verified.Head)
	if err != nil {
		return nil, err
	}
	l := &landing{session: t, main: main, work: verified, base: base, fork: fork}
	return l, l.checkUpstream(ctx)
}

// checkUpstream warns of a local base that is behind, and refuses to rewrite commits that it has yet to pull.
func (l *landing) checkUpstream(ctx context.Context) error {
	if len(l.base.Tips) == 1 {
		return nil
	}
	t, branch, upstream := l.session, l.base.Branch, l.base.Tips[1]
	missing, err := l.main.Commits(ctx, upstream, l.base.Tip())
	if err != nil {
		return fmt.Errorf("compare %s with its upstream: %w", branch, err)
	}
	if len(missing) == 0 {
		return nil
	}
	t.Project.Warnf("%s is %s behind its upstream, and the landing is judged without what it lacks",
		branch, text.Count(len(missing), "commit"))
	strategy := t.Project.Config.Land
	if strategy == config.Merge {
		return nil
	}
	shared, err := l.main.MergeBase(ctx, l.work.Head, upstream)
	if err != nil {
		return fmt.Errorf("compare %s with the upstream of %s: %w", t.Record.Branch, branch, err)
	}
	if slices.ContainsFunc(missing, func(commit git.Commit) bool { return commit.Hash == shared }) {
		return problem.Refused.Errorf(
			"%s: %s has commits from upstream that %s lacks, and a %s would pass them off as the task's",
			t.ID, t.Record.Branch, branch, strategy,
		).WithHint("Bring %s up to date with git pull, then run: flow land %s", branch, t.ID)
	}
	return nil
}

// strategies make the commit for a landing's tree, which is the same under each of them.
var strategies = map[config.Strategy]func(*landing, context.Context) (git.Hash, error){
	config.Merge:  (*landing).merge,
	config.Squash: (*landing).squash,
	config.Rebase: (*landing).rebase,
}

// combine makes the landing's result in the scratch checkout, or records the conflict.
func (l *landing) combine(ctx context.Context) error {
	t := l.session
	defer workspace.DiscardScratch(ctx, t)
	scratch, err := workspace.BareScratch(ctx, t, l.base.Tip())
	if err != nil {
		return err
	}
	merged, err := scratch.MergeTrees(ctx, l.base.Tip(), l.work.Head)
	if err != nil {
		return fmt.Errorf("merge %s with %s: %w", t.Record.Branch, l.base.Branch, err)
	}
	if merged.Conflicted {
		return l.recordConflict(ctx, merged)
	}
	l.resultTree = merged.Tree
	l.result, err = strategies[t.Project.Config.Land](l, ctx)
	if err != nil {
		return fmt.Errorf("make the commit to land: %w", err)
	}
	return nil
}

func (l *landing) merge(ctx context.Context) (git.Hash, error) {
	facts := workspace.CommitFacts(l.session)
	usual, _ := ("Merge " + config.DefaultCommitTemplate).Fill(facts)
	message, err := workspace.MergeMessage(ctx, l.session, usual+"\n", facts)
	if err != nil {
		return "", err
	}
	return l.main.CommitAsUser(ctx, l.resultTree, message, l.base.Tip(), l.work.Head)
}

// squash makes one commit, whose message has those of the task's own commits.
func (l *landing) squash(ctx context.Context) (git.Hash, error) {
	commits, err := l.main.Commits(ctx, l.work.Head, l.base.Tip())
	if err != nil {
		return "", err
	}
	facts := workspace.CommitFacts(l.session)
	flows := strings.TrimSpace(workspace.CommitMessage(l.session, facts))
	var paragraphs []string
	for _, commit := range commits {
		if message := strings.TrimSpace(commit.Message); len(commit.Parents) == 1 && message != flows {
			paragraphs = append(paragraphs, message)
		}
	}
	return l.main.CommitAsUser(ctx, l.resultTree, workspace.CommitMessage(l.session, facts, paragraphs...), l.base.Tip())
}

// rebase replays the task's commits on the base, and squashes them if that does not give the merged tree.
// A rebase drops merges, and with them whatever was resolved or repaired in one.
func (l *landing) rebase(ctx context.Context) (git.Hash, error) {
	t := l.session
	rebased, err := t.Project.ScratchOf(t.ID).Checkout().Rebase(ctx, l.work.Head, l.base.Tip())
	if err != nil {
		return "", err
	}
	if rebased != "" {
		tree, err := t.Project.TreeOf(ctx, rebased)
		if err != nil {
			return "", err
		}
		if tree == l.resultTree {
			return rebased, nil
		}
	}
	l.remark = fmt.Sprintf("The commits of %s do not replay on %s one by one, so they landed as one.",
		t.Record.Branch, l.base.Branch)
	return l.squash(ctx)
}
