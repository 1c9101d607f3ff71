package verify

import (
	"fmt"

	"flow/hygiene"
	"flow/internal/gate"
	"flow/ledger"
)

// noteFlakiness amends a command that passed, if it failed in an earlier run with the same binding.
// A gate with retries is flaky then, as if it had been one run. Any other gets a warning,
// since the cause of its failure may have been put right.
func noteFlakiness(record *ledger.Record, binding ledger.Binding, planned gate.Step, check *ledger.Check) {
	if check.Status != ledger.Passed || planned.Judge != nil {
		return
	}
	earlier := record.History.EarlierFailure(planned.Kind, planned.Name, binding)
	if earlier == nil {
		return
	}
	if planned.Retries == 0 {
		message := fmt.Sprintf("%s failed (%s) in an earlier run on this same tree", planned.Name, earlier.Summary)
		check.Findings = append(check.Findings, gate.NewFinding("flaky", hygiene.Warning, "", message, binding.Tree))
		return
	}
	check.Status = ledger.Flaky
	check.Summary = fmt.Sprintf("failed (%s) in an earlier run on this tree, and passes now", earlier.Summary)
	check.Excerpt, check.Replay = earlier.Excerpt, earlier.Replay
	check.NextAction = "Find what differs from run to run. The output of the failure is in " + earlier.Log
}
