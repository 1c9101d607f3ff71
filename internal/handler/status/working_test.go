package status_test

import (
	"path/filepath"
	"testing"

	"flow/internal/handler/status"
	"flow/internal/project"
	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestTheBoardShowsAnAgentAtWork(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Write(".env", "API_TOKEN=hunter2hunter2hunter2\n")
	r.Triaged("A")
	r.WriteContract("A", `{"id": "R1", "statement": "It works", "command": "test -f done.txt", "held_back": true}`)
	r.Advance("A", sm.Verifying)
	log := filepath.Join(t.TempDir(), "agent.log")
	runEnds := r.Project().Announce(t.Context(), project.Activity{Task: "A"})
	agentEnds := r.Project().Announce(t.Context(), project.Activity{Task: "A", Step: ledger.ReviewWork, Log: log})

	for output, want := range map[string]string{
		"first\n\x1b[1m10%\r90%\x1b[0m\n\n":                                                    "90%",
		`{"item":{"type":"command","command":"go test"}}` + "\n" + `{"type":"turn.completed"}`: "go test",
		`{"content":[{"type":"text","text":"Reading\nWriting"}],"id":"cut sh`:                  "Writing",
		"the token is hunter2hunter2hunter2\n":                                                 r.Project().Redactor("").Output("the token is hunter2hunter2hunter2"),
	} {
		r.Write(log, output)
		if got := boardOf(t, r).Working["A"]; got.Step != ledger.ReviewWork || got.LastLine != want || got.LastLine+"\n" == output {
			t.Errorf("for %q the board has %+v, want the line %q", output, got, want)
		}
	}
	authors, err := status.BoardOf(t.Context(), r.StoreAs("claude:author").Project)
	r.Must(err)
	if line := authors.Working["A"].LastLine; line != "" {
		t.Errorf("the author hears %q from a reviewer that has seen held-back checks", line)
	}

	agentEnds()
	if waiting, err := status.InboxOf(t.Context(), r.Project()); err != nil || len(waiting.Items) > 0 {
		t.Errorf("while the run goes on, the inbox is %+v, %v", waiting, err)
	}
	runEnds()
	r.Write(r.Project().LocalPath("activity", "activity--A"), `{"task": "A"}`) // as a run that was killed leaves it
	if board := boardOf(t, r); len(board.Working) > 0 || !board.Next["A"].Person {
		t.Errorf("after the run, the board has %+v at work and the step %v", board.Working, board.Next["A"])
	}
}
