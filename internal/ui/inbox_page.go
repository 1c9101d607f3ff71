package ui

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"flow/contract"
	"flow/internal/inbox"
	"flow/internal/next"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
)

// bodies draws what it takes to decide each kind of item.
var bodies = map[next.Need]func(Screen, *inbox.Page){
	next.Approval:    Screen.approvalBody,
	next.Question:    Screen.questionBody,
	next.Finding:     Screen.findingBody,
	next.Attestation: Screen.attestationBody,
	next.Review:      Screen.evidenceBody,
	next.Block:       Screen.blockBody,
	next.Landing:     Screen.evidenceBody,
}

// inboxPage draws one item of the inbox.
func (s Screen) inboxPage(page *inbox.Page) {
	s.pageTitle(page)
	if page.Trouble != "" {
		s.wrapped("", text.Line(page.Summary)+".")
		s.part(bad, "It cannot be accepted as it is")
		s.prose(page.Trouble)
		s.spec(page)
	} else {
		bodies[page.Kind](s, page)
	}
	if page.Trouble != "" || len(page.Choices) == 0 {
		s.part(strong, "Commands")
		for _, line := range page.Commands {
			s.line("  %s", s.paint(command, text.Line(line)))
		}
	}
}

// ReviewPage draws a task's evidence as the inbox does, for a question that follows it. Nothing pages it, so the verdict comes last.
func (s Screen) ReviewPage(page *inbox.Page) {
	s.Width = cmp.Or(s.Width, pipeWidth)
	s.changedLines(page.Change)
	s.line("")
	s.pageTitle(page)
	s.evidenceSummary(page)
	s.line("")
	s.wrapped("", fmt.Sprintf("For more, run `flow diff %s` or `flow report %[1]s`.", page.Task))
}

func (s Screen) pageTitle(page *inbox.Page) {
	s.wrapped("", s.paint(strong, string(page.Task)+": "+text.Line(page.Title)))
}

// part starts a part of a page.
func (s Screen) part(t tone, title string) {
	s.line("")
	s.wrapped("", s.paint(t, title))
}

// margin starts each line of someone else's text on a page, so that none can pass for flow's own.
const margin = "│ "

// prose quotes text, and wraps it between words.
func (s Screen) prose(content string) {
	s.quoteWith(content, wrapAtSpaces)
}

// wrapAtSpaces is ansi.Wrap without its breaks at hyphens, which would cut paths and flags in two.
func wrapAtSpaces(words string, width int) string {
	const standIn = "\u2011" // a hyphen that does not break
	if strings.Contains(words, standIn) {
		return ansi.Wrap(words, width, "")
	}
	return strings.ReplaceAll(ansi.Wrap(strings.ReplaceAll(words, "-", standIn), width, ""), standIn, "-")
}

// source quotes text in which every character counts.
func (s Screen) source(content string) {
	s.quoteWith(content, func(line string, width int) string { return ansi.Hardwrap(line, width, true) })
}

func (s Screen) quoteWith(content string, wrap func(line string, width int) string) {
	safe := strings.ReplaceAll(text.Block(strings.TrimRight(content, "\r\n")), "\t", tab)
	for line := range strings.SplitSeq(wrap(safe, max(2, s.Width-ansi.StringWidth(margin))), "\n") {
		s.line("%s%s", s.paint(faint, margin), line)
	}
}

// hanging prints an entry of a list, whose later lines are indented further than its first.
func (s Screen) hanging(indent, words string) {
	const further = "  "
	for i, line := range strings.Split(wrapAtSpaces(words, max(2, s.Width-len(indent+further))), "\n") {
		s.line("%s%s%s", indent, strings.Repeat(further, min(i, 1)), line)
	}
}

func (s Screen) approvalBody(page *inbox.Page) {
	if page.Requirement != nil {
		s.wrapped("", "This check has side effects. It runs only once you approve its command.")
		s.line("")
		s.requirement(*page.Requirement)
	} else {
		s.wrapped("", text.Line(page.Summary)+".")
		s.part(strong, "Checks")
		for _, check := range page.Terms.Contract.Requirements {
			s.requirement(check)
		}
		if len(page.Outdated) > 0 {
			s.wrapped("", s.paint(caution, "Written for what the spec used to say, and kept if you approve: "+text.List(page.Outdated)))
		}
		s.scope(page.Terms.Contract)
		s.spec(page)
	}
	files := terms.InFolders(page.Terms.Files)
	if len(files) == 0 && page.Requirement == nil {
		s.part(caution, "There are no check files, so the author will write the tests that judge the work.")
	}
	for _, file := range files {
		s.checkFile(file)
	}
}

var kindWords = map[contract.Kind]string{
	contract.KindNew: "must fail before the work", contract.KindKeep: "must keep passing", contract.KindManual: "a person checks it",
}

func (s Screen) requirement(check contract.Check) {
	facts := s.paint(faint, kindWords[check.Kind])
	if check.Gates {
		facts = s.paint(caution, "the gates alone judge it")
	}
	if check.SideEffects { // so it is not tried before the work
		facts = s.paint(bad, "has side effects")
	}
	if check.HeldBack {
		facts += s.paint(faint, ", ") + s.paint(caution, "held back")
	}
	s.hanging("", s.paint(strong, text.Line(string(check.ID)))+" "+text.Line(check.Statement)+"  "+facts)
	if check.Command != "" {
		s.source("$ " + check.Command)
	}
}

func (s Screen) scope(given *contract.Contract) {
	if len(given.Scope) > 0 {
		s.hanging("", "Only these may change: "+text.Line(strings.Join(given.Scope, ", ")))
	}
	if len(given.OutOfScope) > 0 {
		s.hanging("", "These must not change: "+text.Line(strings.Join(given.OutOfScope, ", ")))
	}
}

func (s Screen) checkFile(file contract.File) {
	title := "Check file " + quotePath(file.Path)
	if strings.HasPrefix(file.Path, ledger.HeldFolder+"/") {
		title += ", held back from the author"
	}
	s.part(strong, title)
	if bytes.Count(file.Content, []byte{0})*10 > len(file.Content) { // one NUL must not hide a script
		s.line("%s", s.paint(caution, fmt.Sprintf("It is binary, with %d bytes.", len(file.Content))))
		return
	}
	s.source(string(file.Content))
}

func (s Screen) questionBody(page *inbox.Page) {
	if !page.Record.IsAsking() {
		s.wrapped("", text.Line(page.Summary))
	}
	for _, question := range page.Record.Questions {
		s.part(caution, text.Line(string(question.Actor))+" asks")
		s.prose(question.Text)
	}
	s.stoppingCheck(page)
	s.changedFiles(page)
	s.spec(page)
}

func (s Screen) findingBody(page *inbox.Page) {
	s.wrapped("", "Accept it if the change is right, or reject it to have it mended.")
	if wasAcceptedBefore(page) {
		s.wrapped("", s.paint(caution, "This was accepted once before, and its files have changed since."))
	}
	s.stoppingCheck(page)
}

// wasAcceptedBefore reports whether each of a page's findings reads like one that has a waiver.
func wasAcceptedBefore(page *inbox.Page) bool {
	waivers := ledger.All[ledger.FindingWaived](page.Record)
	return len(waivers) > 0 && !slices.ContainsFunc(page.Findings, func(finding ledger.Finding) bool {
		return !slices.ContainsFunc(waivers, func(waiver *ledger.EventOf[ledger.FindingWaived]) bool {
			return waiver.Detail.Finding.Path == finding.Path && waiver.Detail.Finding.Message == finding.Message
		})
	})
}

func (s Screen) attestationBody(page *inbox.Page) {
	s.wrapped("", "No command can show this requirement. Try it, and say whether it holds for these files.")
	s.line("")
	s.requirement(*page.Requirement)
	s.part(strong, "The work is in")
	s.line("%s", text.Line(page.Record.Worktree))
	s.changedFiles(page)
	s.spec(page)
}

func (s Screen) spec(page *inbox.Page) {
	if page.Spec != "" {
		s.part(strong, "Spec")
		s.prose(page.Spec)
	}
}

func (s Screen) blockBody(page *inbox.Page) {
	setback := page.Record.Setback
	s.wrapped("", "It is blocked at "+string(page.Record.State)+". To try again gives it all its attempts back.")
	s.part(bad, "What stopped it")
	s.prose(cmp.Or(setback.Reason, setback.Summary))
	if page.Evidence != nil {
		s.reviews(page.Evidence.Reviews)
	}
	if page.Advice != "" {
		s.part(strong, "The adviser suggests")
		s.prose(page.Advice)
	}
	s.stoppingCheck(page)
	s.changedFiles(page)
	if setback.Report != "" {
		s.part(strong, "The whole report")
		s.line("%s", text.Line(page.Record.Path(setback.Report)))
	}
}

// stoppingCheck shows the findings that keep a task from passing, each with its code, or else the output of the check that does.
func (s Screen) stoppingCheck(page *inbox.Page) {
	allHaveCode := s.findings(page.Findings, page.Change)
	check := page.Check
	if check == nil || allHaveCode && len(page.Findings) > 0 || strings.TrimSpace(check.Excerpt+check.Command) == "" {
		return
	}
	s.part(strong, "Output of "+text.Line(check.Name))
	if check.Command != "" {
		s.source("$ " + check.Command)
	}
	if check.Excerpt != "" {
		s.output(check.Excerpt)
	}
}

// output quotes what a command printed. A line that is too wide gives up the rulers and the padding that a runner
// has filled it with, before it is broken.
func (s Screen) output(content string) {
	s.quoteWith(content, func(block string, width int) string {
		lines := strings.Split(block, "\n")
		for i, line := range lines {
			lines[i] = withLessFilling(line, width)
		}
		return ansi.Hardwrap(strings.Join(lines, "\n"), width, true)
	})
}

func withLessFilling(line string, width int) string {
	const kept = 8 // of each run
	body := strings.TrimLeft(line, " ")
	indent := line[:len(line)-len(body)]
	excess := ansi.StringWidth(line) - width
	for _, filler := range []string{"=", "_", "-", " "} {
		run := strings.Repeat(filler, kept)
		for ; excess > 0 && strings.Contains(body, run+filler); excess-- {
			at := strings.LastIndex(body, run+filler)
			body = body[:at] + body[at+1:]
		}
	}
	return indent + body
}

func (s Screen) changedFiles(page *inbox.Page) {
	if page.Change != nil && len(page.Change.Files) > 0 {
		s.part(strong, "What changed")
		s.DiffStat(page.Change)
	}
}
