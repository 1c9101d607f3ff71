package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// trace is one copy of a task's trace.
type trace struct {
	tip  git.Hash
	from *remote // nil for the clone's own
}

// traces returns the copies of each task's trace. That of the base's repository comes first, so no other can replace it.
func (c *clone) traces(ctx context.Context) (map[ledger.TaskID][]trace, error) {
	own, err := c.main.RefsUnder(ctx, ledger.TraceFolder)
	if err != nil {
		return nil, fmt.Errorf("list the clone's tasks: %w", err)
	}
	all := map[ledger.TaskID][]trace{}
	add := func(tips map[git.Ref]git.Hash, from *remote) {
		for ref, tip := range tips {
			name, isTrace := strings.CutPrefix(string(ref), string(ledger.TraceFolder))
			if id, err := ledger.ParseTaskID(name); isTrace && err == nil {
				all[id] = append(all[id], trace{tip: tip, from: from})
			}
		}
	}
	for _, listed := range c.remotes {
		add(listed.Tips, listed)
	}
	add(own, nil)
	return all, nil
}

// taskOf returns the task that a branch is named after, or "".
func taskOf(branch git.Branch) ledger.TaskID {
	name, found := strings.CutPrefix(string(branch), project.BranchFolder+"/")
	if id, err := ledger.ParseTaskID(name); found && err == nil {
		return id
	}
	return ""
}

// findTask returns the pull request's task, whose record it brings into the temporary project, or "" if it has none.
func (c *check) findTask(ctx context.Context) (ledger.TaskID, error) {
	traces, err := c.clone.traces(ctx)
	if err != nil {
		return "", err
	}
	id := taskOf(c.pullRequest.branch)
	if c.request.Task != "" {
		id, err = c.project.TaskID(c.request.Task)
		if err != nil {
			return "", err
		}
	}
	if c.request.Task == "" && traces[id] == nil {
		if named, err := c.findTaskInCommits(ctx, traces); err != nil || named != "" || id == "" {
			return named, err
		}
	}
	return id, c.receive(ctx, id, traces[id])
}

// findTaskInCommits chooses among the tasks that the commits name: the one with a review of this tree, or else
// the only one that is under way. A message may mention an old or a future task, and that makes no claim on the work.
func (c *check) findTaskInCommits(ctx context.Context, traces map[ledger.TaskID][]trace) (ledger.TaskID, error) {
	var reviewed, underWay []ledger.TaskID
	for _, id := range c.pullRequest.namedAmong(slices.Sorted(maps.Keys(traces))) {
		if err := c.receive(ctx, id, traces[id]); err != nil {
			return "", err
		}
		record, err := c.project.Load(id)
		if err != nil {
			return "", err
		}
		if _, review := c.lastReview(record); review != nil {
			reviewed = append(reviewed, id)
		} else if record.Developed && record.State != sm.Closed {
			underWay = append(underWay, id)
		}
	}
	candidates := reviewed
	if len(reviewed) == 0 {
		candidates = underWay
	}
	switch len(candidates) {
	case 0:
		return "", nil
	case 1:
		return candidates[0], nil
	}
	return "", problem.Failed.Errorf("the commits belong to several tasks (%s), and no one review covers them all", text.List(candidates)).
		WithHint("Open a pull request for each task. If the commits only mention the others, name the right one with --task.")
}

// namedAmong returns those of some tasks that a commit's message names. A merge's has no say.
func (pr *pullRequest) namedAmong(ids []ledger.TaskID) []ledger.TaskID {
	var messages strings.Builder
	for _, commit := range pr.commits {
		if len(commit.Parents) < 2 {
			fmt.Fprintln(&messages, commit.Message)
		}
	}
	all := strings.ToLower(messages.String())
	return slices.DeleteFunc(ids, func(id ledger.TaskID) bool {
		return !strings.Contains(all, strings.ToLower(string(id))) || !hygiene.NamesTask(all, string(id)) // the first test is quicker
	})
}

// receive fetches the copies of a task's trace into the temporary project, and audits the result.
func (c *check) receive(ctx context.Context, id ledger.TaskID, copies []trace) error {
	if len(copies) == 0 {
		return problem.Failed.Errorf("%s is in no ledger that this check can read", id).
			WithHint("Send it from the clone that has it, to the repository that has the branch: flow sync")
	}
	for _, copied := range copies {
		where := "this clone"
		if copied.from != nil {
			where = string(copied.from.name)
			if err := c.clone.fetch(ctx, copied.from, copied.tip); err != nil {
				return err
			}
		} else if err := audit(ctx, ledger.In(c.clone.main, c.project.LedgerOptions()), id); err != nil {
			return err
		}
		err := c.store.Ledger.Receive(ctx, id, copied.tip, terms.DigestCommandsIn)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ledger.ErrDiverged):
			return problem.Failed.Errorf("%s: its log in %s has diverged from that in %s", id, where, copies[0].from.name).
				WithHint("Run `flow sync` with each of them, and have a person choose the line that goes on.")
		case err != nil:
			return problem.Failed.Errorf("%s: its ledger in %s does not pass the audit: %w", id, where, err).WithHint(auditHint, id)
		}
	}
	return audit(ctx, c.store.Ledger, id)
}

const auditHint = "Run `flow audit %s` in the clone that sent it."

// audit fails a task whose record in a ledger is damaged. A trace without a folder, as after a fetch by hand, is left to Receive.
func audit(ctx context.Context, records *ledger.Ledger, id ledger.TaskID) error {
	if _, err := records.Task(id); errors.Is(err, ledger.ErrNoTask) {
		return nil
	}
	found, err := records.Audit(ctx, ledger.AuditScope{Task: id})
	if err != nil {
		return fmt.Errorf("audit the ledger: %w", err)
	}
	return explainRemarks(id, "its ledger does not pass the audit", found.Damage)
}

// explainRemarks returns the failure for what an audit has found, or nil if that is nothing.
func explainRemarks(id ledger.TaskID, summary string, remarks []ledger.Remark) error {
	if len(remarks) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("%s: %s:", id, summary)}
	var remedies []string
	for _, remark := range remarks {
		lines = append(lines, remark.String())
		if remedy := cmp.Or(remark.Remedy, fmt.Sprintf(auditHint, id)); !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	remedies = append(remedies, "Once it is mended, send it with `flow sync`, and run this check again.")
	return problem.Failed.Errorf("%s", strings.Join(lines, "\n")).WithHint("%s", strings.Join(remedies, "\n"))
}
