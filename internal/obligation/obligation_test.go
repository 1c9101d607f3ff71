package obligation_test

import (
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/config"
	"flow/internal/obligation"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

const settings = `obligations:
  - {name: deploy, after_command: git push, steps: [{name: smoke, run: test -f deployed}]}
  - {name: page-test, after_edit: "pages/**/*.tsx", change: "e2e/{dir}/{name}.spec.ts"}`

func TestCounterpartOf(t *testing.T) {
	const pages, spec = "pages/**/*.tsx", "e2e/{dir}/{name}.spec.ts"
	tests := []struct{ name, afterEdit, change, file, want string }{
		{"another file", pages, spec, "lib/a.tsx", ""},
		{"at the top", pages, spec, "pages/home.tsx", "e2e/home.spec.ts"},
		{"in a folder", pages, spec, "pages/shop/cart.tsx", "e2e/shop/cart.spec.ts"},
		{"a folder without a wildcard", "src/api", "docs/{dir}/{name}.md", "src/api/v1/user.go", "docs/v1/user.md"},
		{"a fixed counterpart", "schema.sql", "migrations/*.sql", "schema.sql", "migrations/*.sql"},
		{"a name that looks like a glob", pages, spec, "pages/[shop]/[id].tsx", `e2e/\[shop\]/\[id\].spec.ts`},
		{"code beside its test", "src/**/*.go", "src/{dir}/{name}_test.go", "src/a/b.go", "src/a/b_test.go"},
		{"the test itself", "src/**/*.go", "src/{dir}/{name}_test.go", "src/a/b_test.go", ""},
	}
	for _, test := range tests {
		configured := config.Obligation{AfterEdit: test.afterEdit, Change: test.change}
		if got := obligation.CounterpartOf(configured, test.file); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func expectDebts(t *testing.T, r *projecttest.Repo, want string) {
	t.Helper()
	debts, err := obligation.Debts(t.Context(), r.Project(), r.Load("T-1"))
	r.Must(err)
	var lines []string
	for _, debt := range debts {
		lines = append(lines, debt.Name+": "+debt.Owed)
	}
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("owes %q, want %q", got, want)
	}
}

func TestAnEditIsOwedUntilItsCounterpartChangesOrItIsWaived(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, settings)
	dir := r.TaskIn("T-1", sm.Developing).Worktree
	write := func(name string) { r.Write(filepath.Join(dir, name), "text\n") }
	write("pages/[id].tsx")
	write("e2e/i.spec.ts") // which [id] would match as a glob
	expectDebts(t, r, `page-test: pages/[id].tsx changed, and e2e/\[id\].spec.ts must change too`)
	if _, err := obligation.Fulfil(t.Context(), r.Store(), "T-1"); projecttest.KindOf(err) != problem.Failed {
		t.Errorf("Fulfil gave %v", err)
	}
	write("e2e/[id].spec.ts")
	expectDebts(t, r, "")

	write("pages/home.tsx")
	expectDebts(t, r, "page-test: pages/home.tsx changed, and e2e/home.spec.ts must change too")
	_, err := r.Store().WithLock(t.Context(), "T-1", func(s *task.Session) error {
		finding := obligation.UnmatchedEdits(s.Project.Config, s.Record, []string{"pages/home.tsx"})[0]
		return s.Append(t.Context(), s.Decision("a typo", ledger.FindingWaived{Finding: finding, Reason: "a typo"}))
	})
	r.Must(err)
	expectDebts(t, r, "")
}

func TestACommandIsOwedUntilItsStepsPass(t *testing.T) {
	t.Parallel()
	const owed = "deploy: after `git push`, these must pass: smoke"
	r := projecttest.New(t, settings)
	dir := r.TaskIn("T-1", sm.Developing).Worktree
	ctx, store := t.Context(), r.Store()
	deploy := store.Project.Config.Obligations[0]
	expectDebts(t, r, "")
	r.Must(obligation.Open(ctx, store, "T-1", deploy))
	expectDebts(t, r, owed)

	outcome, err := obligation.Fulfil(ctx, store, "T-1")
	if projecttest.KindOf(err) != problem.Failed || len(outcome.Task.Attempts) > 0 {
		t.Errorf("a failing step gave %v, with the attempts %v", err, outcome.Task.Attempts)
	}
	expectDebts(t, r, owed)

	r.Write(filepath.Join(dir, "deployed"), "")
	_, err = obligation.Fulfil(ctx, store, "T-1")
	r.Must(err)
	expectDebts(t, r, "")

	r.Must(obligation.Open(ctx, store, "T-1", deploy))
	expectDebts(t, r, owed)
	r.Configure(settings + "\nhooks: {disable: [obligations]}")
	expectDebts(t, r, "")
}
