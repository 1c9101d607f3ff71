package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestOpenTellsAMissingConfigFromAWrongOne(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "max_attempts: many")
	world := r.World(projecttest.Person)
	expect := func(absent bool) {
		t.Helper()
		_, err := project.Open(t.Context(), world)
		if projecttest.KindOf(err) != problem.BadInput || project.IsAbsent(err) != absent {
			t.Errorf("got %v; want bad input, absent %t", err, absent)
		}
		if p, err := project.OpenWithDefaults(t.Context(), world); p == nil || err == nil {
			t.Errorf("with defaults: got %v, %v; want both a project and an error", p, err)
		}
	}
	expect(false)
	r.Must(os.Remove(filepath.Join(r.Dir, project.ConfigFile)))
	expect(true)
}

func TestInATasksWorktree(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "max_attempts: 2")
	own := r.TaskIn("T-1", sm.Developing).Worktree
	r.Write(filepath.Join(own, project.ConfigFile), "version: 1\nmax_attempts: 9\n")
	world := r.World(projecttest.Person)
	world.Dir = own
	p, err := project.Open(t.Context(), world)
	r.Must(err)

	if p.Config.MaxAttempts != 2 {
		t.Error("the task's own config was read")
	}
	if id, err := p.TaskID(""); id != "T-1" {
		t.Errorf("the task here is %q, %v", id, err)
	}
	if _, err := r.Project().TaskID(""); projecttest.KindOf(err) != problem.BadInput {
		t.Errorf("in the main checkout: got %v", err)
	}

	outside := filepath.Dir(r.Dir)
	r.Must(os.Symlink(r.Dir, filepath.Join(own, "link")))
	r.Write(filepath.Join(outside, "T-1", ".git"), "")
	tests := []struct{ name, path, checkout, inside string }{
		{"the main checkout", filepath.Join(r.Dir, "a", "b.go"), r.Dir, "a/b.go"},
		{"the worktree", filepath.Join(own, "b.go"), own, "b.go"},
		{"a link out of the worktree", filepath.Join(own, "link", "b.go"), r.Dir, "b.go"},
		{"another checkout of the task's name", filepath.Join(outside, "T-1", "b.go"), "", ""},
	}
	for _, test := range tests {
		got := p.LocationOf(test.path)
		if got.Checkout != test.checkout || got.Path != test.inside || got.IsMain() != (test.checkout == r.Dir) {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}

func TestAnUnknownTaskIsToldFromALostOne(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.Triaged("UP-412")
	p := r.Project()
	expect := func(id ledger.TaskID, kind problem.Kind, hint string) {
		t.Helper()
		_, err := p.Load(id)
		if projecttest.KindOf(err) != kind || !strings.Contains(problem.Explain(err).Hint, hint) {
			t.Errorf("%s: got %#v", id, err)
		}
	}
	expect("UP-413", problem.BadInput, "Did you mean UP-412?")
	expect("something-else", problem.BadInput, "flow ingest something-else")

	r.Must(os.RemoveAll(record.Dir))
	expect("UP-412", problem.CannotRun, ledger.RepairHint)
	if _, _, err := p.Rows(t.Context()); projecttest.KindOf(err) != problem.CannotRun {
		t.Errorf("a wiped ledger lists as empty: %v", err)
	}
}

func TestCreateFileLeavesOneThatExists(t *testing.T) {
	path := filepath.Join(t.TempDir(), "folder", "file")
	for _, content := range []string{"first", "second"} {
		if err := project.CreateFile(path, []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); string(got) != "first" {
		t.Errorf("got %q, %v", got, err)
	}
}
