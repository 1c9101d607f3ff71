package verify_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

const id ledger.TaskID = "T-1"

// lint is a config whose one gate counts its runs, and fails the work while $HOME/down exists.
const lint = `gates: [{name: lint, run: "echo >>$HOME/lint; test ! -f $HOME/down || test ! -f done.txt"}]`

// done is the requirement that projecttest.DoneFile meets.
const done = `"command": "test -f done.txt"`

// fixture is a repository with one task.
type fixture struct {
	*projecttest.Repo
	t        *testing.T
	worktree string
}

func newFixture(t *testing.T, settings string) *fixture {
	t.Helper()
	return &fixture{Repo: projecttest.New(t, settings), t: t}
}

// specify makes the task, with requirements R1, R2 and so on. Each is given as its other JSON fields.
func (f *fixture) specify(requirements ...string) *fixture {
	f.t.Helper()
	record := f.Triaged(id)
	var spec strings.Builder
	var objects []string
	for i, fields := range requirements {
		fmt.Fprintf(&spec, "### R%d: It works\n#### Scenario: always\nIt does.\n", i+1)
		objects = append(objects, fmt.Sprintf(`{"id": "R%d", "statement": "It works", %s}`, i+1, fields))
	}
	f.Write(record.Path(ledger.SpecFile), spec.String())
	f.WriteContract(id, objects...)
	return f
}

func (f *fixture) advance(to sm.State) *fixture {
	f.t.Helper()
	f.worktree = f.Advance(id, to).Worktree
	return f
}

// developed returns a task whose work is done, and not yet verified.
func developed(t *testing.T, settings string, moreRequirements ...string) *fixture {
	t.Helper()
	f := newFixture(t, settings).specify(append([]string{done}, moreRequirements...)...).advance(sm.Developing)
	f.edit(projecttest.DoneFile, "done\n")
	return f
}

func (f *fixture) edit(name, content string) {
	f.t.Helper()
	f.Write(filepath.Join(f.worktree, name), content)
}

func (f *fixture) remove(name string) {
	f.t.Helper()
	f.Must(os.RemoveAll(filepath.Join(f.worktree, name)))
}

// home returns the path of a file that gates can reach as $HOME/name.
func (f *fixture) home(name string) string { return filepath.Join(f.Env.Get("HOME"), name) }

// runs counts the lines that a command has added to $HOME/name.
func (f *fixture) runs(name string) int {
	f.t.Helper()
	content, err := os.ReadFile(f.home(name))
	if !errors.Is(err, fs.ErrNotExist) {
		f.Must(err)
	}
	return strings.Count(string(content), "\n")
}

func (f *fixture) inSession(do func(*task.Session) error) error {
	_, err := f.Store().WithLock(f.t.Context(), id, do)
	return err
}

// verify ends the test unless verification ends in this kind of error, or in none for "".
func (f *fixture) verify(want problem.Kind) task.Outcome {
	f.t.Helper()
	outcome, err := verify.Verify(f.t.Context(), f.Store(), id)
	f.wantKind(err, want)
	return outcome
}

func (f *fixture) wantKind(err error, want problem.Kind) {
	f.t.Helper()
	if got := projecttest.KindOf(err); got != want {
		f.t.Fatalf("got the error %v, of the kind %q; want %q", err, got, want)
	}
}

// wantChecks compares checks with a list such as "lint:passed R1:failed".
func wantChecks(t *testing.T, checks []ledger.Check, want string) {
	t.Helper()
	var got []string
	for _, check := range checks {
		got = append(got, check.Name+":"+string(check.Status))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the checks are %v, want [%s]", got, want)
	}
}

// findingOf returns the first finding of a rule, or nil.
func findingOf(checks []ledger.Check, rule string) *ledger.Finding {
	for _, check := range checks {
		if at := slices.IndexFunc(check.Findings, func(found ledger.Finding) bool { return found.Rule == rule }); at >= 0 {
			return &check.Findings[at]
		}
	}
	return nil
}
