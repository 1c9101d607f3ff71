package setup_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/handler/setup"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/projecttest"
)

func TestInitProposesAConfigOnce(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Must(os.RemoveAll(filepath.Join(r.Dir, ".flow")))
	r.Write("go.mod", "module sample\n")
	world := r.World(projecttest.Person)

	if _, err := setup.Init(t.Context(), world, "absent"); projecttest.KindOf(err) != problem.BadInput {
		t.Errorf("a base that does not exist gives %v, want bad input", err)
	}
	result, err := setup.Init(t.Context(), world, "")
	r.Must(err)
	if !result.Created || result.Base != "main" || len(result.Gates) == 0 || !strings.Contains(r.Warnings(), "not on the PATH: go") {
		t.Errorf("the first run gives %+v, and warns %q", result, r.Warnings())
	}

	r.Configure("gates: [{name: own, run: 'true'}]")
	result, err = setup.Init(t.Context(), world, "other")
	r.Must(err)
	if result.Created || result.Gates[0].Name != "own" || !strings.Contains(r.Warnings(), "--base was not applied") {
		t.Errorf("the second run gives %+v, and warns %q", result, r.Warnings())
	}
}

func TestAThrowawayRepositoryHasNothingOfTheUsers(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	world := r.World("")
	world.Dir = filepath.Join(filepath.Dir(r.Dir), "throwaway")
	world.Env = append(proc.Env{"CLAUDECODE=1", "FLOW_ACTOR=claude:dev", "GIT_DIR=" + filepath.Join(r.Dir, ".git")}, world.Env...)

	s, err := setup.Throwaway(t.Context(), world, "version: 1\n")
	r.Must(err)
	caller, err := s.Project.Caller(t.Context())
	r.Must(err)
	if author := r.Git(world.Dir, "log", "--format=%an"); author != "stand-in" || caller != "script:shell" {
		t.Errorf("its commit is by %q and its caller is %s", author, caller)
	}
}
