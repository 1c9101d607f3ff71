package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/problem"
	"flow/internal/text"
)

const (
	// cryptFolder holds git-crypt's keys. It looks for that in a worktree's own git directory, not the shared one.
	cryptFolder = "git-crypt"
	// cryptFilter is the name of its filter, and the start of that for each named key.
	cryptFilter = "git-crypt"
	cryptMagic  = "\x00GITCRYPT\x00"
)

// sharedCryptFolder returns the main checkout's folder of keys. It starts no git.
func (c Checkout) sharedCryptFolder() string {
	gitDir := filepath.Join(c.Dir, ".git")
	if private := c.privateDir(); private != "" {
		gitDir = private
	}
	if common := pointedAt(filepath.Join(gitDir, "commondir"), ""); common != "" {
		gitDir = common
	}
	return filepath.Join(gitDir, cryptFolder)
}

func hasKeys(folder string) bool {
	keys, _ := os.ReadDir(filepath.Join(folder, "keys")) // there are none without git-crypt
	return len(keys) > 0
}

func (c Checkout) hasCryptKeys() bool { return hasKeys(c.sharedCryptFolder()) }

// usesCrypt reports whether there is any sign of git-crypt at the top of the checkout or in its git directory.
func (c Checkout) usesCrypt() bool {
	attributes, _ := text.ReadStart(filepath.Join(c.Dir, ".gitattributes"), maxListing)
	return bytes.Contains(attributes, []byte("filter="+cryptFilter)) || exists(c.sharedCryptFolder()) || exists(filepath.Join(c.Dir, ".git-crypt"))
}

// IsCryptLocked reports whether the repository uses git-crypt, and has no key.
func (c Checkout) IsCryptLocked() bool { return c.usesCrypt() && !c.hasCryptKeys() }

// HasLostCryptKeys reports whether a worktree was decrypted with keys that have since been taken away.
func (c Checkout) HasLostCryptKeys() bool {
	own := c.OwnPath(cryptFolder)
	return own != "" && exists(own) && !hasKeys(own)
}

func (c Checkout) lacksCryptKeys() bool {
	own := c.OwnPath(cryptFolder)
	return own != "" && !exists(own) && c.hasCryptKeys()
}

// linkCryptKeys shows a worktree the main checkout's keys. With a link, `git-crypt lock` leaves no copy of them behind.
func (c Checkout) linkCryptKeys() error {
	if !c.lacksCryptKeys() {
		return nil
	}
	if err := os.Symlink(filepath.Join("..", "..", cryptFolder), c.OwnPath(cryptFolder)); err != nil {
		return fmt.Errorf("share git-crypt's keys: %w", err)
	}
	return nil
}

// FollowCrypt decrypts the files of a worktree that was made before the repository was unlocked.
func (c Checkout) FollowCrypt(ctx context.Context) error {
	if !c.lacksCryptKeys() {
		return nil
	}
	if err := c.linkCryptKeys(); err != nil {
		return err
	}
	tracked, err := c.run(ctx, "ls-files", "-z")
	if err != nil {
		return err
	}
	files, err := c.cryptFiles(ctx, records(tracked))
	if err != nil {
		return err
	}
	var paths strings.Builder
	for _, file := range files {
		if !file.isEncrypted {
			continue
		}
		if err := os.Remove(filepath.Join(c.Dir, file.path)); err != nil { // git would take it as up to date
			return err
		}
		paths.WriteString(file.path + "\x00")
	}
	if paths.Len() == 0 {
		return nil
	}
	_, err = c.feed(ctx, paths.String(), "checkout-index", "--index", "-z", "--stdin")
	return err
}

// cryptFile is a file on disk that git-crypt is meant to encrypt.
type cryptFile struct {
	path, filter string
	isEncrypted  bool
}

// cryptFiles returns those among some paths. It leaves out empty files.
func (c Checkout) cryptFiles(ctx context.Context, paths []string) ([]cryptFile, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	attributes, err := c.feed(ctx, strings.Join(paths, "\x00")+"\x00", "check-attr", "-z", "--stdin", "filter")
	if err != nil {
		return nil, err
	}
	var files []cryptFile
	for answer := range slices.Chunk(records(attributes), 3) {
		path, filter := answer[0], answer[len(answer)-1]
		if !strings.HasPrefix(filter, cryptFilter) {
			continue
		}
		if info, err := os.Lstat(filepath.Join(c.Dir, path)); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			continue
		}
		start, err := text.ReadStart(filepath.Join(c.Dir, path), int64(len(cryptMagic)))
		if err != nil {
			return nil, err
		}
		files = append(files, cryptFile{path: path, filter: filter, isEncrypted: bytes.HasPrefix(start, []byte(cryptMagic))})
	}
	return files, nil
}

// refuseUnsavedPlainText is RefusePlainText for the files that a snapshot would read.
func (c Checkout) refuseUnsavedPlainText(ctx context.Context) error {
	if !c.usesCrypt() {
		return nil
	}
	unsaved, err := c.run(ctx, "-c", "core.fsmonitor=false", "ls-files", "--modified", "--others", "--exclude-standard", "-z")
	if err != nil {
		return err
	}
	return c.RefusePlainText(ctx, records(unsaved))
}

// RefusePlainText returns an error if git would store any of some files as it is that git-crypt should encrypt.
// Locking removes the filter from the config, and git then goes on without it.
func (c Checkout) RefusePlainText(ctx context.Context, paths []string) error {
	if !c.usesCrypt() {
		return nil
	}
	files, err := c.cryptFiles(ctx, paths)
	if err != nil || len(files) == 0 {
		return err
	}
	settings, err := c.Settings(ctx)
	if err != nil {
		return err
	}
	var exposed []string
	for _, file := range files {
		if !file.isEncrypted && !slices.Contains(settings.Keys, "filter."+file.filter+".clean") {
			exposed = append(exposed, file.path)
		}
	}
	if len(exposed) == 0 {
		return nil
	}
	return problem.CannotRun.Errorf("git-crypt is locked, so git would store these without encryption: %s", text.List(exposed)).
		WithHint("Run `git-crypt unlock` in the main checkout, or take the files out of %s. Undo any commit that has them.", c.Dir)
}
