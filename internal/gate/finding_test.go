package gate

import (
	"testing"

	"flow/hygiene"
	"flow/ledger"
)

// Waivers on record name findings by fingerprint, so that must never change for the same finding.
func TestAFingerprintIsOfRulePathAndContent(t *testing.T) {
	const recorded = "9ec643801f77"
	for _, test := range []struct {
		finding ledger.Finding
		same    bool
	}{
		{NewFinding("rule", hygiene.Error, "path", "words", "a", "b"), true},
		{NewFinding("rule", hygiene.Warning, "path", "other words", "a", "b"), true},
		{NewFinding("other", hygiene.Error, "path", "words", "a", "b"), false},
		{NewFinding("rule", hygiene.Error, "other", "words", "a", "b"), false},
		{NewFinding("rule", hygiene.Error, "path", "words", "a b"), false},
	} {
		if same := test.finding.Fingerprint == recorded; same != test.same {
			t.Errorf("%+v: same is %v", test.finding, same)
		}
	}
}

func TestFirstFindings(t *testing.T) {
	for given, want := range map[int]int{0: 0, maxFindings: maxFindings, maxFindings + 1: maxFindings} {
		if got := len(FirstFindings(make([]ledger.Finding, given))); got != want {
			t.Errorf("%d of %d findings are kept, want %d", got, given, want)
		}
	}
}
