package advance_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/diff"
	"flow/internal/handler/advance"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/projecttest"
	sm "flow/statemachine"
)

// shell runs a script in a folder, and returns what it printed.
func shell(t *testing.T, r *projecttest.Repo, dir, script string) string {
	t.Helper()
	var output strings.Builder
	code, err := proc.Run(t.Context(), proc.Command{Args: []string{"sh", "-ec", script}, Dir: dir, Env: r.Env, Stdout: &output, Stderr: &output})
	if err != nil || code != 0 {
		t.Fatalf("%s: exit %d, %v\n%s", script, code, err, &output)
	}
	return strings.TrimRight(output.String(), "\n")
}

func TestUpdate(t *testing.T) {
	t.Parallel()
	const commit = "; git add -A; git commit -qm T-1"
	for name, test := range map[string]struct {
		start, work, base string
		resolve           string // set for a conflict
		then, want        string // a script, and what it prints at the end
	}{
		"both edit one file, in other places": {
			work: "sed -i s/1/one/ list" + commit + "; sed -i s/3/three/ list; rm doc", base: "sed -i s/7/seven/ list",
			then: "grep -c e list; git status -s", want: "3\n D doc\n M list",
		},
		"the base renames what is edited": {
			work: "sed -i s/1/one/ list", base: "git mv list moved", then: "grep one moved; git status -s", want: "one\n M moved",
		},
		"a staged file is ignored": {
			start: "echo kept >.gitignore", work: "echo x >kept; git add -f kept", base: "touch new", then: "git status -s", want: "A  kept",
		},
		"the uncommitted work settles it": {
			work: "echo mine >doc" + commit + "; echo theirs >doc", base: "echo theirs >doc", then: "git status -s; git show HEAD:doc", want: "theirs",
		},
		"the base adds an untracked file": {
			work: "echo mine >new", base: "echo theirs >new", resolve: "grep mine new; grep theirs new; echo both >new",
			then: "git status -s", want: "M  new",
		},
		"the base deletes what is edited": {
			work: "echo mine >doc" + commit + "; touch loose", base: "rm doc", resolve: "git add doc", then: "cat doc; git status -s", want: "mine\n?? loose",
		},
		"a file that git does not merge": {
			start: "echo 'doc -merge' >.gitattributes", work: "echo mine >doc" + commit, base: "echo theirs >doc",
			resolve: "echo both >doc", then: "git show HEAD:doc", want: "both",
		},
		"a folder where the work has a file": {
			work: "echo mine >new" + commit, base: "mkdir new; echo theirs >new/file", resolve: "cat new~* >mine; rm new~*",
			then: "cat mine new/file; git status -s", want: "mine\ntheirs\n?? mine",
		},
		"committed by hand": {
			work: "echo mine >doc" + commit, base: "echo theirs >doc", resolve: "echo both >doc; git commit -qa --no-edit",
			then: "git log -1 --format=%s", want: "T-1: Merge main",
		},
		"a sparse checkout": {
			start: "mkdir in out; touch in/a out/a", work: "git sparse-checkout set in; echo mine >in/a", base: "echo x >out/a; touch out/b in/b",
			then: "git status -s; echo in/* out*", want: " M in/a\nin/a in/b out*",
		},
		"the base moves a submodule": {
			start: "git init -q ../lib; git -C ../lib commit -q --allow-empty -m 1; git -c protocol.file.allow=always submodule -q add ../lib",
			work:  "touch loose", base: "git -C lib commit -q --allow-empty -m 2",
			then: "git status -s; git -C lib log -1 --format=%s", want: "?? loose\n2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := projecttest.New(t, "")
			r.Write("list", "1\n2\n3\n4\n5\n6\n7\n")
			r.Write("doc", "old\n")
			withTools := "PATH=" + os.Getenv("PATH") + "; " // git submodule is a script
			shell(t, r, r.Dir, withTools+test.start+"\ngit add -A; git commit -qm Files")
			dir := r.TaskIn("T-1", sm.Developing).Worktree
			shell(t, r, dir, test.work)
			shell(t, r, r.Dir, test.base+commit)

			position := positionOf(t, r)
			if position.WillConflict != (test.resolve != "") {
				t.Errorf("beforehand, the position is %+v", position)
			}
			update := func(want problem.Kind) {
				t.Helper()
				if _, err := advance.Update(t.Context(), r.Store(), "T-1"); projecttest.KindOf(err) != want {
					t.Fatalf("got %v, want %q", err, want)
				}
			}
			if test.resolve != "" {
				update(problem.Failed)
				update(problem.Failed)
				shell(t, r, dir, test.resolve)
			}
			update("")
			if got := shell(t, r, dir, "git merge-base --is-ancestor main HEAD; "+test.then); got != test.want {
				t.Errorf("got\n%s\nwant\n%s", got, test.want)
			}
			if setback := r.Load("T-1").Setback; setback != nil {
				t.Errorf("the setback stands: %s", setback.Summary)
			}
		})
	}
}

func positionOf(t *testing.T, r *projecttest.Repo) diff.Position {
	t.Helper()
	p := r.Project()
	base, err := p.Base(t.Context())
	r.Must(err)
	position, err := diff.PositionOf(t.Context(), p, base, &r.Load("T-1").Task)
	r.Must(err)
	return position
}

func TestWorkThatWasMergedElsewhere(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	dir := r.TaskIn("T-1", sm.Developing).Worktree
	want := func(when string, merged bool) {
		t.Helper()
		if position := positionOf(t, r); position.Merged != merged {
			t.Errorf("%s: %+v", when, position)
		}
	}
	r.Commit(r.Dir, "Go on")
	want("with no work", false)
	r.Write(filepath.Join(dir, "work"), "x\n")
	r.Commit(dir, "T-1: Work")
	want("unmerged", false)
	for _, merge := range []string{"merge --no-edit", "cherry-pick"} {
		r.Git(r.Dir, append(strings.Fields(merge), "flow/T-1")...)
		want("after a "+merge, true)
		r.Write(filepath.Join(dir, "more"), "x\n")
		want("with more work after a "+merge, false)
		r.Must(os.Remove(filepath.Join(dir, "more")))
		r.Git(r.Dir, "reset", "--hard", "HEAD~")
	}
}
