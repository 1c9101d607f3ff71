// Package stack runs a project's own Compose file as many times as there are
// tasks. Compose resolves the file, this package rewrites the result so that it
// shares nothing, and Compose runs that. The docker client, which behaves alike
// under every Compose, watches and removes what was started.
package stack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"flow/internal/proc"
	"flow/internal/text"
)

// Stack is one Compose project, whether or not it is running.
type Stack struct {
	Project string
	Root    string // holds a private folder for each project, outside every checkout
	Env     proc.Env

	// Twin, if set, is a longer-lived project that runs the same services. What it has shown of them holds here too.
	Twin string

	compose []string // found by Reach
}

// File is where the rewritten Compose file is kept. It may hold secrets.
func (s *Stack) File() string { return filepath.Join(s.Root, s.Project, "compose.yaml") }

// Exists reports whether the stack was started, and has not been removed.
func (s *Stack) Exists() bool {
	_, err := os.Stat(s.File())
	return s.Project != "" && err == nil
}

// queryTimeout keeps an engine that hangs from hanging flow.
const queryTimeout = 2 * time.Minute

// Reach finds Compose, and makes sure that the engine answers.
func (s *Stack) Reach(ctx context.Context) error {
	if s.compose != nil {
		return nil
	}
	if !s.Env.Has("docker") {
		return machineFault("the project has a Compose file, and docker is not on the PATH", "Install Docker.")
	}
	if _, err := s.docker(ctx, "version", "--format", "{{.Server.Version}}"); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return machineFault("the project has a Compose file, and no Docker engine answers: "+err.Error(), "Start the engine.")
	}
	switch _, err := s.docker(ctx, "compose", "version"); {
	case err == nil:
		s.compose = []string{"docker", "compose"}
	case s.Env.Has("docker-compose"):
		s.compose = []string{"docker-compose"}
	default:
		return machineFault("the project has a Compose file, and Docker Compose is not installed",
			"Install the docker compose plugin, or docker-compose.")
	}
	return nil
}

// docker returns what a short command of the client printed.
func (s *Stack) docker(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	code, err := proc.Run(ctx, proc.Command{Args: append([]string{"docker"}, args...), Env: s.Env, Stdout: &stdout, Stderr: &stderr, Timeout: queryTimeout})
	if err == nil && code != 0 {
		err = errors.New(lastWords(stderr.String()))
	}
	if err != nil {
		return "", fmt.Errorf("docker %s: %w", args[0], err)
	}
	return stdout.String(), nil
}

func lastWords(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return text.Shorten(text.Line(strings.Join(lines[max(0, len(lines)-2):], " ")), 300)
}
