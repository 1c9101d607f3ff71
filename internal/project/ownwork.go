package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/ledger"
)

// ForkBeforeOwnWork moves a task's fork point back until it holds none of the task's own unreviewed commits.
// The base may have taken those in early, and they would then drop out of the diff that the task answers for.
func (p *Project) ForkBeforeOwnWork(ctx context.Context, record *ledger.Record, fork git.Hash) (git.Hash, error) {
	past := pastOf(record, p.Main.MovesOf(git.Branch(record.Branch)))
	if past.start == fork || len(past.spans) == 0 {
		return fork, nil
	}
	// The newest goes first: the commits that a rebase replaced would pass for squashed into their own copies.
	for _, own := range slices.Backward(past.spans) {
		earlier, err := p.forkBefore(ctx, own, fork, past.reviewed)
		if err != nil {
			return "", fmt.Errorf("look for the task's own commits in the base: %w", err)
		}
		fork = cmp.Or(earlier, fork)
	}
	return fork, nil
}

// span is a run of a task's own commits: those that tip has and base lacks.
type span struct{ base, tip git.Hash }

// branchPast is what the reflog and the record tell of a task's branch.
type branchPast struct {
	start    git.Hash
	spans    []span
	reviewed []git.Hash // the commits of work that passed and was reviewed
}

func pastOf(record *ledger.Record, moves []git.BranchMove) branchPast {
	past := branchPast{start: git.Hash(record.History.FirstBase)}
	if len(moves) > 0 {
		past.start = moves[0].To
	}
	for _, event := range record.Events {
		switch detail := event.Detail.(type) {
		case ledger.WorkCommitted:
			past.reviewed = append(past.reviewed, git.Hash(detail.Commit))
			past.spans = nil // the work has answered for them
		case ledger.VerifyFailed:
			past.add(span{base: git.Hash(detail.Base), tip: git.Hash(detail.Commit)})
		case ledger.VerifyWaiting:
			past.add(span{base: git.Hash(detail.Base), tip: git.Hash(detail.Commit)})
		}
	}
	for _, move := range moves {
		past.addMove(move)
	}
	return past
}

// addMove takes in a move that made commits on the branch. A merge, a reset or a cherry-pick brings in other people's.
func (b *branchPast) addMove(move git.BranchMove) {
	action, _, _ := strings.Cut(move.Reason, ":")
	_, onto, wasRebased := strings.Cut(move.Reason, " onto ")
	switch {
	case slices.Contains([]string{"commit", "commit (amend)", "revert", "am"}, action):
		if last := len(b.spans) - 1; last >= 0 && b.spans[last].tip == move.From {
			b.spans[last].tip = move.To
		} else {
			b.add(span{base: move.From, tip: move.To})
		}
	case wasRebased && strings.HasSuffix(action, "(finish)"):
		b.add(span{base: git.Hash(onto), tip: move.To})
	}
}

func (b *branchPast) add(next span) {
	if next.base != "" && next.tip != "" && next.base != next.tip && !slices.Contains(b.spans, next) {
		b.spans = append(b.spans, next)
	}
}

// forkBefore returns the last commit before the first of a span's that fork has taken in, or else fork.
// It counts a squash or a cherry-pick of the whole span too.
func (p *Project) forkBefore(ctx context.Context, own span, fork git.Hash, reviewed []git.Hash) (git.Hash, error) {
	if own.base == fork {
		return fork, nil
	}
	kept, err := p.unpruned(ctx, append([]git.Hash{own.tip, own.base}, reviewed...))
	if err != nil {
		return "", err
	}
	if !slices.Contains(kept, own.tip) || !slices.Contains(kept, own.base) {
		return fork, nil
	}
	commits, err := p.Main.Commits(ctx, own.tip, kept[1:]...)
	if err != nil {
		return "", err
	}
	if len(commits) == 0 || len(commits[0].Parents) == 0 {
		return fork, nil
	}
	taken, err := p.hasTakenIn(ctx, fork, commits[0], own.tip)
	if err != nil {
		return "", err
	}
	if !taken {
		return fork, nil
	}
	return p.Main.MergeBase(ctx, commits[0].Parents[0], fork)
}

// hasTakenIn reports whether fork has the first of some commits, or all that they change.
func (p *Project) hasTakenIn(ctx context.Context, fork git.Hash, first git.Commit, last git.Hash) (bool, error) {
	shared, err := p.Main.MergeBase(ctx, first.Hash, fork)
	if err != nil || shared == first.Hash {
		return err == nil, err
	}
	work, err := p.Main.Diff(ctx, first.Parents[0], last)
	if err != nil || len(work) == 0 {
		return false, err
	}
	fate, err := p.Main.FateOf(ctx, fork, last)
	return fate.IsMerged(), err
}

// unpruned returns those of the recorded commits that git still has.
func (p *Project) unpruned(ctx context.Context, recorded []git.Hash) ([]git.Hash, error) {
	var kept []git.Hash
	for _, hash := range recorded {
		commit, err := p.Main.Resolve(ctx, git.Ref(hash))
		if err != nil {
			return nil, err
		}
		if commit != "" {
			kept = append(kept, hash)
		}
	}
	return kept, nil
}
