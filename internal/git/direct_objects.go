package git

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// subtree is the mode of a folder, as a tree stores it.
const subtree Mode = "40000"

func (h Hash) isSHA1() bool {
	return len(h) == 2*sha1.Size && h.IsFull()
}

// hashOf returns the id of an object in a SHA-1 repository. The standard SHA-1 is many times as fast as go-git's.
func hashOf(kind string, content []byte) Hash {
	sum := sha1.New()
	fmt.Fprintf(sum, "%s %d\x00", kind, len(content))
	sum.Write(content)
	return Hash(hex.EncodeToString(sum.Sum(nil)))
}

// looseFile is where an object is until git packs it.
func looseFile(commonDir string, hash Hash) string {
	return filepath.Join(commonDir, "objects", string(hash[:2]), string(hash[2:]))
}

// inflaters spares each object the 40 KB of a new zlib reader.
var inflaters sync.Pool

// object reads an object of at most limit bytes that git has yet to pack, as all of a task's work is.
// The kind is "" for any other, and for a file that does not hold what its name says.
func (d direct) object(hash Hash, limit int64) (kind string, content []byte) {
	if d.common == "" || !hash.isSHA1() {
		return "", nil
	}
	file, err := os.Open(looseFile(d.common, hash))
	if err != nil {
		return "", nil
	}
	defer func() { _ = file.Close() }()
	inflater, isUsed := inflaters.Get().(io.Reader)
	if isUsed {
		err = inflater.(zlib.Resetter).Reset(file, nil)
	} else {
		inflater, err = zlib.NewReader(file)
	}
	if err != nil {
		return "", nil
	}
	defer inflaters.Put(inflater)

	const longestHeader = 32
	stored := bufio.NewReaderSize(inflater, longestHeader)
	header, _ := stored.ReadSlice(0) // what is cut short fails the comparison below
	kind, digits, _ := strings.Cut(strings.TrimSuffix(string(header), "\x00"), " ")
	size, err := strconv.ParseUint(digits, 10, 63)
	if err != nil || int64(size) > min(limit, maxListing) {
		return "", nil
	}
	content = make([]byte, size)
	if _, err := io.ReadFull(stored, content); err != nil || hashOf(kind, content) != hash {
		return "", nil
	}
	if _, err := stored.ReadByte(); err != io.EOF { // only here does zlib check the file's end
		return "", nil
	}
	return kind, content
}

// treeOf returns the tree of a commit, or a tree itself, with its entries.
func (d direct) treeOf(hash Hash) (tree Hash, entries []Entry, sure bool) {
	kind, content := d.object(hash, maxListing)
	if kind == "commit" {
		line, _, _ := bytes.Cut(content, []byte("\n"))
		hash = Hash(bytes.TrimPrefix(line, []byte("tree ")))
		kind, content = d.object(hash, maxListing)
	}
	if kind != "tree" {
		return "", nil, false
	}
	entries, err := parseTree(hash, content)
	return hash, entries, err == nil && isCanonical(entries)
}

// isCanonical reports whether a tree is as git writes one: in order, with plain names and modes, and with no name twice.
func isCanonical(entries []Entry) bool {
	last, seen := "", map[string]bool{}
	for _, entry := range entries {
		key := entry.Path
		if entry.Mode == subtree {
			key += "/"
		}
		if key <= last || seen[entry.Path] || !isPlainName(entry.Path) || !slices.Contains([]Mode{"100644", "100755", Symlink, Submodule, subtree}, entry.Mode) {
			return false
		}
		last, seen[entry.Path] = key, true
	}
	return true
}

// objectAt returns what a commit or tree holds at a path, or "".
func (d direct) objectAt(tree Hash, name string) (_ Hash, sure bool) {
	if !fs.ValidPath(name) || name == "." {
		return "", false
	}
	_, entries, sure := d.treeOf(tree)
	first, rest, isNested := strings.Cut(name, "/")
	switch at := slices.IndexFunc(entries, func(entry Entry) bool { return entry.Path == first }); {
	case at < 0:
		return "", sure
	case !isNested:
		return entries[at].Hash, sure
	case entries[at].Mode == subtree && sure:
		return d.objectAt(entries[at].Hash, rest)
	}
	return "", sure
}

// lacksSubmodules reports whether it is sure that no repository is nested in a commit or tree.
func (d direct) lacksSubmodules(tree Hash) bool {
	_, entries, sure := d.treeOf(tree)
	return sure && !slices.ContainsFunc(entries, func(entry Entry) bool {
		return entry.Mode == Submodule || entry.Mode == subtree && !d.lacksSubmodules(entry.Hash)
	})
}

// diff compares two commits or trees, of which the first may be "" for none. Where files
// have both come and gone it is not sure, since only git can tell which of them are renames.
func (d direct) diff(from, to Hash) (changes Changes, sure bool) {
	if to == "" || !d.compare(&changes, "", from, to) {
		return nil, false
	}
	pathOf := func(change Change) string {
		if change.After != nil {
			return change.After.Path
		}
		return change.Before.Path
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(pathOf(a), pathOf(b)) })
	hasAdded := slices.ContainsFunc(changes, func(change Change) bool { return change.Before == nil })
	hasDeleted := slices.ContainsFunc(changes, func(change Change) bool { return change.After == nil })
	return changes, !hasAdded || !hasDeleted
}

// compare adds the differences between two versions of a folder, either of which may be "".
func (d direct) compare(changes *Changes, folder string, from, to Hash) (sure bool) {
	files, folders := map[string][2]*Entry{}, map[string][2]Hash{}
	for side, tree := range []Hash{from, to} {
		_, entries, sure := d.treeOf(tree)
		if !sure && tree != "" {
			return false
		}
		for _, entry := range entries {
			entry.Path = path.Join(folder, entry.Path)
			if entry.Mode == subtree {
				versions := folders[entry.Path]
				versions[side] = entry.Hash
				folders[entry.Path] = versions
			} else {
				versions := files[entry.Path]
				versions[side] = &entry
				files[entry.Path] = versions
			}
		}
	}
	for _, versions := range files {
		if before, after := versions[0], versions[1]; before == nil || after == nil || *before != *after {
			*changes = append(*changes, Change{Before: before, After: after})
		}
	}
	for name, versions := range folders {
		if versions[0] != versions[1] && !d.compare(changes, name, versions[0], versions[1]) {
			return false
		}
	}
	return true
}
