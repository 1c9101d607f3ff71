//go:build unix

package git

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

func momentOf(probe, dir string) Moment {
	var fresh, top unix.Stat_t
	if unix.Stat(probe, &fresh) != nil || unix.Stat(dir, &top) != nil {
		return Moment{}
	}
	return Moment{device: deviceOf(&fresh), folder: top.Ino, clock: fresh.Ctim.Nano()}
}

func deviceOf(file *unix.Stat_t) uint64 {
	return uint64(file.Dev) //nolint:unconvert // its type varies by system
}

// follows is false within the moment's own tick, and on a file system with another clock.
func (m Moment) follows(file *unix.Stat_t) bool {
	return deviceOf(file) == m.device && max(file.Ctim.Nano(), file.Mtim.Nano()) < m.clock
}

// changedSince reports whether a path was changed in the moment's tick or later. It is false for one that is missing.
// The user's own files may be on another file system, whose clock is taken to agree.
func changedSince(moment Moment, path string) bool {
	var file unix.Stat_t
	return unix.Stat(path, &file) == nil && file.Ctim.Nano() >= moment.clock
}

var errTouched = errors.New("may have changed")

// surveyor walks a checkout's folders, several at once.
type surveyor struct {
	top     string
	ignored map[string]bool
	moment  Moment
	walkers errgroup.Group
	sum     atomic.Uint64
}

// survey takes the fingerprint of a checkout's files, provided that all are older than the moment.
func survey(dir string, ignored map[string]bool, moment Moment) (fingerprint, error) {
	var top unix.Stat_t
	if unix.Stat(dir, &top) != nil || top.Ino != moment.folder || !moment.follows(&top) {
		return 0, errTouched
	}
	s := &surveyor{top: dir, ignored: ignored, moment: moment}
	s.sum.Add(stampOf(&top))
	s.walkers.SetLimit(runtime.GOMAXPROCS(0) + 1)
	s.walkers.Go(func() error { return s.walk(dir) })
	err := s.walkers.Wait()
	return fingerprint(s.sum.Load()), err
}

// stampOf catches what the moment cannot: a write after the clock was set back.
func stampOf(file *unix.Stat_t) uint64 {
	var facts [32]byte
	for i, fact := range [...]uint64{file.Ino, uint64(file.Size), uint64(file.Ctim.Nano()), uint64(file.Mtim.Nano())} {
		binary.LittleEndian.PutUint64(facts[8*i:], fact)
	}
	stamp := fnv.New64a()
	_, _ = stamp.Write(facts[:])
	return stamp.Sum64()
}

// walk need not know what was in a folder: losing or gaining a name changes the folder's own time.
func (s *surveyor) walk(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	names, err := folder.Readdirnames(0)
	if err != nil {
		return err
	}
	var file unix.Stat_t
	descriptor := int(folder.Fd())
	for _, name := range names {
		if name == ".git" && dir != s.top { // a submodule's commit is kept elsewhere
			return errTouched
		}
		if err := unix.Fstatat(descriptor, name, &file, unix.AT_SYMLINK_NOFOLLOW); err != nil {
			return err
		}
		below := ""
		if file.Mode&unix.S_IFMT == unix.S_IFDIR {
			below = filepath.Join(dir, name)
		}
		if s.ignored[below] {
			continue
		}
		if !s.moment.follows(&file) {
			return errTouched
		}
		s.sum.Add(stampOf(&file))
		if below != "" && !s.walkers.TryGo(func() error { return s.walk(below) }) {
			if err := s.walk(below); err != nil {
				return err
			}
		}
	}
	return nil
}
