package sync

import (
	"slices"

	"flow/ledger"
)

// afterInterruption returns what is left to tell of a sync that was interrupted, which is usually nil.
// Any trouble may be the interruption's own doing. Files that were set aside are still named, since no later sync would.
func (r *Report) afterInterruption() *Report {
	r.Tasks = slices.DeleteFunc(r.Tasks, func(one ledger.Synced) bool { return len(one.Copies) == 0 })
	if len(r.Tasks) == 0 {
		return nil
	}
	for i := range r.Tasks {
		r.Tasks[i].Trouble = ""
	}
	return r
}
