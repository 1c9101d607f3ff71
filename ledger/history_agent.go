package ledger

import sm "flow/statemachine"

// foldAgents follows what flow run needs to know of its earlier turns.
func (h *History) foldAgents(event *Event) {
	if run, ok := AgentOf(event.Detail); ok {
		h.CostUSD += run.CostUSD
	}
	switch detail := event.Detail.(type) {
	case AgentStarted:
		step := detail.Agent.Step
		h.RunningStep, h.UnfinishedStep = step, step
		h.AgentWroteTerms = h.AgentWroteTerms || step == WriteSpec || step == WriteContract
		h.HadDeveloper = true
	case AgentFinished:
		h.RunningStep, h.UnfinishedStep, h.ContractStandsRejected = "", "", false
	case AgentErrored:
		h.RunningStep = ""
	case ContractRejected:
		h.ContractStandsRejected = true
	case Approved:
		h.UnfinishedStep, h.ContractStandsRejected = "", false
	case Resumed:
		h.UnfinishedStep, h.ContractStandsRejected, h.CostUSD = "", false, 0
	case Reopened:
		h.CostUSD = 0
	case VerifyPassed:
		h.passedByAgent = h.RunningStep != "" && !sm.MayVerifyAgentsWork(event.By)
	}
	h.foldTurn(event.Detail)
	h.foldPlan(event)
	h.foldJudged(event)
}

// foldTurn follows whether it is the gates' turn or the agent's.
func (h *History) foldTurn(detail Detail) {
	switch detail.(type) {
	case AgentFinished, VerifyErrored, VerifyWaiting, VerifyFlaky, VerdictStale, FindingWaived:
		h.AwaitsVerdict = true
	case Failure, DevelopmentStarted, AgentStarted, CheckpointConfirmed, VerifyVoided:
		h.AwaitsVerdict = false
	case UpdateConflicted:
		h.AwaitsVerdict, h.isResolving = false, true
	case Updated: // to resolve a conflict is work
		h.AwaitsVerdict, h.isResolving = h.AwaitsVerdict || h.isResolving, false
	}
}

func (h *History) foldPlan(event *Event) {
	switch detail := event.Detail.(type) {
	case DevelopmentStarted, Resumed: // a person may have changed the plan
		h.ConfirmedPlan, h.planIsKnown = Checkpoints{}, false
	case AgentStarted:
		if !h.planIsKnown && detail.Checkpoints != nil {
			h.ConfirmedPlan, h.planIsKnown = *detail.Checkpoints, true
		}
	case CheckpointConfirmed:
		h.ConfirmedPlan, h.planIsKnown = detail.Checkpoints, true
	case VerifyPassed:
		if event.By == sm.Runner { // which asks only when no box is open
			h.ConfirmedPlan, h.planIsKnown = Checkpoints{}, true
		}
	}
}

func (h *History) foldJudged(event *Event) {
	switch event.Detail.(type) {
	case Resumed, Answered, FindingWaived, ContractFrozen: // what was wrong may have been outside the files
		h.judged, h.judgedEarlier = nil, nil
	case AgentStarted:
		h.judgedEarlier = h.judged
	case VerifyPassed, VerifyFailed, CheckpointConfirmed:
		if !Decisive(ChecksOf(event.Detail)).IsNoProgress() { // work that lacked only its tick is new until the tick comes
			h.judged = append(h.judged, As[GateResult](event))
		}
	}
}

// VerdictsBeforeAgent returns the runs that had given a verdict on a binding before the last
// agent started, oldest first. A freeze, a resume, an answer or a waiver wipes that slate.
func (h *History) VerdictsBeforeAgent(binding Binding) []GateRun {
	var runs []GateRun
	for _, event := range h.judgedEarlier {
		if run := event.Detail.Run(); run.Binding == binding {
			runs = append(runs, run)
		}
	}
	return runs
}

// AgentVerifiedItself reports whether the standing verdict was asked for
// while an agent was at work, by someone who may have been that agent.
func (r *Record) AgentVerifiedItself() bool { return r.Verdict != nil && r.History.passedByAgent }
