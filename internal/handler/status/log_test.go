package status_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"flow/internal/handler/advance"
	"flow/internal/handler/intake"
	"flow/internal/handler/status"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

func summaries(events []ledger.Event) string {
	var words []string
	for _, event := range events {
		words = append(words, event.Summary)
	}
	return strings.Join(words, "|")
}

func TestLogFilters(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	at := func(day int, actor string) *task.Store {
		p := r.StoreAs(actor).Project
		p.World.Now = func() time.Time { return time.Date(2026, 3, day, 12, 0, 0, 0, time.UTC) }
		return task.NewStore(p)
	}
	done := func(_ task.Outcome, err error) { r.Must(err) }
	done(intake.Ingest(t.Context(), at(1, projecttest.Person), intake.Ticket{ID: "B", Title: "b"}))
	done(intake.Ingest(t.Context(), at(2, "claude:dev"), intake.Ticket{ID: "A", Title: "a"}))
	done(intake.Triage(t.Context(), at(3, "claude:other"), "B", "bug", "small", intake.OrderChange{}))
	done(advance.Note(t.Context(), at(4, projecttest.Person), "A", "noted"))
	p := at(5, projecttest.Person).Project

	for _, test := range []struct {
		id     ledger.TaskID
		filter status.LogFilter
		want   string
	}{
		{"", status.LogFilter{}, "b|a|bug, small|noted"},
		{"A", status.LogFilter{}, "a|noted"},
		{"", status.LogFilter{Actor: "claude"}, "a|bug, small"},
		{"", status.LogFilter{Actor: "claude:d"}, "a"},
		{"", status.LogFilter{Event: "note"}, "noted"},
		{"", status.LogFilter{State: "triaged"}, "bug, small"},
		{"", status.LogFilter{Actor: "human", Event: "ingested"}, "b"},
		{"", status.LogFilter{Since: "2026-03-02", Until: "2026-03-03"}, "a|bug, small"},
		{"", status.LogFilter{Until: "2026-03-02T12:00:00Z"}, "b|a"},
		{"", status.LogFilter{Until: "2026-03-02 11:59"}, "b"},
		{"", status.LogFilter{Since: "2d"}, "bug, small|noted"},
		{"", status.LogFilter{Since: "90m"}, ""},
	} {
		events, err := status.Log(t.Context(), p, test.id, test.filter)
		r.Must(err)
		if got := summaries(events); got != test.want || events == nil {
			t.Errorf("Log(%q, %+v) = %q, want %q and no nil", test.id, test.filter, got, test.want)
		}
	}
	for _, filter := range []status.LogFilter{
		{Actor: "nobody"}, {Event: "nothing"}, {State: "nowhere"}, {Since: "soon"}, {Since: "-1h"}, {Until: "1.5d"},
	} {
		if _, err := status.Log(t.Context(), p, "", filter); projecttest.KindOf(err) != problem.BadInput {
			t.Errorf("Log(%+v) gives %v, want bad input", filter, err)
		}
	}

	done(advance.Note(t.Context(), at(1, projecttest.Person), "A", "late"))
	events, err := status.Log(t.Context(), p, "", status.LogFilter{Event: "note"})
	r.Must(err)
	if got := summaries(events); got != "noted|late" {
		t.Errorf("after the clock stepped back the notes are %q, want the order of their log", got)
	}
}

func TestFollowTellsEachEventOnce(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	ingest(t, r, "A", intake.OrderChange{})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var told []string
	r.Must(status.Follow(ctx, r.Project(), "A", status.LogFilter{}, func(events []ledger.Event) error {
		told = append(told, summaries(events))
		if len(told) > 1 {
			stop()
			return nil
		}
		ingest(t, r, "OTHER", intake.OrderChange{})
		_, err := advance.Note(ctx, r.Store(), "A", "news")
		return err
	}))
	if got := strings.Join(told, " "); got != "A news" {
		t.Errorf("Follow told %q, want the past and then the note", got)
	}
}

func TestAuditTellsWhoDecidedAndFindsDamage(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.TaskIn("A", sm.Verifying)
	_, err := advance.Note(t.Context(), r.StoreAs("claude:dev"), "A", "half way")
	r.Must(err)

	audit, err := status.Audit(t.Context(), r.World(projecttest.Person), "A")
	r.Must(err)
	r.Must(audit.Verdict())
	kinds := map[sm.Event]status.ActorKind{}
	for _, step := range audit.Steps {
		kinds[step.Event] = step.Kind
	}
	for event, want := range map[sm.Event]status.ActorKind{
		sm.ContractFrozen: status.ByPerson, sm.VerifyPassed: status.ByProgram, sm.Noted: status.ByModel,
	} {
		if kinds[event] != want {
			t.Errorf("%s was decided by a %q, want a %s", event, kinds[event], want)
		}
	}

	log, err := os.ReadFile(record.Path("events.jsonl"))
	r.Must(err)
	r.Write(record.Path("events.jsonl"), strings.Replace(string(log), "Work on", "Play on", 1))
	audit, err = status.Audit(t.Context(), r.World(projecttest.Person), "")
	r.Must(err)
	if projecttest.KindOf(audit.Verdict()) != problem.Failed {
		t.Errorf("the verdict on an edited log is %v, want a failure", audit.Verdict())
	}
	figures, err := status.Figures(t.Context(), r.Project())
	r.Must(err)
	if figures.Tasks != 0 || len(figures.LeftOut) != 1 {
		t.Errorf("the figures count %d tasks and leave out %v, want only A left out", figures.Tasks, figures.LeftOut)
	}
}
