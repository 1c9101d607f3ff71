package guard

import (
	"os"
	"strings"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/host"
	"flow/ledger"
)

func TestAnEditIsJudgedByWhoseWorkItIs(t *testing.T) {
	s := newSite(t)
	s.expect("", attempt{dir: s.main, file: "docs/guide.md"})
	s.expect("", attempt{dir: s.main, file: "docs/guide.md", mode: "plan"})
	s.expect("protected", attempt{dir: s.main, file: "src/out/cart.golden"})
	s.expect("ask", attempt{dir: s.main, file: "migrations/2.sql"})
	s.expect("scope", attempt{dir: s.main, file: s.a + "/docs/guide.md"})
	s.expect("", attempt{dir: s.main, file: s.b + "/docs/guide.md"})
	s.expect("base-branch", attempt{dir: s.main, file: "src/cart.go", task: "A"})
	s.expect("unfrozen", attempt{dir: s.main, file: "src/cart.go", task: "S"})
	s.expect("", attempt{dir: s.main, file: ".flow-task/spec.md", task: "S"})
	s.expect("plan-mode", attempt{dir: s.a, file: "src/cart.go", mode: "plan"})
	s.expect("", attempt{dir: s.a, file: s.taskFile("S", ledger.SpecFile), mode: "plan"})
	s.expect("", attempt{dir: s.a, file: s.home + "/.claude/plans/plan.md", mode: "plan"})
	s.expect("ledger", attempt{dir: s.home, file: s.taskFile("A", "task.json")})
	s.expect("ledger", attempt{dir: s.a, file: "src/ledger/../index.json"})

	s.configure("require_task: true")
	s.expect("unfrozen", attempt{dir: s.main, file: "docs/guide.md"})
	s.expect("", attempt{dir: s.main, file: s.taskFile("S", ledger.ContractFile)})
	s.expect("", attempt{dir: s.main, file: s.home + "/notes.md"})
}

func TestAWorktreeThatIsNoPlaceToWork(t *testing.T) {
	s := newSite(t)
	s.git(s.main, "switch", "-qc", "aside")
	s.git(s.b, "switch", "-q", "main")
	s.expect("base-branch", attempt{dir: s.b, file: "src/cart.go"})
	s.git(s.b, "switch", "-qc", "experiment")
	s.expect("", attempt{dir: s.b, file: "src/cart.go"})

	scratch := s.root + "/repo.flow/_scratch/B"
	s.expect("unfrozen", attempt{dir: scratch, file: "src/cart.go"})
	s.expect("", attempt{dir: scratch, file: ".flow-task/spec.md"})

	s.write(s.taskFile("A", ledger.SpecFile), "### R1: Less\n#### Scenario: never\nNothing.\n")
	s.expect("unfrozen", attempt{dir: s.a, file: "src/cart.go"})
	if _, err := advance.Advance(s.Context(), s.store, "A", ""); err == nil {
		t.Fatal("a task that drifted went on")
	}
	s.expect("unfrozen", attempt{dir: s.a, file: "src/cart.go"})
	s.expect("", attempt{dir: s.a, file: s.taskFile("A", ledger.SpecFile)})
}

func TestHooksAreGuardedWhereGitLooksForThem(t *testing.T) {
	s := newSite(t)
	s.expect("", attempt{dir: s.b, file: "githooks/pre-commit"})
	s.git(s.main, "config", "core.hooksPath", "githooks")
	s.expect("settings", attempt{dir: s.b, file: "githooks/pre-commit"})
}

func TestEachGuardCanBeTurnedOff(t *testing.T) {
	s := newSite(t)
	for _, pair := range lookalikes {
		s.configure(siteHooks + ", disable: [" + pair.guard + "]")
		if got, _ := s.ruling(attempt{dir: s.a, command: pair.stopped, session: ProbeSession}); got == pair.guard {
			t.Errorf("%s is off, and still stops %s", got, pair.stopped)
		}
	}
}

func TestDenialsAreLoggedButForAProbe(t *testing.T) {
	s := newSite(t)
	s.ruling(attempt{dir: s.a, command: "git push -f", session: ProbeSession})
	s.ruling(attempt{dir: s.a, file: "migrations/2.sql"})
	s.ruling(attempt{dir: s.a, command: "cat .env"})
	task, err := s.store.Project.Load("A")
	s.must(err)
	if denials := ledger.All[ledger.Denied](task); len(denials) != 1 || denials[0].Summary != "secrets: cat .env" {
		t.Errorf("logged %+v", denials)
	}

	s.must(os.Mkdir(s.main+"/.flow/denials.jsonl", 0o777))
	if got, note := s.ruling(attempt{dir: s.main, command: "git push"}); got != "push-base" || !strings.Contains(note, "could not log") {
		t.Errorf("without a log: got %q, %q", got, note)
	}
}

func TestADamagedLogTakesDownOnlyTheGuardsThatNeedIt(t *testing.T) {
	s := newSite(t)
	log, err := os.ReadFile(s.taskFile("A", "events.jsonl"))
	s.must(err)
	s.write(s.taskFile("A", "events.jsonl"), string(log)+"damage\n")
	for call, want := range map[attempt]string{
		{dir: s.a, command: "git push origin main"}:   "push-base",
		{dir: s.a, file: "src/out/cart.golden"}:       "protected",
		{dir: s.a, file: "docs/guide.md"}:             "",
		{dir: s.main, file: s.a + "/docs/guide.md"}:   "",
		{dir: s.main, file: "src/cart.go", task: "A"}: "",
	} {
		if got, note := s.ruling(call); got != want || !strings.Contains(note, "are down") {
			t.Errorf("%+v: got %q, %q", call, got, note)
		}
	}
}

func TestALineThatDoesNotParseIsJudgedAsFarAsItGoes(t *testing.T) {
	s := newSite(t)
	for command, want := range map[string]string{
		`git push origin main && echo "open`: "push-base",
		"cat .env\nif then (":                "secrets",
		`echo "git push origin main`:         "",
		`X='eval $X'; eval $X`:               "",
	} {
		if got, note := s.ruling(attempt{dir: s.a, command: command}); got != want || !strings.Contains(note, "as far as") {
			t.Errorf("%s: got %q, %q", command, got, note)
		}
	}
}

func TestJudgingAnAllowedCallStartsNoGit(t *testing.T) {
	s := newSite(t)
	trace := s.root + "/trace"
	s.world.Env = s.world.Env.With(map[string]string{"GIT_TRACE": trace})
	started := func(call attempt) int {
		s.write(trace, "")
		s.expect("", call)
		lines, err := os.ReadFile(trace)
		s.must(err)
		return strings.Count(string(lines), "built-in: git")
	}
	toOpen := started(attempt{dir: s.a, command: "true"})
	for _, call := range []attempt{{dir: s.a, file: "src/cart.go"}, {dir: s.a, command: "go test | tee src/log && git commit -am x && cat docs/guide.md"}} {
		if got := started(call); got != toOpen {
			t.Errorf("%+v started git %d times, where %d open the repository", call, got, toOpen)
		}
	}
	if started(attempt{dir: s.a, command: "git stash drop"}) == toOpen {
		t.Error("the trace misses the git that lists the stash")
	}
}

func TestRunsMatchesACommandsFirstWords(t *testing.T) {
	for command, want := range map[string]bool{
		"make && git -C sub push origin x": true, "env A=1 /usr/bin/git push": true,
		"echo git push": false, "git stash push": false, "git": false,
	} {
		s := &scene{Event: host.Event{Dir: t.TempDir(), Command: command}}
		if got := len(s.runsOf("git push").Runs) > 0; got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
