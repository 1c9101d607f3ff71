package ledger

import (
	"reflect"
	"strings"
	"testing"
)

func TestRedactedHidesFreeTextAndKeepsIdentifiers(t *testing.T) {
	build := func(words string) storedData {
		check := Check{
			Name: "x", Log: "x", Excerpt: words, Environment: &Environment{Variables: map[string]string{"x": words}},
			Findings: []Finding{{Path: "x", Fingerprint: "x", Message: words}},
		}
		return storedData{
			Title: words, Missing: []string{words}, Origin: &Origin{Source: "x", Labels: []string{words}},
			Checks: []Check{{Runs: []Check{check}}}, Review: &Review{Requirements: []Judgement{{ID: "x", Evidence: words}}},
			Commit: "x", Binding: &Binding{Tree: "x"}, Workspace: &Workspace{Worktree: "x"}, Evidence: []Evidence{{Path: "x", SHA256: "x"}},
		}
	}
	original := build("x")
	if got := Redacted(original, strings.ToUpper); !reflect.DeepEqual(got, build("X")) {
		t.Errorf("got %+v", got)
	}
	if !reflect.DeepEqual(original, build("x")) {
		t.Errorf("the original became %+v", original)
	}
}
