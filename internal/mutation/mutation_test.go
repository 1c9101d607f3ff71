package mutation_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"flow/hygiene"
	"flow/hygiene/code"
	"flow/internal/mutation"
)

const branching = `func f(n int) int {
	if n == 0 {
		return g()
	}
	n++
	n *= 2
	n--
	return n
}`

const wired = `func f0() int { return g() }
func serve() { n := f0(); open(); write(n); shut() }
func flags() { define(n) }
func main() { flags(); serve() }`

func functions(count int) (source string) {
	for i := range count {
		source += fmt.Sprintf("func f%d() int { return g() }\n", i)
	}
	return source
}

// fateOf gives one fate to the mutants whose description has a piece of text, and another to the rest.
func fateOf(piece string, fate, otherwise mutation.Fate) mutation.Tester {
	return func(_ context.Context, mutant code.Mutant, _ mutation.Reach) (mutation.Fate, error) {
		if strings.Contains(mutant.Function.Name+" "+mutant.Does, piece) {
			return fate, nil
		}
		return otherwise, nil
	}
}

func TestRun(t *testing.T) {
	const killed, survived, void = mutation.Killed, mutation.Survived, mutation.Void
	ample := mutation.Budget{Mutants: 20, Enough: 4, Statements: true, Deadline: time.Now().Add(time.Hour)}
	small, late := ample, ample
	small.Mutants, late.Deadline = 2, time.Time{}
	for _, c := range []struct {
		name, source string
		test         mutation.Tester
		budget       mutation.Budget
		want         string
	}{
		{"one mutant settles tested code", branching, fateOf("", killed, killed), ample, "1 mutants: 1 noticed"},
		{"nothing notices", functions(1), fateOf("", survived, survived), ample, "1 mutants: 1 unnoticed, mostly unnoticed"},
		{"half is not most", functions(2), fateOf("f0", survived, killed), ample, "2 mutants: 1 noticed, 1 unnoticed"},
		{"wiring is excused", wired, fateOf("f0", killed, survived), ample, "3 mutants: 1 noticed, 2 unnoticed"},
		{"but not alone", wired, fateOf("", survived, survived), ample, "3 mutants: 3 unnoticed, mostly unnoticed"},
		{"nor is logic", strings.ReplaceAll(wired, "(n)", "(n * 2)"), fateOf("f0", killed, survived), ample, "3 mutants: 1 noticed, 2 unnoticed, mostly unnoticed"},
		{"the larger branch never runs", branching, fateOf("at once", killed, survived), ample, "3 mutants: 1 noticed, mostly unrun"},
		{"either boolean will do", "func f() bool { return g() }", fateOf("false", killed, survived), ample, "2 mutants: 1 noticed"},
		{"a trap stands in", functions(1), fateOf("raise", killed, void), ample, "2 mutants: 1 noticed"},
		{"nothing builds", functions(1), fateOf("", void, void), ample, "2 mutants: 1 unbroken"},
		{"the verdict is settled", functions(8), fateOf("", killed, killed), ample, "4 mutants: 4 noticed, 4 untried"},
		{"a small sample fails nothing", functions(8), fateOf("", survived, survived), small, "2 mutants: 2 unnoticed, 6 untried"},
		{"time is up", functions(1), fateOf("", survived, survived), late, "0 mutants: 1 untried"},
	} {
		t.Run(c.name, func(t *testing.T) {
			change := code.Read([]hygiene.File{{After: &hygiene.Version{Path: "a.go", Content: []byte("package a\n" + c.source)}}})
			report, err := mutation.Run(t.Context(), change.Functions, c.test, c.budget)
			if err != nil {
				t.Fatal(err)
			}
			if got := describe(report); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func describe(report mutation.Report) string {
	var parts []string
	for i, count := range []int{len(report.Noticed), len(report.Unnoticed), len(report.Unbroken), len(report.Untried)} {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", []string{"noticed", "unnoticed", "unbroken", "untried"}[i]))
		}
	}
	if report.MostlyUnnoticed() {
		parts = append(parts, "mostly unnoticed")
	}
	if report.MostlyUnrun() {
		parts = append(parts, "mostly unrun")
	}
	return fmt.Sprintf("%d mutants: %s", report.Mutants, strings.Join(parts, ", "))
}
