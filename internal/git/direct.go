package git

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// direct answers simple questions from git's own files, at a hundredth of the cost of starting git.
// It keeps nothing, so no answer is stale. Each method also reports whether it is sure, and where it is not, the
// caller asks git. The zero value is never sure.
type direct struct {
	private string // the checkout's own git directory
	common  string // the one that all checkouts share
	index   string
}

// unusualStorage are words of a repository's config under which its files are not as direct expects.
var unusualStorage = []string{"objectformat", "refstorage", "sharedrepository", "bare = t", "bare="}

// direct returns the zero value unless the folder is the top of a checkout of the user's own SHA-1 repository.
func (c Checkout) direct() direct {
	dir, err := filepath.EvalSymlinks(c.Dir)
	if err != nil || !filepath.IsAbs(dir) || c.env.Get("GIT_DIR") != "" {
		return direct{}
	}
	link := filepath.Join(dir, ".git")
	private := Physical(cmp.Or(pointedAt(link, "gitdir: "), link))
	common := cmp.Or(pointedAt(filepath.Join(private, "commondir"), ""), private)
	if !exists(filepath.Join(private, "HEAD")) || !isOwn(dir, common) || !configLacks(common, unusualStorage) {
		return direct{}
	}
	return direct{private: private, common: common, index: cmp.Or(c.env.Get("GIT_INDEX_FILE"), filepath.Join(private, "index"))}
}

// configLacks reports whether a repository's config can be read and has none of the words, in any letter case.
func configLacks(commonDir string, words []string) bool {
	settings, err := os.ReadFile(filepath.Join(commonDir, "config"))
	settings = bytes.ToLower(settings)
	return err == nil && !slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(settings, []byte(word)) })
}

// path is `git rev-parse --git-path` for the names that flow asks for most.
func (d direct) path(name string) (_ string, sure bool) {
	switch {
	case d.common == "":
		return "", false
	case name == "index":
		return Physical(d.index), true
	case name == "index.lock":
		return filepath.Join(d.private, name), true
	case name == "worktrees":
		return Physical(filepath.Join(d.common, name)), true
	}
	return "", false
}

// worktrees is `git worktree list`.
func (d direct) worktrees() (_ []Worktree, sure bool) {
	records, err := os.ReadDir(filepath.Join(d.common, "worktrees"))
	if filepath.Base(d.common) != ".git" || err != nil && !os.IsNotExist(err) {
		return nil, false
	}
	branch, sure := d.branchOf(d.common)
	all := []Worktree{{Dir: filepath.Dir(d.common), Branch: branch}}
	for _, entry := range records {
		record := filepath.Join(d.common, "worktrees", entry.Name())
		link, _ := os.ReadFile(filepath.Join(record, "gitdir")) // without it, git decides
		dir, isLink := strings.CutSuffix(string(link), "/.git\n")
		branch, known := d.branchOf(record)
		if !isLink || !known || !filepath.IsAbs(dir) {
			return nil, false
		}
		reason, err := os.ReadFile(filepath.Join(record, "locked"))
		all = append(all, Worktree{
			Dir: filepath.Clean(dir), Branch: branch, Locked: !os.IsNotExist(err), Unfinished: strings.TrimSpace(string(reason)) == unfinished,
		})
	}
	slices.SortStableFunc(all[1:], func(a, b Worktree) int { return strings.Compare(a.Dir, b.Dir) })
	return all, sure
}

// branchOf returns the branch that a git directory has checked out, or "" on a detached HEAD.
func (d direct) branchOf(gitDir string) (_ Branch, sure bool) {
	d.private = gitDir
	name, _, sure := d.follow(Head)
	if name == Head {
		return "", sure
	}
	return Branch(strings.TrimPrefix(string(name), "refs/heads/")), sure
}
