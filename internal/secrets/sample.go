package secrets

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
)

// standIn matches the whole of a value that manuals put where a real one would go.
var standIn = lazily(`(?i)^(?:test|example|sample|dummy|foo|bar|baz|john doe|1234567890)$`)

// isSampleToken reports whether a value is a JSON Web Token that speaks for nobody: it claims only
// stand-ins, or it claims nothing and is not signed. Its dates do not count.
func isSampleToken(value string) bool {
	parts := strings.Split(value, ".")
	if len(parts) < 2 || len(parts) > 3 || !json.Valid(decoded(parts[0])) {
		return false
	}
	var claims map[string]json.RawMessage
	if json.Unmarshal(decoded(parts[1]), &claims) != nil {
		return false
	}
	hasStandIn := false
	for name, claim := range claims {
		if slices.Contains([]string{"iat", "nbf", "exp"}, name) {
			continue
		}
		if !standIn().MatchString(strings.Trim(string(claim), `"`)) {
			return false
		}
		hasStandIn = true
	}
	isSigned := len(parts) == 3 && parts[2] != ""
	return hasStandIn || !isSigned
}

// decoded returns nil for a part that is no base64.
func decoded(part string) []byte {
	content, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(part, "="))
	if err != nil {
		return nil
	}
	return content
}
