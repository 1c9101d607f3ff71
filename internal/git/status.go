package git

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
)

// mergeHead names the commit that is being merged in.
const mergeHead Ref = "MERGE_HEAD"

// IsMerging reports whether a merge awaits its commit, or a file its resolution.
func (c Checkout) IsMerging(ctx context.Context) (bool, error) {
	if other, err := c.Resolve(ctx, mergeHead); err != nil || other != "" {
		return other != "", err
	}
	if c.direct().hasPlainIndex() {
		return false, nil
	}
	unmerged, err := c.run(ctx, "ls-files", "--unmerged")
	return unmerged != "", err
}

// IsClean reports whether the files are those of HEAD, ignored ones apart.
func (c Checkout) IsClean(ctx context.Context) (bool, error) {
	status, err := c.run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	return status == "", err
}

// DeclaredSubmodules returns the paths in .gitmodules.
func (c Checkout) DeclaredSubmodules(ctx context.Context) ([]string, error) {
	names, err := c.submoduleNames(ctx)
	return slices.Collect(maps.Keys(names)), err
}

// Untracked returns what is not in the index, ignored or not. A folder with nothing tracked in it is one entry, ending in a slash.
func (c Checkout) Untracked(ctx context.Context) ([]string, error) {
	output, err := c.run(ctx, "ls-files", "--others", "--directory", "-z")
	return records(output), err
}

// UntrackedMatching returns the untracked files that match patterns in
// gitignore's syntax. A nested repository is one entry, ending in a slash.
func (c Checkout) UntrackedMatching(ctx context.Context, patterns []byte) ([]string, error) {
	file, err := os.CreateTemp("", "flow-patterns-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(patterns)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	output, err := c.run(ctx, "ls-files", "--others", "--ignored", "--exclude-from="+file.Name(), "-z")
	return records(output), err
}

// Ignored returns those of the paths that the ignore rules match, whether or not they exist.
func (c Checkout) Ignored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	const plain = "./" // keeps a leading colon from being read as magic
	output, err := c.feed(ctx, plain+strings.Join(paths, "\x00"+plain)+"\x00", "check-ignore", "--no-index", "--stdin", "-z")
	if failed, ok := errors.AsType[*exitError](err); ok && failed.code == 1 {
		return nil, nil
	}
	ignored := records(output)
	for i := range ignored {
		ignored[i] = strings.TrimPrefix(ignored[i], plain)
	}
	return ignored, err
}

// IndexEntry is a tracked file.
type IndexEntry struct {
	Entry
	Skipped bool // a sparse checkout leaves it out
}

// Index returns the tracked files.
func (c Checkout) Index(ctx context.Context) ([]IndexEntry, error) {
	output, err := c.run(ctx, "ls-files", "-t", "--stage", "-z")
	var entries []IndexEntry
	for _, record := range records(output) {
		header, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header) // tag, mode, hash, stage
		entries = append(entries, IndexEntry{Entry{Path: path, Mode: Mode(fields[1]), Hash: Hash(fields[2])}, fields[0] == "S"})
	}
	return entries, err
}

// IsSparse reports whether the checkout leaves some tracked files out.
func (c Checkout) IsSparse(ctx context.Context) (bool, error) {
	sparse, _, err := c.ask(ctx, "config", "--type=bool", "core.sparseCheckout")
	return sparse == "true", err
}

// Unskip writes tracked files that a sparse checkout left out.
func (c Checkout) Unskip(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	input := strings.Join(paths, "\x00") + "\x00"
	if _, err := c.feed(ctx, input, "update-index", "--no-skip-worktree", "-z", "--stdin"); err != nil {
		return err
	}
	_, err := c.feed(ctx, input, "checkout-index", "--force", "--index", "-z", "--stdin")
	return err
}
