package intake_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"flow/internal/handler/intake"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
)

// The tracker never shows the comment, so flow cannot tell a request that is lost from one that is slow.
func TestACommentIsNotRepeatedWhileTheTrackerMayStillStoreIt(t *testing.T) {
	t.Parallel()
	var status, posts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			_, _ = io.WriteString(w, "[]")
			return
		}
		posts.Add(1)
		if status.Load() == 0 {
			panic(http.ErrAbortHandler) // which hangs up without an answer
		}
		w.WriteHeader(int(status.Load()))
	}))
	defer server.Close()
	r := projecttest.New(t, "trackers: {github: {url: '"+server.URL+"'}}")
	r.Env = r.Env.With(map[string]string{"GH_TOKEN": "made-up-token"})
	_, err := r.Store().Ledger.Create(t.Context(), "A", ledger.Entry{
		Actor: projecttest.Person, Summary: "Export", Detail: ledger.Ingested{Title: "Export", Origin: ledger.Origin{Source: "github:o/r#7"}},
	}, nil)
	r.Must(err)
	r.Write(r.Load("A").Path(ledger.CommentFile), "Done")

	now := time.Now()
	for i, try := range []struct {
		after  time.Duration
		status int32
		posts  int32
	}{
		{0, 0, 1},
		{time.Minute, 0, 0},
		{10 * time.Minute, 0, 0},
		{10 * time.Minute, http.StatusGatewayTimeout, 1},
		{time.Minute, 0, 0},
		{time.Hour, http.StatusInternalServerError, 1},
		{time.Minute, 0, 1}, // the tracker was done with that one
	} {
		now = now.Add(try.after)
		status.Store(try.status)
		p := r.Project()
		p.World.Now = func() time.Time { return now }
		_, err := intake.SendComment(t.Context(), task.NewStore(p), "A", func(*intake.Comment) bool { return true })
		if got := posts.Swap(0); got != try.posts || err == nil {
			t.Errorf("try %d: %d requests, and the error %v", i, got, err)
		}
	}
}
