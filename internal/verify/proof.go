package verify

import (
	"context"
	"fmt"
	"io"
	"strings"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/text"
	"flow/ledger"
)

// proof is one run of proofStep.
type proof struct {
	main     *git.Repo
	settings *config.Config
	record   *ledger.Record
	change   Change
	edits    []testEdit
	mixed    []string // the changed files that hold tests which cannot be parted from their code

	changesExpectations bool // as hygiene has found
	hygiene             hygiene.Report
	basePassed          bool // whatever passed on the base is shown to pass still

	trees       *trees
	base        *baseResults
	log         io.Writer
	result      gate.Result
	conclusions []string // for the summary
	gaps        []string // what could not be shown, and why
}

// run carries out the parts of the proof in a scratch checkout, and stops after one that does not pass.
func (p *proof) run(ctx context.Context, trees *trees, log io.Writer) (gate.Result, error) {
	p.trees, p.log, p.result = trees, log, gate.Result{Status: ledger.Passed}
	for _, requirement := range p.record.Requirements {
		if requirement.Red != "" {
			p.logf("before the work, %s fails %s", requirement.ID, requirement.Red.Describe())
		}
	}
	parts := []func(context.Context) error{
		p.oldTestsOnNewCode, p.confirmRewordings, p.oldScriptsOnNewCode, p.redTestsOnNewCode, p.newTestsOnOldCode,
	}
	for _, part := range parts {
		if err := part(ctx); err != nil {
			return gate.Result{}, err
		}
		if p.result.Status != ledger.Passed {
			return p.result, nil
		}
	}
	if len(p.mixed) > 0 {
		p.notShown(p.mixed[0], "the tests in "+text.List(p.mixed)+" could not be parted from the code around them")
	}
	if len(p.gaps) > 0 {
		p.result.Status = ledger.NotShown
	}
	p.result.Summary = strings.Join(append(p.gaps, p.conclusions...), "; ")
	return p.result, nil
}

// runCheck runs a check on a variant. The log gets the output of one that could not run.
func (p *proof) runCheck(ctx context.Context, on variant, planned gate.Step) (ledger.Check, error) {
	check, err := p.trees.run(ctx, on, planned)
	if err != nil && check.Log != "" {
		p.logOutput(check)
	}
	return check, err
}

// addFinding records a finding, and fails the proof for it unless it is waived or only a warning.
func (p *proof) addFinding(finding ledger.Finding, remedy string) {
	finding.Waived = p.isWaived(finding)
	p.result.Findings = append(p.result.Findings, finding)
	fmt.Fprintln(p.log, finding)
	switch {
	case finding.Waived || finding.Severity != string(hygiene.Error):
		p.conclusions = append(p.conclusions, finding.Standing()+": "+finding.Rule)
	case p.result.Status == ledger.Passed:
		p.endAs(ledger.Failed, finding.Rule+": "+finding.Message, remedyOrWaiver(p.record.ID, remedy, finding.Fingerprint))
	}
}

// notShown records that a part of the proof could not be made. The proof then stops no pass, and is no part of one.
func (p *proof) notShown(path, why string) {
	finding := gate.NewFinding("unproved", hygiene.Warning, path, why)
	p.result.Findings = append(p.result.Findings, finding)
	fmt.Fprintln(p.log, finding)
	p.gaps = append(p.gaps, why)
}

func (p *proof) isWaived(finding ledger.Finding) bool {
	return p.record.History.Waiver(finding.Fingerprint) != nil
}

// endAs gives the proof a result other than a pass.
func (p *proof) endAs(status ledger.CheckStatus, summary, nextAction string) {
	p.result.Status, p.result.Summary, p.result.NextAction = status, summary, nextAction
}

func (p *proof) logf(format string, args ...any) {
	fmt.Fprintln(p.log, text.Line(fmt.Sprintf(format, args...)))
}

// concludef is logf for words that belong in the summary too.
func (p *proof) concludef(format string, args ...any) {
	p.logf(format, args...)
	p.conclusions = append(p.conclusions, fmt.Sprintf(format, args...))
}

func (p *proof) logOutput(check ledger.Check) {
	fmt.Fprintln(p.log, text.Indent(check.Excerpt, "  "))
	p.logf("  The whole output is in %s", check.Log)
}

// contentOf names the files and versions of edits, for a fingerprint.
func contentOf(edits []testEdit) []string {
	var content []string
	for _, edit := range edits {
		for _, side := range (git.Changes{edit.sides}).Sides() {
			content = append(content, side.Path, string(side.Hash))
		}
	}
	return content
}
