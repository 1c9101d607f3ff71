package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Borrow makes dir a new repository without refs, which reads this one's objects and writes its own.
// It has this one's remotes, from which a partial clone and Git LFS get what they lack, and its git-crypt.
func (r *Repo) Borrow(ctx context.Context, dir string) (*Repo, error) {
	format := "sha256"
	if r.sha1 {
		format = "sha1"
	}
	if _, err := r.run(ctx, "init", "--quiet", "--template=", "--object-format="+format, "--", dir); err != nil {
		return nil, err
	}
	gitDir := filepath.Join(dir, ".git")
	objects := filepath.ToSlash(filepath.Join(r.CommonDir, "objects"))
	if err := os.WriteFile(filepath.Join(gitDir, "objects", "info", "alternates"), []byte(objects+"\n"), 0o666); err != nil {
		return nil, fmt.Errorf("share the objects: %w", err)
	}
	boundary, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	if err == nil {
		err = os.WriteFile(filepath.Join(gitDir, "shallow"), boundary, 0o666)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("share the end of a shallow history: %w", err)
	}
	if err := r.copyRemotes(ctx, filepath.Join(gitDir, "config")); err != nil {
		return nil, fmt.Errorf("share the remotes: %w", err)
	}
	if r.hasCryptKeys() {
		if err := os.Symlink(filepath.Join(r.CommonDir, cryptFolder), filepath.Join(gitDir, cryptFolder)); err != nil {
			return nil, fmt.Errorf("share git-crypt's keys: %w", err)
		}
	}
	return Open(ctx, dir, r.env)
}

// copyRemotes adds the settings by which this repository reaches its remotes to a config file.
// It writes them itself, since they may hold a token that a command line would show to other users.
func (r *Repo) copyRemotes(ctx context.Context, file string) error {
	output, _, err := r.ask(ctx, "config", "--local", "--includes", "--null", "--get-regexp", `^(remote|url|http|credential|lfs)\.|^filter\.git-crypt`)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	for _, record := range records(output) {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		section, name, _ := strings.Cut(key, ".")
		if at := strings.LastIndex(name, "."); at >= 0 {
			section, name = section+` "`+escape(name[:at])+`"`, name[at+1:]
		}
		content = fmt.Appendf(content, "[%s]\n\t%s = \"%s\"\n", section, name, escape(value))
	}
	return os.WriteFile(file, content, 0o600)
}

// PointHead makes a branch the checked-out one, and touches no file.
func (c Checkout) PointHead(ctx context.Context, branch Branch) error {
	_, err := c.run(ctx, "symbolic-ref", string(Head), string(branch.Ref()))
	return err
}
