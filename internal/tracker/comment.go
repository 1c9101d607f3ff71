package tracker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"flow/internal/problem"
)

// CheckComment says why a comment could not be posted on a ticket, as far as that is known without a request.
func (c Client) CheckComment(ctx context.Context, source Source, text string) error {
	service, _, err := c.home(ctx, source)
	if err != nil {
		return err
	} else if strings.TrimSpace(text) == "" {
		return badRequest("the comment is empty", "Write some text in the draft.")
	}
	return service.checkComment(text)
}

// Comment posts Markdown, in one request that is never repeated, and returns the comment's address.
func (c Client) Comment(ctx context.Context, source Source, text string) (url string, err error) {
	service, ref, err := c.home(ctx, source)
	if err != nil {
		return "", err
	}
	return service.comment(ctx, ref, c.redacted(text))
}

// IsDeclined reports whether a write failed in a way that surely left nothing behind. After any other error, it may have been stored.
func IsDeclined(err error) bool {
	ended, ok := errors.AsType[endedError](err)
	return ok && ended.declined
}

// HasEnded reports whether the tracker is done with a write that failed. If not, it may yet store it.
func HasEnded(err error) bool {
	_, ok := errors.AsType[endedError](err)
	return ok
}

// endedError is the failure of a write that the tracker is no longer at work on.
type endedError struct {
	cause    error
	declined bool
}

func (e endedError) Error() string { return e.cause.Error() }

func (e endedError) Unwrap() error { return e.cause }

// ended marks the error of a write with what the reply shows of its outcome.
func (r reply) ended(err error) error {
	// A gateway gives these when it has tired of waiting for the tracker.
	timeOuts := []int{http.StatusRequestTimeout, http.StatusBadGateway, http.StatusGatewayTimeout}
	if err == nil || r.status == 0 && !r.unsent || slices.Contains(timeOuts, r.status) {
		return err
	}
	return endedError{cause: err, declined: r.unsent || r.isMove() || r.status/100 == 4}
}

// FindComment looks for a comment that Comment made of text. It keeps looking
// while its patience lasts, since a tracker may still be at work on the request.
func (c Client) FindComment(ctx context.Context, source Source, text string, patience time.Duration) (url string, found bool, err error) {
	service, ref, err := c.home(ctx, source)
	if err != nil {
		return "", false, err
	}
	const pause = 2 * time.Second
	for ; ; patience -= pause {
		if url, found, err = service.findComment(ctx, ref, c.redacted(text)); found || err != nil || patience <= 0 {
			return url, found, err
		}
		c.tell("the earlier try may still arrive; looking for another %s", patience.Round(time.Second))
		if err := sleep(ctx, min(patience, pause)); err != nil {
			return "", false, err
		}
	}
}

// home returns the tracker that has a ticket.
func (c Client) home(ctx context.Context, source Source) (service, reference, error) {
	t, ref, ok := parseReference(string(source))
	if !ok || ref.issue == "" {
		return nil, ref, noTicket()
	}
	service, err := c.connect(ctx, t)
	return service, ref, err
}

// noTicket returns the error for a task that came from no tracker.
func noTicket() error {
	names := either(describeAll(func(t *tracker) string { return t.name }))
	forms := issueForms()
	return problem.BadInput.Errorf("the task was not taken from %s, so there is no ticket to comment on", names).
		WithHint("Paste the draft by hand, or tie the task to its ticket with: flow ingest ID --from %s (or %s)",
			forms[0], either(forms[1:]))
}

func (a *api) checkLength(length, limit int) error {
	if length > limit {
		return badRequest(fmt.Sprintf("the comment has %d characters, and %s takes %d", length, a.name, limit), "Shorten the draft.")
	}
	return nil
}

// withoutSpace drops what a tracker is free to change in a text that it stores.
func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }
