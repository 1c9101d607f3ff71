package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// recentEvents is how many of a log's last events progress.md tells of, and recent returns at the least.
const recentEvents = 1000

// A bookmark says that a task.json was derived from a log, by the hashes of both.
// Only a log of more than recentEvents has one.
func (l *Ledger) bookmarkPath(id TaskID) string {
	return filepath.Join(l.repo.CommonDir, "flow", "bookmarks", string(id))
}

// markOf streams the log, since memory for it would cost more than the hash.
func (l *Ledger) markOf(id TaskID, log logFile) (mark, task []byte) {
	sum := sha256.New()
	_, _ = io.Copy(sum, log) // what cannot be read matches no bookmark
	task, _ = os.ReadFile(l.path(id, taskFile))
	return fmt.Appendf(nil, "%x %s %s\n", sum.Sum(nil), DigestOf(task), l.dir), task
}

func (l *Ledger) writeBookmark(record *Record) error {
	if len(record.Events) <= recentEvents {
		return nil
	}
	log, err := l.openLog(record.ID)
	if err != nil {
		return err
	}
	defer log.close()
	mark, task := l.markOf(record.ID, log)
	if log.Size() != record.size || !bytes.Contains(task, []byte(`"last_event": "`+record.LastEvent+`"`)) {
		return nil
	}
	if err := l.disk.Unsynced().MakeDir(filepath.Dir(l.bookmarkPath(record.ID))); err != nil {
		return err
	}
	return l.disk.Unsynced().Replace(l.bookmarkPath(record.ID), mark)
}

// Task returns a task without its history. It spares a long log its replay if neither that nor task.json
// has changed since flow wrote them. Like Load, it returns what is sound together with a *DamageError.
func (l *Ledger) Task(id TaskID) (*Task, error) {
	record, err := l.recent(id)
	if record == nil {
		return nil, err
	}
	return &record.Task, err
}

// recent is Load, but under a bookmark the record has only the latest Events and no History.
// So it never leaves this package, and nothing but a note is added to it.
func (l *Ledger) recent(id TaskID) (*Record, error) {
	if _, err := ParseTaskID(string(id)); err != nil {
		return nil, err
	}
	stored, err := os.ReadFile(l.bookmarkPath(id))
	if err != nil {
		return l.Load(id)
	}
	if record := l.underBookmark(id, stored); record != nil {
		return record, nil
	}
	return l.Load(id)
}

// underBookmark returns nil unless the bookmark matches.
func (l *Ledger) underBookmark(id TaskID, stored []byte) *Record {
	log, err := l.openLog(id)
	if err != nil {
		return nil
	}
	defer log.close()
	mark, task := l.markOf(id, log)
	record := l.blank(id)
	if !bytes.Equal(mark, stored) || json.Unmarshal(task, &record.Task) != nil {
		return nil
	}
	latest, err := log.lastLines(recentEvents + 1)
	if err != nil || len(latest) == 0 {
		return nil
	}
	record.size, record.Events = log.Size(), make([]Event, len(latest), len(latest)+1)
	record.head = DigestOf(lastLine(latest[len(latest)-1]))
	for i, line := range latest {
		if record.Events[i].UnmarshalJSON(line) != nil {
			return nil
		}
		localize(&record.Events[i], record.home)
	}
	return record
}
