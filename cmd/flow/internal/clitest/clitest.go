// Package clitest runs the flow binary in tests, on real git, with a private HOME and PATH and none of the
// caller's variables. It plays testscript transcripts; commands.go lists the words that it adds to them.
package clitest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// GitConfig is the .gitconfig of a private HOME.
const GitConfig = `[user]
	name = Owner
	email = owner@example.com
[init]
	defaultBranch = main
[advice]
	detachedHead = false
[maintenance]
	auto = false
`

// Suite is a set of transcripts, with what they need to run.
type Suite struct {
	// Files are the paths of the transcripts.
	Files []string
	// Path is the only folder on their PATH. See [NewPath].
	Path string
	// SetUp, if there is one, finishes the environment of each transcript.
	SetUp func(*testscript.Env) error
}

// Play runs each transcript as a parallel subtest that has the name of its file.
func (s Suite) Play(t *testing.T) {
	t.Helper()
	buildCache := goCommand(t, "env", "GOCACHE")
	testscript.Run(t, testscript.Params{
		Files:              s.Files,
		Cmds:               scriptCommands,
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Values[runnerKey{}] = env.T()
			env.Setenv("PATH", s.Path)
			env.Setenv("TZ", "UTC")
			// Sample projects share the build cache, and stay off the network.
			env.Setenv("GOCACHE", buildCache)
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			if err := makeHome(env); err != nil {
				return fmt.Errorf("make a private HOME: %w", err)
			}
			if s.SetUp == nil {
				return nil
			}
			return s.SetUp(env)
		},
	})
}

// makeHome gives a transcript a HOME of its own, and hides the machine's settings from it.
func makeHome(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, ".home")
	env.Setenv("HOME", home)
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	env.Setenv("FLOW_CLAUDE_MANAGED_SETTINGS", filepath.Join(home, "managed.json"))
	if err := os.Mkdir(home, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(GitConfig), 0o666)
}

// Transcripts returns the paths that match a glob pattern. It fails the test if there is none.
func Transcripts(t testing.TB, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatalf("list %s: %v", pattern, err)
	}
	if len(files) == 0 {
		t.Fatalf("no transcript matches %s", pattern)
	}
	return files
}
