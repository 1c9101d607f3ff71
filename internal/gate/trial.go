package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"flow/internal/proc"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

const seedVariable = "FLOW_SEED"

// The shell's codes for a command that it could not start.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// trial is one run of a step's command.
type trial struct {
	runner *Runner
	step   Step
	log    *os.File
	seed   int // 0 outside a sweep
}

// ending is a command that ran to its end.
type ending struct {
	code   int
	output span
	ends   []byte // of the output, after a failure
	tests  testrun.Results
}

func (t trial) run(ctx context.Context) Result {
	if info, err := os.Stat(t.runner.dir(t.step)); err != nil || !info.IsDir() {
		return Result{
			Status: ledger.Errored, Summary: "its folder " + t.step.Dir + " is not in the checkout",
			NextAction: "Restore the folder, or correct the gate's dir in .flow/config.yaml.",
		}
	}
	var result Result
	end, err := t.executeOnce(ctx)
	switch {
	case errors.Is(err, proc.ErrTimeout):
		result = Result{
			Status: ledger.Errored, Summary: fmt.Sprintf("timed out after %s", t.step.Timeout),
			NextAction: "Find what hangs, or raise the timeout in .flow/config.yaml.",
		}
	case err != nil:
		return unrun(err)
	default:
		result = t.judge(end)
		result.exitCode, result.tests = &end.code, end.tests
	}
	result.output = &end.output
	if result.Status != ledger.Passed {
		result.replay = t.replay()
		result.NextAction += " To run it alone: " + result.replay
	}
	return result
}

func (t trial) judge(end ending) Result {
	if script := t.missingScript(end); script != "" {
		return Result{
			Status: ledger.Failed, cause: ledger.MissingScript, Summary: fmt.Sprintf("exit %d: %s is missing", end.code, script),
			NextAction: "Write the script that the check calls.",
		}
	}
	switch {
	case t.lacksTool(end):
		return Result{
			Status: ledger.Errored, Summary: fmt.Sprintf("exit %d: a program is missing or not executable", end.code),
			NextAction: "Install the program that the output names, or correct the command.",
		}
	case end.code == 0:
		return judgeResults(end)
	case end.cause() == ledger.NoSuchTest:
		return noTestsRan(end)
	}
	return Result{
		Status: ledger.Failed, cause: end.cause(), Summary: fmt.Sprintf("exit %d", end.code),
		NextAction: "Fix the first error in the output.",
	}
}

// executeOnce runs the command, unless it is a contract's check and an earlier step has run the very same.
func (t trial) executeOnce(ctx context.Context) (ending, error) {
	shared := t.step.shared
	if shared == nil || t.seed != 0 {
		return t.execute(ctx, t.step.readsResults())
	}
	if shared.ending != nil && t.step.isContracted() {
		return t.repeat(shared)
	}
	end, err := t.execute(ctx, true)
	if err == nil && shared.ending == nil {
		first := end
		shared.ending, shared.name = &first, t.step.Name
		shared.output, err = withinLimit(end.output.of(t.log))
	}
	if !t.step.readsResults() {
		end.tests = testrun.Results{}
	}
	return end, err
}

func (t trial) execute(ctx context.Context, readResults bool) (end ending, err error) {
	line, env := t.step.Command, t.runner.Env
	var watch *testrun.Watch
	if readResults {
		watch, err = testrun.Begin(testrun.Command{
			Line: line, Root: t.runner.Dir, Dir: t.runner.dir(t.step), Getenv: env.Get, Reports: t.step.Reports,
		})
		if err != nil {
			return end, err
		}
		defer watch.Close()
		line, env = watch.Line, env.With(watch.Variables)
	}
	if t.seed != 0 {
		env = env.With(map[string]string{seedVariable: strconv.Itoa(t.seed)})
	}
	if (t.seed != 0 || t.step.Uncached) && env.Has("go") { // its cache does not see a variable that TestMain reads
		line = `GOFLAGS="$(go env GOFLAGS) -count=1"; export GOFLAGS` + "\n" + line
	}
	if end.output.start, err = t.logSize(); err != nil {
		return end, err
	}
	code, runErr := t.runLine(ctx, line, env)
	size, err := t.logSize()
	if err != nil {
		return end, err
	}
	end.code, end.output.size = code, size-end.output.start
	if code != 0 {
		end.ends, _ = readEnds(end.output.of(t.log), end.output.size) // seal reports a log that cannot be read
	}
	if runErr != nil || watch == nil {
		return end, runErr
	}
	end.tests, err = watch.Results(end.output.of(t.log))
	end.tests.ExitCode = code
	return end, err
}

// runLine runs a shell line with its output going to the log, and returns its exit code.
func (t trial) runLine(ctx context.Context, line string, env proc.Env) (int, error) {
	var under []string
	if t.runner.Confine != nil {
		words, done, err := t.runner.Confine(ctx, t.runner.Dir)
		if err != nil {
			return -1, err
		}
		defer done()
		under = words
	}
	ctx, stop := withOutputLimit(ctx, t.log, maxOutput)
	defer stop()
	code, err := proc.Run(ctx, proc.Command{
		Args: proc.Shell(line), Under: under, Dir: t.runner.dir(t.step), Env: env, Stdout: t.log, Stderr: t.log,
		Timeout: t.step.Timeout, Tethered: true,
	})
	if errors.Is(context.Cause(ctx), errFlood) {
		return -1, errFlood
	}
	return code, err
}

func (t trial) logSize() (int64, error) {
	info, err := t.log.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// replay is the command that runs the trial by itself.
func (t trial) replay() string {
	line, seed := t.step.Command, ""
	if t.step.Dir != "" {
		line = "cd " + text.ShellWord(t.step.Dir) + " && " + line
	}
	if t.seed != 0 {
		seed = fmt.Sprintf("%s=%d ", seedVariable, t.seed)
	}
	return fmt.Sprintf("%sflow exec %s -- sh -c %s", seed, t.runner.Task, text.ShellWord(line))
}
