package ledger

import "slices"

// foldRuns follows what the gates have found.
func (h *History) foldRuns(event *Event) {
	if run := As[GateResult](event); run != nil {
		h.runs = append(h.runs, run)
		h.sinceFreeze = append(h.sinceFreeze, run)
	}
	if checks := ChecksOf(event.Detail); len(checks) > 0 {
		h.findings = append(h.findings, checks)
	}
	switch event.Detail.(type) {
	case VerifyPassed:
		h.LastPass = As[VerifyPassed](event)
	case VerifyFailed:
		h.failures = append(h.failures, As[VerifyFailed](event))
	case LandVerified:
		h.landingPasses = append(h.landingPasses, As[LandVerified](event))
	case ContractFrozen:
		h.sinceFreeze = nil
	case Resumed:
		h.failures = nil
	case Reopened:
		h.landingPasses = nil
	}
	h.foldFault(event)
	h.foldSideEffects(event)
	h.foldStreak(event.Detail)
}

func (h *History) foldFault(event *Event) {
	switch event.Detail.(type) {
	case VerifyPassed, CheckpointConfirmed, ContractFrozen:
		h.fault = nil
	case Failure:
		if setback := setbackOf(event); !setback.Check.IsNoProgress() {
			h.fault = setback
		}
	}
}

func (h *History) foldStreak(detail Detail) {
	switch detail.(type) {
	case Failure, SpecAccepted, ContractFrozen, CheckpointConfirmed, VerifyPassed, VerifyWaiting, ReviewPassed,
		Resumed, Reopened, Answered, SpecReturned:
		h.FruitlessRuns = 0
	default:
		if IsFruitless(detail) {
			h.FruitlessRuns++
		}
	}
}

// IsFruitless reports whether an event is a run of the gates or of an agent that ended without a verdict.
// It leaves out one that was interrupted, which is somebody's choice, and the adviser, whom no step needs.
func IsFruitless(detail Detail) bool {
	switch detail := detail.(type) {
	case AgentErrored:
		return detail.Reason != Interrupted && detail.Agent.Step != Advise
	case VerifyErrored, VerifyVoided:
		check := Decisive(ChecksOf(detail))
		return check != nil && check.Summary != Interrupted
	}
	return false
}

// LastRun returns the latest run with a binding since the freeze, however it ended, or nil.
func (h *History) LastRun(binding Binding) *EventOf[GateResult] {
	return latest(h.sinceFreeze, func(result GateResult) bool { return result.Run().Binding == binding })
}

// HasPassed reports whether a check has passed in any run on a tree and contract.
func (h *History) HasPassed(kind CheckKind, name string, binding Binding) bool {
	return latest(h.runs, func(result GateResult) bool {
		run := result.Run()
		return run.Binding.SameWork(binding) && run.hasPassed(kind, name)
	}) != nil
}

func (d GateRun) hasPassed(kind CheckKind, name string) bool {
	return slices.ContainsFunc(d.Checks, func(check Check) bool {
		return check.Kind == kind && check.Name == name && check.Status == Passed
	})
}

// EarlierFailure returns a check as it last failed a verification with this binding, or nil.
// It looks no further back than a person's last resume, which settles all before it.
func (h *History) EarlierFailure(kind CheckKind, name string, binding Binding) *Check {
	for _, failure := range slices.Backward(h.failures) {
		failed := Decisive(failure.Detail.Checks)
		if failure.Detail.Binding == binding && failed != nil && failed.Kind == kind && failed.Name == name {
			return failed
		}
	}
	return nil
}

// LandingPasses returns those with a binding since the task was last reopened, newest first.
func (h *History) LandingPasses(binding Binding) []*EventOf[LandVerified] {
	var passes []*EventOf[LandVerified]
	for _, pass := range slices.Backward(h.landingPasses) {
		if pass.Detail.Binding == binding {
			passes = append(passes, pass)
		}
	}
	return passes
}

// Finding returns the finding with a fingerprint as it was last recorded, or nil.
func (h *History) Finding(fingerprint string) *Finding {
	for _, checks := range slices.Backward(h.findings) {
		for _, check := range checks {
			for _, finding := range check.Findings {
				if finding.Fingerprint == fingerprint {
					return &finding
				}
			}
		}
	}
	return nil
}

// StandingSetback returns what was last found wrong with the work, if the
// latest setback is only that nothing was done about it. Otherwise it returns nil.
func (r *Record) StandingSetback() *Setback {
	if r.Setback == nil || !r.Setback.Check.IsNoProgress() {
		return nil
	}
	return r.History.fault
}
