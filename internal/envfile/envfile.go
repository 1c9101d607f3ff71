// Package envfile finds and reads .env files.
package envfile

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"flow/internal/text"
)

// Read returns the assignments in an env file as NAME=value, unexpanded and in the order of their names.
// A file that cannot be read has none, and neither has a pipe, which could keep its reader waiting.
func Read(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := text.ReadDocument(path)
	const hiddenDollar = "\uE000" // the library cannot be told not to expand
	source := strings.ReplaceAll(string(text.Normalize(content)), "$", hiddenDollar)
	values, err := godotenv.Unmarshal(source)
	if err != nil { // it stops at a line that is no assignment, and the later ones count too
		for line := range strings.Lines(source) {
			ofLine, _ := godotenv.Unmarshal(line)
			maps.Copy(values, ofLine)
		}
	}
	delete(values, "")
	var assignments []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		assignments = append(assignments, name+"="+strings.ReplaceAll(values[name], hiddenDollar, "$"))
	}
	return assignments
}

// maxEntries ends a search that a folder of bulk data would drag out.
const maxEntries = 200_000

// foreignFolders hold what tools have fetched or built, and none of the project's settings.
var foreignFolders = []string{".git", ".flow", "node_modules", "site-packages", "__pycache__", "vendor", "target"}

// Find returns the env files under a folder, the shallowest first, whether git ignores them or not.
// It does not enter the folder except.
func Find(dir, except string) []string {
	var found []string
	seen := 0
	for queue := []string{dir}; len(queue) > 0 && seen < maxEntries; queue = queue[1:] {
		entries := list(queue[0])
		seen += len(entries)
		for _, entry := range entries {
			name := entry.Name()
			switch {
			case !entry.IsDir():
				if name == ".envrc" || IsName(name) {
					found = append(found, filepath.Join(queue[0], name))
				}
			case !slices.Contains(foreignFolders, name) && filepath.Join(queue[0], name) != except:
				queue = append(queue, filepath.Join(queue[0], name))
			}
		}
	}
	return found
}

// list is os.ReadDir without the cost of sorting. A folder that cannot be read is empty.
func list(dir string) []os.DirEntry {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }() // it was only read
	entries, _ := folder.ReadDir(maxEntries)
	return entries
}
