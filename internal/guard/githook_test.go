package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/guard"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/projecttest"
	sm "flow/statemachine"
)

// openIn opens the project as a git hook does that runs in a checkout.
func openIn(t *testing.T, r *projecttest.Repo, checkout string) *project.Project {
	t.Helper()
	world := r.World(projecttest.Person)
	world.Dir = checkout
	p, err := project.Open(t.Context(), world)
	r.Must(err)
	return p
}

func TestWhichCommitMessagesGetAReference(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	worktree := r.TaskIn("UP-1", sm.Developing).Worktree
	file := filepath.Join(t.TempDir(), "message")
	const scissors = "# ------------------------ >8 ------------------------\n"
	for _, test := range []struct {
		checkout, message string
		want              bool
	}{
		{worktree, "Mend it\n", true},
		{worktree, "Mend it (up-1)\n", false},
		{worktree, "Mend UP-12 and SUP-1\n", true},
		{worktree, "Mend it\n# On branch flow/UP-1\n", true},
		{worktree, "Mend it\n" + scissors + "+UP-1\n", true},
		{worktree, "\n# Only a comment\n" + scissors + "diff\n", false},
		{r.Dir, "Mend it\n", false},
	} {
		r.Write(file, test.message)
		r.Must(guard.ReferToTask(t.Context(), openIn(t, r, test.checkout), file))
		after, err := os.ReadFile(file)
		r.Must(err)
		if strings.Contains(string(after), "Refs: UP-1") != test.want {
			t.Errorf("%q in %s became %q", test.message, test.checkout, after)
		}
	}
}

func TestTheGatesOfAGitHook(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	worktree := r.TaskIn("A", sm.Developing).Worktree
	const last = "{name: last, run: 'echo ran $FLOW_TASK', hooks: [pre-commit]}"
	for _, test := range []struct {
		name, first, checkout string
		kind                  problem.Kind
		output                string
	}{
		{"another hook's gate", "run: 'false', hooks: [pre-push]", r.Dir, "", "ran"},
		{"a task's variables", "run: 'false'", worktree, "", "ran A"},
		{"a failure", "run: echo red; false, hooks: [pre-commit]", r.Dir, problem.Failed, "red"},
		{"a missing folder", "run: 'true', dir: web, hooks: [pre-commit]", r.Dir, problem.Failed, ""},
		{"a part that the branch lacks", "run: 'false', dir: web, paths: ['web/**'], hooks: [pre-commit]", r.Dir, "", "ran"},
	} {
		r.Configure("gates: [{name: first, " + test.first + "}, " + last + "]")
		var output strings.Builder
		err := guard.RunGates(t.Context(), openIn(t, r, test.checkout), "pre-commit", &output)
		if got := strings.TrimSpace(output.String()); got != test.output || projecttest.KindOf(err) != test.kind {
			t.Errorf("%s: the output is %q and the error %v, want %q and %q", test.name, got, err, test.output, test.kind)
		}
	}
}
