package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"flow/internal/proc"
)

// Limits bounds what is read of a commit that someone else may have made.
type Limits struct {
	Entries   int   // files and subfolders
	FileSize  int64 // bytes of one file
	TotalSize int64 // bytes of all files
}

// ContentError is an object that is missing, too large, or no plain file at a plain path.
type ContentError struct {
	Cause   string
	Missing bool
}

func (e *ContentError) Error() string { return e.Cause }

func refuseContent(format string, args ...any) error {
	return &ContentError{Cause: fmt.Sprintf(format, args...)}
}

const (
	maxListing    = 16 << 20 // bytes of a commit or tree object
	maxPathLength = 1024
)

// Objects reads any number of objects through one git process. It is for one goroutine.
type Objects struct {
	requests, answers *os.File
	reader            *bufio.Reader
	wait              func() error
}

// OpenObjects starts the process, and Close ends it.
func (c Checkout) OpenObjects(ctx context.Context) (*Objects, error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	answers, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), requests.Close())
	}
	ended := make(chan error, 1)
	go func() {
		var stderr bytes.Buffer
		code, err := proc.Run(ctx, proc.Command{
			Args: []string{"git", "cat-file", "--batch"}, Dir: c.Dir, Env: c.env, Stdin: stdin, Stdout: stdout, Stderr: &stderr, Foreground: true,
		})
		if err == nil && code != 0 {
			err = &exitError{command: "cat-file", code: code, stderr: strings.TrimSpace(stderr.String())}
		}
		ended <- errors.Join(err, stdin.Close(), stdout.Close())
	}()
	wait := sync.OnceValue(func() error { return <-ended })
	return &Objects{requests: requests, answers: answers, reader: bufio.NewReaderSize(answers, 64<<10), wait: wait}, nil
}

// Close ends the process. Whatever went wrong with it was told by the read that met it.
func (o *Objects) Close() {
	_, _ = o.requests.Close(), o.answers.Close()
	_ = o.wait()
}

func (o *Objects) read(hash Hash, kind string, limit int64) ([]byte, error) {
	size, err := o.request(hash, kind, limit)
	if err != nil {
		return nil, err
	}
	content := make([]byte, size+1) // git adds a newline
	if _, err := io.ReadFull(o.reader, content); err != nil {
		return nil, o.broken(err)
	}
	return content[:size:size], nil
}

// copyBlob is Blob for a file that may be too large to hold.
func (o *Objects) copyBlob(to io.Writer, hash Hash) error {
	size, err := o.request(hash, "blob", math.MaxInt64)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(to, o.reader, size); err != nil {
		return o.broken(err)
	}
	if _, err := o.reader.Discard(1); err != nil {
		return o.broken(err)
	}
	return nil
}

// request asks for an object and returns its size. Unless there is an error, the content is next to be read.
func (o *Objects) request(hash Hash, kind string, limit int64) (int64, error) {
	if _, err := hex.DecodeString(string(hash)); err != nil || hash == "" {
		return 0, refuseContent("%q is no object id", hash)
	}
	if _, err := fmt.Fprintln(o.requests, hash); err != nil {
		return 0, o.broken(err)
	}
	header, err := o.reader.ReadString('\n')
	if err != nil {
		return 0, o.broken(err)
	}
	fields := strings.Fields(header) // id, kind, size
	if len(fields) != 3 {
		return 0, &ContentError{Cause: fmt.Sprintf("git lacks the %s %s", kind, hash.Short()), Missing: true}
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return 0, o.broken(err)
	}
	if fields[1] != kind || size > limit {
		if _, err := io.CopyN(io.Discard, o.reader, size+1); err != nil {
			return 0, o.broken(err)
		}
		if fields[1] != kind {
			return 0, refuseContent("%s is a %s where a %s should be", hash.Short(), fields[1], kind)
		}
		return 0, refuseContent("%d bytes are over the size limit", size)
	}
	return size, nil
}

func (o *Objects) broken(err error) error {
	o.Close()
	return fmt.Errorf("read from git: %w", cmp.Or(o.wait(), err))
}

// Blob returns a file's content, unless it is longer than limit.
func (o *Objects) Blob(hash Hash, limit int64) ([]byte, error) { return o.read(hash, "blob", limit) }

// Commit returns a commit's tree and parents.
func (o *Objects) Commit(hash Hash) (tree Hash, parents []Hash, err error) {
	content, err := o.read(hash, "commit", maxListing)
	header, _, _ := strings.Cut(string(content), "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			tree = cmp.Or(tree, Hash(value))
		case "parent":
			parents = append(parents, Hash(value))
		}
	}
	return tree, parents, err
}

// Blobs returns the files of a tree by path, going only into the subfolders that enter accepts.
func (o *Objects) Blobs(tree Hash, maxEntries int, enter func(folder string) bool) (map[string]Hash, error) {
	blobs, seen := map[string]Hash{}, map[string]bool{}
	for queue := []Entry{{Hash: tree}}; len(queue) > 0; queue = queue[1:] {
		entries, err := o.entries(queue[0].Hash)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := entry.Path
			entry.Path = path.Join(queue[0].Path, name)
			switch {
			case !isPlainName(name) || len(entry.Path) > maxPathLength:
				return nil, refuseContent("%.80q is no plain name inside the folder", name)
			case seen[entry.Path]:
				return nil, refuseContent("%q is there twice", entry.Path)
			case len(seen) >= maxEntries:
				return nil, refuseContent("it holds more than %d files and folders", maxEntries)
			case entry.Mode == "100644" || entry.Mode == "100755":
				blobs[entry.Path] = entry.Hash
			case entry.Mode != subtree:
				return nil, refuseContent("%q is a symbolic link or a submodule", entry.Path)
			case enter(entry.Path):
				queue = append(queue, entry)
			}
			seen[entry.Path] = true
		}
	}
	return blobs, nil
}

func isPlainName(name string) bool {
	return filepath.IsLocal(name) && filepath.Base(name) == name && name != "." && !strings.EqualFold(name, ".git")
}

func (o *Objects) entries(tree Hash) ([]Entry, error) {
	content, err := o.read(tree, "tree", maxListing)
	if err != nil {
		return nil, err
	}
	return parseTree(tree, content)
}

func parseTree(tree Hash, content []byte) ([]Entry, error) {
	var entries []Entry
	for hashSize := len(tree) / 2; len(content) > 0; {
		header, rest, _ := bytes.Cut(content, []byte{0})
		mode, name, named := strings.Cut(string(header), " ")
		if !named || len(rest) < hashSize {
			return nil, refuseContent("the tree %s is malformed", tree.Short())
		}
		entries = append(entries, Entry{Path: name, Mode: Mode(mode), Hash: Hash(hex.EncodeToString(rest[:hashSize]))})
		content = rest[hashSize:]
	}
	return entries, nil
}

// Folder returns the files of a commit. What it refuses is a *ContentError, after which it can read on.
func (o *Objects) Folder(commit Hash, limits Limits) (Folder, error) {
	tree, _, err := o.Commit(commit)
	if err != nil {
		return nil, err
	}
	blobs, err := o.Blobs(tree, limits.Entries, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	folder, room := Folder{}, limits.TotalSize
	for name, blob := range blobs {
		if folder[name], err = o.Blob(blob, min(limits.FileSize, room)); err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
		room -= int64(len(folder[name]))
	}
	return folder, nil
}
