package simulation

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"flow/ledger"
)

// The invariants. The oracle holds flow to them from the raw lines and files, and never asks the state machine.
const (
	nothingLost     = "no acknowledged event is lost"
	logsGrow        = "a log only grows"
	replayAgrees    = "replay equals task.json"
	verdictsHold    = "nothing is reviewed or committed without a pass for that tree and contract"
	capHolds        = "no task starts past the cap"
	attemptsHold    = "the attempt limit holds"
	nothingShared   = "no two tasks share a port or worktree"
	peopleDecide    = "only a person takes a person's step"
	faultsPass      = "a command without a fault can run"
	tasksCanFinish  = "every task can still be finished"
	traceCatchesUp  = "the trace catches up"
	remoteCatchesUp = "a sync brings the remote up to date"
	noFileLost      = "no file of the user's is lost"
	checkoutWhole   = "the main checkout is all old or all new"
	worktreesGo     = "a closed task's worktree goes"
)

// task is what the oracle knows of one.
type task struct {
	id     ledger.TaskID
	dir    string
	wanted string // the file that its contract asks for

	log      []byte // the whole lines
	head     string // the hash of the last
	eventIDs []string
	lagging  bool // a fault struck its last write, so task.json may be behind

	state            string
	blocked          bool
	failures         map[string]int // by step
	worktree         string
	ports            map[string]int
	passed, approved map[string]bool // by fingerprint
}

func (t *task) path(name string) string { return filepath.Join(t.dir, name) }

func (t *task) holdsSlot() bool {
	return t.state == "developing" || t.state == "verifying" || t.state == "reviewed"
}

type line struct {
	ID, Actor, State, Event, Prev string
	Data                          struct {
		Workspace *struct {
			Worktree string
			Ports    map[string]int
		}
	}
}

// sight is a task's work and terms as a command found them.
type sight struct {
	fingerprint string
	good        bool // the gate and the check would pass
}

func (t *task) look() sight {
	paths := []string{t.path(ledger.SpecFile), t.path(ledger.ContractFile)}
	entries, _ := os.ReadDir(t.worktree) // there may be none
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && entry.Name() != ".git" {
			names, paths = append(names, entry.Name()), append(paths, filepath.Join(t.worktree, entry.Name()))
		}
	}
	sum := sha256.New()
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		fmt.Fprintf(sum, "%q %q\n", path, content)
	}
	return sight{fingerprint: string(sum.Sum(nil)), good: slices.Contains(names, t.wanted) && !slices.Contains(names, brokenFile)}
}

// readLog checks the lines that a task has gained, and returns how many there are.
func (r *run) readLog(t *task, seen sight) (gained int) {
	log, _ := os.ReadFile(t.path("events.jsonl")) // a missing log is an empty one
	whole := log[:bytes.LastIndexByte(log, '\n')+1]
	if len(whole) < len(log) {
		r.tally["step with a torn log"]++
	}
	added, grew := bytes.CutPrefix(whole, t.log)
	r.require(grew, logsGrow, "%s had\n%s\nand has\n%s", t.id, t.log, whole)
	for text := range bytes.Lines(added) {
		var event line
		r.require(json.Unmarshal(text, &event) == nil && event.Prev == t.head, logsGrow, "%s gained a line that does not follow: %s", t.id, text)
		t.head, t.eventIDs = fmt.Sprintf("%x", sha256.Sum256(text[:len(text)-1])), append(t.eventIDs, event.ID)
		r.checkDecider(t, event)
		r.checkVerdict(t, event, seen)
		r.checkAttempts(t, event)
		r.checkWorkspace(t, event)
		r.tally["event "+event.Event]++
		if t.state != event.State {
			r.tally["state "+event.State]++
		}
		t.state = event.State
		gained++
	}
	t.log = whole
	return gained
}

func (r *run) checkDecider(t *task, event line) {
	if slices.Contains([]string{"resumed", "abandoned", "reopened", "landed", "review_passed", "review_failed"}, event.Event) {
		r.require(strings.HasPrefix(event.Actor, "human:"), peopleDecide, "%s: %s by %s", t.id, event.Event, event.Actor)
	}
}

func (r *run) checkVerdict(t *task, event line, seen sight) {
	switch event.Event {
	case "verify_passed":
		r.require(seen.good, verdictsHold, "%s passed with work that fails", t.id)
		t.passed[seen.fingerprint] = true
	case "review_passed":
		t.approved[seen.fingerprint] = true
	case "review_failed":
		delete(t.approved, seen.fingerprint)
	}
	entered := event.State != t.state && (event.State == "reviewed" || event.State == "committed")
	if entered || event.Event == "landed" || event.Event == "closed" {
		r.require(t.passed[seen.fingerprint] && t.approved[seen.fingerprint], verdictsHold,
			"%s: %s, with gates passed: %t, review passed: %t", t.id, event.Event, t.passed[seen.fingerprint], t.approved[seen.fingerprint])
	}
}

var (
	failedStep = map[string]string{"verify_failed": "verify", "review_failed": "review", "close_failed": "close", "land_failed": "close"}
	passedStep = map[string]string{"verify_passed": "verify", "review_passed": "review", "close_verified": "close", "land_verified": "close"}
)

func (r *run) checkAttempts(t *task, event line) {
	if event.Event == "resumed" || event.Event == "abandoned" {
		t.blocked, t.failures = false, map[string]int{}
	}
	r.require(!t.blocked || event.Event == "note" || event.Event == "blocked", attemptsHold, "%s: %s after its last attempt", t.id, event.Event)
	delete(t.failures, passedStep[event.Event])
	if step, failed := failedStep[event.Event]; failed {
		t.failures[step]++
		if t.blocked = t.failures[step] >= r.plan.maxAttempts; t.blocked {
			r.tally["block at "+step]++
		}
	}
	if event.Event == "closed" {
		clear(t.failures)
	}
}

func (r *run) checkWorkspace(t *task, event line) {
	if workspace := event.Data.Workspace; workspace != nil {
		t.worktree, t.ports = workspace.Worktree, workspace.Ports
	} else if event.State == "closed" {
		t.worktree, t.ports = "", nil
	}
	slots, holders := 0, map[string]ledger.TaskID{}
	for _, other := range r.tasks {
		if other != t && other.holdsSlot() {
			slots++
		}
		if other.worktree == "" {
			continue
		}
		held := []string{other.worktree}
		for _, port := range other.ports {
			held = append(held, fmt.Sprint("port ", port))
		}
		for _, thing := range held {
			r.require(holders[thing] == "", nothingShared, "%s and %s have %s", holders[thing], other.id, thing)
			holders[thing] = other.id
		}
	}
	if t.state == "contracted" && event.State == "developing" {
		r.require(slots < r.plan.concurrency, capHolds, "%s started beside %d others", t.id, slots)
	}
}

// checkReplay compares flow's own replay with the oracle's account, and with task.json.
func (r *run) checkReplay(t *task) {
	if t.state == "" {
		return
	}
	record, err := r.reader.Load(t.id)
	r.require(err == nil, replayAgrees, "%v", err)
	r.require(string(record.State) == t.state, replayAgrees, "%s replays to %s, and its last line says %s", t.id, record.State, t.state)
	r.require(record.Blocked == t.blocked, attemptsHold, "%s is blocked: %t, after the failures %v of %d", t.id, record.Blocked, t.failures, r.plan.maxAttempts)

	var stored, replayed map[string]any
	content, err := os.ReadFile(t.path("task.json"))
	if t.lagging && os.IsNotExist(err) {
		return
	}
	r.require(json.Unmarshal(content, &stored) == nil, replayAgrees, "task.json of %s is not whole: %q", t.id, content)
	if t.lagging && stored["last_event"] != record.LastEvent {
		r.tally["step with task.json behind"]++
		r.require(slices.Contains(t.eventIDs, fmt.Sprint(stored["last_event"])), replayAgrees, "task.json of %s is ahead of the log", t.id)
		return
	}
	encoded, err := json.Marshal(record.Task)
	r.must(err)
	r.must(json.Unmarshal(encoded, &replayed))
	r.require(reflect.DeepEqual(stored, replayed), replayAgrees, "%s replays to\n%s\nand has stored\n%s", t.id, encoded, content)
}
