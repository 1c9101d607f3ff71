package land

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/text"
)

// unpushedModules returns the submodule commits that the landing needs and no remote has.
// It refuses if the main checkout has nowhere to keep one.
func (l *landing) unpushedModules(ctx context.Context) ([]git.Module, error) {
	t := l.session
	modules, err := t.Worktree().UnpushedModules(ctx, l.base.Tip())
	if err != nil {
		return nil, fmt.Errorf("look for unpushed submodule commits: %w", err)
	}
	for _, module := range modules {
		if l.main.Inside(module.Path).Exists() {
			continue
		}
		return nil, problem.Refused.Errorf(
			"%s: the commit %s of the submodule %s is not pushed, "+
				"and the main checkout has no copy of that submodule to keep it in",
			t.ID, module.Commit.Short(), module.Path,
		).WithHint("%s is as it was. Push the commit from %s, then run: flow land %s",
			l.base.Branch, t.Worktree().Checkout().Inside(module.Path).Dir, t.ID)
	}
	return modules, nil
}

// keepModules copies submodule commits to the main checkout, so that they outlive the worktree.
func (l *landing) keepModules(ctx context.Context, modules []git.Module) error {
	t := l.session
	for _, module := range modules {
		keeper, ref := l.main.Inside(module.Path), git.Ref("refs/flow/landed/"+module.Commit.Short())
		if err := keeper.FetchInto(ctx, ref, t.Worktree().Checkout().Inside(module.Path), module.Commit); err != nil {
			return fmt.Errorf("keep the commit of the submodule %s: %w", module.Path, err)
		}
		t.Project.Warnf("the commit %s of the submodule %s is not pushed, so other clones cannot check it out; "+
			"before you push the base, run: git -C %s push origin %s",
			module.Commit.Short(), module.Path, text.ShellWord(keeper.Dir),
			text.ShellWord(string(ref)+":refs/heads/"+t.Record.Branch))
	}
	return nil
}
