package land

import (
	"context"
	"errors"
	"fmt"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// occasion names the folder of a landing's logs.
const occasion = "land"

// judge runs the gates and the contract on the result. It returns the entry for a pass, and records anything else.
func (l *landing) judge(ctx context.Context) (ledger.Entry, error) {
	t := l.session
	paths, err := l.pathsAtStake(ctx)
	if err != nil {
		return ledger.Entry{}, err
	}
	report, err := verify.Again(ctx, t, occasion, l.work, l.result, func(configured config.Gate) bool {
		return configured.AppliesTo(paths)
	})
	if failed, ok := errors.AsType[*workspace.SetupError](err); ok {
		report, err = l.judgeSetup(ctx, failed)
	}
	if err != nil {
		return ledger.Entry{}, err
	}
	run := l.runOn(l.result, report)
	if check := ledger.Decisive(run.Checks); check != nil {
		if check.Status == ledger.Failed {
			check.NextAction = fmt.Sprintf("It passed in the worktree and fails in a clean checkout together with %s. %s",
				l.base.Branch, l.wayForward("make it pass"))
		}
		return ledger.Entry{}, t.RecordUnpassed(ctx, ledger.LandFailed{GateRun: run})
	}
	summary := fmt.Sprintf("%s, together with %s at %s",
		verify.PassSummary(run.Checks, l.resultTree), l.base.Branch, l.base.Tip().Short())
	return t.DecisionOf(sm.Verifier, summary, ledger.LandVerified{GateRun: run}), nil
}

// runOn returns the record of a run of this landing on a commit.
func (l *landing) runOn(commit git.Hash, report gate.Report) ledger.GateRun {
	return ledger.GateRun{
		Binding: l.work.Binding, Base: string(l.fork), Commit: string(commit),
		Checks: report.Checks, Files: task.FirstFiles(report.Changed),
	}
}

// judgeSetup turns a set-up that did not pass on the result into a failed check, if the task is to blame.
// Otherwise it is no verdict, since the fault may be the machine's or the network's.
func (l *landing) judgeSetup(ctx context.Context, failed *workspace.SetupError) (gate.Report, error) {
	if check, blamed := l.repeatSetupFailure(ctx, failed.Check); blamed {
		l.session.ShowChecks(check)
		return gate.Report{Checks: []ledger.Check{check}}, nil
	}
	l.session.ShowChecks(failed.Check)
	if ctx.Err() != nil {
		return gate.Report{}, ctx.Err()
	}
	return gate.Report{}, failed.Problem.WithHint("%s\nIt ran on the task together with %s, and the two may clash. %s",
		failed.Problem.Hint, l.base.Branch, l.wayForward("make the set-up pass"))
}

// repeatSetupFailure reports whether a set-up passes on the base alone and then fails on the result once more.
func (l *landing) repeatSetupFailure(ctx context.Context, first ledger.Check) (second ledger.Check, repeated bool) {
	if first.Status != ledger.Failed {
		return ledger.Check{}, false
	}
	if verify.TrySetup(ctx, l.session, occasion, l.base.Tip()) != nil {
		return ledger.Check{}, false
	}
	again, ok := errors.AsType[*workspace.SetupError](verify.TrySetup(ctx, l.session, occasion, l.result))
	if !ok {
		return ledger.Check{}, false
	}
	return again.Check, again.Check.Status == ledger.Failed
}

// pathsAtStake returns what either side has changed since the fork. The base's
// side goes back to the first fork on record: merging the base into the
// worktree moves the fork, and must not excuse a gate that failed a landing.
func (l *landing) pathsAtStake(ctx context.Context) ([]string, error) {
	type span struct{ from, to git.Hash }
	tip := l.base.Tip()
	spans := []span{{l.fork, l.work.Head}, {l.fork, tip}, {tip, l.result}}
	if recorded := l.session.Record.History.FirstBase; recorded != "" {
		first, err := l.main.Resolve(ctx, git.Ref(recorded)) // git may have pruned it
		if err != nil {
			return nil, fmt.Errorf("resolve the task's first base: %w", err)
		}
		if first != "" && first != l.fork {
			spans = append(spans, span{first, tip})
		}
	}
	var changes git.Changes
	for _, s := range spans {
		more, err := l.main.Diff(ctx, s.from, s.to)
		if err != nil {
			return nil, fmt.Errorf("list the files that the landing touches: %w", err)
		}
		changes = append(changes, more...)
	}
	return changes.Paths(), nil
}

// recordConflict records a conflict as a failed check, with git's account of it as the output.
func (l *landing) recordConflict(ctx context.Context, merged git.Merged) error {
	t := l.session
	summary := merged.Describe(t.Record.Branch, l.base.Branch, l.base.Tip())
	check, err := workspace.ConflictCheck(ctx, t, occasion, summary, merged.Account, l.wayForward("resolve the conflicts"))
	if err != nil {
		return err
	}
	run := l.runOn(l.work.Head, gate.Report{Checks: []ledger.Check{check}, Changed: merged.Files})
	return t.RecordUnpassed(ctx, ledger.LandFailed{GateRun: run})
}

// wayForward tells the author how to bring the base in, and what to repair then.
func (l *landing) wayForward(repair string) string {
	return fmt.Sprintf("Bring the base in with `flow update %s`, %s, then run: flow verify %[1]s", l.session.ID, repair)
}
