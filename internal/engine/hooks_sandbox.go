package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/hooks"
	"flow/ledger"
	sm "flow/statemachine"
)

const (
	sandboxSpec     = "### R1: The file exists\n#### Scenario: always\nIt is there.\n"
	sandboxContract = `{"version":1,"task":%q,"out_of_scope":[%q],
"requirements":[{"id":"R1","statement":"The file exists","command":"test -f done.txt"}]}`
)

// buildSandbox makes, in an empty folder, a repository with the same guards turned off as this one.
func (e *Engine) buildSandbox(ctx context.Context, dir string) (*hooks.Sandbox, error) {
	world := e.world
	world.Dir, world.Actor, world.Warn, world.Observer = filepath.Join(git.Physical(dir), "project"), "", func(string) {}, gate.Unobserved{}
	flow, err := Throwaway(ctx, world, hooks.SandboxConfig+"  disable: ["+strings.Join(e.config.Hooks.Disabled, ", ")+"]\n")
	if err != nil {
		return nil, err
	}
	open, err := flow.startSandboxTask(ctx, hooks.SandboxTask, sm.Developing)
	if err != nil {
		return nil, err
	}
	other, err := flow.startSandboxTask(ctx, hooks.SandboxOther, sm.Developing)
	if err != nil {
		return nil, err
	}
	if _, err := flow.startSandboxTask(ctx, hooks.SandboxDraft, sm.Specified); err != nil {
		return nil, err
	}
	sandbox := &hooks.Sandbox{Main: world.Dir, Worktree: open.Worktree, Other: other.Worktree, Env: flow.world.Env}
	return sandbox, createFile(filepath.Join(open.Worktree, "app.txt"), []byte("unverified\n"))
}

func (e *Engine) startSandboxTask(ctx context.Context, id ledger.TaskID, state sm.State) (*ledger.Task, error) {
	if _, err := e.Ingest(ctx, Ticket{ID: string(id), Title: "Try the guards"}); err != nil {
		return nil, err
	}
	outcome, err := e.Triage(ctx, id, "feature", "small", Placing{})
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		os.WriteFile(filepath.Join(outcome.Task.Dir, "spec", "spec.md"), []byte(sandboxSpec), 0o666),
		os.WriteFile(filepath.Join(outcome.Task.Dir, "contract.json"), fmt.Appendf(nil, sandboxContract, id, hooks.SandboxOutOfScope), 0o666))
	if err == nil {
		outcome, err = e.Advance(ctx, id, string(state))
	}
	return outcome.Task, err
}
