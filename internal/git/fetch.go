package git

import (
	"context"
	"path/filepath"
	"strings"
)

// Listing is what a remote has.
type Listing struct {
	Tips    map[Ref]Hash
	Default Branch // the one that its HEAD names; empty if it does not say
}

// ListRemote returns a remote's HEAD, and its refs in some folders such as refs/heads/.
func (c Checkout) ListRemote(ctx context.Context, remote Remote, folders ...Ref) (Listing, error) {
	args := []string{"ls-remote", "--symref", "--", string(remote), string(Head)}
	for _, folder := range folders {
		args = append(args, string(folder)+"*")
	}
	output, err := c.run(ctx, args...)
	listing := Listing{Tips: map[Ref]Hash{}}
	for line := range strings.SplitSeq(output, "\n") {
		value, ref, found := strings.Cut(line, "\t")
		switch branch, isBranch := strings.CutPrefix(value, "ref: refs/heads/"); {
		case isBranch && Ref(ref) == Head:
			listing.Default = Branch(branch)
		case found && !strings.HasPrefix(value, "ref: "):
			listing.Tips[Ref(ref)] = Hash(value)
		}
	}
	return listing, err
}

// IsShallow reports whether the repository lacks the beginning of some history.
func (r *Repo) IsShallow() bool { return exists(filepath.Join(r.CommonDir, "shallow")) }

// FetchCommit gets a commit from a remote with its whole history, and moves no ref.
// A shallow repository also gets the history of all else that the remote has too.
func (r *Repo) FetchCommit(ctx context.Context, remote Remote, commit Hash) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--refmap=", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"}
	if r.IsShallow() {
		args = append(args, "--unshallow")
	}
	_, err := r.run(ctx, append(args, "--", string(remote), string(commit))...)
	return err
}
