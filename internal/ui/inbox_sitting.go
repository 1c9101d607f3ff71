package ui

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"flow/internal/inbox"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Inbox lets a person decide what waits, until they quit. It then waits for the tasks that are still going on.
func (t Terminal) Inbox(ctx context.Context, p *project.Project) error {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	model := newInboxModel(ctx, t.Screen, p)
	model.interrupt = interrupt
	err := t.show(ctx, model)
	model.deciding.Wait()

	s := t.Screen
	told := model.news.drawFrom(s, 0)
	if going := model.desk.GoingOn(); len(going) > 0 && ctx.Err() == nil {
		s.line("Waiting for %s to stop. Ctrl-C stops at once, and loses no work.", text.List(going))
		model.live.above(func() { model.live.Screen, model.live.Tasks = s, going })
		stop := model.live.Start()
		model.desk.Wait()
		stop()
	}
	model.desk.Wait()
	model.news.drawFrom(s, told)
	return err
}

// newInboxModel makes the project's checks, agents and warnings report to the model, and not to the terminal.
func newInboxModel(ctx context.Context, s Screen, p *project.Project) *inboxModel {
	m := &inboxModel{ctx: ctx, screen: s, live: &Live{Screen: Screen{Out: io.Discard, Now: s.Now}}, drafts: map[string]*field{}}
	m.news.asking = map[ledger.TaskID]int{}
	world := p.World
	world.Observer = m.live
	world.Warn = m.news.warn
	m.desk = &inbox.Desk{Project: p.In(world), Render: s.BriefText, Tell: m.news.tell}
	return m
}

// newsLog is what has happened in the background during a sitting.
type newsLog struct {
	mutex    sync.Mutex
	entries  []func(Screen)
	asking   map[ledger.TaskID]int // the entry that says that a task is back for a decision
	warnings []string
}

func (l *newsLog) tell(news inbox.News) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if news.Waits != "" {
		l.asking[news.ID] = len(l.entries)
	}
	l.entries = append(l.entries, func(s Screen) { s.news(news) })
}

// decided takes back the entry that asked for a decision.
func (l *newsLog) decided(id ledger.TaskID) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if at, found := l.asking[id]; found {
		l.entries[at] = func(Screen) {}
	}
}

// warn gives each warning once, since the inbox reads the same files again and again.
func (l *newsLog) warn(message string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !slices.Contains(l.warnings, message) {
		l.warnings = append(l.warnings, message)
		l.entries = append(l.entries, func(s Screen) { s.hanging("", s.paint(caution, "warning: ")+text.Line(message)) })
	}
}

func (l *newsLog) count() int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(l.entries)
}

// drawFrom draws all but the first few entries, and returns how many there are.
func (l *newsLog) drawFrom(s Screen, first int) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, draw := range l.entries[first:] {
		draw(s)
	}
	return len(l.entries)
}

// news tells where a task stopped after a decision.
func (s Screen) news(news inbox.News) {
	id := s.paint(strong, string(news.ID))
	switch stopped := news.Stopped; {
	case news.Waits != "" && (stopped == nil || stopped.Kind == problem.Blocked || news.Waits == next.Finding):
		s.hanging("", id+" has gone on, and is back for your decision: "+string(news.Waits)+".")
	case stopped != nil:
		s.hanging("", id+" "+s.paint(bad, "stopped:")+" "+text.Line(strings.TrimPrefix(stopped.Message, string(news.ID)+": ")))
		if stopped.Hint != "" {
			s.line("%s", text.Indent(stopped.Hint, "  "))
		}
	case news.Task.State == sm.Closed:
		s.hanging("", id+" is "+s.paint(good, string(news.Task.Resolution))+".")
	default: // not wrapped, which would break a path at its hyphens
		s.line("%s is %s.\n%s", id, news.Task.Standing(), text.Indent(news.Next.String(), "  "))
	}
	for _, remark := range news.Remarks {
		s.hanging("  ", s.paint(faint, text.Line(remark)))
	}
}
