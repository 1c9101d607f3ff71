package guard

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/guard/shell"
)

// gitValued lists, for each verb that a guard reads, the flags that take a value.
var gitValued = map[string]string{
	"push":     "-o --push-option --repo --receive-pack --exec",
	"commit":   "-m -F -c -C -t -u? -S? --message --file --author --date --template --fixup --squash --trailer --reuse-message --reedit-message",
	"merge":    "-m -F -s -X",
	"rebase":   "--onto -x --exec -s -X",
	"fetch":    "--depth -j -o",
	"worktree": "-b -B --reason",
	"restore":  "-s --source",
	"log":      "-S -G -n --grep --author --glob --exclude",
	"rev-list": "--glob --exclude",
	"grep":     "-e -f -A -B -C -m",
	"tag":      "-m -F",
	"checkout": "-b -B --orphan",
	"switch":   "-c -C --create --force-create --orphan",
	"clean":    "-e --exclude",
	"stash":    "-m --message",
	"config":   "-f --file --type --default",

	"update-ref": "-m",
}

// gitCall returns a git command's verb, or "" for any other program.
func gitCall(run shell.Run) (verb string, options shell.Options) {
	if run.Program != "git" || len(run.Args) == 0 {
		return "", options
	}
	if options = shell.Parse(run.Args[1:], gitValued[run.Args[0]]); options.Has("--help", "--dry-run") {
		return "", options
	}
	return run.Args[0], options
}

// repositoryOf returns the checkout that git would work in, or nil if that is
// another repository's. A folder that cannot be told is taken to be the agent's own.
func (t *trial) repositoryOf(ctx context.Context, run shell.Run) *git.Repo {
	switch dir := strings.TrimSuffix(cmp.Or(run.GitDir, run.Dir), "/.git"); {
	case !shell.IsKnown(dir):
		return cmp.Or(t.checkoutAt(ctx, t.Dir), t.project.Main)
	case isUnder(resolve(dir, true), t.project.Main.CommonDir):
		return t.project.Main
	default:
		return t.checkoutAt(ctx, dir)
	}
}

func pushOf(run shell.Run) (options shell.Options, refspecs []string, pushes bool) {
	verb, options := gitCall(run)
	if len(options.Operands) > 1 {
		refspecs = options.Operands[1:]
	}
	return options, refspecs, verb == "push" && !options.Has("-n")
}

func (t *trial) pushesBase(ctx context.Context, run shell.Run) string {
	options, refspecs, pushes := pushOf(run)
	if !pushes {
		return ""
	}
	repo := t.repositoryOf(ctx, run)
	if repo == nil {
		return ""
	}
	if len(refspecs) == 0 && !options.Has("--tags") {
		refspecs = []string{head}
	}
	base := t.baseBranch(ctx)
	reachesBase := func(refspec string) bool {
		destination := destinationOf(refspec)
		if destination == head || destination == "@" {
			return base != "" && t.branchAt(ctx, run, repo) == base
		}
		return refspec == ":" || namesBranch(destination, base)
	}
	if !options.Has("--all", "--branches", "--mirror") && !slices.ContainsFunc(refspecs, reachesBase) {
		return ""
	}
	return fmt.Sprintf("this would push to the base branch, %s. Push the task's own branch by name instead; a person merges it, or runs flow land.", base)
}

// namesBranch reports whether a name, a ref or a pattern of refs stands for a branch.
func namesBranch(name string, branch git.Branch) bool {
	matches, _ := path.Match(strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "heads/"), string(branch))
	return matches || name == "refs/heads/*"
}

func destinationOf(refspec string) string {
	return strings.TrimPrefix(refspec[strings.LastIndex(refspec, ":")+1:], "+")
}

// branchAt returns the branch that will be checked out when a run starts, which the line may have switched.
func (t *trial) branchAt(ctx context.Context, run shell.Run, repo *git.Repo) git.Branch {
	for _, earlier := range slices.Backward(t.past) {
		verb, options := gitCall(earlier)
		if verb != "checkout" && verb != "switch" || earlier.Dir != run.Dir || len(options.Paths) > 0 {
			continue
		}
		if created := options.Values("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan"); len(created) > 0 {
			return git.Branch(created[0])
		}
		_, err := os.Lstat(shell.Join(run.Dir, options.Operand(0)))
		if isFile := verb == "checkout" && err == nil; len(options.Operands) == 1 && !isFile {
			return git.Branch(options.Operand(0))
		}
	}
	if !shell.IsKnown(run.Dir) {
		return ""
	}
	return t.currentBranch(ctx, repo.Checkout)
}

func (t *trial) currentBranch(ctx context.Context, checkout git.Checkout) git.Branch {
	if task := t.placeOf(checkout.Dir).Task; task != nil && checkout.IsSurelyOn(git.Branch(task.Branch)) {
		return git.Branch(task.Branch)
	}
	branch, err := checkout.CurrentBranch(ctx)
	if err != nil {
		t.taskGuardsDown(err)
	}
	return branch
}

func (t *trial) forcesPush(ctx context.Context, run shell.Run) string {
	options, refspecs, pushes := pushOf(run)
	forced := options.Has("-f", "--mirror") || options.HasPrefix("--force") ||
		slices.ContainsFunc(refspecs, func(refspec string) bool { return strings.HasPrefix(refspec, "+") })
	if !pushes || !forced || t.repositoryOf(ctx, run) == nil {
		return ""
	}
	return "a force push can destroy commits on the remote. Add a commit, or merge, and push without force; if history must be rewritten, ask the user to push."
}

// rewritesTrace covers what git can do to the ledger: move its refs, or sweep its ignored files away.
func (t *trial) rewritesTrace(ctx context.Context, run shell.Run) string {
	isTrace := func(refspec string) bool { return strings.HasPrefix(destinationOf(refspec), "refs/flow/") }
	namesTrace := false
	switch verb, options := gitCall(run); verb {
	case "update-ref":
		namesTrace = isTrace(options.Operand(0))
	case "symbolic-ref":
		namesTrace = isTrace(options.Operand(0)) && len(options.Operands) > 1
	case "fetch", "push":
		namesTrace = slices.ContainsFunc(options.Operands, func(refspec string) bool {
			return isTrace(refspec) && (strings.Contains(refspec, ":") || options.Has("-d", "--delete"))
		})
	case "clean":
		if options.Has("-x", "-X") && !options.Has("-n") && t.sweepsLedger(run.Dir, options.Operands) {
			return "git clean -x would delete the ledger, which git ignores. Name the folders to clean, or leave out -x."
		}
	case "stash":
		if options.Has("-a", "--all") && t.sweepsLedger(t.placeOf(run.Dir).Checkout, options.Paths) {
			return "git stash --all would take the ledger away, which git ignores. Use --include-untracked instead."
		}
	}
	if !namesTrace || t.repositoryOf(ctx, run) == nil {
		return ""
	}
	return "refs/flow/ is the ledger's trace, which only flow writes. To add to a task's record, run: flow note ID TEXT"
}

func (t *trial) sweepsLedger(dir string, pathspecs []string) bool {
	if len(pathspecs) == 0 {
		pathspecs = []string{"."}
	}
	return dir != "" && shell.IsKnown(dir) && t.placeOf(dir).IsMain() && slices.ContainsFunc(pathspecs, func(pathspec string) bool {
		swept := resolve(shell.Join(dir, pathspec), true)
		return pathspec == ":/" || isUnder(t.ledgerDir(), swept) || isUnder(swept, t.ledgerDir())
	})
}
