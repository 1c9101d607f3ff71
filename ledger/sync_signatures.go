package ledger

import (
	"context"
	"fmt"
)

// vetSignatures refuses their line if it brings a decision that was written past the signers.
// One that is only dated comes in, and holds its task up until a signer has vouched for it.
func (t *taskSync) vetSignatures(ctx context.Context) error {
	found, err := t.theirs.record.CheckSignatures(ctx, t.request.Signers)
	if err != nil {
		return err
	}
	known := len(t.theirs.record.Events) - len(t.newEvents(t.theirs))
	for _, doubt := range found.Doubts {
		if doubt.Line > known && !doubt.Dated {
			return fmt.Errorf("%s:%d: %s; fetch the base if it has a new signer, or have a signer run `flow sign %s` where that was decided",
				eventsFile, doubt.Line, doubt.Cause, t.id)
		}
	}
	return nil
}
