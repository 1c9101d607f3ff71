package verify

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"flow/internal/searchpath"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
	"flow/worktree"
)

// surroundings is what, besides its tree, a run in the worktree may rest on.
type surroundings struct {
	doubts   []string // each in words; with none, that run is as good as one in a clean checkout
	installs searchpath.Installs
	outside  outsidePaths
}

// lookAround finds the surroundings.
func (c *cleanRun) lookAround(ctx context.Context) error {
	t, change := c.run.session, c.run.change
	ignored, err := change.seen.ignored()
	if err != nil {
		return fmt.Errorf("list the ignored files: %w", err)
	}
	drift, err := t.Worktree().Drift(ctx, workspace.SetupOf(t.Project.Config), change.Tree, ignored)
	if err != nil {
		return fmt.Errorf("compare the worktree with its set-up: %w", err)
	}
	if len(drift.Ignored) > 0 {
		c.doubts = append(c.doubts, "git ignores "+text.List(drift.Ignored))
	}
	if drift.SetupInputs {
		c.doubts = append(c.doubts, "what the set-up installs has changed")
	}

	// The frozen copy has the freeze's time by the clock that the installed files have theirs from.
	frozenAt := time.Now()
	if frozen, err := os.Stat(t.Record.Path(t.Record.History.FrozenCopy(ledger.ContractFile))); err == nil && !frozen.IsDir() {
		frozenAt = frozen.ModTime()
	}
	env := t.Project.InheritedEnv().With(t.Project.Config.Env)
	c.installs = searchpath.InstalledSince(frozenAt, env, t.Record.Worktree, workspace.Virtualenvs(t.Project, env))
	if names := c.installs.Names(); len(names) > 0 {
		c.doubts = append(c.doubts, "installed since the freeze: "+text.List(names))
	}
	return c.findOutsidePaths(ctx, searchpath.Outside{Checkout: t.Record.Worktree, Home: env.Get("HOME"), Since: frozenAt})
}

// declaresAnInstall reports whether a list of dependencies that the task changed names one of the installs.
// The others may then be what that one depends on.
func (c *cleanRun) declaresAnInstall() bool {
	var lists strings.Builder
	for _, name := range c.run.change.Files.Paths() {
		if worktree.ListsDependencies(name) {
			content, _ := os.ReadFile(filepath.Join(c.run.session.Record.Worktree, name)) // it may have been deleted
			lists.Write(content)
			lists.WriteString("\n")
		}
	}
	spelling := strings.NewReplacer("-", "_", ".", "_")
	words := regexp.MustCompile(`\w+`).FindAllString(spelling.Replace(strings.ToLower(lists.String())), -1)
	return slices.ContainsFunc(c.installs.Names(), func(name string) bool {
		return slices.Contains(words, spelling.Replace(strings.ToLower(name)))
	})
}
