// Command flow moves tasks along a fixed path, so that each reaches its owner
// with a verdict that was not written by whoever wrote the code.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/ledger"
)

var exitCodes = map[problem.Kind]int{
	problem.Failed:    1,
	problem.BadInput:  2,
	problem.Refused:   3,
	problem.Blocked:   4,
	problem.CannotRun: 5,
}

// childExit is the exit code of a program that flow ran for the user, and passes on.
type childExit int

func (c childExit) Error() string { return fmt.Sprintf("exit %d", int(c)) }

func main() {
	postponeCollection()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) (code int) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	a := newApp(os.Stdin, os.Stdout, os.Stderr, host.RestoreEnv(os.Environ()))
	defer func() {
		// Left alone, a panic would exit with 2, which blames the user's input.
		if cause := recover(); cause != nil {
			code = a.finish(fmt.Errorf("internal error: %v\n%s", cause, debug.Stack()))
		}
	}()
	err := a.run(ctx, args)
	if child, ok := errors.AsType[childExit](err); ok {
		if child != 0 || a.stdout.err() == nil {
			return int(child)
		}
		err = a.stdout.err()
	}
	if code = a.finish(err); code == exitCodes[problem.BadInput] && len(args) > 0 && args[0] == "hook" {
		return 1 // an agent's client reads 2 as a block, and a mistake must not trap it
	}
	return code
}

// finish prints the problem, if any, and the JSON document, and picks the exit code.
// Output that could not be written outranks any other outcome.
func (a *app) finish(err error) int {
	var trouble *problem.Error
	if err != nil {
		trouble = a.explain(err)
		a.err.Problem(trouble)
	}
	unwritten := a.stdout.err()
	if a.json && unwritten == nil {
		unwritten = a.printDocument(trouble)
	}
	if unwritten != nil && !errors.Is(err, unwritten) {
		trouble = problem.Explain(unwritten)
		a.err.Problem(trouble)
	}
	if trouble == nil {
		return 0
	}
	return exitCodes[trouble.Kind]
}

// explain returns an error as it is told to the user. It is redacted, since it may quote any input.
func (a *app) explain(err error) *problem.Error {
	trouble := *problem.Explain(err)
	if errors.Is(err, syscall.EROFS) && a.env.Get(project.RelayVariable) != "" {
		trouble.Hint = "An agent of flow run is confined. It can give next, show, diff, verify, update, note, ask, " +
			"obligations and stack for its own task; the rest is left to flow run."
	}
	return ledger.Redacted(&trouble, a.redactor.Document)
}
