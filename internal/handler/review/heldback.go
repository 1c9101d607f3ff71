package review

import (
	"path"
	"slices"
	"strings"

	"flow/contract"
	"flow/internal/review"
	"flow/internal/terms"
)

// shortestQuote is the length from which a line of a held file is taken for a quotation of it.
const shortestQuote = 12

// concealHeldBack takes what the reviewer says of the held-back checks out of a verdict, which the author may read.
// The saved answer has it all.
func concealHeldBack(verdict *review.Verdict, frozen terms.Terms) {
	if !frozen.Contract.HoldsBack() {
		return
	}
	scrub := strings.NewReplacer(heldQuotes(frozen)...).Replace
	for i, judgement := range verdict.Requirements {
		verdict.Requirements[i].Evidence = scrub(judgement.Evidence)
		isHeldBack := func(check contract.Check) bool { return check.HeldBack && string(check.ID) == judgement.ID }
		if slices.ContainsFunc(frozen.Contract.Requirements, isHeldBack) {
			verdict.Requirements[i].Evidence = "Its check is held back, so the reviewer's words are only in its saved answer."
		}
	}
	for i, judgement := range verdict.Objections {
		verdict.Objections[i].Evidence = scrub(judgement.Evidence)
	}
	for i := range verdict.Bugs {
		bug := &verdict.Bugs[i]
		bug.Summary, bug.Path, bug.Reproduce = scrub(bug.Summary), scrub(bug.Path), scrub(bug.Reproduce)
	}
}

// heldQuotes pairs each held-back command, path and line with its stand-in, the longest first.
// It leaves out those that the author has seen elsewhere in the terms.
func heldQuotes(frozen terms.Terms) []string {
	var quotes []string
	seen := []string{string(frozen.SpecSource), string(terms.Transcribe(contract.Files{Open: frozen.Files.Open}))}
	for _, check := range frozen.Contract.Requirements {
		if check.HeldBack {
			quotes = append(quotes, check.Command)
		} else {
			seen = append(seen, check.Command)
		}
	}
	for _, file := range frozen.Files.Held {
		quotes = append(quotes, file.Path, path.Base(file.Path))
		for line := range strings.Lines(string(file.Content)) {
			if line = strings.TrimSpace(line); len(line) >= shortestQuote {
				quotes = append(quotes, line)
			}
		}
	}
	slices.SortStableFunc(quotes, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, quote := range quotes {
		if !slices.ContainsFunc(seen, func(shown string) bool { return strings.Contains(shown, quote) }) {
			pairs = append(pairs, quote, contract.HeldCommand)
		}
	}
	return pairs
}
