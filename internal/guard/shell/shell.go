// Package shell tells which programs a command line would start and what they would do to files, without running any.
// flow/internal/shell follows the line; this package knows the programs.
package shell

import (
	"path"
	"slices"
	"strings"

	sh "flow/internal/shell"
)

// Unknown stands in a word for what only running the line would tell.
const Unknown = sh.Unknown

// IsKnown reports whether all of a word could be told.
func IsKnown(word string) bool { return sh.IsKnown(word) }

// Shell is where a line is given.
type Shell struct {
	Dir      string
	Lookup   func(variable string) (string, bool)
	Worktree func(task, dir string) string // for flow exec and flow path; empty if there is none
}

// Actions is what a line would do if every branch of it were taken.
type Actions struct {
	Runs    []Run
	Files   []Access
	Lasting Changes // that stay in the shell for its next line
	Unread  error   // why a part of the line is missing from the above
}

// Folders returns those that programs start in, as far as they can be told.
func (a Actions) Folders() (folders []string) {
	for _, run := range a.Runs {
		if IsKnown(run.Dir) {
			folders = append(folders, run.Dir)
		}
	}
	return folders
}

// Changed returns the paths that are more than read.
func (a Actions) Changed() (paths []string) {
	for _, access := range a.Files {
		if access.Use != Read {
			paths = append(paths, access.Path)
		}
	}
	return paths
}

// Run is the start of a program. A wrapper such as env is one, and so is what it starts.
type Run struct {
	Program string // without its folder
	Args    []string
	Dir     string // may hold Unknown
	Env     Changes

	// Git's own options are taken out of Args, which then start with the verb.
	GitConfig []string // each as key=value
	GitDir    string
}

// Changes is how an environment differs from the one that the line was given in.
type Changes = sh.Changes

// Use is what is done to a file.
type Use int

// The uses.
const (
	Read       Use = iota
	Write          // through a link, if it is one
	Delete         // with all that is under it
	MakeFolder     // an empty one
	Restore        // to what git has recorded for it
)

// Access is one use of a path.
type Access struct {
	Use  Use
	Path string // full, but not cleaned: what ".." means depends on links
	Walk *Walk  // nil unless a read takes in all that is under the path, hidden and ignored files too
}

// Walk is how a folder is read.
type Walk struct {
	Excluded []string // globs for the names that are left out
}

// Skips reports whether the walk leaves out a folder of that name.
func (w *Walk) Skips(name string) bool {
	return slices.ContainsFunc(w.Excluded, func(glob string) bool {
		matches, _ := path.Match(path.Base(strings.TrimSuffix(glob, "/**")), name)
		return matches
	})
}

// Read returns what a line would do.
func (s Shell) Read(line string) Actions {
	r := &reader{shell: s}
	lasting, err := sh.Tracer{Dir: s.Dir, Lookup: s.Lookup, Observer: r}.Trace(line)
	r.found.Lasting = lasting
	r.found.Unread = err
	return r.found
}

// Join returns a path that may be relative to dir as a full one, and leaves ".." in it.
func Join(dir, path string) string { return sh.Join(dir, path) }
