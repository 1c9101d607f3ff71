package tracker

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxGitHubComment = 65536
	maxTaskID        = 64
)

type github struct{ *api }

type githubIssue struct {
	Number      uint64
	Title, Body string
	URL         string `json:"html_url"`
	Labels      []githubLabel
	PullRequest *struct{} `json:"pull_request"`
}

// githubLabel comes as an object, or as its name alone.
type githubLabel struct{ Name string }

func (l *githubLabel) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &l.Name) == nil {
		return nil
	}
	return json.Unmarshal(data, (*struct{ Name string })(l))
}

type githubComment struct {
	Body string
	URL  string `json:"html_url"`
}

func (g github) get(ctx context.Context, ref reference) (Ticket, error) {
	var issue githubIssue
	r, err := g.read(ctx, g.at(githubPath(ref), nil), &issue)
	switch {
	case err != nil:
		return Ticket{}, g.missing(r, string(ref.source()), err)
	case issue.Number == 0:
		return Ticket{}, g.unexpected()
	case issue.PullRequest != nil:
		return Ticket{}, badRequest(fmt.Sprintf("%s is a pull request, not an issue", ref.source()), "Name the issue that it is for.")
	}
	return issue.ticket(ref, r.moved), nil
}

func (g github) list(ctx context.Context, ref reference, query Query, page func([]Ticket)) error {
	// Oldest first, so that an issue opened meanwhile shifts no page.
	parameters := url.Values{"state": {"open"}, "sort": {"created"}, "direction": {"asc"}, "per_page": {pageSize}}
	if len(query.Labels) > 0 {
		parameters.Set("labels", strings.Join(query.Labels, ","))
	}
	unnumbered := false
	err := githubPages(ctx, g, "github:"+ref.repository, g.at(githubPath(ref), parameters), func(issues []githubIssue, moved bool) bool {
		var tickets []Ticket
		for _, issue := range issues {
			if issue.Number == 0 {
				unnumbered = true
			} else if issue.PullRequest == nil {
				ref.issue = strconv.FormatUint(issue.Number, 10)
				tickets = append(tickets, issue.ticket(ref, moved))
			}
		}
		page(tickets)
		return true
	})
	if err == nil && unnumbered {
		return g.failure(g.checkAddress(), "GitHub listed an issue without a number, which was not taken")
	}
	return err
}

// githubPages reads a list for as long as more asks for it.
func githubPages[T any](ctx context.Context, g github, what string, address *url.URL, more func(items []T, moved bool) bool) error {
	moved := false
	return g.pages(address.String(), func(string) (string, error) {
		var items []T
		r, err := g.read(ctx, address, &items)
		if err != nil {
			return "", g.missing(r, what, err)
		}
		if moved = moved || r.moved; !more(items, moved) || r.nextLink() == "" {
			return "", nil
		}
		if address, err = g.follow(r, r.nextLink()); err != nil {
			return "", err
		}
		return address.String(), nil
	})
}

func githubPath(ref reference) string {
	return strings.TrimSuffix("repos/"+ref.repository+"/issues/"+ref.issue, "/")
}

// ticket names an issue that has moved by its new place.
func (i githubIssue) ticket(ref reference, moved bool) Ticket {
	ticket := Ticket{Title: i.Title, Body: strings.ReplaceAll(i.Body, "\r\n", "\n"), URL: i.URL}
	if address, err := url.Parse(i.URL); moved && err == nil {
		if now, ok := githubPage(address); ok && now.source() != ref.source() {
			ticket.Formerly, ref = ref.source(), now
		}
	}
	ticket.Source, ticket.Where, ticket.Keys = ref.source(), string(ref.source()), githubKeys(ref)
	for _, label := range i.Labels {
		if label.Name != "" {
			ticket.Labels = append(ticket.Labels, label.Name)
		}
	}
	return ticket
}

// githubKeys are REPO-N and OWNER-REPO-N, as valid task ids.
func githubKeys(ref reference) (keys []string) {
	owner, repo, _ := strings.Cut(ref.repository, "/")
	for _, name := range []string{repo, owner + "-" + repo} {
		name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '.' }), ".")
		name = name[:min(len(name), maxTaskID-len("-"+ref.issue))]
		keys = append(keys, strings.TrimLeft(name+"-"+ref.issue, "._-"))
	}
	return keys
}

func (g github) checkComment(markdown string) error {
	if err := g.requireToken(); err != nil {
		return err
	}
	return g.checkLength(utf8.RuneCountInString(markdown), maxGitHubComment)
}

func (g github) requireToken() error {
	if g.isAnonymous() {
		return g.failure(g.login, "writing to GitHub needs a token")
	}
	return nil
}

func (g github) comment(ctx context.Context, ref reference, markdown string) (string, error) {
	var posted githubComment
	r, err := g.write(ctx, http.MethodPost, g.at(githubPath(ref)+"/comments", nil), map[string]string{"body": markdown}, &posted)
	return posted.URL, r.declined(g.missing(r, string(ref.source()), err))
}

func (g github) findComment(ctx context.Context, ref reference, markdown string) (address string, found bool, err error) {
	wanted, first := withoutSpace(g.scrub(markdown)), g.at(githubPath(ref)+"/comments", url.Values{"per_page": {pageSize}})
	err = githubPages(ctx, g, string(ref.source()), first, func(comments []githubComment, _ bool) bool {
		for _, comment := range comments {
			if withoutSpace(comment.Body) == wanted {
				address, found = comment.URL, true
			}
		}
		return !found
	})
	return address, found, err
}
