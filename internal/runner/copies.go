package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"flow/contract"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
)

// writableIn lists the files of its task that an agent may write in each step.
var writableIn = map[ledger.AgentStep][]string{
	ledger.WriteSpec:     {ledger.SpecFile, ledger.DesignFile, ledger.PlanFile},
	ledger.WriteContract: {ledger.ContractFile},
	ledger.Develop:       {ledger.PlanFile},
	ledger.Repair:        {ledger.PlanFile},
}

// variableOf names the copy of a file, for an agent that is a script.
var variableOf = map[string]string{ledger.SpecFile: "FLOW_SPEC", ledger.ContractFile: "FLOW_CONTRACT", ledger.PlanFile: "FLOW_PLAN"}

// handedOutFolder, among the agent's copies, holds them as they were before it started.
const handedOutFolder = ".handed-out"

// copyPaths returns where a checkout has the agent's copy of a file, and a second copy that tells what the agent changed.
func copyPaths(checkout, name string) (writable, original string) {
	folder := filepath.Join(checkout, project.CopiesFolder)
	return filepath.Join(folder, path.Base(name)), filepath.Join(folder, handedOutFolder, path.Base(name)+".orig")
}

// hideCopies makes the folder for the copies, which git ignores. It has a .gitignore only where one of the project's
// brings it back from info/exclude, because some clients' tools refuse to read what a .gitignore hides.
func hideCopies(ctx context.Context, p *project.Project, checkout string) error {
	folder := filepath.Join(checkout, project.CopiesFolder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("make a folder for the agent's copies: %w", err)
	}
	if err := p.Main.Exclude("/" + project.CopiesFolder + "/"); err != nil {
		return fmt.Errorf("make git ignore the agent's copies: %w", err)
	}
	ignored, err := p.Main.At(checkout).Ignored(ctx, []string{project.CopiesFolder})
	if err != nil || len(ignored) > 0 {
		return err
	}
	return project.IgnoreFolder(folder)
}

// makeCopies puts a step's copies in a checkout, and returns the variables that name the step and them.
// A file that the task lacks gets no copy, but for the spec, which starts empty.
func makeCopies(owner *ledger.Task, checkout string, step ledger.AgentStep) (map[string]string, error) {
	variables := map[string]string{project.StepVariable: string(step), project.QuestionVariable: questionPath(checkout)}
	for _, name := range writableIn[step] {
		content, err := os.ReadFile(owner.Path(name))
		missing := errors.Is(err, fs.ErrNotExist)
		if err != nil && !missing {
			return nil, fmt.Errorf("copy a file for the agent: %w", err)
		}
		if missing && name != ledger.SpecFile {
			continue
		}
		if contract.IsTemplate(content) { // the brief has the form, and a script may append to its copy
			content = nil
		}
		writable, original := copyPaths(checkout, name)
		for _, file := range []string{original, writable} {
			if err := project.CreateFile(file, content); err != nil {
				return nil, err
			}
		}
		if variable := variableOf[name]; variable != "" {
			variables[variable] = writable
		}
	}
	if step == ledger.WriteContract {
		return variables, copyCheckFiles(owner, checkout, variables)
	}
	return variables, nil
}

// importCopies takes the copies that an agent changed into the task's folder, and removes them from the checkout.
// refusal says which check files it had to leave out, if any.
func importCopies(t *task.Session, checkout string, step ledger.AgentStep) (refusal, err error) {
	for _, name := range writableIn[step] {
		if err := importCopy(t, checkout, step, name); err != nil {
			return nil, err
		}
	}
	if step == ledger.WriteContract {
		refusal, err = importCheckFiles(t, checkout)
		if err != nil {
			return nil, err
		}
	}
	if err := os.RemoveAll(filepath.Join(checkout, project.CopiesFolder)); err != nil {
		return nil, fmt.Errorf("remove the agent's copies: %w", err)
	}
	return refusal, nil
}

func importCopy(t *task.Session, checkout string, step ledger.AgentStep, name string) error {
	writable, original := copyPaths(checkout, name)
	if !isRegularFile(writable) {
		return nil
	}
	content, err := os.ReadFile(writable)
	if err != nil {
		return fmt.Errorf("read the agent's copy: %w", err)
	}
	handedOut, _ := os.ReadFile(original) // none for a new file
	current, _ := os.ReadFile(t.Record.Path(name))
	onlyTicks := name == ledger.PlanFile && step != ledger.WriteSpec
	switch {
	case bytes.Equal(content, handedOut):
		return nil
	case onlyTicks && terms.CountCheckpoints(content).Total < terms.CountCheckpoints(handedOut).Total:
		t.Project.Warnf("%s: the agent's copy of tasks.md has lost checkpoints, and is not imported", t.ID)
		return nil
	case !bytes.Equal(current, handedOut) && !contract.IsTemplate(current): // somebody edited the task's own file meanwhile
		return t.ReplaceKeepingCopy(name, content)
	}
	_, err = t.Save(name, content)
	return err
}

// isRegularFile is false for a link, through which an agent could have any file imported.
func isRegularFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}
