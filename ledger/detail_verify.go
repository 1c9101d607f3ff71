package ledger

import sm "flow/statemachine"

// GateRun is one run of the gates on a task's work.
type GateRun struct {
	Binding Binding
	Base    string // the commit that the diff was taken from
	Commit  string // the head of the task's branch or, for a landing, the result
	Checks  []Check
	Files   []string // those that changed under the run, or that are in conflict
}

func (d GateRun) binding() Binding { return d.Binding }
func (d GateRun) checks() []Check  { return d.Checks }

// Run implements GateResult.
func (d GateRun) Run() GateRun { return d }

// VerifyPassed is a run in which every check passed.
type VerifyPassed struct{ GateRun }

// Event implements Detail.
func (VerifyPassed) Event() sm.Event { return sm.VerifyPassed }

// VerifyFailed is a run in which a check failed.
type VerifyFailed struct {
	GateRun
	MaxAttempts int
}

// Event implements Detail.
func (VerifyFailed) Event() sm.Event { return sm.VerifyFailed }

// Limit implements Failure.
func (d VerifyFailed) Limit() int { return d.MaxAttempts }

// WithLimit implements Failure.
func (d VerifyFailed) WithLimit(maxAttempts int) Failure {
	d.MaxAttempts = maxAttempts
	return d
}

// VerifyFlaky is a run in which a check failed and then passed.
type VerifyFlaky struct{ GateRun }

// Event implements Detail.
func (VerifyFlaky) Event() sm.Event { return sm.VerifyFlaky }

// VerifyErrored is a run in which a check could not run to its end.
type VerifyErrored struct{ GateRun }

// Event implements Detail.
func (VerifyErrored) Event() sm.Event { return sm.VerifyErrored }

// VerifyVoided is a run under which the tree changed.
type VerifyVoided struct{ GateRun }

// Event implements Detail.
func (VerifyVoided) Event() sm.Event { return sm.VerifyVoided }

// VerifyWaiting is a run in which a check needs a person.
type VerifyWaiting struct{ GateRun }

// Event implements Detail.
func (VerifyWaiting) Event() sm.Event { return sm.VerifyWaiting }

// CheckpointConfirmed records that the gates passed on a part of the plan.
type CheckpointConfirmed struct {
	GateRun
	Checkpoints Checkpoints
}

// Event implements Detail.
func (CheckpointConfirmed) Event() sm.Event { return sm.CheckpointConfirmed }

// SideEffectStarted comes before a check with side effects runs, so that a kill cannot make flow forget it.
type SideEffectStarted struct {
	Requirement string
	Binding     Binding
}

// Event implements Detail.
func (SideEffectStarted) Event() sm.Event { return sm.SideEffectStarted }

func (d SideEffectStarted) binding() Binding { return d.Binding }

// VerdictStale withdraws a pass that no longer counts.
type VerdictStale struct {
	Files []string // those that have changed since
}

// Event implements Detail.
func (VerdictStale) Event() sm.Event { return sm.VerdictStale }

// RequirementAttested is a person's word that a manual requirement holds for a tree.
type RequirementAttested struct {
	Requirement string
	Text        string // what the person saw
	Binding     Binding
}

// Event implements Detail.
func (RequirementAttested) Event() sm.Event { return sm.RequirementAttested }

func (d RequirementAttested) binding() Binding { return d.Binding }

// FindingWaived is a person's excuse for one finding.
type FindingWaived struct {
	Finding Finding
	Reason  string
}

// Event implements Detail.
func (FindingWaived) Event() sm.Event { return sm.FindingWaived }

func (d FindingWaived) reason() string { return d.Reason }
