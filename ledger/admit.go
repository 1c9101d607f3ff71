package ledger

import (
	"errors"
	"slices"

	sm "flow/statemachine"
)

var errNoDetail = errors.New("the event lacks its data")

// Allows returns the *statemachine.Refusal with which Append would turn an entry down, or nil.
// Before the entry's Detail is known, ask May.
func (r *Record) Allows(entry Entry) error { return r.May(r.MoveOf(entry)) }

// May is Status.May for a task that may have an open question.
func (r *Record) May(move sm.Move) error {
	move.Unanswered = r.IsAsking()
	return r.Status.May(move)
}

// MoveOf returns an entry as the rules see it, with all the circumstances that the log can tell.
func (r *Record) MoveOf(entry Entry) sm.Move { return r.moveOf(entry, r.History.IsApproved) }

// TermsOf returns what the log can tell of who may make a freeze.
// What only the spec, the contract and the config can tell is for the caller to add.
func (r *Record) TermsOf(freeze Freeze) sm.Terms { return r.termsOf(freeze, r.History.IsApproved) }

func (r *Record) moveOf(entry Entry, isApproved func(Approval) bool) sm.Move {
	move := sm.Move{Actor: entry.Actor, By: entry.By, Unanswered: r.IsAsking()}
	if entry.Detail == nil {
		return move
	}
	move.Event = entry.Detail.Event()
	if failure, ok := entry.Detail.(Failure); ok {
		move.MaxAttempts = failure.Limit()
	}
	switch detail := entry.Detail.(type) {
	case ContractFrozen:
		move.Terms = r.termsOf(detail.Freeze, isApproved)
	case Closed:
		move.Unmerged = detail.Resolution != Merged
	case ReviewKept:
		move.Unreviewed = r.History.StandingReview(detail.Binding) == nil
	case ReviewResult:
		verdict := detail.Verdict()
		move.Review.LeavesObjection = move.Event == sm.ReviewPassed && r.unconfirmedBy(verdict.Review)
		move.Review.HasReason = verdict.Reason != ""
		if earlier := r.History.LastReview(verdict.Binding); earlier != nil {
			move.Review.Earlier, move.Review.EarlierBy = earlier.Name, earlier.Actor
		}
	}
	return move
}

func (r *Record) termsOf(freeze Freeze, isApproved func(Approval) bool) sm.Terms {
	terms := sm.Terms{Approved: isApproved(Approval{SHA256: freeze.Contract}), Developed: r.Developed, NoNewCheck: true}
	for _, requirement := range freeze.Requirements {
		switch requirement.Kind {
		case newRequirement:
			terms.NoNewCheck = false
		case manualRequirement:
			if !isApproved(ManualApproval(requirement.ID, requirement.Statement)) {
				terms.UnapprovedManual = append(terms.UnapprovedManual, requirement.ID)
			}
		}
	}
	return terms
}

// admit returns the status after an event, or why the event cannot follow the record.
// An approval of any clone counts here, since the event may have been written there.
func (r *Record) admit(event *Event) (sm.Status, error) {
	move := r.moveOf(Entry{Actor: event.Actor, By: event.By, Detail: event.Detail}, r.History.IsApprovedAnywhere)
	move.Event = event.Name // an unknown one has no Detail
	status, err := r.Apply(move)
	if err != nil {
		return status, err
	}
	if !isComplete(event.Detail) {
		return status, errNoDetail
	}
	return status, r.checkBinding(event.Detail)
}

// isComplete reports whether an event carries what the fold and its readers rely on.
func isComplete(detail Detail) bool {
	switch detail := detail.(type) {
	case Ingested:
		return detail.Title != ""
	case TicketChanged:
		return detail.Title != ""
	case Asked:
		return detail.Text != ""
	case Answered:
		return detail.Text != ""
	case Triaged:
		return slices.Contains(TaskTypes(), detail.Type) && slices.Contains(Complexities(), detail.Complexity)
	case ContractFrozen:
		return detail.Freeze.Contract != ""
	case WorkspaceAssigned:
		return detail.Workspace.Branch != "" || detail.Workspace.Worktree != ""
	case Blocked:
		return len(detail.Evidence) > 0
	case AgentStarted, AgentFinished, AgentErrored:
		_, ran := AgentOf(detail)
		return ran
	case CheckpointConfirmed:
		return detail.Checkpoints != Checkpoints{}
	case Failure:
		return detail.Limit() > 0
	case FindingWaived:
		return detail.Finding.Fingerprint != ""
	case Approved:
		return len(detail.Approvals) > 0
	case RequirementAttested:
		return detail.Binding != Binding{}
	case SideEffectStarted:
		return detail.Requirement != "" && detail.Binding != Binding{}
	}
	return true
}

// checkBinding refuses an event that does not speak of the tree and the contract that it must.
// The rules have allowed the event, so a task that needs a verdict has one.
func (t *Task) checkBinding(detail Detail) error {
	binding, bound := BindingOf(detail)
	switch detail := detail.(type) {
	case VerifyPassed:
		if !bound || binding.Contract != t.ContractSHA || Decisive(detail.Checks) != nil {
			return errors.New("a pass must be for the frozen contract, with no check against it")
		}
		if sm.Verifying.Before(t.State) && binding != *t.Verdict {
			return errors.New("a pass for another tree cannot keep the review")
		}
	case ReviewPassed, ReviewKept, WorkCommitted, CloseVerified, LandVerified, WorkLanded, Closed:
		if binding != *t.Verdict {
			return errors.New("the step is not for the tree that passed the gates")
		}
	}
	return nil
}
