package verify_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// cleanCase is a task whose gates pass in its worktree, unless they are led to its code.
type cleanCase struct {
	name     string
	programs string // that it needs besides the usual ones
	settings string
	base     string // a script that makes the base, in the main checkout
	work     string // a script that does the work, in the worktree

	kind   problem.Kind
	status ledger.CheckStatus // of the check named below; empty if there must be none
	check  string             // "clean" if empty
	words  string             // in its summary
}

func (test cleanCase) play(t *testing.T) *fixture {
	t.Helper()
	f := newFixture(t, "proof: off\nmutation: off\n"+test.settings)
	for program := range strings.FieldsSeq("ln cp chmod " + test.programs) {
		path, err := exec.LookPath(program)
		if err != nil {
			t.Skipf("%s is not installed", program)
		}
		if program == "python3" { // which may be a shim that needs more of the machine
			path = strings.TrimSpace(f.shell(f.Dir, path+" -c 'import sys; print(sys.executable)'", os.Environ()))
		}
		f.Must(os.Symlink(path, f.home("bin/"+program)))
	}
	f.shell(f.Dir, test.base, f.Env)
	f.Commit(f.Dir, "Make the base")
	f.specify(done).advance(sm.Developing)
	f.edit(projecttest.DoneFile, "done\n")
	time.Sleep(20 * time.Millisecond) // past the tick of the clock that the freeze fell in
	f.shell(f.worktree, test.work, f.Env)

	check := checkNamed(f.verify(test.kind).Checks, cmp.Or(test.check, "clean"))
	if check.Status != test.status || !strings.Contains(check.Summary, test.words) {
		t.Fatalf("the check is %q: %s\n%s\nwant %q with %q", check.Status, check.Summary, check.Excerpt, test.status, test.words)
	}
	return f
}

func playAll(t *testing.T, tests []cleanCase) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.play(t)
		})
	}
}

func (f *fixture) shell(dir, script string, env []string) string {
	f.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = dir, env
	output, err := command.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

const (
	runsMain   = "gates: [{name: lint, run: sh main.sh}]\n"
	ignoresLib = "echo lib >.gitignore; echo true >main.sh\n"
)

var needsIgnoredFile = cleanCase{
	name: "the work needs an ignored file", settings: runsMain, base: ignoresLib,
	work: "mkdir lib; touch lib/rates; echo 'test -f lib/rates' >main.sh",
	kind: problem.Failed, status: ledger.Failed, words: "git ignores lib/",
}

func TestNoPassRestsOnAnIgnoredFile(t *testing.T) {
	t.Parallel()
	const installs = runsMain + "worktrees: {setup: mkdir lib; cp deps.lock lib/installed}"
	playAll(t, []cleanCase{
		needsIgnoredFile,
		{
			name: "it does not need it", settings: runsMain, base: ignoresLib, work: "mkdir lib; touch lib/rates",
			status: ledger.Passed, words: "passes in a clean checkout",
		},
		{
			name: "the base needs it too", settings: runsMain, base: ignoresLib + "echo 'test -f lib/rates' >main.sh",
			work: "mkdir lib; touch lib/rates", kind: problem.CannotRun, status: ledger.Errored,
		},
		{
			name: "there are only caches and what the set-up made", settings: installs, base: ignoresLib + "touch deps.lock",
			work: "mkdir lib/__pycache__; touch lib/__pycache__/a.pyc",
		},
		{
			name: "something was added to what the set-up made", settings: installs, base: ignoresLib + "touch deps.lock",
			work: "touch lib/rates; echo 'test -f lib/rates' >main.sh", kind: problem.Failed, status: ledger.Failed,
		},
		{
			name: "the lockfile has changed", settings: installs, base: ignoresLib + "touch deps.lock; echo 'test ! -s lib/installed' >main.sh",
			work: "echo 2 >deps.lock", kind: problem.Failed, status: ledger.Failed, words: "what the set-up installs has changed",
		},
		{
			name: "the set-up rewrites a stale lockfile", settings: "worktrees: {setup: cp Gemfile Gemfile.lock}",
			base: "touch Gemfile Gemfile.lock", work: "echo money >Gemfile",
			kind: problem.Failed, status: ledger.Failed, words: "it changes Gemfile.lock",
		},
	})
}

func TestAPersonCanWaiveAnUncleanPass(t *testing.T) {
	t.Parallel()
	f := needsIgnoredFile.play(t)
	finding := findingOf(f.verify(problem.Failed).Checks, "unclean-pass")
	_, err := verify.Waive(t.Context(), f.StoreAs(projecttest.Person), id, []string{finding.Fingerprint}, "licensed data")
	f.Must(err)
	if check := checkNamed(f.verify("").Checks, "clean"); check.Status != ledger.NotShown {
		t.Errorf("the check is %s: %s", check.Status, check.Summary)
	}
}

func TestNoPassRestsOnWhatWasInstalledSinceTheFreeze(t *testing.T) {
	t.Parallel()
	const program = "echo '#!/bin/sh' >$HOME/bin/slug; chmod +x $HOME/bin/slug\n"
	const module = "site=$(python3 -m site --user-site || true); mkdir -p $site; touch $site/slug.py; echo 'python3 -B -c \"import slug\"' >main.sh\n"
	playAll(t, []cleanCase{
		{
			name: "a program", settings: runsMain, base: ignoresLib, work: program + "echo slug >main.sh",
			kind: problem.Failed, status: ledger.Failed, words: "installed since the freeze: slug",
		},
		{
			name: "a program that the base needs too", settings: runsMain, base: "echo slug >main.sh", work: program,
			status: ledger.NotShown, words: "the base too needs",
		},
		{
			name: "a module for the user", programs: "python3", settings: runsMain, base: ignoresLib, work: module,
			kind: problem.Failed, status: ledger.Failed,
		},
		{
			name: "a module that is declared", programs: "python3", settings: runsMain, base: ignoresLib,
			work: module + "echo Slug==1.0 >requirements.txt", status: ledger.NotShown, words: "declares a dependency",
		},
		{
			name: "a module in a shared virtualenv", programs: "python3", settings: "gates: [{name: lint, run: $HOME/venv/bin/python -B main.py}]",
			base: "python3 -m venv --without-pip $HOME/venv; touch main.py",
			work: "echo 'import slug' >main.py; cd $HOME/venv/lib/*/site-packages; touch slug.py",
			kind: problem.Failed, status: ledger.Failed,
		},
		{
			name: "a package above the checkout", programs: "node", settings: "gates: [{name: lint, run: node main.js}]", base: "touch main.js",
			work: "mkdir -p $HOME/node_modules/slug; touch $HOME/node_modules/slug/index.js; echo 'require(\"slug\")' >main.js",
			kind: problem.Failed, status: ledger.Failed,
		},
	})
}

func TestNoPassRestsOnAFileOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	const rates = "mkdir -p $HOME/.config/shop; touch $HOME/.config/shop/rates\n"
	needs := func(name, work string) cleanCase {
		return cleanCase{
			name: name, settings: runsMain, base: ignoresLib, work: rates + work,
			kind: problem.Failed, status: ledger.Failed, words: " names ",
		}
	}
	playAll(t, []cleanCase{
		needs("by its whole path", `echo "test -f $HOME/.config/shop/rates" >main.sh`),
		needs("by way of HOME", `echo 'cd "$HOME" && cd .config && test -f shop/rates' >main.sh`),
		needs("through a link", "ln -s $HOME/.config/shop/rates rates; echo 'test -f rates' >main.sh"),
		needs("beside the checkout", "touch ../rates; echo 'test -f ../rates' >main.sh"),
		{
			name: "it only writes there", settings: runsMain, base: ignoresLib,
			work: rates + `echo "echo 1 >$HOME/.config/shop/rates" >main.sh`, status: ledger.Passed,
		},
		{name: "it names the system's", settings: runsMain, base: ignoresLib, work: "echo '/bin/sh -c true >/dev/null' >main.sh"},
	})
}

const (
	pythonShop = `mkdir -p src/shop tests; echo 'PRICE = 1' >src/shop/__init__.py; touch tool.py; echo '.venv
built' >.gitignore
echo 'import unittest
import shop
class Shop(unittest.TestCase):
    def test_price(self): self.assertEqual(shop.PRICE, 1)' >tests/test_shop.py
`
	unittest    = " -B -m unittest discover -s tests"
	raisesPrice = "echo 'PRICE = 2' >src/shop/__init__.py"

	nodeShop = `mkdir -p packages/core node_modules/@shop node_modules/other; echo node_modules >.gitignore
echo 'exports.price = 1' >packages/core/index.js; touch node_modules/other/index.js
ln -s ../../packages/core node_modules/@shop/core
echo 'require("other"); process.exit(require("@shop/core").price == 1 ? 0 : 42)' >main.js`
	runsNode = "gates: [{name: lint, run: node main.js}]\n"
)

func testsGate(command string) string {
	return fmt.Sprintf("gates: [{name: tests, run: %q}]\n", command)
}

func TestRoutesLeadIntoTheCheckout(t *testing.T) {
	t.Parallel()
	const virtualenv = "python3 -m venv --without-pip .venv; echo .venv >.worktreeinclude; src=$PWD/src; cd .venv/lib/*/site-packages; echo $src >shop.pth"
	playAll(t, []cleanCase{
		{
			name: "a copied virtualenv", programs: "python3", settings: testsGate(".venv/bin/python" + unittest),
			base: pythonShop + virtualenv, work: raisesPrice, kind: problem.Failed, check: "tests", status: ledger.Failed,
		},
		{
			name: "linked node_modules", programs: "node", settings: runsNode + "worktrees: {setup: ln -s $HOME/repo/node_modules .}",
			base: nodeShop, work: "echo 'exports.price = 2' >packages/core/index.js",
			kind: problem.Failed, check: "lint", status: ledger.Failed, words: "exit 42",
		},
		{
			name: "a worktree inside the main checkout", programs: "node", settings: runsNode + "worktrees: {dir: .trees}",
			base: nodeShop, work: "echo 'exports.price = 2' >packages/core/index.js",
			kind: problem.Failed, check: "lint", status: ledger.Failed, words: "exit 42",
		},
		{
			name: "a shared Cargo target", base: "touch Cargo.toml; mkdir $HOME/.cargo; echo 'build.target-dir = \"all\"' >$HOME/.cargo/config.toml",
			settings: `gates: [{name: lint, run: 'test $CARGO_TARGET_DIR = $PWD/target && mkdir -p target && touch target/built'}]`,
			check:    "lint", status: ledger.Passed,
		},
		{
			name: "a reused dev server", base: "echo 'reuseExistingServer: !process.env.CI' >playwright.config.ts",
			settings: `gates: [{name: lint, run: 'test -n "$CI"'}]`, check: "lint", status: ledger.Passed,
		},
	})
}

var seesItsSource = cleanCase{
	name: "the tests see it", programs: "python3", settings: testsGate("cd src && python3 -B -m unittest discover -s ../tests"),
	base: pythonShop, work: "echo 'TAX = 0' >>src/shop/__init__.py", status: ledger.Passed, words: "fail with src/shop broken",
}

func TestTestsThatMissBrokenSourceGiveNoVerdict(t *testing.T) {
	t.Parallel()
	playAll(t, []cleanCase{
		{
			name: "they import the main checkout's", programs: "python3", settings: testsGate("PYTHONPATH=$HOME/repo/src python3" + unittest),
			base: pythonShop, work: raisesPrice, kind: problem.CannotRun, status: ledger.Errored, words: "tests/test_shop.py imports it",
		},
		{
			name: "they are the main checkout's", programs: "python3",
			settings: "gates: [{name: unit, run: cd $HOME/repo/src && python3 -B -m unittest discover -s ../tests}]",
			base:     pythonShop, work: raisesPrice, kind: problem.CannotRun, status: ledger.Errored, words: "all of this checkout's source",
		},
		{
			name: "they import what the set-up built", programs: "python3",
			settings: testsGate("PYTHONPATH=built python3"+unittest) + "worktrees: {setup: cp -R src built}",
			base:     pythonShop, work: raisesPrice, kind: problem.Failed, status: ledger.Failed, words: "what the set-up once made",
		},
		{
			name: "no test loads the change", programs: "python3", settings: seesItsSource.settings, base: pythonShop,
			work: "echo 'print()' >tool.py", status: ledger.NotShown, words: "no test loads tool.py",
		},
		{
			name: "it is plain that they see it", programs: "python3", settings: testsGate("PYTHONPATH=src python3" + unittest),
			base: pythonShop, work: seesItsSource.work,
		},
		{name: "the gate runs nothing", settings: testsGate("true"), base: pythonShop, work: raisesPrice},
	})
}

func TestSourceIsBrokenOnceForATask(t *testing.T) {
	t.Parallel()
	f := seesItsSource.play(t)
	for _, test := range []struct {
		file  string
		again bool
	}{{"src/shop/more.py", false}, {"src/shop/most.py", false}, {"tox.ini", true}} {
		f.edit(filepath.FromSlash(test.file), "\n")
		check := checkNamed(f.verify("").Checks, "clean")
		if check.Status != ledger.Passed || strings.Contains(check.Summary, "earlier run") == test.again {
			t.Errorf("after a change to %s the check is %s: %s", test.file, check.Status, check.Summary)
		}
	}
}

func TestCommitsThatReachTheBaseEarlyStayTheTasks(t *testing.T) {
	t.Parallel()
	const colleague = "echo other >other.txt; git add other.txt; git commit -qm Other\n"
	for _, test := range []struct{ name, inMain, inWorktree string }{
		{"a fast-forward", "git merge -q flow/T-1", ""},
		{"a merge", colleague + "git merge -q --no-edit flow/T-1", ""},
		{"a merge of the first commit", "git merge -q flow/T-1~", ""},
		{"a squash that is merged back", "git merge -q --squash flow/T-1; git commit -qm Squash", "git merge -q --no-edit main"},
		{"only a colleague's work is merged in", colleague, "git merge -q --no-edit main"},
		{"a rebase, and then a fast-forward", colleague, "git rebase -q main; git -C $HOME/repo merge -q flow/T-1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := developed(t, "")
			f.Commit(f.worktree, "T-1: Do it")
			f.edit("more.txt", "more\n")
			f.Commit(f.worktree, "T-1: Do more")
			f.shell(f.Dir, test.inMain, f.Env)
			f.shell(f.worktree, test.inWorktree, f.Env)
			head := git.Hash(f.Git(f.worktree, "rev-parse", "HEAD"))
			change, err := verify.ChangeOf(t.Context(), f.Project(), f.Load(id), verify.Work{Head: head, Tree: head})
			f.Must(err)
			if got := strings.Join(change.Files.Paths(), " "); got != "done.txt more.txt" {
				t.Errorf("the task answers for %q", got)
			}
		})
	}
}
