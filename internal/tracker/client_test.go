package tracker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"flow/internal/problem"
	"flow/internal/proc"
)

const testToken = "made-up=token"

// routes are a server's handlers, by pattern.
type routes map[string]http.HandlerFunc

// serve returns a client whose trackers are both one loopback server, with an empty PATH.
func serve(t *testing.T, handlers routes) Client {
	mux := http.NewServeMux()
	for pattern, handler := range handlers {
		mux.Handle(pattern, handler)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return Client{GitHubURL: server.URL, JiraURL: server.URL, JiraEmail: "me@example.com", Timeout: time.Minute,
		Env: proc.Env{"PATH=" + t.TempDir(), "GH_TOKEN=" + testToken, "JIRA_API_TOKEN=" + testToken}}
}

func says(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// inTurn uses each handler once, and then keeps to the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var calls atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) { handlers[min(int(calls.Add(1)), len(handlers))-1](w, r) }
}

func wantTrouble(t *testing.T, err error, words string, badInput bool) {
	t.Helper()
	trouble, ok := errors.AsType[*problem.Error](err)
	if !ok {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
	if all := trouble.Message + "\n" + trouble.Hint; !strings.Contains(all, words) || strings.Contains(all, testToken) || (trouble.Kind == problem.BadInput) != badInput || trouble.Hint == "" {
		t.Errorf("got %+v, want %q with BadInput %v, a remedy and no token", *trouble, words, badInput)
	}
}

func sourcesIn(batch Batch) string {
	var sources []string
	for _, ticket := range batch.Tickets {
		sources = append(sources, string(ticket.Source))
	}
	return strings.Join(sources, " ")
}

func TestFailedRequests(t *testing.T) {
	stranger := serve(t, routes{"/": func(http.ResponseWriter, *http.Request) { t.Error("another origin was asked") }}).GitHubURL
	for words, c := range map[string]struct {
		handler  http.HandlerFunc
		badInput bool
	}{
		"not visible":           {says(404, `{}`), true},
		"deleted":               {says(410, `{}`), true},
		"is a pull request":     {says(200, `{"number":7,"pull_request":{"url":"x"}}`), true},
		"bad [redacted]":        {says(401, `{"message":"bad made-up\u003dtoken"}`), false},
		"403 Forbidden: SSO":    {says(403, `{"message":"SSO"}`), false},
		"again in 1h0m0s":       {says(429, ``, "Retry-After", "3600"), false},
		"again in 1m0s":         {says(403, `{"message":"secondary rate limit"}`), false},
		"after 2200-":           {says(403, `{}`, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "7260000000"), false},
		"limit of GitHub":       {says(429, ``, "Retry-After", "0"), false},
		"Gateway, with an HTML": {says(502, `<html>`), false},
		"HTML page instead":     {says(200, `<html>`), false},
		"not a JSON document":   {says(200, `{"number":`), false},
		"unexpected shape":      {says(200, `{}`), false},
		"over 32 MiB":           {says(200, strings.Repeat(" ", maxReply+1)), false},
		"does not follow":       {says(301, ``, "Location", stranger), false},
		"with a redirect":       {says(302, ``, "Location", "/again"), false},
	} {
		t.Run(words, func(t *testing.T) {
			_, err := serve(t, routes{"/": c.handler}).Fetch(t.Context(), Query{From: "github:o/r#7"})
			wantTrouble(t, err, words, c.badInput)
		})
	}
	t.Run("a slow body", func(t *testing.T) {
		client := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
			says(200, `{"number":`)(w, r)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}})
		client.Timeout = 200 * time.Millisecond
		_, err := client.Fetch(t.Context(), Query{From: "github:o/r#7"})
		wantTrouble(t, err, "trackers.timeout", false)
	})
	t.Run("a link to another origin", func(t *testing.T) {
		_, err := serve(t, routes{"/": says(200, `[]`, "Link", "<"+stranger+`>; rel="next"`)}).Fetch(t.Context(), Query{From: "github:o/r"})
		wantTrouble(t, err, "does not follow", false)
	})
	t.Run("a pasted address of another origin", func(t *testing.T) {
		_, err := serve(t, nil).Fetch(t.Context(), Query{From: stranger + "/o/r/issues/7"})
		wantTrouble(t, err, "not the host of a configured tracker", true)
	})
}

func TestGitHubPages(t *testing.T) {
	first := says(200, `[{"number":1,"body":null,"labels":null},{"number":2,"pull_request":{}}]`, "Link", `</last>; rel="last", </more?a=b,c>; rel="next"`)
	second := says(200, `[{"number":1},{"number":3}]`)
	for name, c := range map[string]struct {
		more             http.HandlerFunc
		sources, trouble string
	}{
		"two pages":       {second, "github:o/r#1 github:o/r#3", ""},
		"a short limit":   {inTurn(says(403, ``, "Retry-After", "0"), second), "github:o/r#1 github:o/r#3", ""},
		"a label by name": {says(200, `[{"number":3,"labels":["bug"]}]`), "github:o/r#1 github:o/r#3", ""},
		"no number":       {says(200, `[{"title":"T"},{"number":3}]`), "github:o/r#1 github:o/r#3", "without a number"},
		"a long limit":    {says(429, ``), "github:o/r#1", "rate limit"},
		"a loop":          {first, "github:o/r#1", "repeat"},
	} {
		t.Run(name, func(t *testing.T) {
			client, told := serve(t, routes{"/repos/O/r/issues": first, "/more": c.more}), ""
			client.Tell = func(news string) { told += news }
			batch, err := client.Fetch(t.Context(), Query{From: "github:O/r"})
			if c.trouble != "" {
				wantTrouble(t, err, c.trouble, false)
			} else if err != nil {
				t.Fatal(err)
			}
			if sourcesIn(batch) != c.sources || strings.Contains(told, "waiting") != (name == "a short limit") {
				t.Errorf("got %s, and was told %q", sourcesIn(batch), told)
			}
		})
	}
}

func TestJiraSearch(t *testing.T) {
	me, empty := says(200, `{}`), says(200, `{"issues":[],"isLast":true}`)
	first := says(200, `{"issues":[{"key":"UP-1","fields":{"description":null,"labels":null,"priority":null}}],"nextPageToken":"n"}`)
	paged := func(w http.ResponseWriter, r *http.Request) {
		map[string]http.HandlerFunc{"": first, "n": says(200, `{"issues":[{"key":"UP-2"}],"nextPageToken":null}`)}[r.FormValue("nextPageToken")](w, r)
	}
	for name, c := range map[string]struct {
		myself, search   http.HandlerFunc
		sources, trouble string
	}{
		"two pages":          {me, paged, "jira:UP-1 jira:UP-2", ""},
		"no next page":       {me, says(200, `{"issues":[{"key":"UP-1"}],"isLast":false}`), "jira:UP-1", "incomplete"},
		"no match":           {me, empty, "", ""},
		"a scoped token":     {says(401, `{"message":"Unauthorized; scope does not match"}`), paged, "jira:UP-1 jira:UP-2", ""},
		"a repeated token":   {me, first, "jira:UP-1", "repeat"},
		"bad, with a header": {me, says(200, `{"issues":[]}`, "X-Seraph-LoginReason", "AUTHENTICATED_FAILED"), "", "JIRA_API_TOKEN"},
		"bad, without one":   {says(401, `no`), empty, "", "JIRA_API_TOKEN"},
	} {
		t.Run(name, func(t *testing.T) {
			client := serve(t, routes{"/site/rest/api/3/myself": c.myself, "/site/rest/api/3/search/jql": c.search})
			client.JiraURL += "/site/"
			batch, err := client.Fetch(t.Context(), Query{From: "jira", JQL: "project = UP"})
			if c.trouble != "" {
				wantTrouble(t, err, c.trouble, false)
			} else if err != nil {
				t.Fatal(err)
			}
			if sourcesIn(batch) != c.sources {
				t.Errorf("got %s", sourcesIn(batch))
			}
		})
	}
}

func TestReferences(t *testing.T) {
	client := serve(t, nil)
	for from, want := range map[string]Source{
		"github:O/R#007": "github:o/r#7", "JIRA:up-4": "jira:UP-4", "~/o/r/issues/7/#issuecomment-1": "github:o/r#7",
		"~/browse/UP-4?x=1": "jira:UP-4", "~/jira/software/projects/UP/boards/1?selectedIssue=UP-4": "jira:UP-4",
		"https://github.com/o/r/issues/7": "github:o/r#7", "https://site.atlassian.net/browse/UP-4": "jira:UP-4", "https://git.invalid/o/r/issues/7": "",
		"github:o": "", "github:o/r#": "", "github:o/r#0": "", "github:../r#1": "", "github:o/r/x": "", "jira:": "", "jira:UP": "", "~/o/r": "",
	} {
		from = strings.Replace(from, "~", client.GitHubURL, 1)
		if _, ref, err := client.resolve(from); !IsRemote(from) || (err != nil) != (want == "") || err == nil && ref.source != want {
			t.Errorf("%s: got %v, %v", from, ref, err)
		}
	}
	for _, file := range []string{"jira.csv", "github", `C:\a.csv`, "-"} {
		if IsRemote(file) {
			t.Errorf("%s is a file", file)
		}
	}
	for repository, want := range map[string]string{
		"o/r": "r-7 o-r-7", "o/.a..b": "a.b-7 o-.a.b-7", "o/_": "7 o-_-7",
		"o/" + strings.Repeat("r", 99): strings.Repeat("r", 62) + "-7 o-" + strings.Repeat("r", 60) + "-7",
	} {
		if got := strings.Join(githubKeys(githubReference(repository, "7")), " "); got != want {
			t.Errorf("ids for %s: %s", repository, got)
		}
	}
}

// These rules are functions of a string: there is no client here, and no request.
func TestHostRules(t *testing.T) {
	for host, want := range map[string]string{"api.github.com:443": "github.com", "api.git.invalid": "api.git.invalid"} {
		if got := githubSite(&url.URL{Scheme: "https", Host: host}); got != want {
			t.Errorf("the site of %s is %s", host, got)
		}
	}
	if _, ref, err := (Client{GitHubURL: "https://git.invalid/api/v3"}).resolve("https://github.com/o/r/issues/7"); err == nil {
		t.Errorf("a public issue was taken for %v on another server", ref)
	}
	plain := &api{base: &url.URL{Scheme: "http", Host: "localhost.invalid"}}
	wantTrouble(t, plain.authorize("Bearer", testToken, testToken), "plain http", true)
}

func TestGitHubTokens(t *testing.T) {
	var sent atomic.Value
	client := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
		sent.Store(r.Header.Get("Authorization"))
		says(200, fmt.Sprintf(`{"number":7,"body":%q}`, sent.Load()))(w, r)
	}})
	tools, host := t.TempDir(), strings.TrimPrefix(client.GitHubURL, "http://")
	if err := os.WriteFile(filepath.Join(tools, "gh"), []byte("#!/bin/sh\n[ \"$*\" = 'auth token --hostname "+host+"' ] && echo from-gh\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	for want, env := range map[string]proc.Env{
		"Bearer the-first":  {"PATH=" + tools, "GH_TOKEN=the-first\n", "GITHUB_TOKEN=the-second"},
		"Bearer the-second": {"PATH=" + tools, "GH_TOKEN=", "GITHUB_TOKEN=the-second"},
		"Bearer from-gh":    {"PATH=" + tools},
		"":                  {"PATH=" + t.TempDir()},
	} {
		client.Env = env
		batch, err := client.Fetch(t.Context(), Query{From: "github:o/r#7"})
		if err != nil || sent.Load() != want || want != "" && batch.Tickets[0].Body != "Bearer [redacted]" {
			t.Errorf("want %q: sent %q, got %v, %v", want, sent.Load(), batch, err)
		}
	}
}

func TestFindComment(t *testing.T) {
	card := `{"type":"doc","content":[{"type":"paragraph","attrs":{"localId":"1"},"content":[{"type":"text","text":"See "},{"type":"inlineCard","attrs":{"url":"https://a.invalid"}}]}]}`
	client := serve(t, routes{
		"GET /repos/o/r/issues/7/comments": says(200, `[{"body":"See"}]`, "Link", `</more>; rel="next"`),
		"GET /more":                        says(200, `[{"body":"**See**\r\nhttps://a.invalid\r\n","html_url":"=2"}]`),
		"GET /rest/api/3/issue/UP-1/comment": func(w http.ResponseWriter, r *http.Request) {
			says(200, `{"total":2,"comments":[`+map[string]string{"0": `{"id":"1","body":null}`, "1": `{"id":"2","body":` + card + `}`}[r.FormValue("startAt")]+`]}`)(w, r)
		},
	})
	for _, source := range []Source{"github:o/r#7", "jira:UP-1"} {
		if address, found, err := client.FindComment(t.Context(), source, "**See**\nhttps://a.invalid", 0); err != nil || !found || !strings.HasSuffix(address, "=2") {
			t.Errorf("%s: %q, %v, %v", source, address, found, err)
		}
		if _, found, err := client.FindComment(t.Context(), source, "Another", 0); err != nil || found {
			t.Errorf("%s: another text: %v, %v", source, found, err)
		}
	}
}

func TestFindCommentThatIsStoredLate(t *testing.T) {
	client := serve(t, routes{"/": inTurn(says(200, `[]`), says(200, `[{"body":"Done"}]`))})
	if _, found, err := client.FindComment(t.Context(), "github:o/r#7", "Done", time.Millisecond); err != nil || !found {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestOnlyARefusalMeansThatNothingWasStored(t *testing.T) {
	for status, want := range map[int]bool{403: true, 404: true, 429: true, 408: false, 502: false, 201: false} {
		for _, source := range []Source{"github:o/r#7", "jira:UP-1"} {
			_, err := serve(t, routes{"/": says(status, ``)}).Comment(t.Context(), source, "Done")
			if _, ok := errors.AsType[*problem.Error](err); !ok || IsDeclined(err) != want {
				t.Errorf("%s, %d: got %#v", source, status, err)
			}
		}
	}
}

func TestCommentLimits(t *testing.T) {
	client := serve(t, routes{"/": inTurn(says(429, ``, "Retry-After", "0"), says(303, ``, "Location", "/moved"), says(201, `{}`))})
	for source, limit := range map[Source]int{"github:o/r#7": 65536, "jira:UP-1": 32767} {
		if err := client.CheckComment(t.Context(), source, strings.Repeat("é", limit)); err != nil {
			t.Error(err)
		}
		wantTrouble(t, client.CheckComment(t.Context(), source, strings.Repeat("é", limit+1)), "Shorten", true)
	}
	wantTrouble(t, client.CheckComment(t.Context(), "file:UP-1", "Done"), "flow ingest ID --from", true)
	for _, notRetried := range []string{"rate limit", "redirect"} {
		_, err := client.Comment(t.Context(), "github:o/r#7", "Done")
		wantTrouble(t, err, notRetried, false)
	}
}

// propose opens a pull request on o/r, for the branch flow/A of a repository.
func propose(t *testing.T, handlers routes, from string) (string, error) {
	t.Helper()
	forge, err := serve(t, handlers).Forge(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	p := Proposal{From: forge.Repository(t.Context(), from), Into: forge.Repository(t.Context(), "o/r"), Branch: "flow/A", Base: "main"}
	return forge.Open(t.Context(), p, "T", "B")
}

func TestTheHeadOfAPullRequest(t *testing.T) {
	for from, want := range map[string]string{
		"me/r": "me:flow/A ", "o/copy": "o:flow/A o/copy", "former/name": "flow/A ", "renamed/fork": "you:flow/A ",
	} {
		var sent map[string]string
		_, err := propose(t, routes{
			"GET /repos/former/name":  says(301, ``, "Location", "/repositories/1"),
			"GET /repositories/1":     says(200, `{"full_name":"o/r"}`),
			"GET /repos/renamed/fork": says(301, ``, "Location", "/repositories/2"),
			"GET /repositories/2":     says(200, `{"full_name":"you/fork"}`),
			"GET /repos/o/r/pulls":    says(200, `[]`),
			"POST /repos/o/r/pulls":   says(307, ``, "Location", "/moved"),
			"POST /moved":             says(301, ``, "Location", "/repositories/1/pulls"),
			"POST /repositories/1/pulls": func(w http.ResponseWriter, r *http.Request) {
				_ = json.NewDecoder(r.Body).Decode(&sent)
				says(201, `{"html_url":"new"}`)(w, r)
			},
		}, from)
		if got := sent["head"] + " " + sent["head_repo"]; err != nil || got != want {
			t.Errorf("from %s: the head is %q, and the error %v", from, got, err)
		}
	}
}

func TestAWriteIsNotRedirectedToAnotherOrigin(t *testing.T) {
	other := serve(t, routes{"/": func(http.ResponseWriter, *http.Request) { t.Error("the other server was asked") }})
	for words, redirect := range map[string]http.HandlerFunc{
		"does not follow": says(307, ``, "Location", other.GitHubURL),
		"outside http://": func(w http.ResponseWriter, r *http.Request) { says(307, ``, "Location", "https://"+r.Host)(w, r) },
		"redirect (307":   says(307, ``, "Location", "/again"),
	} {
		_, err := propose(t, routes{"GET /repos/o/r/pulls": says(200, `[]`), "POST /": redirect}, "o/r")
		wantTrouble(t, err, words, false)
		if !IsDeclined(err) {
			t.Errorf("%v: it is taken for a request that may have been stored", err)
		}
	}
}

func TestAWriteWithoutAConnectionLeavesNothingBehind(t *testing.T) {
	client := serve(t, routes{})
	client.GitHubURL = strings.Replace(client.GitHubURL, "http:", "https:", 1) // the handshake fails
	if _, err := client.Comment(t.Context(), "github:o/r#7", "Done"); !IsDeclined(err) {
		t.Errorf("got %v", err)
	}
}

func TestOpenPullRequest(t *testing.T) {
	none, open := says(200, `[]`), says(200, `[{"html_url":"old","body":"B"}]`)
	for name, c := range map[string]struct {
		list, create http.HandlerFunc
		want         string
	}{
		"new":              {none, says(201, `{"html_url":"new"}`), "new"},
		"already open":     {open, says(201, `{"html_url":"new"}`), "old"},
		"opened meanwhile": {inTurn(none, open), says(422, `{}`), "old"},
		"refused":          {none, says(422, `{"message":"Failed","errors":[{"message":"No commits"}]}`), ""},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := propose(t, routes{
				"GET /repos/o/r/pulls": func(w http.ResponseWriter, r *http.Request) {
					if r.URL.RawQuery != "head=o%3Aflow%2FA&state=open" {
						t.Errorf("asked for %s", r.URL)
					}
					c.list(w, r)
				},
				"POST /repos/o/r/pulls": func(w http.ResponseWriter, r *http.Request) {
					var sent map[string]string
					if err := json.NewDecoder(r.Body).Decode(&sent); err != nil || fmt.Sprint(sent) != "map[base:main body:B head:flow/A title:T]" {
						t.Errorf("sent %v, %v", sent, err)
					}
					c.create(w, r)
				},
			}, "o/r")
			if c.want == "" {
				wantTrouble(t, err, "No commits", true)
			} else if err != nil || got != c.want {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestAnOpenPullRequestGetsTheNewBody(t *testing.T) {
	var sent map[string]string
	got, err := propose(t, routes{
		"GET /repos/o/r/pulls": says(200, `[{"number":7,"html_url":"old","body":"earlier"}]`),
		"PATCH /repos/o/r/pulls/7": func(w http.ResponseWriter, r *http.Request) {
			_ = json.NewDecoder(r.Body).Decode(&sent)
			says(200, `{}`)(w, r)
		},
	}, "o/r")
	if err != nil || got != "old" || fmt.Sprint(sent) != "map[body:B]" {
		t.Errorf("got %q, %v, and sent %v", got, err, sent)
	}
}

func TestRepositoryOf(t *testing.T) {
	for remote, want := range map[string]string{
		"https://u:p@git.invalid/o/r.git/": "o/r", "ssh://git@git.invalid:22/o/r.git": "o/r", "git@git.invalid:o/r.js.git\n": "o/r.js", "work:o/r": "o/r",
		"/o/r": "", "o/r": "", "C:/o/r": "", "./a:o/r": "", "file:///o/r": "", "https://git.invalid/a/b/c": "", "": "",
	} {
		if got, ok := RepositoryOf(remote); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v", remote, got, ok)
		}
	}
}
