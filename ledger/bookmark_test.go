package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"flow/internal/git"
)

func TestALongLogIsNotReplayedForANoteUnlessItChanged(t *testing.T) {
	f := setUp(t)
	f.add(slices.Repeat([]Entry{note(strings.Repeat("long ", 100))}, 2*recentEvents)...)
	_, _, err := f.Note(t.Context(), task, agent, "one more")
	f.must(err)
	if record, err := f.recent(task); err != nil || len(record.Events) > recentEvents+1 {
		t.Errorf("%d events were read: %v", len(record.Events), err)
	}
	f.must(f.mismatch(task))

	traced := git.Folder{}
	for name := range strings.FieldsSeq(f.git("ls-tree", "-r", "--name-only", string(traceRef(task)))) {
		traced[name] = []byte(f.git("show", string(traceRef(task))+":"+name))
	}
	if len(traced[eventsFile]) > 2*logPart {
		t.Errorf("the traced log has %d bytes in one piece", len(traced[eventsFile]))
	}
	if joinLongLog(traced); string(traced[eventsFile]) != f.read(eventsFile) {
		t.Error("the traced parts do not make up the log")
	}

	f.write(taskFile, strings.Replace(f.read(taskFile), `"ingested"`, `"reviewed"`, 1))
	if record, err := f.Task(task); err != nil || record.State != "ingested" {
		t.Errorf("an edited task.json was believed: %v, %v", record.State, err)
	}
	f.add(note("catches up"))
	f.write(eventsFile, strings.Replace(f.read(eventsFile), "long", "gnol", 1))
	if _, err := f.Task(task); !errors.As(err, new(*DamageError)) {
		t.Errorf("an edited log gave %v", err)
	}
}

func TestOneLineOfALargeIndexIsChanged(t *testing.T) {
	f := setUp(t)
	var lines []indexLine
	for i := range smallIndex + 1 {
		line, err := lineOf(&f.blank(TaskID(fmt.Sprintf("A-%03d", i))).Task, "")
		f.must(err)
		lines = append(lines, line)
	}
	f.must(f.writeIndex(lines))
	f.add(note("is put in"))
	f.add(note("is changed"))
	f.must(f.mismatch(task))
	if got := len(f.readIndex()); got != smallIndex+2 {
		t.Errorf("%d lines", got)
	}
	if rows, _, err := f.Rows(t.Context()); err != nil || len(rows) != 1 || rows[0].State != "ingested" || !rows[0].Created.Equal(f.load().Created) {
		t.Errorf("tasks without a log are listed, or the one with is not: %v, %v", len(rows), err)
	}
}
