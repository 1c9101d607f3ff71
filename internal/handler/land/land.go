package land

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"flow/internal/git"
	"flow/internal/lock"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// landingLock is held for a whole landing, gates included, so that each is
// judged against the base that the one before it made.
const landingLock lock.Name = "landing"

// maxRounds bounds how often a landing starts over because something moved under it.
const maxRounds = 3

// landCommitted combines a committed task with today's base, runs the gates and the
// contract on the result, and only then moves the base and closes the task.
func landCommitted(ctx context.Context, t *task.Session) error {
	if err := t.May(sm.WorkLanded); err != nil {
		return err
	}
	if err := t.RequireKey(ctx); err != nil {
		return err
	}
	release, err := t.Locks.Await(ctx, landingLock, func() { t.Project.Warnf("%s waits for another landing to end", t.ID) })
	if err != nil {
		return err
	}
	defer release()
	for range maxRounds {
		if err := landOnce(ctx, t); !errors.Is(err, git.ErrMoved) {
			return err
		}
		t.Project.Warnf("the base or the branch of %s moved meanwhile, so that result does not count", t.ID)
	}
	return problem.CannotRun.
		Errorf("%s: the base or the task's branch moved during each of %d tries, so nothing was landed", t.ID, maxRounds).
		WithHint("No attempt was spent. When nothing else commits to them, run: flow land %s", t.ID)
}

// landOnce is one round of Land. It returns git.ErrMoved if what it judged is out of date.
func landOnce(ctx context.Context, t *task.Session) error {
	if err := workspace.UndoInterruptedLanding(ctx, t.Locks, t.Project); err != nil { // one that it has waited for
		return err
	}
	verified, base, err := reread(ctx, t)
	if err != nil {
		return err
	}
	finished, err := finishInterruptedLanding(ctx, t, verified, base)
	if err != nil {
		return err
	}
	if finished {
		return nil
	}
	fate, err := base.FateOf(ctx, t.Project.Main, verified.Head)
	if err != nil {
		return err
	}
	if fate.IsCurrent() {
		t.Remarkf("%s has the work of %s already, so there is nothing to land.", base.Branch, t.Record.Branch)
		return Close(ctx, t)
	}
	if err := verify.RecheckHygiene(ctx, t, verified); err != nil {
		return err
	}
	l, err := planLanding(ctx, t, verified, base)
	if err != nil {
		return err
	}
	return l.run(ctx)
}

// landing is verified work on its way into the base.
type landing struct {
	session *task.Session
	main    *git.Repo
	work    verify.Work
	base    project.Base // its Tip is that of the local branch
	fork    git.Hash     // where the work leaves that tip

	result     git.Hash // the commit that the base is to move to
	resultTree git.Hash
	remark     string // on how the result was made
}

func (l *landing) run(ctx context.Context) error {
	t := l.session
	if err := l.combine(ctx); err != nil {
		return err
	}
	// What would keep the base from moving is found before the gates run.
	if err := l.onBase(ctx, l.main.CheckMove); err != nil {
		return err
	}
	modules, err := l.unpushedModules(ctx)
	if err != nil {
		return err
	}
	pass, err := l.judge(ctx)
	if err != nil {
		return err
	}
	if err := l.requireUnmoved(ctx); err != nil {
		return err
	}
	if err := l.keepModules(ctx, modules); err != nil {
		return err
	}
	// The pass is on record before the base moves, so that a kill in between can be told from a landing.
	if err := t.Append(ctx, pass); err != nil {
		return err
	}
	if err := l.onBase(ctx, l.main.MoveBranch); err != nil {
		return err
	}
	if l.remark != "" {
		t.Remarkf("%s", l.remark)
	}
	return closeLanded(ctx, t, l.work, l.base, l.result, t.Caller)
}

// requireUnmoved returns an error if the config, the worktree or the base changed while the gates ran.
func (l *landing) requireUnmoved(ctx context.Context) error {
	work, base, err := reread(ctx, l.session)
	if err != nil {
		return err
	}
	if work.Head != l.work.Head || base.Branch != l.base.Branch {
		return git.ErrMoved
	}
	return l.onBase(ctx, l.main.CheckMove)
}

// onBase checks or makes the move of the base to the result.
func (l *landing) onBase(ctx context.Context, do func(context.Context, git.Move) error) error {
	move := git.Move{Branch: l.base.Branch, From: l.base.Tip(), To: l.result, Reason: "flow land " + string(l.session.ID)}
	err := workspace.WithWorktreesLock(ctx, l.session, func() error { return do(ctx, move) })
	return explainObstacle(l.session.ID, l.base.Branch, err)
}

// explainObstacle puts what keeps the base from moving into words. Any other error, and nil, stay as they are.
func explainObstacle(id ledger.TaskID, base git.Branch, err error) error {
	if obstructed, ok := errors.AsType[*git.ObstructedError](err); ok {
		files := fileLines(obstructed.Files)
		return problem.Refused.
			Errorf("%s: landing would overwrite what is not committed in %s:\n%s", id, obstructed.Dir, files).
			WithHint("%s is as it was. Commit, stash or move those files, then run: flow land %s", base, id)
	}
	if unfinished, ok := errors.AsType[*git.UnfinishedError](err); ok {
		return problem.Refused.Errorf("%s: %s cannot move while %w", id, base, unfinished).
			WithHint("Finish or abort that, then run: flow land %s", id)
	}
	return err
}

// fileLines names files one to a line, as many as an event would.
func fileLines(files []string) string {
	var lines []string
	for _, file := range task.FirstFiles(files) {
		lines = append(lines, text.Line(file))
	}
	if more := len(files) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// finishInterruptedLanding closes a task whose landing was killed after it had moved the base,
// and reports whether it did.
func finishInterruptedLanding(ctx context.Context, t *task.Session, verified verify.Work, base project.Base) (bool, error) {
	for _, pass := range t.Record.History.LandingPasses(verified.Binding) {
		result := git.Hash(pass.Detail.Commit)
		landed, err := t.Project.HasCommit(ctx, result, base.Tips...)
		if err != nil {
			return false, err
		}
		if landed {
			t.Remarkf("An interrupted landing had moved %s already.", base.Branch)
			return true, closeLanded(ctx, t, verified, base, result, pass.By)
		}
	}
	return false, nil
}

// closeLanded records a landing as the decision of the person who began it, and closes the task.
func closeLanded(
	ctx context.Context, t *task.Session, verified verify.Work, base project.Base, result git.Hash, person sm.Actor,
) error {
	summary := fmt.Sprintf("%s on %s", result.Short(), base.Branch)
	detail := ledger.WorkLanded{Binding: verified.Binding, Commit: string(result)}
	landed := t.Decision(summary, detail)
	if person != t.Caller {
		landed = t.DecisionOf(person, summary, detail)
	}
	closed := ledger.Closed{Binding: verified.Binding, Commit: string(result), Resolution: ledger.Merged}
	return recordClose(ctx, t, landed, closed, verified.Head)
}
