package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// CommitFacts returns what the message of a task's commit is made from.
// The title may have a secret that was not known at its intake.
func CommitFacts(t *task.Session) config.CommitFacts {
	return config.CommitFacts{ID: string(t.ID), Type: string(t.Record.Type), Title: text.Line(t.Redactor().Text(t.Record.Title))}
}

// CommitMessage words a commit of the task by the project's template, with any paragraphs after the subject.
// It adds the task's id if the template leaves that out, unless the rule that asks for it is off.
func CommitMessage(t *task.Session, facts config.CommitFacts, paragraphs ...string) string {
	settings := t.Project.Config
	subject, body := settings.CommitTemplate.Fill(facts)
	message := strings.TrimSpace(strings.Join(slices.Concat([]string{subject}, paragraphs, []string{body}), "\n\n")) + "\n"
	if settings.Hygiene.Rules[hygiene.TicketRef] == hygiene.Off {
		return message
	}
	return WithReference(message, t.ID)
}

// WithReference returns a commit message that names a task.
func WithReference(message string, id ledger.TaskID) string {
	if hygiene.NamesTask(message, string(id)) {
		return message
	}
	return git.WithTrailer(message, "Refs: "+string(id))
}

// MergeMessage returns the usual message of a merge, or one by the project's template if its hook refuses that.
func MergeMessage(ctx context.Context, t *task.Session, usual string, facts config.CommitFacts) (string, error) {
	if t.Project.Config.CommitTemplate == "" {
		return usual, nil
	}
	accepted, err := t.Worktree().Checkout().AcceptsMessage(ctx, usual)
	if err != nil {
		return "", fmt.Errorf("try the message on the commit-msg hook: %w", err)
	}
	if accepted {
		return usual, nil
	}
	return CommitMessage(t, facts), nil
}
