package setup

import (
	"context"
	"fmt"

	"flow/internal/handler/land"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

// restoreDrafts gives tasks whose folders are back from the trace the edits that are newer than it.
func (d *doctor) restoreDrafts(ids []ledger.TaskID, results area) {
	for _, id := range ids {
		record, err := d.project.Load(id)
		if err != nil {
			continue // the repair has named it
		}
		restored, err := terms.RestoreDrafts(d.project, &record.Task)
		results.faultIf(err)
		if restored > 0 {
			cause := "restored " + text.Count(restored, "file") + " as `flow contract check` last saw them"
			remark := ledger.Remark{Task: id, File: record.Dir, Cause: cause}
			results.checkup.Repairs = append(results.checkup.Repairs, ledger.Restoration{Remark: remark})
		}
	}
}

// finishInterrupted clears up after each landing, close and abandon that was killed.
func (d *doctor) finishInterrupted(ctx context.Context, results area) error {
	if d.configErr != nil {
		return nil
	}
	p, store := d.project, task.NewStore(d.project)
	halfMoved := p.Main.HalfMoved()
	if err := workspace.UndoInterruptedLanding(ctx, store.Locks, p); err != nil {
		return err
	}
	for _, dir := range halfMoved {
		results.okf("%s agrees with its branch again, after a landing that was interrupted", dir)
	}
	listing, err := p.Ledger.List(ctx)
	if err != nil {
		return fmt.Errorf("list the tasks: %w", err)
	}
	for _, listed := range listing.Tasks {
		if !workspace.AwaitsRemoval(p, &listed) {
			continue
		}
		outcome, err := store.WithLock(ctx, listed.ID, func(t *task.Session) error {
			_, err := land.ClearUp(ctx, t)
			return err
		})
		results.faultIf(err)
		for _, remark := range outcome.Remarks {
			results.okf("%s", remark)
		}
	}
	return nil
}
