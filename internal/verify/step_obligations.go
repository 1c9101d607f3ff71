package verify

import (
	"context"
	"fmt"
	"io"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/obligation"
	"flow/internal/task"
	"flow/ledger"
)

// obligationsStep fails an edit whose counterpart has not changed.
// It goes by the diff, since an edit that is made through the shell fires no hook.
var obligationsStep = step{
	name: "obligations", kind: ledger.BuiltInCheck,
	isOff: hasNoEditObligations, plan: planObligations, findings: obligationFindings,
}

func hasNoEditObligations(settings *config.Config) bool { return len(settings.EditObligations()) == 0 }

func planObligations(_ context.Context, r *run) []gate.Step {
	t := r.session
	if hasNoEditObligations(t.Project.Config) {
		return nil
	}
	return judgedBy(func(_ context.Context, log io.Writer) (gate.Result, error) {
		findings := obligation.UnmatchedEdits(t.Project.Config, t.Record, r.change.Files.Paths())
		result := gate.Result{Status: ledger.Passed, Summary: "none is open", Findings: gate.FirstFindings(findings)}
		for _, finding := range findings {
			fmt.Fprintln(log, finding)
			if !finding.Waived && result.Status == ledger.Passed {
				result.Status = ledger.Failed
				result.Summary = finding.Rule + ": " + obligation.DescribeEdit(finding)
				result.NextAction = remedyOrWaiver(t.ID, "Make that change.", finding.Fingerprint)
			}
		}
		return result, nil
	})
}

func obligationFindings(_ context.Context, t *task.Session, change Change) ([]ledger.Finding, error) {
	return obligation.UnmatchedEdits(t.Project.Config, t.Record, change.Files.Paths()), nil
}
