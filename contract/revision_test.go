package contract_test

import (
	"fmt"
	"strings"
	"testing"

	"flow/contract"
)

func TestRevision(t *testing.T) {
	requirement := func(number int, words string) string {
		return fmt.Sprintf("### R%d: %s\n#### Scenario: always\n%s.\n", number, strings.Fields(words)[0], words)
	}
	one, two := requirement(1, "Exports as CSV"), requirement(2, "Logs it")
	frozen := &contract.Contract{Requirements: []contract.Check{
		{ID: "R1", Command: "csv"}, {ID: "R2", Command: "log"}, {ID: "R1-held", Command: "more", HeldBack: true},
	}}
	list := func(checks []contract.Check) (words string) {
		for _, check := range checks {
			words += fmt.Sprintf("%s=%s ", check.ID, check.Command)
		}
		return strings.TrimSpace(words)
	}
	const all = "R1=csv R2=log R1-held=more"
	for name, test := range map[string]struct{ spec, carried, outdated, outdatedInPlace string }{
		"layout and other sections": {"# Why\n\n" + strings.Replace(one, " as ", "\nas  ", 1) + "\n" + two + "## Notes\nMore.\n", all, "", ""},
		"a scenario":                {requirement(1, "Exports as TSV") + two, all, "R1=csv R1-held=more", "R1=csv R1-held=more"},
		"an example":                {one + two + "```\nok\n```\n", all, "R2=log", "R2=log"},
		"one is removed":            {two, "R2=log", "", ""},
		"the numbers move up":       {requirement(1, "Logs it"), "R1=log", "", "R1=csv R1-held=more"},
		"one is put first": {
			requirement(1, "Asks first") + requirement(2, "Exports as CSV") + requirement(3, "Logs it"), "R2=csv R3=log R2-held=more", "", all,
		},
	} {
		revision, err := contract.CompareSpecs([]byte(one+two), []byte(test.spec))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		carried, _ := revision.Carry(frozen)
		got := [3]string{list(carried.Requirements), list(revision.Outdated(frozen, carried)), list(revision.Outdated(frozen, frozen))}
		if want := [3]string{test.carried, test.outdated, test.outdatedInPlace}; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
