package terms

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"flow/contract"
	"flow/internal/disk"
	"flow/internal/project"
	"flow/internal/seam"
	"flow/internal/text"
	"flow/ledger"
)

// drafts is a task's terms as a command that records nothing last saw them. The trace
// has them only as of the last event, and `git clean -fdx` takes the task's folder.
type drafts struct {
	After string          `json:"after"` // the task's last event at that time
	Files []contract.File `json:"files"` // each with its path from the task's folder
}

func draftsPath(p *project.Project, id ledger.TaskID) string {
	return p.LocalPath("drafts", string(id)+".json")
}

// readDrafts takes the files as they are, valid or not.
func readDrafts(owner *ledger.Task) drafts {
	checkFiles, _ := ReadCheckFiles(owner.Dir) // it returns those that can be read
	found := drafts{After: owner.LastEvent, Files: InFolders(checkFiles)}
	for _, name := range []string{ledger.SpecFile, ledger.DesignFile, ledger.PlanFile, ledger.ContractFile} {
		if content, err := text.ReadDocument(owner.Path(name)); err == nil && len(content) <= text.MaxDocument {
			found.Files = append(found.Files, contract.File{Path: name, Content: content})
		}
	}
	return found
}

// keepDrafts copies a task's terms to the git directory, from where they are never pushed.
func keepDrafts(p *project.Project, owner *ledger.Task) error {
	if frozen, _ := FrozenContract(owner); frozen != nil { // the freeze has traced these very files
		return os.RemoveAll(draftsPath(p, owner.ID))
	}
	content, err := json.Marshal(readDrafts(owner))
	if err != nil {
		return err
	}
	return disk.Disk(seam.Direct).Put(draftsPath(p, owner.ID), content)
}

// RestoreDrafts is for a task whose folder has just come back from the trace. It brings back
// the later edits that CheckContract has seen, and returns how many files it wrote.
func RestoreDrafts(p *project.Project, owner *ledger.Task) (int, error) {
	content, err := os.ReadFile(draftsPath(p, owner.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	var kept drafts
	if err == nil {
		err = json.Unmarshal(content, &kept)
	}
	if err != nil {
		return 0, fmt.Errorf("read %s: %w", draftsPath(p, owner.ID), err)
	}
	if kept.After != owner.LastEvent { // a later event traced later files
		return 0, nil
	}
	traced := readDrafts(owner).Files
	for _, file := range traced {
		isKept := slices.ContainsFunc(kept.Files, func(other contract.File) bool { return other.Path == file.Path })
		if !isKept && ledger.IsCheckFile(file.Path) {
			if err := os.Remove(filepath.Join(owner.Dir, file.Path)); err != nil {
				return 0, fmt.Errorf("remove a check file that had been deleted: %w", err)
			}
		}
	}
	edited := slices.DeleteFunc(kept.Files, func(file contract.File) bool {
		return slices.ContainsFunc(traced, func(other contract.File) bool {
			return other.Path == file.Path && other.Executable == file.Executable && bytes.Equal(other.Content, file.Content)
		})
	})
	return len(edited), WriteCheckFiles(owner.Dir, edited)
}
