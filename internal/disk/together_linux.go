package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"flow/internal/seam"
)

// syncMany syncs each file system that holds one of the paths, which takes one write to the disk's journal and not thousands.
func (d Disk) syncMany(paths []string) error {
	synced := map[uint64]bool{}
	for _, path := range paths {
		var stat unix.Stat_t
		if err := unix.Stat(path, &stat); err != nil {
			return &os.PathError{Op: "stat", Path: path, Err: err}
		}
		device := uint64(stat.Dev) //nolint:unconvert // it has 32 bits on some processors
		if synced[device] {
			continue
		}
		if err := d(seam.Sync, path, func() error { return syncFileSystem(path) }); err != nil {
			return err
		}
		synced[device] = true
	}
	return nil
}

func syncFileSystem(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(os.NewSyscallError("syncfs", unix.Syncfs(int(file.Fd()))), file.Close())
}
