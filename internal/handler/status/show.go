// Package status answers what people and agents ask about tasks: the board, a
// brief, the log, the evidence and the audit. It has no access to package task, and so records nothing.
package status

import (
	"context"

	"flow/internal/next"
	"flow/internal/project"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// Task returns a task as in task.json, provided that its log agrees with its trace.
func Task(ctx context.Context, p *project.Project, id ledger.TaskID) (*ledger.Task, error) {
	task, err := p.LoadTask(id)
	if err != nil {
		return nil, err
	}
	return withoutSecrets(p, task.Worktree, task), p.Ledger.MatchTrace(ctx, id)
}

// withoutSecrets returns a copy of what is to be shown, less the secrets that flow knows now, those of a worktree included.
// A record may have been written before flow knew them.
func withoutSecrets[T any](p *project.Project, worktree string, shown T) T {
	return ledger.Redacted(shown, p.Redactor(worktree).Document)
}

// Show returns the part of a brief that says where a task stands.
func Show(ctx context.Context, p *project.Project, id ledger.TaskID) (*Brief, error) {
	task, err := p.LoadTask(id)
	if err != nil {
		return nil, err
	}
	brief, err := standingOf(ctx, p, task)
	return withoutSecrets(p, task.Worktree, brief), err
}

func standingOf(ctx context.Context, p *project.Project, task *ledger.Task) (*Brief, error) {
	stale, err := verify.StalenessOf(ctx, p, task)
	step := nextStep(p, task, stale, p.Diverged())
	if task.Verdict != nil && stale.Reason == "" {
		step = stepAt(newLocator(ctx, p)(task), task, step)
	}
	return &Brief{Task: *task, Next: step, Caution: stale.Reason, MaxAttempts: p.Config.MaxAttempts}, err
}

// nextStep returns a task's next step, in the light of what its record does not say: a sync may
// have left something to a person, and stale files will send the task back.
func nextStep(p *project.Project, task *ledger.Task, stale verify.Staleness, diverged project.Diverged) next.Step {
	if remote, found := diverged[task.ID]; found {
		return next.ChooseLine(task.ID, remote)
	}
	if stale.InDoubt {
		return next.Vouch(task.ID)
	}
	if p.ConsentOf(task.ID).MayBeNeeded() && terms.AwaitsConsent(p, task.ID) {
		return next.GiveConsent(task.ID)
	}
	isFree := !task.IsHalted() && !task.IsAsking()
	if isFree && (stale.ReturnsTo == sm.Specified || terms.NeedsRevision(p, task)) {
		return terms.RevisionStep(p, task)
	}
	if stale.Reason != "" {
		return next.AfterReturn(p, task, stale.ReturnsTo)
	}
	if task.State == sm.Specified && isFree {
		if step, found := terms.PersonsStep(p, task); found {
			return step
		}
	}
	return next.For(p, task)
}
