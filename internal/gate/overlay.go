package gate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"flow/contract"
	"flow/ledger"
)

// Overlay is files that lie over a checkout for as long as one command runs. It is for scratch checkouts alone.
type Overlay struct {
	Name   string // tells it from the task's other overlays
	Files  []contract.File
	Builds []Step // run again whenever the files are put in or taken out
}

// commandWithOverlay runs a step's command with its overlay in place, and leaves the checkout as it was.
func (r *Runner) commandWithOverlay(ctx context.Context, step Step, log *os.File) Result {
	if len(step.Overlay.Files) == 0 {
		return r.command(ctx, step, log)
	}
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return unrun(err)
	}
	defer func() { _ = root.Close() }() // it only names a folder

	laid := &layer{root: root}
	if err := laid.put(step.Overlay.Files); err != nil {
		return unrun(fmt.Errorf("lay the check files over the checkout: %w", errors.Join(err, laid.lift())))
	}
	if len(laid.undo) == 0 {
		return r.command(ctx, step, log)
	}
	result := r.build(ctx, step.Overlay.Builds, log)
	if result.Status == ledger.Passed {
		result = r.command(ctx, step, log)
	}
	if err := laid.lift(); err != nil {
		return unrun(fmt.Errorf("take the check files out of the checkout: %w", err))
	}
	r.build(ctx, step.Overlay.Builds, log) // or the next command would run what was built from the overlay
	return result
}

// build returns the result of the first build that does not pass, or else a pass.
func (r *Runner) build(ctx context.Context, builds []Step, log *os.File) Result {
	for _, build := range builds {
		if result := r.command(ctx, build, log); result.Status != ledger.Passed {
			result.cause = ledger.LoadError
			return result
		}
	}
	return Result{Status: ledger.Passed}
}

// layer is what was put in a checkout, and how to take it out.
type layer struct {
	root *os.Root
	undo []func() error
}

// put writes the files that the checkout does not have as they are.
func (l *layer) put(files []contract.File) error {
	for _, file := range files {
		if file.IsIn(l.root) {
			continue
		}
		if err := l.clear(file.Path); err != nil {
			return err
		}
		if err := file.WriteIn(l.root); err != nil {
			return err
		}
	}
	return nil
}

// clear makes room for a file, and notes how to undo that and whatever is then put there.
func (l *layer) clear(name string) error {
	// The way to it may be missing too, or be blocked by something that is no folder.
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := l.root.Stat(folder); err == nil && info.IsDir() {
			break
		}
		name = folder
	}
	remove := func() error { return l.root.RemoveAll(name) }
	if _, err := l.root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		l.undo = append(l.undo, remove)
		return nil
	}
	aside := fmt.Sprintf(".flow-aside-%d", len(l.undo))
	if err := l.root.Rename(name, aside); err != nil {
		return err
	}
	l.undo = append(l.undo, func() error { return l.bringBack(aside, name) }, remove)
	return nil
}

// bringBack returns a file to its place as a new one, or a build that goes by times would keep the overlay's.
func (l *layer) bringBack(aside, name string) error {
	if info, err := l.root.Lstat(aside); err == nil && info.Mode().IsRegular() {
		now := time.Now()
		if err := l.root.Chtimes(aside, now, now); err != nil {
			return err
		}
	}
	return l.root.Rename(aside, name)
}

func (l *layer) lift() error {
	var failure error
	for _, undo := range slices.Backward(l.undo) {
		failure = errors.Join(failure, undo())
	}
	return failure
}
