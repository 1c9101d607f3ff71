package hygiene

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"flow/hygiene/internal/model"
	"flow/internal/text"
)

// Finding is one thing that a rule objects to.
type Finding struct {
	Rule     RuleName `json:"rule"`
	Severity Severity `json:"severity"`
	// Path is empty for a finding about a commit. Line is 0 for one about a
	// whole file. For something that is gone, both say where it was.
	Path string `json:"path"`
	Line int    `json:"line"`
	// Message and Remedy are single lines that are safe to print. Remedy is the
	// smallest honest next action.
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Before and After are the lines that it is about, where there are any, safe to print.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Fingerprint is 12 hex digits, bound to the rule, the path and the
	// finding's content but not to its line.
	Fingerprint string `json:"fingerprint"`
	// Waived marks a finding whose fingerprint is in Task.Waived.
	Waived bool `json:"waived,omitempty"`
}

// Blocks reports whether the finding fails the check.
func (f Finding) Blocks() bool { return f.Severity == Error && !f.Waived }

// String is the finding on one line, safe to print.
func (f Finding) String() string {
	place, severity := "", string(f.Severity)
	if f.Line > 0 {
		place = fmt.Sprintf("%s:%d: ", f.Path, f.Line)
	} else if f.Path != "" {
		place = f.Path + ": "
	}
	if f.Waived {
		severity = "waived"
	}
	return text.Line(fmt.Sprintf("%s%s: %s: %s [%s]", place, severity, f.Rule, f.Message, f.Fingerprint))
}

// violation is a finding as a rule states it.
type violation struct {
	at              model.Position
	message, remedy string
	// before and after are where to quote the old and the new source from; either may be zero.
	before, after model.Position
	// content is what a waiver is bound to. It must not depend on line numbers.
	content []string
	// test is the old test or helper that a finding of Reworded is about, if any.
	test *model.Test
}

func (c *change) publish(name RuleName, severity Severity, violations []violation) []Finding {
	slices.SortStableFunc(violations, func(a, b violation) int {
		return cmp.Or(cmp.Compare(a.at.Path, b.at.Path), cmp.Compare(a.at.Line, b.at.Line))
	})
	findings := make([]Finding, len(violations))
	// Identical violations are numbered, so that one waiver covers one of them.
	seen := map[string]int{}
	for i, v := range violations {
		identity := fmt.Sprintf("%q %q %q", name, v.at.Path, v.content)
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", identity, seen[identity]))
		seen[identity]++
		findings[i] = Finding{
			Rule:        name,
			Severity:    severity,
			Path:        v.at.Path,
			Line:        v.at.Line,
			Message:     text.Line(c.redactor.Text(v.message)), // it may quote a command or a test's name
			Remedy:      text.Line(c.redactor.Document(v.remedy)),
			Fingerprint: hex.EncodeToString(sum[:6]),
		}
		findings[i].Before, findings[i].After = c.excerpts(v)
		if v.test != nil && name == Reworded {
			c.subjects[findings[i].Fingerprint] = c.runnersOf(v.test)
		}
		findings[i].Waived = c.task != nil && slices.Contains(c.task.Waived, findings[i].Fingerprint)
	}
	return findings
}
