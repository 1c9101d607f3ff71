package task

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// remedies are for the setbacks that come with no check, and so with no next action of their own.
var remedies = map[sm.Event]string{
	sm.SpecRejected:     "Write or correct the spec by hand, or make the ticket clearer.",
	sm.ContractRejected: "Write or correct the contract by hand.",
	sm.ReviewFailed:     "Settle the reviewer's objection, or change the spec if the objection lies outside it.",
	sm.AgentErrored:     "Run the agent's CLI by hand, and see that it is installed, logged in and within its limits.",
	sm.StopRefused:      "Do what the excerpt says by hand, and see why the agent did not.",
	sm.TaskBlocked:      "Split the task, or raise the limit under `run` in " + project.ConfigFile + ".",
}

// blockedReport returns the page that tells a person why a task is blocked, and what to do.
func blockedReport(blocked *ledger.Task, occasion ledger.Entry, cause string) []byte {
	var page bytes.Buffer
	section := func(title, body string) { fmt.Fprintf(&page, "\n## %s\n\n%s\n", title, body) }
	event := occasion.Detail.Event()

	fmt.Fprintf(&page, "# %s is blocked after %s\n", blocked.ID, cause)
	section("What failed", text.Line(occasion.Summary))
	if check := ledger.Decisive(ledger.ChecksOf(occasion.Detail)); check == nil {
		section("Excerpt", text.Fence(ledger.ReasonOf(occasion.Detail)))
		section("How to reproduce it", text.Fence("flow next "+string(blocked.ID)))
		section("Smallest next action", remedies[event])
	} else if check.HeldBack {
		section("Excerpt", fmt.Sprintf("The check is held back. A person sees its command and output with `flow report %s`.", blocked.ID))
		section("How to reproduce it", text.Fence(fmt.Sprintf("flow verify %s --no-record", blocked.ID)))
		section("Smallest next action", text.Line(check.NextAction))
	} else {
		section("Excerpt", fmt.Sprintf("%s\n\nThe whole output is in `%s`.", text.Fence(check.Excerpt), check.Log))
		section("How to reproduce it", howToReproduce(blocked, event, check))
		section("Smallest next action", text.Line(check.NextAction))
		section("Environment", text.Fence(describeEnvironment(check.Environment)))
	}
	fmt.Fprintf(&page, "\nA person lifts the block with `flow resume %s --reason REASON`.\n", blocked.ID)
	return page.Bytes()
}

func howToReproduce(blocked *ledger.Task, event sm.Event, check *ledger.Check) string {
	cleanCheckout := "In a clean checkout of " + blocked.Branch
	command := text.Fence(cmp.Or(check.Replay, check.Command))
	wholeRun := text.Fence(fmt.Sprintf("flow verify %s --no-record", blocked.ID))
	switch {
	case event == sm.CloseFailed:
		return cleanCheckout + ":\n\n" + text.Fence(check.Command)
	case event == sm.LandFailed && check.Command == "":
		return cleanCheckout + ", merge the base."
	case event == sm.LandFailed:
		return cleanCheckout + ", merge the base and run:\n\n" + command
	case check.Command == "":
		return wholeRun
	}
	return wholeRun + "\n\nThe command that failed:\n\n" + command
}

func describeEnvironment(environment *ledger.Environment) string {
	lines := []string{fmt.Sprintf("flow %s on %s", environment.Flow, environment.Platform), "in " + environment.Dir}
	for _, name := range slices.Sorted(maps.Keys(environment.Variables)) {
		lines = append(lines, name+"="+environment.Variables[name])
	}
	return strings.Join(lines, "\n")
}
