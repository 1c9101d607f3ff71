package guard

import (
	"os"
	"path/filepath"
	"strings"

	"flow/internal/project"
	"flow/ledger"
)

// maxLinks is where the kernel, too, gives up on a chain of links.
const maxLinks = 40

// resolve follows links as the kernel does: before each "..", and to files that do not exist yet.
func resolve(full string, followLast bool) string {
	const separator = string(filepath.Separator)
	resolved, rest := separator, strings.Split(full, separator)
	for links := 0; len(rest) > 0; {
		next := filepath.Join(resolved, rest[0])
		rest = rest[1:]
		link, err := os.Readlink(next)
		if err != nil || links == maxLinks || len(rest) == 0 && !followLast {
			resolved = next
			continue
		}
		if links++; filepath.IsAbs(link) {
			resolved = separator
		}
		rest = append(strings.Split(link, separator), rest...)
	}
	return resolved
}

// isUnder reports whether a path is a folder or lies in it.
func isUnder(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

func nearestFolder(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			break
		}
	}
	return path
}

// isProjects reports whether a path in a checkout is the project's own, rather than flow's or git's.
func isProjects(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	return top != project.CopiesFolder && top != ledger.DirName && top != ".git"
}
