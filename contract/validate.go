package contract

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"flow/internal/text"
)

// ErrOtherSpec means that a contract is sound but for its spec_sha, which
// belongs to another version of the spec.
var ErrOtherSpec = errors.New(`the contract was written for another version of the spec; check its commands against the spec, then set "spec_sha" to ""`)

// Validate reports whether the contract is fit to be frozen for a task and its
// spec. The error is ErrOtherSpec or an *Error with every problem. Warnings
// come with either, and do not repeat the spec's.
func (c *Contract) Validate(task string, spec *Spec) (warnings []Problem, err error) {
	var problems []Problem
	if c.Task != task {
		problems = append(problems, problemIn("task", "this contract is for %s; write %q if it is meant for this task", quote(c.Task), task))
	}
	problems = slices.Concat(problems, c.uncovered(task, spec), c.faultyChecks(), c.judgeGlobs(globFault))
	warnings = slices.Concat(c.surplus(spec), c.judgeGlobs(globDoubt))

	if c.SpecSHA != "" && c.SpecSHA != spec.SHA {
		if len(problems) == 0 {
			return warnings, ErrOtherSpec
		}
		problems = append(problems, Problem{Field: "spec_sha", Message: ErrOtherSpec.Error()})
	}
	if len(problems) > 0 {
		return warnings, refuse(problems...)
	}
	return warnings, nil
}

// indexByID maps each folded id to the first entry that has it.
func (c *Contract) indexByID() map[string]int {
	index := map[string]int{}
	for i, check := range slices.Backward(c.Requirements) {
		index[check.ID.folded()] = i
	}
	return index
}

func (c *Contract) uncovered(task string, spec *Spec) []Problem {
	var problems []Problem
	var missing []RequirementID
	index := c.indexByID()
	for _, requirement := range spec.Requirements {
		switch i, ok := index[requirement.ID.folded()]; {
		case !ok:
			missing = append(missing, requirement.ID)
		case c.Requirements[i].ID != requirement.ID:
			problems = append(problems, problemIn(checkField(i, "id"),
				"%s differs from the spec in letter case; write %q", quote(c.Requirements[i].ID), requirement.ID))
		}
	}
	if len(missing) > 0 {
		problems = append(problems, problemIn("requirements",
			"no entry covers %s; run `flow contract draft %s` to add what is missing", text.List(missing), task))
	}
	return problems
}

func (c *Contract) surplus(spec *Spec) []Problem {
	specified := map[string]bool{}
	for _, requirement := range spec.Requirements {
		specified[requirement.ID.folded()] = true
	}
	var warnings []Problem
	for i, check := range c.Requirements {
		if !specified[check.ID.folded()] && !check.HeldBack { // that may be a requirement's second check
			warnings = append(warnings, problemIn(checkField(i, "id"),
				"the spec has no %s, but its check still counts; add the requirement to the spec, or remove the entry", check.ID))
		}
	}
	return warnings
}

func (c *Contract) faultyChecks() []Problem {
	var problems []Problem
	index := c.indexByID()
	for i, check := range c.Requirements {
		if first := index[check.ID.folded()]; first != i {
			problems = append(problems, problemIn(checkField(i, "id"),
				"%s is already the id of requirements[%d]; keep one entry, and join the commands with &&", check.ID, first))
		}
		if check.Kind == KindManual && check.SideEffects {
			problems = append(problems, problemIn(checkField(i, "side_effects"),
				`%s is manual, so it runs nothing that could have side effects; remove "side_effects"`, check.ID))
		}
		if check.HeldBack && (check.Kind == KindManual || check.SideEffects) {
			problems = append(problems, problemIn(checkField(i, "held_back"),
				`%s is manual or has side effects, so it cannot be held back; remove "held_back"`, check.ID))
		}
		switch {
		case check.Gates:
			if check.Kind != KindKeep || check.hasCommand() || check.SideEffects || check.HeldBack {
				problems = append(problems, problemIn(checkField(i, "gates"),
					`the gates decide %s, so it is a plain "keep" with no command; to give it a check of its own, remove "gates"`, check.ID))
			}
		case check.Kind == KindManual && check.hasCommand():
			problems = append(problems, problemIn(checkField(i, "command"),
				`%s is manual, so its command would never run; remove the command, or set "kind" to "new" or "keep"`, check.ID))
		case check.Kind != KindManual && runsNothing(check.Command):
			problems = append(problems, problemIn(checkField(i, "command"),
				`%s has no command; write one that exits 0 only when the requirement is met, or set "kind" to "manual"`, check.ID))
		}
	}
	return problems
}

// runsNothing is also true of a placeholder like "# later", which a shell passes.
func runsNothing(command string) bool {
	for statement := range strings.Lines(command) {
		if statement = strings.TrimSpace(statement); statement != "" && statement[0] != '#' {
			return false
		}
	}
	return true
}

func checkField(index int, key string) string {
	return fmt.Sprintf("requirements[%d].%s", index, key)
}
