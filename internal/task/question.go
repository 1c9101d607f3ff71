package task

import (
	"strings"

	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/text"
	"flow/ledger"
)

// ExplainQuestion returns the error for a step on a task that has an open question.
func ExplainQuestion(asking *ledger.Task) *problem.Error {
	var questions []string
	for _, question := range asking.Questions {
		questions = append(questions, text.Line(string(question.Actor)+" asks: "+question.Text))
	}
	return problem.Blocked.Errorf("%s waits for a person: %s", asking.ID, text.Shorten(strings.Join(questions, "; "), 2000)).
		WithHint("No attempt was spent. A person replies with: %s", next.AnswerCommand(asking.ID))
}
