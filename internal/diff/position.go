package diff

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Position is how a task's work stands to the base. The zero value is work that has all of the base and is not in it.
type Position struct {
	Base         git.Branch `json:"base"`
	Behind       int        `json:"behind"` // the commits of the base that the task lacks
	WillConflict bool       `json:"will_conflict"`
	Conflicts    []string   `json:"conflicts,omitempty"` // the files
	Merged       bool       `json:"merged"`              // the base has all of the work, by a merge, a squash or a rebase
}

// String says what is worth saying of the position, which may be nothing.
func (p Position) String() string {
	behind := fmt.Sprintf("%s behind %s", text.Count(p.Behind, "commit"), text.Line(string(p.Base)))
	switch {
	case p.Merged:
		return "already merged into " + text.Line(string(p.Base))
	case len(p.Conflicts) > 0:
		return behind + ", and will conflict in " + text.List(p.Conflicts)
	case p.WillConflict:
		return behind + ", and will conflict"
	case p.Behind > 0:
		return behind
	}
	return ""
}

// HasPosition reports whether a task has work in this clone to set against the base.
func HasPosition(task *ledger.Task) bool {
	return task.Worktree != "" && !task.Elsewhere && task.Developed && task.State != sm.Closed
}

// PositionOf sets a task's work, uncommitted work too, against the base. It reads the worktree only if the base has moved.
func PositionOf(ctx context.Context, p *project.Project, base project.Base, task *ledger.Task) (Position, error) {
	head, err := p.TipOf(ctx, git.Branch(task.Branch))
	if err != nil {
		return Position{}, err
	}
	position := Position{Base: base.Branch}
	if head == "" { // a merged branch may have been deleted
		position.Merged, err = base.HasMerged(ctx, p.Main, task.Commit)
		return position, err
	}
	_, behind, err := base.Lead(ctx, p.Main.Checkout, head)
	if err != nil {
		return Position{}, err
	}
	isInBase, hasCommits, err := fateOfBranch(ctx, p, base, task, head)
	if err != nil || behind == 0 && !hasCommits {
		return position, err
	}

	now, err := readWork(ctx, p, task)
	if err != nil || now == nil {
		return position, err
	}
	defer now.close()
	tip, behind, err := base.Lead(ctx, now.repo, now.commit) // a merge that is under way counts
	if err != nil {
		return Position{}, err
	}
	if isInBase && now.commit == head {
		position.Merged = hasCommits
	} else {
		fate, err := base.FateOf(ctx, &git.Repo{Checkout: now.repo}, now.commit)
		if err != nil {
			return Position{}, err
		}
		position.Merged = fate.IsMerged()
	}
	if position.Merged || behind == 0 {
		return position, nil
	}
	merged, err := now.repo.MergeTrees(ctx, now.commit, tip)
	if err != nil {
		return Position{}, fmt.Errorf("try a merge with %s: %w", base.Branch, err)
	}
	position.Behind, position.WillConflict, position.Conflicts = behind, merged.Conflicted, merged.Files
	return position, nil
}

// fateOfBranch reports whether the base has the very head of a task's branch and, if so, whether
// that is because it took the task's commits in. A branch that has none yet is in the base too.
func fateOfBranch(ctx context.Context, p *project.Project, base project.Base, task *ledger.Task, head git.Hash) (isInBase, hasCommits bool, err error) {
	fork, err := base.ForkPoint(ctx, p.Main.Checkout, head)
	if err != nil || fork != head {
		return false, false, err
	}
	if task.State == sm.Committed {
		return true, true, nil
	}
	record, err := p.Load(task.ID)
	if err != nil {
		return false, false, err
	}
	before, err := p.ForkBeforeOwnWork(ctx, record, fork)
	return true, before != fork, err
}
