package verify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"flow/hygiene"
	"flow/internal/git"
)

// rollback is a way to put the base's tests beside the task's code. It says what becomes of each edit.
type rollback func(testEdit) fate

// fate is the version of an edited file that a tree has.
type fate int

const (
	asTasks fate = iota // the task's
	asBases             // the base's, less its excused tests; none if the file is new
	spliced             // the task's, with the edits undone that bear on tests with no excuse
	dropped             // none
)

// wholeRollback gives the old tests the base's version of everything that is not code under test.
func wholeRollback(edit testEdit) fate {
	if edit.Stays {
		return asTasks
	}
	return asBases
}

// rollbackBesideNewFiles is for a build that lists the new test files, and fails without them.
func rollbackBesideNewFiles(edit testEdit) fate {
	if !edit.Alters || edit.Before == nil && edit.Part == hygiene.WholeFile {
		return asTasks
	}
	return asBases
}

// partialRollback is for old tests that do not load with the whole rollback. Each one puts back the revised
// files that have no excuse. They differ in the other test files, which may not load beside those: one may
// repeat a test that moved, or call a helper that was added.
type partialRollback struct {
	dropNew     bool // put back the files that only grew too, and leave out added ones
	splice      bool // in excused files, put back the tests that have no excuse
	dropExcused bool
}

// partialRollbacks are tried in this order, from the one that proves most.
var partialRollbacks = []partialRollback{
	{splice: true},
	{splice: true, dropNew: true},
	{},
	{dropNew: true},
	{dropNew: true, dropExcused: true},
}

func (way partialRollback) fateOf(edit testEdit) fate {
	switch {
	case edit.Follows, edit.Part != hygiene.WholeFile && !edit.Revised:
		return asTasks
	case edit.Unexcused != nil && way.splice:
		return spliced
	case edit.Excused && way.dropExcused, edit.Before == nil && way.dropNew:
		if edit.After != nil && hygiene.IsTestFile(edit.After.Path) {
			return dropped
		}
	case edit.Before != nil && !edit.Excused && (edit.Revised || way.dropNew):
		return asBases
	}
	return asTasks
}

// amendment is the difference between one tree and another.
type amendment struct {
	remove []string
	put    []git.Entry
}

// write puts content at the path of an entry.
func (a *amendment) write(ctx context.Context, repo *git.Repo, at *git.Entry, content []byte) error {
	blob, err := repo.Store(ctx, content)
	if err != nil {
		return fmt.Errorf("store a version of %s: %w", at.Path, err)
	}
	a.put = append(a.put, git.Entry{Path: at.Path, Mode: at.Mode, Hash: blob})
	return nil
}

// add gives an edited file of the task's tree its fate.
func (a *amendment) add(ctx context.Context, repo *git.Repo, edit testEdit, to fate) error {
	before, after := edit.sides.Before, edit.sides.After
	if to == asTasks {
		return nil
	}
	if after != nil {
		a.remove = append(a.remove, after.Path)
	}
	switch {
	case to == dropped:
	case to == spliced:
		return a.write(ctx, repo, cmp.Or(after, before), edit.Unexcused)
	case edit.OldInNew != nil:
		return a.write(ctx, repo, after, edit.OldInNew)
	case len(edit.Trimmed) > 0:
		return a.write(ctx, repo, before, edit.Trimmed)
	case before != nil && edit.Trimmed == nil:
		a.put = append(a.put, *before)
	}
	return nil
}

// addBesideOldSnapshot is add for a tree with an old snapshot, which holds nothing for a new test to be compared with.
func (a *amendment) addBesideOldSnapshot(ctx context.Context, repo *git.Repo, edit testEdit, to fate) error {
	var content []byte
	switch {
	case edit.IsNewSample():
		return a.add(ctx, repo, edit, dropped)
	case edit.After == nil || to == asBases || to == dropped:
		return a.add(ctx, repo, edit, to)
	case to == spliced:
		content = edit.Unexcused
	default:
		content = edit.After.Content
	}
	left := edit.WithoutNewTests(content)
	switch {
	case bytes.Equal(left, content):
		return a.add(ctx, repo, edit, to)
	case len(left) == 0:
		return a.add(ctx, repo, edit, dropped)
	}
	return a.write(ctx, repo, edit.sides.After, left)
}

// rolledBackTree returns the task's tree with the old tests put back in one way.
func (p *proof) rolledBackTree(ctx context.Context, way rollback) (git.Hash, error) {
	var change amendment
	add := change.add
	if slices.ContainsFunc(p.edits, func(edit testEdit) bool { return edit.IsSnapshot() && way(edit) == asBases }) {
		add = change.addBesideOldSnapshot
	}
	for _, edit := range p.edits {
		if err := add(ctx, p.main, edit, way(edit)); err != nil {
			return "", err
		}
	}
	tree, err := p.main.Amend(ctx, p.change.Tree, change.remove, change.put)
	if err != nil {
		return "", fmt.Errorf("put the old tests back: %w", err)
	}
	return tree, nil
}

// trimmedBase returns the base's tree less the excused tests of some edits.
func (p *proof) trimmedBase(ctx context.Context, trimmed []testEdit) (git.Hash, error) {
	change := amendment{remove: pathsOf(trimmed)}
	for _, edit := range trimmed {
		if len(edit.Trimmed) == 0 {
			continue
		}
		if err := change.write(ctx, p.main, edit.sides.Before, edit.Trimmed); err != nil {
			return "", err
		}
	}
	tree, err := p.main.Amend(ctx, p.change.Fork, change.remove, change.put)
	if err != nil {
		return "", fmt.Errorf("take the excused tests out of the base: %w", err)
	}
	return tree, nil
}
