package signers

import (
	"context"
	"regexp"
	"strings"
	"sync"
)

// Signed is a message with its signature, which is empty if it has none.
type Signed struct {
	Message   []byte
	Signature string // armored, as ssh-keygen writes it
}

// Signer returns the principal who signed a message with a key that the list accepts today, or "".
func (l *List) Signer(ctx context.Context, signed Signed) (string, error) {
	return l.signerIn(ctx, l.content, signed)
}

// signerIn is Signer for any version of the file. options are for ssh-keygen.
func (l *List) signerIn(ctx context.Context, allowed []byte, signed Signed, options ...string) (string, error) {
	w, err := newWorkspace(map[string][]byte{"signers": allowed, "signature": []byte(signed.Signature)})
	if err != nil {
		return "", err
	}
	defer w.remove()
	files := append([]string{"-f", w.path("signers"), "-s", w.path("signature")}, options...)
	firstOf := func(principals string) (string, error) {
		for principal := range strings.Lines(principals) {
			principal = strings.TrimSpace(principal)
			verified, err := l.keygen(ctx, signed.Message, "verify", append([]string{"-n", namespace, "-I", principal}, files...)...)
			if err != nil {
				return "", err
			}
			if verified.ok {
				l.lastSigner = principal
				return principal, nil
			}
		}
		return "", nil
	}
	if signer, err := firstOf(l.lastSigner); signer != "" || err != nil {
		return signer, err
	}
	found, err := l.keygen(ctx, nil, "find-principals", files...)
	if err != nil {
		return "", err
	}
	return firstOf(found.output)
}

var fingerprint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`SHA256:\S+`)
})

// KeyOf returns the fingerprint of the key that signed a message, listed or not.
// It returns "" if the signature is not one of that message.
func (l *List) KeyOf(ctx context.Context, signed Signed) (string, error) {
	w, err := newWorkspace(map[string][]byte{"signature": []byte(signed.Signature)})
	if err != nil {
		return "", err
	}
	defer w.remove()
	checked, err := l.keygen(ctx, signed.Message, "check-novalidate", "-n", namespace, "-s", w.path("signature"))
	if !checked.ok {
		return "", err
	}
	return fingerprint().FindString(checked.output), nil
}
