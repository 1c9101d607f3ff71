package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"flow/internal/text"
	"flow/ledger"
)

// page is Markdown in which others' words are code spans, and so never markup, links or mentions.
type page struct{ strings.Builder }

func (p *page) paragraph(format string, args ...any) { fmt.Fprintf(p, format+"\n\n", args...) }

func (p *page) table(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	if title != "" {
		p.paragraph("## %s", title)
	}
	fmt.Fprintf(p, "| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(p, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		p.WriteString("|\n")
	}
	p.WriteString("\n")
}

func (p *page) finish() string { return strings.TrimRight(p.String(), "\n") + "\n" }

const maxQuote = 300

func quote[S ~string](words S) string {
	if strings.TrimSpace(string(words)) == "" {
		return ""
	}
	return text.Code(text.Shorten(text.Line(string(words)), maxQuote))
}

// quoteCommand marks the breaks between lines, without which it would read as another command.
func quoteCommand(command string) string {
	return quote(strings.ReplaceAll(strings.TrimSpace(command), "\n", " ⏎ "))
}

// Markdown is one page, fit for a pull request.
func (e *Evidence) Markdown() string {
	var p page
	p.paragraph("# %s: %s", e.ID, quote(e.Title))
	p.paragraph("%s", strings.TrimSpace(fmt.Sprintf("**Verdict: %s.** The task is %s. %s", e.Verdict, e.State, quote(e.Why))))
	if names := e.notShown(); len(names) > 0 {
		p.paragraph("**Not shown**, and so no part of any pass: %s.", strings.Join(names, ", "))
	}
	if e.Binding != nil {
		p.paragraph("%s", e.subject())
	}
	if strings.HasPrefix(e.Ticket, "http") && !strings.ContainsAny(e.Ticket, "<> \t\n") {
		p.paragraph("Ticket: <%s>", text.Line(e.Ticket))
	}

	var requirements, gates, findings, steps [][]string
	for _, r := range e.Requirements {
		command, after := "", "not run"
		if r.After != nil {
			command, after = quoteCommand(r.After.Command), outcome(*r.After, "green")
		}
		requirements = append(requirements, []string{quote(r.ID) + " " + quote(r.Statement), command, r.before(), after})
	}
	p.table("Requirements", []string{"Requirement", "Check", "Before", "After"}, requirements)
	for _, gate := range e.Gates {
		gates = append(gates, []string{gate.Name, quoteCommand(gate.Command), outcome(gate, "passed")})
	}
	p.table("Gates", []string{"Gate", "Command", "Result"}, gates)
	e.writeKnownFailures(&p)
	for _, f := range e.Findings {
		standing := f.Standing()
		if f.WaivedBy != "" {
			standing = fmt.Sprintf("**waived** by %s: %s", quote(f.WaivedBy), quote(f.Reason))
		}
		findings = append(findings, []string{f.Rule, quote(f.Place()), quote(f.Message), standing})
	}
	p.table("Findings and waivers", []string{"Rule", "Where", "What", "Standing"}, findings)
	e.writeExam(&p)
	e.writeReviews(&p)
	for _, step := range e.Steps {
		steps = append(steps, []string{string(step.Event), quote(step.Actor), quote(step.By), step.Time.Format(time.DateTime)})
	}
	p.table("Who decided", []string{"Step", "Decided by", "Asked by", "UTC"}, steps)
	return p.finish()
}

func (e *Evidence) writeKnownFailures(p *page) {
	var rows [][]string
	for _, known := range e.Known {
		onBase := "fails too"
		if known.Flaky {
			onBase = "is flaky too"
		}
		rows = append(rows, []string{quote(known.Check), quote(known.Test), onBase})
	}
	p.table("Known failures", []string{"Check", "Test", "On the base"}, rows)
}

func (e *Evidence) subject() string {
	subject := fmt.Sprintf("All of this refers to tree `%s`, against the base `%.10s`, under contract `%.10s`.",
		e.Binding.Tree, e.Base, e.Binding.Contract)
	if e.Commit != "" {
		subject += fmt.Sprintf(" The work is in commit `%.10s`.", e.Commit)
	}
	return subject
}

func (r Requirement) before() string {
	switch {
	case r.Red == "" && r.Kind == "new":
		return "not tried: it has side effects"
	case r.Red == "":
		return "not tried: its kind is " + r.Kind
	case r.OnOldCode == nil:
		return "red by " + r.Red.Describe()
	case r.OnOldCode.Status == ledger.Passed:
		return "red by " + r.Red.Describe() + "; **green** on the old code with the new tests"
	}
	cause := cmp.Or(r.OnOldCode.Cause.Describe(), "not running (weak)")
	return fmt.Sprintf("red by %s; with the new tests, by %s", r.Red.Describe(), cause)
}

// outcome leaves out a summary that adds nothing.
func outcome(check ledger.Check, pass string) string {
	word := "**" + strings.ReplaceAll(string(check.Status), "_", " ") + "**"
	if check.Status == ledger.Passed {
		word = pass
	}
	if check.Summary == "exit 0" || check.Status == ledger.NotRun {
		return word
	}
	return word + ": " + quote(check.Summary)
}

func (e *Evidence) writeReviews(p *page) {
	p.paragraph("## Review")
	if len(e.Reviews) == 0 {
		p.paragraph("Nobody has reviewed this tree.")
	}
	for _, review := range e.Reviews {
		verdict := "**Failed** by " + quote(review.By)
		if review.Passed {
			verdict = "Passed by " + quote(review.By)
		}
		if review.Overrules {
			verdict += ", who **overruled** the verdict before"
		}
		if review.Answer == nil {
			p.paragraph("%s", strings.TrimSpace(verdict+". "+quote(review.Reason)))
			continue
		}
		p.paragraph("%s, blind, with prompt `%.10s`.", verdict, review.Answer.Prompt)
		var rows [][]string
		for _, judged := range review.Answer.Requirements {
			finding := "**unproved**"
			if judged.Proved {
				finding = "proved"
			}
			rows = append(rows, []string{quote(judged.ID), finding, quote(judged.Evidence)})
		}
		for _, bug := range review.Answer.Bugs {
			finding := "bug without steps, not counted"
			if bug.Counted {
				finding = "**bug**"
			}
			rows = append(rows, []string{quote(bug.Path), finding, quote(bug.Summary)})
		}
		p.table("", []string{"About", "Finding", "In its words"}, rows)
	}
}
