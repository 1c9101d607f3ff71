package simulation

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flow/internal/ports"
	"flow/ledger"
)

var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// site is where runs take place, one after another and all at the same path.
type site struct {
	template, scene, repo string
	env                   []string
	ports                 []string
	tally                 map[string]int // how often each thing of interest has happened
}

func newSite(t *testing.T) *site {
	root := fastFolder(t)
	s := &site{template: filepath.Join(root, "template"), scene: filepath.Join(root, "scene"), tally: map[string]int{}}
	s.repo = filepath.Join(s.scene, "shop")
	tools := filepath.Join(root, "bin")
	must(t, os.Mkdir(tools, 0o777))
	for _, program := range []string{"git", "sh"} {
		path, err := exec.LookPath(program)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(tools, program)))
	}
	s.env = []string{"HOME=" + root, "PATH=" + tools, "GIT_CONFIG_NOSYSTEM=1"}
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		s.env = append(s.env, role+"_NAME=Owner", role+"_EMAIL=owner@example.com", role+"_DATE="+epoch.Format(time.RFC3339))
	}
	for i, id := range taskIDs {
		s.ports = append(s.ports, s.clashingPort(id, taskIDs[(i+1)%len(taskIDs)]))
	}

	must(t, os.MkdirAll(s.repo, 0o777))
	must(t, os.WriteFile(filepath.Join(s.repo, "README"), []byte("A shop.\n"), 0o666))
	s.git(t, "init", "--quiet", "--template=", "--initial-branch=main")
	s.git(t, "config", "maintenance.auto", "false")
	s.git(t, "add", ".")
	s.git(t, "commit", "--quiet", "--message=Start")
	info := filepath.Join(s.repo, ".git", "info")
	must(t, os.MkdirAll(info, 0o777))
	must(t, os.WriteFile(filepath.Join(info, "exclude"), []byte(ignoredFolder+"\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(info, "attributes"), []byte("*.txt filter=text\n"), 0o666))
	must(t, os.Rename(s.repo, s.template))
	return s
}

// fastFolder is in memory where the machine offers that.
func fastFolder(t *testing.T) string {
	dir, err := os.MkdirTemp("/dev/shm", "flow-simulation-") //nolint:usetesting // t.TempDir cannot be told where
	if err != nil {
		dir = t.TempDir()
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	must(t, err)
	return dir
}

// clashingPort finds a name for which two tasks prefer the same port. Chance would all but never try that.
func (s *site) clashingPort(a, b ledger.TaskID) string {
	first, second := ports.Identity{Repository: s.repo, Task: string(a)}, ports.Identity{Repository: s.repo, Task: string(b)}
	for n := 0; ; n++ {
		if name := fmt.Sprint("web", n); first.PreferredPort(name) == second.PreferredPort(name) {
			return name
		}
	}
}

const configText = `version: 1
base: main
concurrency: %d
max_attempts: %d
proof: "off"
gates:
  - {name: whole, run: "test ! -e %s"}
worktrees:
  ports: [%s]
`

// ignoredFolder is one that git ignores in every checkout.
const ignoredFolder = "local"

func (s *site) reset(t *testing.T, p plan) {
	must(t, os.RemoveAll(s.scene))
	s.clone(t, s.repo, p)
}

func (s *site) clone(t *testing.T, dir string, p plan) {
	must(t, os.CopyFS(dir, os.DirFS(s.template)))
	must(t, os.Mkdir(filepath.Join(dir, ledger.DirName), 0o777))
	config := fmt.Appendf(nil, configText, p.concurrency, p.maxAttempts, brokenFile, strings.Join(s.ports, ", "))
	must(t, os.WriteFile(filepath.Join(dir, ledger.DirName, "config.yaml"), config, 0o666))
}

func (s *site) git(t *testing.T, args ...string) string {
	t.Helper()
	git := exec.Command("git", args...)
	git.Dir, git.Env = s.repo, s.env
	output, err := git.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
