package ledger

import (
	"slices"

	sm "flow/statemachine"
)

// fold adds an event that admit has accepted, and that leads to status. It is the only code
// that changes a Task or a History, for events being written and events being replayed alike.
func (r *Record) fold(event *Event, status sm.Status) {
	r.Status = status
	r.Updated, r.LastActor, r.LastEvent = event.Time, event.Actor, event.ID
	if r.State.Before(sm.Verifying) {
		r.dropVerdict()
	}
	r.foldIntake(event)
	r.foldPath(event)
	r.foldSetback(event)
	r.History.foldReplies(event, r.Questions)
	r.foldTalk(event)
	r.History.fold(event)
}

// foldIntake follows what the task is, and its place in the queue.
func (t *Task) foldIntake(event *Event) {
	switch detail := event.Detail.(type) {
	case Ingested:
		t.Title, t.Origin, t.Created = detail.Title, detail.Origin, event.Time
		t.reorder(detail.Order)
	case TicketChanged:
		t.Title, t.Origin = detail.Title, detail.Origin
	case Triaged:
		t.Type, t.Complexity = detail.Type, detail.Complexity
	case Ordered:
		t.reorder(detail.Order)
	}
}

// foldPath follows what each step leaves behind.
func (t *Task) foldPath(event *Event) {
	switch detail := event.Detail.(type) {
	case ContractFrozen:
		t.freeze(detail.Freeze)
	case SpecChanged, ContractChanged:
		t.thaw()
	case WorkspaceAssigned:
		t.assign(detail.Workspace, event.foreign)
	case DevelopmentStarted:
		t.Developed = true
	case VerifyPassed:
		t.Verdict = &detail.Binding
		t.tally(detail.Checks)
	case VerifyFlaky, VerifyWaiting:
		t.tally(ChecksOf(detail))
	case Failure:
		if result, ranGates := detail.(GateResult); ranGates {
			t.tally(result.Run().Checks)
		}
	case WorkCommitted:
		t.Commit = detail.Commit
	case PullRequestOpened:
		t.PullRequest = detail.URL
	case Closed:
		t.close(detail.Resolution, detail.Commit, "")
	case TaskAbandoned:
		t.close(Abandoned, detail.Commit, detail.SavedRef)
	case Reopened:
		t.Resolution, t.Commit = "", ""
		t.thaw()
	}
}

// foldSetback follows the latest thing that went against the task. It replaces a Setback
// and never changes one, since copies of the task share it.
func (t *Task) foldSetback(event *Event) {
	switch detail := event.Detail.(type) {
	case SpecAccepted, ContractFrozen, CheckpointConfirmed, VerifyPassed, Closed, TaskAbandoned:
		t.Setback = nil
	case Failure, VerifyFlaky, VerifyWaiting, VerifyErrored, VerifyVoided, VerdictStale, UpdateConflicted, SpecChanged, ContractChanged, SpecReturned:
		t.Setback = setbackOf(event)
	case Updated:
		if t.Setback.IsConflict() && !t.Blocked { // a block needs its setback
			t.Setback = nil
		}
	case RequirementAttested, Approved, FindingWaived:
		if t.isAnsweredBy(detail) {
			answered := *t.Setback
			answered.Answered = true
			t.Setback = &answered
		}
	case Blocked:
		reported := setbackOf(event)
		if t.Setback != nil && detail.Reason == "" { // with a reason, a limit was reached, whatever went wrong before
			*reported = *t.Setback
		}
		reported.Report = detail.Evidence[0].Path
		t.Setback = reported
	}
}

func setbackOf(event *Event) *Setback {
	return &Setback{
		Event: event.Name, Summary: event.Summary, Reason: ReasonOf(event.Detail), Check: Decisive(ChecksOf(event.Detail)),
	}
}

// isAnsweredBy reports whether a person's word is the one that the last run waited for.
func (t *Task) isAnsweredBy(word Detail) bool {
	if t.Setback == nil || t.Setback.Event != sm.VerifyWaiting || t.Setback.Check == nil {
		return false
	}
	awaited := t.Setback.Check
	switch word := word.(type) {
	case RequirementAttested:
		return word.Requirement == awaited.Name
	case Approved:
		isAwaited := func(given Approval) bool { return given.Requirement == awaited.Name }
		return awaited.Command != "" && slices.ContainsFunc(word.Approvals, isAwaited)
	case FindingWaived:
		finding := t.Setback.AwaitedFinding()
		return finding != nil && finding.Fingerprint == word.Finding.Fingerprint
	}
	return false
}

func (t *Task) reorder(order *Order) {
	if order != nil {
		t.Order = *order
	}
}

// assign takes only the branch from another clone's workspace, so that this clone's own is found again.
func (t *Task) assign(workspace Workspace, foreign bool) {
	t.Elsewhere = foreign
	if foreign {
		t.Branch = workspace.Branch
		return
	}
	t.Workspace = workspace
	if t.Ports == nil {
		t.Ports = map[string]int{}
	}
}

func (t *Task) freeze(freeze Freeze) {
	t.SpecSHA, t.ContractSHA = freeze.Spec, freeze.Contract
	t.Requirements = append([]Requirement{}, freeze.Requirements...)
	t.Gates = []Gate{}
	for _, name := range freeze.Gates {
		t.Gates = append(t.Gates, Gate{Name: name})
	}
}

func (t *Task) thaw() {
	t.SpecSHA, t.ContractSHA = "", ""
	t.Gates, t.Requirements = []Gate{}, []Requirement{}
}

func (t *Task) close(resolution Resolution, commit, savedRef string) {
	t.Resolution, t.Commit, t.SavedRef = resolution, commit, savedRef
	t.Workspace = Workspace{Branch: t.Branch, Ports: map[string]int{}}
	t.Elsewhere = false
}

// dropVerdict withdraws a pass. The marks of a failed run stay: they show how far it got.
func (t *Task) dropVerdict() {
	if t.Verdict == nil {
		return
	}
	t.Verdict, t.Commit, t.PullRequest = nil, "", ""
	t.Gates = slices.Clone(t.Gates) // copies of the task share them
	for i := range t.Gates {
		t.Gates[i] = Gate{Name: t.Gates[i].Name}
	}
	t.markRequirements(nil)
}

// tally marks the gates and the requirements that passed in a run.
func (t *Task) tally(checks []Check) {
	t.Gates = []Gate{}
	ended := map[string]CheckStatus{}
	for _, check := range checks {
		switch {
		case check.Kind == RequirementCheck:
			ended[check.Name] = check.Status
		case check.Kind != PreparationCheck && check.Status != Skipped:
			t.Gates = append(t.Gates, Gate{Name: check.Name, Passes: check.Status == Passed, NotShown: check.Status == NotShown})
		}
	}
	t.markRequirements(ended)
}

func (t *Task) markRequirements(ended map[string]CheckStatus) {
	t.Requirements = slices.Clone(t.Requirements) // copies of the task share them
	for i, requirement := range t.Requirements {
		t.Requirements[i].Passes = ended[requirement.ID] == Passed
		t.Requirements[i].NotShown = ended[requirement.ID] == NotShown
	}
}
