package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	sm "flow/statemachine"
)

// walk adds that many events to a record, drawn from those that the rules allow, and returns their lines.
func walk(l *Ledger, random *rand.Rand, record *Record, count int) (lines []byte) {
	onward := entries("triaged specified contract_frozen development_started verify_passed review_passed committed closed reopened")
	for end := len(record.Events) + count; len(record.Events) < end; {
		next := entry(sm.Events()[random.IntN(len(sm.Events()))])
		if random.IntN(3) == 0 { // or few walks would see the late states
			next = onward[slices.Index(sm.States(), record.State)]
		}
		line, _ := l.extend(record, []Entry{next}) // a refused entry has none
		lines = append(lines, line...)
	}
	return lines
}

// store adds lines to a log and writes task.json. It leaves out the trace, which no fast path reads.
func (f *fixture) store(record *Record, lines []byte) {
	f.t.Helper()
	f.must(f.disk.Extend(record.Path(eventsFile), lines))
	f.must(f.writeTask(record))
}

func TestTheBookmarkAgreesWithAFullReplay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	f := setUp(t)
	f.disk = withoutSync
	sound := f.load()
	f.store(sound, walk(f.Ledger, random, sound, recentEvents+5))

	changeByte := func(name string) {
		content := []byte(f.read(name))
		content[random.IntN(len(content))] ^= 1
		f.write(name, string(content))
	}
	accidents := []struct {
		name   string
		happen func()
	}{
		{"nothing", func() {}},
		{"a changed byte in the log", func() { changeByte(eventsFile) }},
		{"a changed byte in task.json", func() { changeByte(taskFile) }},
		{"a changed title in task.json", func() { f.write(taskFile, strings.Replace(f.read(taskFile), "Export", "Import", 1)) }},
		{"a torn line", func() { f.write(eventsFile, f.read(eventsFile)+`{"v":1`) }},
		{"a cut log", func() { f.write(eventsFile, f.read(eventsFile)[:random.Int64N(sound.size)]) }},
		{"a crash after the append", func() {
			ahead := f.load()
			f.must(f.disk.Extend(ahead.Path(eventsFile), walk(f.Ledger, random, ahead, 1)))
		}},
		{"an empty bookmark", func() { f.must(os.WriteFile(f.bookmarkPath(task), nil, 0o666)) }},
	}
	for round := range 3 * len(accidents) {
		f.store(sound, walk(f.Ledger, random, sound, 1+random.IntN(8)))
		f.must(f.writeBookmark(sound))
		log, accident := f.read(eventsFile), accidents[round%len(accidents)]
		accident.happen()

		fast, fastErr := f.recent(task)
		slow, slowErr := f.Load(task)
		if fmt.Sprint(fastErr) != fmt.Sprint(slowErr) || asJSON(fast.Task) != asJSON(slow.Task) {
			t.Fatalf("round %d, %s:\n%s, %v\nand a replay gives\n%s, %v",
				round, accident.name, asJSON(fast.Task), fastErr, asJSON(slow.Task), slowErr)
		}
		if spared := len(fast.Events) < len(slow.Events); spared != (accident.name == "nothing") {
			t.Fatalf("round %d, %s: the replay was spared: %t", round, accident.name, spared)
		}
		if got, want := afterANote(f, fast), afterANote(f, slow); got != want {
			t.Fatalf("round %d, %s: a note leaves\n%.2000s\nand after a replay\n%.2000s", round, accident.name, got, want)
		}
		f.write(eventsFile, log)
	}
}

// afterANote returns all that a note would write. Its time and id are always the same.
func afterANote(f *fixture, record *Record) string {
	f.t.Helper()
	fixed := *f.Ledger
	fixed.options.Now = func() time.Time { return time.Unix(1, 0) }
	fixed.options.Entropy = rand.NewChaCha8([32]byte{})
	line, err := fixed.extend(record, []Entry{note("the same")})
	return fmt.Sprint(string(line), err, record.size, asJSON(record.Task), string(progress(record)))
}

func TestTheIndexEditedInPlaceAgreesWithARebuiltOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	f := setUp(t)
	f.disk = withoutSync
	records := []*Record{f.load()}
	create := func() *Record {
		// Ids of several lengths and cases, some of which begin with others. A title quotes another task's line.
		id := TaskID(fmt.Sprint([]string{"A-", "a", "UP-1", "z."}[random.IntN(4)], len(records)))
		record := f.blank(id)
		title := asJSON(Task{ID: records[random.IntN(len(records))].ID}) + "\n"
		line, err := f.extend(record, []Entry{by(owner, Ingested{Title: title})})
		f.must(err)
		f.store(record, line)
		records = append(records, record)
		return record
	}
	for len(records) <= smallIndex {
		create()
	}
	f.must(f.rebuildIndex(t.Context()))

	for round := range 30 {
		for range 1 + random.IntN(4) {
			changed := records[random.IntN(len(records))]
			if random.IntN(4) == 0 {
				changed = create()
			}
			f.store(changed, walk(f.Ledger, random, changed, 1+random.IntN(10)))
			f.must(f.updateIndex(t.Context(), &changed.Task))
		}
		edited, editedErr := os.ReadFile(f.indexPath())
		f.must(os.Remove(f.indexPath()))
		f.must(f.rebuildIndex(t.Context()))
		rebuilt, rebuiltErr := os.ReadFile(f.indexPath())
		f.must(errors.Join(editedErr, rebuiltErr))
		if lines := len(f.readIndex()); !bytes.Equal(edited, rebuilt) || lines != len(records) {
			t.Fatalf("round %d: %d bytes in place, and %d rebuilt with %d tasks of %d",
				round, len(edited), len(rebuilt), lines, len(records))
		}
	}
}
