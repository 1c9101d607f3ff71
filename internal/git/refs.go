package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Ref is the full name of a ref, such as refs/heads/main.
type Ref string

// Head is the ref of whatever a checkout has checked out.
const Head Ref = "HEAD"

// Branch is the short name of a local branch.
type Branch string

// Ref returns the branch's full name, which no tag can shadow.
func (b Branch) Ref() Ref { return Ref("refs/heads/" + b) }

// Resolve returns the commit that a ref or revision names, or "" if there is none.
func (c Checkout) Resolve(ctx context.Context, ref Ref) (Hash, error) {
	files := c.direct()
	_, target, isRef := files.follow(ref)
	if isRef && target == "" {
		return "", nil
	}
	name := cmp.Or(target, Hash(ref))
	if kind, _ := files.object(name, maxListing); kind == "commit" {
		return name, nil
	}
	// Only a ref keeps its commit from being pruned, so an id by itself is asked about each time.
	hash, _, err := yesOrNo(c.recall(ctx, []Hash{target}, "rev-parse", "--quiet", "--verify", "--end-of-options", string(name)+"^{commit}"))
	return Hash(hash), err
}

// TreeOf returns a commit's tree.
func (c Checkout) TreeOf(ctx context.Context, commit Hash) (Hash, error) {
	if tree, _, sure := c.direct().treeOf(commit); sure {
		return tree, nil
	}
	tree, err := c.recall(ctx, []Hash{commit}, "rev-parse", "--verify", string(commit)+"^{tree}")
	return Hash(tree), err
}

// targetOf returns the name that a symbolic ref leads to.
func (c Checkout) targetOf(ctx context.Context, ref Ref) (target string, isSymbolic bool, err error) {
	switch name, _, sure := c.direct().follow(ref); {
	case !sure:
		return c.ask(ctx, "symbolic-ref", "--quiet", string(ref))
	case name == ref:
		return "", false, nil
	default:
		return string(name), true, nil
	}
}

// CurrentBranch returns the branch that is checked out, or "" on a detached HEAD.
func (c Checkout) CurrentBranch(ctx context.Context) (Branch, error) {
	ref, _, err := c.targetOf(ctx, Head)
	return Branch(strings.TrimPrefix(ref, "refs/heads/")), err
}

// CustomaryBases returns the names that the branch which work is merged into usually has, the likeliest first.
func CustomaryBases() []Branch { return []Branch{"main", "master", "trunk", "develop"} }

// DefaultBranch guesses the branch that work is merged into: the one that
// origin names, else one with a customary name, else the one checked out.
func (c Checkout) DefaultBranch(ctx context.Context) (Branch, error) {
	origin, found, err := c.targetOf(ctx, "refs/remotes/origin/HEAD")
	if err != nil || found {
		return Branch(strings.TrimPrefix(origin, "refs/remotes/origin/")), err
	}
	for _, branch := range CustomaryBases() {
		if tip, err := c.Resolve(ctx, branch.Ref()); err != nil || tip != "" {
			return branch, err
		}
	}
	return c.CurrentBranch(ctx)
}

// Tips returns the commits of a branch and of its upstream, in that order and
// as far as they exist. A branch that exists only on a remote is found there.
func (c Checkout) Tips(ctx context.Context, branch Branch) ([]Hash, error) {
	refs, err := c.refs(ctx, branch.Ref())
	if err != nil {
		return nil, err
	}
	var tips []Hash
	upstreams := []Ref{Ref("refs/remotes/origin/" + branch), Ref("refs/remotes/" + branch)}
	if local, ok := refs[branch.Ref()]; ok {
		tips, upstreams = []Hash{local.hash}, local.upstream
	}
	for _, upstream := range upstreams {
		tip, err := c.Resolve(ctx, upstream)
		if err != nil {
			return nil, err
		}
		if tip != "" {
			return append(tips, tip), nil
		}
	}
	return tips, nil
}

// RefsUnder returns the refs in a folder such as refs/flow/tasks, each with what it points at.
func (c Checkout) RefsUnder(ctx context.Context, folder Ref) (map[Ref]Hash, error) {
	refs, err := c.refs(ctx, folder)
	hashes := make(map[Ref]Hash, len(refs))
	for ref, info := range refs {
		hashes[ref] = info.hash
	}
	return hashes, err
}

type refInfo struct {
	hash     Hash
	upstream []Ref // none or one
}

func (c Checkout) refs(ctx context.Context, prefixes ...Ref) (map[Ref]refInfo, error) {
	args := []string{"for-each-ref", "--format=%(refname) %(objectname) %(upstream)"}
	for _, prefix := range prefixes {
		args = append(args, string(prefix))
	}
	output, err := c.run(ctx, args...)
	refs := map[Ref]refInfo{}
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		info := refInfo{hash: Hash(fields[1])}
		if len(fields) > 2 {
			info.upstream = []Ref{Ref(fields[2])}
		}
		refs[Ref(fields[0])] = info
	}
	return refs, err
}

// MergeBase returns the newest commit that commit shares with any of the
// others, or "" if they share none.
func (c Checkout) MergeBase(ctx context.Context, commit Hash, others ...Hash) (Hash, error) {
	if slices.Contains(others, commit) {
		return commit, nil
	}
	args := []string{"merge-base", string(commit)}
	for _, other := range others {
		args = append(args, string(other))
	}
	base, _, err := yesOrNo(c.recall(ctx, append([]Hash{commit}, others...), args...))
	return Hash(base), err
}

// MoveRef points ref at to, provided that it still points at from. An empty
// from means that the ref must be new, and an empty to deletes it.
func (c Checkout) MoveRef(ctx context.Context, ref Ref, from, to Hash) error {
	if c.direct().moveRef(ref, from, to) {
		return nil
	}
	args := []string{"update-ref", string(ref), string(to), string(from)}
	if to == "" {
		args = []string{"update-ref", "-d", string(ref), string(from)}
	}
	_, err := c.run(ctx, args...)
	return err
}

// SetRef points a ref of flow's own at an object, wherever it pointed before. An empty to deletes it.
func (r *Repo) SetRef(ctx context.Context, ref Ref, to Hash) error {
	r.outwaitLock(ctx, ref)
	files := r.direct()
	if _, from, sure := files.follow(ref); sure && files.moveRef(ref, from, to) {
		return nil
	}
	args := []string{"update-ref", string(ref), string(to)}
	if to == "" {
		args = []string{"update-ref", "-d", string(ref)}
	}
	_, err := r.run(ctx, args...)
	return err
}

// DeleteBranch deletes a branch, merged or not, unless a checkout is on it.
func (c Checkout) DeleteBranch(ctx context.Context, branch Branch) error {
	_, err := c.run(ctx, "branch", "--quiet", "-D", "--", string(branch))
	return err
}

// ObjectAt returns the id of what a commit or tree holds at a path, or "".
func (c Checkout) ObjectAt(ctx context.Context, tree Hash, path string) (Hash, error) {
	if path == "." {
		path = ""
	}
	if hash, sure := c.direct().objectAt(tree, path); sure {
		return hash, nil
	}
	hash, _, err := c.ask(ctx, "rev-parse", "--quiet", "--verify", string(tree)+":"+path)
	return Hash(hash), err
}
