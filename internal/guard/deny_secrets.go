package guard

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/config"
	"flow/internal/guard/shell"
	"flow/internal/host"
)

// credentialFiles are matched against a full path, less its first slash. The agent hosts list their own.
var credentialFiles = config.Globs{
	"**/id_{rsa,dsa,ecdsa,ed25519,ecdsa_sk,ed25519_sk}", "**/*.{p12,pfx,jks,ppk}",
	"**/{.netrc,.pgpass,.git-credentials,.pypirc,credentials.json}",
	"**/.aws/credentials", "**/.docker/config.json", "**/.kube/config", "**/.config/gh/hosts.yml",
	"**/.cargo/credentials{,.toml}", "**/application_default_credentials.json", "**/.gnupg/private-keys-v1.d/*",
}

// templateWords mark a .env file that shows the names and holds no values.
var templateWords = []string{"example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema", "ts"}

const keyHeaderWithin = 32 << 10

func (t *trial) readsSecret(_ context.Context, f target) string {
	if f.use != shell.Read || !t.holdsSecret(f) {
		return ""
	}
	return fmt.Sprintf("%s holds secrets, which must not enter the conversation. Read its template or the code that uses it, or ask the user for what you need to know.", f)
}

// holdsSecret goes by both ends of a link, and by the file's place in its checkout.
func (t *trial) holdsSecret(f target) bool {
	isListed := f.Checkout != "" && t.settings.Secrets.Cover(f.Path)
	return isListed || t.isSecret(f.named) || f.real != f.named && t.isSecret(f.real)
}

func (t *trial) isSecret(path string) bool {
	name, rootless := filepath.Base(path), strings.TrimPrefix(path, "/")
	if t.settings.Secrets.Cover(rootless) {
		return true
	}
	info, err := os.Stat(path)
	switch words := strings.Split(name, "."); {
	case err == nil && info.IsDir(): // Python's environments are often named .env
		return false
	case strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".env"):
		return !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(templateWords, word) })
	case credentialFiles.Cover(rootless), config.Globs(host.CredentialFiles()).Cover(rootless), path == filepath.Join(t.home(), ".npmrc"):
		return true
	case strings.HasSuffix(name, ".pem") || strings.HasSuffix(name, ".key") || filepath.Base(filepath.Dir(path)) == ".ssh":
		return err == nil && info.Mode().IsRegular() && holdsPrivateKey(path)
	}
	return false
}

// holdsPrivateKey tells a key from the certificates and public keys that are named like one.
func holdsPrivateKey(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()                           // it was only read
	start, _ := io.ReadAll(io.LimitReader(file, keyHeaderWithin)) // what was read is enough to judge
	isPublic := bytes.Contains(start, []byte("-----BEGIN"))
	return bytes.Contains(start, []byte("PRIVATE KEY")) || filepath.Ext(path) == ".key" && !isPublic
}
