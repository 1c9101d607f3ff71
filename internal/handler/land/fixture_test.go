package land_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/handler/land"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

const id ledger.TaskID = "T-1"

const agent = "claude:dev"

// fixture is a repository with one task.
type fixture struct {
	*projecttest.Repo
	t *testing.T
	ledger.Workspace
}

func taskIn(t *testing.T, settings string, state sm.State) *fixture {
	t.Helper()
	repo := projecttest.New(t, settings)
	return &fixture{Repo: repo, t: t, Workspace: repo.TaskIn(id, state).Workspace}
}

func (f *fixture) edit(name, content string) {
	f.t.Helper()
	f.Write(filepath.Join(f.Worktree, name), content)
}

// moveBase commits a file on main, and returns the commit.
func (f *fixture) moveBase(name, content string) string {
	f.t.Helper()
	f.Write(name, content)
	f.Commit(f.Dir, "Move on")
	return f.tip("main")
}

func (f *fixture) tip(branch string) string { return f.Git(f.Dir, "rev-parse", branch) }

func (f *fixture) hasBranch() bool { return f.Git(f.Dir, "branch", "--list", f.Branch) != "" }

func (f *fixture) hasWorktree() bool {
	_, err := os.Stat(f.Worktree)
	return err == nil
}

// hook installs one of git's hooks.
func (f *fixture) hook(name, script string) {
	f.t.Helper()
	path := filepath.Join(f.Dir, ".git", "hooks", name)
	f.Write(path, "#!/bin/sh\n"+script+"\n")
	f.Must(os.Chmod(path, 0o777))
}

func (f *fixture) land(actor string) (task.Outcome, error) {
	return land.Finish(f.t.Context(), f.StoreAs(actor), id, land.Review{})
}

func (f *fixture) close(actor string) error {
	_, err := f.StoreAs(actor).WithLock(f.t.Context(), id, func(t *task.Session) error { return land.Close(f.t.Context(), t) })
	return err
}

// want ends the test unless err is of a kind and has the words, and the task is in a state.
func (f *fixture) want(err error, kind problem.Kind, words string, state sm.State) {
	f.t.Helper()
	if got := projecttest.KindOf(err); got != kind || err != nil && !strings.Contains(err.Error(), words) {
		f.t.Fatalf("got the error %v, of the kind %q; want %q with %q", err, got, kind, words)
	}
	if got := f.Load(id).State; got != state {
		f.t.Fatalf("the task is %s, want %s", got, state)
	}
}
