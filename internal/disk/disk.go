// Package disk changes files so that a crash or a loss of power leaves each of them whole.
package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"flow/internal/seam"
)

// TemporaryPrefix marks what is still being written. No task id starts with it.
const TemporaryPrefix = ".tmp-"

// Disk carries out each step that changes a file. It is the seam through which
// tests watch the order of the steps, and make them fail.
type Disk seam.Disk

// Unsynced is for a file that tells when it is damaged, and is then rebuilt.
func (d Disk) Unsynced() Disk {
	return func(op seam.Operation, path string, do func() error) error {
		if op == seam.Sync {
			return nil
		}
		return d(op, path, do)
	}
}

// Append adds lines to a file of the given size in one write, and syncs. On
// failure it takes back whatever part arrived.
func (d Disk) Append(path string, size int64, lines []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err := d.fill(file, lines); err != nil {
		return errors.Join(err, d.Truncate(path, size))
	}
	return nil
}

// Replace gives path new content. A reader sees all of the old or all of the new.
func (d Disk) Replace(path string, content []byte) error {
	temporary := filepath.Join(filepath.Dir(path), TemporaryPrefix+rand.Text()[:8]+"-"+filepath.Base(path))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	err = d.fill(file, content)
	if err == nil {
		err = d.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // gone already if only the folder's sync failed
	}
	return err
}

// Create writes a new file in place, and so is only for a folder that no reader knows of yet.
func (d Disk) Create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err := d.fill(file, content); err != nil {
		return err
	}
	return d.syncDir(filepath.Dir(path))
}

// Put is Replace for a file whose folder may be missing.
func (d Disk) Put(path string, content []byte) error {
	if err := d.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return d.Replace(path, content)
}

// Extend adds to the end of a file that may be missing, as may its folder. Unlike Append, it takes nothing back.
func (d Disk) Extend(path string, content []byte) error {
	if err := d.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return d.fill(file, content)
}

// fill writes, syncs and closes.
func (d Disk) fill(file *os.File, content []byte) error {
	err := d(seam.Write, file.Name(), func() error {
		_, err := file.Write(content)
		return err
	})
	if err == nil {
		err = d.sync(file)
	}
	return errors.Join(err, file.Close())
}

// Truncate cuts a file to a size, and syncs.
func (d Disk) Truncate(path string, size int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	err = d(seam.Truncate, path, func() error { return file.Truncate(size) })
	if err == nil {
		err = d.sync(file)
	}
	return errors.Join(err, file.Close())
}

// Rename moves a file or folder, and syncs the folder that it is then in.
func (d Disk) Rename(from, to string) error {
	if err := d(seam.Rename, to, func() error { return os.Rename(from, to) }); err != nil {
		return err
	}
	return d.syncDir(filepath.Dir(to))
}

// MakeDir creates a folder and its missing parents, each durably.
func (d Disk) MakeDir(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := d.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	err := d(seam.MakeDir, path, func() error { return os.Mkdir(path, 0o777) })
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return d.syncDir(filepath.Dir(path))
}

func (d Disk) syncDir(path string) error {
	if runtime.GOOS == "windows" { // which cannot sync a folder
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(d.sync(dir), dir.Close())
}

// sync tolerates a file system that has no fsync.
func (d Disk) sync(file *os.File) error {
	err := d(seam.Sync, file.Name(), file.Sync)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}
