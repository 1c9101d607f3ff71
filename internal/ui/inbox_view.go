package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flow/internal/next"
	"flow/internal/text"
)

const (
	sideBySideFrom = 140 // columns, from which the list is beside the page and not above it
	sideListWidth  = 56
	topListRows    = 4
	newsRows       = 6
	gutter         = "    " // between the two
)

// View implements tea.Model.
func (m *inboxModel) View() tea.View {
	s := m.screen
	foot, cursor := m.foot()
	room := s.Height - len(foot) - 1
	var body []string
	switch {
	case m.selected == "":
		body = m.emptyBody(room)
	case m.showsDiff:
		body = m.pageLines(s, room)
	case s.Width >= sideBySideFrom:
		body = m.sideBySide(room)
	default:
		body = append(m.listLines(s, min(topListRows, max(1, room/4))), s.rule(""))
		body = append(body, m.pageLines(s, room-len(body))...)
	}
	lines := slices.Concat(body, []string{s.rule(m.pager.position())}, foot)
	lines = lines[max(0, len(lines)-s.Height):] // on a tiny screen, the keys matter most
	view := s.fullView(lines)
	if cursor != nil {
		cursor.Y += len(lines) - len(foot)
		view.Cursor = cursor
	}
	return view
}

// emptyBody has room for all that has happened, the latest last.
func (m *inboxModel) emptyBody(height int) []string {
	s := m.screen
	head := s.linesOf(func(s Screen) {
		switch {
		case m.waiting == nil:
			s.line("Reading the tasks…")
		case len(m.items()) == 0:
			s.damaged(m.waiting.Damaged)
			s.line("%s New items appear here.\n", s.paint(strong, nothingWaits))
		}
	})
	news := s.linesOf(func(s Screen) { m.news.drawFrom(s, 0) })
	shown := pager{lines: append(head, lastOf(news, height-len(head))...)}
	return shown.window(height)
}

func lastOf(lines []string, count int) []string { return lines[max(0, len(lines)-max(0, count)):] }

func (m *inboxModel) sideBySide(height int) []string {
	left, right := m.screen, m.screen
	left.Width, right.Width = sideListWidth, m.screen.Width-sideListWidth-len(gutter)
	list := pager{lines: m.listLines(left, height-1)}
	lines := list.window(height)
	for i, line := range m.pageLines(right, height) {
		lines[i] = pad(lines[i], left.Width) + gutter + line
	}
	return lines
}

// listLines returns a heading and, of the items, at most so many around the selected one.
func (m *inboxModel) listLines(s Screen, rows int) []string {
	items, at := m.items(), m.place()
	heading := fmt.Sprintf("%d waiting", len(items))
	if at >= 0 && len(items) > 1 {
		heading = fmt.Sprintf("%d of %d", at+1, len(items))
	}
	heading = s.paint(strong, "Inbox") + "  " + s.paint(faint, heading)
	if damaged := len(m.waiting.Damaged); damaged > 0 {
		heading += "  " + s.paint(bad, text.Count(damaged, "damaged task")+": flow doctor")
	}
	idWidth := 0
	for _, item := range items {
		idWidth = max(idWidth, min(len(item.Task), widestID))
	}
	lines := []string{s.fit(heading)}
	first := max(0, min(at-rows/2, len(items)-rows))
	for i, item := range items[first:min(len(items), first+max(0, rows))] {
		marker, emphasis := "  ", plain
		if first+i == at {
			marker, emphasis = s.paint(command, "> "), strong
		}
		lines = append(lines, s.fit(marker+pad(s.paint(emphasis, string(item.Task)), idWidth)+"  "+
			pad(s.paint(caution, string(item.Kind)), len(next.Attestation))+"  "+s.paint(emphasis, text.Line(item.Title))))
	}
	return lines
}

// pageLines returns the part of the page, or of its diff, that is in view.
func (m *inboxModel) pageLines(s Screen, height int) []string {
	if m.page != nil && m.drawnAt != s.Width {
		m.drawnAt = s.Width
		m.pager.lines = s.linesOf(func(s Screen) {
			if m.showsDiff {
				s.pageTitle(m.page)
				s.Diff(m.page.Change)
			} else {
				s.inboxPage(m.page)
			}
		})
	}
	return m.pager.window(height)
}

// foot returns what is under the page: news, the tasks that are going on, a notice, and the keys or the words being typed.
func (m *inboxModel) foot() (lines []string, _ *tea.Cursor) {
	s := m.screen
	if m.selected != "" {
		lines = lastOf(s.linesOf(func(s Screen) { m.news.drawFrom(s, m.newsRead) }), min(newsRows, s.Height/4))
	}
	for _, id := range m.desk.GoingOn() {
		line := fmt.Sprintf("%c going on", `|/-\`[m.frame%4])
		if doing, found := m.live.doing(id); found {
			line = s.liveLine(m.frame, doing.step, doing.logPath, doing.started)
		}
		lines = append(lines, s.paint(strong, string(id))+" "+line)
	}
	if notice := cmp.Or(m.notice, m.trouble, m.outdated()); notice != "" {
		lines = append(lines, s.linesOf(func(s Screen) { s.wrapped("", s.paint(caution, notice)) })...)
	}
	switch {
	case m.isDeciding:
		return append(lines, s.paint(faint, "Recording the decision…")), nil
	case m.typing == nil:
		return append(lines, s.keyLines(m.keys()...)...), nil
	}
	prompt := cmp.Or(m.typing.Prompt, "Your note") + ": "
	typed, column := m.draft(*m.typing).view(s.Width - len(prompt))
	cursor := tea.NewCursor(len(prompt)+column, len(lines))
	lines = append(lines, s.paint(strong, prompt)+typed)
	return append(lines, s.keyLines(key{"enter", m.typing.Label}, key{"esc", "cancel"})...), cursor
}

// outdated says so if the list no longer has the item of the page.
func (m *inboxModel) outdated() string {
	if at := m.place(); m.page == nil || m.isDeciding || at >= 0 && m.items()[at].Need == m.page.Need {
		return ""
	}
	return string(m.selected) + " no longer waits for this. Press ↓ to go on."
}

func (m *inboxModel) keys() (keys []key) {
	if m.page != nil && m.outdated() == "" {
		for _, choice := range m.page.Choices {
			keys = append(keys, key{choice.Key, choice.Label})
			if choice.Noted {
				keys = append(keys, key{strings.ToUpper(choice.Key), "with a note"})
			}
		}
	}
	if m.showsDiff {
		return append(keys, key{"↑↓", "scroll"}, key{"d", "back"})
	}
	if m.hasDiff() {
		keys = append(keys, key{"d", "diff"})
	}
	if len(m.items()) > 1 {
		keys = append(keys, key{"↑↓", "item"})
	}
	return append(keys, key{"q", "quit"})
}
