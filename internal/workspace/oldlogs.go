package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"flow/internal/project"
	"flow/ledger"
	sm "flow/statemachine"
)

// Raw logs are kept for the tasks that closed last, within both of these limits. Each record keeps its excerpt.
const (
	tasksWithLogs = 10
	closedLogSize = 16 << 20
)

// rawLogs matches the output of checks and agents, from a task's folder.
const rawLogs = "artifacts/*/{[0-9][0-9]*-*,agent}.log"

// pruneLogs deletes the raw logs of closed tasks that are beyond the limits.
// It marks a task that has lost them all with its last event, so that it is not searched again.
func pruneLogs(ctx context.Context, p *project.Project) error {
	listing, err := p.Ledger.List(ctx)
	if err != nil {
		return fmt.Errorf("list the tasks: %w", err)
	}
	closed := slices.DeleteFunc(listing.Tasks, func(one ledger.Task) bool { return one.State != sm.Closed })
	slices.SortStableFunc(closed, func(a, b ledger.Task) int { return b.Updated.Compare(a.Updated) })
	recent := min(len(closed), tasksWithLogs)

	room := int64(closedLogSize)
	for _, one := range closed[:recent] {
		if room, err = keepLogsWithin(one.Dir, room); err != nil {
			return err
		}
	}
	marks := filepath.Join(p.Main.CommonDir, "flow", "pruned")
	for _, one := range closed[recent:] {
		mark := filepath.Join(marks, string(one.ID))
		if seen, _ := os.ReadFile(mark); string(seen) == one.LastEvent {
			continue
		}
		if _, err := keepLogsWithin(one.Dir, -1); err != nil {
			return err
		}
		// Without its mark, the task is only searched again.
		_ = os.MkdirAll(marks, 0o777)
		_ = os.WriteFile(mark, []byte(one.LastEvent), 0o666)
	}
	return nil
}

// keepLogsWithin keeps those of a task's raw logs that fit in room bytes, the newest first, and returns the room that is left.
func keepLogsWithin(dir string, room int64) (int64, error) {
	type log struct {
		path string
		fs.FileInfo
	}
	var logs []log
	err := doublestar.GlobWalk(os.DirFS(dir), rawLogs, func(name string, entry fs.DirEntry) error {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			logs = append(logs, log{filepath.Join(dir, filepath.FromSlash(name)), info})
		}
		return nil
	}, doublestar.WithNoFollow())
	if err != nil {
		return room, fmt.Errorf("find the logs in %s: %w", dir, err)
	}
	slices.SortStableFunc(logs, func(a, b log) int { return b.ModTime().Compare(a.ModTime()) })
	for _, one := range logs {
		if one.Size() <= room {
			room -= one.Size()
		} else if err := os.Remove(one.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return room, err
		}
	}
	return room, nil
}
