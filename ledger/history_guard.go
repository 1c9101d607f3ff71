package ledger

import "slices"

// foldGuards follows what the hooks need to know of their earlier answers.
func (h *History) foldGuards(event *Event) {
	switch detail := event.Detail.(type) {
	case StopRefused:
		h.StopsRefused++
	case DevelopmentStarted, VerifyPassed, Resumed, Answered:
		h.StopsRefused = 0
	case ObligationOpened:
		h.openings = append(h.openings, As[ObligationOpened](event))
	case ObligationMet:
		h.StopsRefused = 0
		h.met = append(h.met, detail.Opening)
	}
}

// OpenObligation returns the id of the event that last opened an obligation, or "" if that one has been met.
func (h *History) OpenObligation(name string) string {
	opening := latest(h.openings, func(opened ObligationOpened) bool { return opened.Obligation == name })
	if opening == nil || slices.Contains(h.met, opening.ID) {
		return ""
	}
	return opening.ID
}
