package git

import (
	"context"
	"strconv"
	"strings"
)

// Commit is one entry of a branch's history.
type Commit struct {
	Hash    Hash
	Parents []Hash
	Message string
}

// Commits returns those that tip has and none of the others has, oldest first.
func (c Checkout) Commits(ctx context.Context, tip Hash, others ...Hash) ([]Commit, error) {
	args := []string{"rev-list", "--reverse", "--topo-order", "--no-commit-header", "--encoding=UTF-8", "--format=%H %P%n%B%x00", string(tip)}
	for _, other := range others {
		args = append(args, "^"+string(other))
	}
	output, err := c.recall(ctx, append([]Hash{tip}, others...), args...)
	var commits []Commit
	for _, record := range records(output) {
		header, message, _ := strings.Cut(strings.TrimPrefix(record, "\n"), "\n")
		var hashes []Hash
		for hash := range strings.FieldsSeq(header) {
			hashes = append(hashes, Hash(hash))
		}
		commits = append(commits, Commit{Hash: hashes[0], Parents: hashes[1:], Message: message})
	}
	return commits, err
}

// CountCommits returns how many commits tip has that other lacks.
func (c Checkout) CountCommits(ctx context.Context, tip, other Hash) (int, error) {
	if tip == other {
		return 0, nil
	}
	count, err := c.recall(ctx, []Hash{tip, other}, "rev-list", "--count", string(tip), "^"+string(other))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// CommitTree commits tree on the checked-out branch as the user would: under
// their name, and through their hooks, which may alter it. No file is touched.
func (c Checkout) CommitTree(ctx context.Context, tree Hash, message string) error {
	if _, err := c.run(ctx, "read-tree", "--reset", "-i", string(tree)); err != nil {
		return err
	}
	_, err := c.feed(ctx, message, "commit", "--quiet", "--cleanup=whitespace", "--file=-")
	return err
}

// Shelve makes a commit of flow's own that no branch points at.
func (c Checkout) Shelve(ctx context.Context, tree Hash, message string, parents ...Hash) (Hash, error) {
	return c.asFlow().writeCommit(ctx, "--no-gpg-sign", tree, message, parents)
}

// flow's own commits need no identity from the user.
const (
	ownName  = "flow"
	ownEmail = "flow@localhost"
)

func (c Checkout) asFlow() Checkout {
	return c.with(map[string]string{
		"GIT_AUTHOR_NAME": ownName, "GIT_AUTHOR_EMAIL": ownEmail,
		"GIT_COMMITTER_NAME": ownName, "GIT_COMMITTER_EMAIL": ownEmail,
	})
}

// CommitAsUser makes a commit that no branch points at, under the user's name
// and signed if they sign their commits. No hook runs, so none can alter the tree.
func (c Checkout) CommitAsUser(ctx context.Context, tree Hash, message string, parents ...Hash) (Hash, error) {
	signs, err := c.signsCommits(ctx)
	if err != nil {
		return "", err
	}
	if signs {
		return c.writeCommit(ctx, "--gpg-sign", tree, message, parents)
	}
	return c.writeCommit(ctx, "--no-gpg-sign", tree, message, parents)
}

func (c Checkout) signsCommits(ctx context.Context) (bool, error) {
	signs, _, err := c.ask(ctx, "config", "--type=bool", "commit.gpgSign")
	return signs == "true", err
}

func (c Checkout) writeCommit(ctx context.Context, signing string, tree Hash, message string, parents []Hash) (Hash, error) {
	args := []string{"commit-tree", signing, string(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	commit, err := c.feed(ctx, message, args...)
	return Hash(commit), err
}

// AddTrailer adds a line such as "Refs: UP-412" to the commit message in a file.
func (c Checkout) AddTrailer(ctx context.Context, messageFile, trailer string) error {
	_, err := c.run(ctx, "interpret-trailers", "--in-place", "--no-divider", "--trailer", trailer, messageFile)
	return err
}
