package tracker

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"flow/internal/proc"
)

const (
	maxGitHubComment = 65536

	// ghTimeout leaves time for a keyring to be unlocked.
	ghTimeout = 30 * time.Second
)

var github = tracker{
	key:          "github",
	name:         "GitHub",
	issueForm:    "github:OWNER/REPO#N",
	listForm:     "github:OWNER/REPO",
	parse:        parseGitHubName,
	parsePage:    parseGitHubPage,
	address:      func(c Client) string { return c.GitHubURL },
	site:         githubSite,
	isPublicSite: func(host string) bool { return host == "github.com" },
	login:        func(ctx context.Context, a *api) (service, error) { return loginToGitHub(ctx, a) },
}

func githubReference(repository, number string) reference {
	source := Source(strings.ToLower("github:" + repository + "#" + number))
	return reference{source: source, project: repository, issue: number}
}

// parseGitHubName reads owner/repo#7, or owner/repo for all its open issues.
func parseGitHubName(name string) (reference, bool) {
	repository, digits, isIssue := strings.Cut(name, "#")
	if !isRepository(repository) {
		return reference{}, false
	}
	if !isIssue {
		return reference{project: repository}, true
	}
	number, err := strconv.ParseUint(digits, 10, 63)
	if err != nil {
		return reference{}, false
	}
	return githubReference(repository, strconv.FormatUint(number, 10)), number > 0
}

func parseGitHubPage(page *url.URL) (reference, bool) {
	parts := strings.Split(strings.Trim(page.Path, "/"), "/")
	if len(parts) < 4 || parts[2] != "issues" && parts[2] != "pull" {
		return reference{}, false
	}
	return parseGitHubName(parts[0] + "/" + parts[1] + "#" + parts[3])
}

func isRepository(s string) bool {
	isName := func(name string) bool {
		return consistsOf(name, asciiLetters+asciiDigits+"._-") && !consistsOf(name, ".")
	}
	owner, name, _ := strings.Cut(s, "/")
	return isName(owner) && isName(name)
}

// githubSite is the host that people see, given that of the API.
func githubSite(base *url.URL) string {
	host := hostOf(base)
	if host == "api.github.com" || strings.HasSuffix(host, ".ghe.com") {
		return strings.TrimPrefix(host, "api.")
	}
	return host
}

// loginToGitHub uses a token if there is one. Public issues can be read without.
func loginToGitHub(ctx context.Context, a *api) (githubService, error) {
	a.header.Set("Accept", "application/vnd.github+json")
	a.header.Set("X-GitHub-Api-Version", "2022-11-28")
	a.login = "Set GH_TOKEN to a token that has access, or run: gh auth login --hostname " + githubSite(a.base)
	token := a.client.variable("GH_TOKEN", "GITHUB_TOKEN")
	if token == "" {
		token = ghToken(ctx, a.client.Env, githubSite(a.base))
	}
	if token == "" {
		return githubService{a}, nil
	}
	return githubService{a}, a.authorize("Bearer", token, token)
}

// ghToken asks the gh program for its token. It returns "" if gh is missing or not logged in.
func ghToken(ctx context.Context, env proc.Env, host string) string {
	var out strings.Builder
	args := []string{"gh", "auth", "token", "--hostname", host}
	code, err := proc.Run(ctx, proc.Command{Args: args, Env: env, Stdout: &out, Timeout: ghTimeout})
	if err != nil || code != 0 {
		return ""
	}
	return strings.TrimSpace(out.String())
}

type githubService struct{ *api }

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

func (g githubService) get(ctx context.Context, ref reference) (Ticket, error) {
	var issue githubIssue
	r, err := g.read(ctx, g.at(githubPath(ref), nil), &issue)
	switch {
	case err != nil:
		return Ticket{}, g.missing(r, string(ref.source), err)
	case issue.Number == 0:
		return Ticket{}, g.unexpected()
	case issue.PullRequest != nil:
		return Ticket{}, badRequest(fmt.Sprintf("%s is a pull request, not an issue", ref.source), "Name the issue that it is for.")
	}
	return issue.ticket(ref, r.moved), nil
}

func (g githubService) list(ctx context.Context, ref reference, query Query, page func([]Ticket)) error {
	// Oldest first, so that an issue opened meanwhile shifts no page.
	parameters := url.Values{"state": {"open"}, "sort": {"created"}, "direction": {"asc"}, "per_page": {pageSize}}
	if len(query.Labels) > 0 {
		parameters.Set("labels", strings.Join(query.Labels, ","))
	}
	unnumbered := false
	err := githubPages(ctx, g, "github:"+ref.project, g.at(githubPath(ref), parameters), func(issues []githubIssue, moved bool) bool {
		var tickets []Ticket
		for _, issue := range issues {
			if issue.Number == 0 {
				unnumbered = true
			} else if issue.PullRequest == nil {
				listed := githubReference(ref.project, strconv.FormatUint(issue.Number, 10))
				tickets = append(tickets, issue.ticket(listed, moved))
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
func githubPages[T any](ctx context.Context, g githubService, what string, address *url.URL, more func(items []T, moved bool) bool) error {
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
	return strings.TrimSuffix("repos/"+ref.project+"/issues/"+ref.issue, "/")
}

// ticket names an issue that has moved by its new place.
func (i githubIssue) ticket(ref reference, moved bool) Ticket {
	ticket := Ticket{Title: i.Title, Body: strings.ReplaceAll(i.Body, "\r\n", "\n"), URL: i.URL}
	if address, err := url.Parse(i.URL); moved && err == nil {
		if now, ok := parseGitHubPage(address); ok && now.source != ref.source {
			ticket.Formerly, ref = ref.source, now
		}
	}
	ticket.Source, ticket.Where, ticket.Keys = ref.source, string(ref.source), githubKeys(ref)
	for _, label := range i.Labels {
		if label.Name != "" {
			ticket.Labels = append(ticket.Labels, label.Name)
		}
	}
	return ticket
}

// githubKeys are REPO-N and OWNER-REPO-N, as valid task ids.
func githubKeys(ref reference) (keys []string) {
	owner, repo, _ := strings.Cut(ref.project, "/")
	for _, name := range []string{repo, owner + "-" + repo} {
		name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '.' }), ".")
		name = name[:min(len(name), maxTaskID-len("-"+ref.issue))]
		keys = append(keys, strings.TrimLeft(name+"-"+ref.issue, "._-"))
	}
	return keys
}

func (g githubService) checkComment(markdown string) error {
	if err := g.requireToken(); err != nil {
		return err
	}
	return g.checkLength(utf8.RuneCountInString(markdown), maxGitHubComment)
}

func (g githubService) requireToken() error {
	if g.isAnonymous() {
		return g.failure(g.login, "writing to GitHub needs a token")
	}
	return nil
}

func (g githubService) comment(ctx context.Context, ref reference, markdown string) (string, error) {
	var posted githubComment
	r, err := g.write(ctx, http.MethodPost, g.at(githubPath(ref)+"/comments", nil), map[string]string{"body": markdown}, &posted)
	return posted.URL, r.ended(g.missing(r, string(ref.source), err))
}

func (g githubService) findComment(ctx context.Context, ref reference, markdown string) (address string, found bool, err error) {
	wanted, first := withoutSpace(g.scrub(markdown)), g.at(githubPath(ref)+"/comments", url.Values{"per_page": {pageSize}})
	err = githubPages(ctx, g, string(ref.source), first, func(comments []githubComment, _ bool) bool {
		for _, comment := range comments {
			if withoutSpace(comment.Body) == wanted {
				address, found = comment.URL, true
			}
		}
		return !found
	})
	return address, found, err
}
