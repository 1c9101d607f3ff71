package git

import (
	"cmp"
	"context"
	"strings"
)

// Signing is how the user has told git to sign.
type Signing struct {
	Format     string // gpg.format
	Key        string // user.signingkey, with ~ expanded
	KeyCommand string // gpg.ssh.defaultKeyCommand
	Program    string // gpg.ssh.program, or ssh-keygen
}

// Signing reads those settings.
func (c Checkout) Signing(ctx context.Context) (Signing, error) {
	output, _, err := c.ask(ctx, "config", "--null", "--type=path", "--get-regexp",
		`^(gpg\.format|user\.signingkey|gpg\.ssh\.(program|defaultkeycommand))$`)
	values := map[string]string{}
	for _, setting := range records(output) {
		name, value, _ := strings.Cut(setting, "\n")
		values[name] = value
	}
	return Signing{
		Format: values["gpg.format"], Key: values["user.signingkey"], KeyCommand: values["gpg.ssh.defaultkeycommand"],
		Program: cmp.Or(values["gpg.ssh.program"], "ssh-keygen"),
	}, err
}
