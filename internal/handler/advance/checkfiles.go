package advance

import (
	"context"
	"os"
	"path/filepath"

	"flow/contract"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
)

// startWithCheckFiles starts the work, and copies the files under checks/ into the worktree so that they land with it.
func startWithCheckFiles(ctx context.Context, t *task.Session) error {
	hasWork := t.Record.Developed
	if err := start(ctx, t); err != nil {
		return err
	}
	frozen, err := terms.FrozenOrSendBack(ctx, t)
	if err != nil {
		return err
	}
	files := frozen.Files.Open
	if len(files) == 0 {
		return nil
	}
	if hasWork {
		if err := keepAuthorsVersions(t, files); err != nil {
			return err
		}
	}
	if err := terms.WriteCheckFiles(t.Record.Worktree, files); err != nil {
		return err
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	t.Remarkf("The worktree has a copy of %s: %s", text.Count(len(files), "check file"), text.List(paths))
	return nil
}

// keepAuthorsVersions saves what the check files are about to replace in a worktree that has been worked in.
func keepAuthorsVersions(t *task.Session, files []contract.File) error {
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(t.Record.Worktree, filepath.FromSlash(file.Path)))
		if err != nil { // there is none, or the copying will fail too
			continue
		}
		if file.Matches(content) {
			continue
		}
		kept, err := t.KeepCopy("overwritten", file.Path, content)
		if err != nil {
			return err
		}
		t.Remarkf("The worktree's earlier %s is kept as %s", file.Path, kept)
	}
	return nil
}
