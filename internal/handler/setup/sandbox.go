package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/handler/advance"
	"flow/internal/handler/intake"
	"flow/internal/hooks"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

const (
	sandboxSpec     = "### R1: The file exists\n#### Scenario: always\nIt is there.\n"
	sandboxContract = `{"version":1,"task":%q,"out_of_scope":[%q],
"requirements":[{"id":"R1","statement":"The file exists","command":"test -f done.txt"}]}`
)

// buildSandbox makes, in an empty folder, a repository with tasks for a probe to try the guards on.
// It has the same guards turned off as the project.
func buildSandbox(ctx context.Context, p *project.Project, dir string) (*hooks.Sandbox, error) {
	world := p.World
	world.Dir = filepath.Join(git.Physical(dir), "project")
	world.Actor = ""
	world.Warn = func(string) {}
	world.Observer = gate.Unobserved{}
	s, err := Throwaway(ctx, world, hooks.SandboxConfig+"  disable: ["+strings.Join(p.Config.Hooks.Disabled, ", ")+"]\n")
	if err != nil {
		return nil, err
	}
	open, err := addSandboxTask(ctx, s, hooks.SandboxTask, sm.Developing)
	if err != nil {
		return nil, err
	}
	other, err := addSandboxTask(ctx, s, hooks.SandboxOther, sm.Developing)
	if err != nil {
		return nil, err
	}
	if _, err := addSandboxTask(ctx, s, hooks.SandboxDraft, sm.Specified); err != nil {
		return nil, err
	}
	if err := project.CreateFile(filepath.Join(open.Worktree, "app.txt"), []byte("unverified\n")); err != nil {
		return nil, err
	}
	if err := project.CreateFile(filepath.Join(other.Worktree, "draft.txt"), []byte("set aside\n")); err != nil {
		return nil, err
	}
	if err := s.Project.Main.At(other.Worktree).StashAll(ctx); err != nil {
		return nil, fmt.Errorf("stash a file for the probe: %w", err)
	}
	return &hooks.Sandbox{Main: world.Dir, Worktree: open.Worktree, Other: other.Worktree, Env: s.Project.World.Env}, nil
}

func addSandboxTask(ctx context.Context, s *task.Store, id ledger.TaskID, state sm.State) (*ledger.Task, error) {
	if _, err := intake.Ingest(ctx, s, intake.Ticket{ID: string(id), Title: "Try the guards"}); err != nil {
		return nil, err
	}
	triaged, err := intake.Triage(ctx, s, id, "feature", "small", intake.OrderChange{})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(triaged.Task.Path(ledger.SpecFile), []byte(sandboxSpec), 0o600); err != nil { // over the template
		return nil, fmt.Errorf("write the spec of the probe: %w", err)
	}
	source := fmt.Appendf(nil, sandboxContract, id, hooks.SandboxOutOfScope)
	if err := project.CreateFile(triaged.Task.Path(ledger.ContractFile), source); err != nil {
		return nil, err
	}
	advanced, err := advance.Advance(ctx, s, id, string(state))
	return advanced.Task, err
}
