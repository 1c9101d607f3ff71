package ledger

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"flow/schemas"
	sm "flow/statemachine"
)

func TestEachLineCarriesTheHashOfTheOneBefore(t *testing.T) {
	f := setUp(t)
	f.add(note("two\nlines"), note("in one write"))
	f.add(note("in another"))
	lines := slices.Collect(strings.Lines(f.read(eventsFile)))
	if len(lines) != 4 {
		t.Fatalf("4 events on %d lines", len(lines))
	}
	prev := ""
	for _, line := range lines {
		if !strings.HasSuffix(line, `"prev":"`+prev+"\"}\n") {
			t.Errorf("want prev %q in %s", prev, line)
		}
		prev = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimSuffix(line, "\n"))))
	}
}

func TestAllThatAFullLifeWritesValidates(t *testing.T) {
	f := setUp(t)
	validate := func(schema schemas.Name, document string) {
		t.Helper()
		if violations, err := schema.Validate([]byte(document)); err != nil || len(violations) > 0 {
			t.Fatalf("%s: %v, %v in\n%s", schema, violations, err, document)
		}
	}
	for _, next := range entries(`spec_imported contract_drafted approved note triaged spec_rejected specified spec_returned specified contract_rejected
		contract_frozen workspace_assigned development_started agent_started agent_finished agent_errored checkpoint_confirmed advised review_missed
		ticket_changed ordered triage_suggested summarized comment_sending comment_sent
		denied stop_refused obligation_opened obligation_unmet obligation_met
		asked answered vouched update_conflicted parked unparked updated
		side_effect_started verify_errored verify_voided verify_waiting
		verify_failed verify_failed blocked resumed verify_flaky resumed attested waived verify_passed review_deferred review_failed verify_passed verdict_stale
		spec_changed contract_frozen contract_changed abandoned reopened contract_frozen development_started
		verify_passed review_passed committed pull_request_opened close_failed verify_passed review_kept committed
		land_failed resumed verify_passed review_passed committed land_verified landed close_verified closed`) {
		f.add(next)
		validate(schemas.Task, f.read(taskFile))
		validate(schemas.Index, f.read(indexFromTask))
	}
	for line := range strings.Lines(f.read(eventsFile)) {
		validate(schemas.Event, line)
	}
	record := f.load()
	for _, name := range sm.Events() {
		if !slices.ContainsFunc(record.Events, func(event Event) bool { return event.Name == name }) {
			t.Errorf("this life lacks the event %s", name)
		}
	}
}

func TestReplayGivesTheDerivedFiles(t *testing.T) {
	f := setUp(t)
	// The walks are many, so they leave the syncs and the trace to other tests.
	f.disk = withoutSync
	first := f.read(eventsFile)
	rapid.Check(t, func(t *rapid.T) {
		f.write(eventsFile, first)
		record := f.load()
		log := []byte(first)
		for range rapid.IntRange(20, 200).Draw(t, "tries") {
			next := entry(rapid.SampledFrom(sm.Events()).Draw(t, "event"))
			if rapid.Bool().Draw(t, "press on") {
				path := entries("triaged specified contract_frozen development_started verify_passed review_passed committed closed reopened")
				next = path[slices.Index(sm.States(), record.State)]
			}
			line, err := f.extend(record, []Entry{next})
			if _, refused := errors.AsType[*sm.Refusal](err); err != nil && !refused {
				t.Fatal(err)
			}
			log = append(log, line...)
			if record.State.Before(sm.Verifying) && (record.Verdict != nil || record.Commit != "") {
				t.Fatalf("a verdict or a commit outlived the way back: %s", asJSON(record.Task))
			}
		}
		f.write(eventsFile, string(log))
		if err := errors.Join(f.enroll(task, record.head), f.writeTask(record), f.disk.Replace(record.Path(ProgressFile), progress(record)), f.updateIndex(t.Context(), &record.Task), f.mismatch(task)); err != nil {
			t.Fatal(err)
		}
	})
}

func TestPassesFollowTheVerdict(t *testing.T) {
	f := setUp(t)
	f.add(entries(toDeveloping)...)
	for _, step := range []struct {
		event             sm.Event
		gate, requirement bool
	}{{sm.VerifyFailed, true, false}, {sm.VerifyPassed, true, true}, {sm.VerdictStale, false, false}} {
		got := f.add(entry(step.event))
		if got.Gates[0].Passes != step.gate || got.Requirements[0].Passes != step.requirement {
			t.Errorf("after %s: %+v, %+v", step.event, got.Gates, got.Requirements)
		}
	}
}

func TestARefusedEntryWritesNothing(t *testing.T) {
	f := setUp(t)
	f.add(entries(toDeveloping + "verify_passed")...)
	changed := func(name sm.Event, change func(*Entry)) Entry {
		e := entry(name)
		change(&e)
		return e
	}
	before := f.snapshot()
	for name, bad := range map[string]Entry{
		"no detail":                   {Actor: owner},
		"a detail by pointer":         entryOf(&Noted{}),
		"an unknown actor":            changed(sm.Noted, func(e *Entry) { e.Actor = "robot:dev" }),
		"an unknown asker":            changed(sm.Noted, func(e *Entry) { e.By = "robot:dev" }),
		"a skipped step":              entry(sm.WorkCommitted),
		"an author's own verdict":     changed(sm.VerifyPassed, func(e *Entry) { e.Actor = agent }),
		"a pass with a failed check":  entryOf(VerifyPassed{runThat(Failed)}),
		"a pass for another contract": entryOf(VerifyPassed{GateRun{Binding: otherContract}}),
		"a review of another tree":    entryOf(ReviewPassed{ReviewVerdict{Binding: otherTree}}),
		"a failure without its limit": entryOf(VerifyFailed{GateRun: runThat(Failed)}),
	} {
		if _, err := f.Append(t.Context(), task, note("sound, but in the same call"), bad); err == nil || f.snapshot() != before {
			t.Fatalf("%s was written: %v", name, err)
		}
	}
}

func TestIDs(t *testing.T) {
	f := setUp(t)
	before := f.snapshot()
	for _, bad := range []TaskID{"", "../x", "a/b", "-x", ".x", "a..b", "x.", "x.lock", "a b", "é", TaskID(strings.Repeat("x", 65))} {
		_, create := f.Create(t.Context(), bad, entry(sm.TaskIngested), nil)
		_, load := f.Load(bad)
		_, save := f.Save(bad, "file", nil)
		_, folder := f.NewFolder(bad, "verify")
		if slices.Contains([]error{create, load, save, folder}, nil) || f.snapshot() != before {
			t.Fatalf("%q was taken for an id", bad)
		}
	}

	refused := func(traceOnly bool, ids ...TaskID) {
		t.Helper()
		for _, id := range ids {
			_, err := f.Create(t.Context(), id, entry(sm.TaskIngested), nil)
			if got, ok := errors.AsType[*ExistsError](err); !ok || *got != (ExistsError{ID: task, TraceOnly: traceOnly}) {
				t.Errorf("%s again, with the folder deleted %t: %v", id, traceOnly, err)
			}
		}
	}
	refused(false, "UP-1", "up-1")
	f.must(os.RemoveAll(f.path(task, "")))
	refused(true, "UP-1", "up-1")

	for range 2 {
		id, err := f.NewID()
		f.must(err)
		f.create(id)
	}
}

func TestSaveKeepsToATaskAndOffItsLog(t *testing.T) {
	f := setUp(t)
	before := f.snapshot()
	for _, name := range []string{"../UP-2/file", "events.jsonl", "spec/../events.jsonl"} {
		if _, err := f.Save(task, name, nil); err == nil {
			t.Errorf("%s was saved", name)
		}
	}
	if _, err := f.Save("UP-2", "file", nil); !errors.Is(err, ErrNoTask) || f.snapshot() != before {
		t.Errorf("saving in a task that is not there: %v", err)
	}
}

func TestWorktreesShareOneLedger(t *testing.T) {
	f := setUp(t)
	f.git("commit", "-q", "--allow-empty", "-m", "first")
	worktree := filepath.Join(t.TempDir(), "linked")
	f.git("worktree", "add", "-q", worktree)
	f.must(os.Mkdir(filepath.Join(worktree, "sub"), 0o777))
	other, err := Open(t.Context(), filepath.Join(worktree, "sub"), Options{})
	f.must(err)
	release, err := other.locks.TryAcquire("slots")
	f.must(err)
	defer release()
	if _, err := f.locks.TryAcquire("slots"); !errors.Is(err, ErrBusy) || other.dir != f.dir {
		t.Errorf("the worktree uses %s, and its lock gives %v", other.dir, err)
	}
}

func TestTheExampleReplays(t *testing.T) {
	f := setUp(t)
	const id = "SHOP-1"
	f.must(os.CopyFS(f.path(id, ""), os.DirFS("../.flow.example/tasks/"+id)))
	record, err := f.Load(id)
	f.must(err)
	if record.Standing() != "closed, merged" {
		t.Errorf("the example is %s", record.Standing())
	}
	stored := func(name string) string { return f.read("../" + id + "/" + name) }
	for _, event := range record.Events {
		for _, evidence := range EvidenceOf(event.Detail) {
			if DigestOf([]byte(stored(evidence.Path))) != evidence.SHA256 {
				t.Errorf("%s is not what the log vouches for", evidence.Path)
			}
		}
	}
	want := stored(taskFile)
	f.must(f.writeTask(record))
	got := strings.Replace(stored(taskFile), record.Dir, "/tmp/example/shop/.flow/tasks/"+id, 1)
	if got != want || stored(ProgressFile) != string(progress(record)) {
		t.Error("task.json or progress.md is not what the log gives; run .flow.example/regenerate.sh")
	}
}
