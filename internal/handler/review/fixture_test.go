package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/handler/review"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

const id ledger.TaskID = "T-1"

const (
	agent = "claude:dev"
	owner = projecttest.Person
)

// withReviewer is a config whose reviewer keeps its input and its environment in $HOME, and runs $HOME/answer.sh.
const withReviewer = `agents: {reviewer: {command: "cat >$HOME/input; env >$HOME/env; sh $HOME/answer.sh"}}`

// fixture is a repository with one task.
type fixture struct {
	*projecttest.Repo
	t        *testing.T
	worktree string
}

func taskIn(t *testing.T, settings string, state sm.State) *fixture {
	t.Helper()
	repo := projecttest.New(t, settings)
	return &fixture{Repo: repo, t: t, worktree: repo.TaskIn(id, state).Worktree}
}

// answer returns the script of a reviewer who finds R1 proved or not.
func answer(proved bool) string {
	return fmt.Sprintf(`echo '{"requirements": [{"id": "R1", "proved": %v, "evidence": "I looked"}], "bugs": []}'`, proved)
}

func (f *fixture) home(name string) string { return filepath.Join(f.Env.Get("HOME"), name) }

func (f *fixture) read(path string) string {
	f.t.Helper()
	content, err := os.ReadFile(path)
	f.Must(err)
	return string(content)
}

func (f *fixture) edit(name, content string) {
	f.t.Helper()
	f.Write(filepath.Join(f.worktree, name), content)
}

func (f *fixture) verify() {
	f.t.Helper()
	_, err := verify.Verify(f.t.Context(), f.Store(), id)
	f.Must(err)
}

// blind has an agent ask for a review, which the script answers.
func (f *fixture) blind(script string) error {
	f.Write(f.home("answer.sh"), script)
	_, err := review.Blind(f.t.Context(), f.StoreAs(agent), id)
	return err
}

func (f *fixture) byHand(actor string, pass bool, reason string) error {
	_, err := review.ByHand(f.t.Context(), f.StoreAs(actor), id, pass, reason)
	return err
}

// want ends the test unless err is of a kind and has the words, and the task is in a state.
func (f *fixture) want(err error, kind problem.Kind, words string, state sm.State) {
	f.t.Helper()
	if got := projecttest.KindOf(err); got != kind || err != nil && !strings.Contains(err.Error(), words) {
		f.t.Fatalf("got the error %v, of the kind %q; want %q with %q", err, got, kind, words)
	}
	if got := f.Load(id).State; got != state {
		f.t.Fatalf("the task is %s, want %s", got, state)
	}
}
