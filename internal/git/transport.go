package git

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Remote is another repository: a configured name, a URL or a path.
type Remote string

// Remotes returns the names of the configured remotes.
func (c Checkout) Remotes(ctx context.Context) (remotes []Remote, err error) {
	output, err := c.run(ctx, "remote")
	for name := range strings.FieldsSeq(output) {
		remotes = append(remotes, Remote(name))
	}
	return remotes, err
}

// Mirror makes the local folder of refs into a copy of a remote's folder, and changes no other ref.
func (c Checkout) Mirror(ctx context.Context, remote Remote, from, into Ref) error {
	_, err := c.run(ctx, "fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--refmap=", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-gc", "--no-filter", "--", string(remote), "+"+string(from)+"*:"+string(into)+"*")
	return err
}

// refsPerPush keeps a command line within the 32 KiB that Windows allows.
const refsPerPush = 150

// Push moves a remote's refs forward, never by force. It returns git's reason for each that did not move.
func (c Checkout) Push(ctx context.Context, remote Remote, tips map[Ref]Hash) (rejected map[Ref]string, err error) {
	rejected = map[Ref]string{}
	for refs := range slices.Chunk(slices.Sorted(maps.Keys(tips)), refsPerPush) {
		var refspecs []string
		for _, ref := range refs {
			refspecs = append(refspecs, string(tips[ref])+":"+string(ref))
		}
		output, err := c.push(ctx, remote, []string{"--porcelain", "--recurse-submodules=no"}, refspecs...)
		unmoved := rejectionsIn(output)
		maps.Copy(rejected, unmoved)
		if err != nil && len(unmoved) == 0 {
			return rejected, err
		}
	}
	return rejected, nil
}

// SetRefs points each ref at its commit, wherever it pointed before.
func (c Checkout) SetRefs(ctx context.Context, tips map[Ref]Hash) error {
	if len(tips) == 0 {
		return nil
	}
	var updates strings.Builder
	for ref, tip := range tips {
		updates.WriteString("update " + string(ref) + " " + string(tip) + "\n")
	}
	_, err := c.feed(ctx, updates.String(), "update-ref", "--stdin")
	return err
}

// SizesAt returns the size of the file at path in each of the commits that has one.
func (c Checkout) SizesAt(ctx context.Context, commits []Hash, path string) (map[Hash]int64, error) {
	sizes := map[Hash]int64{}
	if len(commits) == 0 {
		return sizes, nil
	}
	var questions strings.Builder
	for _, commit := range commits {
		questions.WriteString(string(commit) + ":" + path + "\n")
	}
	output, err := c.feed(ctx, questions.String(), "cat-file", "--batch-check=%(objectsize)")
	for i, answer := range strings.Split(output, "\n") {
		if size, err := strconv.ParseInt(answer, 10, 64); err == nil {
			sizes[commits[i]] = size
		}
	}
	return sizes, err
}

// LeadsStraightTo reports whether following first parents from tip arrives at earlier.
func (c Checkout) LeadsStraightTo(ctx context.Context, tip, earlier Hash) (bool, error) {
	line, err := c.run(ctx, "rev-list", "--first-parent", string(tip))
	return slices.Contains(strings.Fields(line), string(earlier)), err
}

// CopiesOf returns the commits of a branch on all remotes, as last fetched, in the order of the remotes' names.
func (c Checkout) CopiesOf(ctx context.Context, branch Branch) (tips []Hash, err error) {
	refs, err := c.RefsUnder(ctx, "refs/remotes")
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		if strings.HasSuffix(string(ref), "/"+string(branch)) {
			tips = append(tips, refs[ref])
		}
	}
	return tips, err
}

// CatchUp moves the checked-out branch and its files forward to a commit, unless that would overwrite a change.
func (c Checkout) CatchUp(ctx context.Context, to Hash) error {
	_, err := c.run(ctx, "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", string(to))
	return err
}

// FilesSince returns each version of a file that tip's history has and that of known lacks. known may be empty.
func (c Checkout) FilesSince(ctx context.Context, tip, known Hash) ([]Entry, error) {
	args := []string{"rev-list", "--objects", "--filter=object:type=blob", string(tip)}
	if known != "" {
		args = append(args, "^"+string(known))
	}
	output, err := c.run(ctx, args...)
	var files []Entry
	for line := range strings.SplitSeq(output, "\n") {
		if hash, path, isFile := strings.Cut(line, " "); isFile {
			files = append(files, Entry{Path: path, Hash: Hash(hash)})
		}
	}
	return files, err
}
