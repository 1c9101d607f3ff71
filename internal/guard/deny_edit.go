package guard

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/guard/shell"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
)

// taskOf returns the task whose work an edit is. It returns nil if it is no
// edit or no task's, and if a damaged log leaves that in doubt.
func (t *trial) taskOf(f target) *ledger.Record {
	if !f.isEdit() {
		return nil
	}
	if damage := cmp.Or(f.Damage, t.damage); damage != nil {
		t.taskGuardsDown(damage)
		return nil
	}
	return cmp.Or(t.task, f.Task)
}

// frozenContract returns nil, and known, if the task is before its freeze or has drifted.
func (t *trial) frozenContract(task *ledger.Record) (frozen *contract.Contract, known bool) {
	if frozen, seen := t.contracts[task.ID]; seen {
		return frozen, true
	}
	frozen, err := terms.FrozenContract(&task.Task)
	if err != nil {
		t.taskGuardsDown(err)
		return nil, false
	}
	t.contracts[task.ID] = frozen
	return frozen, true
}

func (t *trial) editsInPlanMode(_ context.Context, f target) string {
	if !t.PlanMode || !f.isEdit() || t.taskOf(f) == nil && !t.settings.RequireTask {
		return ""
	}
	return fmt.Sprintf("%s cannot be edited in plan mode. Finish the plan, and edit once the user has left plan mode.", f)
}

func (t *trial) editsOtherWorktree(_ context.Context, f target) string {
	if t.task != nil && f.use == shell.Delete && f.Checkout == "" && t.task.Worktree != "" && isUnder(t.task.Worktree, f.real) {
		return fmt.Sprintf("%s holds the tasks' worktrees. Remove only files of your own, by name; flow removes a worktree when its task closes.", f)
	}
	task := t.taskOf(f)
	if task == nil || f.Task == nil || f.Task.ID == task.ID {
		return ""
	}
	return fmt.Sprintf("%s is in the worktree of %s, and you are at work on %s. %s", f, f.Task.ID, task.ID, whereToWork(task))
}

func whereToWork(task *ledger.Record) string {
	if task.Worktree == "" {
		return fmt.Sprintf("It has no worktree yet; see what is missing with: flow next %s", task.ID)
	}
	return fmt.Sprintf("Make the change in %s instead.", text.Line(task.Worktree))
}

func (t *trial) editsUnfrozen(_ context.Context, f target) string {
	if f.isEdit() && t.settings.RequireTask && t.task == nil && f.Task == nil {
		return fmt.Sprintf("every edit here needs a task, and that of %s has none. Find one with `flow board` or add one with `flow ingest --title TITLE`, then edit in its worktree.", f)
	}
	task := t.taskOf(f)
	switch {
	case task == nil:
		return ""
	case f.Scratch:
		return fmt.Sprintf("%s is in a scratch checkout, whose changes are thrown away. Code is written in the task's worktree once the contract is frozen; see: flow next %s", f, task.ID)
	case task.ContractSHA == "":
		return fmt.Sprintf("the contract of %s is not frozen, so %s cannot be edited yet. Finish the spec and the contract first; see: flow next %s", task.ID, f, task.ID)
	}
	if frozen, known := t.frozenContract(task); known && frozen == nil {
		return fmt.Sprintf("the spec or the contract of %s changed after the freeze, so %s cannot be edited. Ask the user to undo that or to freeze it again; see: flow next %s", task.ID, f, task.ID)
	}
	return ""
}

func (t *trial) editsBase(ctx context.Context, f target) string {
	task := t.taskOf(f)
	if t.task == nil && f.use == shell.Delete && f.isEdit() && f.IsMain() {
		task = t.atWork()
	}
	switch {
	case task == nil || f.Scratch:
		return ""
	case f.IsMain():
		return fmt.Sprintf("%s is in the main checkout, and you are at work on %s. %s", f, task.ID, whereToWork(task))
	}
	own := git.Branch(f.Task.Branch)
	if branch := t.currentBranch(ctx, t.project.Main.At(f.Checkout)); branch == "" || branch == own || branch != t.baseBranch(ctx) {
		return ""
	}
	return fmt.Sprintf("the worktree of %s is on the base branch, %s. Go back to its own first: git switch %s", f.Task.ID, t.base, own)
}

func (t *trial) editsOutOfScope(ctx context.Context, f target) string {
	task := t.taskOf(f)
	if task == nil || f.Task == nil || f.use == shell.Restore { // undoing a change is the way back into scope
		return ""
	}
	frozen, _ := t.frozenContract(f.Task)
	if frozen == nil || len(frozen.Scope)+len(frozen.OutOfScope) == 0 {
		return ""
	}
	scope := &hygiene.Task{Scope: frozen.Scope, OutOfScope: frozen.OutOfScope}
	for _, file := range t.editedFiles(ctx, f) {
		if reason := scope.WhyOutOfScope(file); reason != "" && t.showsInDiff(ctx, f, file) {
			return fmt.Sprintf("%s %s. Do the task without changing it; if that cannot be done, ask the user to widen the contract.", text.Line(file), reason)
		}
	}
	return ""
}

// showsInDiff is false for an ignored file, and for the removal of a stray one.
func (t *trial) showsInDiff(ctx context.Context, f target, file string) bool {
	if slices.Contains(t.trackedIn(ctx, f.Checkout), file) {
		return true
	}
	if f.use == shell.Delete {
		return false
	}
	ignored, _ := t.project.Main.At(f.Checkout).Ignored(ctx, []string{file}) // if git cannot tell, the contract's word stands
	return len(ignored) == 0
}

func (t *trial) editsProtected(ctx context.Context, f target) string {
	if file := t.firstCovered(ctx, f, t.settings.Protected); file != "" {
		return fmt.Sprintf("%s is protected (hooks.protected). Change the code to agree with it; if the file itself is wrong, ask the user to change it.", file)
	}
	return ""
}

func (t *trial) editsSensitive(ctx context.Context, f target) string {
	if file := t.firstCovered(ctx, f, t.settings.Ask); file != "" {
		return fmt.Sprintf("a change to %s needs the user's consent (hooks.ask).", file)
	}
	return ""
}

func (t *trial) firstCovered(ctx context.Context, f target, globs config.Globs) string {
	if len(globs) == 0 {
		return ""
	}
	files := t.editedFiles(ctx, f)
	if index := slices.IndexFunc(files, globs.Cover); index >= 0 {
		return text.Line(files[index])
	}
	return ""
}
