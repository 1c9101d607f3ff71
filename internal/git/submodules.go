package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Module is a submodule as a checkout records it.
type Module struct {
	Name, Path string
	Commit     Hash
}

// Modules returns the submodules that are both in the index and in
// .gitmodules, less those that a sparse checkout leaves out.
func (c Checkout) Modules(ctx context.Context) ([]Module, error) {
	names, err := c.submoduleNames(ctx)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	index, err := c.Index(ctx)
	var modules []Module
	for _, entry := range index {
		if name := names[entry.Path]; entry.Mode == Submodule && !entry.Skipped && filepath.IsLocal(name) {
			modules = append(modules, Module{Name: name, Path: entry.Path, Commit: entry.Hash})
		}
	}
	return modules, err
}

// submoduleNames maps each path in .gitmodules to its name.
func (c Checkout) submoduleNames(ctx context.Context) (map[string]string, error) {
	source := "--file=.gitmodules"
	if !exists(filepath.Join(c.Dir, ".gitmodules")) {
		if c.direct().hasPlainIndex() {
			return nil, nil
		}
		source = "--blob=:.gitmodules" // a sparse checkout may have it in the index alone
	}
	output, _, err := c.ask(ctx, "config", source, "--null", "--get-regexp", `^submodule\..*\.path$`)
	names := map[string]string{}
	for _, record := range records(output) {
		key, path, _ := strings.Cut(record, "\n")
		names[path] = strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
	}
	return names, err
}

// Inside returns the checkout at a path of this one.
func (c Checkout) Inside(path string) Checkout {
	return c.At(filepath.Join(c.Dir, filepath.FromSlash(path)))
}

// Exists reports whether the folder is the top of a checkout. In any other, git would answer for the one around it.
func (c Checkout) Exists() bool { return exists(filepath.Join(c.Dir, ".git")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// AttachModule gives a submodule's empty folder a repository and no files yet:
// the one that the checkout still has for it, or else a copy of the first of
// sources. It reports false if there is neither. `git submodule update` would
// need the network, and does not recover from a kill.
func (c Checkout) AttachModule(ctx context.Context, module Module, sources []Checkout) (bool, error) {
	gitDir, err := c.PrivatePath(ctx, "modules/"+module.Name)
	if err != nil {
		return false, err
	}
	if !exists(gitDir) {
		if len(sources) == 0 {
			return false, nil
		}
		if err := c.copyRepository(ctx, sources[0], gitDir); err != nil {
			return false, err
		}
	}
	if _, err := c.run(ctx, "submodule", "--quiet", "init", "--", ":(literal)"+module.Path); err != nil {
		return false, err
	}
	return true, link(c.Inside(module.Path).Dir, gitDir)
}

// copyRepository makes gitDir appear whole or not at all, with the source's origin as its own.
func (c Checkout) copyRepository(ctx context.Context, source Checkout, gitDir string) error {
	draft, err := c.PrivatePath(ctx, "flow-submodule")
	if err != nil {
		return err
	}
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	origin, found, err := source.ask(ctx, "config", "remote.origin.url")
	if err != nil {
		return err
	} else if !found {
		origin = source.Dir
	}
	if _, err := c.run(ctx, "clone", "--quiet", "--bare", "--origin=origin", "--", source.Dir, draft); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"fetch", "--quiet", "--update-shallow", "--no-recurse-submodules", "--", source.Dir, "+refs/remotes/origin/*:refs/remotes/origin/*"},
		{"config", "remote.origin.url", origin},
		{"config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"},
		{"config", "core.bare", "false"},
	} {
		if _, err := c.with(map[string]string{"GIT_DIR": draft}).run(ctx, args...); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(gitDir), 0o777); err != nil {
		return err
	}
	return os.Rename(draft, gitDir)
}

// link makes an empty folder the checkout of a git directory. The index goes
// first, so that HasIndex tells when the files are there.
func link(dir, gitDir string) error {
	if err := os.RemoveAll(filepath.Join(gitDir, "index")); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if relative, err := filepath.Rel(dir, gitDir); err == nil {
		gitDir = relative
	}
	return os.WriteFile(filepath.Join(dir, ".git"), []byte("gitdir: "+filepath.ToSlash(gitDir)+"\n"), 0o666)
}

// Obtain fetches a commit that the repository lacks from the first of sources that has it, or else from origin.
func (c Checkout) Obtain(ctx context.Context, commit Hash, sources []Checkout) error {
	var attempts [][]string
	for _, source := range sources {
		attempts = append(attempts, []string{source.Dir, string(commit)})
	}
	var failure error
	for _, from := range append(attempts, []string{"origin"}, []string{"origin", string(commit)}) {
		if found, err := c.Resolve(ctx, Ref(commit)); err != nil || found != "" {
			return err
		}
		_, failure = c.run(ctx, append([]string{"fetch", "--quiet", "--update-shallow", "--no-recurse-submodules", "--"}, from...)...)
	}
	return failure
}

// ModuleRepositories returns the repositories that a worktree's record holds
// for its submodules, at any depth. They outlive its folder, and go with the record.
func (c Checkout) ModuleRepositories(ctx context.Context, dir string) ([]Checkout, error) {
	record, err := c.recordOf(ctx, dir)
	if err != nil {
		return nil, err
	}
	return c.repositoriesUnder(record)
}

func (c Checkout) repositoriesUnder(gitDir string) (found []Checkout, err error) {
	folder := filepath.Join(gitDir, "modules")
	if !exists(folder) {
		return nil, nil
	}
	err = filepath.WalkDir(folder, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || !exists(filepath.Join(dir, "HEAD")) {
			return err
		}
		below, err := c.repositoriesUnder(dir)
		if err != nil {
			return err
		}
		// Its own core.worktree may name a folder that has gone.
		repository := c.At(dir).with(map[string]string{"GIT_DIR": dir, "GIT_WORK_TREE": dir})
		found = append(append(found, repository), below...)
		return fs.SkipDir
	})
	return found, err
}

// Unpushed returns the commits, stashed and left behind ones too, that no remote is known to have.
func (c Checkout) Unpushed(ctx context.Context) ([]Hash, error) {
	output, err := c.run(ctx, "rev-list", "--all", "--reflog", "--not", "--remotes")
	var commits []Hash
	for hash := range strings.FieldsSeq(output) {
		commits = append(commits, Hash(hash))
	}
	return commits, err
}

// Lacking returns those of the commits that the repository does not have.
func (c Checkout) Lacking(ctx context.Context, commits []Hash) ([]Hash, error) {
	var input strings.Builder
	for _, commit := range commits {
		input.WriteString(string(commit) + "\n")
	}
	output, err := c.feed(ctx, input.String(), "cat-file", "--batch-check=%(objectname)")
	held := map[Hash]bool{}
	for line := range strings.SplitSeq(output, "\n") {
		held[Hash(line)] = true // the line for any other ends in "missing"
	}
	return slices.DeleteFunc(slices.Clone(commits), func(commit Hash) bool { return held[commit] }), err
}

// IsPushed reports whether a remote is known to have a commit.
func (c Checkout) IsPushed(ctx context.Context, commit Hash) (bool, error) {
	unpushed, err := c.run(ctx, "rev-list", "--max-count=1", string(commit), "--not", "--remotes")
	return unpushed == "", err
}

// FetchInto copies a commit from another repository on this machine, and points ref at it.
func (c Checkout) FetchInto(ctx context.Context, ref Ref, source Checkout, commit Hash) error {
	_, err := c.run(ctx, "fetch", "--quiet", "--update-shallow", "--no-tags", "--no-recurse-submodules", "--", source.Dir, "+"+string(commit)+":"+string(ref))
	return err
}
