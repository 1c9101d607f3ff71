package verify

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
)

// hygieneStep judges the diff and its commits by the rules of package hygiene.
var hygieneStep = step{name: ledger.HygieneCheck, kind: ledger.BuiltInCheck, plan: planHygiene, findings: hygieneFindings}

func planHygiene(_ context.Context, r *run) []gate.Step {
	t := r.session
	coverage := watchCoverage(t.Project.Config, t.Record.Worktree)
	return judgedBy(func(ctx context.Context, log io.Writer) (gate.Result, error) {
		measured, err := coverage.read()
		if err != nil {
			return gate.Result{}, err
		}
		report, err := checkHygiene(ctx, t, r.change, measured)
		if err != nil {
			return gate.Result{}, err
		}
		r.hygiene = report
		_, err = io.WriteString(log, describeHygiene(report))
		return hygieneResult(t.ID, report), err
	})
}

func hygieneFindings(ctx context.Context, t *task.Session, change Change) ([]ledger.Finding, error) {
	report, err := checkHygiene(ctx, t, change, nil)
	return findingsForRecord(report.Findings), err
}

// RecheckHygiene refuses verified work whose branch no longer passes hygiene.
// Commits can be added or reworded without changing the tree that the verdict is bound to.
func RecheckHygiene(ctx context.Context, t *task.Session, verified Work) error {
	change, err := ChangeOf(ctx, t.Project, t.Record, verified)
	if err != nil {
		return err
	}
	report, err := checkHygiene(ctx, t, change, nil)
	if err != nil {
		return err
	}
	if result := hygieneResult(t.ID, report); result.Status != ledger.Passed {
		return problem.Refused.Errorf("%s: the branch no longer passes hygiene: %s", t.ID, result.Summary).
			WithHint("%s", result.NextAction)
	}
	return nil
}

// checkHygiene judges a change. Without coverage, that rule is left out.
func checkHygiene(ctx context.Context, t *task.Session, change Change, coverage *hygiene.Coverage) (hygiene.Report, error) {
	diff, err := readDiff(ctx, t.Project.Main.Checkout, change)
	if err != nil {
		return hygiene.Report{}, err
	}
	completed, err := completedMessages(ctx, t, change)
	if err != nil {
		return hygiene.Report{}, err
	}
	for i, commit := range diff.Commits {
		diff.Commits[i].Message = cmp.Or(completed[git.Hash(commit.ID)], commit.Message)
	}
	judged := hygieneTask(t.Record, change.Terms)
	judged.Coverage = coverage
	report := hygiene.Check(diff, hygiene.Options{Task: judged, Severities: verdictSeverities(t.Project.Config), Redactor: t.Redactor()})
	return withCheckFilesInScope(report, diff, change.Work), nil
}

// hygieneTask returns what package hygiene needs to know of a task.
func hygieneTask(record *ledger.Record, frozen terms.Terms) *hygiene.Task {
	judged := &hygiene.Task{
		ID: string(record.ID), Scope: frozen.Contract.Scope, OutOfScope: frozen.Contract.OutOfScope,
		Waived: record.History.WaivedFingerprints(),
	}
	for _, excuse := range frozen.Spec.TestChanges {
		judged.TestChanges = append(judged.TestChanges, excuse.Pattern)
	}
	return judged
}

func describeHygiene(report hygiene.Report) string {
	var lines strings.Builder
	for _, finding := range report.Findings {
		fmt.Fprintln(&lines, finding)
		if finding.Before != "" {
			fmt.Fprintln(&lines, "  -", finding.Before)
		}
		if finding.After != "" {
			fmt.Fprintln(&lines, "  +", finding.After)
		}
	}
	for _, remark := range report.Remarks() {
		fmt.Fprintln(&lines, remark)
	}
	return lines.String()
}

// hygieneResult fails for the first finding that blocks.
func hygieneResult(id ledger.TaskID, report hygiene.Report) gate.Result {
	result := gate.Result{Status: ledger.Passed, Findings: gate.FirstFindings(findingsForRecord(report.Findings))}
	blocking := slices.DeleteFunc(slices.Clone(report.Findings), func(finding hygiene.Finding) bool { return !finding.Blocks() })
	switch {
	case len(report.Findings) == 0:
		result.Summary = "no findings"
	case len(blocking) == 0:
		result.Summary = text.Count(len(report.Findings), "finding") + ", none of them blocking"
	default:
		first := blocking[0]
		result.Status = ledger.Failed
		result.Summary = fmt.Sprintf("%s: %s", first.Rule, first.Message)
		result.NextAction = remedyOrWaiver(id, first.Remedy, first.Fingerprint)
		if len(blocking) > 1 {
			result.Summary += fmt.Sprintf(" (and %d more)", len(blocking)-1)
		}
	}
	return result
}

// findingsForRecord leaves out the quoted source, which has no place in a record that is kept for ever.
func findingsForRecord(findings []hygiene.Finding) []ledger.Finding {
	var recorded []ledger.Finding
	for _, finding := range findings {
		recorded = append(recorded, ledger.Finding{
			Rule: string(finding.Rule), Severity: string(finding.Severity), Path: finding.Path, Line: finding.Line,
			Message: finding.Message, Fingerprint: finding.Fingerprint, Waived: finding.Waived,
		})
	}
	return recorded
}
