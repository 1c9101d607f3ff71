package land_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"

	"flow/internal/handler/land"
	"flow/internal/projecttest"
)

// forge stands in for GitHub. It opens one pull request, and answers any other request from a table, or with 404.
type forge struct {
	*fixture
	url string

	mutex   sync.Mutex
	answers map[string]string // "STATUS BODY", by "METHOD PATH"
	posts   []string          // the path and the head of each pull request that was opened
	asked   string            // the last question to the person
}

const (
	listPulls = "GET /repos/acme/shop/pulls"
	getPull   = "GET /repos/acme/shop/pulls/1"
	pullPage  = "https://forge.invalid/acme/shop/pull/1"
	onePull   = `200 [{"number":1,"html_url":"` + pullPage + `"}]`
)

func (f *fixture) forge() *forge {
	g := &forge{fixture: f, answers: map[string]string{listPulls: "200 []", "PATCH /repos/acme/shop/pulls/1": "200 {}"}}
	server := httptest.NewServer(g)
	f.t.Cleanup(server.Close)
	g.url = server.URL
	g.configure("")
	f.Env = f.Env.With(map[string]string{"GH_TOKEN": "made-up-token"})
	return g
}

func (g *forge) configure(more string) {
	g.Configure(fmt.Sprintf("trackers: {github: {url: %q, %s}}", g.url, more))
}

func (g *forge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	answer, isKnown := g.answers[r.Method+" "+r.URL.Path]
	if r.Method == http.MethodPost {
		var sent struct{ Head string }
		_ = json.NewDecoder(r.Body).Decode(&sent)
		g.posts = append(g.posts, r.URL.Path+" "+sent.Head)
	}
	switch {
	case isKnown:
	case r.Method == http.MethodPost:
		answer = `201 {"number":1,"html_url":"` + pullPage + `"}`
	default:
		answer = "404 {}"
	}
	var status int
	_, _ = fmt.Sscan(answer, &status)
	w.WriteHeader(status)
	_, _ = io.WriteString(w, answer[len("200 "):])
}

func (g *forge) answer(request, answer string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.answers[request] = answer
}

// takePosts returns the pull requests that were opened since it was last called.
func (g *forge) takePosts() string {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	posts := strings.Join(g.posts, "; ")
	g.posts = nil
	return posts
}

// host makes a bare repository that git reaches by the address of OWNER/REPO, and returns its folder.
func (g *forge) host(repository string) string {
	dir := filepath.Join(g.t.TempDir(), "hosted.git")
	g.Git(g.Dir, "init", "--quiet", "--bare", dir)
	g.Git(g.Dir, "config", "url."+dir+".insteadOf", addressOf(repository))
	return dir
}

func addressOf(repository string) string { return "git@forge.invalid:" + repository + ".git" }

func (g *forge) refsIn(hosted string) string {
	return strings.Join(strings.Fields(g.Git(hosted, "for-each-ref", "--format=%(refname)")), " ")
}

// propose runs flow land --pr as a person who gives this answer.
func (g *forge) propose(yes bool) error { return g.proposeAs(projecttest.Person, yes) }

func (g *forge) proposeAs(actor string, yes bool) error {
	_, err := land.OpenPullRequest(g.t.Context(), g.StoreAs(actor), id, land.Review{Pass: true}, func(_, question string) bool {
		g.asked = question
		return yes
	})
	return err
}
