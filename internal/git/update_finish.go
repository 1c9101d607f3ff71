package git

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// conflictNote is the file, in a checkout's own git directory, that holds its openConflict.
const conflictNote = "flow-update.json"

// openConflict is how an Update left a checkout.
type openConflict struct {
	Head, Other Hash
	Message     string
	Left        map[string]Hash // each file in conflict
}

func (u *Update) noteConflict(ctx context.Context) error {
	files, err := u.checkout.Files(ctx, u.Tree)
	if err != nil {
		return err
	}
	note := openConflict{Head: u.Head, Other: u.other, Message: u.message, Left: map[string]Hash{}}
	conflicted := setOf(u.Merged.Files)
	for _, file := range files {
		if conflicted[file.Path] {
			note.Left[file.Path] = file.Hash
		}
	}
	content, err := json.Marshal(note)
	if err != nil {
		return err
	}
	return u.checkout.writePrivate(ctx, conflictNote, content)
}

// Resolution is what has become of the conflict that an Update left.
type Resolution struct {
	Other      Hash     // the commit that was merged in; "" if no conflict was open, or the merge was aborted
	Unresolved []string // the files that are still in conflict
}

// FinishUpdate completes the merge that an Update left in conflict, once every file is resolved. A file is resolved
// when it has no markers, and has been edited, deleted or staged. A merge that somebody else began is left alone.
func (c Checkout) FinishUpdate(ctx context.Context) (Resolution, error) {
	path := c.OwnPath(conflictNote)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Resolution{}, nil
	}
	if err != nil {
		return Resolution{}, fmt.Errorf("read the note of a conflict: %w", err)
	}
	var note openConflict
	if json.Unmarshal(content, &note) != nil { // it was cut short, before the conflict was in the index
		return Resolution{}, os.Remove(path)
	}
	unresolved, err := c.conclude(ctx, note)
	if err != nil || len(unresolved) > 0 {
		return Resolution{Other: note.Other, Unresolved: unresolved}, err
	}
	if err := os.Remove(path); err != nil {
		return Resolution{}, fmt.Errorf("remove the note of a conflict: %w", err)
	}
	if fork, err := c.MergeBase(ctx, Hash(Head), note.Other); err != nil || fork != note.Other {
		return Resolution{}, err
	}
	return Resolution{Other: note.Other}, nil
}

// conclude stages the resolved files and commits the merge, or else returns those that are unresolved.
func (c Checkout) conclude(ctx context.Context, note openConflict) (unresolved []string, err error) {
	head, err := c.Resolve(ctx, Head)
	if err != nil {
		return nil, err
	}
	other, err := c.Resolve(ctx, mergeHead)
	if err != nil || head != note.Head || other != "" && other != note.Other {
		return nil, err
	}
	listing, err := c.run(ctx, "ls-files", "--unmerged", "-z")
	if err != nil || listing == "" && other == "" {
		return nil, err
	}
	unmerged := pathsOfStages(records(listing))
	if unresolved, err = c.unresolved(ctx, note, setOf(unmerged)); err != nil || len(unresolved) > 0 {
		return unresolved, err
	}
	if len(unmerged) > 0 {
		if _, err := c.feed(ctx, strings.Join(unmerged, "\x00")+"\x00", "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return nil, err
		}
	}
	if other == "" {
		return nil, nil
	}
	return nil, c.commitMerge(ctx, note)
}

func (c Checkout) unresolved(ctx context.Context, note openConflict, unmerged map[string]bool) ([]string, error) {
	tree, err := c.Snapshot(ctx, KeepObjects)
	if err != nil {
		return nil, err
	}
	files, err := c.Files(ctx, tree)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file Entry) bool { return note.Left[file.Path] == "" && !unmerged[file.Path] })
	markers, err := c.ConflictMarkers(ctx, files)
	if err != nil {
		return nil, err
	}
	open := map[string]bool{}
	for _, file := range files {
		if unmerged[file.Path] && file.Hash == note.Left[file.Path] || len(markers[file.Hash].Ends) > 0 {
			open[file.Path] = true
		}
	}
	return slices.Sorted(maps.Keys(open)), nil
}

func (c Checkout) commitMerge(ctx context.Context, note openConflict) error {
	tree, err := c.run(ctx, "write-tree")
	if err != nil {
		return err
	}
	commit, err := c.CommitAsUser(ctx, Hash(tree), note.Message, note.Head, note.Other)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if err := c.moveHead(ctx, note.Head, commit); err != nil {
		return err
	}
	_, err = c.run(ctx, "merge", "--quit")
	return err
}
