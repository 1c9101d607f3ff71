package disk

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"flow/internal/seam"
)

var errFull = errors.New("the disk is full")

// failing carries out the first step of a kind, and then reports it as failed.
func failing(kind seam.Operation) Disk {
	failed := false
	return func(op seam.Operation, _ string, do func() error) error {
		err := do()
		if op == kind && !failed {
			failed = true
			return errFull
		}
		return err
	}
}

func TestAFailedWriteLeavesTheFileAsItWas(t *testing.T) {
	for name, write := range map[string]func(Disk, string) error{
		"Append":  func(d Disk, path string) error { return d.Append(path, int64(len("old")), []byte("new")) },
		"Replace": func(d Disk, path string) error { return d.Replace(path, []byte("new")) },
	} {
		for _, step := range []seam.Operation{seam.Write, seam.Sync} {
			path := filepath.Join(t.TempDir(), "missing", "file")
			if err := Disk(seam.Direct).Put(path, []byte("old")); err != nil {
				t.Fatal(err)
			}
			err := write(failing(step), path)
			content, _ := os.ReadFile(path)
			files, _ := os.ReadDir(filepath.Dir(path))
			if !errors.Is(err, errFull) || string(content) != "old" || len(files) != 1 {
				t.Errorf("%s with a failed %s: %v, leaving %q and %v", name, step, err, content, files)
			}
		}
	}
}

func TestExtendMakesWhatIsMissingAndUnsyncedNeverSyncs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "file")
	unsynced := failing(seam.Sync).Unsynced()
	err := errors.Join(unsynced.Extend(path, []byte("a")), unsynced.Extend(path, []byte("b")))
	if content, _ := os.ReadFile(path); err != nil || string(content) != "ab" {
		t.Errorf("got %q, %v", content, err)
	}
}
