package verify

import (
	"slices"

	"flow/ledger"
)

// UntouchedPass is the fast path of ReusePass.
var UntouchedPass = untouchedPass

// StepNames returns the name of each step that has one, is of one of the kinds, and is not occasional.
func StepNames(kinds ...ledger.CheckKind) []string {
	var names []string
	for _, s := range steps {
		if s.name != "" && !s.occasional && slices.Contains(kinds, s.kind) {
			names = append(names, s.name)
		}
	}
	return names
}
