// Package diff reads what a task changes, and how that stands to today's base. It writes nothing, not even git's objects.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"flow/internal/git"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/ledger"
)

// Diff is a task's change.
type Diff struct {
	Task  ledger.TaskID `json:"task"`
	From  git.Hash      `json:"from"` // the commit of the base that it is taken from
	Tree  git.Hash      `json:"tree"`
	Files []File        `json:"files"`
}

// Lines returns how many lines the change adds and deletes.
func (d *Diff) Lines() (added, deleted int) {
	for _, file := range d.Files {
		added += file.Added
		deleted += file.Deleted
	}
	return added, deleted
}

// OnlyTests returns the part of the change that is to tests.
func (d *Diff) OnlyTests() *Diff {
	part := *d
	part.Files = slices.DeleteFunc(slices.Clone(d.Files), func(file File) bool { return !file.Test })
	return &part
}

// WithoutPatches returns the change with its files and their counts alone.
func (d *Diff) WithoutPatches() *Diff {
	part := *d
	part.Files = slices.Clone(d.Files)
	for i := range part.Files {
		part.Files[i].Patch = ""
	}
	return &part
}

// Of returns a task's change as it is now: committed, uncommitted and untracked work alike.
// For a task that is merged or closed, it is the change that was made.
func Of(ctx context.Context, p *project.Project, record *ledger.Record) (*Diff, error) {
	if !record.Developed {
		return nil, problem.Refused.Errorf("%s is %s, and has no work to show", record.ID, record.Standing()).
			WithHint("%s", next.For(p, &record.Task))
	}
	if record.Resolution == ledger.Merged {
		return OfLastPass(ctx, p, record)
	}
	now, err := readWork(ctx, p, &record.Task)
	if err != nil {
		return nil, err
	}
	if now == nil {
		return OfLastPass(ctx, p, record)
	}
	defer now.close()
	base, err := p.Base(ctx)
	if err != nil {
		return nil, err
	}
	fork, err := base.ForkPoint(ctx, now.repo, now.commit)
	if err != nil {
		return nil, err
	}
	fork, err = p.ForkBeforeOwnWork(ctx, record, fork)
	if err != nil {
		return nil, err
	}
	found, err := between(ctx, p, now.repo, &record.Task, fork, now.tree)
	if err == nil && len(found.Files) == 0 && record.History.LastCommit != "" { // the base has taken it in
		return OfLastPass(ctx, p, record)
	}
	return found, err
}

// Between returns the change from a commit to a tree that git has stored, such as those of a verdict.
func Between(ctx context.Context, p *project.Project, owner *ledger.Task, from, tree git.Hash) (*Diff, error) {
	return between(ctx, p, p.Main.Checkout, owner, from, tree)
}

func between(ctx context.Context, p *project.Project, repo git.Checkout, owner *ledger.Task, from, tree git.Hash) (*Diff, error) {
	changes, err := repo.Diff(ctx, from, tree)
	if err != nil {
		return nil, fmt.Errorf("list the changed files: %w", err)
	}
	files, err := describe(ctx, p, repo, owner, changes)
	if err != nil {
		return nil, err
	}
	return &Diff{Task: owner.ID, From: from, Tree: tree, Files: files}, nil
}

// OfLastPass returns the change that the gates last passed.
func OfLastPass(ctx context.Context, p *project.Project, record *ledger.Record) (*Diff, error) {
	gone := problem.Refused.Errorf("the work of %s is not in this clone", record.ID).
		WithHint("If it was done elsewhere, fetch the branch %s or the base that it was merged into.",
			cmp.Or(record.Branch, string(project.BranchOf(record.ID))))
	pass := record.History.LastPass
	if pass == nil {
		return nil, gone
	}
	from, tree := git.Hash(pass.Detail.Base), git.Hash(pass.Detail.Binding.Tree)
	for _, recorded := range []git.Hash{from, tree} {
		if _, err := p.Main.TreeOf(ctx, recorded); err != nil {
			return nil, cmp.Or(ctx.Err(), error(gone))
		}
	}
	return Between(ctx, p, &record.Task, from, tree)
}
