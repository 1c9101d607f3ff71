package stack_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"flow/cmd/flow/internal/clitest"
	"flow/internal/proc"
	"flow/internal/stack"
)

// TestStacks plays the transcripts in testdata/stack on the real engine, under
// the machine's docker-compose and under the Compose that FLOW_TEST_COMPOSE
// names. FLOW_TEST_DOCKER=required turns each reason to skip into a failure.
func TestStacks(t *testing.T) {
	t.Parallel()
	if output, err := exec.Command("docker", "version").CombinedOutput(); err != nil {
		skipUnlessRequired(t, "no Docker engine answers: %v\n%s", err, output)
	}
	server := filepath.Join(t.TempDir(), "server")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", server, "../../testdata/server")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	installed, _ := exec.LookPath("docker-compose")
	for _, compose := range []struct {
		name, program, dir string
		plugin             bool
	}{
		{name: "installed", program: installed, dir: "../../testdata/stack"},
		{name: "plugin", program: os.Getenv("FLOW_TEST_COMPOSE"), dir: "../../testdata/stack", plugin: true},
		{name: "standalone", program: os.Getenv("FLOW_TEST_COMPOSE"), dir: "../../testdata/stack/current"},
	} {
		t.Run(compose.name, func(t *testing.T) {
			t.Parallel()
			if compose.program == "" {
				skipUnlessRequired(t, "this Compose is missing: install docker-compose, and set FLOW_TEST_COMPOSE to the output of `make -s compose`")
			}
			tools := clitest.NewPath(t)
			docker, _ := exec.LookPath("docker")
			clitest.Link(t, docker, tools, "docker")
			clitest.Link(t, server, tools, "server")
			if !compose.plugin {
				clitest.Link(t, compose.program, tools, "docker-compose")
			}
			setUp := func(env *testscript.Env) error {
				if compose.plugin {
					clitest.Link(t, compose.program, filepath.Join(env.Getenv("HOME"), ".docker", "cli-plugins"), "docker-compose")
				}
				env.Setenv("SERVER", server)
				env.Setenv("DOCKER_HOST", os.Getenv("DOCKER_HOST"))
				env.Defer(func() { removeStacks(t, env.WorkDir) })
				return nil
			}
			clitest.Suite{Files: clitest.Transcripts(t, compose.dir+"/*.txtar"), Path: tools, SetUp: setUp}.Play(t)
		})
	}
}

func skipUnlessRequired(t *testing.T, format string, args ...any) {
	if os.Getenv("FLOW_TEST_DOCKER") == "required" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// removeStacks cleans up after a transcript that failed, or that left a task open.
func removeStacks(t *testing.T, work string) {
	root := filepath.Join(work, "repo", ".git", "flow", "stacks")
	projects, _ := os.ReadDir(root)
	for _, project := range projects {
		left := stack.Stack{Project: project.Name(), Root: root, Env: proc.Env(os.Environ())}
		if err := left.Remove(t.Context()); err != nil && !strings.Contains(err.Error(), "No such") {
			t.Error(err)
		}
	}
}
