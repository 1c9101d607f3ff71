package review_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"flow/internal/handler/land"
	"flow/internal/handler/review"
	"flow/internal/problem"
	sm "flow/statemachine"
)

func TestWhichWorkIsSummarized(t *testing.T) {
	t.Parallel()
	// The model says whether it was shown the file.
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		prompt, _ := io.ReadAll(r.Body)
		summary := fmt.Sprintf(`{"lines": ["shown: %v"]}`, strings.Contains(string(prompt), "added work.txt"))
		fmt.Fprintf(w, `{"message": {"content": %q}, "done": true, "done_reason": "stop"}`, summary)
	}))
	t.Cleanup(model.Close)
	for _, test := range []struct {
		name              string
		passed, abandoned bool
		kind              problem.Kind
		state             sm.State
	}{
		{name: "the worktree as it stands", state: sm.Developing},
		{name: "the last pass of an abandoned task", passed: true, abandoned: true, state: sm.Closed},
		{name: "none, if it never passed", abandoned: true, kind: problem.Refused, state: sm.Closed},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := taskIn(t, fmt.Sprintf("agents: {local: {model: tiny, url: %q}}", model.URL), sm.Developing)
			f.edit("work.txt", "work\n")
			if test.passed {
				f.Advance(id, sm.Verifying)
			}
			if test.abandoned {
				_, err := land.Abandon(t.Context(), f.Store(), id, "not wanted")
				f.Must(err)
			}
			summary, err := review.Summarize(t.Context(), f.Store(), id, func(string) {})
			f.want(err, test.kind, "never passed the gates", test.state)
			if err == nil && (summary.Lines[0] != "shown: true" || f.Load(id).History.LastSummary == nil) {
				t.Errorf("the summary is %+v, or is not on record", summary)
			}
		})
	}
}
