package sync

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/text"
)

// findRemote returns the name, the URL or the full path of the remote that a user gave.
// If none is given, it takes origin, or else the only remote.
func findRemote(ctx context.Context, p *project.Project, given string) (string, error) {
	remotes, err := p.Main.Remotes(ctx)
	switch {
	case err != nil:
		return "", fmt.Errorf("list the remotes: %w", err)
	case given == "" && slices.Contains(remotes, "origin"):
		return "origin", nil
	case given == "" && len(remotes) == 1:
		return string(remotes[0]), nil
	case slices.Contains(remotes, git.Remote(given)), strings.Contains(given, ":"), filepath.IsAbs(given):
		return given, nil
	}
	if strings.Contains(given, "/") {
		path := filepath.Join(p.World.Dir, given)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	unknown := problem.BadInput.Errorf("there is no remote %q", given)
	if given == "" {
		unknown = problem.BadInput.Errorf("no remote was given, and none is named origin")
	}
	if len(remotes) == 0 {
		return "", unknown.WithHint("Add one with: git remote add origin URL")
	}
	return "", unknown.WithHint("Give one of %s, or a URL.", text.List(remotes))
}
