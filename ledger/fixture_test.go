package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flow/internal/git"
	"flow/internal/seam"
	sm "flow/statemachine"
)

const (
	owner sm.Actor = "human:owner"
	agent sm.Actor = "claude:dev"
	task  TaskID   = "UP-1"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(holderVariable); dir != "" {
		holdTheWriteLock(dir)
		return
	}
	// Neither the user's git config nor a surrounding git hook may reach the tests.
	home, err := os.MkdirTemp("", "ledger-home")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	private := map[string]string{"HOME": home, "GIT_CONFIG_NOSYSTEM": "1"}
	for _, name := range []string{"PATH", "TMPDIR", "TMP", "SYSTEMROOT", "GOCOVERDIR"} {
		private[name] = os.Getenv(name)
	}
	os.Clearenv()
	for name, value := range private {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// fixture is a ledger in a repository of its own, with one ingested task.
type fixture struct {
	*Ledger
	t        *testing.T
	root     string
	warnings []string
}

func setUp(t *testing.T, initFlags ...string) *fixture {
	t.Helper()
	f := setUpEmpty(t, initFlags...)
	f.create(task)
	return f
}

func setUpEmpty(t *testing.T, initFlags ...string) *fixture {
	t.Helper()
	f := &fixture{t: t, root: filepath.Join(t.TempDir(), "café shop")}
	f.must(os.Mkdir(f.root, 0o777))
	f.git(append([]string{"init", "-q", "--template="}, initFlags...)...)
	f.reopen()
	return f
}

// inMemory is a ledger for records that are extended and never stored.
func inMemory(t testing.TB) *Ledger {
	return In(&git.Repo{CommonDir: t.TempDir()}, Options{Disk: seam.Disk(withoutSync)})
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) reopen() {
	f.t.Helper()
	var err error
	f.Ledger, err = Open(f.t.Context(), f.root, Options{Warn: func(message string) { f.warnings = append(f.warnings, message) }})
	f.must(err)
	f.warnings = nil
}

func (f *fixture) git(args ...string) string {
	f.t.Helper()
	output, err := exec.Command("git", append([]string{"-C", f.root, "-c", "user.name=owner", "-c", "user.email=owner@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		f.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (f *fixture) create(id TaskID) {
	f.t.Helper()
	_, err := f.Create(f.t.Context(), id, entry(sm.TaskIngested), []byte("the ticket\n"))
	f.must(err)
}

func (f *fixture) add(entries ...Entry) *Record {
	f.t.Helper()
	record, err := f.Append(f.t.Context(), task, entries...)
	f.must(err)
	return record
}

func (f *fixture) load() *Record {
	f.t.Helper()
	record, err := f.Load(task)
	f.must(err)
	return record
}

// read and write take a path from the task's folder.
func (f *fixture) read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(f.path(task, name))
	f.must(err)
	return string(content)
}

func (f *fixture) write(name, content string) {
	f.t.Helper()
	f.must(os.WriteFile(f.path(task, name), []byte(content), 0o666))
}

// snapshot describes every file of the repository, so that even a rewrite with the same bytes shows.
func (f *fixture) snapshot() string {
	f.t.Helper()
	var all strings.Builder
	f.must(filepath.Walk(f.root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			fmt.Fprintln(&all, path)
			return err
		}
		content, err := os.ReadFile(path)
		fmt.Fprintln(&all, path, info.ModTime(), DigestOf(content))
		return err
	}))
	return all.String()
}

// mismatch compares all that is derived from a task's log with a replay of it.
func (f *fixture) mismatch(id TaskID) error {
	record, err := f.Load(id)
	if err != nil {
		return err
	}
	var stored Task
	content, _ := os.ReadFile(record.Path(taskFile))
	if err := json.Unmarshal(content, &stored); err != nil {
		return fmt.Errorf("task.json: %w", err)
	}
	var indexed Task
	lines := f.readIndex()
	if at, found := find(lines, id); found {
		f.must(json.Unmarshal(lines[at], &indexed))
	}
	for name, derived := range map[string]Task{"task.json": stored, "index.json": indexed} {
		if got, want := asJSON(derived), asJSON(record.Task); got != want {
			return fmt.Errorf("%s has\n%s\nand the log gives\n%s", name, got, want)
		}
	}
	if page, _ := os.ReadFile(record.Path(ProgressFile)); string(page) != string(progress(record)) {
		return fmt.Errorf("progress.md lags:\n%s", page)
	}
	return nil
}

func asJSON(task Task) string {
	content, err := json.Marshal(task)
	if err != nil {
		panic(err)
	}
	return string(content)
}

func note(text string) Entry {
	return Entry{Actor: agent, Summary: text, Detail: Noted{Text: text}}
}

// The one tree and contract that all of entry's events speak of.
var (
	contractSum = DigestOf([]byte("contract"))
	object      = strings.Repeat("a", 40)
	bound       = Binding{Tree: object, Contract: contractSum, Config: contractSum}
)

// Bindings that differ from that one in one part.
var (
	otherTree     = Binding{Tree: strings.Repeat("b", 40), Contract: contractSum, Config: contractSum}
	otherContract = Binding{Tree: object, Contract: DigestOf(nil), Config: contractSum}
	otherConfig   = Binding{Tree: object, Contract: contractSum, Config: DigestOf(nil)}
)

// runThat returns a run whose gate passed, and whose requirement ended as given.
func runThat(status CheckStatus) GateRun {
	return GateRun{Binding: bound, Base: object, Commit: object, Checks: []Check{
		{Name: "tests", Kind: GateCheck, Status: Passed, ExitCode: new(0)},
		{
			Name: "R1", Kind: RequirementCheck, Status: status, Log: "artifacts/R1.log", LogSHA256: contractSum,
			Environment: &Environment{}, Findings: []Finding{{Rule: "scope", Severity: "warning"}},
		},
	}}
}

func freezeOf(requirements ...Requirement) ContractFrozen {
	return ContractFrozen{Freeze: Freeze{
		Spec: contractSum, Contract: contractSum, Gates: []string{"tests"}, Requirements: requirements,
	}}
}

// soundDetails has one for each event whose zero value will not do.
func soundDetails() []Detail {
	developer := AgentRun{Step: Develop}
	return []Detail{
		Ingested{Title: "Export \"all\"\nas <CSV> \x1b[31m"},
		TicketChanged{Title: "Export", Origin: Origin{Source: "jira:UP-1", Labels: []string{"bug"}, Text: contractSum}},
		Asked{Text: "Commas?"}, Answered{Text: "Tabs."}, Vouched{}, SpecReturned{Reason: "Cover tabs."},
		ReviewDeferred{Binding: bound, Agent: AgentRun{Step: ReviewWork}},
		Triaged{Type: "feature", Complexity: "small"},
		Ordered{Order: &Order{Priority: new(Priority(0)), After: []TaskID{"UP-0"}}},
		SpecRejected{Reason: "no requirement", MaxAttempts: 2},
		ContractRejected{Reason: "no requirement", MaxAttempts: 2},
		freezeOf(Requirement{ID: "R1", Kind: "new"}),
		Approved{Approvals: []Approval{{Requirement: "R1", SHA256: contractSum}}},
		WorkspaceAssigned{Workspace: Workspace{Worktree: "/shop.flow/UP-1", Branch: "flow/UP-1"}},
		VerifyPassed{runThat(Passed)}, CloseVerified{runThat(Passed)}, LandVerified{runThat(Passed)},
		VerifyFailed{runThat(Failed), 2}, CloseFailed{runThat(Failed), 2}, LandFailed{runThat(Failed), 2},
		VerifyErrored{runThat(Errored)}, VerifyVoided{runThat(Voided)}, VerifyWaiting{runThat(Waiting)},
		VerifyFlaky{runThat(Flaky)},
		CheckpointConfirmed{runThat(Passed), Checkpoints{Done: 1, Total: 2}},
		AgentStarted{Agent: developer}, AgentErrored{Agent: developer},
		AgentFinished{Agent: AgentRun{Step: Develop, DurationMS: 1, CostUSD: 0.25}},
		Denied{Guard: "deploy"}, ObligationOpened{Obligation: "deploy"},
		ObligationMet{ObligationRun{Obligation: "deploy"}}, ObligationUnmet{ObligationRun{Obligation: "deploy"}},
		ReviewPassed{ReviewVerdict{Binding: bound}}, ReviewKept{bound},
		ReviewFailed{ReviewVerdict{Binding: bound, Reason: "too clever"}, "", 2},
		FindingWaived{Finding: Finding{Rule: "todo", Severity: "error", Fingerprint: "0123456789ab"}},
		RequirementAttested{Requirement: "R1", Binding: bound}, SideEffectStarted{Requirement: "R1", Binding: bound},
		WorkCommitted{Binding: bound, Commit: object}, WorkLanded{Binding: bound, Commit: object},
		Closed{Binding: bound, Commit: object, Resolution: Merged},
		TaskAbandoned{Commit: object, SavedRef: "refs/flow/saved/UP-1"},
		Blocked{Evidence: []Evidence{{Path: "artifacts/report.md", SHA256: contractSum}}},
	}
}

// entry returns a sound event of that name. An unknown name gets no Detail.
func entry(name sm.Event) Entry {
	for _, detail := range slices.Concat(soundDetails(), allDetails()) {
		if detail.Event() == name {
			return entryOf(detail)
		}
	}
	return Entry{Actor: owner}
}

// entryOf has the owner decide an event or, if no person may, the one of flow's own actors that can.
func entryOf(detail Detail) Entry {
	e := Entry{Actor: owner, Summary: string(detail.Event()), Detail: detail}
	for _, actor := range []sm.Actor{sm.Verifier, sm.Bookkeeper} {
		refusal, _ := errors.AsType[*sm.Refusal](sm.Status{}.May(sm.Move{Event: detail.Event(), Actor: actor}))
		if refusal != nil && refusal.Reason == sm.WrongState {
			e.Actor, e.By = actor, agent
		}
	}
	return e
}

const toDeveloping = "triaged specified contract_frozen workspace_assigned development_started "

func entries(names string) []Entry {
	var all []Entry
	for name := range strings.FieldsSeq(names) {
		all = append(all, entry(sm.Event(name)))
	}
	return all
}
