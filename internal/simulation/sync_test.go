package simulation

import (
	"context"
	"os"
	"path/filepath"

	"flow/internal/handler/sync"
	"flow/internal/problem"
	flowtask "flow/internal/task"
	"flow/ledger"
)

// remote returns the repository that the clones sync through, and makes it if need be.
func (r *run) remote() string {
	dir := filepath.Join(r.scene, "remote.git")
	if _, err := os.Stat(dir); err != nil {
		r.git(r.t, "init", "--quiet", "--bare", "--template=", dir)
	}
	return dir
}

// sync is the command that syncs, and keeps this clone's line if there are two.
func (r *run) sync(ctx context.Context, s *flowtask.Store, id ledger.TaskID) (flowtask.Outcome, error) {
	_, err := sync.Sync(ctx, s, sync.Request{Remote: r.remote()})
	if err != nil && problem.Explain(err).Kind == problem.Blocked {
		r.tally["sync with two lines"]++
		_, err = sync.Sync(ctx, s, sync.Request{Remote: r.remote(), Keep: string(ledger.Ours), Task: string(id)})
	}
	return flowtask.Outcome{}, err
}

// noteInOtherClone has a colleague fetch a task, add a note and push that. A task that the remote lacks is left alone.
func (r *run) noteInOtherClone(id ledger.TaskID) {
	world := r.world("human:colleague", &faultyDisk{})
	world.Dir = filepath.Join(r.scene, "other")
	if _, err := os.Stat(world.Dir); err != nil {
		r.clone(r.t, world.Dir, r.plan)
	}
	_, err := r.call(world, r.sync, id)
	r.require(err == nil, faultsPass, "the other clone fetches: %v", err)
	if _, err := r.call(world, commands[note], id); err != nil {
		return
	}
	_, err = r.call(world, r.sync, id)
	r.require(err == nil, faultsPass, "the other clone pushes: %v", err)
	r.tally["note from another clone"]++
}

// checkRemote syncs once more, and compares the remote's trace with the log.
func (r *run) checkRemote(t *task) {
	r.take(step{task: t.id, actor: owner, action: syncTasks})
	traced := r.git(r.t, "--git-dir", r.remote(), "cat-file", "blob", "refs/flow/tasks/"+string(t.id)+":events.jsonl")
	r.require(traced == string(t.log), remoteCatchesUp, "the remote has for %s\n%s", t.id, traced)
}
