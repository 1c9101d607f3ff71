package secrets

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

func lazily(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var (
	placeholder = lazily(`(?i)example|placeholder|change[_-]?me|redacted|dummy|x{8}|0{16}|not[_-]?a?[_-]?real|` +
		`(?:^|[_.-])(?:fake|your|sample)|fakefake`)
	counting   = lazily(`(?i)1234567|abcdefg|a1b2c3d4|deadbeef`)
	digestName = lazily(`(?i)(?:hash|digest|checksum|sha\d*(?:sum)?|md5|etag|fingerprint|commit|revision|` +
		`(?:cache|idempotency)[_.-]?key)["'\s:=>]*$`)
	// A nonce travels in the clear, as the two headers of a WebSocket handshake do.
	nonceName = lazily(`(?i)(?:nonce|websocket[_.-]?(?:accept|challenge)|sec[_.-]?websocket[_.-]?key)["'\s:=>,\[\]{(]*$`)
	// An OpenPGP key is named in public by its fingerprint, which is 40 hex digits.
	pgpKeyName  = lazily(`(?i)(?:trusted|gpg|pgp|recv)[_.-]?keys?(?:[\s_.-]?id)?["'\s:=>(\[]*$`)
	pgpKeyID    = lazily(`^[0-9A-Fa-f]{40}$`)
	digestValue = lazily(`^(?:sha\d+|md5)[-=]`)
	lockfile    = lazily(`(?:[.-]lock(?:\.json|\.ya?ml|\.hcl|file)?|\.sum|\.resolved)$`)
	sourceFile  = lazily(`\.(?:go|py|rb|rs|java|kt|cs|c|h|cpp|swift|[cm]?[jt]sx?)$`)
	codeLead    = lazily("^[^\"'`#/]* $")
	identifier  = lazily(`^[A-Za-z_]\w*(?:\.\w+)+$|^(?:[A-Z]?[a-z]{2,}\d*_?|[A-Z]{2,}\d*_?)+$`)
	keyMaterial = lazily(`[A-Za-z0-9+/]{32,}`)
)

// sampleNonce is the WebSocket key of RFC 6455's example, which tests copy under any name.
const sampleNonce = "dGhlIHNhbXBsZSBub25jZQ=="

// isHarmless reports whether a match is a placeholder, a sample, a digest, a nonce or code.
func (c *catalog) isHarmless(r *rule, found candidate) bool {
	if r.ID == privateKey {
		// Words turn up by chance in so long a value, so only its body decides.
		return !slices.ContainsFunc(keyMaterial().FindAllString(found.value, -1), func(run string) bool { return entropy(run) > 3.5 })
	}
	return entropy(found.value) <= r.Entropy ||
		slices.ContainsFunc(r.Allowlists, func(a allowlist) bool { return a.allows(found) }) ||
		c.allowlist().allowsText(found) ||
		placeholder().MatchString(found.value) ||
		isSampleToken(found.value) ||
		r.ID == generic && isOrdinaryValue(found) ||
		// This rule also takes any 40 hex digits, which is what a commit's id is.
		r.ID == "sourcegraph-access-token" && !r.isBranded(found.value) && !strings.Contains(strings.ToLower(found.lead), "token")
}

// isOrdinaryValue narrows the one rule that knows nothing of a secret's shape.
func isOrdinaryValue(found candidate) bool {
	return counting().MatchString(found.value) ||
		nonceName().MatchString(found.lead) || found.value == sampleNonce ||
		pgpKeyName().MatchString(found.lead) && pgpKeyID().MatchString(found.value) ||
		digestName().MatchString(found.lead) || digestValue().MatchString(found.value) ||
		mayBeCode(found.path) && codeLead().MatchString(found.lead) && identifier().MatchString(found.value)
}

// mayBeCode is true of a source file, and of text from no file, which may quote one.
func mayBeCode(path string) bool { return path == "" || sourceFile().MatchString(path) }

// IsPlaceholder reports whether a value says of itself that it is no secret, as "changeme" does.
func IsPlaceholder(value string) bool { return placeholder().MatchString(value) }

// isNoisy reports whether a file is a lockfile, an image, vendored code or the like.
func (c *catalog) isNoisy(path string) bool {
	return !strings.Contains(path, "gitleaks.toml") && (lockfile().MatchString(path) || anyMatches(c.allowlist().Paths, path))
}

// isBranded reports whether a value opens with a mark, such as ghp_, that no digest or image holds by chance.
func (r *rule) isBranded(value string) bool {
	return slices.ContainsFunc(r.Keywords, func(word string) bool {
		return (strings.ContainsAny(word, "_-") || word == "akia") && strings.HasPrefix(strings.ToLower(value), word)
	})
}

// entropy is Shannon's, in bits per byte.
func entropy(value string) float64 {
	var counts [256]int
	for i := range len(value) {
		counts[value[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(value))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
