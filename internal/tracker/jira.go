package tracker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	jiraRoot       = "rest/api/3/"
	jiraFields     = "summary,description,labels,priority"
	maxJiraComment = 32767
)

var jira = tracker{
	key:          "jira",
	name:         "Jira",
	issueForm:    "jira:KEY",
	listForm:     "jira with --jql",
	searches:     true,
	parse:        parseJiraKey,
	parsePage:    parseJiraPage,
	address:      func(c Client) string { return c.JiraURL },
	site:         hostOf,
	isPublicSite: func(host string) bool { return strings.HasSuffix(host, ".atlassian.net") },
	login:        loginToJira,
}

func jiraReference(key string) reference { return reference{source: Source("jira:" + key), issue: key} }

func parseJiraKey(name string) (reference, bool) {
	key := strings.ToUpper(name)
	return jiraReference(key), isJiraKey(key)
}

// parseJiraPage reads the address of an issue, or of a board on which one is selected.
func parseJiraPage(page *url.URL) (reference, bool) {
	if key := page.Query().Get("selectedIssue"); key != "" {
		return parseJiraKey(key)
	}
	parts := strings.Split(strings.Trim(page.Path, "/"), "/")
	last := len(parts) - 1
	if last == 0 || parts[last-1] != "browse" && parts[last-1] != "issues" {
		return reference{}, false
	}
	return parseJiraKey(parts[last])
}

func isJiraKey(s string) bool {
	project, number, _ := strings.Cut(s, "-")
	return consistsOf(project, asciiLetters+asciiDigits+"_") && consistsOf(project[:1], asciiLetters) && consistsOf(number, asciiDigits)
}

func loginToJira(_ context.Context, a *api) (service, error) {
	a.login = "Set JIRA_API_TOKEN to a current token, and JIRA_EMAIL or trackers.jira.email to its account.\n" +
		"A token with scopes needs trackers.jira.url: https://api.atlassian.com/ex/jira/CLOUD_ID"
	token := a.client.variable("JIRA_API_TOKEN", "JIRA_TOKEN")
	email := cmp.Or(a.client.variable("JIRA_EMAIL", "JIRA_USER"), a.client.JiraEmail)
	if token == "" || email == "" {
		return nil, a.failure(a.login, "Jira needs a token and the email of its account")
	}
	return jiraService{a}, a.authorize("Basic", base64.StdEncoding.EncodeToString([]byte(email+":"+token)), token)
}

type jiraService struct{ *api }

type jiraIssue struct {
	Key    string
	Fields struct {
		Summary     string
		Description adfDocument
		Labels      []string
		Priority    struct{ Name string }
	}
}

type jiraComment struct {
	ID   json.Number
	Body adfDocument
}

func (j jiraService) get(ctx context.Context, ref reference) (Ticket, error) {
	var issue jiraIssue
	r, err := j.read(ctx, j.at(jiraRoot+"issue/"+ref.issue, url.Values{"fields": {jiraFields}}), &issue)
	if err != nil {
		return Ticket{}, j.explain(ctx, r, ref, err)
	} else if !isJiraKey(issue.Key) {
		return Ticket{}, j.unexpected()
	}
	ticket := j.ticket(issue)
	if ticket.Source != ref.source {
		ticket.Formerly = ref.source
	}
	return ticket, nil
}

func (j jiraService) list(ctx context.Context, _ reference, query Query, page func([]Ticket)) error {
	if err := j.checkLogin(ctx); err != nil {
		return err
	}
	return j.pages("", func(token string) (string, error) {
		parameters := url.Values{"jql": {query.JQL}, "fields": {jiraFields}, "maxResults": {pageSize}}
		if token != "" {
			parameters.Set("nextPageToken", token)
		}
		var result struct {
			Issues        []jiraIssue
			IsLast        *bool
			NextPageToken string
		}
		if _, err := j.read(ctx, j.at(jiraRoot+"search/jql", parameters), &result); err != nil {
			return "", err
		}
		isLast := result.IsLast != nil && *result.IsLast
		if result.Issues == nil && !isLast {
			return "", j.unexpected()
		}
		var tickets []Ticket
		for _, issue := range result.Issues {
			if !isJiraKey(issue.Key) {
				return "", j.unexpected()
			} else if ticket := j.ticket(issue); HasLabels(ticket.Labels, query.Labels...) {
				tickets = append(tickets, ticket)
			}
		}
		page(tickets)
		if isLast {
			return "", nil
		} else if result.IsLast != nil && result.NextPageToken == "" {
			return "", j.failure("Try again, or ask for less.", "Jira has more issues but named no next page, so the list is incomplete")
		}
		return result.NextPageToken, nil
	})
}

// checkLogin exists because Jira serves a bad token as it would a stranger: with
// empty lists and 404. A token whose scopes leave out this call is not bad.
func (j jiraService) checkLogin(ctx context.Context) error {
	r, err := j.read(ctx, j.at(jiraRoot+"myself", nil), &struct{}{})
	if r.status == http.StatusNotFound || bytes.Contains(r.body, []byte("scope does not match")) {
		return nil
	}
	return err
}

// explain tells a missing issue from a bad token.
func (j jiraService) explain(ctx context.Context, r reply, ref reference, err error) error {
	if r.status == http.StatusNotFound {
		if err := j.checkLogin(ctx); err != nil {
			return err
		}
	}
	return j.missing(r, string(ref.source), err)
}

func (j jiraService) ticket(issue jiraIssue) Ticket {
	key, fields := strings.ToUpper(issue.Key), issue.Fields
	return Ticket{
		Source: jiraReference(key).source, Keys: []string{key}, Where: key, URL: j.page(key, nil),
		Title: fields.Summary, Body: fields.Description.markdown(), Labels: fields.Labels, Priority: fields.Priority.Name,
	}
}

// page is an issue's address for people, or "" behind the gateway for scoped tokens, which has no pages.
func (j jiraService) page(key string, query url.Values) string {
	if strings.HasPrefix(j.base.Path, "/ex/jira/") {
		return ""
	}
	return j.at("browse/"+key, query).String()
}

func (j jiraService) commentPage(ref reference, comment jiraComment) string {
	return j.page(ref.issue, url.Values{"focusedCommentId": {comment.ID.String()}})
}

func (j jiraService) checkComment(markdown string) error {
	if adfOf(markdown).words() == "" {
		return badRequest("the comment has no text that Jira would show", "Write some in the draft.")
	}
	return j.checkLength(len(utf16.Encode([]rune(markdown))), maxJiraComment)
}

func (j jiraService) comment(ctx context.Context, ref reference, markdown string) (string, error) {
	var posted jiraComment
	r, err := j.write(ctx, http.MethodPost, j.at(jiraRoot+"issue/"+ref.issue+"/comment", nil), map[string]adfNode{"body": adfOf(markdown)}, &posted)
	if err != nil {
		return "", r.ended(j.explain(ctx, r, ref, err))
	}
	return j.commentPage(ref, posted), nil
}

func (j jiraService) findComment(ctx context.Context, ref reference, markdown string) (address string, found bool, err error) {
	wanted, read := withoutSpace(j.scrub(adfOf(markdown).words())), 0
	err = j.pages("0", func(start string) (string, error) {
		var result struct {
			Comments []jiraComment
			Total    int
		}
		r, err := j.read(ctx, j.at(jiraRoot+"issue/"+ref.issue+"/comment", url.Values{"startAt": {start}, "maxResults": {pageSize}}), &result)
		if err != nil {
			return "", j.explain(ctx, r, ref, err)
		} else if result.Comments == nil {
			return "", j.unexpected()
		}
		for _, comment := range result.Comments {
			if withoutSpace(comment.Body.words()) == wanted {
				address, found = j.commentPage(ref, comment), true
			}
		}
		if read += len(result.Comments); found || read >= result.Total {
			return "", nil
		}
		return strconv.Itoa(read), nil
	})
	return address, found, err
}
