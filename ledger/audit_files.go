package ledger

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/text"
)

// exhibit is a file that events vouch for.
type exhibit struct {
	path    string
	line    int      // of the last event that names it
	digests []Digest // what it may hash to
}

// isRaw reports whether it is output, which stays on the machine that made it.
func (e exhibit) isRaw() bool { return strings.HasSuffix(e.path, ".log") }

// exhibits lists them in the order of the log. Of a file that was saved again, the last
// hash counts. Any counts for raw output, since two machines can use the same name.
func exhibits(record *Record) (all []exhibit) {
	at := map[string]int{}
	for i, event := range record.Events {
		for _, file := range slices.Concat(EvidenceOf(event.Detail), rawOutput(ChecksOf(event.Detail))) {
			named := exhibit{path: file.Path, line: i + 1, digests: []Digest{file.SHA256}}
			if earlier, seen := at[file.Path]; !seen {
				at[file.Path] = len(all)
				all = append(all, named)
			} else if named.isRaw() {
				all[earlier].line = named.line
				all[earlier].digests = append(all[earlier].digests, file.SHA256)
			} else {
				all[earlier] = named
			}
		}
	}
	return all
}

func rawOutput(checks []Check) (files []Evidence) {
	for _, check := range checks {
		if check.LogSHA256 != "" {
			files = append(files, Evidence{Path: check.Log, SHA256: check.LogSHA256})
		}
		files = append(files, rawOutput(check.Runs)...)
	}
	return files
}

var (
	errOutside = errors.New("is outside the task's folder")
	errAltered = errors.New("does not have the hash that this event recorded")
)

// check streams the file, since raw output can be of any size.
func (e exhibit) check(task *Task) error {
	if !filepath.IsLocal(filepath.FromSlash(e.path)) {
		return errOutside
	}
	if info, err := os.Lstat(task.Path(e.path)); err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return errAltered
	}
	file, err := os.Open(task.Path(e.path))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if !slices.Contains(e.digests, Digest(hex.EncodeToString(sum.Sum(nil)))) {
		return errAltered
	}
	return nil
}

func (a *auditor) evidence(record *Record) {
	absent := 0
	for _, exhibit := range exhibits(record) {
		switch err := exhibit.check(&record.Task); {
		case errors.Is(err, fs.ErrNotExist) && exhibit.isRaw():
			absent++
		case errors.Is(err, fs.ErrNotExist):
			a.damage(record.ID, record.Path(eventsFile), exhibit.line, "%s, which this event names, is gone", exhibit.path)
		case err != nil:
			a.damage(record.ID, record.Path(eventsFile), exhibit.line, "%s %v", exhibit.path, err)
		}
	}
	if absent > 0 {
		a.note(record.ID, record.Path(artifactsDir), 0, "this machine does not hold %s", text.Count(absent, "raw log"))
	}
}

// summary is enough of a derived copy of a task to compare it with a replay.
type summary struct {
	lastEvent string
	sum       Digest
}

func summarize(task Task) summary {
	task.Dir = ""                    // a repository may move
	encoded, _ := json.Marshal(task) // it was decoded from JSON
	return summary{task.LastEvent, DigestOf(encoded)}
}

// readIndexed decodes index.json whether or not its checksum holds, to tell which task was edited.
func (a *auditor) readIndexed() {
	a.indexed = map[TaskID]summary{}
	before, _ := os.ReadFile(a.indexPath())
	trusted := a.readIndex() != nil
	content, _ := os.ReadFile(a.indexPath())
	if len(content) == 0 { // it is written without a sync
		return
	}
	var index struct{ Tasks []json.RawMessage }
	err := a.refuseNewer(a.indexPath())
	if json.Unmarshal(content, &index) != nil && err == nil {
		err = errors.New("it is no JSON object with a list of tasks")
	}
	for _, entry := range index.Tasks {
		var task Task
		_ = json.Unmarshal(entry, &task) // what it cannot fill will disagree
		if _, invalid := ParseTaskID(string(task.ID)); invalid == nil {
			a.indexed[task.ID] = summarize(task)
		}
		if err == nil && !trusted && task.Dir == a.path(task.ID, "") && slices.Equal(before, content) {
			err = errors.New("its checksum is wrong")
		}
	}
	if err != nil && a.scope.Task == "" {
		a.damageFrom(err, "", a.indexPath(), 0, "the file is not as flow wrote it: "+err.Error())
	}
}

func (a *auditor) derived(record *Record, stored []byte, storedErr error) {
	var task Task
	if errors.Is(storedErr, fs.ErrNotExist) {
		a.compare(record, record.Path(taskFile), summary{})
	} else if err := cmp.Or(storedErr, decodeStrictly(stored, &task)); err != nil {
		a.damage(record.ID, record.Path(taskFile), 0, "the file is not as flow wrote it: %v", err)
	} else {
		a.compare(record, record.Path(taskFile), summarize(task))
	}
	a.compare(record, a.indexPath(), a.indexed[record.ID])
}

// compare takes the zero summary for a copy that is not there.
func (a *auditor) compare(record *Record, file string, derived summary) {
	switch at := slices.IndexFunc(record.Events, func(event Event) bool { return event.ID == derived.lastEvent }) + 1; {
	case derived == summary{} || 0 < at && at < len(record.Events) && derived == summarize(a.asOf(record, at)):
		a.note(record.ID, file, 0, "it lags the log; the task's next write catches up")
	case at == 0:
		a.damage(record.ID, file, 0, "its last event %q is not in the log, which ends at line %d", derived.lastEvent, len(record.Events))
	case derived != summarize(record.Task):
		a.damage(record.ID, file, 0, "it disagrees with the log as of line %d", at)
	}
}

// asOf returns the task as it stood after a line of its log.
func (a *auditor) asOf(record *Record, line int) Task {
	earlier := a.blank(record.ID)
	for i := range record.Events[:line] {
		status, _ := earlier.admit(&record.Events[i]) // they have replayed once
		earlier.fold(&record.Events[i], status)
	}
	return earlier.Task
}
