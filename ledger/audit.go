package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/signers"
	"flow/internal/text"
	sm "flow/statemachine"
)

// Remark is something that an audit has to say of a file.
type Remark struct {
	Task  TaskID `json:"task,omitempty"`
	File  string `json:"file"`
	Line  int    `json:"line,omitempty"`
	Cause string `json:"cause"`

	// Remedy is the way out of damage that a repair cannot mend. It is empty where RepairHint applies.
	Remedy string `json:"-"`
}

// String is the remark on one line, safe to print.
func (r Remark) String() string {
	if r.Line > 0 {
		r.File += fmt.Sprint(":", r.Line)
	}
	return text.Line(strings.TrimPrefix(fmt.Sprintf("%s: %s: %s", r.Task, r.File, r.Cause), ": "))
}

// Audit is what a comparison of logs, files and traces found.
type Audit struct {
	Tasks  int      `json:"tasks"`
	Events int      `json:"events"`
	Damage []Remark `json:"damage"`
	Notes  []Remark `json:"notes"` // what a crash or another machine explains
}

// AuditScope says what to audit.
type AuditScope struct {
	Task      TaskID        // every task if empty
	AnyPrefix bool          // the declared actor prefixes are not known
	Visit     func([]Event) // if set, hears of each task's events as far as they are sound

	// Signers, if set, are those whom a person's decisions are held against. Signed then hears who signed each, by its line.
	Signers *signers.List
	Signed  func(map[int]string)
}

type auditor struct {
	*Ledger
	scope   AuditScope
	found   *Audit
	objects *git.Objects
	tips    map[TaskID]git.Hash
	indexed map[TaskID]summary
}

// Audit holds each log against the rules, its trace, its evidence and what is derived
// from it, one task at a time. It takes no lock and writes nothing: whatever follows
// a log is read before it, so that a write in between looks like a lag.
func (l *Ledger) Audit(ctx context.Context, scope AuditScope) (*Audit, error) {
	a := &auditor{Ledger: l, scope: scope, found: &Audit{Damage: []Remark{}, Notes: []Remark{}}}
	a.readIndexed()
	tips, err := l.traceTips(ctx)
	if err != nil {
		return nil, err
	}
	a.tips = tips
	ids, err := l.IDs()
	if err != nil {
		return nil, err
	}
	ids = slices.AppendSeq(slices.AppendSeq(ids, maps.Keys(a.tips)), maps.Keys(a.indexed))
	if scope.Task != "" {
		if !slices.Contains(ids, scope.Task) {
			return nil, ErrNoTask
		}
		ids = []TaskID{scope.Task}
	}
	a.objects, err = l.repo.OpenObjects(ctx)
	if err != nil {
		return nil, err
	}
	defer a.objects.Close()
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if err := errors.Join(a.task(ctx, id), ctx.Err()); err != nil {
			return nil, fmt.Errorf("audit %s: %w", id, err)
		}
	}
	return a.found, nil
}

func (l *Ledger) traceTips(ctx context.Context) (map[TaskID]git.Hash, error) {
	refs, err := l.repo.RefsUnder(ctx, traceRef(""))
	tips := make(map[TaskID]git.Hash, len(refs))
	for ref, tip := range refs {
		if id, err := ParseTaskID(path.Base(string(ref))); err == nil && ref == traceRef(id) {
			tips[id] = tip
		}
	}
	return tips, err
}

func (a *auditor) damage(id TaskID, file string, line int, format string, args ...any) {
	a.found.Damage = append(a.found.Damage, Remark{Task: id, File: file, Line: line, Cause: fmt.Sprintf(format, args...)})
}

// damageFrom is damage that came to light as an error, which may call for a remedy of its own.
func (a *auditor) damageFrom(err error, id TaskID, file string, line int, cause string) {
	found := Remark{Task: id, File: file, Line: line, Cause: cause}
	if _, newer := errors.AsType[*VersionError](err); newer {
		found.Remedy = "A newer flow wrote this. Use that one."
	} else if errors.Is(err, sm.ErrUnknownPrefix) {
		found.Remedy = "If you know this actor, declare its prefix under `actors` in " + path.Join(DirName, configFile) + "."
	}
	a.found.Damage = append(a.found.Damage, found)
}

func (a *auditor) note(id TaskID, file string, line int, format string, args ...any) {
	a.found.Notes = append(a.found.Notes, Remark{Task: id, File: file, Line: line, Cause: fmt.Sprintf(format, args...)})
}

func (a *auditor) task(ctx context.Context, id TaskID) error {
	a.found.Tasks++
	traced, traceErr := a.readHistory(a.objects, id, a.tips[id])
	_, refused := errors.AsType[*git.ContentError](traceErr)
	if _, newer := errors.AsType[*VersionError](traceErr); refused || newer {
		a.damageFrom(traceErr, id, string(traceRef(id)), 0, "the trace cannot be read: "+strings.TrimSpace(traceErr.Error()))
	} else if traceErr != nil {
		return traceErr
	}
	stored, storedErr := os.ReadFile(a.path(id, taskFile))
	record, err := a.Load(id)
	if record == nil {
		if a.tips[id] == "" {
			a.damage(id, a.path(id, eventsFile), 1, "the task is in index.json, but its folder and its trace are gone")
		} else {
			a.damage(id, a.path(id, eventsFile), 1, "the task's folder is gone; its trace has %s", text.Count(len(traced.record.Events), "event"))
		}
		return nil
	}
	a.found.Events += len(record.Events)
	if a.scope.Visit != nil {
		a.scope.Visit(record.Events)
	}
	log, _ := os.ReadFile(a.path(id, eventsFile)) // Load has told why not
	if a.log(record, err, log, traced) {
		if a.wording(record, log) {
			a.authorship(record, traced, log)
		}
		a.evidence(record)
		a.derived(record, stored, storedErr)
	}
	if traceErr == nil {
		a.witness(ctx, record, traced)
	}
	return a.signatures(ctx, record)
}

// signatures names the decisions that no signer stands behind. One that was in order at its time is no damage,
// and is worth a note only where it holds the task up.
func (a *auditor) signatures(ctx context.Context, record *Record) error {
	found, err := record.CheckSignatures(ctx, a.scope.Signers)
	if err != nil {
		return err
	}
	for _, doubt := range found.Obstacles() {
		if doubt.Dated {
			a.note(record.ID, doubt.File, doubt.Line, "%s; it counts once a signer runs: flow sign %s", doubt.Cause, record.ID)
		} else {
			a.found.Damage = append(a.found.Damage, doubt.Remark)
		}
	}
	if a.scope.Signed != nil {
		a.scope.Signed(found.Signers)
	}
	return nil
}

// log names the first line that is wrong, and reports whether there is none.
func (a *auditor) log(record *Record, replayErr error, log []byte, traced *traceHistory) (sound bool) {
	id, file := record.ID, record.Path(eventsFile)
	line, cause := departure(traced.log, log)
	// The chain breaks only after an edited line, so the trace often knows of an earlier one.
	broken := len(record.Events) + 1
	switch {
	case replayErr != nil && broken == line:
		a.damageFrom(replayErr, id, file, line, cause+" ("+causeOf(replayErr)+")")
	case replayErr != nil && (line == 0 || broken < line):
		a.damageFrom(replayErr, id, file, broken, causeOf(replayErr))
	case line > 0:
		a.damage(id, file, line, "%s", cause)
	default:
		if record.torn != nil {
			a.note(id, file, broken, "the last line is torn; the next write sets it aside")
		}
		return true
	}
	return false
}

// causeOf returns why a replay stopped, without the file and line that a Remark gives anyway.
func causeOf(replayErr error) string {
	if damage, ok := errors.AsType[*DamageError](replayErr); ok {
		return damage.Cause
	}
	return replayErr.Error()
}

func (a *auditor) witness(ctx context.Context, record *Record, traced *traceHistory) {
	id, ref := record.ID, string(traceRef(record.ID))
	have, want := len(traced.record.Events), len(record.Events)
	switch r := traced.rewrite; {
	case a.tips[id] == "" && want > 1:
		if tip, _ := a.repo.Resolve(ctx, traceRef(id)); tip == "" { // or it is newer than this audit
			a.damage(id, ref, 1, "the trace is gone, so nothing vouches for the log's %d events", want)
		}
	case r != nil && !traced.isSound():
		a.damage(id, ref, r.line, "commit %s traced a damaged log: %v", r.commit.Short(), r.cause)
	case r != nil:
		a.note(id, ref, r.line, "commit %s traced a damaged log, which was restored since", r.commit.Short())
	case have < want:
		a.note(id, ref, have+1, "the trace lags by %s, which only the chain vouches for; the next write catches up", text.Count(want-have, "event"))
	}
}

// wording finds what a replay lets through: fields and actor prefixes that flow does not write.
func (a *auditor) wording(record *Record, log []byte) (sound bool) {
	number := 0
	for line := range bytes.Lines(log) {
		number++
		if number > len(record.Events) {
			break
		}
		if err := a.checkWords(line); err != nil {
			a.damageFrom(err, record.ID, record.Path(eventsFile), number, strings.TrimPrefix(err.Error(), "json: "))
			return false
		}
	}
	return true
}

func (a *auditor) checkWords(line []byte) error {
	var event storedEvent
	if err := decodeStrictly(line, &event); err != nil {
		return err
	}
	declared := a.options.Prefixes
	if a.scope.AnyPrefix {
		declared = []sm.Prefix{event.Actor.Prefix(), event.By.Prefix()}
	}
	return checkActors(event.Actor, event.By, declared)
}

// authorship tells an event that was added by hand from one that a crash left untraced.
func (a *auditor) authorship(record *Record, traced *traceHistory, log []byte) {
	known, file := a.register(record.ID), record.Path(eventsFile)
	if added := known.addedByHand(traced.log, log); len(added.lines) > 0 {
		a.damage(record.ID, file, added.at, insertedCause)
	}
	for _, line := range known.admitted(log) {
		a.note(record.ID, file, line, admittedCause)
	}
}

func decodeStrictly[T any](document []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
