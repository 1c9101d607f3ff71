package ledger

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"flow/internal/git"
)

// taskSync settles one task with what was fetched of it, under the write lock.
type taskSync struct {
	*syncer
	id           TaskID
	ours, theirs *taskLine // nil where a side has no trace
	onDisk       *Record   // nil without a folder
	halfway      bool      // the folder has their line and the trace still ours: a crash came between
	result       *Synced
}

// settle returns the commit that the remote should have. Ctrl-C ends it at any step, as a crash may: the next sync goes on.
func (t *taskSync) settle(ctx context.Context, fetched git.Hash) (tip git.Hash, err error) {
	unlock, err := t.lockWrites(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()

	var flaw error // of their line, which does not matter once ours has gone on from it
	if fetched != "" {
		t.theirs, flaw = t.readLine(t.objects, t.id, fetched)
	}
	if err := t.readOurs(ctx); flaw != nil && errors.Is(err, ErrNoTask) {
		return "", fmt.Errorf("on the remote: %w", flaw)
	} else if err != nil {
		return "", fmt.Errorf("here: %w", err)
	}
	var shared git.Hash
	if t.ours != nil && fetched != "" {
		shared, err = t.repo.MergeBase(ctx, t.ours.tip, fetched)
		if err != nil && flaw == nil {
			return "", err
		}
	}
	if shared == fetched {
		return t.follow(ctx, t.ours, t.ours.tip, "")
	}
	if flaw == nil {
		flaw = t.vet(t.theirs, t.ours, t.knownLog())
	}
	if flaw == nil {
		flaw = t.vetSignatures(ctx)
	}
	switch {
	case errors.Is(flaw, errEmptyTip) && t.ours != nil && t.hasAllOf(fetched):
		return t.join(ctx, t.ours, &taskLine{tip: fetched}, "", "go on from a trace whose tip was empty")
	case flaw != nil:
		return "", fmt.Errorf("on the remote: %w", flaw)
	case t.ours == nil:
		return t.follow(ctx, t.theirs, fetched, Received)
	}
	return t.reconcile(ctx, shared)
}

// hasAllOf reports whether our line has every event that a damaged trace has ever held, up to its empty tip.
func (t *taskSync) hasAllOf(tip git.Hash) bool {
	history, err := t.readHistory(t.objects, t.id, tip)
	return err == nil && t.ours.extends(history.log)
}

// vet checks a line, and that its trace has dropped no event on the way to it. If the trace leads
// there from the other side's line, as it usually does, that stretch is enough.
func (t *taskSync) vet(line, other *taskLine, known []byte) error {
	if err := line.vet(known); err != nil {
		return err
	}
	if other != nil {
		if since, err := t.readHistorySince(t.objects, t.id, line.tip, other); err == nil && since.isSound() {
			return nil
		}
	}
	whole, err := t.readHistory(t.objects, t.id, line.tip)
	if err != nil {
		return err
	}
	if whole.isSound() {
		return nil
	}
	return fmt.Errorf("%s:%d: commit %s changed or removed what was traced: %w", eventsFile, whole.rewrite.line, whole.rewrite.commit.Short(), whole.rewrite.cause)
}

// readOurs also traces events that a crash has left untraced.
func (t *taskSync) readOurs(ctx context.Context) error {
	record, err := t.Load(t.id)
	if err != nil && !errors.Is(err, ErrNoTask) {
		return err
	}
	t.onDisk = record
	if err := t.readTrace(ctx); err != nil {
		return err
	}
	if record == nil {
		if t.ours == nil && t.theirs == nil {
			return ErrNoTask
		}
		return nil
	}
	log, err := os.ReadFile(t.path(t.id, eventsFile))
	if err != nil {
		return err
	}
	log = log[:min(int64(len(log)), record.size)]
	added := t.register(t.id).addedByHand(t.knownLog(), log)
	if err := t.refuseDecisions(t.id, added); err != nil {
		return err
	}
	if err := t.admitNotes(t.id, added); err != nil {
		return err
	}
	if err := t.takeIn(record); err != nil {
		return err
	}
	switch {
	case t.ours != nil && bytes.Equal(log, t.ours.log):
		return nil
	case bytes.HasPrefix(log, t.knownLog()):
		if t.ours == nil && (t.theirs == nil || bytes.HasPrefix(log, t.theirs.log)) { // nothing will bring back a lost end
			if err := t.matchDerived(t.id); err != nil {
				return err
			}
		}
		if err := t.trace(ctx, record); err != nil {
			return err
		}
		return t.readTrace(ctx)
	case t.theirs != nil && t.theirs.extends(log) && !t.ours.extends(log):
		t.halfway = true
		return nil
	}
	return fmt.Errorf("its log differs from its trace; see `flow audit %s`", t.id)
}

func (t *taskSync) readTrace(ctx context.Context) error {
	tip, err := t.repo.Resolve(ctx, traceRef(t.id))
	if err == nil && tip != "" {
		t.ours, err = t.readLine(t.objects, t.id, tip)
	}
	if errors.Is(err, errEmptyTip) {
		return t.rewindEmptyTip(ctx, tip)
	}
	return err
}

// rewindEmptyTip takes our trace back to its last sound commit, if it has one, and reads that. The empty tip is kept.
func (t *taskSync) rewindEmptyTip(ctx context.Context, tip git.Hash) error {
	history, err := t.readHistory(t.objects, t.id, tip)
	if err != nil {
		return err
	}
	if _, err := t.keepLine(ctx, &taskLine{tip: tip}); err != nil {
		return err
	}
	if err := t.repo.MoveRef(ctx, traceRef(t.id), tip, history.commit); err != nil {
		return err
	}
	return t.readTrace(ctx)
}

func (t *taskSync) reconcile(ctx context.Context, shared git.Hash) (tip git.Hash, err error) {
	ours, theirs := t.ours, t.theirs
	switch {
	case shared == ours.tip && theirs.extends(ours.log):
		return t.follow(ctx, theirs, theirs.tip, Received)
	case shared == ours.tip:
		return t.acceptChoice(ctx)
	case theirs.extends(ours.log): // the traces differ, and no event is at stake
		return t.join(ctx, theirs, ours, Received, "join two traces of the same log")
	case ours.extends(theirs.log):
		return t.join(ctx, ours, theirs, "", "join two traces of the same log")
	}

	t.result.Ours, err = t.keepLine(ctx, ours)
	if err != nil {
		return "", err
	}
	t.result.Theirs, err = t.keepLine(ctx, theirs)
	if err != nil {
		return "", err
	}
	choice := t.request.Choice
	switch why := "one of two lines goes on, chosen by " + string(choice.By); {
	case choice.Task == t.id && choice.Keep == Ours:
		return t.join(ctx, ours, theirs, KeptOurs, why)
	case choice.Task == t.id && choice.Keep == Theirs:
		return t.join(ctx, theirs, ours, KeptTheirs, why)
	}
	t.result.Change = Diverged
	return theirs.tip, nil
}

// acceptChoice follows a trace that has set our line aside, which it shows by having it as a second parent.
func (t *taskSync) acceptChoice(ctx context.Context) (git.Hash, error) {
	rewritten, err := t.repo.LeadsStraightTo(ctx, t.theirs.tip, t.ours.tip)
	if err != nil {
		return "", err
	} else if rewritten {
		return "", errors.New("on the remote: events that this clone has were changed or removed")
	}
	t.result.Ours, err = t.keepLine(ctx, t.ours)
	if err != nil {
		return "", err
	}
	return t.follow(ctx, t.theirs, t.theirs.tip, Replaced)
}

// join goes on with one line, in a commit that has the other as its second parent: both sides reach it without force.
func (t *taskSync) join(ctx context.Context, chosen, other *taskLine, change Change, why string) (git.Hash, error) {
	tree, err := t.repo.TreeOf(ctx, chosen.tip)
	if err != nil {
		return "", err
	}
	tip, err := t.repo.Shelve(ctx, tree, fmt.Sprintf("%s: %s\n", t.id, why), chosen.tip, other.tip)
	if err != nil {
		return "", err
	}
	return t.follow(ctx, chosen, tip, change)
}

// follow brings the folder to a line, and then the trace to tip.
func (t *taskSync) follow(ctx context.Context, line *taskLine, tip git.Hash, change Change) (git.Hash, error) {
	if line == t.ours { // what other clones would refuse is not sent
		if err := t.vet(line, t.theirs, t.knownLog()); err != nil {
			return "", fmt.Errorf("here: %w", err)
		}
	}
	if line != t.ours || t.onDisk == nil || t.halfway {
		release, err := t.request.Hold(t.id)
		if err != nil {
			return "", err
		}
		defer release()
		if err := t.install(line); err != nil {
			return "", err
		}
		change = cmp.Or(change, Received)
	}
	var from git.Hash
	if t.ours != nil {
		from = t.ours.tip
	}
	if from != tip {
		if err := t.repo.MoveRef(ctx, traceRef(t.id), from, tip); err != nil {
			return "", err
		}
	}
	if change != "" {
		t.result.Change = change
	}
	return tip, nil
}

func (t *taskSync) keepLine(ctx context.Context, line *taskLine) (string, error) {
	ref := git.Ref(fmt.Sprintf("refs/flow/kept/%s/%s", t.id, line.tip.Short()))
	earlier, err := t.repo.Resolve(ctx, ref)
	if err == nil && earlier != line.tip {
		err = t.repo.MoveRef(ctx, ref, "", line.tip)
	}
	return string(ref), err
}
