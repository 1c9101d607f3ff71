package ci

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/redact"
	"flow/internal/report"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Result is what the check found, as far as it got. It holds no secret and nothing that is held back.
type Result struct {
	Passed     bool           `json:"passed"`
	Task       ledger.TaskID  `json:"task,omitempty"`
	Base       git.Hash       `json:"base,omitempty"` // its tip
	Head       git.Hash       `json:"head,omitempty"`
	Tree       git.Hash       `json:"tree,omitempty"` // the one that was reviewed
	ReviewedBy sm.Actor       `json:"reviewed_by,omitempty"`
	Recorded   bool           `json:"recorded"` // the checks are the ledger's
	Notes      []string       `json:"notes"`    // what the verdict rests on
	Checks     []ledger.Check `json:"checks,omitempty"`
	Claims     []ledger.Claim `json:"claims,omitempty"`
	// Report has the findings that nobody has waived. If the verdict is no pass, one of them says why.
	hygiene.Report

	evidence *report.Evidence // nil if no check ran
}

// VerdictRule is the rule of the finding that stands for a verdict which no other finding explains.
const VerdictRule hygiene.RuleName = "flow-ci"

func newResult() *Result {
	return &Result{Notes: []string{}, Report: hygiene.Report{Findings: []hygiene.Finding{}}}
}

func (r *Result) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// setChecks keeps a run's checks, and restates their findings as hygiene's, which have the formats.
func (r *Result) setChecks(checks []ledger.Check) {
	r.Checks, r.Claims = checks, ledger.ClaimsOf(checks)
	for _, check := range checks {
		remedy := check.NextAction // for the first finding that blocks
		for _, found := range check.Findings {
			if found.Waived {
				r.notef("A person has waived %s: %s [%s].", found.Rule, found.Message, found.Fingerprint)
				continue
			}
			finding := hygiene.Finding{
				Rule: hygiene.RuleName(text.Line(found.Rule)), Severity: hygiene.Warning, Path: found.Path, Line: found.Line,
				Message: text.Line(found.Message), Fingerprint: found.Fingerprint,
			}
			if found.Severity == string(hygiene.Error) && ledger.Decisive([]ledger.Check{check}) != nil {
				finding.Severity, finding.Remedy = hygiene.Error, text.Line(remedy)
				remedy = ""
			}
			r.Findings = append(r.Findings, finding)
		}
	}
}

// conclude returns the result and the error as anyone may see them: without secrets, and without the temporary folders.
func (c *check) conclude(world project.World, err error) (*Result, error) {
	hide := redact.New(world.Env).Document
	if p := c.project; p != nil {
		redactor, separator := p.Redactor(""), string(filepath.Separator)
		shorten := strings.NewReplacer(p.DefaultWorktreeDir(c.result.Task), ".", p.Main.Dir+separator, "")
		if c.result.Task == "" {
			shorten = strings.NewReplacer(p.Main.Dir+separator, "")
		}
		hide = func(words string) string { return redactor.Document(shorten.Replace(words)) }
	}
	result := ledger.Redacted(c.result, hide)
	result.evidence = ledger.Redacted(c.result.evidence, hide)
	result.Passed = err == nil
	if err == nil {
		return result, nil
	}
	trouble := ledger.Redacted(problem.Explain(err), hide)
	if !slices.ContainsFunc(result.Findings, hygiene.Finding.Blocks) {
		result.Findings = append(result.Findings, hygiene.Finding{
			Rule: VerdictRule, Severity: hygiene.Error, Message: text.Line(trouble.Message), Remedy: text.Line(trouble.Hint),
			Fingerprint: string(ledger.DigestOf([]byte(trouble.Message))[:12]),
		})
	}
	return result, trouble
}

// Verdict says in a line that the pull request has passed, and on what.
func (r *Result) Verdict() string {
	if r.Task == "" {
		return r.Head.Short() + " passes hygiene."
	}
	how := "verified afresh"
	if r.Recorded {
		how = "by its recorded pass"
	}
	return fmt.Sprintf("%s passes at %s: %s, and reviewed by %s.", r.Task, r.Head.Short(), how, r.ReviewedBy)
}

// page returns the job's summary.
func (r *Result) page(err error) string {
	page := report.PullRequest{Verdict: "passed", Notes: r.Notes, Evidence: r.evidence}
	if err == nil {
		page.Why = r.Verdict()
	} else {
		trouble := problem.Explain(err)
		page.Verdict, page.Why, page.Hint = "could not run", trouble.Message, trouble.Hint
		if trouble.Kind == problem.Failed {
			page.Verdict = "failed"
		}
	}
	for _, finding := range r.Findings {
		if r.evidence == nil && finding.Rule != VerdictRule {
			page.Findings = append(page.Findings, finding.String())
		}
	}
	return page.Markdown()
}
