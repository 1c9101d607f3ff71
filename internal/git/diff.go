package git

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Mode is the kind of a tree entry, in git's octal notation.
type Mode string

// The modes that are not regular files.
const (
	Symlink   Mode = "120000"
	Submodule Mode = "160000"
	absent    Mode = "000000"
)

// Entry is one side of a changed file.
type Entry struct {
	Path string
	Mode Mode
	Hash Hash
}

// Change is a file that differs between two trees. Before is nil for an added
// file and After for a deleted one; their paths differ for a rename.
type Change struct{ Before, After *Entry }

// Changes is a diff.
type Changes []Change

// Sides returns both versions of every file, as far as they exist.
func (changes Changes) Sides() []Entry {
	var sides []Entry
	for _, change := range changes {
		for _, side := range []*Entry{change.Before, change.After} {
			if side != nil {
				sides = append(sides, *side)
			}
		}
	}
	return sides
}

// Paths returns the sorted paths that the diff touches, with both ends of a rename.
func (changes Changes) Paths() []string {
	var paths []string
	for _, side := range changes.Sides() {
		paths = append(paths, side.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Diff compares two commits or trees.
func (c Checkout) Diff(ctx context.Context, from, to Hash) (Changes, error) {
	if changes, sure := c.direct().diff(from, to); sure && from != "" {
		return changes, nil
	}
	output, err := c.recall(ctx, []Hash{from, to}, diffArgs(string(from), string(to))...)
	if err != nil {
		return nil, err
	}
	changes, _ := readChanges(records(output))
	return changes, nil
}

// CommitDiffs compares each commit with its parent. It leaves out merges.
func (c Checkout) CommitDiffs(ctx context.Context, commits []Commit) (map[Hash]Changes, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, commit := range commits {
		input.WriteString(string(commit.Hash) + "\n")
	}
	output, err := c.feed(ctx, input.String(), diffArgs("--root", "--stdin")...)
	if err != nil {
		return nil, err
	}
	diffs := map[Hash]Changes{}
	for rest := records(output); len(rest) > 0; {
		commit := Hash(rest[0])
		diffs[commit], rest = readChanges(rest[1:])
	}
	return diffs, nil
}

func diffArgs(more ...string) []string {
	return append([]string{"diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=none"}, more...)
}

// readChanges reads records of the raw format for as long as there are any.
func readChanges(records []string) (changes Changes, rest []string) {
	for rest = records; len(rest) > 0 && strings.HasPrefix(rest[0], ":"); {
		header := strings.Fields(strings.TrimPrefix(rest[0], ":")) // two modes, two hashes, a status
		paths := 1
		if strings.HasPrefix(header[4], "R") {
			paths = 2
		}
		changes = append(changes, Change{
			Before: newEntry(rest[1], header[0], header[2]),
			After:  newEntry(rest[paths], header[1], header[3]),
		})
		rest = rest[1+paths:]
	}
	return changes, rest
}

func newEntry(path, mode, hash string) *Entry {
	if Mode(mode) == absent {
		return nil
	}
	return &Entry{Path: path, Mode: Mode(mode), Hash: Hash(hash)}
}

// Blob is a file's content, which is nil if the file is over the size asked for.
type Blob struct {
	Size    int64
	Content []byte
}

// Blobs reads the files among the entries, leaving out the content of those over limit bytes.
func (c Checkout) Blobs(ctx context.Context, entries []Entry, limit int64) (map[Hash]Blob, error) {
	blobs, files := map[Hash]Blob{}, c.direct()
	var all, wanted strings.Builder
	for _, entry := range entries {
		if _, seen := blobs[entry.Hash]; seen || entry.Mode == Submodule {
			continue
		}
		kind, content := files.object(entry.Hash, limit)
		blobs[entry.Hash] = Blob{Size: int64(len(content)), Content: content}
		if kind == "" {
			all.WriteString(string(entry.Hash) + "\n")
		}
	}
	if all.Len() == 0 {
		return blobs, nil
	}
	sizes, err := c.feed(ctx, all.String(), "cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)")
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(sizes, "\n") {
		hash, field, _ := strings.Cut(line, " ")
		size, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("read object %s: %s", hash, field)
		}
		blobs[Hash(hash)] = Blob{Size: size}
		if size <= limit {
			wanted.WriteString(hash + "\n")
		}
	}
	if wanted.Len() == 0 {
		return blobs, nil
	}

	var output bytes.Buffer
	if err := c.stream(ctx, wanted.String(), &output, "cat-file", "--buffer", "--batch=%(objectname)"); err != nil {
		return nil, err
	}
	for rest := output.Bytes(); len(rest) > 0; {
		hash, body, _ := bytes.Cut(rest, []byte("\n"))
		blob, known := blobs[Hash(hash)]
		if !known || int64(len(body)) <= blob.Size {
			return nil, fmt.Errorf("read object %s: cut short", hash)
		}
		blob.Content, rest = body[:blob.Size:blob.Size], body[blob.Size+1:]
		blobs[Hash(hash)] = blob
	}
	return blobs, nil
}
