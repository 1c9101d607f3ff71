package task

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// The most that an error shows of a question, in characters, and of a run's findings.
const (
	maxQuestionShown = 2000
	maxFindingsShown = 10
)

// Ask records a question, unless the same one is open already.
func (t *Session) Ask(ctx context.Context, asker sm.Actor, question string) error {
	question = strings.TrimSpace(question)
	recorded := t.Redactor().Text(question)
	if slices.ContainsFunc(t.Record.Questions, func(open ledger.Question) bool { return open.Text == recorded }) {
		return nil
	}
	entry := t.Decision(question, ledger.Asked{Text: question})
	if asker != t.Caller {
		entry = t.DecisionOf(asker, question, entry.Detail)
	}
	return t.Append(ctx, entry)
}

// RequireUnheld returns the error for a task that is asking, blocked or parked, or nil.
func RequireUnheld(held *ledger.Task) error {
	switch {
	case held.IsAsking():
		return ExplainQuestion(held)
	case held.IsHalted():
		return ExplainBlock(held)
	}
	return nil
}

// ExplainQuestion returns the error for a step on a task that has an open question.
func ExplainQuestion(asking *ledger.Task) *problem.Error {
	var questions []string
	for _, question := range asking.Questions {
		questions = append(questions, text.Shorten(text.Line(string(question.Actor)+" asks: "+question.Text), maxQuestionShown))
	}
	return problem.Blocked.Errorf("%s waits for an answer. %s", asking.ID, strings.Join(questions, " ")).
		WithHint("No attempt was spent. A person replies with: %s", next.AnswerCommand(asking.ID))
}

// decideOn tells a person how to settle the findings that a run waits on.
// It lists them, unless there is one and the summary that comes before has said it.
func decideOn(id ledger.TaskID, findings []ledger.Finding, summary string) string {
	chosen := "--all"
	if len(findings) == 1 {
		chosen = findings[0].Fingerprint
	}
	var lines []string
	if len(findings) > 1 || !strings.Contains(summary, findings[0].Message) {
		for _, finding := range findings[:min(len(findings), maxFindingsShown)] {
			lines = append(lines, finding.String())
		}
	}
	if more := len(findings) - maxFindingsShown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which `flow verify %s --no-record` prints", more, id))
	}
	lines = append(lines,
		fmt.Sprintf("To accept the work as it is: flow waive %s %s --reason REASON", id, chosen),
		"To have it changed: "+next.AnswerCommand(id))
	return strings.Join(lines, "\n")
}
