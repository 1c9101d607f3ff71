package signers

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"flow/internal/git"
)

// version is the file as it was from some commit on. The first one stands for the time before there was any.
type version struct {
	git.Revision
	content []byte
}

// Moment is what a message's surroundings say about when it was written. Its author chose all of that,
// so it can show that the message came after a change of the list, and never that it came before.
type Moment struct {
	Time      time.Time
	Commits   []git.Hash // which existed by then
	HadSigned bool       // an earlier message has a signature
}

// WouldHaveAccepted reports whether a message was in order under any version of the list that may have been in force
// at a moment. That is a version with its key or, for one without a signature, a time without the file.
func (l *List) WouldHaveAccepted(ctx context.Context, signed Signed, moment Moment) (bool, error) {
	possible, err := l.versionsFrom(ctx, moment)
	if err != nil {
		return false, err
	}
	if signed.Signature == "" {
		return slices.ContainsFunc(possible, func(v version) bool { return v.Object == "" }), nil
	}
	then := "-Overify-time=" + moment.Time.Local().Format("20060102150405")
	for _, v := range possible {
		signer, err := l.signerIn(ctx, v.content, signed, then)
		if signer != "" || err != nil {
			return err == nil, err
		}
	}
	return false, nil
}

// versionsFrom leaves out the versions that had surely been replaced at a moment.
func (l *List) versionsFrom(ctx context.Context, moment Moment) ([]version, error) {
	if err := l.readVersions(ctx); err != nil {
		return nil, err
	}
	first := 0
	if moment.HadSigned {
		first = 1
	}
	for i, v := range l.versions {
		if moment.Time.Unix() > v.Committed.Unix() { // git keeps whole seconds
			first = max(first, i)
		}
	}
	for _, commit := range moment.Commits {
		blob, err := l.fileIn(ctx, commit)
		if err != nil {
			return nil, err
		}
		first = max(first, slices.IndexFunc(l.versions, func(v version) bool { return v.Object == blob }))
	}
	return l.versions[first:], nil
}

func (l *List) readVersions(ctx context.Context) error {
	if l.versions != nil {
		return nil
	}
	revisions, err := l.repo.Revisions(ctx, l.commit, File)
	if err != nil {
		return fmt.Errorf("read the history of %s: %w", File, err)
	}
	versions := []version{{}}
	for _, revision := range revisions {
		content, err := l.read(ctx, revision.Object)
		if err != nil {
			return err
		}
		versions = append(versions, version{Revision: revision, content: content})
	}
	l.versions = versions
	return nil
}

// fileIn returns the file's blob in a commit, or "". The commit's name may be anybody's text.
func (l *List) fileIn(ctx context.Context, commit git.Hash) (git.Hash, error) {
	if blob, known := l.fileAt[commit]; known {
		return blob, nil
	}
	if id, _ := hex.DecodeString(string(commit)); len(id) == 0 || 2*len(id) != len(commit) {
		return "", nil
	}
	blob, err := l.repo.ObjectAt(ctx, commit, File)
	if err != nil {
		return "", fmt.Errorf("look for %s in %s: %w", File, commit.Short(), err)
	}
	l.fileAt[commit] = blob
	return blob, nil
}
