package ledger

import sm "flow/statemachine"

// WorkCommitted records that the task's branch has the reviewed tree.
type WorkCommitted struct {
	Binding Binding
	Commit  string
}

// Event implements Detail.
func (WorkCommitted) Event() sm.Event { return sm.WorkCommitted }

func (d WorkCommitted) binding() Binding { return d.Binding }

// CloseVerified records that the gates passed in a clean checkout.
type CloseVerified struct{ GateRun }

// Event implements Detail.
func (CloseVerified) Event() sm.Event { return sm.CloseVerified }

// CloseFailed records that a check failed in a clean checkout.
type CloseFailed struct {
	GateRun
	MaxAttempts int
}

// Event implements Detail.
func (CloseFailed) Event() sm.Event { return sm.CloseFailed }

// Limit implements Failure.
func (d CloseFailed) Limit() int { return d.MaxAttempts }

// WithLimit implements Failure.
func (d CloseFailed) WithLimit(maxAttempts int) Failure {
	d.MaxAttempts = maxAttempts
	return d
}

// LandVerified records that the gates passed on the task and the base together. The base has yet to move.
type LandVerified struct{ GateRun }

// Event implements Detail.
func (LandVerified) Event() sm.Event { return sm.LandVerified }

// LandFailed records that the task conflicts with the base, or a check failed on the two together.
type LandFailed struct {
	GateRun
	MaxAttempts int
}

// Event implements Detail.
func (LandFailed) Event() sm.Event { return sm.LandFailed }

// Limit implements Failure.
func (d LandFailed) Limit() int { return d.MaxAttempts }

// WithLimit implements Failure.
func (d LandFailed) WithLimit(maxAttempts int) Failure {
	d.MaxAttempts = maxAttempts
	return d
}

// WorkLanded records that the base has moved to the task's commit.
type WorkLanded struct {
	Binding Binding
	Commit  string
}

// Event implements Detail.
func (WorkLanded) Event() sm.Event { return sm.WorkLanded }

func (d WorkLanded) binding() Binding { return d.Binding }

// Closed ends a committed task.
type Closed struct {
	Binding    Binding
	Commit     string
	Resolution Resolution
}

// Event implements Detail.
func (Closed) Event() sm.Event { return sm.TaskClosed }

func (d Closed) binding() Binding { return d.Binding }

// PullRequestOpened records that the branch was pushed, and proposed with its evidence.
type PullRequestOpened struct {
	URL     string `stored:"Text"`
	Binding Binding
	Commit  string
}

// Event implements Detail.
func (PullRequestOpened) Event() sm.Event { return sm.PullRequestOpened }

func (d PullRequestOpened) binding() Binding { return d.Binding }
