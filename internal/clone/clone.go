// Package clone keeps what one clone of a repository knows about its tasks and never shares:
// its own id, which log lines and contracts it has seen, and which commands a person has agreed to run.
// The files are in git's common directory, so no commit and no sync carries them.
package clone

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"flow/internal/disk"
)

// Home is the folder of one clone's own files. Its writers hold the ledger's write lock, or the task's lock.
type Home struct {
	dir  string
	disk disk.Disk
}

// In returns the Home of the repository with this common git directory.
func In(commonDir string, writer disk.Disk) Home {
	return Home{dir: filepath.Join(commonDir, "flow"), disk: writer}
}

func (h Home) idPath() string { return filepath.Join(h.dir, "clone") }

// ID returns what tells this clone from others, or "" before EnsureID has drawn it.
func (h Home) ID() string {
	id, _ := os.ReadFile(h.idPath()) // without one, no event that names a clone is ours
	return string(bytes.TrimSpace(id))
}

// EnsureID returns the clone's id, and draws it on first use.
func (h Home) EnsureID(entropy io.Reader) (string, error) {
	if id := h.ID(); id != "" {
		return id, nil
	}
	random := make([]byte, 16)
	if _, err := io.ReadFull(entropy, random); err != nil {
		return "", fmt.Errorf("draw an id for this clone: %w", err)
	}
	id := hex.EncodeToString(random)
	return id, h.disk.Put(h.idPath(), []byte(id+"\n"))
}

func (h Home) arrivedPath(task string) string { return filepath.Join(h.dir, "arrived", task) }

// HasArrived reports whether an event came here from another clone.
// It returns true if that cannot be read, so that no stranger's approval counts by accident.
func (h Home) HasArrived(task, event string) bool {
	arrived, err := os.ReadFile(h.arrivedPath(task))
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if err != nil {
		return true
	}
	return bytes.Contains(arrived, []byte(event))
}

// NoteArrivals records the ids of events that came from another clone.
func (h Home) NoteArrivals(task string, events []string) error {
	noted, err := os.ReadFile(h.arrivedPath(task))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	known := len(noted)
	for _, event := range events {
		if !bytes.Contains(noted, []byte(event)) {
			noted = fmt.Appendln(noted, event)
		}
	}
	if len(noted) == known {
		return nil
	}
	return h.disk.Put(h.arrivedPath(task), noted)
}
