package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path"

	"flow/internal/git"
	"flow/internal/redact"
	"flow/internal/text"
)

// maySend reports whether the trace up to tip may go to the remote. If not, the task's result says why.
func (t *taskSync) maySend(ctx context.Context, tip, fetched git.Hash) (_ bool, err error) {
	if t.id == t.request.Cleared {
		return true, nil
	}
	if t.request.StaysHere != nil && t.request.StaysHere(t.id) {
		t.result.StaysHere = true
		return false, nil
	}
	t.result.Secret, err = t.findSecret(ctx, tip, fetched)
	return t.result.Secret == "", err
}

// findSecret says where the trace up to tip holds a secret that the remote lacks, or returns "".
// Every commit counts, since a file that was corrected later is still in the history that a push sends.
func (t *taskSync) findSecret(ctx context.Context, tip, fetched git.Hash) (string, error) {
	files, err := t.repo.FilesSince(ctx, tip, fetched)
	if err != nil {
		return "", fmt.Errorf("list what would be sent: %w", err)
	}
	redactor := t.redactor
	if t.onDisk != nil && t.onDisk.Worktree != "" {
		redactor = t.options.Redactor(t.onDisk.Worktree)
	}
	seen := map[string]bool{} // each commit repeats the log
	if t.theirs != nil {
		for line := range bytes.Lines(t.theirs.log) {
			seen[string(line)] = true
		}
	}
	for _, file := range files {
		if isDerived(file.Path) { // like the commits' messages, they only repeat the events
			continue
		}
		content, err := t.objects.Blob(file.Hash, historyLimits().FileSize)
		if err != nil {
			return "", err
		}
		if file.Path == eventsFile || path.Dir(file.Path) == partsDir {
			if place := findInEvents(content, seen, redactor); place != "" {
				return place, nil
			}
		} else if leaks := redactor.Find(file.Path, string(text.Normalize(content))); len(leaks) > 0 {
			return fmt.Sprintf("%s, line %d (%s)", file.Path, leaks[0].Line, leaks[0].What), nil
		}
	}
	return "", nil
}

// findInEvents names the first event with a secret among those that are not yet seen, and adds them to seen.
func findInEvents(log []byte, seen map[string]bool, redactor *redact.Redactor) string {
	for line := range bytes.Lines(log) {
		if seen[string(line)] {
			continue
		}
		seen[string(line)] = true
		var event storedEvent
		if json.Unmarshal(line, &event) != nil { // a line that was torn, or written by hand
			event = storedEvent{Name: "damaged", Summary: string(line)}
		}
		var leaks []redact.Leak
		Redacted(event, func(words string) string {
			leaks = append(leaks, redactor.Find("", words)...)
			return words
		})
		if len(leaks) > 0 {
			return fmt.Sprintf("the %s event %s (%s)", event.Name, event.ID, leaks[0].What)
		}
	}
	return ""
}
