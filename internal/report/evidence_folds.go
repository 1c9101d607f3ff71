package report

import (
	"fmt"
	"time"

	"flow/ledger"
)

// checksSection is all that ran, for whoever doubts the page above it.
func (e *Evidence) checksSection() section {
	s := section{Title: "Gates, findings and check files", Folded: true}
	if e.Binding != nil {
		s.paragraph("The last run refers to tree %s, against the base %s, under contract %s.",
			code(e.Binding.Tree), short(e.Base), short(e.Binding.Contract))
	}
	if e.Commit != "" {
		s.paragraph("The work is in commit %s.", short(e.Commit))
	}
	var gates, known, findings [][]phrase
	for _, gate := range e.Gates {
		gates = append(gates, []phrase{code(gate.Name), code(gate.Command), outcome(gate)})
	}
	s.table(gates, "Gate", "Command", "Result")
	for _, failure := range e.Known {
		onBase := "fails too"
		if failure.Flaky {
			onBase = "is flaky too"
		}
		known = append(known, []phrase{code(failure.Check), code(failure.Test), own(plain, onBase)})
	}
	s.table(known, "Check", "Known failure", "On the base")
	for _, f := range e.Findings {
		standing := own(plain, f.Standing())
		if f.WaivedBy != "" {
			standing = say("%s by %s: %s", own(caution, "waived"), code(f.WaivedBy), quote(f.Reason))
		}
		findings = append(findings, []phrase{code(f.Rule), code(f.Place()), quote(f.Message), standing})
	}
	s.table(findings, "Rule", "Where", "Finding", "Standing")
	e.writeExam(&s)
	return s
}

func short[S ~string](hash S) phrase { return code(fmt.Sprintf("%.10s", hash)) }

func (e *Evidence) decisionsSection() section {
	s := section{Title: "Who decided", Folded: true}
	if len(e.Reviews) == 0 {
		s.paragraph("Nobody has reviewed this tree.")
	}
	for _, review := range e.Reviews {
		review.write(&s)
	}
	var steps [][]phrase
	for _, step := range e.Steps {
		steps = append(steps, []phrase{own(plain, step.Event), code(step.Actor), code(step.By), own(plain, step.Time.UTC().Format(time.DateTime))})
	}
	s.table(steps, "Step", "Decided by", "Asked by", "UTC")
	return s
}

func (r Review) write(s *section) {
	verdict := say("%s by %s", own(bad, "Failed"), code(r.By))
	if r.Passed {
		verdict = say("%s by %s", own(good, "Passed"), code(r.By))
	}
	verdict = say("Review: %s", verdict)
	if r.Overrules {
		verdict = say("%s, who %s the verdict before", verdict, own(caution, "overruled"))
	}
	if r.Answer == nil {
		s.paragraph("%s. %s", verdict, quote(r.Reason))
		return
	}
	s.paragraph("%s, blind, with prompt %s.", verdict, short(r.Answer.Prompt))
	var rows [][]phrase
	judge := func(judgements []ledger.Judgement, yes, no string) {
		for _, judged := range judgements {
			finding := own(bad, no)
			if judged.Proved {
				finding = own(good, yes)
			}
			rows = append(rows, []phrase{code(judged.ID), finding, quote(judged.Evidence)})
		}
	}
	judge(r.Answer.Requirements, "proved", "unproved")
	judge(r.Answer.Objections, "met", "not met")
	for _, bug := range r.Answer.Bugs {
		finding := say("bug without steps, not counted")
		if bug.Counted {
			finding = own(bad, "bug")
		}
		rows = append(rows, []phrase{code(bug.Path), finding, quote(bug.Summary)})
	}
	s.table(rows, "About", "Finding", "In its words")
}
