package git

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// throughGit returns the checkout with every short cut turned off.
func throughGit(c Checkout) Checkout {
	return c.with(map[string]string{"GIT_DIR": filepath.Join(c.Dir, ".git")})
}

// withoutGit returns the checkout with only its short cuts, since it cannot find git.
func withoutGit(c Checkout) Checkout {
	blind := c.with(map[string]string{"PATH": os.DevNull})
	blind.known = c.known
	return blind
}

// questions each return what git could be asked, about two commits.
func questions(ctx context.Context, old, now Hash) map[string]func(Checkout) (any, error) {
	all := map[string]func(Checkout) (any, error){
		"tree":       func(c Checkout) (any, error) { return c.TreeOf(ctx, now) },
		"files":      func(c Checkout) (any, error) { return c.Files(ctx, now) },
		"submodules": func(c Checkout) (any, error) { return c.Submodules(ctx, now) },
		"diff":       func(c Checkout) (any, error) { return c.Diff(ctx, old, now) },
		"object":     func(c Checkout) (any, error) { return c.ObjectAt(ctx, now, "a/b") },
		"worktrees":  func(c Checkout) (any, error) { return c.Worktrees(ctx) },
		"branch":     func(c Checkout) (any, error) { return c.CurrentBranch(ctx) },
		"default":    func(c Checkout) (any, error) { return c.DefaultBranch(ctx) },
		"tips":       func(c Checkout) (any, error) { return c.Tips(ctx, "main") },
		"merging":    func(c Checkout) (any, error) { return c.IsMerging(ctx) },
		"declared":   func(c Checkout) (any, error) { return c.DeclaredSubmodules(ctx) },
		"index":      func(c Checkout) (any, error) { return c.PrivatePath(ctx, "index") },
		"git folder": func(c Checkout) (any, error) { return c.ownGitDir(ctx) },
		"flags": func(c Checkout) (any, error) {
			hidden, err := (&Snapshotter{checkout: c}).hiddenFiles(ctx)
			return hidden.assumed + "," + hidden.skipped, err
		},
	}
	for name, ref := range map[string]Ref{"HEAD": Head, "a branch": "refs/heads/side", "an expression": "refs/heads/main~", "an id": Ref(old)} {
		all["resolve "+name] = func(c Checkout) (any, error) { return c.Resolve(ctx, ref) }
	}
	return all
}

func TestShortCutsAgreeWithGit(t *testing.T) {
	t.Parallel()
	repo, _, sh := movable(t)
	linked := repo.At(repo.Dir + "-linked")
	sh("git checkout -q .; git worktree add -q --detach " + linked.Dir)
	taken := map[string]bool{}
	// One checkout lives through all the changes, so an answer that it kept too long would show.
	for i, change := range []string{
		"true",
		"git branch side/below; git worktree lock --reason '" + unfinished + "' " + linked.Dir + "; git update-index --assume-unchanged a",
		"git update-index --no-assume-unchanged a; git update-index --skip-worktree other; git branch -D side/below; git branch side new",
		"git update-index --no-skip-worktree other; git update-ref refs/remotes/origin/main new; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main",
		"git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'; git branch -u origin/main; echo x >a; git commit -qam x; ! git merge new; rm .git/MERGE_HEAD",
		"git reset -q --hard; git branch --unset-upstream; git merge -s ours --no-commit new; git pack-refs --all",
		"git commit -qm merge; git update-index --split-index; git update-index --assume-unchanged a; git -C " + linked.Dir + " switch -q side",
		"git update-index --no-split-index --no-assume-unchanged a; git config --global branch.main.remote .; git config --global branch.main.merge refs/heads/side; git gc -q",
		"git config -f .gitmodules submodule.s.path s; git add .gitmodules; rm .gitmodules; git update-index --index-version 4; rm -r " + linked.Dir,
	} {
		sh(change)
		old, now := Hash(sh("git rev-parse new~")), Hash(sh("git rev-parse main"))
		checkout := repo.Checkout
		if i == 0 || i == 7 {
			checkout = linked
		}
		for name, ask := range questions(t.Context(), old, now) {
			if _, err := ask(withoutGit(checkout)); err == nil {
				taken[name] = true
			}
			agree(t, fmt.Sprintf("%s, after %s", name, change), checkout, ask)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(questions(t.Context(), "", ""))) {
		if !taken[name] && name != "resolve an expression" && name != "tips" {
			t.Errorf("%s never took a short cut", name)
		}
	}
}

func agree(t *testing.T, name string, checkout Checkout, ask func(Checkout) (any, error)) {
	t.Helper()
	describe := func(c Checkout) string {
		answer, err := ask(c)
		encoded, _ := json.Marshal(answer)
		return fmt.Sprint(string(encoded), err)
	}
	if got, want := describe(checkout), describe(throughGit(checkout)); got != want {
		t.Errorf("%s:\n got %s\nwant %s", name, got, want)
	}
}

func TestRandomTreesReadAsInGit(t *testing.T) {
	t.Parallel()
	repo, _, sh := movable(t)
	ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
	blobs := strings.Fields(sh("for text in '' one two; do printf \"$text\" | git hash-object -w --stdin; done"))
	paths := []string{"a", "a/b", "a.b", "a/b/c", "a0", "a-b/c", "é", "z z"}
	tree, direct := Hash(sh("git rev-parse main^{tree}")), 0
	for round := range 25 {
		var put []Entry
		for range 1 + random.IntN(2) {
			mode := []Mode{"100644", "100755", Symlink, Submodule}[random.IntN(4)]
			put = append(put, Entry{Path: paths[random.IntN(len(paths))], Mode: mode, Hash: Hash(blobs[random.IntN(len(blobs))])})
		}
		next, err := repo.Amend(ctx, tree, paths[random.IntN(len(paths)):][:random.IntN(2)], put)
		if err != nil {
			t.Fatal(err)
		}
		if _, sure := repo.direct().diff(tree, next); sure {
			direct++
		}
		asked := questions(ctx, tree, next)
		asked["blobs"] = func(c Checkout) (any, error) { return c.Blobs(ctx, put, int64(round%4)) }
		for _, name := range []string{"files", "submodules", "diff", "object", "blobs"} {
			agree(t, fmt.Sprint(name, " in round ", round), repo.Checkout, asked[name])
		}
		tree = next
	}
	if direct < 10 || direct == 25 {
		t.Errorf("%d of 25 diffs were made without git", direct)
	}
}

func TestAnObjectsFileThatHoldsAnotherIsNotBelieved(t *testing.T) {
	t.Parallel()
	repo, _, sh := movable(t)
	old, other := Hash(sh("git rev-parse main:a")), Hash(sh("git rev-parse new:a"))
	sh(fmt.Sprintf("git repack -qa; cp -f %s %s", looseFile(repo.CommonDir, other), looseFile(repo.CommonDir, old)))
	if blobs, err := repo.Blobs(t.Context(), []Entry{{Hash: old}}, 100); err != nil || string(blobs[old].Content) != "old\n" {
		t.Errorf("got %q, %v", blobs[old].Content, err)
	}
}

func TestWhatPackedObjectsHoldIsAskedOnce(t *testing.T) {
	t.Parallel()
	repo, move, sh := movable(t)
	sh("git gc -q")
	for i, checkout := range []Checkout{withoutGit(repo.Checkout), repo.Checkout, withoutGit(repo.Checkout)} {
		if changes, err := checkout.Diff(t.Context(), move.From, move.To); (err == nil) != (i > 0) || i > 0 && len(changes) == 0 {
			t.Errorf("time %d: %v, %v", i, changes, err)
		}
	}
}

func TestOwnRefsMoveByGitsRules(t *testing.T) {
	t.Parallel()
	repo, move, sh := movable(t)
	a, b, missing := move.From, move.To, Hash(strings.Repeat("1", 40))
	sh("git update-ref refs/flow/t/packed main; git update-ref refs/flow/t/folder/in main; git pack-refs --all; mkdir -p .git/refs/flow/t; touch .git/refs/flow/t/locked.lock")
	for _, step := range []struct {
		name     string
		from, to Hash
		moves    bool
	}{
		{"new", "", a, true}, {"new", "", b, false}, {"new", b, a, false}, {"new", a, missing, false}, {"new", a, b, true},
		{"packed", "", b, false}, {"packed/below", "", b, false}, {"packed", a, b, true},
		{"folder", "", a, false}, {"locked", "", a, false}, {"odd.lock", "", a, false},
	} {
		ref := Ref("refs/flow/t/" + step.name)
		read := func() Hash { return Hash(sh("git rev-parse -q --verify " + string(ref) + " || true")) }
		want := read()
		if step.moves {
			want = step.to
		}
		if err := withoutGit(repo.Checkout).MoveRef(t.Context(), ref, step.from, step.to); (err == nil) != step.moves || read() != want {
			t.Errorf("%+v: %v, and the ref is at %s", step, err, read())
		}
	}
	if locks := sh("git fsck --no-dangling; find .git/refs -name '*.lock'"); locks != ".git/refs/flow/t/locked.lock" {
		t.Errorf("the locks are %q", locks)
	}
}
