package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/ledger"
	sm "flow/statemachine"
)

const (
	// settleTime is how long flow keeps looking for a comment whose request has just failed.
	settleTime = 10 * time.Second
	// unansweredTime is how long a tracker that never answered is taken to be at work on the request.
	unansweredTime = 15 * time.Minute
)

// SendComment posts the draft as it stands, once confirm has shown it to a person. No text is posted twice.
func SendComment(ctx context.Context, s *task.Store, id ledger.TaskID, confirm func(*Comment) bool) (*Comment, error) {
	var comment *Comment
	_, err := s.WithLock(ctx, id, func(t *task.Session) (err error) {
		if err := t.May(sm.CommentSent); err != nil {
			return err
		}
		comment, err = readDraft(t)
		if err != nil {
			return err
		}
		client := t.Project.Trackers(t.Project.World.Warn)
		if err := client.CheckComment(ctx, tracker.Source(comment.Target), comment.Text); err != nil {
			return err
		}
		if sent := t.Record.History.SentComment(comment.Text); sent != nil {
			comment.Sent, comment.URL = true, sent.Detail.URL
			comment.Remarks = []string{"This text was posted before, and is not posted again."}
			return nil
		}
		if !confirm(comment) {
			return problem.Refused.Errorf("nothing was sent").WithHint("The draft is in %s", comment.File)
		}
		return send(ctx, t, client, comment)
	})
	return comment, err
}

// readDraft returns the comment as it would be posted, which is without its secrets.
func readDraft(t *task.Session) (*Comment, error) {
	owner := t.Task()
	file := owner.Path(ledger.CommentFile)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Refused.Errorf("%s has no draft to send", owner.ID).
			WithHint("Write one with `flow comment %s`, read it, and then send it.", owner.ID)
	}
	if err != nil {
		return nil, fmt.Errorf("read the draft: %w", err)
	}
	content, err = text.Decode(content)
	if err != nil {
		return nil, problem.BadInput.InFile(file, err)
	}
	draft := strings.TrimSpace(string(content))
	if draft == "" || text.Block(draft) != draft {
		return nil, problem.BadInput.Errorf("%s is empty, or has control characters that a terminal would not show", file).
			WithHint("Correct it, or draft it again with: flow comment %s", owner.ID)
	}
	return newComment(owner, t.Redactor().Text(draft)), nil
}

// send posts a comment unless an earlier try has arrived, and records that it is on the ticket.
func send(ctx context.Context, t *task.Session, client tracker.Client, comment *Comment) error {
	if err := findEarlierTry(ctx, t, client, comment); err != nil {
		return err
	}
	if !comment.Sent {
		if err := post(ctx, t, client, comment); err != nil {
			return err
		}
	}
	sent := ledger.CommentSent{URL: comment.URL, Evidence: t.Record.History.CommentTry(comment.Text).Detail.Evidence}
	return t.Append(ctx, t.Decision(cmp.Or(comment.URL, comment.Target), sent))
}

// findEarlierTry marks the comment as sent if a request that failed has put it on the ticket.
// It returns an error while that request may still do so.
func findEarlierTry(ctx context.Context, t *task.Session, client tracker.Client, comment *Comment) (err error) {
	try := t.Record.History.CommentTry(comment.Text)
	if try == nil || try.Detail.Outcome == ledger.Declined {
		return nil
	}
	settled := try.Time.Add(client.Timeout + settleTime)
	patience := min(settleTime, settled.Sub(t.Project.World.Now()))
	comment.URL, comment.Sent, err = client.FindComment(ctx, tracker.Source(comment.Target), comment.Text, patience)
	if err != nil {
		trouble := problem.Explain(err)
		return trouble.WithHint("%s\nNothing was posted: an earlier try may have arrived, "+
			"and the ticket's comments could not be read.\n"+
			"If it is not on the ticket, change the draft's text and send that.", trouble.Hint)
	}
	if comment.Sent {
		comment.Remarks = []string{"The earlier try had arrived, so nothing was posted again."}
		return nil
	}
	lapses := try.Time.Add(client.Timeout + unansweredTime)
	if try.Detail.Outcome == ledger.Faulted || t.Project.World.Now().After(lapses) {
		return nil
	}
	return problem.CannotRun.Errorf("nothing was posted: an earlier try got no answer, and the tracker may still store it").
		WithHint("It is not on the ticket yet. Send it again after %s, when flow posts it if it has not arrived.\n"+
			"To post now, at the risk of having both, change the draft's text.", lapses.UTC().Format(time.RFC3339))
}

// post sends the comment. It records its intent first, since a request that gets no answer may arrive all the same.
func post(ctx context.Context, t *task.Session, client tracker.Client, comment *Comment) error {
	saved, err := t.SaveInNewFolder("comment", ledger.CommentFile, []byte(comment.Text))
	if err != nil {
		return err
	}
	try := ledger.CommentSending{Evidence: []ledger.Evidence{saved}}
	if err := t.Append(ctx, t.Decision("to "+comment.Target, try)); err != nil {
		return err
	}
	url, err := client.Comment(ctx, tracker.Source(comment.Target), comment.Text)
	if err == nil {
		comment.Sent, comment.URL = true, url
		return nil
	}
	trouble := problem.Explain(err)
	advice := "When you send it again, flow first looks whether it arrived."
	switch {
	case tracker.IsDeclined(err):
		try.Outcome, advice = ledger.Declined, "Nothing was posted."
	case tracker.HasEnded(err):
		try.Outcome = ledger.Faulted
	}
	if try.Outcome != "" {
		if err := t.Append(ctx, t.Decision(fmt.Sprintf("%s by %s", try.Outcome, comment.Target), try)); err != nil {
			return err
		}
	}
	return trouble.WithHint("%s\n%s", trouble.Hint, advice)
}
