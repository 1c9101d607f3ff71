package ledger

import sm "flow/statemachine"

// MergeCheck names the check that stands for a conflict with the base.
const MergeCheck = "merge"

// Updated records that the task's branch has taken in a commit of the base.
type Updated struct {
	Base string
}

// Event implements Detail.
func (Updated) Event() sm.Event { return sm.Updated }

// UpdateConflicted records that the worktree holds a conflict with a commit of the base.
type UpdateConflicted struct {
	Base   string
	Checks []Check
	Files  []string
}

// Event implements Detail.
func (UpdateConflicted) Event() sm.Event { return sm.UpdateConflicted }

func (d UpdateConflicted) checks() []Check { return d.Checks }

// Parked sets a task aside, without its slot.
type Parked struct {
	Reason string
}

// Event implements Detail.
func (Parked) Event() sm.Event { return sm.TaskParked }

func (d Parked) reason() string { return d.Reason }

// Unparked brings a parked task back as it was.
type Unparked struct {
	Reason string
}

// Event implements Detail.
func (Unparked) Event() sm.Event { return sm.TaskUnparked }

func (d Unparked) reason() string { return d.Reason }

// IsConflict reports whether a setback, which may be nil, is a conflict with the base.
func (s *Setback) IsConflict() bool {
	return s != nil && s.Check != nil && s.Check.Kind == PreparationCheck && s.Check.Name == MergeCheck
}
