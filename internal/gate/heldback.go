package gate

import (
	"flow/contract"
	"flow/ledger"
)

// The record of a held-back check holds neither its command nor its output, so nothing that shows a record can
// give them away. They are in the contract and in the check's log, for a person and the reviewer.

// blankRecord returns the record of a step that has not run.
func (r *Runner) blankRecord(step Step) ledger.Check {
	check := ledger.Check{Name: step.Name, Kind: step.Kind, Command: r.Redactor.Output(step.Command), HeldBack: step.HeldBack}
	if step.HeldBack {
		check.Command = contract.HeldCommand
	}
	return check
}

func logSuffix(step Step) string {
	if step.HeldBack {
		return ledger.HeldLogSuffix
	}
	return ".log"
}

// heldSummaries stand in for those of a held-back command, which may name its files and its tests.
var heldSummaries = map[ledger.CheckStatus]string{
	ledger.Passed:   "its held-back check passes",
	ledger.Failed:   "the requirement is not met: its held-back check fails",
	ledger.Flaky:    "its held-back check failed, and then passed",
	ledger.NotShown: "its held-back check shows nothing",
}

// conceal leaves of a held-back step's record only what the author may see. A Judge chooses its own words.
func conceal(step Step, check *ledger.Check) {
	if !step.HeldBack {
		return
	}
	check.Excerpt = ""
	if step.Judge != nil {
		return
	}
	summary, isVerdict := heldSummaries[check.Status]
	nextAction := ""
	switch {
	case check.Summary == ledger.Interrupted:
		summary, nextAction = check.Summary, check.NextAction
	case !isVerdict:
		summary = "its held-back check could not run to its end"
		nextAction = "See that the work cannot hang. Otherwise ask a person to read the check's output."
	case check.Status != ledger.Passed:
		nextAction = "Read the requirement again, and make the work meet it for any input."
	}
	*check = ledger.Check{
		Name: check.Name, Kind: check.Kind, Command: check.Command, HeldBack: true,
		Status: check.Status, Cause: check.Cause, ExitCode: check.ExitCode, DurationMS: check.DurationMS,
		Summary: summary, NextAction: nextAction, Log: check.Log, LogSHA256: check.LogSHA256, Environment: check.Environment,
	}
}
