package git

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"os"
	"slices"
)

// The parts of version 2 of git's index, in bytes.
const (
	indexHeader    = 12 // its signature and version, and the number of entries
	entryHeader    = 62 // what stands before an entry's path; its last two bytes are the flags and the path's length
	extensionStart = 8  // an extension's name and size
)

// hasPlainIndex reports whether it is sure that the index has no file in conflict, none that is
// marked assume-unchanged or skip-worktree, and no .gitmodules.
func (d direct) hasPlainIndex() bool {
	index, _ := os.ReadFile(d.index) // what cannot be read is not plain
	if len(index) < indexHeader+sha1.Size || !bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00\x02")) {
		return false
	}
	rest := index[indexHeader : len(index)-sha1.Size]
	for range binary.BigEndian.Uint32(index[indexHeader-4:]) {
		if len(rest) < entryHeader {
			return false
		}
		const longestPath = 0xffe // the bits above it are the flags, and the stage in a conflict
		length := int(binary.BigEndian.Uint16(rest[entryHeader-2:]))
		size := (entryHeader + length + 8) &^ 7
		if length > longestPath || size > len(rest) || string(rest[entryHeader:entryHeader+length]) == ".gitmodules" {
			return false
		}
		rest = rest[size:]
	}
	// Other extensions, such as that of a split index, can bring entries of their own.
	for len(rest) >= extensionStart && slices.Contains([]string{"TREE", "REUC", "UNTR"}, string(rest[:4])) {
		size := extensionStart + uint64(binary.BigEndian.Uint32(rest[4:]))
		if size > uint64(len(rest)) {
			return false
		}
		rest = rest[size:]
	}
	return len(rest) == 0
}
