package verify

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/gate"
	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

// examStep sees that no test of the check files was skipped. The author cannot change such a test,
// but could keep it from running, and its command would pass on the strength of the others.
var examStep = step{name: ledger.ExamCheck, kind: ledger.BuiltInCheck, occasional: true, plan: planExam}

const skippedRemedy = "Remove what skips it, such as set-up, a setting of the runner or a call in the code, and make it pass."

func planExam(_ context.Context, r *run) []gate.Step {
	files := r.change.Terms.Files
	count := len(files.Open) + len(files.Held)
	if count == 0 {
		return nil
	}
	return judgedBy(func(_ context.Context, log io.Writer) (gate.Result, error) {
		result := gate.Result{Status: ledger.Passed, Summary: "the checks ran with " + text.Count(count, "frozen check file")}
		for _, finding := range gate.FirstFindings(r.skippedExamTests()) {
			finding.Waived = r.session.Record.History.Waiver(finding.Fingerprint) != nil
			result.Findings = append(result.Findings, finding)
			fmt.Fprintln(log, finding)
			if !finding.Waived && result.Status == ledger.Passed {
				result.Status, result.Summary = ledger.Failed, finding.Rule+": "+finding.Message
				result.NextAction = remedyOrWaiver(r.session.ID, skippedRemedy, finding.Fingerprint)
			}
		}
		return result, nil
	})
}

// skippedExamTests returns a finding for each test of the check files that was skipped, and passed nowhere in the run.
// Some runners report a test as skipped if the command merely does not select it.
func (r *run) skippedExamTests() []ledger.Finding {
	passed := map[testrun.Test]bool{}
	for _, check := range r.results {
		if check.Kind == ledger.GateCheck || check.Kind == ledger.RequirementCheck {
			for _, test := range r.testsOf(check, testrun.Passed) {
				passed[test] = true
			}
		}
	}
	var findings []ledger.Finding
	for _, check := range r.results {
		if check.Kind != ledger.RequirementCheck {
			continue
		}
		for _, test := range r.testsOf(check, testrun.Skipped) {
			finding, isExam := r.skipFinding(check.Name, test)
			if isExam && !passed[test] && !slices.ContainsFunc(findings, finding.Equal) {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// testsOf returns the tests that ended in one way, in a check or in its run in the scratch checkout.
// They come without the outcome, so that those of two checks compare.
func (r *run) testsOf(check ledger.Check, outcome testrun.Outcome) []testrun.Test {
	var tests []testrun.Test
	for _, ran := range append([]ledger.Check{check}, check.Runs...) {
		if ran.Kind == ledger.BaselineCheck { // a run on the base
			continue
		}
		for _, test := range r.runner.ResultsOf(ran).With(outcome) {
			test.Outcome = ""
			tests = append(tests, test)
		}
	}
	return tests
}

// skipFinding returns the finding for a skipped test, if that is in a check file which asks for no skip itself.
func (r *run) skipFinding(requirement string, test testrun.Test) (finding ledger.Finding, isExam bool) {
	const rule = "check-skipped"
	files, frozen := r.change.Terms.Files, string(r.session.Record.ContractSHA)
	mustRun := func(file contract.File) bool { return holdsTest(file, test) && !maySkip(file) }
	if i := slices.IndexFunc(files.Open, mustRun); i >= 0 {
		message := fmt.Sprintf("the frozen test %s was skipped", test.Name)
		return gate.NewFinding(rule, hygiene.Error, files.Open[i].Path, message, frozen, test.Name), true
	}
	message := fmt.Sprintf("a held-back test of %s was skipped", requirement)
	return gate.NewFinding(rule, hygiene.Error, "", message, frozen, requirement), slices.ContainsFunc(files.Held, mustRun)
}

// holdsTest goes by the test's file if the runner names that, and otherwise by its name as the source would spell it.
func holdsTest(file contract.File, test testrun.Test) bool {
	if test.File != "" {
		return path.Clean(test.File) == file.Path
	}
	return slices.ContainsFunc([]string{" %s(", `"%s"`, "'%s'", "`%s`"}, func(spelling string) bool {
		return bytes.Contains(file.Content, fmt.Appendf(nil, spelling, test.Name))
	})
}

// skipWords are in the ways in which test frameworks skip a test, or expect it to fail.
const skipWords = "skip xfail expectedfailure #[ignore @ignore @disabled @enabled assume pending todo xit( xtest( xdescribe .only"

func maySkip(file contract.File) bool {
	source := strings.ToLower(strings.ReplaceAll(string(file.Content), "exit(", ""))
	return slices.ContainsFunc(strings.Fields(skipWords), func(word string) bool { return strings.Contains(source, word) })
}
