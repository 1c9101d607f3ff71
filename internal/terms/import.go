package terms

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// ImportSpec makes a spec file, or a feature's folder, the task's spec. It keeps a copy of whatever it replaces.
func ImportSpec(ctx context.Context, s *task.Store, id ledger.TaskID, source string) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := mayRewrite(ctx, t, sm.SpecImported); err != nil {
			return err
		}
		bundle, err := readBundle(t.Project.World.Dir, source)
		if err != nil {
			return err
		}
		if err := refuseSecrets(t.Redactor(), contract.File{Path: source, Content: bundle.Spec}); err != nil {
			return err
		}
		spec, err := contract.ParseSpec(bundle.Spec)
		if err != nil {
			return problem.BadInput.InFile(source, err).
				WithHint("Nothing was imported. flow reads its own format and those of OpenSpec, Spec Kit and Kiro, a table of requirements, and a list of acceptance criteria.")
		}
		saved, err := saveBundle(t, bundle)
		if err != nil {
			return err
		}
		Warn(t.Project.World.Warn).of(t.Record.Path(ledger.SpecFile), slices.Concat(spec.Warnings, spec.Unsettled))
		t.Remarkf("List them in the contract with: flow contract draft %s", id)
		count := text.Count(len(spec.Requirements), "requirement")
		summary := fmt.Sprintf("%s in the %s format, from %s", count, spec.Format, source)
		return t.Append(ctx, t.Decision(summary, ledger.SpecImported{Files: saved}))
	})
}

// readBundle reads the file or folder that a user named, from dir.
func readBundle(dir, source string) (*contract.Bundle, error) {
	full := source
	if !filepath.IsAbs(full) {
		full = filepath.Join(dir, source)
	}
	folder, name := filepath.Split(filepath.Clean(full))
	bundle, err := contract.Import(os.DirFS(folder), name)
	if errors.Is(err, fs.ErrNotExist) || source == "" {
		return nil, problem.BadInput.Errorf("there is no file or folder %q", source).
			WithHint("Name a spec file, or a feature's folder.")
	}
	if err != nil {
		return nil, problem.BadInput.InFile(source, err).WithHint("Nothing was imported.")
	}
	return bundle, nil
}

// saveBundle writes the files that a bundle has, and returns their names.
func saveBundle(t *task.Session, bundle *contract.Bundle) ([]string, error) {
	files := []struct {
		name    string
		content []byte
	}{{ledger.SpecFile, bundle.Spec}, {ledger.DesignFile, bundle.Design}, {ledger.PlanFile, bundle.Tasks}}

	var saved []string
	for _, file := range files {
		if file.content == nil {
			continue
		}
		if err := replace(t, file.name, file.content); err != nil {
			return nil, err
		}
		saved = append(saved, file.name)
	}
	return saved, nil
}
