package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Tracks reports whether a path is in the index.
func (c Checkout) Tracks(ctx context.Context, path string) (bool, error) {
	listed, err := c.run(ctx, "ls-files", "--", ":(literal)"+path)
	return listed != "", err
}

// HooksDir returns the folder that git runs this checkout's hooks from.
func (c Checkout) HooksDir(ctx context.Context) (string, error) {
	dir, err := c.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return filepath.Clean(dir), err
}

// HooksPaths returns every value of core.hooksPath. The last is in force.
func (c Checkout) HooksPaths(ctx context.Context) ([]string, error) {
	output, _, err := c.ask(ctx, "config", "--null", "--type=path", "--get-all", "core.hooksPath")
	return records(output), err
}

// OverrideHooksPath sets core.hooksPath in a file of its own, named from the common
// directory, and includes that last. The include names the repository's place, so that
// after a move the user's value is in force again, and not a folder that is gone.
func (r *Repo) OverrideHooksPath(ctx context.Context, file, dir string) error {
	if _, err := r.run(ctx, "config", "--file", filepath.Join(r.CommonDir, file), "core.hooksPath", filepath.ToSlash(dir)); err != nil {
		return err
	}
	if err := r.DropInclude(ctx, file); err != nil {
		return err
	}
	place := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(filepath.ToSlash(r.CommonDir))
	for _, gitDirs := range []string{place, place + "/worktrees/*"} {
		if _, err := r.run(ctx, "config", "--local", "--add", "includeIf.gitdir:"+gitDirs+".path", file); err != nil {
			return err
		}
	}
	return nil
}

// DropInclude removes the conditional includes of a file from the repository's config.
func (r *Repo) DropInclude(ctx context.Context, file string) error {
	output, _, err := r.ask(ctx, "config", "--local", "--null", "--get-regexp", `^includeif\.`)
	for _, entry := range records(output) {
		if key, value, _ := strings.Cut(entry, "\n"); value == file && err == nil {
			_, err = r.run(ctx, "config", "--local", "--fixed-value", "--unset-all", key, file)
		}
	}
	return err
}

// UntrackedIn returns the files under some folders that are not in the index, ignored or not.
func (c Checkout) UntrackedIn(ctx context.Context, folders []string) ([]string, error) {
	if len(folders) == 0 {
		return nil, nil
	}
	output, err := c.with(map[string]string{"GIT_LITERAL_PATHSPECS": "1"}).run(ctx, append([]string{"ls-files", "--others", "-z", "--"}, folders...)...)
	return slices.DeleteFunc(records(output), func(name string) bool { return strings.HasSuffix(name, "/") }), err // a nested repository
}
