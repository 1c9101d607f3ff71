package verify

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/git"
	"flow/internal/regression"
	"flow/internal/task"
	"flow/internal/testrun"
)

// testSource is what the files and the spec say of the tests that passed on the base.
type testSource struct {
	*regression.Source
	old hygiene.OldTests
}

// readTestSource reads every file that may hold tests, on both sides of a change.
func readTestSource(ctx context.Context, t *task.Session, change Change) (*testSource, error) {
	repo := t.Project.Main.Checkout
	diff, err := readDiff(ctx, repo, change)
	if err != nil {
		return nil, err
	}
	entries, err := repo.Files(ctx, change.Tree)
	if err != nil {
		return nil, fmt.Errorf("list the files: %w", err)
	}
	entries = slices.DeleteFunc(entries, func(entry git.Entry) bool { return !hygiene.MayHoldTests(entry.Path) })
	blobs, err := repo.Blobs(ctx, entries, hygiene.MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("read the tests: %w", err)
	}

	files := map[string]regression.File{}
	for _, entry := range entries {
		content := blobs[entry.Hash].Content
		files[entry.Path] = regression.File{Path: entry.Path, Before: content, After: content}
	}
	for _, changed := range diff.Files {
		if after := changed.After; after != nil && hygiene.MayHoldTests(after.Path) {
			files[after.Path] = regression.File{Path: after.Path, After: after.Content}
		}
	}
	for _, changed := range diff.Files {
		if before := changed.Before; before != nil && hygiene.MayHoldTests(before.Path) {
			files[before.Path] = regression.File{Path: before.Path, Before: before.Content, After: files[before.Path].After}
		}
	}
	source := regression.NewSource(slices.Collect(maps.Values(files)))
	old := hygiene.ReadOldTests(diff, hygieneTask(t.Record, change.Terms))
	source.Heirs = func(test testrun.Test) []string { return old.Heirs(test.String()) }
	return &testSource{Source: source, old: old}, nil
}

// excuses reports whether the spec, or a waiver of hygiene's finding, covers a test: by its file, its name or its groups.
func (s *testSource) excuses(loss regression.Loss) bool {
	own := []string{loss.Name}
	if loss.Case != "" {
		own = append(own, strings.Split(loss.Case, "/")...)
	}
	groups := strings.Split(loss.Suite, testrun.SuiteSeparator)
	innermost := groups[len(groups)-1]
	class := strings.TrimPrefix(path.Ext("."+innermost), ".")
	whole := loss.Test
	whole.Case = ""
	spellings := [][]string{
		{loss.String()}, {whole.String()}, {printedName(loss.Test)},
		slices.Concat([]string{loss.Suite + testrun.SuiteSeparator + loss.Name}, own[1:]),
		own, slices.Concat(groups, own),
		slices.Concat([]string{class + "." + loss.Name}, own[1:]),
	}
	for _, separator := range []string{testrun.SuiteSeparator, " ", "::"} {
		spellings = append(spellings, slices.Concat([]string{strings.Join(groups, separator) + "." + loss.Name}, own[1:]))
	}
	return slices.ContainsFunc(spellings, s.old.ExcusesName) || slices.ContainsFunc(s.Paths(loss.Test), s.old.ExcusesFile)
}
