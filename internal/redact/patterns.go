package redact

import (
	"regexp"
	"strings"
	"sync"

	"flow/internal/secrets"
)

// pattern finds a secret by what stands before it in its line. The shapes of tokens are package secrets'.
type pattern struct {
	certainty certainty
	what      string                   // names the secret in a refusal
	hints     []string                 // in lower case; a line with none of them is not searched
	regexp    func() *regexp.Regexp    // whichever of its groups matches is the secret
	accept    func(secret string) bool // nil accepts every match
}

// lazily returns an expression that is compiled when it is first used.
func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Pieces of an assignment. A bare "pass" is no key: test runners print it.
const (
	keyHints = "pass pwd secret token key credential _auth"
	key      = `(?i)(?:password|passwd|passphrase|secret|token|credentials?|\w[_-](?:pass|pwd)|_auth|` +
		`(?:api|access|account|secret|private)[_-]?key)`
	quoted = `"((?:[^"\\]|\\.)+)"?|'([^']+)'?|\\"([^"\\]+)`
	bare   = `([^\s"'\\=:&][^\s"'&]*)`
	sign   = `[ \t]*(?::=|=>|[:=])[ \t]*`
)

var patterns = sync.OnceValue(func() []pattern {
	const inAddress, inHeader = "a password in an address", "an Authorization header"
	const header = `(?i)authorization\\?["']?` + sign + `\[?\\?["']?`
	keys, slashes, authorization := strings.Fields(keyHints), []string{"://"}, []string{"authorization"}
	address := lazily(`://[^\s:/?#"']*:([^\s/"]+)@`)
	withScheme := lazily(header + `(?:basic|bearer|token|negotiate|ntlm|apikey) +([^\s"'\x60\\\]\[]+)`)
	assignment := lazily(key + `(?:\\?["'])?` + sign + `(?:` + quoted + `|` + bare + `)`)
	return []pattern{
		{certain, inAddress, slashes, address, isOpaqueLiteral},
		{certain, inHeader, authorization, withScheme, isOpaqueLiteral},

		{likely, "", slashes, address, isLiteral},
		{likely, "", authorization, withScheme, func(secret string) bool { return isLiteral(secret) && !isPhrase(secret) }},
		{likely, "", authorization, lazily(header + `(?:[\w-]+ +)??([\w.~+/=-]{12,})(?:$|[\s"'\\\]])`), looksRandom},
		{likely, "", []string{"bearer"}, lazily(`(?i)bearer +([\w.~+/-]{8,}=*)`), looksRandom},
		{likely, "", keys, assignment, looksLikePassword},
		{likely, "", []string{"--"}, lazily(`--[\w-]*` + key + ` +` + bare), looksRandom},

		// In a program's output, password=x, "password": "x" and a line of YAML are assignments whatever the value.
		{possible, "", authorization, withScheme, nil},
		{possible, "", keys, lazily(key + `=(?:` + quoted + `|` + bare + `)`), nil},
		{possible, "", keys, lazily(key + `\\?["']` + sign + `(?:` + quoted + `)`), nil},
		{possible, "", keys, lazily(`^[\s+-]*[\w.-]*` + key + `(?::[ \t]+| = )(\w[^\s(\[]*)\s*$`), nil},
		// With spaces or a colon it may be prose, as in "unexpected token: comma".
		{possible, "", keys, lazily(key + sign + `(?:` + quoted + `)`), func(secret string) bool { return len(secret) >= minSecretLength }},
		{possible, "", keys, assignment, looksRandom},
	}
})

func findPatterns(s string, least certainty) []span {
	var spans []span
	offset := 0
	for line := range strings.Lines(s) {
		lower := strings.ToLower(line)
		for _, p := range patterns() {
			if p.certainty >= least && containsAny(lower, p.hints...) {
				spans = append(spans, p.find(strings.TrimRight(line, "\r\n"), offset)...)
			}
		}
		offset += len(line)
	}
	return spans
}

func (p pattern) find(line string, offset int) []span {
	var spans []span
	for _, match := range p.regexp().FindAllStringSubmatchIndex(line, -1) {
		for group := 2; group < len(match); group += 2 {
			from, to := match[group], match[group+1]
			if from >= 0 && (p.accept == nil || p.accept(line[from:to])) {
				spans = append(spans, span{offset + from, offset + to, p.what})
			}
		}
	}
	return spans
}

// looksRandom tells a credential from a word, a call or a file position.
func looksRandom(secret string) bool {
	if len(secret) < minSecretLength || strings.ContainsAny(secret, "(:") {
		return false
	}
	return strings.ContainsAny(secret, digits) || len(secret) >= 20 && !strings.Contains(secret, ".")
}

// isLiteral tells a value from what stands for one, such as $PASSWORD, <token>, {password} or %s.
func isLiteral(secret string) bool {
	return !strings.ContainsAny(secret[:1], "$<{%*[") && !isCommonDefault(secret)
}

func isOpaqueLiteral(secret string) bool {
	return isLiteral(secret) && isOpaque(secret) && !secrets.IsPlaceholder(secret)
}

// codeName matches what code would assign: a number, a name such as oauth2_token, a member, an element or a call.
var codeName = lazily(`^[\d_.]+\W*$|^[a-zA-Z]\w*[.(\[]\w|^[a-z]+\d*(?:_[a-z]+\d*)+\W*$|^u?(?:int|float)\d+\W*$|\(\)`)

// looksLikePassword is strict enough for source code, and for prose about it.
func looksLikePassword(secret string) bool {
	return len(secret) >= minSecretLength && strings.ContainsAny(secret, digits) && !strings.ContainsAny(secret, " \t") &&
		isLiteral(secret) && !codeName().MatchString(secret)
}
