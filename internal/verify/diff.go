package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"flow/hygiene"
	"flow/internal/diff"
	"flow/internal/git"
)

// readDiff loads a change from git in the form that package hygiene reads.
func readDiff(ctx context.Context, repo git.Checkout, change Change) (hygiene.Diff, error) {
	var neighbours []git.Entry
	var paths []string
	var commits []git.Commit
	var changesOf map[git.Hash]git.Changes
	err := git.Together(
		func() (err error) {
			neighbours, paths, err = unchangedNeighbours(ctx, repo, change)
			return err
		},
		func() (err error) {
			commits, changesOf, err = ownCommits(ctx, repo, change)
			return err
		},
	)
	if err != nil {
		return hygiene.Diff{}, err
	}
	entries := append(change.Files.Sides(), neighbours...)
	for _, changes := range changesOf {
		entries = append(entries, changes.Sides()...)
	}
	blobs, err := repo.Blobs(ctx, entries, hygiene.MaxFileSize)
	if err != nil {
		return hygiene.Diff{}, fmt.Errorf("read the changed files: %w", err)
	}

	read := hygiene.Diff{Paths: paths}
	read.Files, err = siftedFilesOf(ctx, repo, change.Files, blobs)
	if err != nil {
		return hygiene.Diff{}, err
	}
	for _, neighbour := range neighbours {
		read.Unchanged = append(read.Unchanged, *diff.VersionOf(&neighbour, blobs))
	}
	for _, commit := range commits {
		files, err := siftedFilesOf(ctx, repo, changesOf[commit.Hash], blobs)
		if err != nil {
			return hygiene.Diff{}, err
		}
		read.Commits = append(read.Commits, hygiene.Commit{
			ID: string(commit.Hash), Message: commit.Message, Merge: len(commit.Parents) > 1,
			Files: files,
		})
	}
	return read, nil
}

// ownCommits returns the commits that the base lacks, and what each of them changed.
func ownCommits(ctx context.Context, repo git.Checkout, change Change) ([]git.Commit, map[git.Hash]git.Changes, error) {
	if slices.Contains(change.Base.Tips, change.Head) {
		return nil, nil, nil
	}
	commits, err := repo.Commits(ctx, change.Head, change.Base.Tips...)
	if err != nil {
		return nil, nil, fmt.Errorf("list the commits: %w", err)
	}
	changesOf, err := repo.CommitDiffs(ctx, commits)
	if err != nil {
		return nil, nil, fmt.Errorf("read the commits: %w", err)
	}
	return commits, changesOf, nil
}

// unchangedNeighbours finds the files that may hold the helpers of changed tests. If there can be any, it also lists the paths of all files.
func unchangedNeighbours(ctx context.Context, repo git.Checkout, change Change) (neighbours []git.Entry, paths []string, err error) {
	wanted := hygiene.Neighbours(change.Files.Paths())
	if wanted == nil {
		return nil, nil, nil
	}
	files, err := repo.Files(ctx, change.Tree)
	if err != nil {
		return nil, nil, fmt.Errorf("list the files: %w", err)
	}
	for _, file := range files {
		paths = append(paths, file.Path)
		if wanted(file.Path) {
			neighbours = append(neighbours, file)
		}
	}
	return neighbours, paths, nil
}

// siftedFilesOf is diff.ForHygiene, and also streams each version that was too large to load past the rule for secrets.
func siftedFilesOf(ctx context.Context, repo git.Checkout, changes git.Changes, blobs map[git.Hash]git.Blob) ([]hygiene.File, error) {
	files := diff.ForHygiene(changes, blobs)
	sift := func(entry *git.Entry, version *hygiene.Version) error {
		if version == nil || version.Size <= hygiene.MaxFileSize {
			return nil
		}
		return repo.ReadBlob(ctx, entry.Hash, version.Sift)
	}
	for i, change := range changes {
		if err := errors.Join(sift(change.Before, files[i].Before), sift(change.After, files[i].After)); err != nil {
			return nil, fmt.Errorf("read a large file: %w", err)
		}
	}
	return files, nil
}
