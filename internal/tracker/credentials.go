package tracker

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// shortestSecret keeps a dummy token, such as "x", from blotting out ordinary text.
const shortestSecret = 6

// variable returns the first of the names' values that is not blank.
func (c Client) variable(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(c.Env.Get(name)); value != "" {
			return value
		}
	}
	return ""
}

func (a *api) authorize(scheme, credential, token string) error {
	if a.base.Scheme != "https" && !isLoopback(a.base.Hostname()) {
		return badRequest(fmt.Sprintf("%s is plain http, which would show the token to the network", a.setting), "Use https. Plain http is only for loopback.")
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return badRequest(fmt.Sprintf("the token for %s has a space or a character that no token has", a.name), a.login)
	}
	a.header.Set("Authorization", scheme+" "+credential)
	for _, secret := range []string{credential, token} {
		if len(secret) >= shortestSecret {
			a.secrets = append(a.secrets, secret, url.QueryEscape(secret))
		}
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// scrub removes the token from what a server said.
func (a *api) scrub(s string) string {
	for _, secret := range a.secrets {
		s = strings.ReplaceAll(s, secret, "[redacted]")
	}
	return s
}

// scrubJSON works on decoded values, since JSON has many spellings of one string.
func (a *api) scrubJSON(value any) any {
	switch value := value.(type) {
	case string:
		return a.scrub(value)
	case []any:
		for i := range value {
			value[i] = a.scrubJSON(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = a.scrubJSON(value[key])
		}
	}
	return value
}
