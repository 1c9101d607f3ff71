package ui

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"flow/contract"
	"flow/internal/gate"
	"flow/internal/host"
	"flow/internal/text"
	"flow/ledger"
)

const (
	redrawEvery = 100 * time.Millisecond
	eraseLine   = "\r" + ansi.EraseEntireLine
	nameWidth   = 12
)

var marks = map[ledger.CheckStatus]struct {
	word string
	tone tone
}{
	ledger.Passed:   {"ok", good},
	ledger.Failed:   {"FAIL", bad},
	ledger.Flaky:    {"FLAKY", bad},
	ledger.Errored:  {"ERROR", caution},
	ledger.Voided:   {"VOID", caution},
	ledger.Waiting:  {"WAIT", caution},
	ledger.Skipped:  {"skip", faint},
	ledger.NotShown: {"?", caution},
}

// Progress prints a line for each check as it ends. On a terminal it also
// keeps a live line for the running one, with the last that it printed.
type Progress struct {
	Screen Screen

	stopLive func()
}

// Started implements gate.Observer.
func (p *Progress) Started(_ ledger.TaskID, step gate.Step, logPath string) {
	if p.Screen.Width == 0 {
		return
	}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.drawUntil(done, step, logPath) })
	p.stopLive = func() {
		close(done)
		drawing.Wait()
	}
}

func (p *Progress) drawUntil(done <-chan struct{}, step gate.Step, logPath string) {
	s, started := p.Screen, p.Screen.Now()
	ticker := time.NewTicker(redrawEvery)
	defer ticker.Stop()
	for frame := 0; ; frame++ {
		fmt.Fprint(s.Out, eraseLine, ansi.Truncate(s.liveLine(frame, step, logPath, started), s.Width-1, "…"))
		select {
		case <-done:
			fmt.Fprint(s.Out, eraseLine)
			return
		case <-ticker.C:
		}
	}
}

func (s Screen) liveLine(frame int, step gate.Step, logPath string, started time.Time) string {
	latest := text.Line(cmp.Or(host.LastWords(text.Tail(logPath)), step.Command))
	if step.HeldBack {
		latest = contract.HeldCommand
	}
	return fmt.Sprintf("%-6c%s %6s  %s", `|/-\`[frame%4], pad(text.Line(step.Name), nameWidth), seconds(s.Now().Sub(started)), s.paint(faint, latest))
}

// Finished implements gate.Observer.
func (p *Progress) Finished(_ ledger.TaskID, check ledger.Check) {
	if p.stopLive != nil {
		p.stopLive()
		p.stopLive = nil
	}
	if check.Status != ledger.NotRun { // Outcome names those on one line
		p.Screen.line("%s", p.Screen.checkLine(check))
	}
}

// isExplainedLater reports whether a check stops a verdict. Why it does is told once, when the run has ended.
func isExplainedLater(check ledger.Check) bool {
	judgesWork := check.Kind == ledger.GateCheck || check.Kind == ledger.RequirementCheck || check.Kind == ledger.BuiltInCheck
	return judgesWork && ledger.Decisive([]ledger.Check{check}) != nil
}

func (s Screen) checkLine(check ledger.Check) string {
	mark := marks[check.Status]
	took, detail := "", check.Summary
	if check.Log != "" {
		took = seconds(time.Duration(check.DurationMS) * time.Millisecond)
	}
	if check.Status == ledger.Passed && check.Command != "" || isExplainedLater(check) {
		detail = check.Command
	}
	if check.Status == ledger.Passed && len(check.Known) > 0 {
		mark.tone, detail = caution, check.Summary
	}
	if check.Status == ledger.NotShown {
		detail = "not shown: " + detail
	}
	switch {
	case check.Kind != ledger.BaselineCheck:
	case check.Status == ledger.Failed:
		mark.word, mark.tone, detail = "red", good, "fails before the work, as it should ("+check.Cause.Describe()+")"
	case check.Status == ledger.Passed:
		mark.word, mark.tone = "GREEN", bad
	}
	return fmt.Sprintf("%s%s %6s  %s", pad(s.paint(mark.tone, mark.word), 6), pad(text.Line(check.Name), nameWidth), took, s.paint(faint, text.Line(detail)))
}

// Ticker returns a function that shows progress: on one line of a terminal, and every few seconds in a pipe.
func (s Screen) Ticker() (tell func(news string), done func()) {
	const everyInPipe = 2 * time.Second
	var last time.Time
	tell = func(news string) {
		if s.Width > 0 {
			fmt.Fprint(s.Out, eraseLine, text.Shorten(text.Line(news), s.Width-1))
		} else if s.Now().Sub(last) >= everyInPipe {
			s.line("%s", text.Line(news))
			last = s.Now()
		}
	}
	return tell, func() {
		if s.Width > 0 {
			fmt.Fprint(s.Out, eraseLine)
		}
	}
}
