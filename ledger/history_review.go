package ledger

import "slices"

// foldReviews follows the verdicts of people and of the blind reviewer.
func (h *History) foldReviews(event *Event) {
	switch detail := event.Detail.(type) {
	case ReviewMissed:
		h.misses = append(h.misses, detail)
	case ReviewDeferred:
		h.deferrals = append(h.deferrals, As[ReviewDeferred](event))
	case Reopened:
		h.lapsedReviews = len(h.reviews)
	case ReviewResult:
		h.reviews = append(h.reviews, As[ReviewResult](event))
		if failed, ok := detail.(ReviewFailed); ok && failed.Objection != "" {
			h.lapsedReviews = len(h.reviews)
		}
		if verdict := detail.Verdict(); verdict.Overrules != "" {
			h.misses = append(h.misses, ReviewMissed{Bug: verdict.Reason, Pass: verdict.Overrules})
		}
	}
	if pass := As[ReviewPassed](event); pass != nil {
		h.LastReviewPass, h.deferrals = pass, nil
		if pass.Detail.Review != nil {
			h.BlindPasses = append(h.BlindPasses, pass)
		}
	}
}

// LastReview returns the latest verdict on a tree and contract, whoever gave it, or nil.
// The gates' config plays no part, or editing it would buy another answer.
func (h *History) LastReview(binding Binding) *EventOf[ReviewResult] {
	return latest(h.reviews, func(given ReviewResult) bool { return given.Verdict().Binding.SameWork(binding) })
}

// StandingReview returns the passing review that holds for a tree and contract, or nil.
// A later verdict on them ends it, and so do a bug that it missed, a later objection and a reopening of the task.
func (h *History) StandingReview(binding Binding) *EventOf[ReviewPassed] {
	last := h.LastReview(binding)
	if last == nil || !slices.Contains(h.reviews[h.lapsedReviews:], last) || len(h.MissedBy(last.ID)) > 0 {
		return nil
	}
	return As[ReviewPassed](last.Event)
}

// IsLeftToPerson reports whether the blind reviewer has left the review of a tree and contract to a person.
func (h *History) IsLeftToPerson(binding Binding) bool {
	return latest(h.deferrals, func(deferred ReviewDeferred) bool { return deferred.Binding.SameWork(binding) }) != nil
}

// MissedBy returns the bugs that were found after the review with this event id.
// A person's reason for overruling it counts as one. It is never nil.
func (h *History) MissedBy(pass string) []string {
	bugs := []string{}
	for _, miss := range h.misses {
		if miss.Pass == pass {
			bugs = append(bugs, miss.Bug)
		}
	}
	return bugs
}
