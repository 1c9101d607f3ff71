package next

import (
	"flow/internal/text"
	"flow/ledger"
)

// Need is the kind of decision that a step asks of a person.
type Need string

// The needs.
const (
	Approval    Need = "approval"    // of a spec and its contract, or of a command
	Question    Need = "question"    // somebody has asked, or flow cannot choose
	Finding     Need = "finding"     // only a person can excuse it
	Attestation Need = "attestation" // of a manual requirement
	Review      Need = "review"
	Block       Need = "block"
	Landing     Need = "landing"
	Revision    Need = "revision"  // the terms have changed since they were frozen
	Update      Need = "update"    // the work will conflict with the base
	Closing     Need = "closing"   // the work was merged elsewhere
	Signature   Need = "signature" // a decision is in doubt, and no single key settles that
)

// Kind returns the need under which the inbox lists this one.
func (n Need) Kind() Need {
	switch n {
	case Revision:
		return Approval
	case Signature:
		return Question
	case Update, Closing:
		return Landing
	}
	return n
}

// step returns a step that a person takes to meet the need.
func (n Need) step(action string, commands ...string) Step {
	return Step{Person: true, Need: n, Action: action, Commands: commands}
}

// ApproveTerms returns the step for a spec and a contract that only a person may accept. why follows "because".
func ApproveTerms(id ledger.TaskID, why string) Step {
	return Approval.step("A person approves the spec and the contract, because "+why, "flow approve "+string(id), AnswerCommand(id))
}

// SettleSpec returns the step for a spec that has an open question.
func SettleSpec(task *ledger.Task, question string) Step {
	return Question.step("A person settles what the spec leaves open: "+text.Line(question), AnswerCommand(task.ID))
}

// MendOrWaive returns the step for work that a finding has failed.
func MendOrWaive(id ledger.TaskID, finding ledger.Finding) Step {
	return Finding.step("A person reads the finding, and waives it or has the work changed",
		"flow waive "+string(id)+" "+text.ShellWord(finding.Fingerprint)+" --reason REASON", AnswerCommand(id), "flow verify "+string(id))
}

// MendOrOverrule returns the step for work that the reviewer has failed.
func MendOrOverrule(id ledger.TaskID) Step {
	return Review.step("A person reads why the review failed, and overrules it or has the work changed",
		ReviewCommand(id, "--pass --reason REASON"), AnswerCommand(id))
}

// AwaitRun returns the step for a task that flow is still at work on.
func AwaitRun(id ledger.TaskID) Step {
	return byAnyone("Wait for flow, which is at work on it", "flow log "+string(id)+" --follow")
}
