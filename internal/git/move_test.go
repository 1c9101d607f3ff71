package git

import (
	"os"
	"path/filepath"
	"testing"

	"flow/internal/proc"
)

// movable returns a repository on main, and a move that edits, adds and deletes files and swaps one with a folder.
// Its last file goes through a filter, which fails while HOME has a file named broken.
func movable(t *testing.T) (*Repo, Move, func(script string) string) {
	t.Helper()
	home := Physical(t.TempDir())
	env := proc.Env{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	dir := filepath.Join(home, "repo")
	sh := func(script string) string {
		t.Helper()
		output, err := At(dir, env).run(t.Context(), "-c", "alias.sh=!set -e; "+script, "sh")
		if err != nil {
			t.Fatal(err)
		}
		return output
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	sh(`git init -q -b main; git config user.name A; git config user.email a@example.com
		git config filter.f.clean 'tr A-Z a-z'; git config filter.f.smudge 'test ! -e ~/broken && tr a-z A-Z'
		git config filter.f.required true; echo '*.dat filter=f' >.gitattributes
		echo old | tee a gone swap other >/dev/null; echo OLD | tee b.dat >z.dat; git add .; git commit -qm old
		git switch -qc new; rm gone swap; mkdir swap deep; echo new | tee a swap/in deep/new >/dev/null
		echo NEW | tee b.dat >z.dat; ln -s a link; git add .; git commit -qm new; git switch -q main; echo mine >other`)
	repo, err := Open(t.Context(), dir, env)
	if err != nil {
		t.Fatal(err)
	}
	return repo, Move{Branch: "main", From: Hash(sh("git rev-parse main")), To: Hash(sh("git rev-parse new")), Reason: "test"}, sh
}

func TestAMoveWhoseFilterFailsLeavesAllOld(t *testing.T) {
	t.Parallel()
	repo, move, sh := movable(t)
	sh("touch ~/broken")
	if err := repo.MoveBranch(t.Context(), move); err == nil {
		t.Fatal("the move was made")
	}
	if got := sh("git status --porcelain; test ! -e deep; rm ~/broken"); got != " M other" {
		t.Errorf("after the failure, the status is %q", got)
	}
	if err := repo.MoveBranch(t.Context(), move); err != nil {
		t.Fatal(err)
	}
	if got := sh("git status --porcelain; cat z.dat"); got != " M other\nNEW" {
		t.Errorf("after the move, the status and z.dat are %q", got)
	}
}

func TestAMoveThatWasKilledIsSettledLater(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ before, since, want string }{
		"among the files":   {"touch ~/broken", "rm ~/broken; mkdir deep; printf ne >deep/new; echo edited >a", " M a\n M other"},
		"before the branch": {"true", "git rev-parse new >.git/refs/heads/main.lock; touch .git/HEAD.lock", " M other"},
		"after the branch":  {"true", "git update-ref refs/heads/main new; git commit -q --allow-empty -m Later", " M other"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo, move, sh := movable(t)
			sh(test.before)
			_ = repo.follow(t.Context(), repo.Checkout, move) // and no more, as after a kill
			sh(test.since)
			if len(repo.HalfMoved()) != 1 {
				t.Fatal("the move left no sign")
			}
			if err := repo.SettleMoves(t.Context()); err != nil {
				t.Fatal(err)
			}
			if got := sh("git status --porcelain; git commit -q --allow-empty -m Unlocked"); got != test.want || repo.HalfMoved() != nil {
				t.Errorf("the status is %q, want %q; half moved: %v", got, test.want, repo.HalfMoved())
			}
		})
	}
}
