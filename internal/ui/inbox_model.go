package ui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"flow/internal/handler/status"
	"flow/internal/inbox"
	"flow/internal/problem"
	"flow/internal/text"
	"flow/ledger"
)

const (
	// listInterval is how often the inbox looks for new items.
	listInterval = time.Second
	// doubleTap is how soon after one decision a key is taken for a slip of the finger, and not for the next.
	doubleTap = 600 * time.Millisecond
)

// inboxModel is the inbox on a terminal. A page stays as it was read until a key is pressed, so that a
// decision is never about something that has only just appeared.
type inboxModel struct {
	ctx       context.Context
	interrupt func()
	desk      *inbox.Desk
	live      *Live
	news      newsLog
	deciding  sync.WaitGroup

	screen    Screen
	waiting   *status.Inbox // nil until it has been read
	listings  int           // how many were asked for, so that one that is overtaken is dropped
	selected  ledger.TaskID
	page      *inbox.Page // of the selected task; nil while it is read
	showsDiff bool
	pager     pager
	drawnAt   int // the width that the pager's lines are for, or 0

	typing     *inbox.Choice     // whose words are being typed
	drafts     map[string]*field // by task and key; they outlast a refusal
	isDeciding bool
	decidedAt  time.Time
	notice     string // on the last key
	trouble    string // that keeps the list from being read
	newsRead   int    // how many entries had been on the screen at the last decision
	frame      int
}

type (
	redraw   struct{}
	listDue  struct{ listing int }
	listRead struct {
		listing int
		waiting *status.Inbox
		err     error
	}
	pageRead struct {
		id   ledger.TaskID
		page *inbox.Page
		err  error
	}
	decided struct {
		choice inbox.Choice
		err    error
	}
)

// Init implements tea.Model.
func (m *inboxModel) Init() tea.Cmd { return tea.Batch(m.list(), after(redrawEvery, redraw{})) }

// Update implements tea.Model.
func (m *inboxModel) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.screen = m.screen.resized(message)
	case redraw:
		m.frame++
		command = after(redrawEvery, redraw{})
	case listDue:
		if message.listing == m.listings {
			command = m.list()
		}
	case listRead:
		command = m.takeList(message)
	case pageRead:
		m.takePage(message)
	case decided:
		command = m.takeDecision(message)
	case tea.PasteMsg:
		if m.typing != nil {
			m.draft(*m.typing).insert(message.Content)
		}
	case tea.KeyPressMsg:
		command = m.press(message)
	}
	return m, command
}

func (m *inboxModel) list() tea.Cmd {
	m.listings++
	listing := m.listings
	return func() tea.Msg {
		waiting, err := m.desk.Items(m.ctx)
		return listRead{listing, waiting, err}
	}
}

func (m *inboxModel) takeList(read listRead) tea.Cmd {
	if read.listing != m.listings {
		return nil
	}
	again := after(listInterval, listDue{read.listing})
	if read.err != nil {
		m.trouble = describe(read.err)
		return again
	}
	m.waiting, m.trouble = read.waiting, ""
	if len(m.waiting.Items) == 0 && m.outdated() != "" && m.typing == nil && !m.showsDiff {
		m.notice = "" // it was about that page
		return tea.Batch(again, m.move(0))
	}
	if m.selected == "" && len(m.waiting.Items) > 0 {
		return tea.Batch(again, m.open(m.waiting.Items[0].Task))
	}
	return again
}

// open selects a task, and reads its page afresh.
func (m *inboxModel) open(id ledger.TaskID) tea.Cmd {
	m.selected = id
	m.show(nil, false)
	m.pager.lines = []string{m.screen.paint(faint, "Reading "+string(id)+"…")}
	return func() tea.Msg {
		page, err := m.desk.Page(m.ctx, id)
		return pageRead{id, page, err}
	}
}

func (m *inboxModel) show(page *inbox.Page, diff bool) {
	m.page, m.showsDiff = page, diff
	m.pager, m.drawnAt = pager{}, 0
}

func (m *inboxModel) takePage(read pageRead) {
	switch {
	case read.id != m.selected, m.page != nil:
	case read.err != nil:
		m.pager.lines, m.notice = nil, describe(read.err)
	case read.page == nil: // it waits no longer, and the next list selects another
		m.selected = ""
		m.show(nil, false)
	default:
		m.show(read.page, false)
	}
}

func (m *inboxModel) items() []status.Item {
	if m.waiting == nil {
		return nil
	}
	return m.waiting.Items
}

// place returns the selected item's index, or -1.
func (m *inboxModel) place() int {
	return slices.IndexFunc(m.items(), func(item status.Item) bool { return item.Task == m.selected })
}

func (m *inboxModel) press(pressed tea.KeyPressMsg) tea.Cmd {
	name := pressed.String()
	if now := m.screen.Now(); m.isDeciding || m.page == nil && now.Sub(m.decidedAt) < doubleTap {
		m.decidedAt = now // a key that is held down outlasts the wait for the next page
	}
	switch {
	case name == "ctrl+c":
		m.interrupt()
		return tea.Quit
	case m.isDeciding && name != "q":
		return nil
	case m.typing != nil:
		return m.pressWhileTyping(pressed)
	}
	m.notice = ""
	if choice, found := m.choiceOn(name); found {
		return m.choose(choice, name != choice.Key)
	}
	switch {
	case m.showsDiff && (name == "d" || name == "esc" || name == "q"):
		m.show(m.page, false)
	case name == "q":
		return tea.Quit
	case name == "d" && m.hasDiff():
		m.show(m.page, true)
	case !m.showsDiff && (name == "down" || name == "j" || name == "tab"):
		return m.move(1)
	case !m.showsDiff && (name == "up" || name == "k" || name == "shift+tab"):
		return m.move(-1)
	default:
		m.pager.scroll(name)
	}
	return nil
}

func (m *inboxModel) hasDiff() bool {
	return m.page != nil && m.page.Change != nil && len(m.page.Change.Files) > 0
}

// move selects a later or an earlier item, going round at the ends.
func (m *inboxModel) move(by int) tea.Cmd {
	items, at := m.items(), m.place()
	switch {
	case len(items) == 0:
		m.selected = ""
		m.show(nil, false)
		return nil
	case at < 0:
		return m.open(items[0].Task)
	}
	return m.open(items[(at+by+len(items))%len(items)].Task)
}

// choiceOn returns the page's choice for a key. Its capital letter is the same choice with a note.
func (m *inboxModel) choiceOn(name string) (_ inbox.Choice, found bool) {
	if m.page == nil {
		return inbox.Choice{}, false
	}
	for _, choice := range m.page.Choices {
		if name == choice.Key || choice.Noted && name == strings.ToUpper(choice.Key) {
			return choice, true
		}
	}
	return inbox.Choice{}, false
}

func (m *inboxModel) choose(choice inbox.Choice, withNote bool) tea.Cmd {
	if withNote || choice.Prompt != "" {
		m.typing = &choice
		return nil
	}
	if now := m.screen.Now(); now.Sub(m.decidedAt) < doubleTap {
		m.decidedAt = now // so that a key that is held down decides nothing more
		m.notice = "That came right after the last decision, and was not taken. Press it again if you meant it."
		return nil
	}
	return m.decide(choice, "")
}

func (m *inboxModel) draft(choice inbox.Choice) *field {
	name := m.draftName(choice)
	if m.drafts[name] == nil {
		m.drafts[name] = &field{}
	}
	return m.drafts[name]
}

func (m *inboxModel) draftName(choice inbox.Choice) string {
	return string(m.selected) + " " + choice.Label
}

func (m *inboxModel) pressWhileTyping(pressed tea.KeyPressMsg) tea.Cmd {
	choice := *m.typing
	draft := m.draft(choice)
	switch name := pressed.String(); name {
	case "esc":
		m.typing = nil
	case "enter":
		if draft.String() != "" {
			m.typing = nil
			return m.decide(choice, draft.String())
		}
	case "up", "down", "pgup", "pgdown":
		m.pager.scroll(name)
	default:
		draft.press(pressed)
	}
	return nil
}

// decide starts the decision at once, so that quitting right after the key does not drop it.
func (m *inboxModel) decide(choice inbox.Choice, words string) tea.Cmd {
	m.isDeciding, m.decidedAt = true, m.screen.Now()
	m.newsRead = m.news.count()
	m.news.decided(m.selected)
	page, result := m.page, make(chan tea.Msg, 1)
	m.deciding.Go(func() { result <- decided{choice, m.desk.Decide(m.ctx, page, choice, words)} })
	return func() tea.Msg { return <-result }
}

func (m *inboxModel) takeDecision(result decided) tea.Cmd {
	m.isDeciding = false
	id := m.selected
	switch {
	case errors.Is(result.err, inbox.ErrChanged):
		m.notice = string(id) + " has changed since it was shown, so nothing was decided."
		return tea.Batch(m.open(id), m.list())
	case result.err != nil:
		m.notice = describe(result.err)
		return tea.Batch(m.open(id), m.list())
	}
	delete(m.drafts, m.draftName(result.choice))
	at := max(0, m.place())
	m.waiting.Items = slices.DeleteFunc(m.waiting.Items, func(item status.Item) bool { return item.Task == id })
	if items := m.items(); len(items) > 0 {
		return tea.Batch(m.open(items[min(at, len(items)-1)].Task), m.list())
	}
	return tea.Batch(m.move(0), m.list())
}

// describe puts an error and its hint on one line.
func describe(err error) string {
	explained := problem.Explain(err)
	return text.Line(strings.TrimSuffix(explained.Message, ".") + ". " + explained.Hint)
}
