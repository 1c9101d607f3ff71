package tracker

import (
	"context"
	"fmt"
	"strings"
	"time"

	"flow/internal/proc"
)

// Client reaches the trackers.
type Client struct {
	GitHubURL, JiraURL, JiraEmail string
	Timeout                       time.Duration            // of one request
	Env                           proc.Env                 // has the tokens
	Tell                          func(news string)        // of pages and waits
	Redact                        func(text string) string // takes the secrets out of what is posted
}

// redacted returns a text as it may be posted.
func (c Client) redacted(text string) string {
	if c.Redact == nil {
		return text
	}
	return c.Redact(text)
}

// Query is what the user asked for.
type Query struct {
	From   string
	Labels []string
	JQL    string
}

// check refuses a search that has no query, and a query for anything but a search.
func (q Query) check(ref reference) error {
	switch {
	case ref.isSearch && strings.TrimSpace(q.JQL) == "":
		return badRequest("--from jira needs a query",
			"Add one, such as --jql 'project = UP', or name an issue: --from jira:UP-412")
	case !ref.isSearch && q.JQL != "":
		return badRequest("--jql is only for --from jira", "Leave it out, or use: --from jira --jql QUERY")
	}
	return nil
}

// Fetch returns the tickets that a query selects. With an error, it also returns those that came before it.
func (c Client) Fetch(ctx context.Context, query Query) (Batch, error) {
	t, ref, err := c.resolve(query.From)
	if err != nil {
		return Batch{}, err
	}
	if err := query.check(ref); err != nil {
		return Batch{}, err
	}
	service, err := c.connect(ctx, t)
	if err != nil {
		return Batch{}, err
	}
	if ref.issue == "" {
		found := &harvest{seen: map[Source]bool{}, client: c}
		err := service.list(ctx, ref, query, found.add)
		return found.Batch, err
	}
	ticket, err := service.get(ctx, ref)
	if err != nil {
		return Batch{}, err
	}
	if !HasLabels(ticket.Labels, query.Labels...) {
		return Batch{}, badRequest(fmt.Sprintf("%s is not labelled %s", ticket.Source, strings.Join(query.Labels, " and ")), "Label it in the tracker, or leave out --label.")
	}
	if ticket.Formerly != "" {
		c.tell("%s has moved to %s", ticket.Formerly, ticket.Source)
	}
	return Batch{Tickets: []Ticket{ticket}}, nil
}

func (c Client) connect(ctx context.Context, t *tracker) (service, error) {
	a, err := c.endpoint(t)
	if err != nil {
		return nil, err
	}
	return t.login(ctx, a)
}

func (c Client) tell(format string, args ...any) {
	if c.Tell != nil {
		c.Tell(fmt.Sprintf(format, args...))
	}
}

// harvest takes each ticket once, since a list that changes while it is read repeats some.
type harvest struct {
	Batch
	seen   map[Source]bool
	client Client
}

func (h *harvest) add(page []Ticket) {
	for _, ticket := range page {
		if !h.seen[ticket.Source] {
			h.seen[ticket.Source] = true
			h.Tickets = append(h.Tickets, ticket)
		}
	}
	h.client.tell("%d read from the tracker", len(h.Tickets))
}
