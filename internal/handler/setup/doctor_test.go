package setup_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flow/internal/handler/setup"
	"flow/internal/project"
	"flow/internal/projecttest"
	"flow/internal/terms"
	"flow/ledger"
	sm "flow/statemachine"
)

func examine(t *testing.T, r *projecttest.Repo, repair bool) *setup.Checkup {
	t.Helper()
	checkup, err := setup.Doctor(t.Context(), r.World(projecttest.Person), repair, "probe")
	r.Must(err)
	return checkup
}

// expect checks that a check-up has a result, and that it fails only if that result is a fault.
func expect(t *testing.T, checkup *setup.Checkup, area string, health setup.Health, words string) {
	t.Helper()
	found := slices.ContainsFunc(checkup.Checks, func(said setup.Diagnosis) bool {
		return said.Area == area && said.Health == health && strings.Contains(said.Message, words)
	})
	if !found || (checkup.Verdict() != nil) != (health == setup.Faulty) {
		t.Errorf("want %s under %s with %q, and got the verdict %v from %+v", health, area, words, checkup.Verdict(), checkup.Checks)
	}
}

func TestDoctorOnTheConfig(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	gate := func(command string) string { return "gates: [{name: unit, run: '" + command + "'}]" }
	for _, test := range []struct {
		settings, area string
		health         setup.Health
		words          string
	}{
		{"", "gates", setup.Notable, "none is configured"},
		{gate("cd src && grep -q x y && ./own.sh"), "gates", setup.Healthy, "no program is missing"},
		{gate("absent --all"), "gates", setup.Faulty, "needs absent"},
		{gate(filepath.Join(r.Dir, "absent")), "gates", setup.Faulty, "absent"},
		{gate("absent || true"), "gates", setup.Notable, "names absent"},
		{gate("absent") + "\nenv: {PATH: tools}", "gates", setup.Notable, "names absent"},
		{gate("if then ("), "gates", setup.Notable, "no valid shell command"},
		{"agents: {developer: {command: sh work.sh}}", "agents", setup.Healthy, "it was not started"},
		{"agents: {reviewer: {command: absent}}", "agents", setup.Faulty, "the reviewer needs absent"},
		{"agents: {developer: {preset: codex}}", "agents", setup.Faulty, "the developer needs codex"},
		{"concurrency: many", "config", setup.Faulty, "concurrency"},
	} {
		r.Configure(test.settings)
		expect(t, examine(t, r, false), test.area, test.health, test.words)
	}
	r.Must(os.Remove(filepath.Join(r.Dir, project.ConfigFile)))
	expect(t, examine(t, r, false), "config", setup.Faulty, "there is no")
}

func TestDoctorOnWorktrees(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.TaskIn("A", sm.Developing)
	expect(t, examine(t, r, false), "worktrees", setup.Healthy, "none is missing")

	stray := filepath.Join(filepath.Dir(record.Worktree), "STRAY")
	r.Git(r.Dir, "worktree", "add", "--quiet", "-b", project.BranchFolder+"/STRAY", stray)
	expect(t, examine(t, r, false), "worktrees", setup.Faulty, "STRAY belongs to no open task")
	r.Git(r.Dir, "worktree", "remove", stray)

	r.Git(r.Dir, "worktree", "remove", "--force", record.Worktree)
	expect(t, examine(t, r, false), "worktrees", setup.Faulty, "the worktree of A is missing")
	r.Git(r.Dir, "branch", "--delete", "--force", record.Branch)
	expect(t, examine(t, r, false), "worktrees", setup.Notable, "no worktree and no branch")
}

func TestDoctorRestoresALostTask(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Must(os.RemoveAll(r.TaskIn("A", sm.Developing).Dir))

	checkup := examine(t, r, false)
	expect(t, checkup, "ledger", setup.Faulty, "A")
	if checkup.Faults != 1 {
		t.Errorf("want one fault, and the lost task's worktree not called left over: %+v", checkup.Checks)
	}

	checkup = examine(t, r, true)
	expect(t, checkup, "ledger", setup.Healthy, "no damage")
	if len(checkup.Repairs) == 0 || r.Load("A").State != sm.Developing {
		t.Errorf("the repairs are %v, and the task is %s", checkup.Repairs, r.Load("A").State)
	}
}

func TestRepairBringsBackEditsThatOnlyAContractCheckSaw(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.Triaged("T-1")
	edits := map[string]string{
		ledger.SpecFile: projecttest.Spec + "More.\n", ledger.ContractFile: "{half", "checks/a.sh": "true\n", "held/b.sh": "false\n",
	}
	for name, content := range edits {
		r.Write(record.Path(name), content)
	}
	if _, err := terms.CheckContract(t.Context(), r.Project(), "T-1"); err == nil {
		t.Fatal("half a contract passed")
	}
	r.Git(r.Dir, "clean", "-fdxq")
	examine(t, r, true)
	for name, want := range edits {
		if got, err := os.ReadFile(record.Path(name)); string(got) != want {
			t.Errorf("%s holds %q, want %q: %v", name, got, want, err)
		}
	}
}
