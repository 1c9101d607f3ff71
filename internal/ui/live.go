package ui

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"flow/internal/gate"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Live shows several tasks at once. Each line that stays starts with its task's
// id. On a terminal, a line below them for each task shows what it is doing now.
type Live struct {
	Screen Screen
	Tasks  []ledger.TaskID

	mutex sync.Mutex
	busy  map[ledger.TaskID]activity
	drawn int // lines that the next draw erases
	frame int
}

type activity struct {
	step    gate.Step
	logPath string
	started time.Time
}

// Start keeps the display moving until the function that it returns is called.
func (l *Live) Start() (stop func()) {
	if l.Screen.Width == 0 {
		return func() {}
	}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		ticker := time.NewTicker(redrawEvery)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				l.above(func() { l.frame++ })
			}
		}
	})
	return func() {
		close(done)
		drawing.Wait()
		l.above(func() { clear(l.busy) })
	}
}

// above does something with the moving lines out of the way.
func (l *Live) above(do func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	s := l.Screen
	if l.drawn > 0 {
		fmt.Fprint(s.Out, ansi.CursorUp(l.drawn), "\r", ansi.EraseScreenBelow)
	}
	do()
	if l.drawn = 0; s.Width == 0 {
		return
	}
	for _, task := range slices.Sorted(maps.Keys(l.busy)) {
		doing := l.busy[task]
		line := l.label(task) + " " + s.liveLine(l.frame, doing.step, doing.logPath, doing.started)
		fmt.Fprintln(s.Out, ansi.Truncate(line, s.Width-1, "…"))
		l.drawn++
	}
}

func (l *Live) label(task ledger.TaskID) string {
	width := 0
	for _, id := range l.Tasks {
		width = max(width, len(id))
	}
	return pad(l.Screen.paint(strong, string(task)), width)
}

// doing returns what a task is doing now, if it is running a check or an agent.
func (l *Live) doing(task ledger.TaskID) (_ activity, found bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	doing, found := l.busy[task]
	return doing, found
}

// Started implements gate.Observer.
func (l *Live) Started(task ledger.TaskID, step gate.Step, logPath string) {
	l.above(func() {
		if l.busy == nil {
			l.busy = map[ledger.TaskID]activity{}
		}
		l.busy[task] = activity{step: step, logPath: logPath, started: l.Screen.Now()}
		if step.Kind == "" { // an agent, which may take long
			l.Screen.aside(task, step.Name+" by "+step.Command+" starts")
		}
	})
}

// Finished implements gate.Observer.
func (l *Live) Finished(task ledger.TaskID, check ledger.Check) {
	l.above(func() {
		if delete(l.busy, task); check.Status != ledger.NotRun {
			l.Screen.line("%s %s", l.label(task), l.Screen.checkLine(check))
		}
	})
}

// Report tells of one turn of a run.
func (l *Live) Report(outcome task.Outcome) {
	l.above(func() {
		for _, event := range outcome.Events {
			if event.Name == sm.VerifyFailed && !ledger.Decisive(ledger.ChecksOf(event.Detail)).IsNoProgress() {
				event.Summary = "gates red: " + event.Summary
			} else if event.Name == sm.VerifyPassed {
				event.Summary = "advanced: " + event.Summary
			}
			if event.Name != sm.AgentStarted { // Started has told of it
				l.Screen.Events([]ledger.Event{event})
			}
		}
		for _, remark := range outcome.Remarks {
			l.Screen.aside(outcome.Task.ID, remark)
		}
	})
}

// Warning is Screen.Warning, clear of the moving lines.
func (l *Live) Warning(message string) { l.above(func() { l.Screen.Warning(message) }) }

// Write passes on the output of a command.
func (l *Live) Write(output []byte) (int, error) {
	l.above(func() { l.Screen.line("%s", text.Indent(string(output), "  ")) })
	return len(output), nil
}
