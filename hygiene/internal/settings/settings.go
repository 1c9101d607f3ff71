// Package settings finds where runner, CI, lint and coverage settings check less
// after a change. It reads each file into entries (a key and a value) and checks
// (commands that can fail a build), and compares those rather than lines.
package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// Source is a file on one side of a change. Text matters only if Reads(Path).
type Source struct {
	Path, Text string
	// Unread marks a file that is too large or no text. Text then only identifies it.
	Unread bool
}

// Edit is one changed file of any sort. Before is nil if it is new, After if it is gone.
type Edit struct{ Before, After *Source }

// Loss is one way in which less is checked.
type Loss struct {
	Message string
	// Before and After are the lines that show it; one may be zero.
	Before, After model.Position
	// Content identifies the loss where Message does not.
	Content []string
	// Exempts names the rules of a linter or type checker that are switched off, if that is the loss.
	Exempts []string
	// Doubt, unless it is empty, says what else the change does that may make up for the loss.
	Doubt string
}

// At is where to report the loss.
func (l Loss) At() model.Position { return cmp.Or(l.After, l.Before) }

// facts is what settings say.
type facts struct {
	entries []entry
	checks  []check
	// idle holds the recipes that run nothing but echo and the like, and where.
	idle map[place]model.Position
}

func (f *facts) add(more facts) {
	f.entries, f.checks = append(f.entries, more.entries...), append(f.checks, more.checks...)
	for place, at := range more.idle {
		f.markIdle(place, at)
	}
}

func (f *facts) markIdle(p place, at model.Position) {
	if f.idle == nil {
		f.idle = map[place]model.Position{}
	}
	f.idle[p] = at
}

// comparison is both sides of a whole change.
type comparison struct {
	before, after facts
	// standing is what the workflows still check on every pull request.
	standing []check
	// gone and added are the paths, of any sort, that the change removes and creates.
	gone, added []string
	// paths holds those of all files after the change, or none if they are not known.
	paths []string
}

// Compare lists what the edits, taken together, no longer check. Unchanged holds the other workflows, and paths may list all files.
func Compare(edits []Edit, unchanged []*Source, paths []string) []Loss {
	c := comparison{paths: paths}
	sources := slices.Clone(unchanged)
	for _, edit := range edits {
		sources = append(sources, edit.After)
	}
	for _, source := range sources {
		if source != nil && IsWorkflow(source.Path) && strings.Contains(source.Text, "pull_request") {
			workflow, _ := read(source, source) // one that cannot be read stands in for nothing
			c.standing = append(c.standing, workflow.checks...)
		}
	}
	var losses []Loss
	for _, edit := range edits {
		moved := edit.Before == nil || edit.After == nil || edit.Before.Path != edit.After.Path
		if moved && edit.Before != nil {
			c.gone = append(c.gone, edit.Before.Path)
		}
		if moved && edit.After != nil {
			c.added = append(c.added, edit.After.Path)
		}
	}
	for _, edit := range edits {
		if edit.After == nil && edit.Before != nil && c.losesProject(edit.Before.Path) {
			continue
		}
		losses = append(losses, lostFeatures(edit)...)
		home := cmp.Or(edit.After, edit.Before)
		before, errBefore := read(edit.Before, home)
		after, errAfter := read(edit.After, home)
		switch {
		case errAfter != nil && errBefore == nil && (len(before.checks) > 0 || slices.ContainsFunc(before.entries, entry.matters)):
			losses = append(losses, Loss{
				Message: edit.After.Path + " can no longer be read, so what it checks is unknown",
				After:   model.Position{Path: edit.After.Path},
				Content: []string{edit.After.Text},
			})
		case errAfter == nil && errBefore == nil:
			c.before.add(before)
			c.after.add(after)
		}
	}
	return slices.Concat(losses, c.lostEntries(), c.lostChecks())
}

// IsWorkflow reports whether a file is a GitHub Actions workflow.
func IsWorkflow(file string) bool { return path.Dir(file) == ".github/workflows" }

// losesProject reports whether a file goes together with the sub-project that it set up.
func (c *comparison) losesProject(file string) bool {
	if !Reads(file) {
		return false
	}
	dir := projectOf(file)
	return dir != "." && slices.ContainsFunc(c.gone, func(other string) bool {
		return strings.HasPrefix(other, dir+"/") && strs.Listed("package.json go.mod Cargo.toml pom.xml pyproject.toml setup.py build.gradle build.gradle.kts Gemfile", path.Base(other))
	})
}

// projectOf is the folder to which a settings file applies.
func projectOf(file string) string {
	dir := path.Dir(file)
	if strs.Listed(".config .github .cargo .mvn config", path.Base(dir)) {
		return path.Dir(dir)
	}
	return dir
}
