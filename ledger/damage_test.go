package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sm "flow/statemachine"
)

const indexFromTask = "../../index.json"

func TestALogCutAtAnyByteOfItsLastEventRecovers(t *testing.T) {
	f := setUp(t)
	whole, crash := f.read(eventsFile), f.crashPoint()
	f.add(note("é"))
	last := strings.TrimPrefix(f.read(eventsFile), whole)
	for cut := range len(last) {
		crash(whole + last[:cut])
		f.Ledger, f.warnings = In(f.repo, f.options), nil
		f.disk = withoutSync
		if got := len(f.load().Events); got != 1 {
			t.Fatalf("cut at %d: read %d events", cut, got)
		}
		f.add(note("after"))
		if events := f.load().Events; len(events) != 2 || events[1].Detail != (Noted{Text: "after"}) || !strings.HasPrefix(f.read(eventsFile), whole) {
			t.Fatalf("cut at %d: the log is now\n%s", cut, f.read(eventsFile))
		}
		kept := f.tornFiles()
		if want := min(cut, 1); len(kept) != want || len(f.warnings) != want {
			t.Fatalf("cut at %d: kept %v, warned %q", cut, kept, f.warnings)
		}
		for _, path := range kept {
			if got := f.read("artifacts/" + filepath.Base(path)); got != last[:cut] {
				t.Fatalf("cut at %d: kept %q", cut, got)
			}
			f.must(os.Remove(path))
		}
	}
}

func TestASecondTearDoesNotReplaceTheFirst(t *testing.T) {
	f := setUp(t)
	whole, crash := f.read(eventsFile), f.crashPoint()
	for _, torn := range []string{`{"v":1,"id":"A`, `{"v":1,"id":"B`} {
		crash(whole + torn)
		f.add(note("after"))
	}
	if kept := f.tornFiles(); len(kept) != 2 {
		t.Errorf("kept %v", kept)
	}
}

// crashPoint returns a function that leaves a log as a crash in the next append would: with the trace as it is now.
func (f *fixture) crashPoint() func(log string) {
	tip := strings.TrimSpace(f.git("rev-parse", string(traceRef(task))))
	return func(log string) {
		f.git("update-ref", string(traceRef(task)), tip)
		f.write(eventsFile, log)
	}
}

func (f *fixture) tornFiles() []string {
	paths, err := filepath.Glob(f.path(task, "artifacts/torn-*"))
	f.must(err)
	return paths
}

func TestDamageStopsOneTaskAndNamesTheLine(t *testing.T) {
	f := setUp(t)
	f.create("UP-2")
	f.add(note("second"), note("third"))
	l := slices.Collect(strings.Lines(f.read(eventsFile)))
	for _, test := range []struct {
		log   string
		line  int
		cause string
	}{
		{l[0] + l[1][:40] + "\n" + l[2], 2, "not an event"},
		{l[0] + "\n" + l[1] + l[2], 2, "not an event"},
		{l[0] + "<<<<<<< HEAD\n" + l[1] + "=======\n" + l[2] + ">>>>>>> theirs\n", 2, "conflict marker"},
		{l[0] + strings.ReplaceAll(l[1], "second", "edited") + l[2], 3, "hash chain"},
		{l[0] + l[2], 2, "hash chain"},
		{l[0] + l[1] + l[1] + l[2], 3, "hash chain"},
		{l[0] + l[1] + strings.Replace(l[2], `"ingested"`, `"closed"`, 1), 3, "the rules lead to"},
		{l[0] + l[1] + strings.Replace(l[2], `"note"`, `"shipped"`, 1), 3, "unknown event"},
		{f.read("../UP-2/" + eventsFile), 1, "belongs to task"},
		{"", 1, "missing or empty"},
	} {
		f.write(eventsFile, test.log)
		before := f.snapshot()
		_, err := f.Append(t.Context(), task, note("more"))
		damage, ok := errors.AsType[*DamageError](err)
		if !ok || damage.File != f.path(task, eventsFile) || damage.Line != test.line || !strings.Contains(damage.Cause, test.cause) {
			t.Fatalf("got %v, want %q at line %d", err, test.cause, test.line)
		}
		if f.snapshot() != before {
			t.Errorf("%v: something was written", damage)
		}
		_, err = f.Append(t.Context(), "UP-2", note("unaffected"))
		f.must(err)
		listing, err := f.List(t.Context())
		if err != nil || len(listing.Tasks) != 1 || !slices.Equal(listing.Damaged, []DamageError{*damage}) {
			t.Errorf("%v: listed %+v, %v", damage, listing, err)
		}
	}
}

func TestABadLineLeavesNoMarkOnWhatIsSound(t *testing.T) {
	f := setUp(t)
	want := asJSON(f.add(entries(toDeveloping + "verify_passed")...).Task)
	f.add(entry(sm.VerdictStale))
	f.write(eventsFile, strings.Replace(f.read(eventsFile), `"developing","event":"verdict_stale"`, `"closed","event":"verdict_stale"`, 1))
	if record, err := f.Load(task); err == nil || asJSON(record.Task) != want {
		t.Errorf("got %s, %v; want %s", asJSON(record.Task), err, want)
	}
}

func TestDerivedFilesDecideNothingAndReadingWritesNothing(t *testing.T) {
	for _, name := range []string{taskFile, indexFromTask} {
		for _, harm := range []string{"stale", "edited", "garbled", "deleted"} {
			t.Run(filepath.Base(name)+" "+harm, func(t *testing.T) {
				f := setUp(t)
				stale := f.read(name)
				want := asJSON(f.add(entry(sm.TaskTriaged)).Task)
				f.write(name, map[string]string{"stale": stale, "edited": strings.ReplaceAll(f.read(name), "triaged", "reviewed"), "garbled": "{"}[harm])
				if harm == "deleted" {
					f.must(os.Remove(f.path(task, name)))
					f.write(eventsFile, f.read(eventsFile)+`{"v":1,`) // one more thing that a reader must not mend
				}

				before := f.snapshot()
				f.reopen()
				listing, err := f.List(t.Context())
				f.must(err)
				if len(listing.Tasks) != 1 || asJSON(listing.Tasks[0]) != want || asJSON(f.load().Task) != want {
					t.Errorf("listed %+v, want %s", listing, want)
				}
				if f.snapshot() != before {
					t.Error("reading wrote")
				}
				f.add(note("catches up"))
				f.must(f.mismatch(task))
			})
		}
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	for name, newer := range map[string]string{
		eventsFile:    `{"v":2,"id":{"of":"another type"}}` + "\n",
		taskFile:      `{"version":2}`,
		indexFromTask: `{"version":2}`,
	} {
		f := setUp(t)
		f.write(name, newer)
		before := f.snapshot()
		_, err := f.Append(t.Context(), task, note("more"))
		if got, ok := errors.AsType[*VersionError](err); !ok || *got != (VersionError{File: f.path(task, name), Version: 2}) || f.snapshot() != before {
			t.Errorf("%s: got %v, or something was written", name, err)
		}
	}
}
