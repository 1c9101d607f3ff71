package workspace_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flow/internal/handler/land"
	"flow/internal/projecttest"
	"flow/internal/workspace"
	sm "flow/statemachine"
)

func TestOnlyIgnoredFilesThatCannotBeHadAgainAreSetAside(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, `worktrees: {setup: "mkdir -p seed node_modules/a; touch seed/rows node_modules/a/index.js node_modules/a/patched.js"}
gates: [{name: build, run: "mkdir -p build; touch build/app build/app.db; test ! -e dev.db || echo more >>dev.db"}]`)
	r.Write(".gitignore", ".env*\n*.db\nseed\nnode_modules\nbuild\n__pycache__\n.vscode\n.venv\npg\n.next\n")
	r.Write(".worktreeinclude", ".env*\n")
	r.Commit(r.Dir, "Ignore")
	r.Write(".env", "A=1\n")
	r.Write(".env.test", "B=1\n")
	r.Write("pg/VERSION", "mine\n") // the same as the worktree's, whose database needs it
	dir := r.TaskIn("T-1", sm.Developing).Worktree
	r.Write(".env.test", "B=2\n")
	own := strings.Fields(`.env .next/.env .vscode/launch.json build/app.db build/notes.txt dev.db new/deep.db
		node_modules/a/patched.js node_modules/fork/.git/HEAD pg/VERSION pg/base/1`)
	for _, name := range slices.Concat(own, strings.Fields("new/work.txt .next/page.js __pycache__/a.pyc .venv/pyvenv.cfg .venv/bin/tool")) {
		r.Write(filepath.Join(dir, name), "mine\n")
	}
	r.Must(os.Mkdir(filepath.Join(dir, "pg", "empty"), 0o777))
	r.Advance("T-1", sm.Verifying)
	outcome, err := land.Abandon(t.Context(), r.Store(), "T-1", "not wanted")
	r.Must(err)

	aside := workspace.AsideDirs(r.Project())
	if exists(dir) || len(aside) != 1 || !strings.Contains(strings.Join(outcome.Remarks, "\n"), aside[0]) {
		t.Fatalf("set aside in %v, with the remarks %q and the warnings %q", aside, outcome.Remarks, r.Warnings())
	}
	var got []string
	r.Must(fs.WalkDir(os.DirFS(aside[0]), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, name)
		}
		return err
	}))
	if !slices.Equal(got, own) || !exists(filepath.Join(aside[0], "pg", "empty")) {
		t.Errorf("set aside are %v, want %v and an empty folder", got, own)
	}
}

func TestWorkIsFoundAfterItsFoldersMovedAndGitPrunedIt(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	home := filepath.Dir(r.Dir)
	r.Must(os.Mkdir(filepath.Join(home, "before"), 0o777))
	r.Must(os.Rename(r.Dir, filepath.Join(home, "before", "repo")))
	r.Dir = filepath.Join(home, "before", "repo")
	r.Write(filepath.Join(r.TaskIn("T-1", sm.Developing).Worktree, "work.txt"), "work\n")

	r.Must(os.Rename(filepath.Join(home, "before"), filepath.Join(home, "after")))
	r.Dir = filepath.Join(home, "after", "renamed") // so the worktree is not in the usual place either
	r.Must(os.Rename(filepath.Join(home, "after", "repo"), r.Dir))
	r.Git(r.Dir, "worktree", "prune")
	outcome, err := inSession(t, r, workspace.Ready)
	r.Must(err)
	if got := r.Git(outcome.Task.Worktree, "status", "--porcelain", "--branch"); got != "## flow/T-1\n?? work.txt" {
		t.Errorf("the status of %s is %q", outcome.Task.Worktree, got)
	}
	if exists(filepath.Join(home, "before")) {
		t.Error("the old folder was made again")
	}
}

func TestASetUpInstallsBesideTheActiveVirtualenv(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, `worktrees: {setup: bootstrap}`)
	r.Write("api/shop.py", "") // nothing else says that it is Python
	r.Commit(r.Dir, "Add the API")
	venv := filepath.Join(filepath.Dir(r.Dir), "my venv")
	if output, err := exec.Command("python3", "-I", "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
		t.Fatalf("make a virtualenv: %v\n%s", err, output)
	}
	packages, err := filepath.Glob(filepath.Join(venv, "lib", "*", "site-packages"))
	r.Must(err)
	r.Write(filepath.Join(packages[0], "installer.py"), `import os, site
open(os.path.join(site.getsitepackages()[0], "shop.pth"), "w").write(os.getcwd())`)
	program := filepath.Join(venv, "bin", "bootstrap")
	r.Write(program, "#!/bin/sh\n'''exec' \""+venv+"/bin/python\" \"$0\"\n' '''\nimport installer\n") // as pip writes it
	r.Must(os.Chmod(program, 0o777))
	r.Env = r.Env.With(map[string]string{"VIRTUAL_ENV": venv, "PATH": filepath.Dir(program) + ":" + r.Env.Get("PATH")})

	record := r.TaskIn("T-1", sm.Developing)
	if exists(filepath.Join(packages[0], "shop.pth")) {
		t.Error("the set-up installed into the user's virtualenv")
	}
	variables, err := workspace.Variables(r.Project(), "T-1")
	r.Must(err)
	installed, err := os.ReadFile(filepath.Join(variables["VIRTUAL_ENV"], strings.TrimPrefix(packages[0], venv), "shop.pth"))
	if string(installed) != record.Worktree {
		t.Errorf("the task's virtualenv leads to %q: %v", installed, err)
	}
}
