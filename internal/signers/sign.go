package signers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/text"
)

const setUpHint = "Tell git which key is yours:\n  git config gpg.format ssh\n  git config user.signingkey ~/.ssh/id_ed25519.pub"

// Sign signs a message with the user's key, and returns the signature and the principal that the key is listed for.
// It refuses if there is no key, if the key does not sign, or if the list does not accept it. It may wait for a touch.
func (l *List) Sign(ctx context.Context, message []byte) (signature, signer string, err error) {
	key, err := l.key(ctx)
	if err != nil {
		return "", "", err
	}
	signature, err = l.signWith(ctx, key, message)
	if err != nil {
		return "", "", err
	}
	signed := Signed{Message: message, Signature: signature}
	signer, err = l.Signer(ctx, signed)
	if err != nil {
		return "", "", err
	}
	if signer != "" {
		return signature, signer, nil
	}
	used, err := l.KeyOf(ctx, signed)
	if err != nil {
		return "", "", err
	}
	return "", "", refusal("it does not list your key %s", cmp.Or(used, text.Line(key))).
		WithHint("Have a signer decide, or commit a line `NAME PUBLIC-KEY` to that file on the base.\n"+
			"A line that is there must be valid today, and its `namespaces`, if it has any, must include %q.", namespace)
}

// Try signs a message that decides nothing, to find out whether Sign would refuse. It returns the principal.
func (l *List) Try(ctx context.Context) (signer string, err error) {
	_, signer, err = l.Sign(ctx, []byte("flow tries this key\n"))
	return signer, err
}

func refusal(format string, args ...any) *problem.Error {
	return problem.Refused.Errorf("a person's decision must be signed, since the base has %s, and %s", File, fmt.Sprintf(format, args...))
}

// key returns the user's key as git would find it: a path, or a public key.
func (l *List) key(ctx context.Context) (string, error) {
	switch settings := l.settings; {
	case settings.Format != "ssh":
		return "", refusal("git's gpg.format is not ssh").WithHint(setUpHint)
	case settings.Key != "":
		return settings.Key, nil
	case settings.KeyCommand == "":
		return "", refusal("git's user.signingkey is not set").WithHint(setUpHint)
	}
	listed, err := l.run(ctx, nil, proc.Shell(l.settings.KeyCommand)...)
	if err != nil {
		return "", err
	}
	first, _, _ := strings.Cut(listed.output, "\n")
	if _, isKey := literalKey(first); !listed.ok || !isKey {
		return "", refusal("git's gpg.ssh.defaultKeyCommand gave no key").WithHint(setUpHint)
	}
	return first, nil
}

// literalKey returns the public key that a setting spells out, if it is not a path.
func literalKey(setting string) (public string, isKey bool) {
	public, isKey = strings.CutPrefix(setting, "key::")
	return public, isKey || strings.HasPrefix(setting, "ssh-")
}

// signWith calls the program as git does, so that whatever stands in for ssh-keygen there works here.
func (l *List) signWith(ctx context.Context, key string, message []byte) (string, error) {
	public, isLiteral := literalKey(key)
	w, err := newWorkspace(map[string][]byte{"message": message, "key": []byte(public + "\n")})
	if err != nil {
		return "", err
	}
	defer w.remove()
	if isLiteral {
		key = w.path("key")
	}
	signed, err := l.keygen(ctx, nil, "sign", "-n", namespace, "-f", key, w.path("message"))
	if errors.Is(err, proc.ErrNotFound) {
		return "", refusal("%s is not there to sign with", l.settings.Program).
			WithHint("Install OpenSSH, or correct git's gpg.ssh.program.")
	}
	if err != nil {
		return "", err
	}
	if !signed.ok {
		return "", refusal("your key did not sign: %s", cmp.Or(text.LastLine(signed.errors), l.settings.Program+" failed")).
			WithHint("See that git's user.signingkey names it, and that it is plugged in or loaded with ssh-add. Then run the command again.")
	}
	signature, err := os.ReadFile(w.path("message.sig"))
	if err != nil {
		return "", fmt.Errorf("read the signature that %s wrote: %w", l.settings.Program, err)
	}
	return string(text.Normalize(signature)), nil
}
