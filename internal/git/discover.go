package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// unusualSettings are words of a repository's config under which only git can say where things are.
var unusualSettings = []string{"bare = t", "bare=", "worktree", "include", "extensions"}

// discover finds an ordinary repository without starting git, which would take
// a third of a short command's time. It returns nil for anything else.
func discover(start Checkout) *Repo {
	dir, err := filepath.EvalSymlinks(start.Dir)
	if err != nil || start.env.Get("GIT_CONFIG_COUNT")+start.env.Get("GIT_CONFIG_PARAMETERS") != "" {
		return nil
	}
	ceilings := filepath.SplitList(start.env.Get("GIT_CEILING_DIRECTORIES"))
	for ; !exists(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if above := filepath.Dir(dir); above == dir || slices.Contains(ceilings, above) || exists(filepath.Join(dir, "HEAD")) {
			return nil
		}
	}
	repo := &Repo{Checkout: start.At(dir), gitDir: filepath.Join(dir, ".git"), sha1: true}
	repo.CommonDir = repo.gitDir
	if private := pointedAt(repo.gitDir, "gitdir: "); private != "" {
		repo.gitDir, repo.CommonDir = private, pointedAt(filepath.Join(private, "commondir"), "")
	}
	if filepath.Base(repo.CommonDir) != ".git" || !exists(filepath.Join(repo.gitDir, "HEAD")) || !isOwn(dir, start.Dir, repo.CommonDir) {
		return nil
	}
	if !configLacks(repo.CommonDir, unusualSettings) {
		return nil
	}
	if physical, err := filepath.EvalSymlinks(repo.CommonDir); err != nil || physical != repo.CommonDir {
		return nil
	}
	return repo
}

// pointedAt returns the folder that a file names after a prefix, or "".
func pointedAt(file, prefix string) string {
	content, _ := os.ReadFile(file)
	path, found := strings.CutPrefix(strings.TrimSpace(string(content)), prefix)
	if !found || path == "" {
		return ""
	} else if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}
