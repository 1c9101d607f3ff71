package workspace

import (
	"fmt"
	"os"
	"path/filepath"

	"flow/internal/project"
	"flow/ledger"
)

// asideRoots returns the folders for the ignored files of removed worktrees, the one in use first. That is
// beside the worktrees, on their file system, unless `git clean -fdx` in the main checkout would reach it there.
func asideRoots(p *project.Project) []string {
	beside, private := filepath.Join(p.WorktreeRoot(), "_aside"), p.LocalPath("aside") // no task id starts with _
	if isNested(p) {
		return []string{private, beside}
	}
	return []string{beside, private}
}

// newAsideDir returns a path for a task's ignored files at which there is nothing yet.
func newAsideDir(p *project.Project, id ledger.TaskID) string {
	first := filepath.Join(asideRoots(p)[0], string(id))
	dir := first
	for n := 2; exists(dir); n++ {
		dir = fmt.Sprintf("%s~%d", first, n)
	}
	return dir
}

// AsideDirs returns the folders that hold ignored files of removed worktrees.
func AsideDirs(p *project.Project) []string {
	var dirs []string
	for _, root := range asideRoots(p) {
		entries, _ := os.ReadDir(root) // there may be none
		for _, entry := range entries {
			dirs = append(dirs, filepath.Join(root, entry.Name()))
		}
	}
	return dirs
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
