package simulation

import (
	"crypto/sha1"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// writeOwn writes a file of the user's, whose content is like no other. What it replaces, the user has given up.
func (r *run) writeOwn(path, content string) {
	r.removeOwn(path)
	r.must(os.MkdirAll(filepath.Dir(path), 0o777))
	r.write(path, content)
	r.ownFiles[content] = path
}

func (r *run) removeOwn(path string) {
	if old, err := os.ReadFile(path); err == nil {
		delete(r.ownFiles, string(old))
		r.must(os.Remove(path))
	}
}

// checkOwnFiles looks for each of the user's files: where it was written, anywhere else on disk, and under git's refs.
func (r *run) checkOwnFiles() {
	missing := maps.Clone(r.ownFiles)
	maps.DeleteFunc(missing, func(content, path string) bool {
		found, _ := os.ReadFile(path)
		return string(found) == content
	})
	if len(missing) == 0 {
		return
	}
	r.must(filepath.WalkDir(r.scene, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "objects" {
			return fs.SkipDir
		}
		if found, _ := os.ReadFile(path); missing[string(found)] != "" {
			delete(missing, string(found))
			r.ownFiles[string(found)] = path
			r.tally["file found in another folder"]++
		}
		return err
	}))
	if len(missing) == 0 {
		return
	}
	reachable := r.git(r.t, "rev-list", "--all", "--indexed-objects", "--objects")
	for _, content := range slices.Sorted(maps.Keys(missing)) {
		blob := fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
		r.require(strings.Contains(reachable, blob), noFileLost, "%s held %q", missing[content], content)
	}
}

// checkMainCheckout makes sure that no tracked file differs there, and that no task's file lies about.
func (r *run) checkMainCheckout() {
	status := r.git(r.t, "status", "--porcelain", "--", ".", ":!.flow")
	r.require(status == "", checkoutWhole, "git status says\n%s", status)
}

// checkCleared gives a closed task whose worktree is still there one more command, which must remove that.
func (r *run) checkCleared(t *task) {
	dir := filepath.Join(r.repo+".flow", string(t.id))
	if _, err := os.Stat(dir); err != nil {
		return
	}
	r.tally["close left unfinished"]++
	r.take(step{task: t.id, actor: owner, action: advance})
	_, err := os.Stat(dir)
	r.require(err != nil, worktreesGo, "%s is still there", dir)
}
