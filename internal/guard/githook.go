package guard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/workspace"
)

// scissors is the line of a commit message below which git cuts everything off.
const scissors = "------------------------ >8 ------------------------"

// ReferToTask adds the id of the worktree's task to a commit message that lacks it.
func ReferToTask(ctx context.Context, p *project.Project, messageFile string) error {
	id := p.TaskHere()
	if id == "" || !p.Config.Hooks.On("commit-msg") {
		return nil
	}
	message, err := os.ReadFile(messageFile)
	if err != nil {
		return fmt.Errorf("read the commit message: %w", err)
	}
	lines := writtenLines(string(message))
	reference := regexp.MustCompile(`(?i)(^|[^\w-])` + regexp.QuoteMeta(string(id)) + `($|[^\w-])`)
	// An empty message aborts the commit, and must stay so.
	if len(lines) == 0 || slices.ContainsFunc(lines, reference.MatchString) {
		return nil
	}
	// A trailer leaves the subject to fixup!, Conventional Commits and the user's own hook.
	return p.Here.AddTrailer(ctx, messageFile, "Refs: "+string(id))
}

// writtenLines returns the lines of a commit message that git will keep.
func writtenLines(message string) []string {
	written, _, _ := strings.Cut(message, scissors)
	return slices.DeleteFunc(strings.Split(written, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "#") || strings.TrimSpace(line) == ""
	})
}

// RunGates runs the gates that the config marks for a git hook, in the checkout at hand.
func RunGates(ctx context.Context, p *project.Project, hook string, output io.Writer) error {
	env, err := gitHookEnv(p)
	if err != nil {
		return err
	}
	for _, configured := range p.Config.Gates {
		if !slices.Contains(configured.Hooks, hook) {
			continue
		}
		dir := filepath.Join(p.Here.Dir, filepath.FromSlash(configured.Dir))
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			if len(configured.Paths) > 0 { // it is for a part of the project that this branch lacks
				continue
			}
			return problem.Failed.
				Errorf("%s: the gate %s cannot run: there is no folder %s", hook, configured.Name, configured.Dir).
				WithHint("Restore the folder, or correct the gate's dir in the config.")
		}
		code, err := proc.Run(ctx, proc.Command{
			Args: proc.Shell(configured.Run), Dir: dir, Env: env, Stdout: output, Stderr: output, Timeout: configured.Timeout,
			Tethered: true,
		})
		if err != nil {
			return fmt.Errorf("%s: the gate %s could not run: %w", hook, configured.Name, err)
		}
		if code != 0 {
			return problem.Failed.Errorf("%s: the gate %s failed: exit %d", hook, configured.Name, code).
				WithHint("Fix the first error above, and try again.")
		}
	}
	return nil
}

// gitHookEnv returns the environment of a gate in the checkout at hand, which need not be a task's.
func gitHookEnv(p *project.Project) (proc.Env, error) {
	env := p.InheritedEnv().With(map[string]string{project.InsideVariable: "gate"})
	id := p.TaskHere()
	if id == "" {
		variables, err := p.Config.ExpandEnv(env.Lookup)
		if err != nil { // the config's env may use ports, which only a task has
			return env, nil
		}
		return env.With(variables), nil
	}
	variables, err := workspace.Variables(p, id)
	return env.With(variables), err
}
