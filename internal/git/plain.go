package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// privateDir returns the git directory of a linked worktree, or "".
func (c Checkout) privateDir() string { return pointedAt(filepath.Join(c.Dir, ".git"), "gitdir: ") }

// OwnPath is PrivatePath for a linked worktree, without starting git. It returns "" for any other checkout.
func (c Checkout) OwnPath(name string) string {
	if private := c.privateDir(); private != "" {
		return filepath.Join(private, name)
	}
	return ""
}

// IsCutOff reports whether it is a linked worktree whose git directory is not where it says.
func (c Checkout) IsCutOff() bool { return c.privateDir() != "" && !exists(c.privateDir()) }

// HasCheckoutAt reports whether a folder is this checkout, or a linked worktree of the same repository.
func (r *Repo) HasCheckoutAt(dir string) bool {
	return dir == r.Dir || filepath.Dir(r.At(dir).privateDir()) == filepath.Join(r.CommonDir, "worktrees")
}

// IsSurelyOn reports whether a linked worktree has a branch checked out, without
// starting git. If it says no, CurrentBranch has the last word.
func (c Checkout) IsSurelyOn(branch Branch) bool {
	private := c.privateDir()
	head, _ := os.ReadFile(filepath.Join(private, "HEAD"))
	return private != "" && strings.TrimSpace(string(head)) == "ref: "+string(branch.Ref())
}

// tipOf is Resolve for a ref of flow's own. Where it can, it leaves the object unread, which may thus be missing.
func (r *Repo) tipOf(ctx context.Context, ref Ref) (Hash, error) {
	if _, tip, sure := r.direct().follow(ref); sure {
		return tip, nil
	}
	return r.Resolve(ctx, ref)
}

// NamesUnder returns the last parts of the refs in a folder such as refs/flow/tasks/.
func (r *Repo) NamesUnder(ctx context.Context, folder Ref) (names []string, err error) {
	if names, sure := r.direct().namesUnder(folder); sure {
		return names, nil
	}
	refs, err := r.RefsUnder(ctx, folder)
	for ref := range refs {
		names = append(names, strings.TrimPrefix(string(ref), string(folder)))
	}
	return names, err
}
