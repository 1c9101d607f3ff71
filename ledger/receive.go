package ledger

import (
	"context"
	"errors"

	"flow/internal/git"
)

// TraceFolder is the folder of refs that holds each task's trace under its id.
const TraceFolder git.Ref = "refs/flow/tasks/"

// ErrDiverged is Receive's error for a trace that lacks events which are here, and has others in their place.
var ErrDiverged = errors.New("the two logs have gone separate ways")

// Receive takes in a task's trace that has been fetched, with every check of Sync, and sends nothing.
// Unlike Sync, it does not follow a trace that has set aside the line that is here.
// commands is that of SyncRequest. No other command may be at work on the task.
func (l *Ledger) Receive(ctx context.Context, id TaskID, tip git.Hash, commands func(contract []byte) Digest) error {
	objects, err := l.repo.OpenObjects(ctx)
	if err != nil {
		return err
	}
	defer objects.Close()
	request := SyncRequest{Commands: commands, Hold: func(TaskID) (func(), error) { return func() {}, nil }}
	task := &taskSync{syncer: &syncer{Ledger: l, request: request, objects: objects}, id: id, result: &Synced{Task: id}}
	if _, err := task.settle(ctx, tip); err != nil {
		return err
	}
	if task.result.Change == Diverged || task.result.Change == Replaced {
		return ErrDiverged
	}
	return nil
}
