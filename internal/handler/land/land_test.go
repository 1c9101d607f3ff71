package land_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestStrategies(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, strategy string
		editsInMerge   bool
		subjects       string // that the base gains on its first-parent line, newest first
		parents        int
	}{
		{name: "merge", strategy: "merge", subjects: "Merge T-1: Work on T-1", parents: 2},
		{name: "squash", strategy: "squash", subjects: "T-1: Work on T-1", parents: 1},
		{name: "rebase", strategy: "rebase", subjects: "T-1: Work on T-1\nT-1: Begin", parents: 1},
		{name: "a rebase that would lose work", strategy: "rebase", editsInMerge: true, subjects: "T-1: Work on T-1", parents: 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := taskIn(t, "land: {strategy: "+test.strategy+"}", sm.Developing)
			if test.editsInMerge {
				f.Commit(f.Dir, "Move on")
				f.Git(f.Worktree, "merge", "--quiet", "--no-ff", "--no-commit", "main")
			}
			f.edit("begun.txt", "begun\n")
			f.Commit(f.Worktree, "T-1: Begin")
			f.Advance(id, sm.Committed)
			before := f.moveBase("other.txt", "other\n")

			outcome, err := f.land(projecttest.Person)
			f.want(err, "", "", sm.Closed)
			if got := f.Git(f.Dir, "log", "--first-parent", "--format=%s", before+"..main"); got != test.subjects {
				t.Errorf("main gained %q, want %q", got, test.subjects)
			}
			if got := len(strings.Fields(f.Git(f.Dir, "log", "-1", "--format=%P"))); got != test.parents {
				t.Errorf("its tip has %d parents, want %d", got, test.parents)
			}
			if got := f.Git(f.Dir, "ls-files", "*.txt"); got != "begun.txt\ndone.txt\nother.txt" {
				t.Errorf("the main checkout has %q", got)
			}
			if said := strings.Contains(strings.Join(outcome.Remarks, "\n"), "landed as one"); said != test.editsInMerge {
				t.Errorf("the remarks are %q", outcome.Remarks)
			}
			if outcome.Task.Resolution != ledger.Merged || f.hasBranch() || f.hasWorktree() {
				t.Errorf("it closed as %s; branch: %v, worktree: %v", outcome.Task.Resolution, f.hasBranch(), f.hasWorktree())
			}
		})
	}
}

func TestALandingThatDoesNotPassMovesNothing(t *testing.T) {
	t.Parallel()
	const clash = `"test ! -f done.txt || test ! -f other.txt"`
	addOther := func(f *fixture) { f.moveBase("other.txt", "other\n") }
	for _, test := range []struct {
		name, settings string
		prepare        func(*fixture)
		kind           problem.Kind
		words          string
		state          sm.State
	}{
		{
			name: "the two conflict", prepare: func(f *fixture) { f.moveBase(projecttest.DoneFile, "theirs\n") },
			kind: problem.Failed, words: "conflicts with main", state: sm.Developing,
		},
		{
			name: "a gate that only the base's side concerns fails", prepare: addOther,
			settings: `gates: [{name: both, paths: [other.txt], run: ` + clash + `}]`,
			kind:     problem.Failed, words: "both failed", state: sm.Developing,
		},
		{
			name: "the set-up fails on the two together", settings: `worktrees: {setup: ` + clash + `}`, prepare: addOther,
			kind: problem.Failed, words: "setup failed", state: sm.Developing,
		},
		{
			name: "the set-up fails on the base alone", settings: `worktrees: {setup: "test ! -f other.txt"}`, prepare: addOther,
			kind: problem.CannotRun, words: "setup", state: sm.Committed,
		},
		{
			name: "it would overwrite a file", prepare: func(f *fixture) { f.Write(projecttest.DoneFile, "mine\n") },
			kind: problem.Refused, words: "would overwrite", state: sm.Committed,
		},
		{
			name: "the commit lacks a verified file", prepare: func(f *fixture) {
				f.Git(f.Worktree, "rm", "--quiet", "--cached", projecttest.DoneFile)
				f.Git(f.Worktree, "commit", "--quiet", "--amend", "--allow-empty", "--no-edit")
			},
			kind: problem.Refused, words: "stale", state: sm.Developing,
		},
		{
			name: "the worktree is edited while the gates run", prepare: func(f *fixture) {
				f.Write("../meanwhile.sh", "echo late >'"+f.Worktree+"/late.txt'")
			},
			settings: meanwhileGate, kind: problem.Refused, words: "stale", state: sm.Developing,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := taskIn(t, test.settings, sm.Committed)
			test.prepare(f)
			base, branch := f.tip("main"), f.tip(f.Branch)
			_, err := f.land(agent)
			f.want(err, problem.Refused, "only a person", sm.Committed)
			_, err = f.land(projecttest.Person)
			f.want(err, test.kind, test.words, test.state)
			if f.tip("main") != base || f.tip(f.Branch) != branch || !f.hasWorktree() {
				t.Error("the base, the branch or the worktree is not as it was")
			}
		})
	}
}

// meanwhileGate runs $HOME/meanwhile.sh, if a test has written that.
const meanwhileGate = `gates: [{name: slow, run: "test ! -f $HOME/meanwhile.sh || sh $HOME/meanwhile.sh"}]`

func TestALandingStartsOverIfTheBaseMoves(t *testing.T) {
	t.Parallel()
	f := taskIn(t, meanwhileGate, sm.Committed)
	f.Write("../meanwhile.sh", `git -C "$HOME/repo" commit --quiet --allow-empty --message Meanwhile; rm "$0"`)
	_, err := f.land(projecttest.Person)
	f.want(err, "", "", sm.Closed)
	if got := f.Git(f.Dir, "log", "-1", "--format=%s", "main^"); got != "Meanwhile" {
		t.Errorf("it landed on %q", got)
	}
	if !strings.Contains(f.Warnings(), "moved meanwhile") {
		t.Errorf("the warnings are %q", f.Warnings())
	}
}

func TestAnInterruptedLandingIsFinishedInItsAuthorsName(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "land: {strategy: squash}", sm.Committed)
	// The landing records its pass and cannot move the base. Moving that by hand leaves what a kill would.
	f.Write(".git/refs/heads/main.lock", "")
	_, err := f.land(projecttest.Person)
	f.want(err, problem.CannotRun, "", sm.Committed)
	f.Must(os.Remove(filepath.Join(f.Dir, ".git/refs/heads/main.lock")))
	record := f.Load(id)
	passes := record.History.LandingPasses(*record.Verdict)
	if len(passes) != 1 {
		t.Fatalf("%d passes are on record after %v", len(passes), err)
	}
	result := passes[0].Detail.Commit
	f.Git(f.Dir, "reset", "--quiet", "--hard", result)

	f.want(f.close(agent), "", "", sm.Closed)
	events := f.Load(id).Events
	landed := events[len(events)-2]
	if landed.Name != sm.WorkLanded || landed.Actor != projecttest.Person || landed.By != agent || f.tip("main") != result {
		t.Errorf("the close follows %s of %s, by %s", landed.Name, landed.Actor, landed.By)
	}
}
