package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"flow/internal/text"
	"flow/ledger"
)

// traceChecks says of each file how the checks of a run on this very tree exercise it.
func (c *Change) traceChecks(checks []ledger.Check, requirements []Requirement) {
	// Only a check that failed before the work, and passes now, says anything about the change.
	turned := slices.DeleteFunc(slices.Clone(requirements), func(r Requirement) bool {
		return r.Red == "" || r.After == nil || r.After.Status != ledger.Passed ||
			r.OnOldCode != nil && r.OnOldCode.Status != ledger.Failed
	})
	for i := range c.Files {
		file := &c.Files[i]
		for _, check := range checks {
			file.noticed = append(file.noticed, slices.DeleteFunc(slices.Clone(check.Noticed), func(function ledger.Span) bool {
				return function.Path != file.Path
			})...)
		}
		if len(file.noticed) > 0 {
			file.Exercised = fmt.Sprintf("the tests notice %d of %s when broken",
				len(file.noticed), text.Count(max(len(file.Functions), len(file.noticed)), "changed function"))
		}
		for _, requirement := range turned {
			file.Exercised = cmp.Or(file.Exercised, c.reachOf(requirement, *file))
		}
	}
}

// reachOf says how the check of a requirement, which the change has made pass, is known to exercise a file.
func (c *Change) reachOf(requirement Requirement, file File) string {
	command := requirement.After.Command
	if file.Kind == TestFile || requirement.HeldBack {
		return ""
	}
	if reads(command, file.Path) {
		return "the check of " + requirement.ID + " reads it"
	}
	if strings.Contains(command, file.Path) { // it may only ask whether the file is there
		return ""
	}
	isAlone := !slices.ContainsFunc(c.Files, func(other File) bool {
		wasInPlace := other.Kind == TestFile && requirement.OnOldCode != nil
		return other.Path != file.Path && !wasInPlace
	})
	if isAlone {
		return "the check of " + requirement.ID + " fails without it"
	}
	return ""
}

// reads reports whether a command names a file for more than to ask whether it is there.
func reads(command, file string) bool {
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n'\"<>|;&()=", r) })
	for i, word := range words {
		asksIfThere := i > 1 && slices.Contains([]string{"-e", "-f", "-s", "-r", "-x"}, words[i-1]) &&
			slices.Contains([]string{"test", "[", "[[", "!"}, words[i-2])
		if path.Clean(word) == file && !asksIfThere {
			return true
		}
	}
	return false
}
