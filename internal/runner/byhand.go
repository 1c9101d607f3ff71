package runner

import (
	"context"
	"slices"

	"flow/internal/diff"
	"flow/internal/project"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// isWorkedByHand reports whether a task's worktree has work that no agent of flow's has done, and that a run
// would put an agent to. Where the files cannot be read it has none, and the run will say what is wrong.
func isWorkedByHand(ctx context.Context, p *project.Project, open *ledger.Task) bool {
	if open.Worktree == "" || open.State.Before(sm.Developing) {
		return false
	}
	record, err := p.Ledger.Load(open.ID)
	if err != nil {
		return false
	}
	hasHadAgent := slices.ContainsFunc(record.Events, func(event ledger.Event) bool { return startsWork(event.Detail) })
	if !hasHadAgent && open.State == sm.Developing {
		return hasOwnWork(ctx, p, record)
	}
	judged := lastJudgedTree(record)
	if judged == "" {
		return false
	}
	tree, err := verify.PeekAtTree(ctx, p.WorktreeOf(open))
	return err == nil && string(tree) != judged
}

func startsWork(detail ledger.Detail) bool {
	started, ok := detail.(ledger.AgentStarted)
	return ok && !writesTerms(started.Agent.Step)
}

// hasOwnWork reports whether a task changes anything but the check files that flow has copied in.
func hasOwnWork(ctx context.Context, p *project.Project, record *ledger.Record) bool {
	change, err := diff.Of(ctx, p, record)
	return err == nil && slices.ContainsFunc(change.Files, func(file diff.File) bool {
		return !slices.ContainsFunc(record.History.CheckFiles, func(frozen ledger.Evidence) bool {
			return frozen.Path == ledger.ChecksFolder+"/"+file.Path
		})
	})
}

// lastJudgedTree returns the files that the gates last ran on, or "" if flow or its agent may have changed them since.
func lastJudgedTree(record *ledger.Record) string {
	for _, event := range slices.Backward(record.Events) {
		switch detail := event.Detail.(type) {
		case ledger.AgentStarted:
			if startsWork(detail) {
				return ""
			}
		case ledger.Updated, ledger.UpdateConflicted, ledger.DevelopmentStarted:
			return ""
		case ledger.GateResult:
			return detail.Run().Binding.Tree
		}
	}
	return ""
}
