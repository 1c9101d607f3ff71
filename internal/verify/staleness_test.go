package verify_test

import (
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// lapseCase is something that happens to a task with a verdict, and what must follow from it.
type lapseCase struct {
	name      string
	edits     edits
	returnsTo sm.State // "" if the verdict holds
	why       string
}

type edits []func(*fixture)

// addFile and changeGates change something each time that they are called.
func addFile(f *fixture) { f.edit("new.txt", f.Load(id).LastEvent) }

func changeGates(f *fixture) {
	f.Configure(`gates: [{name: lint, run: "true ` + f.Load(id).LastEvent + `"}]`)
}

func moveWorktree(f *fixture) { f.Git(f.Dir, "worktree", "move", f.worktree, f.worktree+"-moved") }

func removeWorktree(f *fixture) { f.Git(f.Dir, "worktree", "remove", "--force", f.worktree) }

func deleteBranch(f *fixture) { f.Git(f.Dir, "branch", "--quiet", "-D", f.Load(id).Branch) }

func commitAndMoveBase(f *fixture) {
	f.Commit(f.worktree, "T-1: Do it")
	f.Git(f.Dir, "commit", "--quiet", "--allow-empty", "--message", "Move on")
}

func reword(f *fixture) {
	f.Git(f.worktree, "commit", "--quiet", "--amend", "--message", "T-1: Other words")
}

func dropFromCommit(f *fixture) {
	f.Git(f.worktree, "rm", "--quiet", "--cached", projecttest.DoneFile)
	f.Git(f.worktree, "commit", "--quiet", "--amend", "--allow-empty", "--no-edit")
}

func editSpec(f *fixture) { f.Write(f.Load(id).Path(ledger.SpecFile), projecttest.Spec+"More.\n") }

func editContract(f *fixture) {
	f.WriteContract(id, `{"id": "R1", "statement": "It works", "command": "test -s done.txt"}`)
}

func TestReadersAndWritersAgreeOnStaleness(t *testing.T) {
	t.Parallel()
	// The rows of a state share a task, which is brought back to that state before each.
	for state, rows := range map[sm.State][]lapseCase{
		sm.Verifying: {
			{"the worktree is moved with uncommitted work", edits{moveWorktree}, "", ""},
			{"the worktree goes with uncommitted work", edits{removeWorktree}, sm.Developing, "done.txt"},
			{"the work is committed, and the base moves", edits{commitAndMoveBase}, "", ""},
			{"a file is added", edits{addFile}, sm.Developing, "1 file changed: new.txt"},
			{"the gates change", edits{changeGates}, sm.Developing, "the gates changed"},
			{"the contract is edited", edits{editContract}, sm.Specified, "contract"},
			{"the spec is edited", edits{editSpec}, sm.Specified, "spec"},
		},
		sm.Committed: {
			{"the worktree and the branch go", edits{removeWorktree, deleteBranch}, "", ""},
			{"the commit is reworded", edits{reword}, "", ""},
			{"a file leaves the commit and stays on disk", edits{dropFromCommit}, sm.Developing, "not the verified tree"},
			{"it leaves the commit, and the worktree goes", edits{dropFromCommit, removeWorktree}, sm.Developing, "done.txt"},
			{"the worktree goes, and the gates change", edits{removeWorktree, changeGates}, sm.Developing, "the gates changed"},
			{"a file is added, and the worktree is moved", edits{addFile, moveWorktree}, sm.Developing, "new.txt"},
		},
	} {
		t.Run(string(state), func(t *testing.T) {
			t.Parallel()
			f := developed(t, lint)
			for _, row := range rows {
				t.Log(row.name)
				f.advance(state)
				for _, edit := range row.edits {
					edit(f)
				}
				f.wantReadersToSee(row)
				f.wantWritersToSee(row)
			}
		})
	}
}

func (f *fixture) wantReadersToSee(row lapseCase) {
	ctx, p, before := f.t.Context(), f.Project(), f.Load(id)
	stale, err := verify.StalenessOf(ctx, p, &before.Task)
	f.Must(err)
	if stale.ReturnsTo != row.returnsTo || (stale.Reason == "") != (row.returnsTo == "") {
		f.t.Errorf("StalenessOf is %+v, want a return to %q", stale, row.returnsTo)
	}

	// The stop hook looks at the terms apart, and only where there is a worktree.
	if own := p.WorktreeOf(&before.Task); own.Exists() && row.returnsTo != sm.Specified {
		tree, err := verify.PeekAtTree(ctx, own)
		f.Must(err)
		holds, err := verify.HoldsFor(ctx, p, &before.Task, tree)
		f.Must(err)
		if holds != (row.returnsTo == "") {
			f.t.Errorf("HoldsFor is %v", holds)
		}
	}
	if f.Load(id).LastEvent != before.LastEvent {
		f.t.Error("looking appended an event")
	}
}

func (f *fixture) wantWritersToSee(row lapseCase) {
	ctx, before := f.t.Context(), f.Load(id)
	err := f.inSession(func(session *task.Session) error {
		if row.returnsTo == sm.Developing && verify.UntouchedPass(ctx, session) != nil {
			f.t.Error("the fast path takes the lapsed pass")
		}
		_, err := verify.VerifiedWork(ctx, session)
		return err
	})
	after := f.Load(id)
	if row.returnsTo == "" {
		f.Must(err)
		if after.State != before.State {
			f.t.Errorf("the task went to %s", after.State)
		}
		return
	}
	f.wantKind(err, problem.Refused)
	if after.State != row.returnsTo || after.Verdict != nil || !strings.Contains(err.Error(), row.why) {
		f.t.Errorf("the task is %s with the verdict %v, because %q; want %s, none and %q",
			after.State, after.Verdict, err, row.returnsTo, row.why)
	}
	if spent := after.Attempts[sm.Verifying]; spent != 0 {
		f.t.Errorf("it cost %d attempts", spent)
	}
}
