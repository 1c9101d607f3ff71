package review

import (
	"fmt"
	"slices"
	"strings"

	"flow/internal/text"
	"flow/ledger"
)

// The bounds on one event. The saved answer has it all.
const (
	maxBugs  = 50
	maxWords = 4000 // characters in one member
)

// Verdict is an answer held against the contract.
type Verdict struct {
	ledger.Review
	unmentioned []string // the objections that the answer leaves out
}

// Judge gives each of the contract's requirements and each open objection one judgement,
// and counts the bugs that have steps. The reviewer's words pass through redact.
func (a Answer) Judge(requirements, objections []string, redact func(string) string) Verdict {
	keep := func(words string) string { return text.Shorten(redact(strings.TrimSpace(words)), maxWords) }
	var verdict Verdict
	for _, id := range requirements {
		judgement, _ := judgementOf(a.Requirements, id)
		verdict.Requirements = append(verdict.Requirements, ledger.Judgement{ID: id, Proved: judgement.Proved, Evidence: keep(judgement.Evidence)})
	}
	var rulings []ledger.Judgement
	for _, ruling := range a.Objections {
		rulings = append(rulings, ledger.Judgement{ID: ruling.ID, Proved: ruling.Met, Evidence: ruling.Evidence})
	}
	for _, id := range objections {
		judgement, mentioned := judgementOf(rulings, id)
		if !mentioned {
			verdict.unmentioned = append(verdict.unmentioned, id)
			continue
		}
		verdict.Objections = append(verdict.Objections, ledger.Judgement{ID: id, Proved: judgement.Proved, Evidence: keep(judgement.Evidence)})
	}
	verdict.Bugs = []ledger.Bug{}
	for _, counted := range []bool{true, false} { // in this order, so that maxBugs cannot turn a failure into a pass
		for _, bug := range a.Bugs {
			if hasSteps := strings.TrimSpace(bug.Reproduce) != ""; hasSteps == counted && len(verdict.Bugs) < maxBugs {
				verdict.Bugs = append(verdict.Bugs, ledger.Bug{Summary: keep(bug.Summary), Path: keep(bug.Path), Reproduce: keep(bug.Reproduce), Counted: counted})
			}
		}
	}
	return verdict
}

// judgementOf lets any "unproved" outweigh a "proved".
func judgementOf(given []ledger.Judgement, id string) (found ledger.Judgement, mentioned bool) {
	found = ledger.Judgement{Evidence: "The reviewer did not mention it."}
	for _, judgement := range given {
		if strings.EqualFold(strings.TrimSpace(judgement.ID), id) {
			found, mentioned = judgement, true
			if !found.Proved {
				break
			}
		}
	}
	return found, mentioned
}

// Passes reports whether every requirement is proved, every objection is met and no bug counts.
func (v Verdict) Passes() bool { return !v.findsFault() && len(v.unmentioned) == 0 }

// Defers reports whether all that keeps it from passing is silence on an objection, which the author cannot mend.
func (v Verdict) Defers() bool { return !v.findsFault() && len(v.unmentioned) > 0 }

func (v Verdict) findsFault() bool {
	return len(notProved(v.Requirements))+len(notProved(v.Objections))+len(v.counted()) > 0
}

func idOf(judgement ledger.Judgement) string { return judgement.ID }

func notProved(judgements []ledger.Judgement) []ledger.Judgement {
	return slices.DeleteFunc(slices.Clone(judgements), func(judgement ledger.Judgement) bool { return judgement.Proved })
}

func (v Verdict) counted() []ledger.Bug {
	return slices.DeleteFunc(slices.Clone(v.Bugs), func(bug ledger.Bug) bool { return !bug.Counted })
}

// Summary is the verdict's grounds on one line.
func (v Verdict) Summary() string {
	summary := text.Count(len(v.Requirements), "requirement") + " proved"
	if open := notProved(v.Requirements); len(open) > 0 {
		summary = text.List(each(open, idOf)) + " unproved"
	}
	switch unmet := notProved(v.Objections); {
	case len(unmet) > 0:
		summary += "; objection " + text.List(each(unmet, idOf)) + " not met"
	case len(v.unmentioned) > 0:
		summary += "; no word on objection " + text.List(v.unmentioned)
	case len(v.Objections) > 0:
		summary += "; " + text.Count(len(v.Objections), "objection") + " met"
	}
	counted := v.counted()
	if len(counted) > 0 {
		summary += fmt.Sprintf("; %s: %s", text.Count(len(counted), "bug"), text.Shorten(text.Line(counted[0].Summary), 120))
	}
	if rest := len(v.Bugs) - len(counted); rest > 0 {
		summary += "; " + text.Count(rest, "bug") + " without steps, not counted"
	}
	return summary
}

// Faults is what the author must settle. It is empty for a pass.
func (v Verdict) Faults() string {
	faults := each(notProved(v.Requirements), func(judgement ledger.Judgement) string {
		return judgement.ID + " is unproved:\n" + text.Indent(judgement.Evidence, "  ")
	})
	for _, judgement := range notProved(v.Objections) {
		faults = append(faults, "Objection "+judgement.ID+" is not met:\n"+text.Indent(judgement.Evidence, "  "))
	}
	for _, bug := range v.counted() {
		title := "Bug"
		if bug.Path != "" {
			title += " in " + text.Line(bug.Path)
		}
		faults = append(faults, fmt.Sprintf("%s: %s\n  To reproduce it:\n%s", title, text.Line(bug.Summary), text.Indent(bug.Reproduce, "    ")))
	}
	return strings.Join(faults, "\n")
}
