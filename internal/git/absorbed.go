package git

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// Fate is what a history has made of a commit's work. Where two histories differ, the greater fate counts.
type Fate int

// The fates.
const (
	Unmerged    Fate = iota // it never held all of the work
	Overwritten             // it took the work in, and has changed the same lines since
	Held                    // merging the work into its tip would add nothing
	Reverted                // it took the work in, and has undone some or all of it
	Ancestor                // it has the commit itself
)

// IsMerged reports whether the work needs no branch of its own any more.
func (f Fate) IsMerged() bool { return f == Overwritten || f.IsCurrent() }

// IsCurrent reports whether there is nothing left to merge.
func (f Fate) IsCurrent() bool { return f == Held || f == Ancestor }

// FateOf finds a commit's work in tip's history, be it merged, squashed or
// rebased. In doubt it is unmerged.
//
// Ancestry apart, the proof is a commit in that history to which merging the
// work adds nothing. A later one to which it cleanly adds something is a revert.
func (c Checkout) FateOf(ctx context.Context, tip, commit Hash) (Fate, error) {
	fork, err := c.MergeBase(ctx, commit, tip)
	if err != nil || fork == "" {
		return Unmerged, err
	} else if fork == commit {
		return Ancestor, nil
	}
	work, err := c.Diff(ctx, fork, commit)
	if err != nil {
		return Unmerged, err
	}
	if len(work) == 0 {
		return c.fateOfParents(ctx, tip, commit)
	}
	candidates, err := c.commitsCovering(ctx, fork, tip, work.Paths())
	if err != nil || len(candidates) == 0 {
		return Unmerged, err
	}
	settings, err := c.plainMerges(ctx)
	if err != nil {
		return Unmerged, err
	}
	var lacking []Hash
	for _, candidate := range slices.Backward(slices.Compact(append(candidates, tip))) {
		merged, err := c.mergeTrees(ctx, settings, candidate, commit)
		if err != nil {
			return Unmerged, err
		}
		if merged.Conflicted {
			continue
		}
		switch tree, err := c.TreeOf(ctx, candidate); {
		case err != nil:
			return Unmerged, err
		case tree != merged.Tree:
			lacking = append(lacking, candidate)
		case candidate == tip:
			return Held, nil
		default:
			return c.fateAfter(ctx, candidate, lacking)
		}
	}
	return Unmerged, nil
}

// fateAfter judges work that holder was the last to have. A commit that lacks it may be on a side branch that never had it.
func (c Checkout) fateAfter(ctx context.Context, holder Hash, lacking []Hash) (Fate, error) {
	if len(lacking) == 0 {
		return Overwritten, nil
	}
	if fork, err := c.MergeBase(ctx, holder, lacking...); err != nil || fork == holder {
		return Reverted, err
	}
	return Overwritten, nil
}

// fateOfParents judges a commit that changes nothing against tip. It may
// be tip merged back into a squashed branch, or commits that undo each other,
// which exist nowhere else.
func (c Checkout) fateOfParents(ctx context.Context, tip, commit Hash) (Fate, error) {
	output, err := c.run(ctx, "rev-parse", string(commit)+"^@")
	parents := strings.Fields(output)
	if err != nil || len(parents) < 2 {
		return Unmerged, err
	}
	for _, parent := range parents {
		if fate, err := c.FateOf(ctx, tip, Hash(parent)); err != nil || !fate.IsMerged() {
			return fate, err
		}
	}
	return Held, nil
}

// commitsCovering returns, oldest first, the commits between fork and tip that
// touch one of the paths and by which all of them have been touched. For most
// unmerged work there is none, and so no merge is tried.
func (c Checkout) commitsCovering(ctx context.Context, fork, tip Hash, paths []string) ([]Hash, error) {
	commits, err := c.recall(ctx, []Hash{fork, tip}, "rev-list", "--reverse", "--topo-order", "--ancestry-path", string(tip), "^"+string(fork))
	if err != nil || commits == "" {
		return nil, err
	}
	output, err := c.feed(ctx, commits+"\n", diffArgs("--no-renames", "-m", "--stdin")...)
	if err != nil {
		return nil, err
	}
	wanted := setOf(paths)
	untouched := maps.Clone(wanted)
	var covering []Hash
	for rest := records(output); len(rest) > 0; {
		commit := Hash(rest[0])
		var changes Changes
		changes, rest = readChanges(rest[1:])
		touches := false
		for _, side := range changes.Sides() {
			touches = touches || wanted[side.Path]
			delete(untouched, side.Path)
		}
		if touches && len(untouched) == 0 {
			covering = append(covering, commit)
		}
	}
	return slices.Compact(covering), nil // a merge is listed once for each parent
}

// plainMerges returns the settings that replace the user's merge drivers, since
// one that keeps "our" side would make any change look as if it were there.
func (c Checkout) plainMerges(ctx context.Context) ([]string, error) {
	drivers, _, err := c.ask(ctx, "config", "--null", "--name-only", "--get-regexp", `^merge\..*\.driver$`)
	var settings []string
	for _, key := range records(drivers) {
		settings = append(settings, "-c", key+"=git merge-file --quiet %A %O %B || exit 1")
	}
	return settings, err
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
