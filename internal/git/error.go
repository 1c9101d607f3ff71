package git

import (
	"fmt"
	"path/filepath"
	"strings"

	"flow/internal/problem"
	"flow/internal/text"
)

// The places in which flow cannot work.
var (
	ErrNoRepository = problem.Sentinel(problem.BadInput,
		"not inside a git repository",
		"Change to your project's folder, or start a repository with: git init")
	ErrBare = problem.Sentinel(problem.BadInput,
		"this repository has no main checkout: it is bare, or its git directory is kept apart",
		"flow keeps its ledger in the main checkout; use an ordinary clone.")
)

func flippedBareError(commonDir string) error {
	config := filepath.Join(commonDir, "config")
	return problem.BadInput.Errorf("core.bare is true in %s, although %s is a checkout", config, filepath.Dir(commonDir)).
		WithHint("Nothing is lost. Run: git config --file %s core.bare false\n"+
			"The usual cause is a test that runs `git init` under a git hook, with GIT_DIR set. Check the rest with: flow doctor", text.ShellWord(config))
}

// exitError is a git command that ran and failed.
type exitError struct {
	command string
	code    int
	stderr  string
}

func (e *exitError) Error() string {
	return fmt.Sprintf("git %s: exit %d: %s", e.command, e.code, e.stderr)
}

// Advice makes the error a problem.Cause.
func (e *exitError) Advice() (problem.Kind, string) {
	return problem.CannotRun, "Put right what git names, then run the command again."
}

// foundNoRepository reports whether git failed for want of a repository. It reads git's words, which At keeps in
// English, because git exits with 128 for an unsafe or a damaged repository too.
func (e *exitError) foundNoRepository() bool {
	return strings.Contains(e.stderr, "not a git repository")
}
