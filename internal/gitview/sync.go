package gitview

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/git"
)

// Sync passes on the program's moves of its branch, and shows it where others have moved that branch or the base.
// It starts no process unless the program has moved the branch, so it suits a poll.
func (v *View) Sync(ctx context.Context) error {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	outside, branch := os.DirFS(v.main.CommonDir), v.plan.Branch.Ref()
	if err := v.showBase(hashIn(outside, v.plan.Base.Ref())); err != nil {
		return fmt.Errorf("show the base's move: %w", err)
	}
	if v.agreed == "" { // it has no branch
		return nil
	}
	ours, theirs := tipIn(v.root.FS(), branch), hashIn(outside, branch)
	weMoved, theyMoved := ours != "" && ours != v.agreed, theirs != "" && theirs != v.agreed
	switch {
	case weMoved && ours != v.failed:
		if err := v.passOn(ctx, ours); err != nil {
			v.failed = ours
			return fmt.Errorf("move %s to %s: %w", v.plan.Branch, ours.Short(), err)
		}
		if theyMoved {
			return errors.Join(v.keep(context.WithoutCancel(ctx), v.plan.Branch, theirs), v.agree(ours))
		}
		return v.agree(ours)
	case theyMoved && !weMoved:
		if err := v.write(string(branch), string(theirs)+"\n"); err != nil {
			return fmt.Errorf("show the branch's move: %w", err)
		}
		return v.agree(theirs)
	}
	return nil
}

// showBase overwrites the pinned base in place, since its mount would not follow a new file.
func (v *View) showBase(tip git.Hash) error {
	shown := hashIn(os.DirFS(filepath.Join(v.plan.Dir, pinnedFolder)), v.plan.Base.Ref())
	if tip == "" || shown == "" || tip == shown {
		return nil
	}
	file, err := os.OpenFile(v.pinned(v.plan.Base.Ref()), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(string(tip))
	return errors.Join(err, file.Close())
}

// passOn repeats each move that led to tip, since flow tells a task's own commits by the reasons in the reflog.
func (v *View) passOn(ctx context.Context, tip git.Hash) error {
	ctx, branch := context.WithoutCancel(ctx), v.plan.Branch.Ref()
	moves := git.ParseMoves(read(v.root.FS(), logOf(branch)))
	for len(moves) > 0 && moves[len(moves)-1].To != tip { // git writes the log before the ref
		moves = moves[:len(moves)-1]
	}
	if len(moves) <= v.passed {
		return v.main.Repeat(ctx, branch, git.BranchMove{To: tip})
	}
	for _, move := range moves[v.passed:] {
		if err := v.repeat(ctx, branch, move); err != nil {
			return err
		}
		v.passed++
	}
	return nil
}

// repeat leaves out a move to no commit, which would delete the ref.
func (v *View) repeat(ctx context.Context, ref git.Ref, move git.BranchMove) error {
	if !move.To.IsFull() || strings.Trim(string(move.To), "0") == "" {
		return nil
	}
	return v.main.Repeat(ctx, ref, move)
}

func (v *View) agree(tip git.Hash) error {
	v.agreed, v.failed = tip, ""
	return os.WriteFile(filepath.Join(v.plan.Dir, agreedFile), []byte(tip), 0o666)
}
