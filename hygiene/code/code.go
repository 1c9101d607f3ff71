// Package code reads the product code that a change touches. It finds the changed functions, writes mutants
// of them, and points at code that seems to be made for the tests. It runs nothing.
package code

import (
	"cmp"
	"go/build"
	"io"
	"path"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/hygiene/internal/strs"
)

// Change is the product code that a diff touches.
type Change struct {
	// Functions holds those with a changed statement that a test should notice, the largest change first.
	Functions []*Function
	// Unread lists the changed files of code that could not be parsed.
	Unread []string

	edits []edit
}

// edit is the two sides of a changed file. Before is nil if the file is new, or did not parse.
type edit struct{ before, after *file }

// IsEmpty reports whether the change has no product code at all, in a function or outside one.
func (c Change) IsEmpty() bool { return len(c.edits)+len(c.Unread) == 0 }

// IsSource reports whether a path names source code, in a language that Read parses or in another.
func IsSource(name string) bool {
	const others = ".c .cc .cpp .cxx .cs .php .kt .scala .swift .ex .erl .hs .lua .dart .zig .clj .groovy .ml .pl .vue .svelte"
	tooling := strs.OneOf(path.Base(name), "setup.py", "noxfile.py", "build.rs", "magefile.go") ||
		strs.Contains(path.Base(name), ".config.", ".min.", ".d.ts")
	return !tooling && (languageOf(name) != nil || path.Ext(name) != "" && strs.Listed(others, path.Ext(name)))
}

// Read finds what changed in files of product code.
func Read(files []hygiene.File) Change {
	var change Change
	var old []*Function
	for _, changed := range files {
		before := parse(changed.Before)
		if before != nil {
			old = append(old, before.functions...)
		}
		if changed.After == nil || changed.After.Kind != hygiene.Regular || !isWrittenForHere(changed.After) {
			continue
		}
		after := parse(changed.After)
		if after == nil {
			change.Unread = append(change.Unread, changed.After.Path)
			continue
		}
		change.edits = append(change.edits, edit{before: before, after: after})
	}
	bodies := map[string]bool{}
	for _, function := range old {
		bodies[function.digest()] = true
	}
	for _, edited := range change.edits {
		for _, function := range edited.after.functions {
			function.markChanges(edited.before)
			if function.Changed() > 0 && !function.isMoved(bodies) {
				change.Functions = append(change.Functions, function)
			}
		}
	}
	for _, function := range change.Functions {
		function.IsWiring = function.IsNew() && function.isWiringAmong(change.Functions)
	}
	if slices.ContainsFunc(change.Functions, func(f *Function) bool { return !f.isGlue() }) {
		change.Functions = slices.DeleteFunc(change.Functions, (*Function).isGlue)
	}
	slices.SortStableFunc(change.Functions, func(a, b *Function) int { return cmp.Compare(b.Changed(), a.Changed()) })
	return change
}

// isWrittenForHere is false for a generated file, and for a Go file that this platform does not build.
func isWrittenForHere(version *hygiene.Version) bool {
	head := string(version.Content[:min(len(version.Content), 1000)])
	if strs.Contains(head, "DO NOT EDIT", "@generated") {
		return false
	}
	if path.Ext(version.Path) != ".go" {
		return true
	}
	platform := build.Default
	platform.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(string(version.Content))), nil
	}
	builds, err := platform.MatchFile(path.Split(version.Path))
	return builds || err != nil
}
