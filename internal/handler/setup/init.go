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
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/shell"
	"flow/internal/text"
	"flow/ledger"
)

// Result is what Init found and did.
type Result struct {
	Config  string                `json:"config"`
	Created bool                  `json:"created"`
	Base    string                `json:"base"`
	Kinds   []string              `json:"project_kinds,omitempty"`
	Gates   []project.GateCommand `json:"gates"`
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
		result.Kinds, err = proposeConfig(ctx, main, git.Branch(base))
		if err != nil {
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
	}
	result.Base, result.Gates = settings.Base, project.GateCommands(settings)
	return result, errors.Join(project.IgnoreLedger(main), writeSchema(main))
}

// proposeConfig writes a config with gates for the repository, and returns the kinds of project that it found there.
func proposeConfig(ctx context.Context, main *git.Repo, branch git.Branch) (kinds []string, err error) {
	base, err := project.FindBase(ctx, main, branch)
	if err != nil {
		return nil, err
	}
	proposal := config.Propose(os.DirFS(main.Dir))
	return proposal.Kinds, project.CreateFile(project.ConfigPath(main), proposal.Render(string(base.Branch)))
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
