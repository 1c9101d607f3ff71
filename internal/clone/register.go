package clone

import (
	"bytes"
	"os"
	"path/filepath"
)

// A Register holds the hashes of the log lines and contracts of one task that this clone has
// written or taken in. What it lacks came from elsewhere, by whatever way: a fetch, a push or a copy.
type Register []byte

func (h Home) registerPath(task string) string { return filepath.Join(h.dir, "known", task) }

// Register returns a task's register. Without one, nothing is known.
func (h Home) Register(task string) Register {
	content, _ := os.ReadFile(h.registerPath(task))
	return content
}

// Has reports whether an entry is, or begins with, the given one.
func (r Register) Has(entry string) bool { return bytes.Contains(r, []byte(entry)) }

// Enroll adds entries to a task's register.
// It syncs, or after a loss of power an event could look as if it had been added by hand.
func (h Home) Enroll(task string, entries ...string) error {
	var lines []byte
	for _, entry := range entries {
		lines = append(lines, entry+"\n"...)
	}
	return h.disk.Extend(h.registerPath(task), lines)
}
