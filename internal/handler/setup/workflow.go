package setup

import (
	"bytes"
	"context"
	_ "embed" // for the workflow
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/text"
)

const gitHubWorkflowFile = ".github/workflows/flow.yml"

//go:embed github.yml
var gitHubWorkflow []byte

// Workflow is the file that runs flow ci on a forge.
type Workflow struct {
	File    string `json:"file"`
	Created bool   `json:"created"`
	Edited  bool   `json:"edited"` // it was there already, and is not as flow would write it
}

// InitWithCI is Init that also writes the pull-request check for a forge, unless that is empty.
func InitWithCI(ctx context.Context, world project.World, base, forge string) (*Result, error) {
	if forge != "" && forge != "github" {
		return nil, problem.BadInput.Errorf("--ci %q is not known: give github", forge).
			WithHint("On any other service, have the job for pull requests run: flow ci")
	}
	result, err := Init(ctx, world, base)
	if err != nil || forge == "" {
		return result, err
	}
	_, main, err := project.Locate(ctx, world)
	if err != nil {
		return nil, err
	}
	result.Workflow, err = writeWorkflow(main.Dir)
	return result, err
}

// writeWorkflow gives a checkout the workflow for GitHub, unless it has a file of that name.
func writeWorkflow(dir string) (*Workflow, error) {
	workflow := &Workflow{File: filepath.Join(dir, filepath.FromSlash(gitHubWorkflowFile))}
	existing, err := text.ReadDocument(workflow.File)
	if errors.Is(err, fs.ErrNotExist) {
		workflow.Created = true
		return workflow, project.CreateFile(workflow.File, gitHubWorkflow)
	}
	if err != nil {
		return nil, fmt.Errorf("read the workflow: %w", err)
	}
	workflow.Edited = !bytes.Equal(text.Normalize(existing), text.Normalize(gitHubWorkflow))
	return workflow, nil
}
