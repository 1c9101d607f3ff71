package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"flow/internal/proc"
	"flow/internal/redact"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

// Place is a checkout, and the environment of the commands that run there.
type Place struct {
	Dir       string
	Env       proc.Env          // the whole environment of a command
	Variables map[string]string // the part of it that flow set
	PassedOn  map[string]string // what is recorded in place of those that come from the user's shell
	Redactor  *redact.Redactor
}

// Runner runs steps in one checkout and keeps their output in one folder.
type Runner struct {
	Task ledger.TaskID
	Place
	LogRoot   string // records name their logs from here
	LogFolder string // with slashes, from LogRoot
	Version   string
	Observer  Observer
	Now       func() time.Time

	// BringUp, if set, is called before each command that needs a stack. Unless
	// it passes, its result stands for that of the command.
	BringUp func(ctx context.Context, log io.Writer) Result

	// Confine, if set, returns the words that start a command in a sandbox for a checkout, and what to call after it.
	Confine func(ctx context.Context, checkout string) (under []string, done func(), err error)

	outer   *Runner // numbers the logs and keeps the results, if set
	logs    int
	results map[string]testrun.Results // by the log of their check
}

// Within returns a runner for commands that are part of one of r's steps. They
// run in another place, keep their logs beside r's, and are not announced.
func (r *Runner) Within(place Place) *Runner {
	inner := *r
	inner.Place, inner.Observer, inner.outer, inner.BringUp = place, Unobserved{}, r, nil
	return &inner
}

// Unobserved is an Observer that shows nothing.
type Unobserved struct{}

// Started implements Observer.
func (Unobserved) Started(ledger.TaskID, Step, string) {}

// Finished implements Observer.
func (Unobserved) Finished(ledger.TaskID, ledger.Check) {}

func (r *Runner) outermost() *Runner {
	if r.outer != nil {
		return r.outer.outermost()
	}
	return r
}

func (r *Runner) nextLog() int {
	counter := r.outermost()
	counter.logs++
	return counter.logs
}

func (r *Runner) run(ctx context.Context, step Step, check *ledger.Check) {
	defer conceal(step, check)
	label := url.QueryEscape(text.Shorten(step.Name, 20))
	name := path.Join(r.LogFolder, fmt.Sprintf("%02d-%s%s", r.nextLog(), label, logSuffix(step)))
	logPath := filepath.Join(r.LogRoot, filepath.FromSlash(name))
	check.Environment = r.environment(step)

	log, err := os.OpenFile(logPath, os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		r.fill(check, unrun(err))
		return
	}
	defer func() { _ = log.Close() }() // seal has synced it

	r.Observer.Started(r.Task, step, logPath)
	started := r.Now()
	var result Result
	if step.Judge == nil {
		result = r.commandWithOverlay(ctx, step, log)
		check.Environment = r.environment(step) // a stack adds its ports
	} else if result, err = step.Judge(ctx, log); err != nil {
		result = unrun(err)
	}
	check.DurationMS = r.Now().Sub(started).Milliseconds()

	output, err := seal(log, result.output)
	if err != nil {
		result = unrun(fmt.Errorf("keep the output: %w", err))
	}
	r.fill(check, result)
	check.Findings = append(check.Findings, step.Warnings...)
	check.Log, check.LogSHA256 = name, output.digest
	r.keepResults(check, result.tests)
	check.Excerpt = excerpt(r.Redactor.Output(output.ends), check.Status == ledger.Passed)
}

func (r *Runner) command(ctx context.Context, step Step, log *os.File) Result {
	if step.NeedsStack && r.BringUp != nil {
		if result := r.BringUp(ctx, log); result.Status != ledger.Passed {
			return result
		}
	}
	if step.Before != nil {
		if err := step.Before(ctx); err != nil {
			return unrun(err)
		}
	}
	return r.sweep(ctx, step, log)
}

func (r *Runner) fill(check *ledger.Check, result Result) {
	check.Status, check.Findings, check.Runs = result.Status, ledger.Redacted(result.Findings, r.Redactor.Text), result.Runs
	check.ExitCode, check.Cause, check.Seed, check.Replay = result.exitCode, result.cause, result.seed, r.Redactor.Output(result.replay)
	check.Summary, check.NextAction = r.Redactor.Output(result.Summary), r.Redactor.Output(result.NextAction)
	check.Known = ledger.Redacted(result.Known, r.Redactor.Output)
	check.Noticed = result.Noticed
}

func unrun(err error) Result {
	if errors.Is(err, context.Canceled) {
		return Result{Status: ledger.Errored, Summary: ledger.Interrupted, NextAction: "Run it again."}
	}
	return Result{Status: ledger.Errored, Summary: err.Error(), NextAction: "Remove that cause, then run it again."}
}

// OutputOf returns all that a check printed, which this runner or one that is Within it has run.
func (r *Runner) OutputOf(check ledger.Check) ([]byte, error) {
	output, err := os.ReadFile(filepath.Join(r.LogRoot, filepath.FromSlash(check.Log)))
	if err != nil {
		return nil, fmt.Errorf("read the output of %s: %w", check.Name, err)
	}
	return output, nil
}

func (r *Runner) dir(step Step) string { return filepath.Join(r.Dir, filepath.FromSlash(step.Dir)) }

func (r *Runner) environment(step Step) *ledger.Environment {
	variables := map[string]string{}
	for name, value := range r.Variables {
		variables[name] = r.Redactor.Value(name, cmp.Or(r.PassedOn[name], value))
	}
	return &ledger.Environment{Platform: runtime.GOOS + "/" + runtime.GOARCH, Flow: r.Version, Dir: r.dir(step), Variables: variables}
}
