package next

import "flow/ledger"

// LandAfterWork returns the short way out of developing, for a person who does the work.
func LandAfterWork(task *ledger.Task) Step {
	return byAnyone("Do the work in "+task.Worktree+"\nWhen it is done, have it verified and landed", "flow land "+string(task.ID))
}
