package simulation

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"flow/internal/gate"
	"flow/internal/problem"
	"flow/internal/project"
	flowtask "flow/internal/task"
	"flow/internal/workspace"
	"flow/ledger"
)

// run is one seed being played.
type run struct {
	*site
	t       *testing.T
	plan    plan
	tasks   []*task
	reader  *project.Project
	now     time.Time
	entropy *rand.ChaCha8
	edits   int
	story   []string

	ownFiles map[string]string // where each of the user's files was last seen, by its content
}

// play runs a seed to its end, and returns the logs.
func (s *site) play(t *testing.T, seed int) (logs string) {
	r := &run{site: s, t: t, plan: planOf(seed), now: epoch, entropy: rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)})}
	r.ownFiles = map[string]string{}
	s.reset(t, r.plan)
	for _, id := range taskIDs {
		r.tasks = append(r.tasks, &task{
			id: id, dir: filepath.Join(s.repo, ledger.DirName, "tasks", string(id)),
			failures: map[string]int{}, passed: map[string]bool{}, approved: map[string]bool{},
		})
	}
	var err error
	r.reader, err = project.Open(t.Context(), r.world(owner, &faultyDisk{}))
	r.must(err)

	for _, step := range r.plan.steps {
		r.take(step)
	}
	r.finish()
	for _, task := range r.tasks {
		logs += string(task.log)
	}
	return logs
}

func (r *run) take(s step) {
	task := r.tasks[slices.Index(taskIDs, s.task)]
	r.story = append(r.story, s.String())
	r.tally["step"]++
	s.action = r.edit(task, s.action)
	if r.commandOf(s.action) == nil {
		return
	}
	r.give(task, s)
	if s.twice {
		r.tally["fault duplicated command"]++
		s.fault = fault{}
		r.give(task, s)
	}
}

// give runs one command in an engine of its own, as a process would, and checks every invariant.
func (r *run) give(task *task, s step) {
	seen, disk := task.look(), &faultyDisk{fault: s.fault}
	world := r.world(s.actor, disk)
	var acknowledged []ledger.Event
	world.Observer = &intruder{act: func() { acknowledged = r.intrude(task, s.fault.kind) }}
	if s.fault.kind == failedFilter {
		world.Env = slices.Concat(world.Env, failingFilter)
	}
	outcome, err := r.call(world, r.commandOf(s.action), task.id)
	r.story = append(r.story, fmt.Sprintf("    %s: %v", s.action, err))
	if disk.struck || s.fault.kind == failedFilter && err != nil {
		r.tally["fault "+string(s.fault.kind)]++
	} else if err != nil && s.fault.kind != editInGate && !task.isAsRedAsItsBase(outcome.Checks) {
		r.require(problem.Explain(err).Kind != problem.CannotRun, faultsPass, "%v", err)
	}
	if errors.Is(err, workspace.ErrNoSlot) {
		r.tally["refusal at the cap"]++
	}
	if slices.ContainsFunc(outcome.Remarks, func(remark string) bool { return strings.HasPrefix(remark, "Port ") }) {
		r.tally["clash of ports"]++
	}

	for _, each := range r.tasks {
		if gained := r.readLog(each, seen); gained > 0 {
			each.lagging = disk.struck
		}
	}
	for _, event := range append(acknowledged, outcome.Events...) {
		r.require(slices.Contains(task.eventIDs, event.ID), nothingLost, "%s lacks %s %s", task.id, event.Name, event.ID)
	}
	for _, each := range r.tasks {
		r.checkReplay(each)
	}
	if task.state == "closed" || r.plan.ending { // a loss is for good, and every task closes in the end
		r.checkOwnFiles()
	}
	if s.action == land && r.plan.ending {
		r.checkMainCheckout()
	}
}

var errCrashed = errors.New("crashed")

func (r *run) call(world project.World, do command, id ledger.TaskID) (_ flowtask.Outcome, err error) {
	defer func() {
		if cause := recover(); cause == (death{}) {
			err = errCrashed
		} else if cause != nil {
			panic(cause)
		}
	}()
	p, err := project.Open(r.t.Context(), world)
	r.must(err)
	return do(r.t.Context(), flowtask.NewStore(p), id)
}

// intruder acts once, as a command's first gate starts.
type intruder struct{ act func() }

func (i *intruder) Started(ledger.TaskID, gate.Step, string) {
	i.act()
	i.act = func() {}
}

func (*intruder) Finished(ledger.TaskID, ledger.Check) {}

func (r *run) intrude(task *task, kind faultKind) (acknowledged []ledger.Event) {
	switch kind {
	case editInGate:
		r.writeWork(task, brokenFile)
	case noteInGate:
		outcome, err := r.call(r.world(agent, &faultyDisk{}), commands[note], task.id)
		r.require(err == nil, faultsPass, "a note while a gate runs: %v", err)
		acknowledged = outcome.Events
	default:
		return nil
	}
	r.tally["fault "+string(kind)]++
	return acknowledged
}

// stepsToFinish allows for a block, a return to specified, and the whole path.
const stepsToFinish = 16

// finish lands the tasks. A short run abandons them, which spares the worktrees, and so does an ending run unless they are committed.
func (r *run) finish() {
	last := step{actor: owner, action: abandon}
	if r.plan.long {
		last.action = onward
	}
	steps := map[*task]int{}
	for next := r.nextToFinish(); next != nil; next = r.nextToFinish() {
		r.require(steps[next] < stepsToFinish, tasksCanFinish, "%s is stuck in %s", next.id, next.state)
		steps[next], last.task = steps[next]+1, next.id
		if r.plan.ending && next.state == "committed" {
			r.take(step{task: next.id, actor: owner, action: land})
		}
		r.take(last)
	}
	for _, task := range r.tasks {
		if task.state == "" {
			continue
		}
		r.checkCleared(task)
		if task.lagging {
			r.take(step{task: task.id, actor: owner, action: note})
		}
		traced := r.git(r.t, "cat-file", "blob", fmt.Sprintf("refs/flow/tasks/%s:events.jsonl", task.id))
		r.require(traced == string(task.log), traceCatchesUp, "%s has the trace\n%s", task.id, traced)
		if r.plan.ending {
			r.checkRemote(task)
		}
	}
}

// nextToFinish prefers a task that holds a slot, since the others may have to wait for that.
func (r *run) nextToFinish() (next *task) {
	for _, task := range slices.Backward(r.tasks) {
		if task.state != "" && task.state != "closed" && (next == nil || task.holdsSlot() || !next.holdsSlot()) {
			next = task
		}
	}
	return next
}

func (r *run) world(actor string, disk *faultyDisk) project.World {
	return project.World{
		Dir: r.repo, Env: r.env, Actor: actor, Version: "simulated", Entropy: r.entropy, Disk: disk.step,
		Now:      func() time.Time { r.now = r.now.Add(time.Second); return r.now },
		Warn:     func(message string) { r.story = append(r.story, "    warning: "+message) },
		Observer: &intruder{act: func() {}},
	}
}

func (r *run) nextNumber() int {
	r.edits++
	return r.edits
}

func (r *run) write(path, content string) { r.must(os.WriteFile(path, []byte(content), 0o666)) }

func (r *run) must(err error) {
	r.t.Helper()
	r.require(err == nil, "the simulation itself runs", "%v", err)
}

func (r *run) require(holds bool, invariant, format string, args ...any) {
	if !holds {
		r.t.Helper()
		r.t.Fatalf("broken: %s\n%s\n\nwith concurrency %d and %d attempts, after:\n%s",
			invariant, fmt.Sprintf(format, args...), r.plan.concurrency, r.plan.maxAttempts, strings.Join(r.story, "\n"))
	}
}
