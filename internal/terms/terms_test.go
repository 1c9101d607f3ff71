package terms_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

const agent = "claude:agent"

// requirement returns a contract's entry for R1 with these further fields.
func requirement(fields string) string {
	return `{"id": "R1", "statement": "It works", ` + fields + `}`
}

func expectProblem(t *testing.T, err error, kind problem.Kind, words string) {
	t.Helper()
	if projecttest.KindOf(err) != kind || err != nil && !strings.Contains(err.Error(), words) {
		t.Errorf("got %#v; want %q with %q", err, kind, words)
	}
}

func mayFreeze(t *testing.T, store *task.Store) error {
	_, err := store.WithoutLock(t.Context(), "T-1", func(s *task.Session) error {
		proposed, err := terms.ReadProposed(s.Project, s.Task(), terms.Quiet)
		if err != nil {
			return err
		}
		return terms.MayFreeze(s, proposed)
	})
	return err
}

func TestWhoMayFreeze(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	spec := r.TaskIn("T-1", sm.Specified).Path(ledger.SpecFile)
	asAgent, asPerson := r.StoreAs(agent), r.Store()
	tests := []struct{ name, addedToSpec, check, ground string }{
		{name: "a new check"},
		{name: "excused tests", addedToSpec: "\n## Test changes\n- `TestOld`: gone\n", ground: "the spec excuses test changes"},
		{name: "manual", check: `"kind": "manual"`, ground: "a requirement is manual: R1"},
		{name: "nothing new", check: `"kind": "keep", "command": "test -d ."`, ground: "no check is new"},
		{name: "nothing to try", check: `"command": "test -f a", "side_effects": true`, ground: "has side effects"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r.Write(spec, projecttest.Spec+test.addedToSpec)
			r.WriteContract("T-1", requirement(cmp.Or(test.check, `"command": "test -f a"`)))
			expectProblem(t, mayFreeze(t, asPerson), "", "")
			if test.ground != "" {
				expectProblem(t, mayFreeze(t, asAgent), problem.Refused, test.ground)
				_, err := advance.Approve(t.Context(), asPerson, "T-1", nil)
				expectProblem(t, err, "", "")
			}
			expectProblem(t, mayFreeze(t, asAgent), "", "")
		})
	}

	r.WriteContract("T-1", requirement(`"command": "test -f edited-after-the-approval", "side_effects": true`))
	expectProblem(t, mayFreeze(t, asAgent), problem.Refused, "has side effects")

	r.Write(spec, projecttest.Spec+"[NEEDS CLARIFICATION: which file?]\n")
	expectProblem(t, mayFreeze(t, asPerson), problem.Refused, "which file?")
}

func TestTermsThatAnAgentOfFlowWroteNeedAPersonUnlessTheConfigSaysOtherwise(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.TaskIn("T-1", sm.Specified)
	_, err := r.Store().WithLock(t.Context(), "T-1", func(s *task.Session) error {
		started := ledger.AgentStarted{Agent: ledger.AgentRun{Step: ledger.WriteContract}}
		return s.Append(t.Context(), s.DecisionOf(sm.Bookkeeper, "contract", started))
	})
	r.Must(err)
	expectProblem(t, mayFreeze(t, r.StoreAs(agent)), problem.Refused, "an agent of flow run wrote it")
	r.Configure("run: {approval: false}")
	expectProblem(t, mayFreeze(t, r.StoreAs(agent)), "", "")
}

func TestDrift(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	record := r.TaskIn("T-1", sm.Contracted)
	edits := map[string]func(path, frozen string){
		"edited":    func(path, frozen string) { r.Write(path, frozen+"more\n") },
		"deleted":   func(path, _ string) { r.Must(os.Remove(path)) },
		"oversized": func(path, frozen string) { r.Write(path, frozen+strings.Repeat("\n", text.MaxDocument)) },
	}
	for file, word := range map[string]string{ledger.SpecFile: "spec", ledger.ContractFile: "contract"} {
		for name, edit := range edits {
			t.Run(word+" "+name, func(t *testing.T) {
				frozen, err := os.ReadFile(record.Path(file))
				r.Must(err)
				edit(record.Path(file), string(frozen))
				_, err = terms.FrozenOrRefuse(record)
				expectProblem(t, err, problem.Refused, "the "+word+" changed after the freeze")
				if got, err := terms.FrozenContract(&record.Task); got != nil || err != nil {
					t.Errorf("the frozen contract is %v, %v", got, err)
				}

				r.Write(record.Path(file), string(frozen))
				_, err = terms.FrozenOrRefuse(record)
				expectProblem(t, err, "", "")
			})
		}
	}
}

func TestDriftSendsATaskBackForAPersonToFreezeAgain(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.TaskIn("T-1", sm.Developing)
	_, err := terms.DraftContract(t.Context(), r.Store(), "T-1")
	expectProblem(t, err, problem.Refused, "is frozen")

	r.WriteContract("T-1", requirement(`"command": "test -f easier"`))
	outcome, err := r.StoreAs(agent).WithLock(t.Context(), "T-1", func(s *task.Session) error {
		_, err := terms.FrozenOrSendBack(t.Context(), s)
		return err
	})
	expectProblem(t, err, problem.Refused, "back at specified; its worktree is kept")
	if outcome.Task.State != sm.Specified || outcome.Events[0].Name != sm.ContractChanged {
		t.Errorf("the task is %s after %v", outcome.Task.State, outcome.Events)
	}
	if hint := problem.Explain(err).Hint; !strings.Contains(hint, "See the change with: diff ") {
		t.Errorf("the hint is %q", hint)
	}
	expectProblem(t, mayFreeze(t, r.StoreAs(agent)), problem.Refused, "development has already begun")
}

func TestImportAndDraftLoseNothing(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Triaged("T-1")
	ctx, store := t.Context(), r.Store()
	_, err := terms.ImportSpec(ctx, store, "T-1", "new.md")
	expectProblem(t, err, problem.BadInput, "no file or folder")

	r.Write("new.md", projecttest.Spec+"### R2: It is quick\n#### Scenario: always\nIt ends.\n")
	outcome, err := terms.ImportSpec(ctx, store, "T-1", "new.md")
	r.Must(err)
	kept, err := os.ReadFile(strings.TrimPrefix(outcome.Remarks[0], "The earlier spec.md is kept as "))
	if string(kept) != projecttest.Spec {
		t.Errorf("the copy of the earlier spec is %q, %v", kept, err)
	}

	for _, wantEvents := range []int{1, 0} { // a second draft changes nothing
		outcome, err = terms.DraftContract(ctx, store, "T-1")
		r.Must(err)
		if len(outcome.Events) != wantEvents {
			t.Errorf("the draft recorded %d events, want %d", len(outcome.Events), wantEvents)
		}
	}
	draft, err := os.ReadFile(outcome.Task.Path(ledger.ContractFile))
	r.Must(err)
	if !strings.Contains(string(draft), projecttest.DoneFile) || !strings.Contains(string(draft), `"R2"`) {
		t.Errorf("the draft lacks the old command or the new requirement:\n%s", draft)
	}
}
