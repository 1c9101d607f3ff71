package ledger

import (
	"slices"
	"strings"
	"testing"
)

func TestAClaimIsShownOnlyByItsEvidence(t *testing.T) {
	builtIn := func(name string, status CheckStatus, findings ...Finding) Check {
		return Check{Name: name, Kind: BuiltInCheck, Status: status, Summary: "words", Findings: findings}
	}
	counted := Check{Name: "tests", Kind: GateCheck, Status: Passed, Tests: &TestCounts{Passed: 3}}
	silent := Check{Name: "tests", Kind: GateCheck, Status: Passed}
	base, proof := builtIn(BaseCheck, Passed), builtIn(ProofCheck, Passed)
	for name, c := range map[string]struct {
		checks []Check
		shown  string
	}{
		"everything": {
			[]Check{counted, base, proof, builtIn(MutationCheck, Passed), builtIn("flow:"+ExamCheck, Passed)},
			"own-tree results base old-expectations noticed exam",
		},
		"a record from before there were results": {[]Check{silent, proof}, ""},
		"an unknown runner":                       {[]Check{silent, builtIn(BaseCheck, NotShown), builtIn(CleanCheck, Passed), proof}, "own-tree old-expectations"},
		"a doubt that stays":                      {[]Check{counted, builtIn(CleanCheck, NotShown), proof}, "results"},
		"the proof is off":                        {[]Check{counted, base, builtIn(ProofCheck, Skipped)}, "own-tree results base"},
		"a waiver":                                {[]Check{counted, builtIn(BaseCheck, Passed, Finding{Waived: true}), proof}, "own-tree results old-expectations"},
		"a bent expectation that only warns":      {[]Check{counted, base, builtIn(ProofCheck, Passed, Finding{Rule: "expectation-bent"})}, "own-tree results base"},
		"a gate with a built-in's name":           {[]Check{{Name: ExamCheck, Kind: GateCheck, Status: Passed}, proof}, ""},
	} {
		found := ClaimsOf(c.checks)
		var shown []string
		for _, claim := range found {
			if claim.Why == "" {
				t.Errorf("%s: %s has no reason", name, claim.Name)
			}
			if claim.Shown {
				shown = append(shown, claim.Name)
			}
		}
		if len(found) != 6 || !slices.Equal(shown, strings.Fields(c.shown)) {
			t.Errorf("%s: %d claims, of which %v are shown; want %s", name, len(found), shown, c.shown)
		}
	}
	for _, checks := range [][]Check{{counted}, {counted, builtIn(ProofCheck, Failed)}} {
		if found := ClaimsOf(checks); found != nil {
			t.Errorf("%v is no passing verification, yet claims %v", checks, found)
		}
	}
}
