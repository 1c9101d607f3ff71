// Package signers makes and checks SSH signatures against the allowed_signers file of a commit.
// ssh-keygen does all the cryptography and reads that file, so OpenSSH's rules for it hold here too.
package signers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/git"
	"flow/internal/proc"
	"flow/internal/text"
)

// File is the list's path in a commit.
const File = ".flow/allowed_signers"

// namespace keeps a signature of a commit or a file from passing for one of flow's, and the other way round.
const namespace = "flow"

// maxFileSize is room for some ten thousand keys.
const maxFileSize = 8 << 20

// List is the signers of one commit. It is for one goroutine.
type List struct {
	repo     git.Checkout
	env      proc.Env
	settings git.Signing
	commit   git.Hash
	content  []byte

	lastSigner string                // is tried first, which as a rule spares a process
	versions   []version             // nil until they are needed
	fileAt     map[git.Hash]git.Hash // by commit, as far as it was looked up
}

// At returns the signers of a commit, or nil if it has no such file. One that is empty or is no plain file lists nobody.
func At(ctx context.Context, repo git.Checkout, env proc.Env, commit git.Hash) (*List, error) {
	blob, err := repo.ObjectAt(ctx, commit, File)
	if err != nil {
		return nil, fmt.Errorf("look for %s: %w", File, err)
	}
	if blob == "" {
		return nil, nil
	}
	list := &List{repo: repo, env: env, commit: commit, fileAt: map[git.Hash]git.Hash{}}
	list.content, err = list.read(ctx, blob)
	if err != nil {
		return nil, err
	}
	list.settings, err = repo.Signing(ctx)
	if err != nil {
		return nil, fmt.Errorf("read git's settings for signing: %w", err)
	}
	return list, nil
}

// read returns one version of the file, in the form that ssh-keygen reads.
func (l *List) read(ctx context.Context, blob git.Hash) ([]byte, error) {
	objects, err := l.repo.OpenObjects(ctx)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", File, err)
	}
	defer objects.Close()
	content, err := objects.Blob(blob, maxFileSize)
	if _, isNoFile := errors.AsType[*git.ContentError](err); isNoFile {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", File, err)
	}
	return text.Normalize(content), nil
}

// workspace is a private folder for the files that ssh-keygen takes.
type workspace string

func newWorkspace(files map[string][]byte) (workspace, error) {
	dir, err := os.MkdirTemp("", "flow-signature-")
	if err != nil {
		return "", fmt.Errorf("make a folder for a signature: %w", err)
	}
	w := workspace(dir)
	for name, content := range files {
		if err := os.WriteFile(w.path(name), content, 0o600); err != nil {
			w.remove()
			return "", fmt.Errorf("write the %s for ssh-keygen: %w", name, err)
		}
	}
	return w, nil
}

func (w workspace) path(name string) string { return filepath.Join(string(w), name) }

func (w workspace) remove() { _ = os.RemoveAll(string(w)) }

// answer is how a program ended.
type answer struct {
	ok             bool
	output, errors string
}

// run starts a program in the foreground, where it can ask for a passphrase.
func (l *List) run(ctx context.Context, input []byte, args ...string) (answer, error) {
	var stdout, stderr strings.Builder
	command := proc.Command{Args: args, Dir: l.repo.Dir, Env: l.env, Stdout: &stdout, Stderr: &stderr, Foreground: true}
	if input != nil {
		command.Stdin = bytes.NewReader(input)
	}
	code, err := proc.Run(ctx, command)
	if err != nil {
		return answer{}, fmt.Errorf("run %s, which %s calls for: %w", args[0], File, err)
	}
	return answer{ok: code == 0, output: stdout.String(), errors: stderr.String()}, nil
}

// keygen runs one of ssh-keygen's operations on signatures.
func (l *List) keygen(ctx context.Context, input []byte, operation string, args ...string) (answer, error) {
	return l.run(ctx, input, append([]string{l.settings.Program, "-Y", operation}, args...)...)
}
