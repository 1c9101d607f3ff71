package ui

import (
	"fmt"

	"flow/internal/handler/review"
	"flow/internal/text"
	"flow/ledger"
)

// ReviewInput prints a reviewer's input byte for byte. Its bundle is safe to print already.
func (s Screen) ReviewInput(input *review.Input) { fmt.Fprint(s.Out, input.Text) }

// Replay tells what the reviewer said then and says now.
func (s Screen) Replay(replay *review.Replay) {
	if len(replay.Reviews) == 0 {
		s.line("There is no pass by the reviewer to replay.")
		return
	}
	idWidth := 0
	for _, review := range replay.Reviews {
		idWidth = max(idWidth, len(review.Task))
	}
	for _, review := range replay.Reviews {
		kind, mark := "clean", ""
		if len(review.Missed) > 0 {
			kind = "miss"
		}
		if review.Changed {
			mark = s.paint(caution, "changed")
		}
		s.line("%s  %s  was %s, now %s  %s", s.paint(strong, pad(string(review.Task), idWidth)), pad(kind, 5), review.Was, review.Now, mark)
		for _, bug := range review.Missed {
			s.line("  missed: %s", text.Line(bug))
		}
		if review.Now != ledger.Passed {
			s.line("  now: %s", text.Line(review.Summary))
		}
	}
	s.line("%d of %s changed.", replay.Changed, text.Count(len(replay.Reviews), "verdict"))
}
