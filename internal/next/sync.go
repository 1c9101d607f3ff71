package next

import (
	"fmt"

	"flow/internal/text"
	"flow/ledger"
)

// ChooseLine returns the step for a task that both sides of a sync with a remote have added to.
func ChooseLine(id ledger.TaskID, remote string) Step {
	command := fmt.Sprintf("flow sync %s --task %s --keep ", text.ShellWord(remote), id)
	return Question.step("Both sides of a sync have added to it. A person chooses the line that goes on",
		command+string(ledger.Ours), command+string(ledger.Theirs))
}

// GiveConsent returns the step for a task whose commands came from another clone.
func GiveConsent(id ledger.TaskID) Step {
	return Approval.step("Its contract came from another clone. A person reads and approves its commands",
		"flow approve "+string(id))
}

// Vouch returns the step for a task with decisions that no signer stands behind.
func Vouch(id ledger.TaskID) Step {
	return Signature.step("No signer stands behind some of its decisions. A signer reads them, and vouches for them or ends the task",
		"flow audit "+string(id), "flow sign "+string(id), "flow abandon "+string(id)+" --reason REASON")
}
