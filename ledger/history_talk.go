package ledger

import (
	"slices"
	"time"

	sm "flow/statemachine"
)

// Reply is what a person said to a task's author, with the questions that it answers, if any.
type Reply struct {
	Questions []Question `json:"questions,omitempty"`
	Time      time.Time  `json:"ts"`
	Actor     sm.Actor   `json:"actor"`
	Text      string     `json:"text"`
}

// foldReplies keeps a person's answers. open holds the questions that were open before the event.
func (h *History) foldReplies(event *Event, open []Question) {
	switch detail := event.Detail.(type) {
	case Answered:
		h.Replies = append(h.Replies, Reply{Questions: open, Time: event.Time, Actor: event.Actor, Text: detail.Text})
	case SpecReturned:
		h.Replies = append(h.Replies, Reply{Time: event.Time, Actor: event.Actor, Text: detail.Reason})
	}
}

// foldUnheard follows whether an agent has yet to be started on what a person has said.
func (h *History) foldUnheard(event *Event) {
	switch detail := event.Detail.(type) {
	case Answered:
		h.replyIsUnheard = true
	case SpecReturned:
		h.replyIsUnheard, h.contractIsReturned = true, true
	case AgentStarted:
		h.replyIsUnheard = false
		h.contractIsReturned = h.contractIsReturned && detail.Agent.Step != WriteContract
	case SpecAccepted, VerifyPassed:
		h.replyIsUnheard = false
	case Approved, ContractFrozen:
		if event.State.Before(sm.Developing) {
			h.replyIsUnheard, h.contractIsReturned = false, false
		}
	}
}

// OwesTurn reports whether an agent must be started for a step, however finished its files look, to hear a person's reply.
func (h *History) OwesTurn(step AgentStep) bool {
	return h.replyIsUnheard || step == WriteContract && h.contractIsReturned
}

// foldStance follows the findings that an agent was told to repair, and has had its turn at.
func (h *History) foldStance(event *Event) {
	switch detail := event.Detail.(type) {
	case AgentStarted:
		h.toldOf = nil
		if detail.Agent.Step == Repair && len(h.sinceFreeze) > 0 {
			h.toldOf = Unexcused(h.sinceFreeze[len(h.sinceFreeze)-1].Detail.Run().Checks...)
		}
	case AgentFinished:
		if detail.Agent.Step == Repair {
			h.stoodBy = append(slices.Clip(h.stoodBy), h.toldOf...)
		}
	case VerifyWaiting: // they are before a person now, and stay there when some are waived
		h.stoodBy = append(slices.Clip(h.stoodBy), Unexcused(detail.Checks...)...)
	case ContractFrozen, VerifyPassed:
		h.toldOf, h.stoodBy = nil, nil
	}
}

// StandsBy reports whether a check has findings that block, and an agent that was told of each has left them all in its work.
func (h *History) StandsBy(check Check) bool {
	blocking := Unexcused(check)
	return len(blocking) > 0 && !slices.ContainsFunc(blocking, func(finding Finding) bool {
		return !slices.ContainsFunc(h.stoodBy, func(left Finding) bool { return left.Fingerprint == finding.Fingerprint })
	})
}

// Unexcused returns the findings that keep checks from passing until a person waives them, each once.
// Those are a check's errors or, if it waits for a person and has none, its warnings.
func Unexcused(checks ...Check) []Finding {
	var blocking []Finding
	for _, check := range checks {
		if check.Status != Failed && check.Status != Waiting {
			continue
		}
		hasErrors := slices.ContainsFunc(check.Findings, func(f Finding) bool { return f.Severity == "error" && !f.Waived })
		warningsBlock := !hasErrors && check.Status == Waiting && check.Kind == BuiltInCheck
		for _, finding := range check.Findings {
			isListed := slices.ContainsFunc(blocking, func(f Finding) bool { return f.Fingerprint == finding.Fingerprint })
			if !finding.Waived && !isListed && (warningsBlock || finding.Severity == "error") {
				blocking = append(blocking, finding)
			}
		}
	}
	return blocking
}

// OpenFindings returns those that kept the gates' last run from passing, and that no person has waived since.
func (h *History) OpenFindings() []Finding {
	if len(h.sinceFreeze) == 0 {
		return nil
	}
	found := Unexcused(h.sinceFreeze[len(h.sinceFreeze)-1].Detail.Run().Checks...)
	return slices.DeleteFunc(found, func(finding Finding) bool { return h.Waiver(finding.Fingerprint) != nil })
}
