package workspace

import (
	"context"
	"io"

	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

// Path returns a task's worktree.
func Path(p *project.Project, id ledger.TaskID) (string, error) {
	record, err := p.Load(id)
	if err != nil {
		return "", err
	}
	return record.Worktree, requireWorktreeHere(p, &record.Task)
}

// Variables returns what flow adds to the environment of a task's gates.
func Variables(p *project.Project, id ledger.TaskID) (map[string]string, error) {
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	if err := requireWorktreeHere(p, &record.Task); err != nil {
		return nil, err
	}
	return variablesIn(p, id, record.Workspace)
}

// Streams are the standard streams of a command that a user runs through flow.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Exec runs a program in a task's worktree, with its variables, and returns the program's exit code.
func Exec(ctx context.Context, s *task.Store, id ledger.TaskID, args []string, streams Streams) (code int, err error) {
	_, err = s.WithoutLock(ctx, id, func(t *task.Session) error {
		if err := Ready(ctx, t); err != nil {
			return err
		}
		variables, err := variablesIn(t.Project, id, t.Record.Workspace)
		if err != nil {
			return err
		}
		code, err = proc.Run(ctx, proc.Command{
			Args: args, Dir: t.Record.Worktree, Env: t.Project.InheritedEnv().With(variables),
			Stdin: streams.In, Stdout: streams.Out, Stderr: streams.Err, Foreground: true,
		})
		return err
	})
	return code, err
}
