package verify

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

// cleanStep shows that the gates and the contract passed on the task's tree, and on nothing else.
// Most runs need no check for that.
var cleanStep = step{name: ledger.CleanCheck, kind: ledger.BuiltInCheck, occasional: true, plan: planClean, findings: cleanFindings}

func planClean(ctx context.Context, r *run) []gate.Step {
	c := &cleanRun{run: r, sourceTree: sourceTree{project: r.session.Project, hash: r.change.Tree}}
	err := c.look(ctx)
	if err == nil && len(c.doubts) == 0 && len(c.units) == 0 {
		return nil
	}
	judge := func(ctx context.Context, log io.Writer) (gate.Result, error) {
		if err != nil {
			return gate.Result{}, err
		}
		return c.judge(ctx, log)
	}
	return judgedBy(judge)
}

func cleanFindings(_ context.Context, _ *task.Session, change Change) ([]ledger.Finding, error) {
	return []ledger.Finding{uncleanPass(change), blindTests(change)}, nil
}

// uncleanPass is the finding for work that passes in its worktree alone.
func uncleanPass(change Change) ledger.Finding {
	message := "the pass rests on something that the task's files do not hold"
	return gate.NewFinding("unclean-pass", hygiene.Error, "", message, change.Binding.Tree)
}

// blindTests is the finding for gates that do not run the checkout's code. It is about the gates, and not the work.
func blindTests(change Change) ledger.Finding {
	message := "the tests do not run this checkout's source"
	return gate.NewFinding("blind-tests", hygiene.Error, "", message, string(change.Binding.Config))
}

// cleanRun is one run of cleanStep.
type cleanRun struct {
	run *run
	surroundings
	canaries
	sourceTree

	scratch     *workspace.Scratch // nil until a check needs it
	cleanTree   git.Hash           // the task's, as the clean checkout has it
	log         io.Writer
	result      gate.Result
	conclusions []string
}

// look finds, before any gate has run, what there is to show.
func (c *cleanRun) look(ctx context.Context) error {
	if err := c.lookAround(ctx); err != nil {
		return err
	}
	return c.chooseUnits(ctx)
}

func (c *cleanRun) judge(ctx context.Context, log io.Writer) (gate.Result, error) {
	c.log, c.result = log, gate.Result{Status: ledger.Passed}
	defer c.close(ctx)
	// The canaries come first, since what they find may be one more doubt.
	for _, part := range []func(context.Context) error{c.tryCanaries, c.runClean} {
		if err := part(ctx); err != nil {
			return gate.Result{}, err
		}
		if c.hasEnded() {
			return c.result, nil
		}
	}
	c.result.Summary = strings.Join(c.conclusions, "; ")
	return c.result, nil
}

func (c *cleanRun) hasEnded() bool {
	return c.result.Status != ledger.Passed && c.result.Status != ledger.NotShown
}

// checkOut puts a tree in the scratch checkout, which the later steps then have to fill again.
func (c *cleanRun) checkOut(ctx context.Context, tree git.Hash) error {
	if err := c.open(ctx); err != nil {
		return err
	}
	c.run.trees.current = ""
	return c.scratch.CheckOutTree(ctx, tree, c.run.change.Fork)
}

// checkOutAfresh is checkOut that keeps nothing which an earlier set-up made.
func (c *cleanRun) checkOutAfresh(ctx context.Context, tree git.Hash) error {
	if err := c.open(ctx); err != nil {
		return err
	}
	if err := c.scratch.ForgetSetup(ctx); err != nil {
		return err
	}
	return c.checkOut(ctx, tree)
}

func (c *cleanRun) open(ctx context.Context) (err error) {
	if c.scratch == nil {
		c.scratch, err = workspace.OpenScratchWithin(ctx, c.run.session, c.run.runner)
	}
	return err
}

func (c *cleanRun) close(ctx context.Context) {
	if c.scratch != nil {
		workspace.RemoveScratchStack(ctx, c.run.session)
	}
}

// inWorktree returns how a gate or a requirement ended in the worktree.
func (c *cleanRun) inWorktree(planned gate.Step) ledger.Check {
	for _, check := range c.run.results {
		if check.Kind == planned.Kind && check.Name == planned.Name {
			return check
		}
	}
	return ledger.Check{Status: ledger.NotRun}
}

// keep adds checks to the record of the step.
func (c *cleanRun) keep(checks ...ledger.Check) {
	for _, check := range checks {
		if check.Log != "" {
			check.Replay, check.NextAction = "", "" // they speak of the worktree
			c.result.Runs = append(c.result.Runs, check)
		}
	}
}

// object ends the step for a finding, unless a person has waived that.
func (c *cleanRun) object(finding ledger.Finding, status ledger.CheckStatus, summary, remedy string) {
	record := c.run.session.Record
	finding.Waived = record.History.Waiver(finding.Fingerprint) != nil
	if !slices.ContainsFunc(c.result.Findings, finding.Equal) {
		c.result.Findings = append(c.result.Findings, finding)
	}
	c.logf("%s", finding)
	if finding.Waived {
		c.cannotShowf("%s (waived)", summary)
		return
	}
	c.result.Status, c.result.Summary = status, summary
	c.result.NextAction = remedyOrWaiver(record.ID, remedy, finding.Fingerprint)
}

// cannotShowf records that a part of the claim is not shown. That comes first in the summary.
func (c *cleanRun) cannotShowf(format string, args ...any) {
	c.logf(format, args...)
	c.result.Status = ledger.NotShown
	c.conclusions = slices.Insert(c.conclusions, 0, fmt.Sprintf(format, args...))
}

func (c *cleanRun) concludef(format string, args ...any) {
	c.logf(format, args...)
	c.conclusions = append(c.conclusions, fmt.Sprintf(format, args...))
}

func (c *cleanRun) logf(format string, args ...any) {
	fmt.Fprintln(c.log, text.Line(fmt.Sprintf(format, args...)))
}

func (c *cleanRun) logOutput(check ledger.Check) {
	if check.Log == "" {
		return
	}
	fmt.Fprintln(c.log, text.Indent(check.Excerpt, "  "))
	c.logf("  The whole output is in %s", check.Log)
}
