package workspace_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"flow/internal/git"
	"flow/internal/handler/advance"
	"flow/internal/handler/sync"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/internal/workspace"
	sm "flow/statemachine"
)

func TestReadyFollowsAMovedWorktreeAndRebuildsADeletedOne(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.TaskIn("T-1", sm.Contracted)
	if _, err := inSession(t, r, workspace.Ready); projecttest.KindOf(err) != problem.Refused {
		t.Fatalf("before the start: got %v", err)
	}
	first := r.Advance("T-1", sm.Developing).Worktree
	r.Write(filepath.Join(first, "work.txt"), "work\n")
	r.Commit(first, "Work")

	moved := filepath.Join(filepath.Dir(r.Dir), "moved")
	r.Git(r.Dir, "worktree", "move", first, moved)
	outcome, err := inSession(t, r, workspace.Ready)
	r.Must(err)
	if outcome.Task.Worktree != moved || r.Warnings() != "" {
		t.Errorf("the worktree is %s, with the warnings %q", outcome.Task.Worktree, r.Warnings())
	}

	r.Must(os.RemoveAll(moved))
	_, err = inSession(t, r, workspace.Ready)
	r.Must(err)
	if !exists(filepath.Join(moved, "work.txt")) || !strings.Contains(r.Warnings(), "is rebuilt from the branch flow/T-1") {
		t.Errorf("the worktree was not rebuilt with its work and a warning: %q", r.Warnings())
	}
}

func TestTakeOverWaitsForConsentAndForTheVerifiedWork(t *testing.T) {
	t.Parallel()
	there, here := projecttest.New(t, ""), projecttest.New(t, "")
	here.Git(here.Dir, "remote", "add", "origin", there.Dir)
	here.Git(here.Dir, "fetch", "origin")
	here.Git(here.Dir, "reset", "--hard", "origin/main")
	theirs := there.TaskIn("T-1", sm.Verifying).Worktree
	_, err := sync.Sync(t.Context(), here.Store(), sync.Request{})
	here.Must(err)
	expectRefusal := func(kind problem.Kind, words string) {
		t.Helper()
		outcome, err := inSession(t, here, workspace.Ready)
		if projecttest.KindOf(err) != kind || !strings.Contains(err.Error(), words) || len(outcome.Events) > 0 {
			t.Fatalf("got %v and %d events; want %q", err, len(outcome.Events), words)
		}
	}
	expectRefusal(problem.Blocked, "came from another clone")

	_, err = advance.Approve(t.Context(), here.Store(), "T-1", nil)
	here.Must(err)
	expectRefusal(problem.Refused, "its branch is not here")

	here.Git(here.Dir, "fetch", "origin")
	expectRefusal(problem.Refused, "lacks the files that passed the gates")

	there.Commit(theirs, "Work")
	here.Git(here.Dir, "fetch", "origin")
	outcome, err := inSession(t, here, workspace.Ready)
	here.Must(err)
	got := outcome.Task
	if got.Elsewhere || got.Worktree == theirs || !exists(filepath.Join(got.Worktree, projecttest.DoneFile)) {
		t.Errorf("elsewhere is %t, and the worktree %q", got.Elsewhere, got.Worktree)
	}
}

func TestGatesAndScratchCheckoutsGetEnvironmentsOfTheirOwn(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "worktrees: {ports: [web]}\nenv: {URL: 'localhost:${FLOW_PORT_WEB}'}")
	record := r.TaskIn("T-1", sm.Developing)
	r.Write(filepath.Join(record.Worktree, "work.txt"), "work\n")
	r.Env = append(r.Env, "FLOW_ACTOR="+projecttest.Person, "FLOW_PORT_OTHER=1")

	place, err := workspace.PlaceOf(r.Project(), "T-1", record.Workspace)
	r.Must(err)
	for name, want := range map[string]string{
		"FLOW_TASK": "T-1", "FLOW_INSIDE": "gate", "FLOW_ACTOR": "", "FLOW_PORT_OTHER": "",
		"URL": "localhost:" + strconv.Itoa(record.Ports["web"]), "COMPOSE_PROJECT_NAME": record.ComposeProject,
	} {
		if got := place.Env.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}

	_, err = inSession(t, r, func(ctx context.Context, s *task.Session) error {
		scratch, err := workspace.OpenScratch(ctx, s, "proof")
		r.Must(err)
		r.Must(scratch.CheckOut(ctx, git.Hash(r.Git(r.Dir, "rev-parse", "main"))))
		for _, name := range []string{"URL", "COMPOSE_PROJECT_NAME"} {
			if got := scratch.Runner.Env.Get(name); got == "" || got == place.Env.Get(name) {
				t.Errorf("the scratch checkout's %s is %q", name, got)
			}
		}
		dir := scratch.Runner.Dir
		if !exists(filepath.Join(dir, ".git")) || exists(filepath.Join(dir, "work.txt")) {
			t.Errorf("%s is no checkout of the base", dir)
		}
		r.Must(workspace.RemoveScratch(ctx, s))
		if exists(dir) {
			t.Errorf("%s is left behind", dir)
		}
		return nil
	})
	r.Must(err)
}
