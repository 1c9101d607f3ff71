package simulation

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	flowadvance "flow/internal/handler/advance"
	"flow/internal/handler/intake"
	flowland "flow/internal/handler/land"
	flowreview "flow/internal/handler/review"
	flowtask "flow/internal/task"
	flowverify "flow/internal/verify"
	"flow/ledger"
)

type action string

const (
	onward        action = "take the next step of"
	prepare       action = "take an early step of"
	ingest        action = "ingest"
	triage        action = "triage"
	advance       action = "advance"
	verify        action = "verify"
	breakWork     action = "break and verify"
	editWork      action = "edit the work of"
	editAndGoOn   action = "edit and take the next step of"
	editSpec      action = "edit the spec of"
	editContract  action = "edit the contract of"
	passReview    action = "pass"
	failReview    action = "fail"
	note          action = "note on"
	resume        action = "resume"
	abandon       action = "abandon"
	reopen        action = "reopen"
	land          action = "land"
	closeTask     action = "close"
	mergeAndClose action = "merge by hand and close"
	stageWork     action = "stage a version and edit the work of"
	editIgnored   action = "edit an ignored file of"
	editPlan      action = "edit the plan of"
	syncTasks     action = "sync"
	noteElsewhere action = "note in another clone on"
)

var (
	shortActions = []weighted[action]{
		{10, prepare}, {3, ingest}, {4, note}, {2, triage}, {1, editSpec}, {1, editContract}, {1, verify}, {1, passReview}, {1, resume}, {1, abandon}, {1, reopen}, {1, land},
	}
	longActions = []weighted[action]{
		{14, onward}, {4, advance}, {2, verify}, {7, breakWork}, {1, editWork}, {4, editAndGoOn}, {1, editSpec}, {1, editContract}, {2, passReview}, {3, failReview},
		{2, note}, {1, ingest}, {1, triage}, {1, resume}, {1, abandon}, {2, reopen}, {2, land},
	}
	endActions  = []weighted[action]{{5, land}, {2, closeTask}, {2, mergeAndClose}, {2, abandon}}
	sideActions = []weighted[action]{{2, syncTasks}, {2, noteElsewhere}, {1, editPlan}, {1, editIgnored}, {1, note}}
)

// command is one use case.
type command func(context.Context, *flowtask.Store, ledger.TaskID) (flowtask.Outcome, error)

func because(words string, do func(context.Context, *flowtask.Store, ledger.TaskID, string) (flowtask.Outcome, error)) command {
	return func(ctx context.Context, s *flowtask.Store, id ledger.TaskID) (flowtask.Outcome, error) {
		return do(ctx, s, id, words)
	}
}

func review(pass bool) command {
	return func(ctx context.Context, s *flowtask.Store, id ledger.TaskID) (flowtask.Outcome, error) {
		return flowreview.ByHand(ctx, s, id, pass, "read it")
	}
}

var commands = map[action]command{
	ingest: func(ctx context.Context, s *flowtask.Store, id ledger.TaskID) (flowtask.Outcome, error) {
		return intake.Ingest(ctx, s, intake.Ticket{ID: string(id), Text: []byte("Add a file\n")})
	},
	triage: func(ctx context.Context, s *flowtask.Store, id ledger.TaskID) (flowtask.Outcome, error) {
		return intake.Triage(ctx, s, id, "feature", "small", intake.OrderChange{})
	},
	advance:    because("", flowadvance.Advance),
	verify:     flowverify.Verify,
	passReview: review(true),
	failReview: review(false),
	note:       because("for whoever comes next", flowadvance.Note),
	resume:     because("try again", flowadvance.Resume),
	abandon:    because("not needed", flowland.Abandon),
	reopen:     because("needed after all", flowadvance.Reopen),
	land: func(ctx context.Context, s *flowtask.Store, id ledger.TaskID) (flowtask.Outcome, error) {
		return flowland.Finish(ctx, s, id, flowland.Review{})
	},
}

// commandOf returns an action's command, or nil if it has none.
func (r *run) commandOf(a action) command {
	if a == syncTasks {
		return r.sync
	}
	return commands[a]
}

// edit makes an action's changes to files, and returns the action whose command follows them, if any.
func (r *run) edit(task *task, a action) action {
	switch a {
	case prepare:
		if task.state == "contracted" {
			return note
		}
		return r.nextStep(task)
	case onward:
		return r.nextStep(task)
	case editAndGoOn:
		r.edit(task, editWork)
		return r.nextStep(task)
	case breakWork:
		r.writeWork(task, brokenFile)
		return verify
	case editWork:
		r.writeWork(task, string(task.id)+".txt")
	case editSpec:
		r.writeSpec(task)
	case editContract:
		r.writeContract(task)
	case stageWork:
		r.stageWork(task)
	case editIgnored:
		r.writeWork(task, filepath.Join(ignoredFolder, "dev.db"))
	case editPlan:
		r.writeOwn(task.path(ledger.PlanFile), fmt.Sprintln("- [ ] step", r.nextNumber()))
	case noteElsewhere:
		r.noteInOtherClone(task.id)
	case mergeAndClose:
		if task.state == "committed" {
			r.git(r.t, "merge", "--quiet", "flow/"+string(task.id))
		}
		return advance
	case closeTask:
		return advance
	}
	return a
}

// nextStep does what a diligent user would do.
func (r *run) nextStep(task *task) action {
	if task.blocked {
		return resume
	}
	switch task.state {
	case "":
		return ingest
	case "ingested":
		return triage
	case "triaged":
		r.writeSpec(task)
	case "specified":
		r.writeSpec(task)
		r.writeContract(task)
	case "developing":
		r.removeOwn(filepath.Join(task.worktree, brokenFile))
		r.writeWork(task, task.wanted)
	case "verifying":
		return passReview
	case "committed":
		return land
	case "closed":
		return reopen
	}
	return advance
}

// isAsRedAsItsBase reports whether a run stopped at the task's check while the file that it asks for is missing.
// A keep check then fails on the base too, which rightly gives no verdict.
func (t *task) isAsRedAsItsBase(checks []ledger.Check) bool {
	_, err := os.Stat(filepath.Join(t.worktree, t.wanted))
	decisive := ledger.Decisive(checks)
	return os.IsNotExist(err) && decisive != nil && decisive.Name == "R1"
}

// brokenFile fails the one gate.
const brokenFile = "broken"

func (r *run) writeWork(task *task, name string) {
	if _, err := os.Stat(task.worktree); err == nil {
		r.writeOwn(filepath.Join(task.worktree, name), fmt.Sprintln("edit", r.nextNumber()))
	}
}

// stageWork leaves one version of a tracked file in the index, and another on disk.
func (r *run) stageWork(task *task) {
	staged := fmt.Sprintln("staged", r.nextNumber())
	r.write(filepath.Join(task.worktree, "README"), staged)
	r.git(r.t, "-C", task.worktree, "add", "README")
	r.writeWork(task, "README")
	r.ownFiles[staged] = "the index of " + string(task.id)
}

func (r *run) writeSpec(task *task) {
	if task.state != "" {
		r.writeOwn(task.path(ledger.SpecFile), fmt.Sprintf("### R1: Add a file\n#### Scenario: edit %d\nThe file is there.\n", r.nextNumber()))
	}
}

// writeContract asks for a file that the base cannot have yet. A new check costs a scratch checkout, so few are.
func (r *run) writeContract(task *task) {
	if task.state == "" {
		return
	}
	number, kind := r.nextNumber(), "keep"
	if r.plan.long && number%3 == 0 {
		kind = "new"
	}
	task.wanted = fmt.Sprintf("%s-%d.txt", task.id, number)
	r.write(task.path(ledger.ContractFile), fmt.Sprintf(
		`{"version":1,"task":%q,"spec_sha":"","requirements":[{"id":"R1","statement":"Add a file","command":"test -e %s","kind":%q}]}`, task.id, task.wanted, kind))
}
