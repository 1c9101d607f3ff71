package diff

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/project"
	"flow/ledger"
)

// work is all that a task has at one moment, as a commit that may exist only until close is called.
type work struct {
	repo         git.Checkout // which can read the commit
	commit, tree git.Hash
	close        func()
}

// readWork returns the files of a task's worktree, or else what git has kept of them. It returns nil if that is nothing.
func readWork(ctx context.Context, p *project.Project, owner *ledger.Task) (*work, error) {
	if own := p.WorktreeOf(owner); owner.Worktree != "" && !owner.Elsewhere && own.Exists() {
		if err := own.Reachable(); err != nil {
			return nil, err
		}
		return readCheckout(ctx, own.Checkout())
	}
	var names []git.Ref
	if owner.Resolution == ledger.Abandoned {
		names = append(names, git.Ref(owner.SavedRef))
	}
	for _, name := range append(names, project.BranchOf(owner.ID).Ref(), git.Ref(owner.Commit)) {
		if name == "" {
			continue
		}
		commit, err := p.Main.Resolve(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("resolve %s: %w", name, err)
		}
		if commit != "" {
			tree, err := p.TreeOf(ctx, commit)
			return &work{repo: p.Main.Checkout, commit: commit, tree: tree, close: func() {}}, err
		}
	}
	return nil, nil
}

func readCheckout(ctx context.Context, checkout git.Checkout) (*work, error) {
	snapshotter, err := checkout.Snapshotter(ctx, git.DiscardObjects)
	if err != nil {
		return nil, fmt.Errorf("read the worktree's files: %w", err)
	}
	found := &work{repo: snapshotter.Checkout(), close: snapshotter.Close}
	found.commit, found.tree, err = snapshotter.Commit(ctx)
	if err != nil {
		snapshotter.Close()
		return nil, fmt.Errorf("read the worktree's files: %w", err)
	}
	return found, nil
}
