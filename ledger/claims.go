package ledger

import (
	"fmt"
	"slices"
	"strings"
)

// The built-in checks that bear on a claim.
const (
	CleanCheck    = "clean"
	BaseCheck     = "base"
	ProofCheck    = "proof"
	MutationCheck = "mutation"
	ExamCheck     = "exam"
)

// The rules of MutationCheck's warnings: a function that can be broken without a test failing, and a place that no test gets to.
const (
	UnnoticedRule = "unnoticed-function"
	UnrunRule     = "unrun-code"
)

// BuiltInPrefix goes before the name of a built-in check if one of the project's gates has that name too.
const BuiltInPrefix = "flow:"

// Claim is one of the six things that a pass is meant to say, and whether a run has shown it.
type Claim struct {
	Name      string `json:"claim"`
	Statement string `json:"statement"`
	Shown     bool   `json:"shown"`
	Why       string `json:"why"` // it is shown, or is not
}

// claims lists them in the manual's order, each with the function that reads its evidence from a run's checks.
var claims = []struct {
	name, statement string
	evidence        func([]Check) (shown bool, why string)
}{
	{"own-tree", "the tests ran on this tree alone", ownTreeEvidence},
	{"results", "the runner agrees with the exit code", resultsEvidence},
	{"base", "what passed on the base still passes", shownBy(BaseCheck, "no gate with the role tests ran")},
	{"old-expectations", "the old expectations still hold", oldExpectationsEvidence},
	{"noticed", "the tests notice the change", shownBy(MutationCheck, "no changed function was broken on purpose")},
	{"exam", "the author did not write the exam", shownBy(ExamCheck, "the author could edit every test, since the contract has no check files")},
}

const noResults = "no command gave results test by test"

// ClaimsOf returns what the checks of a verification show. It returns nil for a run that did not
// pass, and for one that is no full verification, such as the freeze or a checkpoint.
func ClaimsOf(checks []Check) []Claim {
	if BuiltIn(checks, ProofCheck) == nil || Decisive(checks) != nil {
		return nil
	}
	var found []Claim
	for _, claim := range claims {
		shown, why := claim.evidence(checks)
		found = append(found, Claim{Name: claim.name, Statement: claim.statement, Shown: shown, Why: why})
	}
	return found
}

// UnshownClaims returns the claims of work that has no pass to show any of them.
func UnshownClaims(why string) []Claim {
	var unshown []Claim
	for _, claim := range claims {
		unshown = append(unshown, Claim{Name: claim.name, Statement: claim.statement, Why: why})
	}
	return unshown
}

// BuiltIn returns the record of one of flow's own checks, or nil if the run had none.
func BuiltIn(checks []Check, name string) *Check {
	for i, check := range checks {
		if check.Kind == BuiltInCheck && strings.TrimPrefix(check.Name, BuiltInPrefix) == name {
			return &checks[i]
		}
	}
	return nil
}

// shownBy returns the evidence of one built-in check. A check that passed over an objection has shown nothing.
func shownBy(name, whyAbsent string) func([]Check) (bool, string) {
	return func(checks []Check) (bool, string) {
		check := BuiltIn(checks, name)
		if check == nil {
			return false, whyAbsent
		}
		if at := slices.IndexFunc(check.Findings, contradictsClaim); at >= 0 {
			return false, check.Findings[at].Standing() + ": " + check.Findings[at].Message
		}
		if check.Status == Skipped {
			return false, name + ": " + check.Summary
		}
		return check.Status == Passed, check.Summary
	}
}

// contradictsClaim reports whether a finding would have failed its check, but for a waiver or the config.
func contradictsClaim(finding Finding) bool {
	return finding.Waived || finding.Rule == "expectation-bent"
}

// ownTreeEvidence needs no clean check where tests ran, since that check is planned whenever there is a doubt.
func ownTreeEvidence(checks []Check) (bool, string) {
	if BuiltIn(checks, CleanCheck) == nil && mostPassed(checks) > 0 {
		return true, "they load this checkout's source, and nothing ignored or newly installed is there"
	}
	return shownBy(CleanCheck, noResults)(checks)
}

func resultsEvidence(checks []Check) (bool, string) {
	passed := mostPassed(checks)
	if passed == 0 {
		return false, noResults
	}
	return true, fmt.Sprintf("the results were read test by test; the largest run has %d that passed", passed)
}

func oldExpectationsEvidence(checks []Check) (bool, string) {
	shown, why := shownBy(ProofCheck, "")(checks)
	if shown && BuiltIn(checks, BaseCheck) == nil {
		return false, "no gate with the role tests ran"
	}
	return shown, why
}

// mostPassed returns the most tests that one gate or requirement is known to have passed. Their runs overlap.
func mostPassed(checks []Check) int {
	most := 0
	for _, check := range checks {
		if check.Tests != nil {
			most = max(most, check.Tests.Passed)
		}
	}
	return most
}
