package ledger

import (
	"fmt"
	"slices"
	"time"

	sm "flow/statemachine"
)

// Question is something that was put to a person, and that has no answer yet.
type Question struct {
	Time  time.Time `json:"ts"`
	Actor sm.Actor  `json:"actor"`
	Text  string    `json:"text"`
}

// Objection is why a person failed a review. It is open until a passing review confirms that it is met.
type Objection struct {
	ID    string    `json:"id"`
	Time  time.Time `json:"ts"`
	Actor sm.Actor  `json:"actor"`
	Text  string    `json:"text"`
}

// IsAsking reports whether a question waits for a person's answer.
func (t *Task) IsAsking() bool { return len(t.Questions) > 0 }

// foldTalk follows the open questions and objections. It never changes a list in place, since copies of the task share it.
func (t *Task) foldTalk(event *Event) {
	switch detail := event.Detail.(type) {
	case Asked:
		t.Questions = append(slices.Clip(t.Questions), Question{Time: event.Time, Actor: event.Actor, Text: detail.Text})
	case Answered:
		if before := t.Setback; before != nil && !t.Blocked && (!t.IsAsking() || before.Event == sm.VerifyWaiting) {
			t.Setback = &Setback{Event: event.Name, Summary: "sent back: " + event.Summary, Reason: detail.Text, Check: before.Check}
			if before.Event == sm.ReviewFailed { // its reasons still stand
				t.Setback.Reason += "\n\n" + before.Reason
			}
		}
		t.Questions = nil
	case Closed, TaskAbandoned:
		t.Questions = nil
	case ReviewFailed:
		if detail.Objection != "" {
			raised := Objection{ID: detail.Objection, Time: event.Time, Actor: event.Actor, Text: detail.Reason}
			t.Objections = append(slices.Clip(t.Objections), raised)
		}
	case ReviewPassed: // admit has seen that it is a person's, or confirms them all
		t.Objections = nil
	}
}

// unconfirmedBy reports whether a blind reviewer's answer, which may be nil, leaves an objection open.
func (t *Task) unconfirmedBy(review *Review) bool {
	return slices.ContainsFunc(t.Objections, func(open Objection) bool {
		return review == nil || !slices.ContainsFunc(review.Objections, func(given Judgement) bool {
			return given.ID == open.ID && given.Proved
		})
	})
}

// NextObjectionID returns the id for a task's next objection: O1, O2 and so on.
func (r *Record) NextObjectionID() string {
	raised := 0
	for _, failure := range All[ReviewFailed](r) {
		if failure.Detail.Objection != "" {
			raised++
		}
	}
	return fmt.Sprintf("O%d", raised+1)
}
