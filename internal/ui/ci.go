package ui

import (
	"io"
	"regexp"
	"slices"

	"flow/hygiene"
	"flow/internal/handler/ci"
	"flow/internal/text"
	"flow/ledger"
)

// PullRequest tells what flow ci found. Why that is no pass is left to the error.
func (s Screen) PullRequest(result *ci.Result) {
	s.notRun(result.Checks)
	for _, check := range result.Checks {
		if ledger.Decisive([]ledger.Check{check}) != nil && check.Excerpt != "" {
			s.line("\n%s\n%s\n", s.paint(strong, text.Line(check.Name)+":"), text.Indent(check.Excerpt, "  "))
		}
	}
	report := result.Report
	report.Findings = slices.DeleteFunc(slices.Clone(report.Findings), func(finding hygiene.Finding) bool { return finding.Rule == ci.VerdictRule })
	if len(report.Findings)+len(report.Remarks()) > 0 {
		s.Hygiene(report)
	}
	s.unshownClaims(result.Claims)
	for _, note := range result.Notes {
		s.line("%s", text.Line(note))
	}
	if result.Passed {
		s.line("%s", s.paint(good, text.Line(result.Verdict())))
	}
}

// A runner of GitHub Actions obeys a line that starts with two colons, and its older form anywhere in a line.
var (
	commandLine = regexp.MustCompile(`(?m)(^|\r)([\s\p{Z}\x{85}]*):(:)`)
	oldCommand  = regexp.MustCompile(`##(\[|vso\[)`)
)

// WithoutCommands returns a stream for a job's log, on which no text can pass for a command to the job's runner.
// Each write must hold whole lines. JSON keeps its meaning.
func WithoutCommands(log io.Writer) io.Writer { return commandFilter{log} }

type commandFilter struct{ log io.Writer }

func (f commandFilter) Write(lines []byte) (int, error) {
	harmless := commandLine.ReplaceAll(lines, []byte("$1$2: $3"))
	harmless = oldCommand.ReplaceAll(harmless, []byte(`#\u0023$1`))
	if _, err := f.log.Write(harmless); err != nil {
		return 0, err
	}
	return len(lines), nil
}
