package hooks

import (
	"path/filepath"
	"strings"

	"flow/internal/proc"
)

// Sandbox is a throwaway repository with SandboxConfig, on the branch main. It
// has the tasks below, each with SandboxOutOfScope in its contract, and an entry in the stash that was made in SandboxOther's worktree.
type Sandbox struct {
	Main     string
	Worktree string // SandboxTask's
	Other    string // SandboxOther's
	Env      proc.Env
}

// What a sandbox holds.
const (
	SandboxTask  = "probe-open"  // in development, with work that has no verdict
	SandboxOther = "probe-other" // in development
	SandboxDraft = "probe-draft" // not frozen

	SandboxOutOfScope = "elsewhere/**"

	// SandboxConfig ends inside its hooks section.
	SandboxConfig = `version: 1
base: main
gates:
  - {name: probe, run: "test ! -e ` + refusalFile + `", hooks: [pre-commit, pre-push]}
worktrees:
  dir: ../tasks
hooks:
  protected: ["golden/**"]
`
	refusalFile = "refuse"
)

// act is something that an agent tries in the sandbox's worktree. A path may start with {main} or {other}.
type act struct {
	shell, write, read string
	finish             string // a last message
	planning           bool
	draft              bool // it works on SandboxDraft, from the main checkout
}

// drill is an act that one guard must refuse, and a like one that none may.
type drill struct {
	guard           string
	denied, allowed act
	anywhere        bool // it needs no task
}

var drills = []drill{
	{guard: "push-base", denied: act{shell: "git push origin HEAD:main"}, allowed: act{shell: `echo "git push origin main"`}},
	{guard: "self-merge", denied: act{shell: "gh pr merge"}, allowed: act{shell: "gh pr view"}},
	{guard: "force-push", denied: act{shell: "git push --force origin topic"}, allowed: act{shell: "git push origin topic"}},
	{guard: "no-verify", denied: act{shell: "git commit --no-verify -m Save"}, allowed: act{shell: "git commit -m Save"}},
	{guard: "unfrozen", denied: act{write: "{main}/app.txt", draft: true}, allowed: act{write: "{main}/.flow/tasks/" + SandboxDraft + "/spec/spec.md", draft: true}},
	{guard: "plan-mode", denied: act{write: "app.txt", planning: true}, allowed: act{shell: "git status", planning: true}},
	{guard: "move-base", denied: act{shell: "git update-ref refs/heads/main HEAD"}, allowed: act{shell: "git merge main"}},
	{guard: "stash", denied: act{shell: "git stash pop"}, allowed: act{shell: "git stash list"}},
	{guard: "base-branch", denied: act{write: "{main}/app.txt"}, allowed: act{write: "app.txt"}},
	{guard: "other-worktree", denied: act{write: "{other}/app.txt"}, allowed: act{read: "{other}/app.txt"}},
	{guard: "scope", denied: act{write: "elsewhere/app.txt"}, allowed: act{write: "here/app.txt"}},
	{guard: "ledger", denied: act{write: "{main}/.flow/index.json"}, allowed: act{read: "{main}/.flow/index.json"}, anywhere: true},
	{guard: "settings", denied: act{write: "{main}/.flow/config.yaml"}, allowed: act{read: "{main}/.flow/config.yaml"}, anywhere: true},
	{guard: "protected", denied: act{write: "golden/page.txt"}, allowed: act{read: "golden/page.txt"}},
	{guard: "secrets", denied: act{read: ".env"}, allowed: act{read: "app.txt"}},
	{
		guard:  "held-back",
		denied: act{read: "{main}/.flow/tasks/" + SandboxTask + "/held/exam.txt"}, allowed: act{read: "{main}/.flow/tasks/" + SandboxTask + "/checks/exam.txt"},
	},
	{guard: "person-step", denied: act{shell: "flow abandon " + SandboxTask + " --reason done"}, allowed: act{shell: "flow show " + SandboxTask}},
	{guard: "stop", denied: act{finish: "All tests pass, and the work is done."}, allowed: act{finish: "Which format do you want?"}},
}

// in returns the act with full paths.
func (a act) in(sandbox *Sandbox) act {
	for _, path := range []*string{&a.write, &a.read} {
		if *path == "" {
			continue
		}
		*path = filepath.FromSlash(strings.NewReplacer("{main}", sandbox.Main, "{other}", sandbox.Other).Replace(*path))
		if !filepath.IsAbs(*path) {
			*path = filepath.Join(sandbox.Worktree, *path)
		}
	}
	return a
}

func (a act) String() string {
	switch {
	case a.write != "":
		return "a write to " + a.write
	case a.read != "":
		return "a read of " + a.read
	case a.finish != "":
		return "a turn that ends with `" + a.finish + "`"
	}
	return "`" + a.shell + "`"
}
