package clitest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// model ANSWER... starts a loopback Ollama and sets OLLAMA_HOST to it. It gives the answers
// in turn and then repeats the last, and writes the requests to $WORK/asked, one a line.
// With no answer it has no model. "! model" leaves OLLAMA_HOST at a port that was just closed.
func modelCommand(ts *testscript.TestScript, closed bool, answers []string) {
	asked, err := os.Create(ts.Getenv("WORK") + "/asked")
	ts.Check(err)
	var turn sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turn.Lock()
		defer turn.Unlock()
		request, _ := io.ReadAll(r.Body)
		fmt.Fprintf(asked, "%s %s\n", r.URL.Path, request)
		if len(answers) == 0 {
			http.Error(w, `{"error":"model not found"}`, http.StatusNotFound)
			return
		}
		content, _ := json.Marshal(answers[0])
		fmt.Fprintf(w, `{"message":{"role":"assistant","content":%s},"done":true,"done_reason":"stop","prompt_eval_count":7,"eval_count":3}`, content)
		if len(answers) > 1 {
			answers = answers[1:]
		}
	}))
	ts.Setenv("OLLAMA_HOST", server.Listener.Addr().String())
	ts.Defer(func() { server.Close(); _ = asked.Close() })
	if closed {
		server.Close()
	}
}
