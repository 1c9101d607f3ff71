package regression

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"flow/internal/disk"
	"flow/internal/seam"
)

// kept is how many runs a store holds. Those that were used last stay.
const kept = 64

// Store keeps the results of gates on trees. It is a cache: whatever it cannot read or write is run again.
type Store struct{ Dir string }

// Key says which run a store is asked for.
type Key struct {
	Tree    string
	Config  string // the hash of the settings that can change a verdict
	Command string // with its folder
}

func (s Store) path(key Key) string {
	return filepath.Join(s.Dir, fmt.Sprintf("%s-%.8x.json", key.Tree, sha256.Sum256([]byte(key.Config+" "+key.Command))))
}

// Load returns the results of a run, and whether the store has them.
func (s Store) Load(key Key) (results Baseline, found bool) {
	content, err := os.ReadFile(s.path(key))
	if err != nil {
		return Baseline{}, false
	}
	if err := json.Unmarshal(content, &results); err != nil {
		return Baseline{}, false
	}
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now()) // at worst it is dropped sooner
	return results, true
}

// Save keeps the results of a run, in place of any earlier ones.
func (s Store) Save(key Key, results Baseline) error {
	content, err := json.Marshal(results)
	if err != nil {
		return fmt.Errorf("encode the results of %s: %w", key.Command, err)
	}
	direct := disk.Disk(seam.Direct)
	if err := direct.Unsynced().Put(s.path(key), content); err != nil {
		return fmt.Errorf("keep the results of %s: %w", key.Command, err)
	}
	s.prune()
	return nil
}

func (s Store) prune() {
	entries, _ := os.ReadDir(s.Dir) // another command may be pruning too
	if len(entries) <= kept {
		return
	}
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(kept, len(files)):] {
		_ = os.Remove(filepath.Join(s.Dir, file.Name()))
	}
}
