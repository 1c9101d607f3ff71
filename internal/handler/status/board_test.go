package status_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"flow/internal/handler/intake"
	"flow/internal/handler/land"
	"flow/internal/handler/status"
	"flow/internal/project"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

func ingest(t *testing.T, r *projecttest.Repo, id string, order intake.OrderChange) {
	_, err := intake.Ingest(t.Context(), r.Store(), intake.Ticket{ID: id, Title: id, Order: order})
	r.Must(err)
}

// decodeBoard decodes a board with its overlaps as a set, since BoardJSON pairs tasks by rank and BoardOf by lane.
func decodeBoard(r *projecttest.Repo, document []byte) map[string]any {
	var members map[string]any
	var board struct{ Overlaps []status.Overlap }
	r.Must(json.Unmarshal(document, &members))
	r.Must(json.Unmarshal(document, &board))
	overlaps := map[[2]ledger.TaskID][]string{}
	for _, overlap := range board.Overlaps {
		slices.Sort(overlap.Tasks[:])
		overlaps[overlap.Tasks] = overlap.Files
	}
	members["overlaps"] = overlaps
	return members
}

// boardOf returns the board, after checking that BoardJSON says the same.
func boardOf(t *testing.T, r *projecttest.Repo) *status.Board {
	t.Helper()
	board, err := status.BoardOf(t.Context(), r.Project())
	r.Must(err)
	slow, err := json.Marshal(board)
	r.Must(err)
	fast, err := status.BoardJSON(t.Context(), r.Project())
	r.Must(err)
	if !reflect.DeepEqual(decodeBoard(r, fast), decodeBoard(r, slow)) {
		t.Errorf("BoardJSON gives\n%s\nand BoardOf\n%s", fast, slow)
	}
	return board
}

func TestLanesAndNextSteps(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "concurrency: 9")
	boardOf(t, r) // an empty one agrees too

	ingest(t, r, "GONE", intake.OrderChange{})
	_, err := land.Abandon(t.Context(), r.Store(), "GONE", "not needed")
	r.Must(err)
	ingest(t, r, "NEW", intake.OrderChange{})
	ingest(t, r, "URGENT", intake.OrderChange{Priority: "urgent"})
	r.TaskIn("FROZEN", sm.Contracted)
	r.TaskIn("WORKING", sm.Developing)
	r.TaskIn("PASSED", sm.Verifying)
	r.Write(filepath.Join(r.TaskIn("STALE", sm.Verifying).Worktree, "late.txt"), "late\n")
	r.Write(r.TaskIn("DRIFTED", sm.Verifying).Path(ledger.SpecFile), projecttest.Spec+"And more.\n")
	ingest(t, r, "BLOCKED", intake.OrderChange{})
	_, err = r.Store().WithLock(t.Context(), "BLOCKED", func(s *task.Session) error {
		return s.Block(t.Context(), ledger.Entry{Summary: "a limit", Detail: ledger.Blocked{Reason: "a limit"}}, "a limit")
	})
	r.Must(err)

	want := []struct {
		id      ledger.TaskID
		lane    status.Lane
		command string // the first of its next step
		stale   bool
	}{
		{"PASSED", status.NeedsPerson, "flow review PASSED --pass", false},
		{"DRIFTED", status.NeedsPerson, "flow revise DRIFTED --check R1=COMMAND", true},
		{"BLOCKED", status.NeedsPerson, "flow resume BLOCKED", false},
		{"WORKING", status.Active, "flow verify WORKING", false},
		{"STALE", status.Active, "flow verify STALE", true},
		{"URGENT", status.Queued, "flow triage URGENT", false},
		{"NEW", status.Queued, "flow triage NEW", false},
		{"FROZEN", status.Queued, "flow advance FROZEN", false},
		{"GONE", status.Done, "", false},
	}
	board := boardOf(t, r)
	if len(board.Tasks) != len(want) {
		t.Fatalf("the board has %d tasks, want %d", len(board.Tasks), len(want))
	}
	for i, row := range want {
		got := &board.Tasks[i]
		step, stale := board.Next[got.ID], board.Stale[got.ID]
		if got.ID != row.id || board.LaneOf(got) != row.lane || (stale != "") != row.stale ||
			!strings.HasPrefix(strings.Join(step.Commands, "\n"), row.command) {
			t.Errorf("row %d is %s in lane %d, stale %q, next %q; want %+v", i, got.ID, board.LaneOf(got), stale, step, row)
		}
		shown, err := status.Show(t.Context(), r.Project(), got.ID)
		r.Must(err)
		if !reflect.DeepEqual(shown.Next, step) || shown.Caution != stale {
			t.Errorf("Show(%s) says %q and %q, and the board %q and %q", got.ID, shown.Next, shown.Caution, step, stale)
		}
	}
	overlap := status.Overlap{Tasks: [2]ledger.TaskID{"PASSED", "DRIFTED"}, Files: []string{projecttest.DoneFile}}
	if len(board.Overlaps) != 3 || !reflect.DeepEqual(board.Overlaps[0], overlap) {
		t.Errorf("the overlaps are %v, want each pair of the three tasks that wrote the same file", board.Overlaps)
	}

	r.Configure("agents: {reviewer: {command: 'true'}}")
	if step := boardOf(t, r).Next["PASSED"]; step.Person {
		t.Errorf("with a reviewer configured, the review still needs a person: %s", step)
	}

	diverged, err := json.Marshal(project.Diverged{"GONE": "origin"})
	r.Must(err)
	r.Write(r.Project().DivergedPath(), string(diverged))
	if first := boardOf(t, r).Tasks[0].ID; first != "GONE" {
		t.Errorf("%s comes first, want the closed task that has two lines", first)
	}
}

func TestTheAgendaPassesOverATaskThatWaits(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.TaskIn("FIRST", sm.Committed)
	ingest(t, r, "WAITS", intake.OrderChange{Priority: "urgent", After: []string{"FIRST"}})
	ingest(t, r, "FREE", intake.OrderChange{})

	agenda, err := status.AgendaOf(t.Context(), r.Project())
	r.Must(err)
	if agenda.First() != "FIRST" || agenda.Ready.ID != "FREE" {
		t.Errorf("first is %s and ready is %s, want FIRST and FREE", agenda.First(), agenda.Ready.ID)
	}

	_, err = land.Finish(t.Context(), r.Store(), "FIRST", land.Review{})
	r.Must(err)
	agenda, err = status.AgendaOf(t.Context(), r.Project())
	r.Must(err)
	if agenda.First() != "WAITS" {
		t.Errorf("after the merge %s is first, want WAITS", agenda.First())
	}
}

func TestAProjectsPromptReplacesFlowsOwn(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Triaged("A")
	path := r.Project().PromptPath(string(ledger.WriteSpec) + ".md")
	for prompt, want := range map[string][]string{
		"Specify {{.ID}}.\n\nBe brief.\n": {"Specify A.", "Be brief."},
		" \n":                             nil,
		"{{.ID":                           nil,
		"{{.Unknown}}":                    nil,
	} {
		r.Write(path, prompt)
		brief, err := status.BriefFor(t.Context(), r.Project(), "A")
		if want == nil {
			if err == nil || !strings.HasPrefix(err.Error(), path) {
				t.Errorf("%q: the error is %v, want one that names the file", prompt, err)
			}
			continue
		}
		r.Must(err)
		own, wayOut := brief.Guidance[:len(brief.Guidance)-1], brief.Guidance[len(brief.Guidance)-1]
		if !slices.Equal(own, want) || !strings.Contains(wayOut, "flow ask A") || brief.Spec != projecttest.Spec {
			t.Errorf("%q: the brief has the guidance %q and the spec %q", prompt, brief.Guidance, brief.Spec)
		}
	}
}
