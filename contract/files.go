package contract

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// File is a check file: a test, or something that one needs, which is frozen with the contract.
type File struct {
	Path       string // from the repository's root, with slashes
	Content    []byte
	Executable bool
}

// Files are a task's check files, each list in the order of its paths.
type Files struct {
	Open []File // copied into the worktree
	Held []File // never there
}

// Hash is the hex SHA-256 of the paths and their content, or "" if there are no files.
// It leaves out whether a file is executable, which does not travel between clones.
func (f Files) Hash() string {
	if len(f.Open)+len(f.Held) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, list := range [][]File{f.Open, f.Held} {
		for _, file := range list {
			fmt.Fprintf(sum, "%q %x\n", file.Path, sha256.Sum256(file.Content))
		}
		fmt.Fprintln(sum)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// Attach gives each check the files that it runs with. A held file takes the place of an open one with its path.
func (c *Contract) Attach(files Files) {
	isCovered := func(open File) bool {
		return slices.ContainsFunc(files.Held, func(held File) bool { return held.Path == open.Path })
	}
	both := append(slices.DeleteFunc(slices.Clone(files.Open), isCovered), files.Held...)
	for i, check := range c.Requirements {
		c.Requirements[i].Files = files.Open
		if check.HeldBack {
			c.Requirements[i].Files = both
		}
	}
}

// HoldsBack reports whether any check is held back.
func (c *Contract) HoldsBack() bool {
	return slices.ContainsFunc(c.Requirements, func(check Check) bool { return check.HeldBack })
}

// HeldCommand stands in for the command of a held-back check, wherever the author can see it.
const HeldCommand = "(held back)"

// ForAuthor returns the contract without the commands of its held-back checks.
func (c *Contract) ForAuthor() *Contract {
	shown := *c
	shown.Requirements = slices.Clone(c.Requirements)
	for i, check := range shown.Requirements {
		if check.HeldBack {
			shown.Requirements[i].Command = HeldCommand
			shown.Requirements[i].Files = nil
		}
	}
	return &shown
}
