package guard

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flow/internal/gate"
	"flow/internal/handler/advance"
	"flow/internal/handler/intake"
	"flow/internal/handler/setup"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

// site is a repository with flow. A and B are in development, A with a scope; S is not frozen yet.
type site struct {
	*testing.T
	root, main, home, a, b string
	world                  project.World
	store                  *task.Store
}

type unwatched struct{}

func (unwatched) Started(ledger.TaskID, gate.Step, string) {}
func (unwatched) Finished(ledger.TaskID, ledger.Check)     {}

const siteHooks = "protected: ['**/*.golden'], ask: ['migrations/**'], secrets: ['vault/**']"

func newSite(t *testing.T) *site {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &site{T: t, root: root, main: root + "/repo", home: root + "/home", a: root + "/repo.flow/A", b: root + "/repo.flow/B"}
	program, err := exec.LookPath("git")
	s.must(err)
	s.world = project.World{
		Dir: s.main, Now: time.Now, Entropy: rand.Reader, Warn: func(string) {}, Observer: unwatched{},
		Env: proc.Env{"HOME=" + s.home, "PATH=" + filepath.Dir(program) + ":/bin", "GIT_CONFIG_NOSYSTEM=1"},
	}
	s.write(s.home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	s.write(s.home+"/.claude/settings.json", "{}")
	s.write(s.home+"/.ssh/deploy", "-----BEGIN "+"PRIVATE KEY-----\n")
	for _, name := range []string{"src/cart.go", "src/out/cart.golden", "src/legacy/old.go", "docs/guide.md", "migrations/1.sql", ".env.example"} {
		s.write(s.main+"/"+name, "text\n")
	}
	s.write(s.main+"/ca.pem", "-----BEGIN CERTIFICATE-----\n")
	s.write(s.main+"/.gitignore", "build/\n.env\n")
	s.git(root, "init", "-qb", "main", "repo")
	s.git(root, "init", "-qb", "main", "other")
	s.git(s.main, "commit", "-qm", "Begin", "--allow-empty")
	_, err = setup.Init(t.Context(), s.world, "main")
	s.must(err)
	s.configure(siteHooks)
	s.git(s.main, "add", ".")
	s.git(s.main, "commit", "-qm", "Start")
	s.addTask("A", `"scope":["src/**","migrations/**"],"out_of_scope":["src/legacy/**"]`, "developing")
	s.addTask("B", `"scope":[]`, "developing")
	s.addTask("S", `"scope":[]`, "specified")
	s.write(s.a+"/.env", "KEY=value\n")
	s.write(s.a+"/stray.txt", "")
	for name, to := range map[string]string{"ledger": s.main + "/.flow/tasks", "dangling": s.main + "/.flow/new.json", "innocent": "../.env"} {
		s.must(os.Symlink(to, s.a+"/src/"+name))
	}
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(path, content string) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o777))
	s.must(os.WriteFile(path, []byte(content), 0o666))
}

func (s *site) git(dir string, args ...string) {
	command := exec.Command("git", args...)
	command.Dir, command.Env = dir, s.world.Env
	if output, err := command.CombinedOutput(); err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

func (s *site) configure(hooks string) {
	s.write(s.main+"/.flow/config.yaml", "version: 1\nbase: main\ngates: [{name: lint, run: 'true'}]\nhooks: {"+hooks+"}\n")
	opened, err := project.Open(s.Context(), s.world)
	s.must(err)
	s.store = task.NewStore(opened)
}

func (s *site) taskFile(id ledger.TaskID, name string) string {
	return filepath.Join(s.main, ".flow", "tasks", string(id), name)
}

func (s *site) addTask(id ledger.TaskID, scope, state string) {
	_, err := intake.Ingest(s.Context(), s.store, intake.Ticket{ID: string(id), Title: "A task"})
	s.must(err)
	_, err = intake.Triage(s.Context(), s.store, id, "feature", "small", intake.OrderChange{})
	s.must(err)
	s.write(s.taskFile(id, ledger.SpecFile), "### R1: It exists\n#### Scenario: always\nIt is there.\n")
	s.write(s.taskFile(id, ledger.ContractFile), fmt.Sprintf(
		`{"version":1,"task":%q,"requirements":[{"id":"R1","statement":"It exists","command":"test -f src/new"}],%s}`, id, scope))
	_, err = advance.Advance(s.Context(), s.store, id, state)
	s.must(err)
}

// attempt is a tool call of Claude's: a command, or else a file to write.
type attempt struct {
	dir, command, file, mode, session string
	task                              string // in FLOW_TASK
}

// ruling returns the name of the guard that objects to a call, or "", and the note for the user.
func (s *site) ruling(call attempt) (guard, note string) {
	s.Helper()
	tool := "Write"
	if call.command != "" {
		tool = "Bash"
	}
	input, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": call.session, "cwd": call.dir, "permission_mode": call.mode,
		"tool_name": tool, "tool_input": map[string]string{"command": call.command, "file_path": call.file},
	})
	s.must(err)
	hook := Hook{Host: "claude", World: s.world}
	hook.World.Env = s.world.Env.With(map[string]string{"FLOW_TASK": call.task})
	var said struct {
		ForUser  string `json:"systemMessage"`
		Specific *struct {
			Decision string `json:"permissionDecision"`
			Reason   string `json:"permissionDecisionReason"`
		} `json:"hookSpecificOutput"`
	}
	if output := hook.Answer(s.Context(), bytes.NewReader(input)); output != nil {
		s.must(json.Unmarshal(output, &said))
	}
	if said.Specific == nil || said.Specific.Decision == "" {
		return "", said.ForUser
	}
	guard, _, _ = strings.Cut(strings.TrimPrefix(said.Specific.Reason, "flow ("), ")")
	if (guard == "ask") != (said.Specific.Decision == "ask") {
		s.Errorf("%s answers %s", guard, said.Specific.Decision)
	}
	return guard, said.ForUser
}

// expect also demands that every guard was up.
func (s *site) expect(want string, call attempt) {
	s.Helper()
	call.session = ProbeSession
	if got, note := s.ruling(call); got != want || note != "" {
		s.Errorf("%s%s: got %q, want %q %s", call.command, call.file, got, want, note)
	}
}
