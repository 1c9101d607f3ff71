package git

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// ownRefs is the folder of the refs that only flow writes.
const ownRefs = "refs/flow/"

// isPlainRef reports whether a name is surely that of a ref which all checkouts share, and no expression.
func isPlainRef(ref Ref) bool {
	name := string(ref)
	isShared := slices.ContainsFunc([]string{"refs/heads/", "refs/remotes/", ownRefs}, func(folder string) bool { return strings.HasPrefix(name, folder) })
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`~^:?*[\@`, r) }
	hasPart := func(part string) bool { return strings.Contains(name+"/", part) }
	return isShared && !strings.ContainsFunc(name, isOdd) && !slices.ContainsFunc([]string{"..", "//", "/.", "./", ".lock/"}, hasPart)
}

// follow goes through symbolic refs. It returns the last name, and what that points at, or "" if it does not exist.
func (d direct) follow(ref Ref) (name Ref, hash Hash, sure bool) {
	const deepest = 5 // as in git
	for range deepest {
		value, sure := d.valueOf(ref)
		target, isSymbolic := strings.CutPrefix(value, "ref: ")
		if !isSymbolic {
			return ref, Hash(value), sure && (value == "" || Hash(value).isSHA1())
		}
		ref = Ref(target)
	}
	return "", "", false
}

// valueOf reads a ref's own file first, since git packs a ref before it removes that.
func (d direct) valueOf(ref Ref) (value string, sure bool) {
	isPrivate := ref == Head || ref == mergeHead
	if d.common == "" || !isPrivate && !isPlainRef(ref) {
		return "", false
	}
	file := filepath.Join(d.common, string(ref))
	if isPrivate {
		file = filepath.Join(d.private, string(ref))
	}
	switch info, err := os.Lstat(file); {
	case err == nil && info.Mode().IsRegular():
		content, err := os.ReadFile(file)
		value = strings.TrimSuffix(string(content), "\n")
		return value, err == nil && value != ""
	case err == nil && info.IsDir(), errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		if isPrivate {
			return "", ref == mergeHead
		}
		packed, sure := d.packedRefs()
		before, _, found := bytes.Cut(packed, []byte(" "+ref+"\n"))
		if !found {
			return "", sure
		}
		return string(before[bytes.LastIndexByte(before, '\n')+1:]), sure
	}
	return "", false
}

func (d direct) packedRefs() (_ []byte, sure bool) {
	packed, err := os.ReadFile(filepath.Join(d.common, "packed-refs"))
	return packed, errors.Is(err, fs.ErrNotExist) || bytes.HasSuffix(packed, []byte("\n"))
}

// namesUnder returns the last parts of the refs in a folder.
func (d direct) namesUnder(folder Ref) (names []string, sure bool) {
	if d.common == "" {
		return nil, false
	}
	if loose, err := os.Open(filepath.Join(d.common, string(folder))); err == nil {
		defer func() { _ = loose.Close() }()
		if names, err = loose.Readdirnames(0); err != nil {
			return nil, false
		}
	}
	packed, sure := d.packedRefs()
	for line := range strings.Lines(string(packed)) {
		if _, name, found := strings.Cut(strings.TrimSpace(line), " "+string(folder)); found {
			names = append(names, name)
		}
	}
	return names, sure
}

// moveRef points one of flow's own refs at an unpacked object, provided that it still points at from.
// It takes the lock that git would. If it reports false, nothing has changed, and git can tell why not.
func (d direct) moveRef(ref Ref, from, to Hash) (done bool) {
	if d.common == "" || !strings.HasPrefix(string(ref), ownRefs) || !isPlainRef(ref) {
		return false
	}
	if kind, _ := d.object(to, maxListing); kind == "" || from == "" && d.clashes(ref) {
		return false
	}
	file := filepath.Join(d.common, string(ref))
	lock, err := os.OpenFile(file+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return false
	}
	_, err = lock.WriteString(string(to) + "\n")
	err = errors.Join(err, lock.Close())
	if value, sure := d.valueOf(ref); err == nil && sure && value == string(from) && os.Rename(lock.Name(), file) == nil {
		return true
	}
	_ = os.Remove(lock.Name()) // if it stays, git names it
	return false
}

// clashes reports whether a packed ref has a new ref's name for a folder, or the other way round.
// Between refs that are files, the file system sees to that.
func (d direct) clashes(ref Ref) bool {
	packed, _ := d.packedRefs()
	isPacked := func(name string) bool { return bytes.Contains(packed, []byte(" "+name+"\n")) }
	return bytes.Contains(packed, []byte(" "+ref+"/")) || slices.ContainsFunc(lineage(string(ref)), isPacked)
}
