package engine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"flow/internal/text"
	"flow/internal/tracker"
	"flow/ledger"
	sm "flow/statemachine"
)

// SendComment posts the draft as it stands, once confirm has shown it to a person. No text is posted twice.
func (e *Engine) SendComment(ctx context.Context, id ledger.TaskID, confirm func(*Comment) bool) (*Comment, error) {
	var comment *Comment
	_, err := e.alone(ctx, id, func(j *job) (err error) {
		if err := j.may(sm.CommentSent); err != nil {
			return err
		}
		if comment, err = j.readComment(); err != nil {
			return err
		}
		client, source := j.trackers(j.world.Warn), tracker.Source(comment.Target)
		if err := client.CheckComment(ctx, source, comment.Text); err != nil {
			return err
		}
		if sent := j.eventOfComment(sm.CommentSent, comment); sent != nil {
			comment.Sent, comment.URL, comment.Remarks = true, sent.Data.Text, []string{"This text was posted before, and is not posted again."}
			return nil
		}
		if !confirm(comment) {
			return refused("nothing was sent").hint("The draft is in %s", comment.File)
		}
		return j.post(ctx, client, comment)
	})
	return comment, err
}

func (j *job) readComment() (*Comment, error) {
	file := j.task.Path(ledger.CommentFile)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refused("%s has no draft to send", j.task.ID).hint("Write one with `flow comment %s`, read it, and then send it.", j.task.ID)
	} else if err != nil {
		return nil, err
	}
	if content, err = text.Decode(content); err != nil {
		return nil, inFile(BadInput, file, err)
	}
	draft := strings.TrimSpace(string(content))
	if shown := text.Block(draft); draft == "" || shown != draft {
		return nil, badInput("%s is empty, or has control characters that a terminal would not show", file).hint("Correct it, or draft it again with: flow comment %s", j.task.ID)
	}
	return &Comment{Task: j.task.ID, File: file, Text: draft, Target: j.task.Origin.Source}, nil
}

// eventOfComment returns the latest event of a name about this very text, or nil.
func (j *job) eventOfComment(name sm.Event, comment *Comment) *ledger.Event {
	digest := digestOf([]byte(comment.Text))
	for _, event := range slices.Backward(j.task.Named(name)) {
		if slices.ContainsFunc(event.Data.Evidence, func(file ledger.Evidence) bool { return file.SHA256 == digest }) {
			return &event
		}
	}
	return nil
}

const (
	// commentSettles is how long a tracker is given to store a comment whose request has timed out.
	commentSettles = 10 * time.Second
	// commentDeclined is the text of the event that ends a try which the tracker turned down.
	commentDeclined = "declined"
)

// post records its intent first. A request that got no answer may have arrived, so the next try looks before it posts.
func (j *job) post(ctx context.Context, client tracker.Client, comment *Comment) (err error) {
	if try := j.eventOfComment(sm.CommentSending, comment); try != nil && try.Data.Text != commentDeclined {
		patience := min(commentSettles, try.Time.Add(client.Timeout+commentSettles).Sub(j.world.Now()))
		if comment.URL, comment.Sent, err = client.FindComment(ctx, tracker.Source(comment.Target), comment.Text, patience); err != nil {
			trouble := Explain(err)
			return trouble.hint("%s\nNothing was posted: an earlier try may have arrived, and the ticket's comments could not be read.\n"+
				"If it is not on the ticket, change the draft's text and send that.", trouble.Hint)
		} else if comment.Sent {
			comment.Remarks = []string{"The earlier try had arrived, so nothing was posted again."}
		}
	}
	if !comment.Sent {
		if err := j.tryToPost(ctx, client, comment); err != nil {
			return err
		}
	}
	evidence := j.eventOfComment(sm.CommentSending, comment).Data.Evidence
	return j.record(ctx, j.decided(sm.CommentSent, cmp.Or(comment.URL, comment.Target), ledger.Data{Text: comment.URL, Evidence: evidence}))
}

func (j *job) tryToPost(ctx context.Context, client tracker.Client, comment *Comment) error {
	folder, err := j.ledger.NewFolder(j.task.ID, "comment")
	if err != nil {
		return err
	}
	saved, err := j.ledger.Save(j.task.ID, path.Join(folder, ledger.CommentFile), []byte(comment.Text))
	if err != nil {
		return err
	}
	data := ledger.Data{Evidence: []ledger.Evidence{saved}}
	if err := j.record(ctx, j.decided(sm.CommentSending, "to "+comment.Target, data)); err != nil {
		return err
	}
	comment.URL, err = client.Comment(ctx, tracker.Source(comment.Target), comment.Text)
	if comment.Sent = err == nil; comment.Sent {
		return nil
	}
	trouble := Explain(err)
	if !tracker.IsDeclined(err) {
		return trouble.hint("%s\nWhen you send it again, flow first looks whether it arrived.", trouble.Hint)
	}
	data.Text = commentDeclined
	if err := j.record(ctx, j.decided(sm.CommentSending, "declined by "+comment.Target, data)); err != nil {
		return err
	}
	return trouble.hint("%s\nNothing was posted.", trouble.Hint)
}
