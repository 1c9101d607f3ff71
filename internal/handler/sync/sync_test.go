package sync_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"flow/internal/handler/advance"
	"flow/internal/handler/sync"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestFindingARemote(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Write("hubs/one/HEAD", "")
	// Each row keeps the remotes that those before it added.
	for _, test := range []struct {
		add, given string
		want       string // empty for bad input
	}{
		{given: ""},
		{add: "fork", given: "", want: "fork"},
		{add: "upstream", given: ""},
		{add: "origin", given: "", want: "origin"},
		{given: "fork", want: "fork"},
		{given: "frok"},
		{given: "git@example.invalid:a/b", want: "git@example.invalid:a/b"},
		{given: r.Dir, want: r.Dir},
		{given: "hubs/one", want: filepath.Join(r.Dir, "hubs", "one")},
		{given: "hubs/missing"},
		{given: "hubs"}, // a mistyped name is not taken for a folder
	} {
		if test.add != "" {
			r.Git(r.Dir, "remote", "add", test.add, r.Dir)
		}
		got, err := sync.FindRemote(t.Context(), r.Project(), test.given)
		if got != test.want || (projecttest.KindOf(err) == problem.BadInput) != (test.want == "") {
			t.Errorf("%+v: got %q and the error %v", test, got, err)
		}
	}
}

func TestWhichTasksAreRememberedAsDiverged(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	p := r.Project()
	r.Write(p.DivergedPath(), "not JSON")
	diverged := func(id ledger.TaskID) ledger.Synced { return ledger.Synced{Task: id, Change: ledger.Diverged} }
	// Each row builds on those before it.
	for _, test := range []struct {
		remote string
		tasks  []ledger.Synced
		want   project.Diverged
	}{
		{"origin", []ledger.Synced{diverged("A"), diverged("B")}, project.Diverged{"A": "origin", "B": "origin"}},
		{"fork", []ledger.Synced{diverged("C")}, project.Diverged{"A": "origin", "B": "origin", "C": "fork"}},
		{"origin", []ledger.Synced{{Task: "A", Trouble: "busy"}, {Task: "D", Trouble: "busy"}}, project.Diverged{"A": "origin", "C": "fork"}},
		{"origin", nil, project.Diverged{"C": "fork"}},
	} {
		sync.RememberDiverged(p, &sync.Report{Remote: test.remote, Tasks: test.tasks}, "")
		if got := p.Diverged(); !maps.Equal(got, test.want) {
			t.Errorf("after %+v with %s: %v, want %v", test.tasks, test.remote, got, test.want)
		}
	}
}

// Ctrl-C comes while git reads the two lines' history, and that git would never end by itself.
func TestAnInterruptionEndsTheGitOfASync(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	hub, bin := filepath.Join(t.TempDir(), "hub"), t.TempDir()
	r.Git(r.Dir, "init", "--quiet", "--bare", hub)
	r.TaskIn("A", sm.Ingested)
	_, err := sync.Sync(t.Context(), r.Store(), sync.Request{Remote: hub})
	r.Must(err)
	_, err = advance.Note(t.Context(), r.Store(), "A", "more")
	r.Must(err)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	git, started := filepath.Join(bin, "git"), filepath.Join(bin, "started")
	r.Write(git, `#!/bin/sh
test "$1" = merge-base || PATH=${PATH#*:} exec git "$@"
touch "${0%/*}/started"
sleep 60
touch "${0%/*}/ended"`)
	r.Must(os.Chmod(git, 0o777))
	r.Env = r.Env.With(map[string]string{"PATH": bin + ":" + r.Env.Get("PATH")})
	go func() {
		for _, err := os.Stat(started); err != nil && ctx.Err() == nil; _, err = os.Stat(started) {
			time.Sleep(10 * time.Millisecond)
		}
		interrupt()
	}()
	report, err := sync.Sync(ctx, r.Store(), sync.Request{Remote: hub})
	if _, unended := os.Stat(filepath.Join(bin, "ended")); unended == nil || report != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v and %v; git ran to its end: %t", report, err, unended == nil)
	}
}

func TestTwoClones(t *testing.T) {
	t.Parallel()
	one, two := projecttest.New(t, ""), projecttest.New(t, "")
	hub := filepath.Join(t.TempDir(), "hub")
	one.Git(one.Dir, "init", "--quiet", "--bare", hub)
	expect := func(kind problem.Kind, r *projecttest.Repo, actor, keep, id string) *sync.Report {
		t.Helper()
		report, err := sync.Sync(t.Context(), r.StoreAs(actor), sync.Request{Remote: hub, Keep: keep, Task: id})
		if projecttest.KindOf(err) != kind {
			t.Fatalf("the error is %v, want the kind %q", err, kind)
		}
		return report
	}
	note := func(r *projecttest.Repo, words string) {
		_, err := advance.Note(t.Context(), r.Store(), "A", words)
		r.Must(err)
	}
	const person = projecttest.Person

	one.TaskIn("A", sm.Contracted)
	expect("", one, person, "", "")
	if report := expect("", two, person, "", ""); !slices.Equal(report.Unapproved, []ledger.TaskID{"A"}) {
		t.Errorf("the unapproved tasks are %v, want the one whose commands came in", report.Unapproved)
	}

	note(one, "from one")
	expect("", one, person, "", "")
	release, err := two.Store().TryLock("A")
	two.Must(err)
	if report := expect(problem.CannotRun, two, person, "", ""); !strings.Contains(report.Tasks[0].Trouble, "at work on it") {
		t.Errorf("a task that is locked was synced as %+v", report.Tasks[0])
	}
	release()

	note(two, "from two")
	expect(problem.Blocked, two, person, "", "")
	expect(problem.BadInput, two, person, "theirs", "")
	expect(problem.BadInput, two, person, "both", "A")
	expect(problem.Refused, two, "claude:dev", "theirs", "A")
	if two.Project().Diverged()["A"] != hub {
		t.Errorf("the diverged tasks are %v, want A until a person has chosen", two.Project().Diverged())
	}

	expect("", two, person, "theirs", "A")
	if notes := two.Load("A").History.Notes(); notes[0].Text != "from one" || len(two.Project().Diverged()) > 0 {
		t.Errorf("after the choice the notes are %v and the diverged tasks %v", notes, two.Project().Diverged())
	}
	expect(problem.Refused, two, person, "theirs", "A")
}
