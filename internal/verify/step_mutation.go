package verify

import (
	"context"
	"fmt"
	"io"
	"strings"

	"flow/hygiene"
	"flow/hygiene/code"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/mutation"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// mutationStep breaks each changed function on purpose in the scratch checkout, to see the tests fail.
var mutationStep = step{name: ledger.MutationCheck, kind: ledger.BuiltInCheck, occasional: true, plan: planMutation, findings: mutationFindings}

const untestedRemedy = "Have a test call each function that is named, on each path that the spec asks for, and assert on " +
	"the very result or effect. If a function is only a stub, write it."

func planMutation(ctx context.Context, r *run) []gate.Step {
	if r.session.Project.Config.Mutation == hygiene.Off {
		return nil
	}
	changed, err := readProductCode(ctx, r.session, r.change)
	if err == nil && !hasMutationToReport(r, changed) {
		return nil
	}
	return judgedBy(func(ctx context.Context, log io.Writer) (gate.Result, error) {
		if err != nil {
			return gate.Result{}, err
		}
		result, err := judgeMutants(ctx, r, changed, log)
		result.Runs = r.trees.takeRuns()
		return result, err
	})
}

// hasMutationToReport is true if there is code to break and a gate to notice it. For a task with a new check it is
// true of any change to code, since the verdict must then say why nothing was broken.
func hasMutationToReport(r *run, changed code.Change) bool {
	if len(r.change.Terms.ProvableChecks()) > 0 {
		return !changed.IsEmpty()
	}
	return len(changed.Functions)+len(changed.Unread) > 0 && len(gatesThatTest(r.session.Project.Config, r.change)) > 0
}

func mutationFindings(ctx context.Context, t *task.Session, change Change) ([]ledger.Finding, error) {
	changed, err := readProductCode(ctx, t, change)
	if err != nil {
		return nil, err
	}
	return []ledger.Finding{untestedChange(t.Project.Config, changed, "the tests miss most of the change")}, nil
}

func judgeMutants(ctx context.Context, r *run, changed code.Change, log io.Writer) (gate.Result, error) {
	switch {
	case len(gatesThatTest(r.session.Project.Config, r.change)) == 0:
		return gate.Result{Status: ledger.NotShown, Summary: "no gate runs tests, so nothing was broken on purpose"}, nil
	case len(changed.Functions) == 0 && len(changed.Unread) > 0:
		return gate.Result{Status: ledger.NotShown, Summary: cannotBreak(changed.Unread)}, nil
	case len(changed.Functions) == 0:
		return gate.Result{Status: ledger.NotShown, Summary: "no function has a changed statement to break on purpose"}, nil
	}
	if blind := blindTests(r.change); r.session.Record.History.Waiver(blind.Fingerprint) != nil {
		return gate.Result{Status: ledger.NotShown, Summary: blind.Message}, nil
	}
	tests := newMutantTests(r, log)
	if len(tests.checks) == 0 {
		return gate.Result{Status: ledger.NotShown, Summary: "no tests pass that a broken function could make fail"}, nil
	}
	hasNewCheck := len(r.change.Terms.ProvableChecks()) > 0
	functions, budget := changed.Functions, tests.fullBudget()
	if !hasNewCheck {
		functions, budget = tests.smallBudget(functions)
	}
	report, err := mutation.Run(ctx, functions, tests.try, budget)
	if err != nil {
		return gate.Result{}, err
	}

	result := gate.Result{Status: ledger.Passed, Summary: describeMutants(report, changed), Findings: survivorWarnings(report)}
	result.Noticed = spansOf(report.Noticed)
	miss := describeMiss(report)
	if miss != "" || len(report.Noticed) == 0 || len(changed.Unread) > 0 {
		result.Status = ledger.NotShown
	}
	if miss != "" && hasNewCheck {
		finding := untestedChange(r.session.Project.Config, changed, miss)
		finding.Waived = r.session.Record.History.Waiver(finding.Fingerprint) != nil
		result.Findings = append(result.Findings, finding)
		if finding.Severity == string(hygiene.Error) && !finding.Waived {
			result.Status, result.Summary = ledger.Failed, finding.Rule+": "+finding.Message
			result.NextAction = remedyOrWaiver(r.session.ID, untestedRemedy, finding.Fingerprint)
		}
	}
	for _, finding := range result.Findings {
		fmt.Fprintln(log, finding)
	}
	return result, nil
}

// untestedChange returns the finding that blocks. A waiver holds for as long as the changed functions stay the same.
func untestedChange(settings *config.Config, changed code.Change, message string) ledger.Finding {
	var content []string
	for _, function := range changed.Functions {
		content = append(content, function.Path, function.Source())
	}
	return gate.NewFinding("untested-change", settings.Mutation, "", message, content...)
}

// describeMiss says how the tests miss most of the change, or returns "" if they do not.
func describeMiss(report mutation.Report) string {
	switch {
	case report.MostlyUnnoticed() && len(report.Unnoticed) == 1:
		return report.Unnoticed[0].String()
	case report.MostlyUnnoticed():
		return fmt.Sprintf("%s (and %d more)", report.Unnoticed[0], len(report.Unnoticed)-1)
	case report.MostlyUnrun():
		return fmt.Sprintf("at least %d of %d changed statements never run: %s",
			report.UnrunStatements(), report.Statements, report.Unrun[0])
	}
	return ""
}

func survivorWarnings(report mutation.Report) []ledger.Finding {
	var findings []ledger.Finding
	warn := func(rule string, function *code.Function, line int, message string) {
		finding := gate.NewFinding(rule, hygiene.Warning, function.Path, message, function.Source(), fmt.Sprint(line-function.Line))
		finding.Line = line
		findings = append(findings, finding)
	}
	for _, survivor := range report.Unnoticed {
		warn(ledger.UnnoticedRule, survivor.Function, survivor.Function.Line, survivor.String())
	}
	for _, place := range report.Unrun {
		warn(ledger.UnrunRule, place.Function, place.Line, place.String())
	}
	return findings
}

// describeMutants says what was shown, and what was not got to.
func describeMutants(report mutation.Report, changed code.Change) string {
	parts := []string{fmt.Sprintf("the tests notice %d of %s when broken",
		len(report.Noticed), text.Count(len(changed.Functions), "changed function"))}
	if report.MostlyUnrun() {
		parts = append(parts, "most changed statements never run")
	}
	if len(report.Unbroken) > 0 {
		parts = append(parts, "no mutant of "+namesOf(report.Unbroken)+" could be built and tested")
	}
	if len(report.Untried) > 0 {
		parts = append(parts, "the budget did not reach "+namesOf(report.Untried))
	}
	if report.StatementsOpen {
		parts = append(parts, "the budget ended before most changed statements were seen to run")
	}
	if len(changed.Unread) > 0 {
		parts = append(parts, cannotBreak(changed.Unread))
	}
	return strings.Join(parts, "; ")
}

func cannotBreak(paths []string) string {
	return "flow cannot parse " + text.List(paths) + ", so nothing there was broken on purpose"
}

func spansOf(functions []*code.Function) []ledger.Span {
	var spans []ledger.Span
	for _, function := range functions {
		last := function.Line + strings.Count(strings.TrimRight(function.Source(), "\n"), "\n")
		spans = append(spans, ledger.Span{Path: function.Path, Function: function.Name, First: function.Line, Last: last})
	}
	return spans
}

func namesOf(functions []*code.Function) string {
	var names []string
	for _, function := range functions {
		names = append(names, function.Name)
	}
	return text.List(names)
}
