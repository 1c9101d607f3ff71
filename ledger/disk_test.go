package ledger

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"flow/internal/disk"
	"flow/internal/seam"
	sm "flow/statemachine"
)

func withoutSync(op seam.Operation, _ string, do func() error) error {
	if op == seam.Sync {
		return nil
	}
	return do()
}

// A killed process leaves the page cache whole, so only the calls can show that the syncs are there.
func TestTheOrderOfWrites(t *testing.T) {
	f := setUp(t)
	var calls []string
	random := regexp.MustCompile(`^\.tmp-\w{8}-|-\w{26}-\w{8}`)
	f.disk = func(op seam.Operation, path string, do func() error) error {
		name := filepath.Base(path)
		if strings.HasPrefix(name, disk.TemporaryPrefix) {
			name = "~" + random.ReplaceAllString(name, "")
		}
		calls = append(calls, string(op)+" "+random.ReplaceAllString(name, ""))
		return do()
	}
	replace := func(name, folder string) string {
		return fmt.Sprintf("write ~%[1]s, sync ~%[1]s, rename %[1]s, sync %[2]s", name, folder)
	}
	expect := func(id string, steps ...string) { // then always the derived files
		t.Helper()
		steps = append(steps, replace("task.json", id), replace("progress.md", id), "write ~index.json, rename index.json")
		if got, want := strings.Join(calls, ", "), strings.Join(steps, ", "); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		calls = nil
	}
	const commitPoint = "write UP-1, sync UP-1, write events.jsonl, sync events.jsonl" // after the register

	f.add(note("one write"), note("for both"))
	expect("UP-1", commitPoint)

	f.write(eventsFile, f.read(eventsFile)+"torn")
	f.add(note("after a tear"))
	expect("UP-1", replace("torn.txt", "artifacts"), "truncate events.jsonl, sync events.jsonl", commitPoint)

	f.create("UP-2")
	want := "write UP-2, mkdir ~.tmp-task, mkdir UP-2, mkdir spec, mkdir artifacts, write ticket.md, write events.jsonl, write task.json, write progress.md, " +
		"sync tasks, sync ~.tmp-task, sync UP-2, sync artifacts, sync ticket.md, sync events.jsonl, sync progress.md, sync task.json, sync UP-2, " +
		"rename UP-2, sync tasks, write ~index.json, rename index.json" // the second UP-2 that is synced is the register
	if got := strings.Join(calls, ", "); got != want {
		t.Errorf("a new task: got\n%s\nwant\n%s", got, want)
	}
}

// failEachStep runs try with its first disk step failing, then its second, and
// so on. The second round fails every later step too, as a crash would.
func failEachStep(t *testing.T, try func(f *fixture, crashed bool)) {
	for _, crashed := range []bool{false, true} {
		for n, reached := 1, true; reached; n++ {
			reached = false
			t.Run(fmt.Sprintf("step %d crashed %t", n, crashed), func(t *testing.T) {
				f, step := setUp(t), 0
				f.disk = func(op seam.Operation, path string, do func() error) error {
					if step++; step == n || crashed && step > n {
						reached = true
						return syscall.ENOSPC
					}
					return withoutSync(op, path, do)
				}
				try(f, crashed)
			})
		}
	}
}

func TestAnAppendIsWholeOrAbsent(t *testing.T) {
	failEachStep(t, func(f *fixture, crashed bool) {
		f.write(eventsFile, f.read(eventsFile)+"torn")
		_, err := f.Append(f.t.Context(), task, entries("triaged specified")...)
		if f.mismatch(task) != nil && err == nil && len(f.warnings) < 2 { // the first is of the tear
			f.t.Errorf("the derived files lag without a warning: %q", f.warnings)
		}
		f.reopen()
		allowed := []sm.State{sm.Specified}
		if err != nil && crashed {
			allowed = append(allowed, sm.Ingested) // nothing could take the lines back
		} else if err != nil {
			allowed = []sm.State{sm.Ingested}
		}
		if got := f.load().State; !slices.Contains(allowed, got) {
			f.t.Errorf("the task is %s after %v", got, err)
		}
		f.add(note("catches up"))
		f.must(f.mismatch(task))
	})
}

func TestANewTaskIsWholeOrAbsent(t *testing.T) {
	failEachStep(t, func(f *fixture, _ bool) {
		_, failure := f.Create(f.t.Context(), "UP-2", entry(sm.TaskIngested), []byte("the ticket\n"))
		f.reopen()
		if _, err := f.Load("UP-2"); failure != nil && errors.Is(err, ErrNoTask) {
			f.create("UP-2") // over whatever was left
		}
		record, err := f.Append(f.t.Context(), "UP-2", note("catches up"))
		f.must(errors.Join(err, f.mismatch("UP-2")))
		if len(record.Events) != 2 || f.read("../UP-2/"+TicketFile) != "the ticket\n" {
			f.t.Errorf("not whole after %v", failure)
		}
	})
}

func TestAFileSystemWithoutSyncIsTolerated(t *testing.T) {
	f := setUp(t)
	f.disk = func(op seam.Operation, _ string, do func() error) error {
		if op == seam.Sync {
			return syscall.EINVAL
		}
		return do()
	}
	f.add(note("written"))
	f.must(f.mismatch(task))
}
