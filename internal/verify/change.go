package verify

import (
	"context"
	"fmt"

	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/workspace"
	"flow/ledger"
)

// Work is a task's worktree at one moment, with the terms that it is held to.
type Work struct {
	Terms   terms.Terms
	Head    git.Hash
	Tree    git.Hash // committed, uncommitted and untracked files alike
	Binding ledger.Binding

	seen sighting
}

// Change is work set against the base.
type Change struct {
	Work
	Base  project.Base
	Fork  git.Hash    // the commit that the diff is taken from
	Files git.Changes // from Fork to Tree

	// Landed is true if work that was reviewed and committed is in the base already, and so may not be among the files.
	Landed bool
}

// IsEmpty reports whether the task has no work to show, in its worktree or in the base.
func (c Change) IsEmpty() bool { return len(c.Files) == 0 && !c.Landed }

// concerns reports whether a gate must run for the change.
func (c Change) concerns(configured config.Gate) bool {
	return c.Landed || configured.AppliesTo(c.Files.Paths())
}

// BindingOf returns what a verdict on a tree of a task would be about, under today's contract and gates.
func BindingOf(settings *config.Config, owner *ledger.Task, tree git.Hash) ledger.Binding {
	return ledger.Binding{Tree: string(tree), Contract: owner.ContractSHA, Config: ledger.Digest(settings.GateHash())}
}

// CurrentChange returns the task's work as it is now, set against the base.
func CurrentChange(ctx context.Context, t *task.Session, frozen terms.Terms) (Change, error) {
	var change Change
	work, err := readWork(ctx, t, frozen, func(head git.Hash) (err error) {
		change, err = locateAgainstBase(ctx, t.Project, t.Record, head)
		return err
	})
	if err != nil {
		return Change{}, err
	}
	change, err = change.withWork(ctx, t.Project.Main.Checkout, work)
	if err != nil {
		return Change{}, err
	}
	return change, t.Worktree().Checkout().RefusePlainText(ctx, change.Files.Paths()) // the author may have committed some
}

// ChangeOf sets work against the base as that is now.
func ChangeOf(ctx context.Context, p *project.Project, record *ledger.Record, work Work) (Change, error) {
	change, err := locateAgainstBase(ctx, p, record, work.Head)
	if err != nil {
		return Change{}, err
	}
	return change.withWork(ctx, p.Main.Checkout, work)
}

// currentWork returns the task's work as it is now.
func currentWork(ctx context.Context, t *task.Session, frozen terms.Terms) (Work, error) {
	return readWork(ctx, t, frozen, func(git.Hash) error { return nil })
}

// readWork makes sure that the worktree is there and on its branch, and takes a snapshot of it.
// The snapshot is slow, so meanwhile it calls withHead for whatever needs only the head.
func readWork(ctx context.Context, t *task.Session, frozen terms.Terms, withHead func(git.Hash) error) (Work, error) {
	if err := workspace.RestoreWorktree(ctx, t); err != nil {
		return Work{}, err
	}
	own := t.Worktree()
	work := Work{Terms: frozen, seen: sightingOf(ctx, own.Checkout())}
	readHead := func() (err error) {
		work.Head, err = own.Head(ctx)
		if err != nil {
			return err
		}
		return withHead(work.Head)
	}
	readTree := func() (err error) {
		work.Tree, err = own.Snapshot(ctx)
		return err
	}
	if err := git.Together(readHead, readTree); err != nil {
		return Work{}, err
	}
	work.Binding = BindingOf(t.Project.Config, t.Task(), work.Tree)
	return work, nil
}

// locateAgainstBase returns the change of a head, as yet without its work and its files.
func locateAgainstBase(ctx context.Context, p *project.Project, record *ledger.Record, head git.Hash) (Change, error) {
	base, err := p.Base(ctx)
	if err != nil {
		return Change{}, err
	}
	fork, err := base.ForkPoint(ctx, p.Main.Checkout, head)
	if err != nil {
		return Change{}, err
	}
	fork, err = p.ForkBeforeOwnWork(ctx, record, fork)
	if err != nil {
		return Change{}, err
	}
	landed, err := base.HasMerged(ctx, p.Main, record.History.LastCommit)
	if err != nil {
		return Change{}, err
	}
	return Change{Base: base, Fork: fork, Landed: landed}, nil
}

func (c Change) withWork(ctx context.Context, repo git.Checkout, work Work) (Change, error) {
	files, err := repo.Diff(ctx, c.Fork, work.Tree)
	if err != nil {
		return Change{}, fmt.Errorf("list the changed files: %w", err)
	}
	c.Work, c.Files = work, files
	return c, nil
}
