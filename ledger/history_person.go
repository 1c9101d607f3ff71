package ledger

import (
	"slices"
	"time"

	sm "flow/statemachine"
)

// foldDecisions follows what people have approved, attested and waived, and what anyone has noted.
func (h *History) foldDecisions(event *Event) {
	switch detail := event.Detail.(type) {
	case Approved:
		h.approvals = append(h.approvals, As[Approved](event))
	case RequirementAttested:
		h.attestations = append(h.attestations, As[RequirementAttested](event))
	case FindingWaived:
		h.waivers = append(h.waivers, As[FindingWaived](event))
	case Noted, Resumed:
		h.notes = append(h.notes, event)
	case SpecReturned:
		h.approvals = nil
	case Reopened:
		h.approvals = nil
		if detail.Reason != "" {
			h.notes = append(h.notes, event)
		}
	}
}

// foldTermsApproval follows whether the terms have been approved as a whole, since they were last written.
func (h *History) foldTermsApproval(event *Event) {
	switch detail := event.Detail.(type) {
	case Approved:
		isWhole := func(given Approval) bool { return given.Requirement == "" }
		isAhead := !event.foreign && event.State.Before(sm.Contracted) // a signer may approve frozen terms too
		h.TermsAreApproved = h.TermsAreApproved || isAhead && slices.ContainsFunc(detail.Approvals, isWhole)
	case ContractFrozen, ContractDrafted, SpecImported, SpecReturned, AgentStarted, Reopened:
		h.TermsAreApproved = false
	}
}

// IsApproved reports whether a person in this clone has given an approval since the task was last reopened.
func (h *History) IsApproved(approval Approval) bool {
	return slices.ContainsFunc(h.approvals, func(given *EventOf[Approved]) bool {
		return !given.foreign && slices.Contains(given.Detail.Approvals, approval)
	})
}

// IsApprovedAnywhere is IsApproved for a person in any clone.
func (h *History) IsApprovedAnywhere(approval Approval) bool {
	return latest(h.approvals, func(given Approved) bool { return slices.Contains(given.Approvals, approval) }) != nil
}

// Attestation returns the latest word on a manual requirement for a tree and contract, or nil.
func (h *History) Attestation(requirement string, binding Binding) *EventOf[RequirementAttested] {
	return latest(h.attestations, func(given RequirementAttested) bool {
		return given.Requirement == requirement && given.Binding.SameWork(binding)
	})
}

// Waiver returns the latest excuse for the finding with a fingerprint, or nil.
func (h *History) Waiver(fingerprint string) *EventOf[FindingWaived] {
	return latest(h.waivers, func(given FindingWaived) bool { return given.Finding.Fingerprint == fingerprint })
}

// WaivedFingerprints returns that of each waiver, oldest first.
func (h *History) WaivedFingerprints() []string {
	var fingerprints []string
	for _, waiver := range h.waivers {
		fingerprints = append(fingerprints, waiver.Detail.Finding.Fingerprint)
	}
	return fingerprints
}

// Note is something that was written down for whoever comes next.
type Note struct {
	Time  time.Time `json:"ts"`
	Actor sm.Actor  `json:"actor"`
	Text  string    `json:"text"`
}

// Notes returns the notes, and the reasons for which the task was resumed or reopened, oldest first. It is never nil.
func (h *History) Notes() []Note {
	notes := make([]Note, len(h.notes))
	for i, event := range h.notes {
		notes[i] = Note{Time: event.Time, Actor: event.Actor, Text: ReasonOf(event.Detail)}
		if noted, ok := event.Detail.(Noted); ok {
			notes[i].Text = noted.Text
		}
	}
	return notes
}
