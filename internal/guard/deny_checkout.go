package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/internal/guard/shell"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// checkoutChangers are the git verbs that change a checkout's files, index or HEAD.
// Each has the flags and first operands with which it only looks.
var checkoutChangers = map[string]string{
	"reset": "", "checkout": "", "switch": "", "restore": "", "read-tree": "", "checkout-index": "", "update-index": "",
	"commit": "", "merge": "", "rebase": "", "pull": "", "cherry-pick": "", "revert": "", "am": "", "filter-branch": "",
	"add": "-n", "rm": "-n", "mv": "-n", "clean": "-n",
	"apply":           "--check --stat --numstat --summary",
	"stash":           "list show create drop clear", // the stash guard judges the last two
	"bisect":          "log view visualize terms",
	"sparse-checkout": "list check-rules",
	"submodule":       "status summary foreach",
}

// atWork returns the task that the agent is at work on, or nil. A client may put its shell back in the main checkout
// after each command, so an open task whose worktree the session has written to counts too.
func (t *trial) atWork() *ledger.Record {
	if t.task != nil {
		return t.task
	}
	for _, id := range slices.Backward(t.recall().Tasks) {
		if task, _ := t.project.Ledger.Load(id); task != nil && task.State != sm.Closed {
			return task
		}
	}
	return nil
}

// openTasks returns the tasks that are not closed. It reads a log for each, so a guard asks last.
func (t *trial) openTasks(ctx context.Context) []*ledger.Record {
	if t.open == nil {
		var err error
		if t.open, err = t.loadOpenTasks(ctx); err != nil {
			t.taskGuardsDown(err)
		}
	}
	return t.open
}

// taskNamedIn returns an open task whose branch is among a command's revisions, ranges and refspecs, or nil.
func (t *trial) taskNamedIn(ctx context.Context, revisions ...string) *ledger.Record {
	names := strings.Fields(strings.NewReplacer("...", " ", "..", " ", "~", " ", "^", " ", ":", " ", "@{", " ", "+", " ").
		Replace(strings.Join(revisions, " ")))
	if len(names) == 0 {
		return nil
	}
	for _, task := range t.openTasks(ctx) {
		isItsBranch := func(name string) bool { return strings.HasSuffix("/"+name, "/"+task.Branch) } // also on a remote
		if task.Branch != "" && slices.ContainsFunc(names, isItsBranch) {
			return task
		}
	}
	return nil
}

// checkoutsChangedBy returns the project's checkouts that a git command would change.
func (t *trial) checkoutsChangedBy(ctx context.Context, run shell.Run) (places []project.Location) {
	verb, options := gitCall(run)
	harmless, listed := checkoutChangers[verb]
	looks := strings.Fields(harmless)
	if !listed || options.Has(looks...) || slices.Contains(looks, options.Operand(0)) || verb == "submodule" && len(options.Operands) == 0 {
		return nil
	}
	for _, dir := range []string{run.Dir, strings.TrimSuffix(run.GitDir, "/.git")} {
		if dir == "" || !shell.IsKnown(dir) {
			continue
		}
		dir = resolve(dir, true)
		place := t.placeOf(dir)
		if place.Checkout == "" || t.task != nil && place.Task != nil && place.Task.ID == t.task.ID {
			continue
		}
		// It may be a repository of its own inside the checkout.
		if repo := t.checkoutAt(ctx, dir); repo != nil && repo.Dir == place.Checkout {
			places = append(places, place)
		}
	}
	return places
}

func (t *trial) changesMainCheckout(ctx context.Context, run shell.Run) string {
	if run.Program != "git" {
		return ""
	}
	task := t.atWork()
	if task == nil || !slices.ContainsFunc(t.checkoutsChangedBy(ctx, run), project.Location.IsMain) {
		return ""
	}
	return fmt.Sprintf("git %s would change the main checkout, which holds the user's own work, and you are at work on %s. %s",
		run.Args[0], task.ID, whereToWork(task))
}

func (t *trial) changesOtherWorktree(ctx context.Context, run shell.Run) string {
	if t.task == nil {
		return ""
	}
	for _, place := range t.checkoutsChangedBy(ctx, run) {
		if place.Task != nil {
			return fmt.Sprintf("git %s would change the worktree of %s, and you are at work on %s. %s",
				run.Args[0], place.Task.ID, t.task.ID, whereToWork(t.task))
		}
	}
	for _, branch := range branchesMovedBy(run) {
		if branch == head || branch == t.task.Branch {
			continue
		}
		if owner := t.taskNamedIn(ctx, branch); owner != nil && owner.ID != t.task.ID && t.repositoryOf(ctx, run) != nil {
			return fmt.Sprintf("%s is the branch of %s, and you are at work on %s. Leave it where it is.", text.Line(branch), owner.ID, t.task.ID)
		}
	}
	return ""
}
