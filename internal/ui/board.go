package ui

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"flow/internal/diff"
	"flow/internal/handler/status"
	"flow/internal/text"
	"flow/ledger"
)

const (
	shownQueue = 15
	widestID   = 20 // a longer one pushes its own row along, and no other
	detail     = "    "
)

var laneTitles = [...]string{status.NeedsPerson: "Needs a person", status.Active: "Active", status.Queued: "Queue", status.Done: "Closed"}

// Board draws the tasks lane by lane. Unless all is set, the closed ones and the end of a long queue are counts.
func (s Screen) Board(board *status.Board, all bool) {
	if len(board.Tasks)+len(board.Damaged) == 0 {
		s.line("No tasks yet. Start one with: flow do TEXT")
		return
	}
	s.damaged(board.Damaged)
	var lanes [len(laneTitles)][]*ledger.Task
	var hidden [len(laneTitles)]int
	active, idWidth, stateWidth := 0, 0, 0
	for i := range board.Tasks {
		task := &board.Tasks[i]
		if task.HoldsSlot() {
			active++
		}
		if lane := board.LaneOf(task); !all && (lane == status.Done || lane == status.Queued && len(lanes[lane]) == shownQueue) {
			hidden[lane]++
		} else {
			lanes[lane] = append(lanes[lane], task)
			if stateWidth = max(stateWidth, len(task.Standing())); len(task.ID) <= widestID {
				idWidth = max(idWidth, len(task.ID))
			}
		}
	}
	for lane, tasks := range lanes {
		if len(tasks) == 0 {
			continue
		}
		s.line("%s", s.paint(strong, laneTitles[lane]))
		for _, task := range tasks {
			s.line("%s", s.fit(fmt.Sprintf("  %s  %s  %3s  %s",
				pad(s.paint(strong, string(task.ID)), idWidth), pad(s.standing(task), stateWidth), age(task.Updated, s.Now()), text.Line(task.Title))))
			s.boardDetail(board, task, status.Lane(lane))
		}
		if hidden[lane] > 0 {
			s.line("  %s", s.paint(faint, fmt.Sprintf("and %d more", hidden[lane])))
		}
		s.line("")
	}
	for _, overlap := range board.Overlaps {
		s.wrapped("", s.paint(caution, "warning: ")+text.Line(fmt.Sprintf("%s and %s both touch %s", overlap.Tasks[0], overlap.Tasks[1], text.List(overlap.Files))))
	}
	summary := fmt.Sprintf("%d of %s free", max(0, board.Concurrency-active), text.Count(board.Concurrency, "slot"))
	if hidden[status.Done] > 0 {
		summary += fmt.Sprintf(", %d closed", hidden[status.Done])
	}
	if hidden[status.Done]+hidden[status.Queued] > 0 {
		summary += s.paint(faint, "; see them with: flow board --all")
	}
	s.line("%s", s.fit(summary))
	if len(lanes[status.NeedsPerson]) > 0 {
		s.line("Decide what needs a person with: %s", s.paint(command, "flow inbox"))
	}
}

func (s Screen) damaged(damages []ledger.DamageError) {
	for _, damage := range damages {
		s.wrapped("", s.paint(bad, string(damage.Task)+" is damaged: ")+text.Line(damage.Error()))
		s.wrapped(detail, s.paint(command, "flow doctor"))
	}
}

// working shows an agent's step, its time and its last line.
func (s Screen) working(at status.Working) {
	took := elapsed(at.Started, s.Now())
	if at.Step == "" {
		s.line("%s", s.fit(detail+s.paint(command, "flow run")+" is checking it, "+took+" since it began"))
		return
	}
	s.line("%s", s.fit(detail+s.paint(command, text.Line(string(at.Step)))+" by "+text.Line(string(at.Actor))+", "+took))
	if at.LastLine != "" {
		s.line("%s", s.fit(detail+s.paint(faint, "| "+text.Line(at.LastLine))))
	}
}

func (s Screen) standing(task *ledger.Task) string {
	if task.Blocked {
		return s.paint(bad, task.Standing())
	}
	return task.Standing()
}

func (s Screen) boardDetail(board *status.Board, task *ledger.Task, lane status.Lane) {
	if awaited := board.Awaited(task); len(awaited) > 0 && lane == status.Queued {
		s.line("%s", s.fit(detail+s.paint(faint, "waits for "+text.List(awaited))))
	}
	if position, found := board.Positions[task.ID]; found {
		s.position(position)
	}
	if task.Parked {
		s.line("%s%s", detail, s.paint(command, text.Line(board.Next[task.ID].Commands[0])))
		return
	}
	if lane != status.NeedsPerson && lane != status.Active {
		return
	}
	stale, next := board.Stale[task.ID], board.Next[task.ID]
	if task.Developed {
		s.wrapped(detail, s.gateMarks(task, stale != ""))
		s.wrapped(detail, s.paint(faint, s.activity(board, task)))
	}
	isAboutTheBase := lane == status.NeedsPerson && board.Positions[task.ID].Merged && !task.Blocked
	at, isAtWork := board.Working[task.ID]
	if isAtWork {
		s.working(at)
	}
	switch {
	case isAtWork && lane == status.Active:
	case board.Diverged[task.ID] != "":
		s.wrapped(detail, text.Line(next.Action))
	case task.IsAsking():
		s.line("%s", s.fit(detail+"asks: "+text.Line(task.Questions[0].Text)))
	case stale != "":
		s.wrapped(detail, s.paint(caution, stale))
		if lane == status.NeedsPerson {
			s.wrapped(detail, text.Line(next.Action))
		}
	case task.Setback != nil && !task.Setback.Answered && !isAboutTheBase:
		s.line("%s", s.fit(detail+text.Line(task.Setback.Summary)))
	case lane == status.NeedsPerson:
		s.wrapped(detail, text.Line(next.Action))
	}
	switch {
	case lane == status.NeedsPerson:
		s.line("%s%s", detail, s.paint(command, text.Line(next.Commands[0]))) // in one piece, to be pasted
	case board.Positions[task.ID].WillConflict && !isAtWork:
		s.line("%s%s", detail, s.paint(command, "flow update "+string(task.ID)))
	}
}

func (s Screen) position(position diff.Position) {
	tone := faint
	if position.WillConflict || position.Merged {
		tone = caution
	}
	s.wrapped(detail, s.paint(tone, position.String()))
}

// gateMarks shows a pass that no longer holds as no pass.
func (s Screen) gateMarks(task *ledger.Task, stale bool) string {
	failed := ""
	if task.Setback != nil && task.Setback.Check != nil && task.Setback.Check.Status != ledger.Waiting {
		failed = task.Setback.Check.Name
	}
	mark := func(name string, passes, fails bool) string {
		switch {
		case passes && !stale:
			return s.paint(good, "✓") + name
		case fails:
			return s.paint(bad, "✗") + name
		}
		return s.paint(faint, "·"+name)
	}
	var marks, notShown []string
	if task.Verdict == nil && task.Setback != nil && task.Setback.Check != nil { // the files may have changed since
		marks = append(marks, s.paint(faint, "last run:"))
	}
	for _, gate := range task.Gates {
		if gate.NotShown && !stale {
			notShown = append(notShown, text.Line(gate.Name))
			continue
		}
		marks = append(marks, mark(text.Line(gate.Name), gate.Passes, gate.Name == failed))
	}
	met, unmet := 0, false
	for _, requirement := range task.Requirements {
		unmet = unmet || requirement.ID == failed
		switch {
		case stale:
		case requirement.Passes:
			met++
		case requirement.NotShown:
			notShown = append(notShown, text.Line(requirement.ID))
		}
	}
	count := fmt.Sprintf("contract %d/%d", met, len(task.Requirements))
	marks = append(marks, mark(count, met > 0 && met == len(task.Requirements), unmet))
	if len(notShown) > 0 {
		marks = append(marks, s.paint(caution, "not shown: ")+strings.Join(notShown, ", "))
	}
	return strings.Join(marks, " ")
}

func (s Screen) activity(board *status.Board, task *ledger.Task) string {
	facts := []string{"last by " + text.Line(string(task.LastActor))}
	if spent := attempts(task, board.MaxAttempts); spent != "" {
		facts = append(facts, "attempts: "+spent)
	}
	var ports []string
	seen := map[int]bool{}
	for _, name := range slices.Sorted(maps.Keys(task.Ports)) {
		if port := task.Ports[name]; !seen[port] { // a service's first port has two names
			ports, seen[port] = append(ports, fmt.Sprintf("%s:%d", name, port)), true
		}
	}
	if len(ports) > 0 {
		facts = append(facts, strings.Join(ports, " "))
	}
	return strings.Join(facts, "; ")
}
