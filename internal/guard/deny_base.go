package guard

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/guard/shell"
)

// head stands for the branch that is checked out.
const head = "HEAD"

// branchesMovedBy returns the local branches that a git command would move, rename or delete, as it names them.
func branchesMovedBy(run shell.Run) []string {
	switch verb, options := gitCall(run); verb {
	case "commit", "merge", "cherry-pick", "revert", "am", "filter-branch":
		return []string{head}
	case "rebase":
		return []string{cmp.Or(options.Operand(1), head)}
	case "reset":
		_, err := os.Lstat(shell.Join(run.Dir, options.Operand(0)))
		if isFile := err == nil; len(options.Operands) == 1 && len(options.Paths) == 0 && !isFile && options.Operand(0) != head {
			return []string{head}
		}
	case "pull":
		return append(fetchedInto(options), head)
	case "fetch":
		return fetchedInto(options)
	case "checkout", "switch", "worktree":
		return options.Values("-B", "-C", "--force-create")
	case "update-ref":
		return []string{options.Operand(0)}
	case "symbolic-ref":
		if len(options.Operands) > 1 && options.Operand(0) != head {
			return options.Operands[:1]
		}
	case "branch":
		return branchesEditedBy(options)
	}
	return nil
}

// fetchedInto returns the local sides of the refspecs that follow the remote.
func fetchedInto(options shell.Options) (destinations []string) {
	for i, refspec := range options.Operands {
		if i > 0 && strings.Contains(refspec, ":") {
			destinations = append(destinations, destinationOf(refspec))
		}
	}
	return destinations
}

func branchesEditedBy(options shell.Options) []string {
	names := options.Operands
	switch renames := options.Has("-m", "-M", "--move"); {
	case len(names) == 0 || options.Has("-r", "--remotes"):
		return nil
	case renames && len(names) == 1:
		return []string{head, names[0]}
	case renames || options.Has("-d", "-D", "--delete"):
		return names
	case options.Has("-c", "-C", "--copy"):
		return names[len(names)-1:]
	case options.Has("-f", "--force"):
		return names[:1]
	}
	return nil
}

// movesBase keeps an agent that has a task from moving the local base, and any other from moving it to a task's work.
func (t *trial) movesBase(ctx context.Context, run shell.Run) string {
	moved := branchesMovedBy(run)
	if len(moved) == 0 {
		return ""
	}
	task := t.atWork()
	if verb, options := gitCall(run); task == nil && verb != "commit" {
		task = t.taskNamedIn(ctx, options.Operands...)
	}
	if task == nil {
		return ""
	}
	repo := t.repositoryOf(ctx, run)
	isBase := func(name string) bool {
		if name == head {
			name = string(t.branchAt(ctx, run, repo))
		}
		return name != "" && name != task.Branch && namesBranch(name, t.baseBranch(ctx))
	}
	if repo == nil || !slices.ContainsFunc(moved, isBase) {
		return ""
	}
	return fmt.Sprintf("this would move the base branch, %s, which %s reaches only when a person runs flow land. "+
		"Commit in the task's worktree; to bring the base into it, run: flow update %[2]s", t.base, task.ID)
}

// writesBaseRef covers the files in which git keeps the base branch.
func (t *trial) writesBaseRef(ctx context.Context, f target) string {
	gitDir := t.project.Main.CommonDir
	if f.use == shell.Read || !isUnder(f.real, gitDir) || t.atWork() == nil {
		return ""
	}
	for _, file := range []git.Ref{t.baseBranch(ctx).Ref(), "packed-refs"} {
		if f.changes(shell.Join(gitDir, string(file))) {
			return fmt.Sprintf("%s holds the base branch, %s, which moves only when a person runs flow land. Leave it to git.", f, t.base)
		}
	}
	return ""
}
