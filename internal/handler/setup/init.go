// Package setup gets a repository ready for flow, and checks that it stays so: init, hooks and doctor.
package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/config"
	"flow/internal/detect"
	"flow/internal/git"
	"flow/internal/host"
	"flow/internal/project"
	"flow/internal/shell"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

// Result is what Init found and did.
type Result struct {
	Config  string                `json:"config"`
	Created bool                  `json:"created"`
	Base    string                `json:"base"`
	Kinds   []string              `json:"project_kinds,omitempty"`
	Gates   []project.GateCommand `json:"gates"`

	// These are empty unless the config was created.
	Setup     string   `json:"setup,omitempty"`
	Uncovered []string `json:"uncovered_tests,omitempty"` // the folders with tests that no gate runs
	Remarks   []string `json:"remarks,omitempty"`
	Compose   []string `json:"compose_files,omitempty"` // that each task will start
	Developer string   `json:"developer,omitempty"`
	Reviewer  string   `json:"reviewer,omitempty"`

	Workflow *Workflow `json:"workflow,omitempty"` // nil unless one was asked for
}

// Init sets flow up in a repository. It leaves alone every file of the user's that exists.
// An empty base is found from the repository.
func Init(ctx context.Context, world project.World, base string) (*Result, error) {
	_, main, err := project.Locate(ctx, world)
	if err != nil {
		return nil, err
	}
	result := &Result{Config: project.ConfigPath(main)}
	settings, err := project.ReadConfig(main)
	if errors.Is(err, fs.ErrNotExist) {
		result.Created = true
		if err := result.proposeConfig(ctx, world, main, git.Branch(base)); err != nil {
			return nil, err
		}
		settings, err = project.ReadConfig(main)
	}
	if err != nil {
		return nil, err
	}
	if base != "" && base != settings.Base {
		world.Warn(result.Config + " exists, so --base was not applied; edit the file to change it")
	}
	if result.Created {
		warnOfMissingPrograms(world, settings)
		p, err := project.Open(ctx, world)
		if err != nil {
			return nil, err
		}
		result.Compose = workspace.ComposeFiles(ctx, p)
	}
	result.Base, result.Gates = settings.Base, project.GateCommands(settings)
	return result, errors.Join(project.IgnoreLedger(main), writeSchema(main))
}

// proposeConfig writes a config for the repository, and notes what it found there.
func (r *Result) proposeConfig(ctx context.Context, world project.World, main *git.Repo, branch git.Branch) error {
	base, err := project.FindBase(ctx, main, branch)
	if err != nil {
		return err
	}
	found, err := detect.Tracked(ctx, main.Checkout)
	if err != nil {
		return err
	}
	proposal := found.Proposal
	proposal.Developer, proposal.Reviewer = installedAgents(world)
	proposal.CommitTemplate, err = detect.CommitTemplate(ctx, main.Checkout, base.Tip())
	if err != nil {
		return err
	}
	r.Kinds, r.Uncovered, r.Remarks = found.Kinds, found.Uncovered, found.Remarks
	r.Setup, r.Developer, r.Reviewer = proposal.Setup, proposal.Developer, proposal.Reviewer
	return project.CreateFile(project.ConfigPath(main), proposal.Render(string(base.Branch)))
}

// installedAgents returns the presets of clients that are on the PATH, two different ones if it can. It starts none.
func installedAgents(world project.World) (developer, reviewer string) {
	installed := slices.DeleteFunc(host.Names(), func(name host.Name) bool {
		return !world.Env.Has(host.Find(name).CLI.Programs[0]) // another of its names may be any program's
	})
	if len(installed) == 0 {
		return "", ""
	}
	return string(installed[0]), string(installed[min(1, len(installed)-1)])
}

func warnOfMissingPrograms(world project.World, settings *config.Config) {
	lines := []string{settings.Worktrees.Setup}
	for _, configured := range settings.Gates {
		lines = append(lines, configured.Run)
	}
	needs, err := shell.NeedsOf(strings.Join(lines, "\n"))
	if err != nil {
		return // flow doctor says so
	}
	if missing := slices.DeleteFunc(needs.Programs, world.Env.Has); len(missing) > 0 {
		world.Warn("the proposed commands need what is not on the PATH: " + text.List(missing))
	}
}

// writeSchema brings up to date the file that the config's first line points an editor at. It is flow's own, and ignored.
func writeSchema(main *git.Repo) error {
	source, err := config.Schema()
	if err != nil {
		return fmt.Errorf("load the config's schema: %w", err)
	}
	path := filepath.Join(main.Dir, ledger.DirName, config.SchemaFile)
	if old, _ := os.ReadFile(path); bytes.Equal(old, source) {
		return nil
	}
	if err := os.WriteFile(path, source, 0o666); err != nil {
		return fmt.Errorf("write the config's schema: %w", err)
	}
	return nil
}
