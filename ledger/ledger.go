package ledger

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"flow/internal/disk"
	"flow/internal/git"
	"flow/internal/lock"
	"flow/internal/redact"
	"flow/internal/seam"
	"flow/internal/signers"
	"flow/statemachine"
)

// DirName is the ledger's folder in the main checkout.
const DirName = ".flow"

// configFile is the project's config in that folder. The ledger only keeps a spare of it.
const configFile = "config.yaml"

// Ledger is the record of one repository. It is safe for use by several
// goroutines and several processes.
type Ledger struct {
	repo    *git.Repo
	dir     string
	locks   lock.Set
	options Options
	disk    disk.Disk
	taken   map[string]ExistsError // by id in lower case; set only in a Batch
	written *[]indexLine           // of the tasks that a Batch has written, which spares it reading them again

	redactor *redact.Redactor // all that is appended, saved or traced passes through it
}

// Options is the world outside a Ledger. Every field may be left out.
type Options struct {
	Prefixes []statemachine.Prefix // actor prefixes beyond the built-in ones
	Now      func() time.Time
	Entropy  io.Reader
	LockWait time.Duration        // how long to wait for another writer; 30 s by default
	Warn     func(message string) // hears of trouble that did not stop a write
	Disk     seam.Disk            // for flow's own tests; its type cannot be named outside

	// Redactor knows the secrets of a task's worktree, or of none for "". The default knows only the shapes of tokens.
	Redactor func(worktree string) *redact.Redactor

	// Signers returns those who may sign a person's decisions, or nil if these go unsigned. It is for flow's own packages.
	Signers func(context.Context) (*signers.List, error)

	// IsTemplate reports whether a spec is still as flow handed it out. Such a one is nobody's work:
	// it stays out of the trace, or it would take the place of a spec that is being written in another clone.
	IsTemplate func(spec []byte) bool
}

// Open returns the ledger of the repository around dir, which may be any of
// its worktrees or subfolders.
func Open(ctx context.Context, dir string, options Options) (*Ledger, error) {
	repo, err := git.Open(ctx, dir, os.Environ())
	if err != nil {
		return nil, err
	}
	repo, err = repo.Main(ctx)
	if err != nil {
		return nil, err
	}
	return In(repo, options), nil
}

// In is Open for flow's own packages, which have found the main checkout already.
func In(main *git.Repo, options Options) *Ledger {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Entropy == nil {
		options.Entropy = rand.Reader
	}
	if options.Disk == nil {
		options.Disk = seam.Direct
	}
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	if options.Redactor == nil {
		options.Redactor = func(string) *redact.Redactor { return redact.New(nil) }
	}
	return &Ledger{
		repo: main, dir: filepath.Join(main.Dir, DirName), options: options, redactor: options.Redactor(""),
		locks: lock.In(main.CommonDir, options.LockWait), disk: disk.Disk(options.Disk),
	}
}

// lockWrites takes the lock that every writer of the ledger holds.
func (l *Ledger) lockWrites(ctx context.Context) (release func(), err error) {
	return l.locks.Acquire(ctx, "ledger")
}

// IDs lists the tasks in the order of their ids.
func (l *Ledger) IDs() ([]TaskID, error) {
	entries, err := os.ReadDir(l.tasksDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list tasks: %w", err)
	}
	var ids []TaskID
	for _, entry := range entries {
		if id, err := ParseTaskID(entry.Name()); err == nil && entry.IsDir() {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func (l *Ledger) tasksDir() string { return filepath.Join(l.dir, "tasks") }

func (l *Ledger) path(id TaskID, name string) string {
	return filepath.Join(l.tasksDir(), string(id), filepath.FromSlash(name))
}
