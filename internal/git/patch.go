package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// maxPatched is the size of the largest file that Patches reads.
const maxPatched = 128 << 20

// Patch is what changed inside one file.
type Patch struct {
	Hunks  string // in the unified format, with no header
	Binary bool
}

// TooLargeError is a file that is too large to compare.
type TooLargeError struct {
	Path string
	Size int64
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s has %d bytes, which is too many to compare", e.Path, e.Size)
}

// OversizeError is a diff that is longer than its reader can use.
type OversizeError struct {
	Largest []string // the paths that add most to it, largest first, among those that were compared
}

func (e *OversizeError) Error() string { return "the diff is too long" }

// Patches returns a patch for each change, or an *OversizeError as soon as they are sure to have more than limit bytes.
// It goes by the blobs alone, so no attribute or setting can hide or rewrite a line.
// The files pass through a temporary folder, so that neither memory nor the number of processes grows with them.
func (c Checkout) Patches(ctx context.Context, changes Changes, limit int) ([]Patch, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	sizes, err := c.Blobs(ctx, changes.Sides(), 0)
	if err != nil {
		return nil, err
	}
	for _, side := range changes.Sides() {
		if size := sizes[side.Hash].Size; size > maxPatched {
			return nil, &TooLargeError{Path: side.Path, Size: size}
		}
	}
	folder, err := os.MkdirTemp("", "flow-diff-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	work := patching{changes: changes, folder: folder, limit: limit, patches: make([]Patch, len(changes)), least: make([]int, len(changes))}
	if err := work.layOut(ctx, c, sizes); err != nil {
		return nil, err
	}
	return work.patches, work.compare(ctx, c)
}

// patching is the work of Patches. The two versions of an edited file are a/N and b/N in its folder.
type patching struct {
	changes Changes
	folder  string
	limit   int
	patches []Patch
	least   []int // the bytes that each patch is known to have
	total   int   // their sum
	edited  []int // the changes that are left for git to compare
}

func (w *patching) file(side string, i int) string {
	return filepath.Join(w.folder, side, strconv.Itoa(i))
}

// count notes that a patch has at least size bytes.
func (w *patching) count(i, size int) error {
	w.total += max(0, size-w.least[i])
	w.least[i] = max(w.least[i], size)
	if w.total <= w.limit {
		return nil
	}
	var oversize OversizeError
	for _, i := range descending(len(w.changes), func(i int) int { return w.least[i] }) {
		if w.least[i] > 0 {
			oversize.Largest = append(oversize.Largest, cmp.Or(w.changes[i].After, w.changes[i].Before).Path)
		}
	}
	return &oversize
}

// descending returns the numbers below n, that with the greatest weight first.
func descending(n int, weight func(int) int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Compare(weight(b), weight(a)) })
	return numbers
}

// layOut writes the versions of each file. Those that grew or shrank most go first, since they tell soonest of a diff that is too long.
func (w *patching) layOut(ctx context.Context, c Checkout, sizes map[Hash]Blob) error {
	if err := errors.Join(os.Mkdir(filepath.Join(w.folder, "a"), 0o700), os.Mkdir(filepath.Join(w.folder, "b"), 0o700)); err != nil {
		return err
	}
	objects, err := c.OpenObjects(ctx)
	if err != nil {
		return err
	}
	defer objects.Close()
	size := func(side *Entry) int { return int(sizes[blobOf(side)].Size) }
	growth := func(i int) int {
		grown := size(w.changes[i].After) - size(w.changes[i].Before)
		return max(grown, -grown)
	}
	for _, i := range descending(len(w.changes), growth) {
		change := w.changes[i]
		if blobOf(change.Before) == blobOf(change.After) {
			continue
		}
		before, errBefore := spool(objects, blobOf(change.Before), w.file("a", i))
		after, errAfter := spool(objects, blobOf(change.After), w.file("b", i))
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return err
		}
		if err := w.sort(i, before, after); err != nil {
			return err
		}
	}
	return nil
}

// blobOf returns "" for a side that has no content.
func blobOf(side *Entry) Hash {
	if side == nil || side.Mode == Submodule {
		return ""
	}
	return side.Hash
}

// sort leaves an edited text for git, and makes any other patch itself.
func (w *patching) sort(i int, before, after spooled) (err error) {
	switch {
	case before.size+after.size == 0:
	case after.isBinary, before.isBinary && after.size == 0:
		w.patches[i].Binary = true
	case before.size == 0, before.isBinary:
		err = w.whole(i, "@@ -0,0 +1,%d @@\n", "+", after)
	case after.size == 0:
		err = w.whole(i, "@@ -1,%d +0,0 @@\n", "-", before)
	default:
		w.edited = append(w.edited, i)
		return w.count(i, max(after.size-before.size, before.size-after.size))
	}
	return cmp.Or(err, os.RemoveAll(before.file), os.RemoveAll(after.file))
}

// whole makes the patch that adds or removes every line of a file.
func (w *patching) whole(i int, header, sign string, version spooled) error {
	if err := w.count(i, version.size); err != nil {
		return err
	}
	content, err := os.ReadFile(version.file)
	if err != nil {
		return err
	}
	var lines strings.Builder
	count := 0
	for line := range strings.Lines(string(content)) {
		lines.WriteString(sign + line)
		count++
	}
	if content[len(content)-1] != '\n' {
		lines.WriteString("\n\\ No newline at end of file\n")
	}
	w.patches[i].Hunks = fmt.Sprintf(header, count) + lines.String()
	return w.count(i, len(w.patches[i].Hunks))
}

// compare has one git process make the patches of all the edited files. That sees no repository, and none of the user's settings.
func (w *patching) compare(ctx context.Context, c Checkout) error {
	if len(w.edited) == 0 {
		return nil
	}
	c.env = c.env.Without(func(name string) bool { return strings.HasPrefix(name, "GIT_") }) // GIT_DIFF_OPTS outranks --unified
	outside := c.At(w.folder).with(map[string]string{
		"GIT_DIR": os.DevNull, "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1",
	})
	err := outside.pipe(ctx, w.readHunks, "-c", "core.attributesFile="+os.DevNull,
		"diff", "--no-index", "--no-renames", "--text", "--diff-algorithm=histogram", "--unified=10", "a", "b")
	if _, _, err := yesOrNo("", err); err != nil {
		return err
	}
	for _, i := range w.edited {
		if w.patches[i].Hunks == "" {
			return fmt.Errorf("compare the versions of %s: git shows no difference", w.changes[i].After.Path)
		}
	}
	return nil
}

// readHunks divides git's output by file. No line of a file can pass for a header, since each has a sign before it.
func (w *patching) readHunks(output io.Reader) error {
	var hunks strings.Builder
	file, lines := -1, bufio.NewReader(output)
	for isContinued := false; ; {
		line, err := lines.ReadSlice('\n')
		switch name, isHeader := bytes.CutPrefix(line, []byte("diff --git a/a/")); {
		case isHeader && !isContinued:
			hunks = strings.Builder{}
			if _, err := fmt.Sscan(string(name), &file); err != nil {
				return fmt.Errorf("read git's header %q: %w", line, err)
			}
		case hunks.Len() > 0 || bytes.HasPrefix(line, []byte("@@ ")):
			hunks.Write(line)
			w.patches[file].Hunks = hunks.String()
			if err := w.count(file, hunks.Len()); err != nil {
				return err
			}
		}
		if isContinued = errors.Is(err, bufio.ErrBufferFull); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !isContinued {
			return err
		}
	}
}
