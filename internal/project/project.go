// Package project is a repository that flow is set up in: its checkouts, its
// config, its base branch and its ledger. It can read the ledger and cannot
// write it; package task does that.
package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"flow/internal/clone"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/seam"
	"flow/ledger"
	sm "flow/statemachine"
)

// ConfigFile is the config's path from the main checkout, with slashes.
const ConfigFile = ledger.DirName + "/config.yaml"

// World is all that a command takes from outside.
type World struct {
	Dir      string // where the command was given
	Env      proc.Env
	Terminal bool   // someone could be typing on standard input
	Actor    string // as claimed with --actor
	Version  string
	Now      func() time.Time
	Entropy  io.Reader
	Warn     func(message string)
	Observer gate.Observer
	Disk     seam.Disk // the real one if nil
}

// Project is one repository, as one command sees it. Its users do not change it.
type Project struct {
	World  World
	Here   git.Checkout // the checkout that the command was given in
	Main   *git.Repo    // the main checkout
	Config *config.Config
	Ledger LedgerReader

	source    *git.Repo // set if Main is a temporary repository
	consentOf func(ledger.TaskID) clone.Consent
	hookActor sm.Actor // set in a hook
}

// Open finds the repository and reads its config. It reads that from the main
// checkout only, so that a task cannot loosen its own gates.
func Open(ctx context.Context, world World) (*Project, error) {
	here, main, err := Locate(ctx, world)
	if err != nil {
		return nil, err
	}
	settings, err := ReadConfig(main)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(NotSetUp(main), errNotSetUp)
	}
	if err != nil {
		return nil, err
	}
	return newProject(world, here, main, settings), nil
}

// OpenWithDefaults is Open for the commands that look for damage. If only the
// config is missing or wrong, it returns a project with the default config beside that error.
func OpenWithDefaults(ctx context.Context, world World) (*Project, error) {
	here, main, err := Locate(ctx, world)
	if err != nil {
		return nil, err
	}
	settings, configErr := ReadConfig(main)
	if configErr != nil {
		settings, err = config.Parse([]byte("version: 1"))
		if err != nil {
			return nil, fmt.Errorf("make the default config: %w", err)
		}
	}
	return newProject(world, here, main, settings), configErr
}

func newProject(world World, here git.Checkout, main *git.Repo, settings *config.Config) *Project {
	p := &Project{World: world, Here: here, Main: main, Config: settings}
	opened := ledger.In(main, p.LedgerOptions())
	p.Ledger = opened
	p.consentOf = opened.ConsentOf
	return p
}

// In returns the project as another world sees it, such as one that takes its warnings elsewhere.
func (p *Project) In(world World) *Project {
	seen := newProject(world, p.Here, p.Main, p.Config)
	seen.source = p.source
	return seen
}

// Temporary returns a project whose ledger, branches and worktrees are in a temporary repository.
// here and source are the user's checkouts, as Locate returns them.
func Temporary(world World, here git.Checkout, source, temporary *git.Repo, settings *config.Config) *Project {
	p := newProject(world, here, temporary, settings)
	p.source = source
	return p
}

// Source returns the checkout that has the user's ignored files, and that their installed tools lead into.
// It is the main one, unless the project is Temporary.
func (p *Project) Source() *git.Repo { return cmp.Or(p.source, p.Main) }

// Locate returns the checkout that the command was given in, and the main one.
func Locate(ctx context.Context, world World) (here git.Checkout, main *git.Repo, err error) {
	repo, err := git.Open(ctx, world.Dir, world.Env)
	if err != nil {
		return git.Checkout{}, nil, err
	}
	main, err = repo.Main(ctx)
	return repo.Checkout, main, err
}

var errNotSetUp = errors.New("no config")

// IsAbsent reports whether Open failed only because flow is not set up there.
func IsAbsent(err error) bool {
	return errors.Is(err, errNotSetUp) || errors.Is(err, git.ErrNoRepository) || errors.Is(err, git.ErrBare)
}

// NotSetUp explains a missing config, by what else of flow's the repository has.
func NotSetUp(main *git.Repo) *problem.Error {
	records := ledger.In(main, ledger.Options{})
	if lost := explainLost(records, ""); lost != nil {
		return lost
	}
	if ids, _ := records.IDs(); len(ids) > 0 {
		return problem.BadInput.Errorf("%s has tasks, but no %s", main.Dir, ConfigFile).
			WithHint("Switch the main checkout back to a branch that has it, or write a new one with: flow init")
	}
	return problem.BadInput.Errorf("flow is not set up in %s: there is no %s", main.Dir, ConfigFile).
		WithHint("Run: flow init")
}

// Warnf tells the user of trouble that does not stop the command.
func (p *Project) Warnf(format string, args ...any) { p.World.Warn(fmt.Sprintf(format, args...)) }
