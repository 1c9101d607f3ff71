package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Save durably writes a file in a task's folder. Call it before appending the event that mentions the file.
// It leaves out any secret, unless the file is one that people edit: the trace does that for those.
func (l *Ledger) Save(id TaskID, name string, content []byte) (Evidence, error) {
	if !isEditable(name) {
		worktree := ""
		if task, _ := l.Task(id); task != nil { // Keep tells of a task that is missing
			worktree = task.Worktree
		}
		content = withoutSecrets(content, l.knowing(worktree).redactor)
	}
	if err := l.Keep(id, name, content); err != nil {
		return Evidence{}, err
	}
	return Evidence{Path: name, SHA256: DigestOf(content)}, nil
}

// Keep is Save for a copy of somebody's file, which must stay whole.
// No event can vouch for it, so the trace has it without its secrets.
func (l *Ledger) Keep(id TaskID, name string, content []byte) error {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return fmt.Errorf("save %q: not inside the task's folder", name)
	}
	if err := l.refuseMissing(id); err != nil {
		return err
	}
	path := l.path(id, name)
	if strings.EqualFold(path, l.path(id, eventsFile)) {
		return fmt.Errorf("save %q: the log is append-only", name)
	}
	err := l.disk.MakeDir(filepath.Dir(path))
	if err == nil {
		err = l.disk.Replace(path, content)
	}
	if err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	return nil
}

// NewFolder makes an empty folder for the files of one occasion, such as
// artifacts/verify-3, and returns its path from the task's folder. The caller
// holds the task's lock.
func (l *Ledger) NewFolder(id TaskID, occasion string) (string, error) {
	if err := l.refuseMissing(id); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s/%s-%d", artifactsDir, occasion, n)
		switch _, err := os.Lstat(l.path(id, name)); {
		case errors.Is(err, fs.ErrNotExist):
			return name, l.disk.MakeDir(l.path(id, name))
		case err != nil:
			return "", err
		}
	}
}

// refuseMissing keeps a write from making a folder that would pass for a damaged task.
func (l *Ledger) refuseMissing(id TaskID) error {
	if _, err := ParseTaskID(string(id)); err != nil {
		return err
	}
	_, err := os.Stat(l.path(id, ""))
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNoTask
	}
	return err
}
