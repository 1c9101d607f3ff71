package land_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/problem"
	"flow/internal/projecttest"
	sm "flow/statemachine"
)

const (
	trace       = "refs/flow/tasks/T-1"
	withTheTask = trace + " refs/heads/flow/T-1 refs/heads/main"
)

func TestAPullRequestIsRefusedBeforeAnythingIsPushed(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Developing)
	older := f.tip("main")
	f.moveBase("other.txt", "other\n")
	f.Git(f.Worktree, "merge", "--quiet", "main")
	f.Advance(id, sm.Committed)
	g := f.forge()
	hub := g.host("acme/shop")
	refused := func(kind problem.Kind, words string) {
		t.Helper()
		before := f.Git(hub, "for-each-ref")
		f.want(g.propose(true), kind, words, sm.Committed)
		if after := f.Git(hub, "for-each-ref"); after != before || g.asked != "" || g.takePosts() != "" {
			t.Fatalf("%s: it asked %q, and the remote has %s", words, g.asked, after)
		}
	}
	f.want(g.proposeAs(agent, true), problem.Refused, "only a person", sm.Committed)
	refused(problem.BadInput, "no remote origin")
	f.Git(f.Dir, "remote", "add", "origin", hub)
	refused(problem.BadInput, "names no repository")
	g.configure("repository: acme/till")
	refused(problem.BadInput, "acme/till was not found")
	g.configure("repository: acme/shop")
	g.answer("GET /repos/acme/shop", `200 {"archived":true}`)
	refused(problem.Refused, "is archived")
	g.answer("GET /repos/acme/shop", `200 {}`)
	refused(problem.Refused, "has no branch main")
	f.Git(f.Dir, "push", "--quiet", hub, older+":refs/heads/main")
	refused(problem.Refused, "would carry 1 commit")

	stray := f.Git(f.Dir, "commit-tree", "-m", "Stray", "-p", "main", "main^{tree}")
	f.Git(f.Dir, "push", "--quiet", hub, "main", stray+":refs/heads/"+f.Branch)
	refused(problem.Refused, "has commits that the task's branch lacks")
	f.Git(hub, "update-ref", "-d", "refs/heads/"+f.Branch)

	other := projecttest.New(t, "")
	other.Triaged(id)
	other.Git(other.Dir, "push", "--quiet", hub, trace)
	refused(problem.Blocked, "both sides have added")
	f.Git(hub, "update-ref", "-d", trace)

	_, err := advance.Note(t.Context(), f.Store(), id, "It is sunshine42")
	f.Must(err)
	f.Env = f.Env.With(map[string]string{"LATE_TOKEN": "sunshine42"})
	refused(problem.Blocked, "a secret is in the note event")

	// A ledger that a person keeps on this machine does not go along.
	f.Write(f.Project().LocalPath("unsent", string(id)), "")
	f.Must(g.propose(true))
	if refs := g.refsIn(hub); strings.Contains(refs, trace) || !strings.Contains(g.asked, "without the task's ledger") {
		t.Errorf("it asked %q, and the remote has %s", g.asked, refs)
	}
}

func TestTheRoutesOfAPullRequest(t *testing.T) {
	t.Parallel()
	f := taskIn(t, "", sm.Committed)
	g := f.forge()
	parent, fork := g.host("acme/shop"), g.host("me/shop")
	for _, hosted := range []string{parent, fork} {
		f.Git(f.Dir, "push", "--quiet", hosted, "main")
	}
	g.answer("GET /repos/me/shop/pulls", "200 []")
	config := filepath.Join(f.Dir, ".git", "config")
	plain, err := os.ReadFile(config)
	f.Must(err)
	addresses := strings.NewReplacer("PARENT", addressOf("acme/shop"), "FORK", addressOf("me/shop"), ";", "\n")
	const toParent = "/repos/acme/shop/pulls me:flow/T-1"
	for _, test := range []struct{ name, git, aboutFork, want string }{
		{"upstream", `[remote "origin"] url=FORK; [remote "upstream"] url=PARENT`, `{"fork":true}`, toParent},
		{"a private copy", `[remote "origin"] url=FORK; [remote "upstream"] url=PARENT`, `{"fork":false}`, "/repos/me/shop/pulls flow/T-1"},
		{"the base follows upstream", `[remote "origin"] url=FORK; [remote "upstream"] url=PARENT; [branch "main"] remote=upstream`, `{}`, toParent},
		{"pushDefault", `[remote "origin"] url=PARENT; [remote "mine"] url=FORK; mirror=true; [remote] pushDefault=mine`, `{}`, toParent},
		{"pushurl", `[remote "origin"] url=PARENT; pushurl=FORK`, `{}`, toParent},
	} {
		f.Write(config, string(plain)+addresses.Replace(test.git)+"\n")
		g.answer("GET /repos/me/shop", "200 "+test.aboutFork)
		f.Must(g.propose(true))
		if got := g.takePosts(); got != test.want || g.refsIn(fork) != withTheTask || g.refsIn(parent) != "refs/heads/main" {
			t.Errorf("%s: opened %q; the fork has %s, and its parent %s", test.name, got, g.refsIn(fork), g.refsIn(parent))
		}
		f.Git(fork, "update-ref", "-d", trace)
		f.Git(fork, "update-ref", "-d", "refs/heads/"+f.Branch)
	}

	// With no remote for the parent, the forge is asked about its base.
	f.Write(config, string(plain)+addresses.Replace(`[remote "origin"] url=FORK;`))
	g.configure("repository: acme/shop")
	g.answer("GET /repos/acme/shop/compare/main..."+f.tip("main"), `200 {"ahead_by":2}`)
	f.want(g.propose(true), problem.Refused, "would carry 2 commits", sm.Committed)
	g.answer("GET /repos/acme/shop/branches/main", `404 {"message":"Branch not found"}`)
	f.want(g.propose(true), problem.Refused, "has no branch main", sm.Committed)
}

// proposable returns a committed task whose origin is acme/shop, and that repository's folder.
func proposable(t *testing.T) (g *forge, hub string) {
	t.Helper()
	g = taskIn(t, "", sm.Committed).forge()
	hub = g.host("acme/shop")
	g.Git(g.Dir, "remote", "add", "origin", addressOf("acme/shop"))
	g.Git(g.Dir, "push", "--quiet", "origin", "main")
	return g, hub
}

func TestAPullRequestFromItsOpeningToItsMerge(t *testing.T) {
	t.Parallel()
	g, hub := proposable(t)
	g.Triaged("T-2")
	g.want(g.propose(false), problem.Refused, "nothing was pushed", sm.Committed)
	if refs := g.refsIn(hub); refs != "refs/heads/main" || !strings.Contains(g.asked, "and the task's ledger") {
		t.Fatalf("it asked %q, and the remote has %s", g.asked, refs)
	}

	// The remote takes a branch only if it has the ledger with that commit, as CI would want.
	hook := filepath.Join(hub, "hooks", "update")
	g.Write(hook, "#!/bin/sh\ntest $1 != refs/heads/flow/T-1 || git show "+trace+":events.jsonl | grep '\"committed\"' | grep -q $3\n")
	g.Must(os.Chmod(hook, 0o777))

	// The forge opens the pull request, and its answer is lost.
	g.answer("POST /repos/acme/shop/pulls", "504 {}")
	g.want(g.propose(true), problem.CannotRun, "504", sm.Committed)
	g.takePosts()
	g.answer(listPulls, "500 {}")
	g.want(g.close(projecttest.Person), problem.Refused, "may still be open", sm.Committed)
	g.answer(listPulls, onePull)
	g.want(g.close(projecttest.Person), problem.Refused, "is still open", sm.Committed)

	isCurrent := func() {
		t.Helper()
		g.Must(g.propose(true))
		if g.Load(id).PullRequest != pullPage || g.takePosts() != "" || g.refsIn(hub) != withTheTask ||
			g.Git(hub, "rev-parse", trace, g.Branch) != g.Git(g.Dir, "rev-parse", trace, g.Branch) {
			t.Fatalf("the pull request is %q, and the remote has %s", g.Load(id).PullRequest, g.Git(hub, "for-each-ref"))
		}
	}
	isCurrent()
	recorded := g.Load(id).LastEvent
	isCurrent()
	if g.Load(id).LastEvent != recorded {
		t.Error("the same pull request was recorded twice")
	}

	// Rework withdraws the verdict, and leaves the pull request open.
	first := g.tip(g.Branch)
	g.edit("more.txt", "more\n")
	g.want(g.close(projecttest.Person), problem.Refused, "changed", sm.Developing)
	g.Advance(id, sm.Committed)
	g.answer(listPulls, "200 []")
	g.want(g.close(projecttest.Person), problem.Refused, "may still be open", sm.Committed)
	g.answer(getPull, `200 {"state":"open"}`)
	g.want(g.close(projecttest.Person), problem.Refused, "is still open", sm.Committed)
	g.answer(getPull, `200 {"state":"closed","merged":true,"head":{"sha":"`+first+`"}}`)
	g.want(g.close(agent), problem.Refused, "is not merged into main", sm.Committed)
	g.answer(listPulls, onePull)
	isCurrent()

	// The forge squashes it and then cannot be asked. Nobody pulls.
	g.answer(listPulls, "200 []")
	g.answer(getPull, "500 {}")
	squashed := g.Git(g.Dir, "commit-tree", "-m", "Squashed", "-p", "main", g.Branch+"^{tree}")
	g.Git(g.Dir, "push", "--quiet", hub, squashed+":refs/heads/main")
	g.want(g.propose(true), problem.Refused, "has this work already", sm.Committed)
	g.Must(g.close(agent))
	if got := g.Load(id).Resolution; got != "merged" {
		t.Errorf("it closed as %s", got)
	}
}

func TestClosingAfterTheForgeHasClosedAPullRequest(t *testing.T) {
	t.Parallel()
	for want, told := range map[string]string{"merged": `"merged":true,"base":{"ref":"main"}`, "unmerged": `"merged":false`} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			g, _ := proposable(t)
			// One that was opened by hand counts too.
			g.Git(g.Dir, "push", "--quiet", "origin", g.Branch)
			g.answer(listPulls, onePull)
			g.want(g.close(projecttest.Person), problem.Refused, "is still open", sm.Committed)
			g.Must(g.propose(true))

			g.answer(listPulls, "200 []")
			g.answer(getPull, `200 {"state":"closed","head":{"sha":"`+g.tip(g.Branch)+`"},`+told+`}`)
			g.Must(g.close(projecttest.Person))
			if got := string(g.Load(id).Resolution); got != want || g.hasBranch() != (want == "unmerged") {
				t.Errorf("it closed as %s; the branch is kept: %t", got, g.hasBranch())
			}
		})
	}
}
