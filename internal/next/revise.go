package next

import (
	"strings"

	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Revise returns the step for a task whose terms have changed since they were frozen.
// changes names the requirements, if any, and undecided the checks that need a command.
func Revise(task *ledger.Task, changes string, undecided []string) Step {
	action := "checks the spec and the contract, and freezes them again"
	if changes != "" {
		action = "takes it back to work under the new spec (" + changes + ")"
	}
	command := ReviseCommand(task.ID, undecided)
	if (sm.Terms{Developed: task.Developed}).NeedsPerson() == "" {
		return byAnyone("Anyone "+action, command)
	}
	return Revision.step("A person "+action, command)
}

// ReviseCommand returns the command that takes a task back to work, with a place for the command of each of the checks.
func ReviseCommand(id ledger.TaskID, checks []string) string {
	words := []string{"flow revise", string(id)}
	for _, check := range checks {
		words = append(words, "--check", text.ShellWord(check)+"=COMMAND")
	}
	return strings.Join(words, " ")
}

// BeforeConflict returns the step that replaces the usual one for verified work which will conflict with the base.
// It is for whoever that one was for, since a review or a landing would be in vain.
func BeforeConflict(id ledger.TaskID, usual Step) Step {
	usual.Action, usual.Commands = "It will conflict with the base, so bring that in first", []string{"flow update " + string(id)}
	if usual.Person {
		usual.Need = Update
	}
	return usual
}

// AfterMerge returns the step for a task whose work has reached the base without flow.
func AfterMerge(task *ledger.Task) Step {
	id := string(task.ID)
	if task.State == sm.Committed {
		return Closing.step("It was merged elsewhere, so close it", "flow advance "+id)
	}
	return Landing.step("It was merged elsewhere, unfinished. A person takes the steps that are left, which close it",
		"flow land "+id, "flow abandon "+id+" --reason REASON")
}
