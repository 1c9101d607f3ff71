package worktree

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"flow/internal/git"
)

// modulePolicy says what becomes of a submodule that has its files already.
type modulePolicy int

const (
	keepModules  modulePolicy = iota // someone may be working in it
	resetModules                     // it goes to the recorded commit
)

// InitSubmodules checks out, at any depth, the submodules that the main checkout
// has initialised, and returns the paths of the others. It leaves alone those that are there.
func (w Worktree) InitSubmodules(ctx context.Context) (empty []string, err error) {
	return fillModules(ctx, w.checkout, []git.Checkout{w.main}, keepModules)
}

// fillModules takes a checkout's submodules from sources, which are other checkouts of the same project.
func fillModules(ctx context.Context, checkout git.Checkout, sources []git.Checkout, policy modulePolicy) (empty []string, err error) {
	modules, err := checkout.Modules(ctx)
	if err != nil {
		return nil, err
	}
	for _, module := range modules {
		var copies []git.Checkout
		for _, source := range sources {
			if other := source.Inside(module.Path); other.Exists() {
				copies = append(copies, other)
			}
		}
		submodule := checkout.Inside(module.Path)
		if isBehindLink(checkout, module) {
			continue
		}
		if err := fillModule(ctx, checkout, module, copies, policy); err != nil {
			return nil, fmt.Errorf("check out %s in the submodule %s: %w", module.Commit.Short(), submodule.Dir, err)
		}
		if !submodule.Exists() {
			empty = append(empty, module.Path)
			continue
		}
		below, err := fillModules(ctx, submodule, copies, policy)
		if err != nil {
			return nil, err
		}
		for _, name := range below {
			empty = append(empty, path.Join(module.Path, name))
		}
	}
	return empty, nil
}

func fillModule(ctx context.Context, parent git.Checkout, module git.Module, copies []git.Checkout, policy modulePolicy) error {
	submodule := parent.Inside(module.Path)
	if !submodule.Exists() {
		if policy == keepModules && !isVacant(submodule.Dir) {
			return nil
		}
		if attached, err := parent.AttachModule(ctx, module, copies); err != nil || !attached {
			return err
		}
	}
	if filled, err := submodule.HasIndex(ctx); err != nil || filled && policy == keepModules {
		return err
	}
	if err := submodule.Obtain(ctx, module.Commit, copies); err != nil {
		return err
	}
	return overwrite(ctx, submodule, module.Commit)
}

// checkedOutModules returns the submodules that are on disk, at any depth.
func checkedOutModules(ctx context.Context, checkout git.Checkout) (found []git.Checkout, err error) {
	if !checkout.Exists() {
		return nil, nil
	}
	modules, err := checkout.Modules(ctx)
	if err != nil {
		return nil, err
	}
	for _, module := range modules {
		submodule := checkout.Inside(module.Path)
		if !submodule.Exists() || isBehindLink(checkout, module) {
			continue
		}
		below, err := checkedOutModules(ctx, submodule)
		if err != nil {
			return nil, err
		}
		found = append(append(found, submodule), below...)
	}
	return found, nil
}

// UnpushedModules returns the submodules, at any depth, that the worktree has at
// another commit than tip does, and one that no remote is known to have.
func (w Worktree) UnpushedModules(ctx context.Context, tip git.Hash) ([]git.Module, error) {
	return unpushedModules(ctx, w.checkout, tip)
}

func unpushedModules(ctx context.Context, checkout git.Checkout, before git.Hash) (found []git.Module, err error) {
	modules, err := checkout.Modules(ctx)
	if err != nil {
		return nil, err
	}
	for _, module := range modules {
		submodule := checkout.Inside(module.Path)
		if !submodule.Exists() || isBehindLink(checkout, module) {
			continue
		}
		var earlier git.Hash
		if before != "" {
			if earlier, err = checkout.ObjectAt(ctx, before, module.Path); err != nil {
				return nil, err
			}
		}
		if earlier == module.Commit {
			continue
		}
		if pushed, err := submodule.IsPushed(ctx, module.Commit); err != nil {
			return nil, err
		} else if !pushed {
			found = append(found, module)
		}
		below, err := unpushedModules(ctx, submodule, earlier)
		if err != nil {
			return nil, err
		}
		for _, inner := range below {
			inner.Path = path.Join(module.Path, inner.Path)
			found = append(found, inner)
		}
	}
	return found, nil
}

// isBehindLink reports whether a submodule's path leads somewhere that is not the checkout's.
func isBehindLink(parent git.Checkout, module git.Module) bool {
	return git.Physical(parent.Inside(module.Path).Dir) != filepath.Join(git.Physical(parent.Dir), module.Path)
}

// listWithin returns a listing of paths for a checkout and for its submodules, each path from the top.
func listWithin(
	ctx context.Context, checkout git.Checkout, list func(git.Checkout, context.Context) ([]string, error),
) (paths []string, err error) {
	submodules, err := checkedOutModules(ctx, checkout)
	if err != nil {
		return nil, err
	}
	for _, part := range append(submodules, checkout) {
		names, err := list(part, ctx)
		if err != nil {
			return nil, err
		}
		folder := filepath.ToSlash(strings.TrimPrefix(part.Dir, checkout.Dir)) + "/"
		for _, name := range names {
			paths = append(paths, strings.TrimPrefix(folder+name, "/"))
		}
	}
	return paths, nil
}
