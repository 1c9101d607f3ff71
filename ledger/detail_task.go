package ledger

import sm "flow/statemachine"

// WorkspaceAssigned says where the task's work is done.
type WorkspaceAssigned struct {
	Workspace Workspace
	Clone     CloneID // the one that it holds in; Append fills it in
}

// Event implements Detail.
func (WorkspaceAssigned) Event() sm.Event { return sm.WorkspaceAssigned }

// DevelopmentStarted records that the worktree is ready.
type DevelopmentStarted struct{}

// Event implements Detail.
func (DevelopmentStarted) Event() sm.Event { return sm.DevelopmentStarted }

// Noted leaves words for whoever works on the task next.
type Noted struct {
	Text string
}

// Event implements Detail.
func (Noted) Event() sm.Event { return sm.Noted }

// Blocked stops a task until a person resumes it.
type Blocked struct {
	Reason   string     // only where no setback comes with it
	Evidence []Evidence // the report
}

// Event implements Detail.
func (Blocked) Event() sm.Event { return sm.TaskBlocked }

func (d Blocked) reason() string       { return d.Reason }
func (d Blocked) evidence() []Evidence { return d.Evidence }

// Resumed lifts a block, and gives the task its attempts again.
type Resumed struct {
	Reason string
}

// Event implements Detail.
func (Resumed) Event() sm.Event { return sm.TaskResumed }

func (d Resumed) reason() string { return d.Reason }

// TaskAbandoned closes a task from any state, as abandoned.
type TaskAbandoned struct {
	Reason   string
	Commit   string // the tip of its branch, if it has one
	SavedRef string // holds what was uncommitted, if anything was
}

// Event implements Detail.
func (TaskAbandoned) Event() sm.Event { return sm.TaskAbandoned }

func (d TaskAbandoned) reason() string { return d.Reason }

// Reopened starts a closed task again at specified.
type Reopened struct {
	Reason string
}

// Event implements Detail.
func (Reopened) Event() sm.Event { return sm.TaskReopened }

func (d Reopened) reason() string { return d.Reason }

// Vouched is a signer's word for the earlier decisions that no signer stood behind. The event names them.
type Vouched struct{}

// Event implements Detail.
func (Vouched) Event() sm.Event { return sm.Vouched }
