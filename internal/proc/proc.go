// Package proc is the one door to child processes. A child runs in a process
// group of its own, so that ending it also ends whatever it started.
package proc

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"time"

	"flow/internal/problem"
)

// grace is how long a child has to clean up between being asked to stop and being killed.
const grace = 2 * time.Second

// Command is a program to run. An *os.File among its streams is handed to the
// child itself, so that none of the output passes through this process.
type Command struct {
	Args    []string
	Dir     string
	Env     Env
	Stdin   io.Reader
	Stdout  io.Writer
	Stderr  io.Writer
	Timeout time.Duration // none when zero

	// Under is a program that runs Args, with its own arguments, such as a sandbox.
	Under []string

	// Foreground leaves the child in the caller's process group, where it can
	// use the terminal and gets Ctrl-C from it, and spares what it leaves running.
	Foreground bool

	// Tethered kills the child and all that it has started if this process dies
	// first, even by SIGKILL. It does nothing in the foreground or on Windows.
	Tethered bool

	// Interrupt sends the child's group SIGINT at the time-out, and gives it the grace period before SIGTERM.
	Interrupt bool
}

// ErrTimeout means that the command was ended at its time limit.
var ErrTimeout = errors.New("timed out")

// ErrNotFound means that the program is not on the PATH.
var ErrNotFound = problem.Sentinel(problem.CannotRun, exec.ErrNotFound.Error(), "Install it, or add its folder to PATH.")

// Run waits for the command and returns its exit code, 128+N after signal N.
// The error is for a command that did not start or that was ended: ErrTimeout,
// or the context's own.
func Run(ctx context.Context, command Command) (int, error) {
	if command.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, command.Timeout, ErrTimeout)
		defer cancel()
	}
	program, err := command.Env.lookPath(command.Args[0], command.Dir)
	if err != nil {
		return -1, err
	}
	if len(command.Under) > 0 {
		command.Args = slices.Concat(command.Under, []string{program}, command.Args[1:])
		command.Under = nil
		return Run(ctx, command)
	}
	child := exec.CommandContext(ctx, program, command.Args[1:]...)
	child.Dir, child.Env = command.Dir, command.Env.in(command.Dir)
	child.Stdin, child.Stdout, child.Stderr = command.Stdin, command.Stdout, command.Stderr
	child.WaitDelay = grace
	child.Cancel = func() error { return terminate(child.Process, !command.Foreground) }
	if command.Interrupt && !command.Foreground {
		child.Cancel = func() error {
			if errors.Is(context.Cause(ctx), ErrTimeout) {
				interrupt(child.Process)
			}
			return terminate(child.Process, true)
		}
	}
	if !command.Foreground {
		isolate(child)
	}

	if command.Tethered && !command.Foreground {
		watch, err := startWatchdog(child)
		if err != nil {
			return -1, err
		}
		defer func() { watch.end(ctx.Err() != nil) }()
	}

	err = child.Run()
	if child.Process != nil && !command.Foreground {
		sweep(child.Process, ctx.Err() != nil)
	}
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return 0, nil
	case errors.Is(context.Cause(ctx), ErrTimeout):
		return -1, ErrTimeout
	case ctx.Err() != nil:
		return -1, ctx.Err()
	case exited:
		return exitCode(child.ProcessState), nil
	}
	return -1, err
}
