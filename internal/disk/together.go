package disk

import (
	"errors"
	"maps"
	"os"
	"slices"

	"flow/internal/seam"
)

// fewSyncs is the most that are worth making one by one.
const fewSyncs = 64

// Together makes all that write does durable at its end, and none of it before: it is for many new files that
// nothing points at yet. The files must keep their names until then.
func (d Disk) Together(write func(Disk) error) error {
	unsynced := map[string]bool{}
	err := write(func(op seam.Operation, path string, do func() error) error {
		if op == seam.Sync {
			unsynced[path] = true
			return nil
		}
		return d(op, path, do)
	})
	if err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(unsynced))
	if len(paths) <= fewSyncs {
		return d.syncEach(paths)
	}
	return d.syncMany(paths)
}

func (d Disk) syncEach(paths []string) error {
	for _, path := range paths {
		if err := d.syncPath(path); err != nil {
			return err
		}
	}
	return nil
}

func (d Disk) syncPath(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return d.syncDir(path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(d.sync(file), file.Close())
}
