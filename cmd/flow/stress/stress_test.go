//go:build unix

// Package stress tests that real flow processes lose nothing when they are killed or race each other.
package stress

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"flow/cmd/flow/internal/clitest"
	"flow/ledger"
)

var (
	stressKills  = flag.Int("kills", 30, "how many processes to kill")
	stressRounds = flag.Int("rounds", 1, "how often each concurrent writer writes")
	stressSeed   = flag.Uint64("stress-seed", 1, "the seed of the commands and the delays")
)

// stressed is a repository that real processes work on. They have
// the seeded delays if this test is built with the stress tag.
type stressed struct {
	t          *testing.T
	dir, tools string
	processes  atomic.Uint64

	mutex        sync.Mutex
	acknowledged map[string][]string // by task: words that its log must hold, once each
}

func newStressed(t *testing.T) *stressed {
	s := &stressed{t: t, dir: filepath.Join(t.TempDir(), "shop"), tools: clitest.NewPath(t), acknowledged: map[string][]string{}}
	s.write("../.gitconfig", clitest.GitConfig)
	s.write(".flow/config.yaml", "version: 1\nconcurrency: 1\nproof: \"off\"\ngates: [{name: whole, run: test -e README}]\n")
	s.write("README", "A shop.\n")
	s.must("sh", "-c", "git init -q && git add -A && git commit -qm Start")
	return s
}

func (s *stressed) write(name, content string) {
	path := filepath.Join(s.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *stressed) command(args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(s.tools, args[0]), args[1:]...)
	command.Dir, command.SysProcAttr = s.dir, &syscall.SysProcAttr{Setpgid: true}
	command.Env = []string{
		"PATH=" + s.tools, "HOME=" + filepath.Dir(s.dir), "GIT_CONFIG_NOSYSTEM=1", "FLOW_ACTOR=human:owner",
		fmt.Sprint("FLOW_STRESS_SEED=", *stressSeed<<32+s.processes.Add(1)),
	}
	return command
}

func (s *stressed) must(args ...string) string {
	s.t.Helper()
	output, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (s *stressed) contracted(id string) {
	s.must("flow", "ingest", id, "--title", "Keep the README")
	s.must("flow", "triage", id, "--type", "chore", "--complexity", "small")
	s.write(".flow/tasks/"+id+"/spec/spec.md", "### R1: Keep it\n#### Scenario: always\nIt is there.\n")
	s.write(".flow/tasks/"+id+"/contract.json",
		`{"version":1,"task":"`+id+`","spec_sha":"","requirements":[{"id":"R1","statement":"Keep it","command":"test -s README","kind":"keep"}]}`)
	s.must("flow", "advance", id, "--to", "contracted")
}

// stressWrite is a command, with the words by which its event can be found.
type stressWrite struct {
	task, words string
	args        []string
}

func noteOn(task, words string) stressWrite {
	return stressWrite{task, `"text":"` + words + `"`, []string{"flow", "note", task, words}}
}

func ingestOf(task string) stressWrite {
	return stressWrite{task, `"event":"ingested"`, []string{"flow", "ingest", task, "--title", "A task"}}
}

func (s *stressed) acknowledge(write stressWrite) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.acknowledged[write.task] = append(s.acknowledged[write.task], write.words)
}

// checkLedger wants every log to replay and to hold what was acknowledged, and one more write to bring all else up to date.
func (s *stressed) checkLedger() {
	s.ageRefLocks()
	book, err := ledger.Open(s.t.Context(), s.dir, ledger.Options{})
	if err != nil {
		s.t.Fatal(err)
	}
	ids, err := book.IDs()
	if err != nil {
		s.t.Fatal(err)
	}
	for _, id := range ids {
		s.must("flow", "note", string(id), "the last word")
		record, err := book.Load(id)
		if err != nil {
			s.t.Fatal(err)
		}
		log, _ := os.ReadFile(record.Path("events.jsonl")) // it has just been replayed
		for _, words := range s.acknowledged[string(id)] {
			if count := strings.Count(string(log), words); count != 1 {
				s.t.Errorf("%s was acknowledged, and the log of %s has it %d times", words, id, count)
			}
		}
		delete(s.acknowledged, string(id))
		var stored ledger.Task
		if content, err := os.ReadFile(record.Path("task.json")); err != nil || json.Unmarshal(content, &stored) != nil || stored.LastEvent != record.LastEvent {
			s.t.Errorf("task.json of %s has not caught up", id)
		}
		if s.must("git", "cat-file", "blob", "refs/flow/tasks/"+string(id)+":events.jsonl") != string(log) {
			s.t.Errorf("the trace of %s has not caught up", id)
		}
	}
	if len(s.acknowledged) > 0 {
		s.t.Errorf("whole tasks are lost: %v", s.acknowledged)
	}
	s.must("git", "fsck", "--no-dangling")
}

// ageRefLocks stands in for the time that has to pass before flow takes a lock of git's for abandoned.
func (s *stressed) ageRefLocks() {
	locks, _ := filepath.Glob(filepath.Join(s.dir, ".git/refs/flow/tasks/*.lock"))
	s.t.Logf("%d ref locks were left behind", len(locks))
	for _, lock := range locks {
		if err := os.Chtimes(lock, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			s.t.Fatal(err)
		}
	}
}

// runAndKill sends SIGKILL to a command and its git after a delay, unless it has ended by then.
func (s *stressed) runAndKill(args []string, delay time.Duration) (killed bool) {
	var output strings.Builder
	command := s.command(args...)
	command.Stderr = &output
	if err := command.Start(); err != nil {
		s.t.Fatal(err)
	}
	timer := time.AfterFunc(delay, func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) })
	err := command.Wait()
	timer.Stop()
	killed = command.ProcessState.Sys().(syscall.WaitStatus).Signaled()
	if err != nil && !killed {
		s.t.Fatalf("%v, after earlier kills: %v\n%s", args, err, &output)
	}
	return killed
}

func TestKillsLoseNothing(t *testing.T) {
	t.Parallel()
	s, random := newStressed(t), rand.New(rand.NewPCG(*stressSeed, 0))
	s.contracted("T-1")
	s.must("flow", "advance", "T-1")
	s.write("../shop.flow/T-1/work.txt", "work\n")

	// Each verb's window follows its running time, so that kills fall all over it on any machine.
	windows := map[string]time.Duration{"note": 100 * time.Millisecond, "ingest": 100 * time.Millisecond, "verify": 400 * time.Millisecond}
	kills, runs, passes := 0, 0, 0
	for ; kills < *stressKills; runs++ {
		write := noteOn("T-1", fmt.Sprint("note ", runs))
		switch random.IntN(4) {
		case 0:
			write = ingestOf(fmt.Sprint("N-", runs))
		case 1:
			write = stressWrite{args: []string{"flow", "verify", "T-1", "--fresh"}}
		}
		verb := write.args[1]
		if s.runAndKill(write.args, time.Duration(random.Int64N(int64(windows[verb])))) {
			kills++
			windows[verb] += windows[verb] / 5
			continue
		}
		windows[verb] -= windows[verb] * 3 / 10
		if verb == "verify" {
			passes++
		} else {
			s.acknowledge(write)
		}
	}
	t.Logf("%d of %d processes were killed", kills, runs)
	s.must("flow", "verify", "T-1", "--fresh")
	if recorded := strings.Count(s.must("cat", ".flow/tasks/T-1/events.jsonl"), `"event":"verify_passed"`); recorded <= passes {
		t.Errorf("%d passes were acknowledged, and %d are recorded", passes+1, recorded)
	}
	s.checkLedger()
}

func TestAnAbandonedRefLockDoesNotStopTheTrace(t *testing.T) {
	t.Parallel()
	s := newStressed(t)
	s.must(ingestOf("T-1").args...)
	s.write(".git/refs/flow/tasks/T-1.lock", "")
	if err := os.Chtimes(filepath.Join(s.dir, ".git/refs/flow/tasks/T-1.lock"), time.Time{}, time.Now().Add(time.Hour)); err != nil { // fresh, however slow the machine
		t.Fatal(err)
	}
	if output := s.must("flow", "note", "T-1", "while git may be at work"); !strings.Contains(output, "T-1.lock") {
		t.Errorf("a fresh lock was not respected: %s", output)
	}
	s.checkLedger()
}

const writers = 32

// together starts a command for each writer at once, and counts those that succeed. The others must exit with refusal.
func (s *stressed) together(refusal int, writeOf func(writer int) stressWrite) int {
	var group sync.WaitGroup
	var successes atomic.Int64
	for writer := range writers {
		group.Go(func() {
			write := writeOf(writer)
			command := s.command(write.args...)
			if output, err := command.CombinedOutput(); err == nil {
				successes.Add(1)
				s.acknowledge(write)
			} else if command.ProcessState.ExitCode() != refusal {
				s.t.Errorf("%v: %v\n%s", write.args, err, output)
			}
		})
	}
	group.Wait()
	return int(successes.Load())
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	t.Parallel()
	s, rivals := newStressed(t), []string{"T-1", "T-2", "T-3"}
	for _, id := range rivals {
		s.contracted(id)
	}
	for round := range *stressRounds {
		if got := s.together(0, func(writer int) stressWrite { return noteOn(rivals[writer%2], fmt.Sprint("note ", round, writer)) }); got != writers {
			t.Errorf("%d of %d notes were taken", got, writers)
		}
		if got := s.together(2, func(writer int) stressWrite { return ingestOf(fmt.Sprintf("N-%d-%d", round, writer%4)) }); got != 4 {
			t.Errorf("4 ids went to %d tasks", got)
		}
	}

	s.together(3, func(writer int) stressWrite {
		id := rivals[writer%len(rivals)]
		return stressWrite{id, `"event":"development_started"`, []string{"flow", "advance", id, "--to", "developing"}}
	})
	started := slices.DeleteFunc(rivals, func(id string) bool {
		return !strings.Contains(s.must("cat", ".flow/tasks/"+id+"/events.jsonl"), `"event":"development_started"`)
	})
	if len(started) != 1 {
		t.Errorf("the one slot went to %v", started)
	}
	s.checkLedger()
}
