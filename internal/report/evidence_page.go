package report

import (
	"slices"
	"strconv"
	"strings"

	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// A page lists this many of each, and counts the rest. The JSON has them all.
const (
	maxFiles  = 20
	maxTests  = 10
	maxPlaces = 5
)

// maxObjection is long, since an objection that is cut may lose its point.
const maxObjection = 2000

// Markdown is one page, fit for a pull request.
func (e *Evidence) Markdown() string { return markdown(e.title(), e.sections(nil)) }

func (e *Evidence) title() phrase { return say("%s: %s", own(plain, e.ID), quote(e.Title)) }

// anchors says where on an HTML page a file's diff is.
type anchors map[string]string

func (a anchors) to(place Place) phrase {
	name := code(place.where())
	if len(name) > 0 {
		name[0].Link = a[place.Path]
	}
	return name
}

// sections is the page, in the order in which a person needs it.
func (e *Evidence) sections(links anchors) []section {
	return []section{
		e.verdictSection(), e.changeSection(links), e.lookAtSection(links), e.claimsSection(), e.requirementsSection(),
		e.checksSection(), e.decisionsSection(),
	}
}

// tone is the colour of the verdict. A pass is not green while a person objects.
func (e *Evidence) tone() style {
	switch {
	case e.Verdict.Passes() && len(e.Objections) == 0:
		return good
	case e.Verdict == Failing:
		return bad
	}
	return caution
}

func (e *Evidence) verdictSection() (s section) {
	s.paragraph("%s", joined(" ", own(strong, "Verdict: "+e.Verdict+"."), quote(e.Why)))
	switch last := len(e.Reviews) - 1; {
	case e.Verdict == Reviewed && last >= 0:
		s.paragraph("The task is %s. Its review is by %s.", own(plain, e.State), code(e.Reviews[last].By))
	case e.Verdict == Verified && e.State == string(sm.Verifying):
		s.paragraph("The task waits for a review.")
	default:
		s.paragraph("The task is %s.", own(plain, e.State))
	}
	e.writeAgents(&s)
	if e.NoNewCheck {
		s.paragraph("%s None had to fail before the work.", own(caution, "No check was written for the task."))
	}
	if e.Verdict.Passes() && len(e.LookAt) > 0 {
		s.paragraph("What most needs a look: %s.", own(caution, lowerFirst(e.LookAt[0].Summary)))
	}
	if check := e.decisiveCheck(); check != nil && e.isJudged && !check.HeldBack {
		s.output(check.Excerpt)
	}
	if strings.HasPrefix(e.Ticket, "http") && !strings.ContainsAny(e.Ticket, "<> \t\n") {
		s.paragraph("Ticket: %s", phrase{{Text: text.Line(e.Ticket), Link: text.Line(e.Ticket)}})
	}
	return s
}

// lowerFirst leaves an abbreviation as it is.
func lowerFirst(words string) string {
	if strings.ToUpper(words[:2]) == words[:2] {
		return words
	}
	return strings.ToLower(words[:1]) + words[1:]
}

// decisiveCheck returns the check that kept the run from passing, or nil.
func (e *Evidence) decisiveCheck() *ledger.Check {
	checks := slices.Clone(e.Gates)
	for _, requirement := range e.Requirements {
		if requirement.After != nil {
			checks = append(checks, *requirement.After)
		}
	}
	return ledger.Decisive(checks)
}

func (e *Evidence) changeSection(links anchors) section {
	s := section{Title: "What changed"}
	if e.Change == nil {
		s.paragraph("%s: %s", own(caution, "Not shown"), quote(e.WhyNoChange))
		return s
	}
	s.paragraph("%s", own(plain, e.Change.String()))
	if !e.isJudged && len(e.Change.Files) > 0 {
		s.paragraph("No recorded check has run on the files as they are now.")
	}
	var files, tests [][]phrase
	for _, file := range firstOf(e.filesByRisk(), maxFiles) {
		name := joined(" → ", code(file.OldPath), links.to(Place{Path: file.Path}))
		files = append(files, []phrase{name, own(plain, file.describe()), file.evidence()})
	}
	s.table(files, "File", "Change", "Evidence")
	s.countRest(len(e.Change.Files)-len(files), "file")

	oldFirst := slices.SortedStableFunc(slices.Values(e.Change.Tests), func(a, b Test) int { return one(a.Status == Added) - one(b.Status == Added) })
	for _, test := range firstOf(oldFirst, maxTests) {
		status := own(plain, test.Status.word())
		if test.Excused {
			status = say("%s, %s", status, own(caution, "excused"))
		}
		where := links.to(Place{Path: test.Path, Line: test.Line})
		tests = append(tests, []phrase{joined(" → ", code(test.OldName), code(test.Test)), status, where})
	}
	s.table(tests, "Test", "Change", "Where")
	s.countRest(len(e.Change.Tests)-len(tests), "test")
	return s
}

// filesByRisk returns the changed files in the order of Look at, and then the others, so that a cut loses the least.
func (e *Evidence) filesByRisk() []File {
	ranks := map[string]int{}
	for i, concern := range slices.Backward(e.LookAt) {
		for _, place := range concern.Places {
			ranks[place.Path] = i - len(e.LookAt)
		}
	}
	return slices.SortedStableFunc(slices.Values(e.files()), func(a, b File) int { return ranks[a.Path] - ranks[b.Path] })
}

func (f File) evidence() phrase {
	switch {
	case f.Exercised != "":
		return own(plain, f.Exercised)
	case f.Kind == TestFile:
		return say("part of the tests")
	}
	return own(caution, "none")
}

func firstOf[T any](all []T, limit int) []T { return all[:min(len(all), limit)] }

func (s *section) countRest(count int, noun string) {
	if count > 0 {
		s.paragraph("And %s, which %s lists.", own(plain, text.Count(count, "more "+noun)), code("--json"))
	}
}

func (e *Evidence) lookAtSection(links anchors) section {
	s := section{Title: "Look at"}
	var items []item
	for _, concern := range e.LookAt {
		entry, shown := item{Text: own(strong, concern.Summary)}, firstOf(concern.Places, maxPlaces)
		if concern.Kind == "objection" {
			shown = concern.Places
		}
		for _, place := range shown {
			entry.Under = append(entry.Under, joined(": ", links.to(place), foreign(prose, place.Note, maxObjection)))
		}
		if rest := len(concern.Places) - len(shown); rest > 0 {
			entry.Under = append(entry.Under, say("and %s more", own(plain, strconv.Itoa(rest))))
		}
		items = append(items, entry)
	}
	switch {
	case len(items) > 0:
		s.Blocks = []block{{Items: items}}
	case e.Change != nil && len(e.Change.Files) > 0:
		s.paragraph("Nothing stands out.")
	}
	return s
}

func (e *Evidence) claimsSection() section {
	s := section{Title: "The six claims"}
	reasons := map[string]bool{}
	for _, claim := range e.Claims {
		reasons[claim.Why] = true
	}
	var rows [][]phrase
	for _, claim := range e.Claims {
		row := []phrase{own(plain, strings.ToUpper(claim.Statement[:1])+claim.Statement[1:]), own(caution, "not shown")}
		if claim.Shown {
			row[1] = own(good, "shown")
		}
		if len(reasons) > 1 {
			row = append(row, quote(claim.Why))
		}
		rows = append(rows, row)
	}
	if len(reasons) == 1 {
		s.paragraph("None is shown, because %s.", own(plain, e.Claims[0].Why))
		s.table(rows, "Claim", "Standing")
		return s
	}
	s.table(rows, "Claim", "Standing", "Why")
	return s
}

func (e *Evidence) requirementsSection() section {
	s := section{Title: "Requirements"}
	var rows [][]phrase
	for _, r := range e.Requirements {
		command, after := phrase(nil), say("not run")
		if r.After != nil {
			command, after = code(r.After.Command), outcome(*r.After)
		}
		rows = append(rows, []phrase{joined(" ", code(r.ID), quote(r.Statement)), command, r.before(e.isOutside), after})
	}
	if len(rows) > 0 && e.Binding != nil && !e.isJudged && e.Change != nil {
		s.paragraph("These results are of earlier files.")
	}
	s.table(rows, "Requirement", "Check", "Before the work", "After")
	for _, r := range e.Requirements {
		if check := r.After; check != nil && check.HeldBack && check.Status != ledger.Passed && check.Excerpt != "" {
			s.paragraph("The held-back check of %s printed:", code(r.ID))
			s.output(check.Excerpt)
		}
	}
	return s
}

// before prefers the run with the task's tests on the old code, which tells more than that of the freeze.
func (r Requirement) before(isOutside bool) phrase {
	switch {
	case r.Red == "" && r.Kind == "new" && isOutside:
		return say("not seen to fail")
	case r.Red == "" && r.Kind == "new":
		return say("not tried: it has side effects")
	case r.Red == "" && r.Kind == "manual":
		return say("not tried: a person checks it")
	case r.Red == "":
		return say("not tried: it guards what works already")
	case r.OnOldCode == nil:
		return say("fails %s", own(plain, r.Red.Describe()))
	case r.OnOldCode.Status == ledger.Passed:
		return say("%s with the new tests on the old code", own(caution, "passes"))
	case r.OnOldCode.Cause == "":
		return say("could not run with the new tests on the old code")
	}
	return say("fails %s", own(plain, r.OnOldCode.Cause.Describe()))
}

// outcome leaves out a summary that adds nothing.
func outcome(check ledger.Check) phrase {
	tone := caution
	switch check.Status {
	case ledger.Passed:
		tone = good
	case ledger.Failed, ledger.Flaky:
		tone = bad
	case ledger.NotRun:
		return say("not run")
	}
	word := own(tone, strings.ReplaceAll(string(check.Status), "_", " "))
	if check.Summary == "exit 0" {
		return word
	}
	return joined(": ", word, quote(check.Summary))
}
