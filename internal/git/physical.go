package git

import "path/filepath"

// Physical resolves the symbolic links in as much of a path as exists, as git
// does when it records a worktree.
func Physical(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return resolved
	}
	return filepath.Join(Physical(filepath.Dir(path)), filepath.Base(path))
}
