package runner

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
)

// checkFolderVariables names the copy of each folder of check files, for an agent that is a script.
var checkFolderVariables = map[string]string{ledger.ChecksFolder: "FLOW_CHECKS", ledger.HeldFolder: "FLOW_HELD"}

// copyCheckFiles gives the agent of the contract step checks/ and held/ to write in, and adds their variables.
func copyCheckFiles(owner *ledger.Task, checkout string, variables map[string]string) error {
	copies := filepath.Join(checkout, project.CopiesFolder)
	files, _ := terms.ReadCheckFiles(owner.Dir) // the judging of the contract tells of any that is left out
	for _, dir := range []string{copies, filepath.Join(copies, handedOutFolder)} {
		for folder := range checkFolderVariables {
			if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
				return fmt.Errorf("make a folder for the check files: %w", err)
			}
		}
		if err := terms.WriteCheckFiles(dir, terms.InFolders(files)); err != nil {
			return err
		}
	}
	for folder, variable := range checkFolderVariables {
		variables[variable] = filepath.Join(copies, folder)
	}
	return nil
}

// importCheckFiles does to the task's check files what the agent did to its copies.
// It leaves out those that may be no check file, and returns why as refusal.
func importCheckFiles(t *task.Session, checkout string) (refusal, err error) {
	copies := filepath.Join(checkout, project.CopiesFolder)
	written, refusal := terms.ReadCheckFiles(copies)
	if refusal != nil && problem.Explain(refusal).Kind != problem.BadInput {
		return nil, refusal
	}
	handedOut, err := terms.ReadCheckFiles(filepath.Join(copies, handedOutFolder))
	if err != nil {
		return nil, err
	}
	before, after := byPath(handedOut), byPath(written)
	for name, original := range before {
		if _, kept := after[name]; !kept && isUntouched(t.Task(), original) {
			if err := os.Remove(t.Record.Path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("remove a check file: %w", err)
			}
		}
	}
	for _, file := range terms.InFolders(written) {
		original, wasHandedOut := before[file.Path]
		if wasHandedOut && bytes.Equal(file.Content, original.Content) {
			continue
		}
		if !wasHandedOut || !isUntouched(t.Task(), original) { // somebody may have written the task's own meanwhile
			if err := t.ReplaceKeepingCopy(file.Path, file.Content); err != nil {
				return nil, err
			}
		}
		if err := terms.WriteCheckFiles(t.Record.Dir, []contract.File{file}); err != nil {
			return nil, err
		}
	}
	return refusal, nil
}

func byPath(files contract.Files) map[string]contract.File {
	index := map[string]contract.File{}
	for _, file := range terms.InFolders(files) {
		index[file.Path] = file
	}
	return index
}

// isUntouched reports whether the task still has a file as it was handed out.
func isUntouched(owner *ledger.Task, original contract.File) bool {
	current, err := os.ReadFile(owner.Path(original.Path))
	return err == nil && bytes.Equal(current, original.Content)
}
