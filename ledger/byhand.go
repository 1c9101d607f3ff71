package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"

	"flow/statemachine"
)

// insertion is lines at the end of a log that flow did not write, although the chain leads to them.
type insertion struct {
	lines []byte
	at    int // the number of the first
}

const insertedCause = "an event was inserted: flow did not write it here, and the trace lacks it"

// addedByHand finds what follows both a log's trace and its last known line. A crash leaves the
// trace behind too, but never the register. One that lacks the trace's end has no say.
func (r register) addedByHand(traced, log []byte) insertion {
	if len(r) == 0 || !bytes.HasPrefix(log, traced) || len(traced) > 0 && !r.has(DigestOf(lastLine(traced))) {
		return insertion{}
	}
	log = wholeLines(log)
	known := r.knownPart(log)
	if len(known) == 0 {
		return insertion{}
	}
	return insertion{lines: log[len(known):], at: bytes.Count(known, []byte("\n")) + 1}
}

// decides reports whether any of its events is more than a note.
func (i insertion) decides() bool {
	for line := range bytes.Lines(i.lines) {
		if event := (storedEvent{}); json.Unmarshal(line, &event) != nil || event.Name != statemachine.Noted {
			return true
		}
	}
	return false
}

// refuseDecisions stops a task for an insertion, unless that is only notes.
func (l *Ledger) refuseDecisions(id TaskID, added insertion) error {
	if !added.decides() {
		return nil
	}
	return &DamageError{Task: id, File: l.path(id, eventsFile), Line: added.at, Cause: insertedCause}
}

// admitNotes comes before inserted notes are traced, after which only the register can tell of them.
func (l *Ledger) admitNotes(id TaskID, added insertion) error {
	first, _, found := bytes.Cut(added.lines, []byte("\n"))
	if !found {
		return nil
	}
	l.options.Warn(fmt.Sprintf("%s:%d: %s", l.path(id, eventsFile), added.at, admittedCause))
	return l.enroll(id, byHandMark+DigestOf(first))
}

const admittedCause = "flow did not write this note, nor perhaps those that follow it, so they may be anyone's words"

// admitted returns the numbers of the lines that admitNotes has marked.
func (r register) admitted(log []byte) (numbers []int) {
	if !r.has(byHandMark) {
		return nil
	}
	for i, line := range bytes.Split(log, []byte("\n")) {
		if r.has(byHandMark + DigestOf(line)) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}
