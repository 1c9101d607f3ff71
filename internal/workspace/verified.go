package workspace

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/task"
	"flow/ledger"
)

// verifiedRef keeps the objects of a task's last pass from `git gc`. Until the work is committed, nothing else does.
func verifiedRef(id ledger.TaskID) git.Ref { return git.Ref("refs/flow/verified/" + id) }

// KeepVerified keeps a tree that has passed, with the commit under it and so the base that it was compared with.
func KeepVerified(ctx context.Context, t *task.Session, tree, head git.Hash) error {
	main := t.Project.Main
	commit, err := main.Shelve(ctx, tree, fmt.Sprintf("%s: the files that passed\n", t.ID), head)
	if err != nil {
		return fmt.Errorf("make a commit of the files that passed: %w", err)
	}
	if err := main.SetRef(ctx, verifiedRef(t.ID), commit); err != nil {
		return fmt.Errorf("write %s: %w", verifiedRef(t.ID), err)
	}
	return nil
}

// releaseVerified keeps only the tree of a closed task, so that `git log --all` no longer shows its commits.
// A failure is passed over: the ref then keeps more than it must.
func releaseVerified(ctx context.Context, t *task.Session) {
	if pass := t.Record.History.LastPass; pass != nil {
		_ = t.Project.Main.SetRef(ctx, verifiedRef(t.ID), git.Hash(pass.Detail.Binding.Tree))
	}
}
