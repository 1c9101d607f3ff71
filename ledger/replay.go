package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/oklog/ulid/v2"

	"flow/statemachine"
)

// Load replays a task's log. With a *DamageError or *VersionError it also
// returns the record as far as it is sound.
func (l *Ledger) Load(id TaskID) (*Record, error) {
	if _, err := ParseTaskID(string(id)); err != nil {
		return nil, err
	}
	record := l.blank(id)
	file := l.path(id, eventsFile)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(record.Dir); err != nil {
			return nil, ErrNoTask
		}
	} else if err != nil {
		return record, &DamageError{Task: id, File: file, Line: 1, Cause: err.Error()}
	}

	for line := range bytes.Lines(content) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			record.torn = line // cut short by a crash, or being written now
			break
		}
		if err := record.replay(line); err != nil {
			if newer, ok := errors.AsType[*VersionError](err); ok {
				newer.File = file
				return record, newer
			}
			return record, &DamageError{Task: id, File: file, Line: len(record.Events) + 1, Cause: err.Error()}
		}
	}
	if len(record.Events) == 0 {
		return record, &DamageError{Task: id, File: file, Line: 1, Cause: "the log is missing or empty"}
	}
	return record, nil
}

func (l *Ledger) blank(id TaskID) *Record {
	return &Record{home: l.home(), Task: Task{
		Version: formatVersion, ID: id, Dir: l.path(id, ""),
		Gates: []Gate{}, Requirements: []Requirement{}, Workspace: Workspace{Ports: map[string]int{}},
	}}
}

// replay adds a line of the log to the record. A bad line leaves no mark on it.
func (r *Record) replay(line []byte) error {
	var stored storedEvent
	err := json.Unmarshal(line, &stored) // fills what it can, the version too, if a later format has other types
	event := stored.event()
	switch {
	case event.Version > formatVersion:
		return &VersionError{Version: event.Version}
	case bytes.HasPrefix(line, []byte("<<<<<<<")):
		return errors.New("a merge conflict marker stands where an event should")
	case err != nil:
		return fmt.Errorf("not an event: %w", err)
	case event.Version != formatVersion || !isULID(event.ID):
		return errors.New("not an event: no version or no id")
	case event.Task != r.ID:
		return fmt.Errorf("the event belongs to task %q", event.Task)
	case event.Prev != r.head:
		return errors.New("the hash chain breaks here: this line or the one before was changed, added or removed")
	}
	localize(&event, r.home)
	if event.Signature != "" {
		event.message = messageOf(line, event.Signature)
	}
	status, err := r.admit(&event)
	if err != nil {
		return err
	}
	if event.State != status.State {
		return fmt.Errorf("the event says %q where the rules lead to %q", event.State, status.State)
	}
	r.include(&event, status, line)
	return nil
}

// include adds an event that was admitted, and its line.
func (r *Record) include(event *Event, status statemachine.Status, line []byte) {
	r.fold(event, status)
	r.Events = append(r.Events, *event)
	r.head = DigestOf(line[:len(line)-1])
	r.size += int64(len(line))
}

func isULID(s string) bool {
	_, err := ulid.ParseStrict(s)
	return err == nil
}

// DigestOf returns the SHA-256 of content.
func DigestOf(content []byte) Digest {
	sum := sha256.Sum256(content)
	return Digest(hex.EncodeToString(sum[:]))
}
