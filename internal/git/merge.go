package git

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"flow/internal/text"
)

// Merged is the result of merging two commits.
type Merged struct {
	Tree       Hash
	Conflicted bool
	Files      []string // those in conflict
	Account    string   // git's words on them

	stages []string // the versions of those files, as the index lists them
}

// Describe says in a line that a branch conflicts with a commit of the base, and where.
func (m Merged) Describe(branch string, base Branch, tip Hash) string {
	summary := fmt.Sprintf("%s conflicts with %s at %s", branch, base, tip.Short())
	if len(m.Files) > 0 {
		summary += " in " + text.List(m.Files)
	}
	return summary
}

// MergeTrees merges two commits by this checkout's attributes. No file, index or ref is touched.
func (c Checkout) MergeTrees(ctx context.Context, ours, theirs Hash) (Merged, error) {
	return c.mergeTrees(ctx, nil, ours, theirs)
}

func (c Checkout) mergeTrees(ctx context.Context, settings []string, ours, theirs Hash) (Merged, error) {
	output, clean, err := c.ask(ctx, slices.Concat(settings, []string{"merge-tree", "--write-tree", "-z", string(ours), string(theirs)})...)
	if err != nil {
		return Merged{}, err
	}
	listing, messages, _ := strings.Cut(output, "\x00\x00")
	names := records(listing)
	if len(names) == 0 {
		return Merged{}, &exitError{command: "merge-tree", code: 1, stderr: "cannot merge " + theirs.Short() + " into " + ours.Short()}
	}
	merged := Merged{Tree: Hash(names[0]), Conflicted: !clean, Files: pathsOfStages(names[1:]), stages: names[1:]}
	for _, field := range records(messages) {
		if strings.HasSuffix(field, "\n") { // the other fields are counts, paths and codes
			merged.Account += field
		}
	}
	return merged, nil
}

// pathsOfStages returns each path of the index's entries for a conflict once.
func pathsOfStages(stages []string) []string {
	var paths []string
	for _, stage := range stages {
		_, path, _ := strings.Cut(stage, "\t")
		paths = append(paths, path)
	}
	return slices.Compact(paths)
}

// Rebase replays the commits of tip on onto, over whatever this checkout's
// files were, and returns the last. It returns "" if one of them conflicts.
// It moves no branch and runs none of the user's hooks.
func (c Checkout) Rebase(ctx context.Context, tip, onto Hash) (Hash, error) {
	if err := c.ForceDetach(ctx, tip); err != nil {
		return "", err
	}
	_, err := c.run(ctx, "-c", "core.hooksPath="+os.DevNull, "-c", "rerere.enabled=false", "-c", "rebase.rebaseMerges=false",
		"rebase", "--quiet", "--merge", "--no-autosquash", "--no-autostash", "--no-update-refs", "--no-fork-point", string(onto))
	if err == nil {
		return c.Resolve(ctx, Head)
	}
	if conflicted, _ := c.IsMerging(ctx); conflicted {
		return "", nil
	}
	return "", err
}
