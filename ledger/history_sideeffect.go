package ledger

import "slices"

// SideEffect is the latest start of a check with side effects on one tree, and what has followed it.
type SideEffect struct {
	SideEffectStarted
	Passed        bool // it is on record as passed; otherwise it failed, or nobody knows how far it got
	ApprovedAgain bool // a person in this clone has approved the requirement since
}

// foldSideEffects follows each start of a check with side effects.
func (h *History) foldSideEffects(event *Event) {
	switch detail := event.Detail.(type) {
	case SideEffectStarted:
		h.sideEffects = append(h.sideEffects, SideEffect{SideEffectStarted: detail})
	case Approved:
		h.amendSideEffects(func(started *SideEffect) {
			names := func(given Approval) bool { return given.Requirement == started.Requirement }
			if !event.foreign && slices.ContainsFunc(detail.Approvals, names) {
				started.ApprovedAgain = true
			}
		})
	case GateResult:
		run := detail.Run()
		h.amendSideEffects(func(started *SideEffect) {
			if run.Binding.SameWork(started.Binding) && run.hasPassed(RequirementCheck, started.Requirement) {
				started.Passed = true
			}
		})
	}
}

// amendSideEffects changes a copy of the list, since copies of the History share it.
func (h *History) amendSideEffects(amend func(*SideEffect)) {
	h.sideEffects = slices.Clone(h.sideEffects)
	for i := range h.sideEffects {
		amend(&h.sideEffects[i])
	}
}

// LastSideEffect returns the latest start of a requirement's check on a tree, under any contract, or nil.
func (h *History) LastSideEffect(requirement, tree string) *SideEffect {
	for _, started := range slices.Backward(h.sideEffects) {
		if started.Requirement == requirement && started.Binding.Tree == tree {
			return &started
		}
	}
	return nil
}
