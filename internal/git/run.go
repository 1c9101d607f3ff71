// Package git is the one door to git. go-git writes the ledger's objects in process,
// simple questions are answered from git's files, and the git binary does everything else.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"flow/internal/proc"
)

// Hash is the id of a commit, tree or blob.
type Hash string

// Short abbreviates the id for display.
func (h Hash) Short() string { return string(h[:min(len(h), 10)]) }

// IsFull reports whether a text is a whole SHA-1 or SHA-256 id, as git writes one.
func (h Hash) IsFull() bool {
	return (len(h) == 40 || len(h) == 64) && strings.Trim(string(h), "0123456789abcdef") == ""
}

// Checkout is a working directory of a repository: the main one or a linked worktree.
type Checkout struct {
	Dir   string
	env   proc.Env
	known *answers // shared by the checkouts that were reached from one

	tethered bool // its git ends with flow, and has no terminal
}

// IsLocator reports whether an environment variable points git at a particular
// repository. Git sets these for its hooks, and they must not reach children
// that work somewhere else.
func IsLocator(name string) bool {
	return slices.Contains([]string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE",
	}, name)
}

// At returns the checkout in dir without looking at it.
func At(dir string, env proc.Env) Checkout {
	return Checkout{Dir: dir, known: &answers{}, env: env.Without(IsLocator).With(map[string]string{
		"LC_ALL":                 "C",
		"GIT_OPTIONAL_LOCKS":     "0", // reading never rewrites the user's index
		"GIT_NO_REPLACE_OBJECTS": "1", // a replace ref could make a diff look empty
		"GIT_TERMINAL_PROMPT":    "0",
	})}
}

// At returns another checkout that uses the same environment.
func (c Checkout) At(dir string) Checkout { return Checkout{Dir: dir, env: c.env, known: c.known} }

func (c Checkout) with(variables map[string]string) Checkout {
	return Checkout{Dir: c.Dir, env: c.env.With(variables)}
}

// run returns git's output less its final newline.
func (c Checkout) run(ctx context.Context, args ...string) (string, error) {
	return c.feed(ctx, "", args...)
}

func (c Checkout) feed(ctx context.Context, input string, args ...string) (string, error) {
	var stdout strings.Builder
	err := c.stream(ctx, input, &stdout, args...)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

func (c Checkout) stream(ctx context.Context, input string, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	command := proc.Command{
		Args: append([]string{"git"}, args...), Dir: c.Dir, Env: c.env, Stdout: stdout, Stderr: &stderr,
		Foreground: !c.tethered, // signing a commit may ask for a passphrase
		Tethered:   c.tethered,
	}
	if input != "" {
		command.Stdin = strings.NewReader(input)
	}
	code, err := proc.Run(ctx, command)
	switch {
	case err != nil:
		return fmt.Errorf("run git %s: %w", subcommand(args), err)
	case code != 0:
		return &exitError{command: subcommand(args), code: code, stderr: strings.TrimSpace(stderr.String())}
	}
	return nil
}

// ask runs a command for which exit code 1 means "no".
func (c Checkout) ask(ctx context.Context, args ...string) (answer string, yes bool, err error) {
	return yesOrNo(c.run(ctx, args...))
}

// yesOrNo reads git's exit code 1 as "no".
func yesOrNo(answer string, err error) (string, bool, error) {
	if failed, ok := errors.AsType[*exitError](err); ok && failed.code == 1 {
		return answer, false, nil
	}
	return answer, err == nil, err
}

func subcommand(args []string) string {
	for args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// records splits output that git ended each entry of with a NUL.
func records(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
}
