package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Submodules returns the paths in a tree at which another repository is nested.
func (c Checkout) Submodules(ctx context.Context, tree Hash) ([]string, error) {
	if c.direct().lacksSubmodules(tree) {
		return nil, nil
	}
	entries, err := c.list(ctx, tree, "-d")
	var paths []string
	for _, entry := range entries {
		if entry.Mode == Submodule {
			paths = append(paths, entry.Path)
		}
	}
	return paths, err
}

// Files returns every file of a tree or commit.
func (c Checkout) Files(ctx context.Context, tree Hash) ([]Entry, error) {
	if all, sure := c.direct().diff("", tree); sure {
		return all.Sides(), nil
	}
	return c.list(ctx, tree)
}

func (c Checkout) list(ctx context.Context, tree Hash, options ...string) ([]Entry, error) {
	output, err := c.recall(ctx, []Hash{tree}, slices.Concat([]string{"ls-tree", "-z", "--full-tree", "-r"}, options, []string{string(tree)})...)
	var entries []Entry
	for _, record := range records(output) {
		header, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header) // mode, type, hash
		entries = append(entries, Entry{Path: path, Mode: Mode(fields[0]), Hash: Hash(fields[2])})
	}
	return entries, err
}

// Amend returns a tree or commit's files with some paths removed and then some entries put in.
func (c Checkout) Amend(ctx context.Context, tree Hash, remove []string, put []Entry) (Hash, error) {
	folder, err := os.MkdirTemp("", "flow-index-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	var edits strings.Builder
	for _, path := range remove {
		fmt.Fprintf(&edits, "0 %s\t%s\x00", strings.Repeat("0", len(tree)), path)
	}
	for _, entry := range put {
		fmt.Fprintf(&edits, "%s %s\t%s\x00", entry.Mode, entry.Hash, entry.Path)
	}
	index := Snapshotter{checkout: c.with(map[string]string{"GIT_INDEX_FILE": filepath.Join(folder, "index")})}
	if _, err := index.git(ctx, "", "read-tree", "--no-sparse-checkout", string(tree)); err != nil {
		return "", err
	}
	if _, err := index.git(ctx, edits.String(), "update-index", "--add", "--replace", "-z", "--index-info"); err != nil {
		return "", err
	}
	amended, err := index.git(ctx, "", "write-tree")
	return Hash(amended), err
}

// Store writes a blob.
func (c Checkout) Store(ctx context.Context, content []byte) (Hash, error) {
	blob, err := c.feed(ctx, string(content), "hash-object", "-w", "--stdin")
	return Hash(blob), err
}
