package clitest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// trackers starts a loopback server at $TRACKER, makes it the repository's GitHub
// and Jira, sets tokens for both, and puts a gh that is not logged in on the PATH.
func trackers(ts *testscript.TestScript, _ bool, _ []string) {
	work := ts.Getenv("WORK")
	server := httptest.NewServer(&fakeTracker{work: work, comments: map[string][]string{}})
	ts.Defer(server.Close)
	ts.Setenv("TRACKER", server.URL)
	ts.Setenv("GH_TOKEN", "made-up-for-github")
	ts.Setenv("JIRA_API_TOKEN", "made-up-for-jira")
	ts.Setenv("PATH", filepath.Join(work, "bin")+string(os.PathListSeparator)+ts.Getenv("PATH"))
	shell(ts, false, []string{`mkdir "$WORK/bin"; printf '#!/bin/sh\nexit 1\n' >"$WORK/bin/gh"; chmod +x "$WORK/bin/gh"; : >"$WORK/requests"
		printf 'version: 1\ntrackers:\n  timeout: 3s\n  github: {url: "%s"}\n  jira: {url: "%s", email: me@example.com}\n' $TRACKER $TRACKER >.flow/config.yaml`})
}

// fakeTracker answers a path from $WORK/served/PATH.json, whose first lines may be
// "Status: N" and other headers. It keeps comments, and lists requests in $WORK/requests.
// While $WORK/stall exists, it stores a comment and never answers.
// While $WORK/decline exists, it answers 403.
type fakeTracker struct {
	work     string
	mutex    sync.Mutex
	comments map[string][]string
}

func (f *fakeTracker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply := f.reply(r)
	if _, err := os.Stat(filepath.Join(f.work, "stall")); err == nil && r.Method == http.MethodPost {
		<-r.Context().Done()
		return
	}
	status := http.StatusOK
	for !strings.HasPrefix(reply, "{") && !strings.HasPrefix(reply, "[") && reply != "" {
		var line string
		line, reply, _ = strings.Cut(reply, "\n")
		if _, err := fmt.Sscanf(line, "Status: %d", &status); err != nil {
			name, value, _ := strings.Cut(line, ": ")
			w.Header().Set(name, value)
		}
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, reply)
}

func (f *fakeTracker) reply(r *http.Request) string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	body, _ := io.ReadAll(r.Body)
	if log, err := os.OpenFile(filepath.Join(f.work, "requests"), os.O_APPEND|os.O_WRONLY, 0); err == nil {
		_, _ = fmt.Fprintf(log, "%s %s %s\n", r.Method, r.URL, body)
		_ = log.Close()
	}
	if _, err := os.Stat(filepath.Join(f.work, "decline")); err == nil {
		return "Status: 403\n{}"
	}
	path := r.URL.Path
	switch stored := f.comments[path]; {
	case r.Method == http.MethodPost:
		comment := fmt.Sprintf(`{"id":"%d","html_url":"http://%s/comment/%[1]d",%[3]s`, len(stored)+1, r.Host, strings.TrimPrefix(string(body), "{"))
		f.comments[path] = append(stored, comment)
		return "Status: 201\n" + comment
	case strings.HasSuffix(path, "/comments"):
		return "[" + strings.Join(stored, ",") + "]"
	case strings.HasSuffix(path, "/comment"):
		return fmt.Sprintf(`{"total":%d,"comments":[%s]}`, len(stored), strings.Join(stored, ","))
	}
	content, err := os.ReadFile(filepath.Join(f.work, "served", path+".json"))
	if err != nil {
		return "Status: 404\n{}"
	}
	return strings.NewReplacer("$TRACKER", "http://"+r.Host, "$AUTHORIZATION", r.Header.Get("Authorization")).Replace(string(content))
}
