package verify

import (
	"cmp"
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
	"flow/worktree"
)

// lapse is the way in which a verdict has stopped holding.
type lapse int

const (
	stillHolds    lapse = iota
	filesChanged        // the work is no longer the tree that passed
	gatesChanged        // the config's gates are no longer those that it passed
	commitChanged       // the task is committed, and its branch does not end in the tree that passed
)

// lapseOf decides whether a task's verdict holds for work with this tree. It is the one place
// that does. head returns the tip of the task's branch, and is called only for a committed task.
func lapseOf(
	ctx context.Context, p *project.Project, owner *ledger.Task, tree git.Hash, head func() (git.Hash, error),
) (lapse, error) {
	verdict, now := *owner.Verdict, BindingOf(p.Config, owner, tree)
	switch {
	case verdict.Tree != now.Tree:
		return filesChanged, nil
	case verdict != now:
		return gatesChanged, nil
	case owner.State != sm.Committed:
		return stillHolds, nil
	}
	tip, err := head()
	if err != nil {
		return stillHolds, err
	}
	committed, err := p.TreeOf(ctx, tip)
	if err != nil {
		return stillHolds, err
	}
	if committed != tree {
		return commitChanged, nil
	}
	return stillHolds, nil
}

// knownHead returns lapseOf's head argument for a caller that has read the head already.
func knownHead(head git.Hash) func() (git.Hash, error) {
	return func() (git.Hash, error) { return head, nil }
}

const commitChangedWords = "the branch's last commit is not the verified tree"

// VerifiedWork returns the work that the task's verdict is for.
// If the verdict no longer holds, it returns the task to developing and refuses.
func VerifiedWork(ctx context.Context, t *task.Session) (Work, error) {
	frozen, err := terms.FrozenOrSendBack(ctx, t)
	if err != nil {
		return Work{}, err
	}
	work, err := currentWork(ctx, t, frozen)
	if err != nil {
		return Work{}, err
	}
	why, err := withdrawIfLapsed(ctx, t, work)
	if err != nil {
		return Work{}, err
	}
	if why != "" {
		return Work{}, ExplainStale(t.ID, why)
	}
	return work, nil
}

// withdrawIfLapsed withdraws a verdict that does not hold for work, and returns why.
// It returns "" if the verdict holds, or if there is none.
func withdrawIfLapsed(ctx context.Context, t *task.Session, work Work) (why string, err error) {
	if t.Record.Verdict == nil {
		return "", nil
	}
	found, err := lapseOf(ctx, t.Project, t.Task(), work.Tree, knownHead(work.Head))
	if err != nil {
		return "", err
	}
	var files []string
	switch found {
	case stillHolds:
		return "", nil
	case gatesChanged:
		why = "the gates changed in " + project.ConfigFile
	case commitChanged:
		why = commitChangedWords
	case filesChanged:
		why = "the files changed"
		// The files can be named unless git has pruned the old tree.
		if changes, err := t.Project.Main.Diff(ctx, git.Hash(t.Record.Verdict.Tree), work.Tree); err == nil {
			files = changes.Paths()
			why = fmt.Sprintf("%s changed: %s", text.Count(len(files), "file"), text.List(files))
		}
	}
	return why, Withdraw(ctx, t, why, files...)
}

// Withdraw takes the task's verdict back, which returns it to developing at no attempt.
func Withdraw(ctx context.Context, t *task.Session, why string, changedFiles ...string) error {
	return t.Append(ctx, t.DecisionOf(sm.Bookkeeper, why, ledger.VerdictStale{Files: task.FirstFiles(changedFiles)}))
}

// ExplainStale returns the refusal of a step whose verdict has just been withdrawn.
func ExplainStale(id ledger.TaskID, why string) *problem.Error {
	return problem.Refused.Errorf("%s: the verdict is stale, because %s", id, why).
		WithHint("The task is back in developing, and no attempt was used. Run: flow verify %s", id)
}

// Staleness is how a task's files have outrun its record. The zero value means that they have not.
type Staleness struct {
	Reason    string
	ReturnsTo sm.State // where the task's next step will send it
	InDoubt   bool     // it goes nowhere until a signer has vouched for its decisions
}

// StalenessOf tells what VerifiedWork would find, for a command that only reads.
// It also returns an error for a log that was cut or added to, since that still replays.
func StalenessOf(ctx context.Context, p *project.Project, owner *ledger.Task) (Staleness, error) {
	if err := p.Ledger.MatchTrace(ctx, owner.ID); err != nil {
		return Staleness{}, err
	}
	if doubted, err := doubtOf(ctx, p, owner); doubted.InDoubt || err != nil {
		return doubted, err
	}
	if owner.ContractSHA == "" || owner.State == sm.Closed {
		return Staleness{}, nil
	}
	_, drift, err := terms.ReadFrozen(owner)
	if err != nil {
		return Staleness{}, err
	}
	if drift != nil {
		return Staleness{Reason: drift.Summary + ", so the task will return to specified", ReturnsTo: sm.Specified}, nil
	}
	if owner.Verdict == nil || owner.Elsewhere || owner.Worktree == "" {
		return Staleness{}, nil
	}
	why, err := describeLapse(ctx, p, owner)
	if err != nil {
		return Staleness{}, err
	}
	if why == "" {
		return Staleness{}, nil
	}
	return Staleness{Reason: "the verdict is stale: " + why, ReturnsTo: sm.Developing}, nil
}

// doubtOf tells of a verdict that may rest on a decision which no signer stands behind.
func doubtOf(ctx context.Context, p *project.Project, owner *ledger.Task) (Staleness, error) {
	if owner.Verdict == nil && !p.HasSignersFile() {
		return Staleness{}, nil
	}
	record, err := p.Load(owner.ID)
	if err != nil {
		return Staleness{}, err
	}
	doubts, err := p.Doubts(ctx, record)
	if len(doubts) == 0 {
		return Staleness{}, err
	}
	return Staleness{Reason: fmt.Sprintf("line %d of its log: %s", doubts[0].Line, doubts[0].Cause), InDoubt: true}, nil
}

// describeLapse says why a task's verdict no longer holds, or returns "". It changes nothing, not even git's objects.
func describeLapse(ctx context.Context, p *project.Project, owner *ledger.Task) (string, error) {
	own, err := locateWorktree(ctx, p, owner)
	if err != nil {
		return "", err
	}
	missing := !own.Exists()
	var tree git.Hash
	if missing {
		tree, err = treeAfterRebuild(ctx, p, owner)
	} else {
		tree, err = PeekAtTree(ctx, own)
	}
	if err != nil {
		return "", err
	}
	found, err := lapseOf(ctx, p, owner, tree, headOnBranch(ctx, p, owner))
	switch {
	case err != nil:
		return "", err
	case found == stillHolds:
		return "", nil
	case found == commitChanged:
		return commitChangedWords, nil
	case found == filesChanged && missing:
		return "the worktree is missing, and the branch lacks the files that passed", nil
	}
	return "the files or the gates have changed since", nil
}

// locateWorktree returns the task's worktree: the one on record, or else the one that git has moved it to.
func locateWorktree(ctx context.Context, p *project.Project, owner *ledger.Task) (worktree.Worktree, error) {
	own := p.WorktreeOf(owner)
	if own.Exists() {
		return own, nil
	}
	all, err := p.Main.Worktrees(ctx)
	if err != nil {
		return worktree.Worktree{}, fmt.Errorf("look for the worktree: %w", err)
	}
	for _, linked := range all[1:] { // the first is the main checkout
		if linked.Branch == git.Branch(owner.Branch) {
			return worktree.Of(p.Main.Checkout, linked.Dir, linked.Branch), nil
		}
	}
	return own, nil
}

// HoldsFor reports whether a task has a verdict that holds for a tree of its worktree.
func HoldsFor(ctx context.Context, p *project.Project, owner *ledger.Task, tree git.Hash) (bool, error) {
	if owner.Verdict == nil {
		return false, nil
	}
	found, err := lapseOf(ctx, p, owner, tree, headOnBranch(ctx, p, owner))
	if err != nil {
		return false, err
	}
	return found == stillHolds, nil
}

// PeekAtTree returns the tree of a worktree's files, and leaves no objects behind.
func PeekAtTree(ctx context.Context, own worktree.Worktree) (git.Hash, error) {
	if err := own.Reachable(); err != nil {
		return "", err
	}
	tree, err := own.Checkout().Snapshot(ctx, git.DiscardObjects)
	if err != nil {
		return "", fmt.Errorf("read the worktree's files: %w", err)
	}
	return tree, nil
}

// headOnBranch returns lapseOf's head argument for a caller that has not read the head.
// A merged branch may have been deleted, and is then made again from the task's commit.
func headOnBranch(ctx context.Context, p *project.Project, owner *ledger.Task) func() (git.Hash, error) {
	return func() (git.Hash, error) {
		tip, err := p.TipOf(ctx, git.Branch(owner.Branch))
		return cmp.Or(tip, git.Hash(owner.Commit)), err
	}
}

// treeAfterRebuild returns the tree that a missing worktree would have once it is rebuilt,
// or "" if its branch is gone too.
func treeAfterRebuild(ctx context.Context, p *project.Project, owner *ledger.Task) (git.Hash, error) {
	head, err := headOnBranch(ctx, p, owner)()
	if err != nil {
		return "", err
	}
	if head == "" {
		return "", nil
	}
	return p.TreeOf(ctx, head)
}
