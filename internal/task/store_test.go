package task_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

func nothing(*task.Session) error { return nil }

func TestTheLockKeepsOutOnlyWhatWouldMoveTheSameTask(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Triaged("T-1")
	r.Triaged("T-2")
	ctx, store := t.Context(), r.Store()
	_, err := store.WithLock(ctx, "T-1", func(*task.Session) error {
		if _, err := store.WithLock(ctx, "T-1", nothing); projecttest.KindOf(err) != problem.Refused {
			t.Errorf("a second command got %v", err)
		}
		_, err := store.WithLock(ctx, "T-2", nothing)
		r.Must(err)
		_, err = store.WithoutLock(ctx, "T-1", func(s *task.Session) error {
			return s.Append(ctx, s.Decision("hello", ledger.Noted{Text: "hello"}))
		})
		return err
	})
	r.Must(err)
	_, err = store.WithLock(ctx, "T-1", nothing)
	r.Must(err)
}

func TestCommandsUnderTheLockTakeTurnsAndSeeEachOthersEvents(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	before := len(r.Triaged("T-1").Events)
	ctx, store := t.Context(), r.Store()
	const commands = 6
	var inside, appended atomic.Int32
	turn := func(s *task.Session) error {
		if inside.Add(1) > 1 {
			t.Error("two commands hold the lock")
		}
		defer inside.Add(-1)
		if got, want := len(s.Record.Events), before+int(appended.Load()); got != want {
			t.Errorf("the session has %d events of %d", got, want)
		}
		defer appended.Add(1)
		return s.Append(ctx, s.Decision("mine", ledger.Noted{Text: "mine"}))
	}
	var group sync.WaitGroup
	for range commands {
		group.Go(func() {
			_, err := store.WithLock(ctx, "T-1", turn)
			for projecttest.KindOf(err) == problem.Refused {
				_, err = store.WithLock(ctx, "T-1", turn)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := len(r.Load("T-1").Events); got != before+commands {
		t.Errorf("the log has %d events, want %d", got, before+commands)
	}
}

func TestWithLockRefusesBeforeAnyWork(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	log := r.Triaged("T-1").Path("events.jsonl")
	work := func(*task.Session) error {
		t.Error("the use case ran")
		return nil
	}
	if _, err := r.StoreAs("ollama:small").WithLock(t.Context(), "T-1", work); projecttest.KindOf(err) != problem.Refused {
		t.Errorf("a local model got %v", err)
	}

	content, err := os.ReadFile(log)
	r.Must(err)
	first, _, _ := strings.Cut(string(content), "\n")
	r.Write(log, first+"\n")
	if _, err := r.Store().WithLock(t.Context(), "T-1", work); projecttest.KindOf(err) != problem.CannotRun {
		t.Errorf("a log that was cut short got %v", err)
	}
}

func TestAppendOutlastsAnInterrupt(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Triaged("T-1")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	outcome, err := r.Store().WithLock(ctx, "T-1", func(s *task.Session) error {
		interrupt()
		return s.Append(ctx, s.Decision("1 requirement", ledger.SpecAccepted{}))
	})
	r.Must(err)
	if outcome.Task.State != sm.Specified || len(outcome.Events) != 1 || r.Warnings() != "" {
		t.Errorf("got %+v, and the warnings %q", outcome, r.Warnings())
	}
}

func TestMay(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Triaged("T-1")
	tests := []struct {
		actor   string
		event   sm.Event
		refusal string
	}{
		{"claude:agent", sm.SpecAccepted, ""},
		{"claude:agent", sm.TaskAbandoned, "T-1: only a person may take this step, and claude:agent is not one"},
		{"ollama:small", sm.SpecAccepted, "ollama:small may not move a task"},
		{projecttest.Person, sm.TaskResumed, "T-1 is not blocked"},
		{projecttest.Person, sm.WorkCommitted, "T-1 is triaged, where this step does not apply"},
	}
	for _, test := range tests {
		_, err := r.StoreAs(test.actor).WithoutLock(t.Context(), "T-1", func(s *task.Session) error { return s.May(test.event) })
		got := ""
		if err != nil {
			got = err.Error()
		}
		if got != test.refusal || err != nil && projecttest.KindOf(err) != problem.Refused {
			t.Errorf("%s by %s: got %#v, want %q", test.event, test.actor, err, test.refusal)
		}
	}
}

func TestRequireWords(t *testing.T) {
	most := strings.Repeat("x", task.MaxWords)
	tests := []struct {
		words string
		want  problem.Kind
	}{{"why", ""}, {most, ""}, {" \n", problem.BadInput}, {most + "x", problem.BadInput}}
	for _, test := range tests {
		if err := task.RequireWords(test.words, "--reason"); projecttest.KindOf(err) != test.want {
			t.Errorf("%d bytes: got %v", len(test.words), err)
		}
	}
}
