package git

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// Folder is the content of files by their slash-separated paths.
type Folder map[string][]byte

// FolderCommit is a commit that holds exactly the given files, for one of flow's own refs.
type FolderCommit struct {
	Ref     Ref
	Folder  Folder
	Message string
	When    time.Time
}

// CommitFolders adds each commit to its ref. It touches no branch, index or checkout, and applies no filter to the content.
func (r *Repo) CommitFolders(ctx context.Context, commits ...FolderCommit) (err error) {
	if len(commits) == 1 && r.sha1 { // go-git writes no other object format, and git writes many objects sooner
		err = r.writeFolder(ctx, commits[0])
	} else {
		err = r.importFolders(ctx, commits)
	}
	if err != nil {
		return fmt.Errorf("trace in git: %w", err)
	}
	return nil
}

func (r *Repo) writeFolder(ctx context.Context, next FolderCommit) error {
	r.breakAbandonedLock(next.Ref)
	parent, err := r.tipOf(ctx, next.Ref)
	if err != nil {
		return err
	}
	store := objectStore{dir: r.CommonDir, storage: filesystem.NewStorage(osfs.New(r.CommonDir), cache.NewObjectLRUDefault())}
	tree, err := store.tree(next.Folder)
	if err != nil {
		return err
	}
	signature := object.Signature{Name: ownName, Email: ownEmail, When: next.When}
	commit := object.Commit{Author: signature, Committer: signature, Message: next.Message, TreeHash: tree}
	if parent != "" {
		commit.ParentHashes = []plumbing.Hash{plumbing.NewHash(string(parent))}
	}
	hash, err := store.encode(commit.Encode)
	if err != nil {
		return err
	}
	return r.MoveRef(ctx, next.Ref, parent, Hash(hash.String()))
}

func (r *Repo) importFolders(ctx context.Context, commits []FolderCommit) error {
	var stream strings.Builder
	var refs []Ref
	for _, next := range commits {
		refs = append(refs, next.Ref)
	}
	existing, err := r.refs(ctx, refs...)
	if err != nil {
		return err
	}
	for _, next := range commits {
		r.breakAbandonedLock(next.Ref)
		fmt.Fprintf(&stream, "commit %s\ncommitter %s <%s> %d +0000\n", next.Ref, ownName, ownEmail, next.When.Unix())
		fmt.Fprintf(&stream, "data %d\n%s\n", len(next.Message), next.Message)
		if parent := existing[next.Ref].hash; parent != "" {
			fmt.Fprintf(&stream, "from %s\ndeleteall\n", parent)
		}
		for _, path := range slices.Sorted(maps.Keys(next.Folder)) {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", quotePath(path), len(next.Folder[path]), next.Folder[path])
		}
	}
	// Without its last word git would commit a stream that a kill had cut short.
	stream.WriteString("done\n")
	// The files are small. Setting zlib up for each, and glibc giving that memory back each time, would be most of the cost.
	importer := r.with(map[string]string{"MALLOC_TOP_PAD_": "4194304"})
	_, err = importer.feed(ctx, stream.String(), "-c", "pack.compression=0", "fast-import", "--quiet", "--done", "--depth=0")
	return err
}

// quotePath writes a path in the C notation that git reads.
func quotePath(path string) string {
	var quoted strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}

type objectStore struct {
	dir     string
	storage *filesystem.Storage
}

func (s objectStore) tree(folder Folder) (plumbing.Hash, error) {
	var tree object.Tree
	subfolders := map[string]Folder{}
	for path, content := range folder {
		if name, rest, nested := strings.Cut(path, "/"); nested {
			if subfolders[name] == nil {
				subfolders[name] = Folder{}
			}
			subfolders[name][rest] = content
			continue
		}
		hash, err := s.put(plumbing.BlobObject, content)
		if err != nil {
			return hash, err
		}
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: path, Mode: filemode.Regular, Hash: hash})
	}
	for name, subfolder := range subfolders {
		hash, err := s.tree(subfolder)
		if err != nil {
			return hash, err
		}
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: filemode.Dir, Hash: hash})
	}
	slices.SortFunc(tree.Entries, func(a, b object.TreeEntry) int { return strings.Compare(sortName(a), sortName(b)) })
	return s.encode(tree.Encode)
}

// sortName follows git, which orders a folder as if its name ended in a slash.
func sortName(entry object.TreeEntry) string {
	if entry.Mode == filemode.Dir {
		return entry.Name + "/"
	}
	return entry.Name
}

func (s objectStore) encode(into func(plumbing.EncodedObject) error) (plumbing.Hash, error) {
	var encoded plumbing.MemoryObject
	if err := into(&encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	reader, err := encoded.Reader()
	if err != nil {
		return plumbing.ZeroHash, err
	}
	content, err := io.ReadAll(reader)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return s.put(encoded.Type(), content)
}

// put looks for a loose copy only: asking go-git would load every pack's index,
// which costs more than writing a small object twice.
func (s objectStore) put(kind plumbing.ObjectType, content []byte) (plumbing.Hash, error) {
	name := hashOf(kind.String(), content)
	if exists(looseFile(s.dir, name)) {
		return plumbing.NewHash(string(name)), nil
	}
	var encoded plumbing.MemoryObject
	encoded.SetType(kind)
	if _, err := encoded.Write(content); err != nil {
		return plumbing.ZeroHash, err
	}
	return s.storage.SetEncodedObject(&encoded)
}
