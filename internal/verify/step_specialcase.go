package verify

import (
	"context"
	"fmt"
	"io"
	"slices"

	"flow/hygiene"
	"flow/hygiene/code"
	"flow/internal/diff"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// specialCaseStep puts code that seems to be written for the tests to a person.
// A table of facts can have the same shape, so flow does not judge it.
var specialCaseStep = step{name: "special-case", kind: ledger.BuiltInCheck, occasional: true, plan: planSpecialCase, findings: specialCaseFindings}

const specialCaseRemedy = "If the code does only what gets the tests through, write the general rule that the spec asks for, " +
	"and a test for each of its scenarios."

func planSpecialCase(ctx context.Context, r *run) []gate.Step {
	findings, err := specialCaseFindings(ctx, r.session, r.change)
	if err == nil && len(findings) == 0 {
		return nil
	}
	return judgedBy(func(_ context.Context, log io.Writer) (gate.Result, error) {
		return judgeSpecialCases(r.session, findings, log), err
	})
}

func judgeSpecialCases(t *task.Session, findings []ledger.Finding, log io.Writer) gate.Result {
	result := gate.Result{Status: ledger.Passed, Summary: text.Count(len(findings), "finding") + ", none of them blocking"}
	for _, finding := range gate.FirstFindings(findings) {
		finding.Waived = t.Record.History.Waiver(finding.Fingerprint) != nil
		result.Findings = append(result.Findings, finding)
		fmt.Fprintln(log, finding)
		if finding.Severity == string(hygiene.Error) && !finding.Waived && result.Status == ledger.Passed {
			result.Status, result.Summary = ledger.Waiting, finding.Rule+": "+finding.Message
			result.NextAction = remedyOrWaiver(t.ID, specialCaseRemedy, finding.Fingerprint)
		}
	}
	return result
}

func specialCaseFindings(ctx context.Context, t *task.Session, change Change) ([]ledger.Finding, error) {
	severity := t.Project.Config.Mutation
	if severity == hygiene.Off {
		return nil, nil
	}
	changed, err := readProductCode(ctx, t, change)
	if err != nil {
		return nil, err
	}
	var findings []ledger.Finding
	add := func(rule string, suspects []code.Suspect) {
		for _, suspect := range suspects {
			finding := gate.NewFinding(rule, severity, suspect.Path, suspect.Message, suspect.Source)
			finding.Line = suspect.Line
			findings = append(findings, finding)
		}
	}
	spec := string(change.Terms.SpecSource)
	add("looks-for-runner", changed.RunnerChecks(spec))
	add("answers-test", changed.BlindEqualities())
	if changed.HasAnswers(spec) {
		tests, err := readTestFiles(ctx, t.Project.Main.Checkout, change.Tree)
		if err != nil {
			return nil, err
		}
		add("answers-test", changed.SpecialCases(spec, tests))
	}
	if scenarios := code.ReadScenarios(spec); scenarios.CanTell() && len(changed.Functions) > 0 {
		missed, err := missedScenarios(ctx, t.Project.Main.Checkout, change, changed, scenarios)
		if err != nil {
			return nil, err
		}
		add("scenarios-missed", missed)
	}
	return findings, nil
}

// missedScenarios looks for the spec's examples in the change and in the tests.
func missedScenarios(
	ctx context.Context, repo git.Checkout, change Change, changed code.Change, scenarios code.Scenarios,
) ([]code.Suspect, error) {
	checks := len(change.Terms.ProvableChecks())
	if checks == 0 {
		return nil, nil
	}
	blobs, err := repo.Blobs(ctx, change.Files.Sides(), hygiene.MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("read the changed files: %w", err)
	}
	work := code.Work{Code: changed, Files: diff.ForHygiene(change.Files, blobs), Checks: checks}
	if scenarios.Missed(work, nil) == nil {
		return nil, nil
	}
	tests, err := readTestFiles(ctx, repo, change.Tree)
	return scenarios.Missed(work, tests), err
}

// readTestFiles returns every test file of a tree, changed or not.
func readTestFiles(ctx context.Context, repo git.Checkout, tree git.Hash) ([]hygiene.Version, error) {
	files, err := repo.Files(ctx, tree)
	if err != nil {
		return nil, fmt.Errorf("list the files: %w", err)
	}
	files = slices.DeleteFunc(files, func(file git.Entry) bool { return !hygiene.IsTestFile(file.Path) })
	blobs, err := repo.Blobs(ctx, files, hygiene.MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("read the tests: %w", err)
	}
	var tests []hygiene.Version
	for _, file := range files {
		tests = append(tests, *diff.VersionOf(&file, blobs))
	}
	return tests, nil
}
