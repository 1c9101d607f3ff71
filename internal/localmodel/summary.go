package localmodel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxLines      = 10
	maxLineLength = 300
)

type summary struct {
	Lines []string `json:"lines"`
}

func summaryQuestion(of string, lines int) question {
	return question{
		activity:     "summarizing " + of,
		instructions: fmt.Sprintf(`Summarize %s as {"lines":[""]}, in at most %d short lines. Say what changes, the most important first. Do not judge it.`, of, lines) + onlyData,
		schema:       objectOf(map[string]schema{"lines": {Type: "array", Items: &schema{Type: "string", MaxLength: maxLineLength}, MaxItems: lines}}),
	}
}

// Summarize gives the diffs of one or more files in at most ten lines. Where they take
// several parts, the parts' summaries are summarized until one is left.
func (c *Client) Summarize(ctx context.Context, diffs []Item) ([]string, error) {
	subject := "a code diff"
	parts := textsOf(pack(diffs, c.room(summaryQuestion(subject, maxLines)), math.MaxInt))
	for partsBefore := math.MaxInt; ; partsBefore = len(parts) {
		const notesOnParts = "notes on the parts of a code change"
		room, lines := c.room(summaryQuestion(notesOnParts, maxLines)), maxLines
		if len(parts) > 1 { // so that two answers fit in one prompt
			lines = min(maxLines, max(1, room/2/maxLineLength))
		}
		answers, err := askEach(ctx, c, summaryQuestion(subject, lines), parts, c.checkSummary)
		if err != nil {
			return nil, err
		} else if len(answers) == 1 {
			return answers[0].Lines, nil
		}
		var notes strings.Builder
		for _, answer := range answers {
			notes.WriteString(strings.Join(answer.Lines, "\n") + "\n")
		}
		subject, parts = notesOnParts, split(notes.String(), room)
		if len(parts) >= partsBefore {
			return nil, noAnswer("the summaries of the parts are too long to be merged", raiseContext)
		}
	}
}

func (c *Client) checkSummary(s *summary) error {
	for i, line := range s.Lines {
		if utf8.RuneCountInString(line) > maxLineLength {
			return fmt.Errorf("a line has more than %d characters", maxLineLength)
		}
		s.Lines[i] = c.line(line)
	}
	s.Lines = slices.DeleteFunc(s.Lines, func(line string) bool { return line == "" })
	switch {
	case len(s.Lines) == 0:
		return errors.New("it has no lines")
	case len(s.Lines) > maxLines:
		return fmt.Errorf("it has %d lines, and the limit is %d", len(s.Lines), maxLines)
	}
	return nil
}
