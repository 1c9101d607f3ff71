package intake

import (
	"context"
	"fmt"
	"io"
	"strings"

	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// Comment is a task's draft for its ticket.
type Comment struct {
	Task    ledger.TaskID `json:"task"`
	File    string        `json:"file"`
	Text    string        `json:"text"`
	Target  string        `json:"target"`
	Sent    bool          `json:"sent"`
	URL     string        `json:"url,omitempty"`
	Remarks []string      `json:"remarks,omitempty"`
}

func newComment(owner *ledger.Task, words string) *Comment {
	return &Comment{Task: owner.ID, File: owner.Path(ledger.CommentFile), Text: words, Target: owner.Origin.Source}
}

// DraftComment writes a comment from a task's evidence. It sends nothing, and keeps a copy of an earlier draft.
func DraftComment(ctx context.Context, s *task.Store, id ledger.TaskID) (*Comment, error) {
	var comment *Comment
	outcome, err := s.WithoutLock(ctx, id, func(t *task.Session) error {
		stale, err := verify.StalenessOf(ctx, t.Project, t.Task())
		if err != nil {
			return err
		}
		comment = newComment(t.Task(), commentText(t.Record, stale.Reason))
		return t.ReplaceKeepingCopy(ledger.CommentFile, []byte(comment.Text))
	})
	if err != nil {
		return nil, err
	}
	comment.Remarks = outcome.Remarks
	if !tracker.IsRemote(comment.Target) {
		comment.Remarks = append(comment.Remarks, fmt.Sprintf("%s has no ticket on GitHub or Jira, "+
			"so flow cannot post this until it is tied to one with: flow ingest %[1]s --from SOURCE", id))
	}
	return comment, nil
}

// commentText returns a task's standing as Markdown. It vouches for nothing if there is a reason why the record is stale.
// It holds no local path and no output of a command, and others' words are code spans, where they mention nobody.
func commentText(record *ledger.Record, staleReason string) string {
	var page strings.Builder
	isCurrent := staleReason == ""
	fmt.Fprintf(&page, "Task %s is %s.\n", record.ID, record.Standing())
	if !isCurrent {
		fmt.Fprintf(&page, "\nNote that %s.\n", staleReason)
	}
	if summary := record.History.LastSummary; summary != nil && isCurrent {
		if record.Verdict == nil || summary.Detail.Binding.Tree == record.Verdict.Tree {
			fmt.Fprintf(&page, "\nThe change, as summarised by %s:\n\n%s\n", summary.Actor, text.Fence(summary.Detail.Text))
		}
	}
	if len(record.Requirements) > 0 {
		page.WriteString("\nRequirements:\n\n")
	}
	for _, requirement := range record.Requirements {
		standing := "not shown to be met"
		if requirement.Passes && isCurrent {
			standing = "met"
		}
		fmt.Fprintf(&page, "- %s: %s, %s\n", text.Code(requirement.ID), text.Code(requirement.Statement), standing)
	}
	if record.Verdict != nil && isCurrent {
		describeVerdict(&page, record)
	}
	return page.String()
}

func describeVerdict(page io.Writer, record *ledger.Record) {
	var passed []string
	for _, listed := range record.Gates {
		if listed.Passes {
			passed = append(passed, listed.Name)
		}
	}
	fmt.Fprintf(page, "\nThese gates passed on tree %.10s: %s.\n", record.Verdict.Tree, strings.Join(passed, ", "))
	if waivers := len(record.History.WaivedFingerprints()); waivers > 0 {
		fmt.Fprintf(page, "A person waived %s.\n", text.Count(waivers, "finding"))
	}
	pass := record.History.LastReview(*record.Verdict)
	if pass != nil && sm.Verifying.Before(record.State) {
		fmt.Fprintf(page, "The review was passed by %s.\n", text.Code(string(pass.Actor)))
	}
	if record.Commit != "" {
		fmt.Fprintf(page, "The work is in commit %.10s.\n", record.Commit)
	}
}
