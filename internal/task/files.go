package task

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"flow/ledger"
)

// NewFolder makes a numbered folder among the task's artifacts, and returns its path from the task's folder.
func (t *Session) NewFolder(occasion string) (string, error) {
	folder, err := t.store.Ledger.NewFolder(t.ID, occasion)
	if err != nil {
		return "", fmt.Errorf("make a folder for the %s: %w", occasion, err)
	}
	return folder, nil
}

// Save writes a file in the task's folder, less its secrets, and returns what an event needs to vouch for it.
func (t *Session) Save(name string, content []byte) (ledger.Evidence, error) {
	saved, err := t.store.Ledger.Save(t.ID, name, content)
	if err != nil {
		return ledger.Evidence{}, fmt.Errorf("save %s: %w", name, err)
	}
	return saved, nil
}

// SaveInNewFolder is Save for an artifact that is the only one of its occasion.
func (t *Session) SaveInNewFolder(occasion, name string, content []byte) (ledger.Evidence, error) {
	folder, err := t.NewFolder(occasion)
	if err != nil {
		return ledger.Evidence{}, err
	}
	return t.Save(path.Join(folder, name), content)
}

// KeepCopy saves somebody's file as it is, in a new folder, and returns the copy's full path.
func (t *Session) KeepCopy(occasion, name string, content []byte) (string, error) {
	folder, err := t.NewFolder(occasion)
	if err != nil {
		return "", err
	}
	kept := path.Join(folder, path.Base(name))
	if err := t.store.Ledger.Keep(t.ID, kept, content); err != nil {
		return "", fmt.Errorf("keep a copy of %s: %w", name, err)
	}
	return t.Record.Path(kept), nil
}

// ReplaceKeepingCopy writes a file in the task's folder. It first keeps a copy of different content that is there.
func (t *Session) ReplaceKeepingCopy(name string, content []byte) error {
	old, err := os.ReadFile(t.Record.Path(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read the earlier %s: %w", path.Base(name), err)
	}
	if err == nil && !bytes.Equal(old, content) {
		kept, err := t.KeepCopy("replaced", name, old)
		if err != nil {
			return err
		}
		t.Remarkf("The earlier %s is kept as %s", path.Base(name), kept)
	}
	_, err = t.Save(name, content)
	return err
}
