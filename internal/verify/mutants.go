package verify

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"flow/contract"
	"flow/hygiene/code"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/mutation"
	"flow/internal/text"
	"flow/ledger"
)

// A mutant is taken to hang after hangFactor times as long as its check took in the worktree, plus hangMargin.
const (
	hangFactor = 5
	hangMargin = 30 * time.Second
)

// mutantTests runs a task's tests on mutants of its code.
type mutantTests struct {
	run    *run
	log    io.Writer
	checks []mutantCheck // the narrow ones first
	spent  time.Duration // by all of them in the worktree
}

// mutantCheck is a check that passed in the worktree.
type mutantCheck struct {
	planned gate.Step
	narrow  bool
	counts  *ledger.TestCounts // without any mutant
}

func newMutantTests(r *run, log io.Writer) *mutantTests {
	m := &mutantTests{run: r, log: log}
	settings := r.session.Project.Config
	addRequirements := func(kind contract.Kind) {
		for _, requirement := range r.change.Terms.Contract.Requirements {
			if requirement.Kind == kind && !requirement.SideEffects && !requirement.Gates {
				m.add(commandCheck(settings, requirement, ledger.RequirementCheck), kind == contract.KindNew)
			}
		}
	}
	addRequirements(contract.KindNew)
	for _, configured := range gatesThatTest(settings, r.change) {
		m.add(gateCheck(configured), false)
	}
	addRequirements(contract.KindKeep)
	return m
}

// add takes a check in if it has passed in this run, unless it is held back or its command is there already.
func (m *mutantTests) add(planned gate.Step, narrow bool) {
	at := slices.IndexFunc(m.run.results, func(ended ledger.Check) bool {
		return ended.Name == planned.Name && ended.Kind == planned.Kind && ended.Status == ledger.Passed
	})
	known := slices.ContainsFunc(m.checks, func(other mutantCheck) bool {
		return other.planned.Command == planned.Command && other.planned.Dir == planned.Dir
	})
	if at < 0 || known || planned.HeldBack {
		return
	}
	passed := m.run.results[at]
	took := time.Duration(passed.DurationMS) * time.Millisecond
	m.spent += took
	planned.Retries = 0
	if limit := (hangFactor*took + hangMargin).Round(time.Second); planned.Timeout == 0 || limit < planned.Timeout {
		planned.Timeout = limit
	}
	m.checks = append(m.checks, mutantCheck{planned: m.run.asInWorktree(planned), narrow: narrow, counts: passed.Tests})
}

// fullBudget is for a task with a new check.
func (m *mutantTests) fullBudget() mutation.Budget {
	return mutation.Budget{Mutants: 20, Enough: 4, Statements: true, Deadline: time.Now().Add(max(4*m.spent, 2*time.Minute))}
}

// smallBudget is for a task that mutants cannot fail. It returns the functions with the wholly new ones first,
// since old tests are the likeliest to miss those, and allows a mutant for each of a few of them.
func (m *mutantTests) smallBudget(functions []*code.Function) ([]*code.Function, mutation.Budget) {
	var added, edited []*code.Function
	for _, function := range functions {
		if function.IsNew() {
			added = append(added, function)
		} else {
			edited = append(edited, function)
		}
	}
	count := min(max(len(added), 1), 3)
	return append(added, edited...), mutation.Budget{
		Mutants: count, Enough: count, Deadline: time.Now().Add(max(m.spent, 10*time.Second)),
	}
}

// try is a mutation.Tester.
func (m *mutantTests) try(ctx context.Context, mutant code.Mutant, reach mutation.Reach) (mutation.Fate, error) {
	function := mutant.Function
	m.logf("%s:%d: making %s %s", function.Path, function.Line, function.Name, mutant.Does)
	on, err := m.variantOf(ctx, mutant)
	if err != nil {
		return mutation.Void, err
	}
	fate := mutation.Survived
	for i, check := range m.checks {
		if reach == mutation.Narrow && !check.narrow {
			break
		}
		met, err := m.meet(ctx, function, on, check)
		if err != nil {
			return mutation.Void, err
		}
		if met == mutation.Killed && check.narrow { // it is the likeliest to notice the next one too
			m.checks[0], m.checks[i] = check, m.checks[0]
		}
		if met != mutation.Survived {
			fate = met
			break
		}
	}
	if fate == mutation.Survived && reach == mutation.Whole {
		m.logf("nothing fails when %s is broken", function.Name)
	}
	return fate, nil
}

func (m *mutantTests) variantOf(ctx context.Context, mutant code.Mutant) (variant, error) {
	main, change := m.run.session.Project.Main, m.run.change
	at := slices.IndexFunc(change.Files, func(file git.Change) bool {
		return file.After != nil && file.After.Path == mutant.Function.Path
	})
	entry := *change.Files[at].After
	var err error
	entry.Hash, err = main.Store(ctx, mutant.Content())
	if err != nil {
		return variant{}, fmt.Errorf("store a mutant of %s: %w", entry.Path, err)
	}
	tree, err := main.Amend(ctx, change.Tree, nil, []git.Entry{entry})
	if err != nil {
		return variant{}, fmt.Errorf("put a mutant of %s in the tree: %w", entry.Path, err)
	}
	return variant{tree: tree, parent: change.Fork}, nil
}

// meet runs one check on a mutant of a function.
func (m *mutantTests) meet(ctx context.Context, broken *code.Function, on variant, check mutantCheck) (mutation.Fate, error) {
	name, function := check.planned.Name, broken.Name
	ended, err := m.run.trees.run(ctx, on, check.planned)
	if err != nil {
		return mutation.Void, err
	}
	switch {
	case ended.Status == ledger.Passed:
		return mutation.Survived, nil
	case ended.Cause == ledger.LoadError:
		m.logf("that mutant of %s does not build or load, so it counts for nothing", function)
		return mutation.Void, nil
	case ended.Cause == ledger.FailedAssertion, strings.Contains(ended.Excerpt, code.Marker):
		m.logf("%s fails when %s is broken", name, function)
		return mutation.Killed, nil
	case check.counts != nil && ended.Status == ledger.Failed: // a linter or a type checker, say
		m.logf("%s fails on that mutant of %s, but none of its tests does, so that counts for nothing", name, function)
		if broken.IsNew() && !check.narrow && m.checks[0].narrow { // the tests that were written for it have let it through
			return mutation.Survived, nil
		}
		return mutation.Void, nil
	}
	// No test has spoken, so the fault may be the scratch checkout's.
	unbroken, err := m.run.trees.run(ctx, variant{tree: m.run.change.Tree, parent: m.run.change.Fork}, check.planned)
	if err != nil {
		return mutation.Void, err
	}
	if unbroken.Status != ledger.Passed {
		m.logf("%s does not pass in the scratch checkout even on the unbroken code: %s", name, unbroken.Summary)
		return mutation.Void, nil
	}
	if took := time.Duration(unbroken.DurationMS) * time.Millisecond; ended.ExitCode == nil && 2*took > check.planned.Timeout {
		m.logf("%s is too slow in the scratch checkout to tell a hang", name)
		return mutation.Void, nil
	}
	m.logf("%s does not pass when %s is broken: %s", name, function, ended.Summary)
	return mutation.Killed, nil
}

func (m *mutantTests) logf(format string, args ...any) {
	fmt.Fprintln(m.log, text.Line(fmt.Sprintf(format, args...)))
}
