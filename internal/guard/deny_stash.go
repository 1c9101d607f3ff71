package guard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flow/internal/git"
	"flow/internal/guard/shell"
	"flow/internal/text"
)

// wholeStash stands for every entry.
const wholeStash = "*"

// stashTakenBy returns the entry that a git command would apply or delete, as it names it, or "".
func stashTakenBy(run shell.Run) string {
	const newest = "0"
	isStash := func(name string) bool { return name == "stash" || name == "refs/stash" }
	verb, options := gitCall(run)
	switch verb + " " + options.Operand(0) {
	case "stash pop", "stash apply", "stash drop":
		return cmp.Or(options.Operand(1), newest)
	case "stash branch":
		return cmp.Or(options.Operand(2), newest)
	case "stash clear", "update-ref refs/stash":
		return wholeStash
	case "reflog delete":
		if name, _, _ := strings.Cut(options.Operand(1), "@"); isStash(name) {
			return options.Operand(1)
		}
	case "reflog expire":
		if options.Has("--all") || slices.ContainsFunc(options.Operands, isStash) {
			return wholeStash
		}
	}
	return ""
}

// indexOfStash finds an entry by its number, as stash@{N} or by its commit. It returns -1 if there is none.
func indexOfStash(stashes []git.Stash, name string) int {
	number := strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "stash")
	if index, err := strconv.Atoi(cmp.Or(strings.Trim(number, "@{}"), "0")); err == nil && index >= 0 && index < len(stashes) {
		return index
	}
	const shortestHash = 4
	return slices.IndexFunc(stashes, func(stash git.Stash) bool {
		return len(name) >= shortestHash && strings.HasPrefix(string(stash.Commit), name)
	})
}

// takesOthersStash judges an entry by the branch that it was made on, since git records no more of where it came from.
func (t *trial) takesOthersStash(ctx context.Context, run shell.Run) string {
	taken := stashTakenBy(run)
	if taken == "" {
		return ""
	}
	repo := t.repositoryOf(ctx, run)
	if repo == nil {
		return ""
	}
	stashes, err := repo.Stashes(ctx)
	if err != nil {
		t.taskGuardsDown(err)
	}
	if len(stashes) == 0 {
		return ""
	}
	here := t.currentBranch(ctx, repo.Checkout)
	stashes = t.stashesAfterPast(ctx, repo, stashes, here)
	for i, stash := range stashes {
		if (taken == wholeStash || i == indexOfStash(stashes, taken)) && t.isOthersStash(ctx, repo, stash, here) {
			return fmt.Sprintf("all checkouts share one stash, and stash@{%d} was made in another, on %s. "+
				"Find your own entry with `git stash list`, and name it; a commit on your branch is a safer place for work.",
				i, text.Line(string(cmp.Or(stash.Branch, "no branch"))))
		}
	}
	return ""
}

// stashesAfterPast applies what the line has done to the stash so far.
// With nothing to save, `git stash` adds no entry, and a later `pop` takes somebody else's.
func (t *trial) stashesAfterPast(ctx context.Context, repo *git.Repo, stashes []git.Stash, here git.Branch) []git.Stash {
	for _, earlier := range t.past {
		verb, options := gitCall(earlier)
		if verb != "stash" {
			continue
		}
		switch action := options.Operand(0); {
		case action == "" || action == "push" || action == "save" || len(options.Paths) == len(options.Operands):
			if t.hasWorkToStash(ctx, repo, options.Has("-u", "--include-untracked", "-a", "--all")) {
				stashes = slices.Insert(stashes, 0, git.Stash{Branch: here})
			}
		case action == "pop" || action == "drop" || action == "branch":
			if index := indexOfStash(stashes, stashTakenBy(earlier)); index >= 0 {
				stashes = slices.Delete(stashes, index, index+1)
			}
		}
	}
	return stashes
}

// hasWorkToStash counts what the line itself edits.
func (t *trial) hasWorkToStash(ctx context.Context, repo *git.Repo, withUntracked bool) bool {
	isSaved := func(f target) bool {
		return f.isEdit() && f.Checkout == repo.Dir && (withUntracked || slices.Contains(t.trackedIn(ctx, f.Checkout), f.Path))
	}
	stages := func(run shell.Run) bool {
		verb, _ := gitCall(run)
		return verb == "add"
	}
	withUntracked = withUntracked || slices.ContainsFunc(t.past, stages)
	changed, err := repo.HasChanges(ctx, withUntracked)
	if err != nil {
		t.taskGuardsDown(err)
	}
	return changed || slices.ContainsFunc(t.targets, isSaved)
}

// isOthersStash leaves the user's own entries to an agent that works for them in the main checkout, with no task.
func (t *trial) isOthersStash(ctx context.Context, repo *git.Repo, stash git.Stash, here git.Branch) bool {
	task := cmp.Or(t.placeOf(repo.Dir).Task, t.atWork())
	switch {
	case task == nil:
		return stash.Branch != here && t.taskNamedIn(ctx, string(stash.Branch)) != nil
	case stash.Branch == git.Branch(task.Branch):
		return false
	}
	return stash.Branch != here || repo.Dir == t.project.Main.Dir
}
