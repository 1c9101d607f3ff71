package verify

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/regression"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

// baseStep fails a change after which a test that passed on the base is skipped, or no longer runs.
// It applies only where a gate runs tests.
var baseStep = step{name: ledger.BaseCheck, kind: ledger.BuiltInCheck, occasional: true, plan: planBase}

const lostRemedy = "Undo what keeps the tests from running, such as a skip, an exit or a setting of the runner, and make them pass. " +
	`If that is intended, ask a person to list them under "## Test changes" in the spec.`

func planBase(_ context.Context, r *run) []gate.Step {
	settings := r.session.Project.Config
	gates := slices.DeleteFunc(comparedGates(settings), func(configured config.Gate) bool { return !r.change.concerns(configured) })
	if len(gates) == 0 {
		return nil
	}
	judge := func(ctx context.Context, log io.Writer) (gate.Result, error) {
		c := &baseComparison{run: r, log: log, result: gate.Result{Status: ledger.Passed}}
		err := c.compareAll(ctx, gates)
		c.result.Runs = r.trees.takeRuns()
		return c.result, err
	}
	return judgedBy(judge)
}

// comparedGates returns the gates whose tests are compared with the base's.
func comparedGates(settings *config.Config) []config.Gate {
	return slices.DeleteFunc(slices.Clone(settings.Gates), func(configured config.Gate) bool {
		runsTests := configured.Role == config.RoleTests && testrun.MightRunTests(configured.Run)
		return !runsTests && configured.Results == ""
	})
}

// baseComparison is one run of baseStep.
type baseComparison struct {
	run    *run
	log    io.Writer
	result gate.Result

	shown    []string // for the summary
	notShown []string
}

func (c *baseComparison) compareAll(ctx context.Context, gates []config.Gate) error {
	for _, configured := range gates {
		if err := c.compare(ctx, configured); err != nil {
			return err
		}
	}
	if c.result.Status == ledger.Failed {
		return nil
	}
	if len(c.notShown) > 0 {
		c.result.Status = ledger.NotShown
	}
	c.result.Summary = strings.Join(append(c.notShown, c.shown...), "; ")
	_, err := fmt.Fprintln(c.log, c.result.Summary)
	return err
}

func (c *baseComparison) cannotShow(format string, args ...any) error {
	c.notShown = append(c.notShown, fmt.Sprintf(format, args...))
	return nil
}

// compare sets one gate's results against those of the base.
func (c *baseComparison) compare(ctx context.Context, configured config.Gate) error {
	r := c.run
	at := slices.IndexFunc(r.results, func(check ledger.Check) bool {
		return check.Kind == ledger.GateCheck && check.Name == configured.Name && check.Status == ledger.Passed
	})
	if at < 0 {
		return c.cannotShow("the gate %s did not pass", configured.Name)
	}
	head := r.runner.ResultsOf(r.results[at])
	if head.NamesEveryPass() {
		keepResults(r.session.Project, r.change.Tree, gateCheck(configured), regression.Baseline{Results: head, Red: head.Counts().Failed > 0})
	}
	// A gate in which no runner speaks may have had one on the base.
	mayHaveHadNames := head.Runner == "" && (c.changesScriptOf(configured) || mentionsRunner(r.session, configured))
	if len(head.Tests) == 0 && !mayHaveHadNames {
		return c.cannotShow(namesNoTests, configured.Name)
	}

	base, losses, err := c.findLosses(ctx, configured, head, r.fresh)
	if err == nil && base.recalled && c.blocks(configured, losses) {
		// The machine may have changed since then, as when a test skips without its database.
		base, losses, err = c.findLosses(ctx, configured, head, true)
	}
	if err != nil {
		return err
	}
	c.report(configured, losses)
	passed := base.With(testrun.Passed)
	switch {
	case base.failure != "":
		return c.cannotShow("the gate %s gives no results on the base: %s", configured.Name, base.failure)
	case len(passed) == 0 && len(head.Tests) == 0:
		return c.cannotShow(namesNoTests, configured.Name)
	case len(passed) == 0:
		return c.cannotShow("the gate %s names no test that passes on the base", configured.Name)
	case !base.NamesEveryPass(), !head.NamesEveryPass() && len(regression.Missing(passed, head.Tests)) > 0:
		return c.cannotShow("the gate %s names only some of its tests", configured.Name)
	}
	c.shown = append(c.shown, describeKept(len(passed), len(regression.Missing(passed, head.Tests)), len(losses)))
	return nil
}

const namesNoTests = "the gate %s does not name its tests; its `results` can point to JUnit XML that does"

func describeKept(passed, missing, lost int) string {
	words := fmt.Sprintf("%d of the base's %s still pass", passed-missing, text.Count(passed, "passing test"))
	if missing > lost {
		words += fmt.Sprintf(", %d renamed, moved, deleted or excused", missing-lost)
	}
	if lost > 0 {
		words += fmt.Sprintf(", %d in the findings", lost)
	}
	return words
}

func (c *baseComparison) changesScriptOf(configured config.Gate) bool {
	return slices.ContainsFunc(testrun.Scripts(configured.Run), func(script string) bool {
		return slices.Contains(c.run.change.Files.Paths(), path.Join(configured.Dir, script))
	})
}

// findLosses returns a gate's results on the base, and the tests that the change has lost without an excuse.
func (c *baseComparison) findLosses(
	ctx context.Context, configured config.Gate, head testrun.Results, afresh bool,
) (base baseRun, losses []regression.Loss, err error) {
	base, err = c.run.base.of(ctx, gateCheck(configured), afresh)
	if err != nil {
		return base, nil, err
	}
	losses, err = c.run.lossesSince(ctx, base, head)
	return base, losses, err
}

// lossesSince returns the tests that pass on the base, and that the change has lost without an excuse.
func (r *run) lossesSince(ctx context.Context, base baseRun, head testrun.Results) (losses []regression.Loss, err error) {
	if len(regression.Missing(base.Tests, head.Tests)) == 0 {
		return nil, nil
	}
	if r.source == nil {
		r.source, err = readTestSource(ctx, r.session, r.change)
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(regression.Losses(base.Tests, head, r.source.Source), r.source.excuses), nil
}

func (c *baseComparison) blocks(configured config.Gate, losses []regression.Loss) bool {
	return slices.ContainsFunc(c.run.lossFindings(configured.Name, losses), isBlockingLoss)
}

func isBlockingLoss(finding ledger.Finding) bool {
	return finding.Severity == string(hygiene.Error) && !finding.Waived
}

// lossFindings returns one finding for the losses that are certain, so that one waiver answers one cause, and one for the rest.
func (r *run) lossFindings(check string, losses []regression.Loss) (findings []ledger.Finding) {
	for _, severity := range []hygiene.Severity{hygiene.Error, hygiene.Warning} {
		var lost []string
		for _, loss := range losses {
			if loss.Certain == (severity == hygiene.Error) {
				lost = append(lost, describeLoss(loss))
			}
		}
		if len(lost) == 0 {
			continue
		}
		slices.Sort(lost)
		message := fmt.Sprintf("%s passed on the base, and no longer: %s", text.Count(len(lost), "test"), text.List(lost))
		finding := gate.NewFinding("test-stopped", severity, "", r.runner.Redactor.Text(message), append(lost, check)...)
		finding.Waived = r.session.Record.History.Waiver(finding.Fingerprint) != nil
		findings = append(findings, finding)
	}
	return findings
}

func printedName(test testrun.Test) string { return text.Shorten(text.Line(test.String()), 160) }

func describeLoss(loss regression.Loss) string {
	name := printedName(loss.Test)
	if loss.Outcome == testrun.Skipped {
		return name + " (skipped)"
	}
	return name + " (not run)"
}

func (c *baseComparison) report(configured config.Gate, losses []regression.Loss) {
	for _, loss := range losses {
		fmt.Fprintf(c.log, "%s: %s\n", configured.Name, describeLoss(loss))
	}
	for _, finding := range c.run.lossFindings(configured.Name, losses) {
		c.result.Findings = append(c.result.Findings, finding)
		if isBlockingLoss(finding) && c.result.Status != ledger.Failed {
			c.result.Status, c.result.Summary = ledger.Failed, finding.Rule+": "+finding.Message
			c.result.NextAction = remedyOrWaiver(c.run.session.ID, lostRemedy, finding.Fingerprint)
		}
	}
}
