// Package next says what a task needs next. Every hint, brief and board takes it from here.
package next

import (
	"cmp"
	"strings"

	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Step is what moves a task on.
type Step struct {
	Person   bool     `json:"needs_person"`
	Need     Need     `json:"-"` // set if a person must take it
	Action   string   `json:"action"`
	Commands []string `json:"commands"`
}

// String returns the action with its commands under it.
func (s Step) String() string {
	if len(s.Commands) == 0 {
		return s.Action + "."
	}
	return s.Action + ":\n  " + strings.Join(s.Commands, "\n  ")
}

func byAnyone(action string, commands ...string) Step {
	return Step{Action: action, Commands: append([]string{}, commands...)}
}

// For returns a task's next step, going by its record and the config.
func For(p *project.Project, task *ledger.Task) Step {
	id := string(task.ID)
	advance := "flow advance " + id
	if task.Parked {
		return whileParked(task)
	}
	if task.IsAsking() {
		return Question.step("A person answers the question", AnswerCommand(task.ID))
	}
	if task.Blocked {
		return Block.step("A person reads the blocked report and decides",
			"flow resume "+id+" --reason REASON", "flow abandon "+id+" --reason REASON")
	}
	switch task.State {
	case sm.Ingested:
		return byAnyone("Triage it", "flow triage "+id+" --type feature|bug|chore --complexity small|medium|large")
	case sm.Triaged:
		if task.Setback != nil && task.Setback.Event == sm.SpecReturned {
			return byAnyone("Rewrite the spec in "+task.Path(ledger.SpecFile)+" as the answer says", advance)
		}
		return byAnyone("Fill in the spec, "+task.Path(ledger.SpecFile)+". Once it is written, hand it in", advance)
	case sm.Specified:
		if record, err := p.Ledger.Load(task.ID); err == nil && record.History.TermsAreApproved {
			return goOnApproved(p, task.ID)
		}
		if (sm.Terms{Developed: task.Developed}).NeedsPerson() != "" {
			return Approval.step("A person checks the spec and the contract, and freezes them again", ReviseCommand(task.ID, nil))
		}
		return byAnyone("Draft the contract, give each requirement its command, and freeze it",
			"flow contract draft "+id, advance)
	case sm.Contracted:
		return byAnyone("Start the work, in a worktree of its own", advance)
	case sm.Developing:
		return inDeveloping(task)
	case sm.Verifying:
		return inVerifying(p, task)
	case sm.Reviewed:
		return byAnyone("Commit the reviewed work", advance)
	case sm.Committed:
		if task.PullRequest != "" {
			url := text.Line(task.PullRequest)
			return Landing.step("A person merges "+url+", and then closes the task", advance)
		}
		return Landing.step("A person lands it, here or by pull request", "flow land "+id, "flow land "+id+" --pr")
	}
	return byAnyone("Nothing is left to do")
}

// goOnApproved returns the step after a person has approved the spec and the contract.
func goOnApproved(p *project.Project, id ledger.TaskID) Step {
	const action = "Freeze the approved spec and contract, and start the work"
	if p.Config.Agents.Developer != nil {
		return byAnyone(action, "flow run "+string(id))
	}
	return byAnyone(action, "flow advance "+string(id)+" --to developing")
}

// AnswerCommand returns the command with which a person replies to a task's author.
func AnswerCommand(id ledger.TaskID) string { return "flow answer " + string(id) + " TEXT" }

// AfterReturn returns the step that a task will need once it has been sent back to an earlier state.
func AfterReturn(p *project.Project, task *ledger.Task, state sm.State) Step {
	returned := *task
	returned.State = state
	return For(p, &returned)
}

// whileParked asks for nobody's attention: a person has set the task aside.
func whileParked(task *ledger.Task) Step {
	resume := "flow resume " + string(task.ID)
	if task.Blocked {
		resume += " --reason REASON"
	}
	return byAnyone("It is set aside until a person brings it back", resume)
}

func inDeveloping(task *ledger.Task) Step {
	id := string(task.ID)
	verify := "flow verify " + id
	setback := cmp.Or(task.Setback, &ledger.Setback{})
	switch {
	case task.Elsewhere:
		return byAnyone("It is being worked on elsewhere. To go on with it here, fetch the branch "+task.Branch,
			"flow exec "+id+" -- git status", verify)
	case setback.Answered:
		return byAnyone("Verify it again, now that a person has answered", verify)
	case setback.AwaitedFinding() != nil:
		return MendOrWaive(task.ID, *setback.AwaitedFinding())
	case setback.Event == sm.VerifyWaiting && setback.Check.Command != "":
		return Approval.step("A person approves the command with side effects",
			"flow approve "+id+" "+text.ShellWord(setback.Check.Name), verify)
	case setback.Event == sm.VerifyWaiting:
		return Attestation.step("A person checks the manual requirement",
			"flow attest "+id+" "+text.ShellWord(setback.Check.Name)+" --evidence TEXT", verify)
	case setback.Event == sm.LandFailed:
		return byAnyone("Bring the base into "+task.Worktree+", and make the two work together", "flow update "+id, verify)
	case setback.IsConflict():
		return byAnyone("Resolve the conflict with the base in "+task.Worktree, verify)
	}
	return byAnyone("Make the contract's checks pass in "+task.Worktree, verify)
}

// ForAuthor returns the step that a task's state asks of whoever writes, or "" if it asks for no writing.
func ForAuthor(task *ledger.Task) ledger.AgentStep {
	switch task.State {
	case sm.Triaged:
		return ledger.WriteSpec
	case sm.Specified:
		return ledger.WriteContract
	case sm.Developing:
		if needsRepair(task.Setback) {
			return ledger.Repair
		}
		return ledger.Develop
	}
	return ""
}

// needsRepair reports whether a setback, which may be nil, found fault with the work itself.
func needsRepair(setback *ledger.Setback) bool {
	if setback == nil {
		return false
	}
	return setback.Event == sm.ReviewFailed || setback.Event == sm.Answered || setback.Check != nil && setback.Check.Status == ledger.Failed
}
