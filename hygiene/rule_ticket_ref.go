package hygiene

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"flow/internal/text"
)

// TicketRef is the rule that each commit names its task.
const TicketRef RuleName = "ticket-ref"

func ticketRefRule() rule {
	return rule{
		name:        TicketRef,
		description: "A commit message does not name the task.",
		severity:    Error,
		needsTask:   true,
		check:       checkTicketRefs,
	}
}

func checkTicketRefs(c *change) []violation {
	var violations []violation
	for _, commit := range c.Commits {
		if commit.Merge || NamesTask(commit.Message, c.task.ID) {
			continue
		}
		subject, _, _ := strings.Cut(strings.TrimSpace(commit.Message), "\n")
		violations = append(violations, violation{
			message: fmt.Sprintf("commit %.10s (%s) does not name %s", commit.ID, text.ShortenTitle(c.redactor.Text(subject), 60), c.task.ID),
			remedy:  fmt.Sprintf("Add %s to its message: git commit --amend for the last commit, git rebase -i for an earlier one.", c.task.ID),
			// Not the commit's id, which a rebase changes.
			content: []string{commit.Message},
		})
	}
	return violations
}

// NamesTask reports whether a commit message has id as a whole token. The punctuation that ids may hold
// joins a token only from within: "UP-412." names UP-412, "UP-412.1" does not.
func NamesTask(message, id string) bool {
	const joiners = "._-"
	tokens := strings.FieldsFunc(strings.ReplaceAll(message, "..", " "), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
	})
	return slices.ContainsFunc(tokens, func(token string) bool {
		return strings.EqualFold(strings.Trim(token, joiners), id) || strings.EqualFold(strings.Trim(token, "."), id)
	})
}
