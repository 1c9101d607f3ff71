package envfile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// maxEntries ends a search that a folder of bulk data would drag out.
	maxEntries = 200_000
	// worthRemembering is how many entries a search must have read for its listings to be saved.
	worthRemembering = 1000
	// clockTick is the coarsest that file systems have. A folder that changed within it may change again unseen.
	clockTick = 2 * time.Second
)

// foreignFolders hold what tools have fetched or built, and none of the project's settings.
var foreignFolders = []string{".git", ".flow", "node_modules", "site-packages", "__pycache__", "vendor", "target"}

// listing is what a search needs of one folder. It holds for as long as the folder's time stays the same.
type listing struct {
	Modified int64    `json:"modified"` // zero if it is too recent to rely on
	Entries  int      `json:"entries"`
	Folders  []string `json:"folders,omitempty"`
	EnvFiles []string `json:"env_files,omitempty"`
}

// Find returns the env files under a folder, the shallowest first, whether git ignores them or not. It does not enter
// the folder except. In the file memo it keeps the listings of a large tree, so as to read only the folders that change.
func Find(dir, except, memo string) []string {
	var before map[string]listing
	if saved, err := os.ReadFile(memo); err == nil && json.Unmarshal(saved, &before) != nil {
		before = nil
	}
	var found []string
	now := map[string]listing{}
	seen, read := 0, 0
	for queue := []string{dir}; len(queue) > 0 && seen < maxEntries; queue = queue[1:] {
		folder := queue[0]
		info, err := os.Stat(folder)
		if err != nil || folder == except {
			continue
		}
		listed := before[folder]
		if listed.Modified == 0 || listed.Modified != info.ModTime().UnixNano() {
			listed = list(folder, info.ModTime())
			read += listed.Entries
		}
		now[folder] = listed
		seen += listed.Entries
		for _, name := range listed.EnvFiles {
			found = append(found, filepath.Join(folder, name))
		}
		for _, name := range listed.Folders {
			queue = append(queue, filepath.Join(folder, name))
		}
	}
	if read >= worthRemembering {
		saved, _ := json.Marshal(now)        // strings and numbers always have a JSON form
		_ = os.WriteFile(memo, saved, 0o666) // without it, the next search is only slower
	}
	return found
}

// list reads a folder that was last changed at the given time. One that cannot be read is empty.
func list(folder string, modified time.Time) listing {
	isSettled := time.Since(modified) > clockTick
	entries, err := os.ReadDir(folder)
	listed := listing{Entries: len(entries)}
	if err == nil && isSettled {
		listed.Modified = modified.UnixNano()
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir() && !slices.Contains(foreignFolders, name):
			listed.Folders = append(listed.Folders, name)
		case !entry.IsDir() && (name == ".envrc" || IsName(name)):
			listed.EnvFiles = append(listed.EnvFiles, name)
		}
	}
	return listed
}
