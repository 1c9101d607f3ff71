package guard

import (
	"context"
	"fmt"

	"flow/internal/obligation"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// stopRuling is the answer to an agent that wants to end its turn. The zero value lets it.
type stopRuling struct {
	owed    string // why it may not
	blocked string // why it may although something is owed: the task is now blocked
}

// ruleOnStop decides whether an agent may end its turn on a task. Unless it has
// claimed to be done, only work that has changed something is held to a verdict. One that has asked may stop.
// Each refusal is counted, and at the limit the task is blocked instead.
func ruleOnStop(ctx context.Context, t *task.Session, claimed bool) (stopRuling, error) {
	if !canOwe(t.Project, t.Record) {
		return stopRuling{}, nil
	}
	owed, err := owedAtStop(ctx, t.Project, t.Record, claimed)
	if err != nil {
		return stopRuling{}, err
	}
	if owed == "" {
		return stopRuling{}, nil
	}
	refusals := t.Record.History.StopsRefused
	if refusals < t.Project.Config.Hooks.MaxBlocks {
		// An uncounted refusal could trap the agent, so none is given unless it is recorded.
		if err := t.Append(ctx, t.DecisionOf(sm.Bookkeeper, owed, ledger.StopRefused{Reason: owed})); err != nil {
			return stopRuling{}, err
		}
		return stopRuling{owed: owed + " If you cannot, ask a person with `flow ask " + string(t.ID) + " TEXT`, and stop."}, nil
	}
	reason := fmt.Sprintf("an agent was kept from ending its turn %d times, and still: %s", refusals, owed)
	occasion := ledger.Entry{Summary: owed, Detail: ledger.StopRefused{Reason: reason}}
	if err := t.Block(ctx, occasion, "too many refused stops"); err != nil {
		return stopRuling{}, err
	}
	block := task.ExplainBlock(t.Task())
	return stopRuling{blocked: block.Message + "\n" + block.Hint}, nil
}

// canOwe reports whether a task is at a point where its agent can owe it anything.
func canOwe(p *project.Project, record *ledger.Record) bool {
	isUnderWay := !record.State.Before(sm.Developing) && record.State != sm.Closed
	return isUnderWay && !record.IsHalted() && !record.IsAsking() && p.WorktreeOf(&record.Task).Exists()
}

// owedAtStop says what an agent must still do for a task, or returns "".
func owedAtStop(ctx context.Context, p *project.Project, record *ledger.Record, claimed bool) (string, error) {
	_, drift, err := terms.ReadFrozen(&record.Task)
	if err != nil {
		return "", err
	}
	if drift != nil && claimed {
		return fmt.Sprintf("%s has no passing verdict: %s. Undo that, or tell the owner that the work is not done.",
			record.ID, drift.Summary), nil
	}
	unverified, err := needsVerdict(ctx, p, record, claimed)
	if err != nil {
		return "", err
	}
	if unverified {
		return fmt.Sprintf("%s has no passing verdict for the files as they are now. "+
			"Run `flow verify %[1]s`, and repair what it finds.", record.ID), nil
	}
	if due := obligation.DueAfterCommands(p.Config, record); len(due) > 0 {
		return fmt.Sprintf("%s has an open obligation, %s. Run `flow obligations %[1]s`.", record.ID, due[0].Name), nil
	}
	return "", nil
}

// needsVerdict reports whether there is work, or a claim of it, that has neither passed nor got as far as waiting for a person.
func needsVerdict(ctx context.Context, p *project.Project, record *ledger.Record, claimed bool) (bool, error) {
	tree, err := verify.PeekAtTree(ctx, p.WorktreeOf(&record.Task))
	if err != nil {
		return false, err
	}
	passed, err := verify.HoldsFor(ctx, p, &record.Task, tree)
	if err != nil {
		return false, err
	}
	last := record.History.LastRun(verify.BindingOf(p.Config, &record.Task, tree))
	if passed || last != nil && last.Name == sm.VerifyWaiting {
		return false, nil
	}
	base, err := p.Base(ctx)
	if err != nil {
		return false, err
	}
	files, err := p.TouchedFiles(ctx, base, &record.Task)
	if err != nil {
		return false, err
	}
	return claimed || len(files) > 0, nil
}
