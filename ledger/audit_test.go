package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func (f *fixture) audited() *Audit {
	f.t.Helper()
	before := f.snapshot()
	audit, err := f.Audit(f.t.Context(), AuditScope{})
	f.must(err)
	if f.snapshot() != before {
		f.t.Error("the audit wrote something")
	}
	return audit
}

func (f *fixture) wantDamage(line int, cause string) {
	f.t.Helper()
	damage := f.audited().Damage
	if !slices.ContainsFunc(damage, func(r Remark) bool { return r.Task == task && r.Line == line && strings.Contains(r.Cause, cause) }) {
		f.t.Errorf("want %q at line %d, got %v", cause, line, damage)
	}
}

// wantRestored returns what the repair kept of the log.
func (f *fixture) wantRestored(log string) (kept string) {
	f.t.Helper()
	done, err := f.Restore(f.t.Context())
	f.must(err)
	if audit := f.audited(); f.read(eventsFile) != log || len(audit.Damage)+len(audit.Notes) > 0 {
		f.t.Errorf("after %v, the audit finds %v in\n%.2000s", done, audit, f.read(eventsFile))
	}
	f.must(f.mismatch(task))
	for _, restoration := range done {
		if content, err := os.ReadFile(restoration.Kept); err == nil && restoration.File == f.path(task, eventsFile) {
			kept = string(content)
		}
	}
	return kept
}

func (f *fixture) fourNotes() (lines []string) {
	for i := range 4 {
		f.add(note(fmt.Sprint("note-", i+2)))
	}
	return slices.Collect(strings.Lines(f.read(eventsFile)))
}

// rechained gives every line the hash of the one before.
func rechained(lines []string) []string {
	for i := 1; i < len(lines); i++ {
		var event Event
		_ = json.Unmarshal([]byte(lines[i]), &event)
		lines[i] = strings.Replace(lines[i], string(event.Prev), string(DigestOf([]byte(strings.TrimSpace(lines[i-1])))), 1)
	}
	return lines
}

func edited(lines []string, line int) []string {
	lines[line-1] = strings.ReplaceAll(lines[line-1], "note-", "forged-")
	return lines
}

func TestTamperingIsNamedRefusedAndUndone(t *testing.T) {
	for name, test := range map[string]struct {
		tamper func([]string) []string
		line   int
		cause  string
	}{
		"edit":      {func(l []string) []string { return edited(l, 3) }, 3, "edited"},
		"last line": {func(l []string) []string { return edited(l, 5) }, 5, "edited"},
		"rewrite":   {func(l []string) []string { return rechained(edited(l, 2)) }, 2, "rewritten"},
		"removal":   {func(l []string) []string { return slices.Delete(l, 2, 3) }, 3, "removed"},
		"swap":      {func(l []string) []string { l[1], l[2] = l[2], l[1]; return l }, 2, "reordered"},
		"insertion": {func(l []string) []string { return slices.Insert(l, 3, "<<<<<<< HEAD\n") }, 4, "inserted"},
		"cut":       {func(l []string) []string { return l[:3] }, 4, "cut off"},
		"half cut":  {func(l []string) []string { l[4] = l[4][:20]; return l }, 5, "cut off"},
		"emptied":   {func([]string) []string { return nil }, 1, "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t)
			lines := f.fourNotes()
			sound, forged := f.read(eventsFile), strings.Join(test.tamper(lines), "")
			f.write(eventsFile, forged)
			f.wantDamage(test.line, test.cause)
			before := f.snapshot()
			_, err := f.Append(t.Context(), task, note("more"))
			if _, refused := errors.AsType[*DamageError](err); !refused || f.snapshot() != before {
				t.Errorf("a write gave %v", err)
			}
			if kept := f.wantRestored(sound); kept != forged {
				t.Errorf("kept %q", kept)
			}
			f.add(note("more"))
		})
	}
}

func TestARewriteThatWasTracedSinceIsFound(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		f := setUp(t, "--object-format="+format)
		lines := f.fourNotes()
		sound := f.read(eventsFile)
		f.write(eventsFile, strings.Join(rechained(edited(lines, 3)), ""))
		f.must(f.trace(t.Context(), f.load()))
		f.add(note("on top"))
		f.git("gc", "-q")
		f.wantDamage(3, "rewritten")
		_, err := f.Restore(t.Context())
		f.must(err)
		if audit := f.audited(); f.read(eventsFile) != sound || len(audit.Damage) > 0 || len(audit.Notes) != 1 {
			t.Errorf("%s: after the repair: %v", format, audit)
		}
		f.git("gc", "-q")
		f.add(note("with the trace packed"))
	}
}

func TestACrashLeavesNotesAndARepairKeepsUntracedEvents(t *testing.T) {
	f := setUp(t)
	f.fourNotes()
	lagging := f.read(taskFile)
	f.add(note("untraced"))
	f.git("update-ref", string(traceRef(task)), string(traceRef(task))+"^")
	sound := f.read(eventsFile)
	f.write(taskFile, lagging)
	f.write(eventsFile, sound+`{"v":1`)
	if audit := f.audited(); len(audit.Damage) > 0 || len(audit.Notes) != 3 {
		t.Errorf("after a crash: %v", audit)
	}
	f.write(eventsFile, strings.Replace(sound, "note-3", "forged", 1))
	f.wantRestored(sound)
}

func TestUnknownWordsAreDamageWithoutTheTrace(t *testing.T) {
	for cause, edit := range map[string][2]string{
		"unknown field":  {`"data":{`, `"data":{"trusted":true,`},
		"unknown prefix": {`"actor":"`, `"actor":"robot`},
		"blessed":        {`"event":"note"`, `"event":"blessed"`},
	} {
		f := setUp(t)
		lines := f.fourNotes()
		f.git("update-ref", string(traceRef(task)), string(traceRef(task))+"^")
		lines[4] = strings.Replace(lines[4], edit[0], edit[1], 1)
		f.write(eventsFile, strings.Join(lines, ""))
		f.wantDamage(5, cause)
	}
}

func TestWhatIsGoneIsDamage(t *testing.T) {
	f := setUp(t)
	f.fourNotes()
	sound := f.read(eventsFile)
	f.git("update-ref", "-d", string(traceRef(task)))
	f.wantDamage(1, "the trace is gone")

	forged := strings.Replace(sound, "note-3", "forged", 1)
	f.write(eventsFile, forged)
	if done, err := f.Restore(t.Context()); err != nil || !done[0].Failed || f.read(eventsFile) != forged {
		t.Errorf("with no trace to restore from: %v, %v", done, err)
	}
	f.write(eventsFile, sound)
	f.wantRestored(sound)

	f.must(os.RemoveAll(f.path(task, "")))
	f.wantDamage(1, "folder is gone")
	f.git("update-ref", "-d", string(traceRef(task)))
	f.wantDamage(1, "its folder and its trace are gone")
}

func TestALogInPartsIsAuditedAndRestored(t *testing.T) {
	f := setUp(t)
	for range 3 {
		f.add(slices.Repeat([]Entry{note("note-" + strings.Repeat("x", 8000))}, 80)...)
	}
	sound := f.read(eventsFile)
	f.git("cat-file", "-e", string(traceRef(task))+":"+partName(2))
	f.write(eventsFile, strings.Join(rechained(edited(slices.Collect(strings.Lines(sound)), 7)), ""))
	f.wantDamage(7, "rewritten")
	if _, err := f.Append(t.Context(), task, note("more")); err == nil {
		t.Error("a rewritten log was written to")
	}
	f.must(os.RemoveAll(f.dir))
	f.wantRestored(sound)
}

func TestAnAuditNeedsNoLock(t *testing.T) {
	f := setUp(t)
	unlock, err := f.lockWrites(t.Context())
	f.must(err)
	defer unlock()
	if audit := f.audited(); audit.Events != 1 {
		t.Errorf("got %v", audit)
	}
}

func TestATraceWithALinkIsNotRestored(t *testing.T) {
	f := setUp(t)
	blob := strings.TrimSpace(f.git("rev-parse", string(traceRef(task))+":"+eventsFile))
	f.git("read-tree", string(traceRef(task)))
	f.git("update-index", "--add", "--cacheinfo", "120000,"+blob+",link")
	commit := f.git("commit-tree", "-m", "link", "-p", string(traceRef(task)), strings.TrimSpace(f.git("write-tree")))
	f.git("update-ref", string(traceRef(task)), strings.TrimSpace(commit))
	f.wantDamage(0, "symbolic link")
	f.must(os.RemoveAll(f.path(task, "")))
	if done, err := f.Restore(t.Context()); err != nil || !done[0].Failed || f.refuseMissing(task) == nil {
		t.Errorf("got %v, %v", done, err)
	}
}
