package contract

import (
	"cmp"
	"slices"
)

// Draft returns an unfrozen contract with an entry for each requirement of the
// spec. It carries over what was written in previous, which may be nil: no
// command is lost, even one whose requirement is gone.
func Draft(task string, spec *Spec, previous *Contract) *Contract {
	if previous == nil {
		previous = &Contract{}
	}
	draft := &Contract{
		Version:    formatVersion,
		Task:       task,
		Scope:      append([]string{}, previous.Scope...),
		OutOfScope: append([]string{}, previous.OutOfScope...),
		schemaURL:  previous.schemaURL,
	}
	leftover := slices.Clone(previous.Requirements)
	written := previous.indexByID()
	for _, requirement := range spec.Requirements {
		check := Check{ID: requirement.ID, Statement: requirement.Title, Kind: KindNew}
		if i, ok := written[requirement.ID.folded()]; ok {
			check.Command, check.Kind = leftover[i].Command, cmp.Or(leftover[i].Kind, KindNew)
			check.SideEffects, check.Stack = leftover[i].SideEffects, leftover[i].Stack
			check.HeldBack, check.Gates = leftover[i].HeldBack, leftover[i].Gates
			leftover[i] = Check{}
		}
		draft.Requirements = append(draft.Requirements, check)
	}
	for _, check := range leftover {
		if check.hasCommand() {
			draft.Requirements = append(draft.Requirements, check)
		}
	}
	return draft
}
