package gate

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"flow/internal/text"
	"flow/ledger"
)

// sweep runs a step's command: once, or for each seed up to the first that does not pass.
func (r *Runner) sweep(ctx context.Context, step Step, log *os.File) (result Result) {
	if step.Poll > 0 {
		return trial{runner: r, step: step, log: log}.poll(ctx)
	}
	if step.Seeds == 0 {
		return trial{runner: r, step: step, log: log}.runWithRetries(ctx)
	}
	var known []ledger.KnownFailure
	for seed := 1; seed <= step.Seeds; seed++ {
		fmt.Fprintf(log, "flow: %s=%d\n", seedVariable, seed)
		result = trial{runner: r, step: step, log: log, seed: seed}.runWithRetries(ctx)
		if result.Status != ledger.Passed {
			result.seed, result.Summary = seed, fmt.Sprintf("seed %d: %s", seed, result.Summary)
			return result
		}
		known = append(known, slices.DeleteFunc(result.Known, func(test ledger.KnownFailure) bool { return slices.Contains(known, test) })...)
	}
	result.Summary, result.Known = text.Count(step.Seeds, "seed")+" passed", known
	if len(known) > 0 {
		result.Summary += ", apart from " + text.Count(len(known), "known failure")
	}
	return result
}

// runWithRetries reports on the first failure, unless the step's appeal rules otherwise.
// A retry can show that failure to be flaky, and never makes it a pass.
func (t trial) runWithRetries(ctx context.Context) Result {
	first := Failure{Result: t.run(ctx), trial: t}
	for retry := 1; retry <= t.step.Retries && first.Status == ledger.Failed; retry++ {
		fmt.Fprintf(t.log, "flow: retry %d of %d\n", retry, t.step.Retries)
		again := t.run(ctx)
		first.Retries = append(first.Retries, again)
		switch again.Status {
		case ledger.Passed:
			first.Result = first.AsFlaky(fmt.Sprintf("failed (%s), then passed on retry %d", first.Summary, retry))
		case ledger.Errored:
			return first.Result
		}
	}
	if t.step.Appeal == nil || first.Status != ledger.Failed && first.Status != ledger.Flaky {
		return first.Result
	}
	result, err := t.step.Appeal(ctx, first)
	if err != nil {
		return unrun(err)
	}
	return result
}

// poll waits for something outside to come right, so a late pass is a pass.
func (t trial) poll(ctx context.Context) Result {
	deadline := time.Now().Add(t.step.Timeout)
	for {
		result := t.run(ctx)
		if result.Status != ledger.Failed {
			return result
		}
		left := time.Until(deadline) - t.step.Poll
		if left <= 0 {
			result.Summary += ", and its time for polling is up"
			return result
		}
		select {
		case <-ctx.Done():
			return unrun(ctx.Err())
		case <-time.After(t.step.Poll):
			t.step.Timeout = max(left, t.step.Poll)
		}
	}
}
