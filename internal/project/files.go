package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"flow/internal/git"
	"flow/ledger"
)

const ignoreRules = `# The ledger is traced under refs/flow/, and never lives on a branch.
/*
!/.gitignore
!/allowed_signers
!/config.yaml
!/prompts/
`

// IgnoreLedger keeps the ledger out of git's status, unless .flow has ignore rules already.
func IgnoreLedger(main *git.Repo) error {
	return CreateFile(filepath.Join(main.Dir, ledger.DirName, ".gitignore"), []byte(ignoreRules))
}

// IgnoreFolder makes a folder that git ignores whole.
func IgnoreFolder(dir string) error {
	return CreateFile(filepath.Join(dir, ".gitignore"), []byte("*\n"))
}

// CreateFile writes a new file, with its folders. It leaves a file that exists as it is.
func CreateFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("create a folder: %w", err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("create a file: %w", err)
	}
	_, writeErr := file.Write(content)
	if err := errors.Join(writeErr, file.Close()); err != nil {
		_ = os.Remove(path) // or half a file would pass for the user's own
		return fmt.Errorf("create a file: %w", err)
	}
	return nil
}
