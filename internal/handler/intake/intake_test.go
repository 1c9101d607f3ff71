package intake_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/handler/intake"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/tracker"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestIngest(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	for _, test := range []struct {
		name   string
		ticket intake.Ticket
		title  string // empty if the ticket is bad input
	}{
		{"a title", intake.Ticket{ID: "A", Title: " Mend it "}, "Mend it"},
		{"a heading", intake.Ticket{Text: []byte("\n## From the text\nMore.")}, "From the text"},
		{"no title", intake.Ticket{ID: "B"}, ""},
		{"a huge title", intake.Ticket{ID: "B", Title: strings.Repeat("x", 5000)}, ""},
		{"an id that is taken in another case", intake.Ticket{ID: "a", Title: "Again"}, ""},
	} {
		outcome, err := intake.Ingest(t.Context(), r.Store(), test.ticket)
		if test.title == "" && projecttest.KindOf(err) != problem.BadInput {
			t.Errorf("%s: the error is %v, want bad input", test.name, err)
		}
		if test.title != "" && (err != nil || outcome.Task.Title != test.title) {
			t.Errorf("%s: got %+v and the error %v, want the title %q", test.name, outcome.Task, err, test.title)
		}
	}
}

func TestOrderAndCycles(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	for _, id := range []string{"A", "B", "C"} {
		_, err := intake.Ingest(t.Context(), r.Store(), intake.Ticket{ID: id, Title: id})
		r.Must(err)
	}
	after := func(ids ...string) intake.OrderChange { return intake.OrderChange{After: ids} }
	// Each row builds on those before it.
	for _, test := range []struct {
		id     ledger.TaskID
		change intake.OrderChange
		kind   problem.Kind
		want   string // the task's priority and links afterwards
	}{
		{"A", intake.OrderChange{Priority: "High"}, "", "1 []"},
		{"A", intake.OrderChange{Priority: "P4"}, "", "4 []"},
		{"A", intake.OrderChange{Priority: "soon"}, problem.BadInput, "4 []"},
		{"A", after("B", "B"), "", "4 [B]"},
		{"B", after("C"), "", "2 [C]"},
		{"C", after("C"), problem.Refused, "2 []"},
		{"C", after("B"), problem.Refused, "2 []"},
		{"C", after("A"), problem.Refused, "2 []"},
		{"C", after("UNKNOWN"), problem.BadInput, "2 []"},
		{"A", after("C"), "", "4 [B C]"},
		{"A", intake.OrderChange{NotAfter: []string{"B", "C"}}, "", "4 []"},
		{"C", after("A"), "", "2 [A]"},
	} {
		_, err := intake.Triage(t.Context(), r.Store(), test.id, "", "", test.change)
		order := r.Load(test.id).Order
		if got := fmt.Sprint(order.Rank(), order.After); got != test.want || projecttest.KindOf(err) != test.kind {
			t.Errorf("%s with %+v has %q and the error %v, want %q and %q", test.id, test.change, got, err, test.want, test.kind)
		}
	}

	_, err := intake.Triage(t.Context(), r.Store(), "A", "bug", "small", after("B"))
	if err == nil || !strings.HasSuffix(err.Error(), "A after B after C after A") {
		t.Errorf("the error is %v, want one that names the cycle", err)
	}
	if state := r.Load("A").State; state != sm.Ingested {
		t.Errorf("a triage with a refused order left the task %s", state)
	}
}

func TestABatchCanBeRunAgain(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	// Each row builds on those before it.
	for _, test := range []struct {
		name, rows string
		dryRun     bool
		want       string
		rejects    int
	}{
		{"a dry run", "UP-1,One,old\n", true, "UP-1 created;", 0},
		{"the first run", "UP-1,One,old\nUP-2,Two,\n", false, "UP-1 created;UP-2 created;", 0},
		{"a dry run of a change", "UP-1,One,new\n", true, "UP-1 changed;", 0},
		{"a change", "UP-1,One,new\nUP-2,Two,\n", false, "UP-1 changed;UP-2 unchanged;", 0},
		{"bad rows among good ones", "UP-3,,x\nUP-4,Four,\nUP-4,Again,\n", false, "UP-4 created;", 2},
	} {
		report, err := intake.IngestFrom(t.Context(), r.Store(), intake.Request{
			Query: tracker.Query{From: "tickets.csv"}, Content: []byte("key,title,description\n" + test.rows),
			DryRun: test.dryRun, Tell: func(string) {},
		})
		if (err != nil) != (test.rejects > 0) {
			t.Fatalf("%s: the error is %v", test.name, err)
		}
		var got strings.Builder
		for _, imported := range report.Tasks {
			fmt.Fprintf(&got, "%s %s;", imported.ID, imported.Result)
		}
		if got.String() != test.want || len(report.Rejects) != test.rejects {
			t.Errorf("%s: got %q and the rejects %v, want %q and %d", test.name, &got, report.Rejects, test.want, test.rejects)
		}
	}
	record := r.Load("UP-1")
	for file, want := range map[string]string{ledger.TicketFile: "old", record.Origin.File: "new"} {
		content, err := os.ReadFile(record.Path(file))
		r.Must(err)
		if strings.TrimSpace(string(content)) != want {
			t.Errorf("%s holds %q, want %q", file, content, want)
		}
	}
}

func TestACommentVouchesOnlyForAVerdictThatHolds(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.TaskIn("A", sm.Reviewed)
	for _, holds := range []bool{true, false} {
		comment, err := intake.DraftComment(t.Context(), r.Store(), "A")
		r.Must(err)
		for _, claim := range []string{", met\n", "These gates passed", "The review was passed"} {
			if strings.Contains(comment.Text, claim) != holds {
				t.Errorf("whether the verdict holds is %v, and yet as to %q the comment is:\n%s", holds, claim, comment.Text)
			}
		}
		r.Write(filepath.Join(record.Worktree, "late.txt"), "late\n")
	}
}
