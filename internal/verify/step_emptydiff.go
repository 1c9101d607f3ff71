package verify

import (
	"context"
	"fmt"
	"io"

	"flow/internal/gate"
	"flow/internal/text"
	"flow/ledger"
)

// emptyDiffStep fails a task that has changed nothing.
var emptyDiffStep = step{name: ledger.ProgressCheck, kind: ledger.PreparationCheck, plan: planEmptyDiff}

func planEmptyDiff(_ context.Context, r *run) []gate.Step {
	if !r.change.IsEmpty() {
		return nil
	}
	t, change := r.session, r.change
	return judgedBy(func(ctx context.Context, log io.Writer) (gate.Result, error) {
		_, err := fmt.Fprintf(log, "The worktree has the same files as %s at %s.\n", change.Base.Branch, change.Fork.Short())
		if astray, _ := t.Project.Main.Uncommitted(ctx); len(astray) > 0 { // only a hint
			fmt.Fprintf(log, "What is changed in the main checkout is no part of the task: %s\n", text.Line(text.List(astray)))
		}
		return gate.Result{
			Status: ledger.Failed, Summary: "no progress: the diff is empty",
			NextAction: "Make the change in " + t.Record.Worktree,
		}, err
	})
}
