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
	"flow/internal/git"
	"flow/internal/task"
	"flow/internal/testrun"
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
	mixed    []string // the changed files that hold both tests and code

	trees       *trees
	log         io.Writer
	result      gate.Result
	conclusions []string // for the summary
}

// testEdit is a change to the tests, with its two sides as git has them.
type testEdit struct {
	hygiene.TestEdit
	sides git.Change
}

// newProof finds what a change does to the tests. It runs nothing.
func newProof(ctx context.Context, t *task.Session, change Change) (*proof, error) {
	p := &proof{main: t.Project.Main, settings: t.Project.Config, record: t.Record, change: change}
	diff, err := readDiff(ctx, p.main.Checkout, change)
	if err != nil {
		return nil, err
	}
	edits, mixed := hygiene.TestEdits(diff, hygieneTask(t.Record, change.Terms), testFileGlobs(p.settings))
	p.mixed = mixed
	for _, edit := range edits {
		p.edits = append(p.edits, testEdit{TestEdit: edit, sides: change.Files[slices.Index(diff.Files, edit.File)]})
	}
	return p, nil
}

// testFileGlobs returns the config's test files, and the test scripts that its gates call, such as ./run_tests.sh.
func testFileGlobs(settings *config.Config) []string {
	globs := slices.Clone(settings.TestFiles)
	for _, configured := range settings.Gates {
		if configured.Role != config.RoleTests {
			continue
		}
		for _, script := range testrun.Scripts(configured.Run) {
			name := strings.ToLower(path.Base(script))
			if strings.Contains(name, "test") || strings.Contains(name, "check") {
				globs = append(globs, path.Join(configured.Dir, script))
			}
		}
	}
	return globs
}

// run carries out both halves of the proof in a scratch checkout, and stops after one that does not pass.
func (p *proof) run(ctx context.Context, trees *trees, log io.Writer) (gate.Result, error) {
	p.trees, p.log, p.result = trees, log, gate.Result{Status: ledger.Passed}
	for _, requirement := range p.record.Requirements {
		if requirement.Red != "" {
			p.logf("%s was red at the freeze by %s", requirement.ID, requirement.Red.Describe())
		}
	}
	for _, half := range []func(context.Context) error{p.oldTestsOnNewCode, p.newTestsOnOldCode} {
		if err := half(ctx); err != nil {
			return gate.Result{}, err
		}
		if p.result.Status != ledger.Passed {
			return p.result, nil
		}
	}
	if len(p.mixed) > 0 {
		p.concludef("it did not apply to %s, where tests and code share a file", text.List(p.mixed))
	}
	p.result.Summary = strings.Join(p.conclusions, "; ")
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

// warnUnproved records that a part of the proof could not be made.
func (p *proof) warnUnproved(path, why string) {
	p.addFinding(gate.NewFinding("unproved", hygiene.Warning, path, why), "")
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
