package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// WithTrailer returns a commit message that ends in a line such as "Refs: UP-412", beside any trailers that it has.
func WithTrailer(message, trailer string) string {
	message = strings.TrimSpace(message)
	if regexp.MustCompile(`\n(\n[\w-]+: .+(\n[ \t].+)*)+$`).MatchString(message) {
		return message + "\n" + trailer + "\n"
	}
	return strings.TrimSpace(message+"\n\n"+trailer) + "\n"
}

// Subjects returns the first lines of the last commits of tip that are no merges.
func (c Checkout) Subjects(ctx context.Context, tip Hash, count int) ([]string, error) {
	output, err := c.run(ctx, "rev-list", "--no-merges", "--no-commit-header", "--encoding=UTF-8", "--format=%s", fmt.Sprint("--max-count=", count), string(tip), "--")
	return strings.Split(output, "\n"), err
}

// AcceptsMessage reports whether the checkout's commit-msg hook, if it has one, lets a message through.
func (c Checkout) AcceptsMessage(ctx context.Context, message string) (bool, error) {
	file, err := c.PrivatePath(ctx, "flow-message")
	if err != nil {
		return false, err
	}
	if err := os.WriteFile(file, []byte(message), 0o666); err != nil {
		return false, err
	}
	defer func() { _ = os.Remove(file) }()
	_, err = c.run(ctx, "hook", "run", "--ignore-missing", "commit-msg", "--", file)
	if _, refused := errors.AsType[*exitError](err); refused {
		return false, nil
	}
	return err == nil, err
}

// Rewordable returns those commits of a branch, oldest first, that can be replaced at no loss. No other branch,
// tag or remote has them, and neither they nor any later one has a signature that a copy would go without.
func (c Checkout) Rewordable(ctx context.Context, branch Branch, tip Hash) ([]Commit, error) {
	output, err := c.run(ctx, "rev-list", "--topo-order", "--header", "--boundary", string(tip),
		"--not", "--exclude="+string(branch), "--branches", "--tags", "--remotes", "--")
	if err != nil {
		return nil, err
	}
	signs, err := c.signsCommits(ctx)
	if err != nil {
		return nil, err
	}
	var kept []Hash
	for _, record := range records(output) {
		hash, rest, _ := strings.Cut(record, "\n")
		hash, isShared := strings.CutPrefix(hash, "-")
		if isShared || !signs && strings.Contains(rest, "\ngpgsig") { // the lines of a message are indented
			kept = append(kept, Hash(hash))
		}
	}
	if output == "" {
		return nil, nil
	}
	return c.Commits(ctx, tip, kept...)
}

// Reword gives some of a branch's Rewordable commits new messages, and returns its new tip. Each commit keeps its
// tree and its author, so no file is touched.
func (c Checkout) Reword(ctx context.Context, branch Branch, tip Hash, messages map[Hash]string) (Hash, error) {
	commits, err := c.Rewordable(ctx, branch, tip)
	if err != nil {
		return "", err
	}
	copies := map[Hash]Hash{}
	for _, commit := range commits {
		replacement := Commit{Hash: commit.Hash, Parents: slices.Clone(commit.Parents), Message: commit.Message}
		for i, parent := range commit.Parents {
			if copied, found := copies[parent]; found {
				replacement.Parents[i] = copied
			}
		}
		if message, found := messages[commit.Hash]; found {
			replacement.Message = message
		} else if slices.Equal(replacement.Parents, commit.Parents) {
			continue
		}
		if copies[commit.Hash], err = c.copyCommit(ctx, replacement); err != nil {
			return "", err
		}
	}
	reworded, found := copies[tip]
	if !found {
		return tip, nil
	}
	// The reason is git's own for a reworded commit, by which the reflog tells that the copies are the branch's work.
	_, err = c.run(ctx, "update-ref", "-m", "commit (amend): reworded by flow", string(branch.Ref()), string(reworded), string(tip))
	return reworded, err
}

// copyCommit makes a commit with the tree and the author of commit.Hash, and the given parents and message.
func (c Checkout) copyCommit(ctx context.Context, commit Commit) (Hash, error) {
	output, err := c.run(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--encoding=UTF-8", "--date=raw",
		"--format=%T%x00%an%x00%ae%x00%ad", string(commit.Hash), "--")
	if err != nil {
		return "", err
	}
	fields := strings.Split(output, "\x00")
	author := map[string]string{"GIT_AUTHOR_NAME": fields[1], "GIT_AUTHOR_EMAIL": fields[2], "GIT_AUTHOR_DATE": "@" + fields[3]}
	return c.with(author).CommitAsUser(ctx, Hash(fields[0]), commit.Message, commit.Parents...)
}
