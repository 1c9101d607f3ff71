package tracker

import (
	"fmt"
	"net/url"
	"strings"
)

// reference names an issue of some tracker, or a list of issues.
type reference struct {
	source   Source // empty for a list
	project  string // what holds the issue, if its own name does not say, such as owner/repo
	issue    string // a number or a key; empty for a list
	isSearch bool   // a list that the query alone selects
}

// IsRemote reports whether from names a tracker or a URL, and not a file.
func IsRemote(from string) bool {
	key, _, hasColon := strings.Cut(strings.TrimSpace(from), ":")
	if t := trackerFor(key); t != nil {
		return hasColon || t.searches
	}
	return hasColon && isWebScheme(key)
}

func isWebScheme(scheme string) bool {
	scheme = strings.ToLower(scheme)
	return scheme == "http" || scheme == "https"
}

// resolve reads what the user gave as --from.
func (c Client) resolve(from string) (*tracker, reference, error) {
	from = strings.TrimSpace(from)
	if scheme, _, _ := strings.Cut(from, ":"); isWebScheme(scheme) {
		return c.resolveURL(from)
	}
	if t, ref, ok := parseReference(from); ok {
		return t, ref, nil
	}
	return nil, reference{}, badSource(fmt.Sprintf("%q names no issue and no repository", from))
}

// parseReference reads a tracker's key and what follows it, as in jira:UP-412.
func parseReference(s string) (*tracker, reference, bool) {
	key, name, hasColon := strings.Cut(s, ":")
	t := trackerFor(key)
	if t == nil {
		return nil, reference{}, false
	}
	if !hasColon {
		return t, reference{isSearch: true}, t.searches
	}
	ref, ok := t.parse(name)
	return t, ref, ok
}

// resolveURL reads a pasted address. It is never requested: the request goes to the configured tracker.
func (c Client) resolveURL(pasted string) (*tracker, reference, error) {
	page, err := url.Parse(pasted)
	if err != nil || page.Host == "" {
		return nil, reference{}, badSource("the address cannot be read")
	}
	host := strings.TrimPrefix(hostOf(page), "www.")
	isKnownHost := false
	for _, t := range trackers {
		if !c.hasPagesAt(t, host) {
			continue
		}
		isKnownHost = true
		if ref, ok := t.parsePage(page); ok {
			return t, ref, nil
		}
	}
	if isKnownHost {
		return nil, reference{}, badSource(host + page.EscapedPath() + " is not the address of an issue")
	}
	hint := fmt.Sprintf("Set %s in .flow/config.yaml, or name the issue as %s.",
		either(describeAll((*tracker).setting)), either(issueForms()))
	return nil, reference{}, badRequest(host+" is not the host of a configured tracker, so nothing was asked of it", hint)
}

// hasPagesAt reports whether a host serves the web pages of a tracker as it is configured.
func (c Client) hasPagesAt(t *tracker, host string) bool {
	base, err := url.Parse(t.address(c))
	if err != nil {
		return false
	}
	// An API on loopback has no pages of its own: it relays the public service.
	isRelayed := isLoopback(base.Hostname()) && t.isPublicSite(host)
	return isRelayed || strings.TrimPrefix(t.site(base), "www.") == host
}

// badSource returns the error for a --from that names nothing, with all the forms that do.
func badSource(message string) error {
	forms := describeAll(func(t *tracker) string { return t.issueForm + ", " + t.listForm })
	return badRequest(message, "Use "+strings.Join(forms, ", ")+", or the address of an issue.")
}

// hostOf is the host in lower case, with its port unless that is the scheme's own.
func hostOf(address *url.URL) string {
	usual := map[string]string{"http": ":80", "https": ":443"}
	return strings.TrimSuffix(strings.ToLower(address.Host), usual[address.Scheme])
}

const (
	asciiDigits  = "0123456789"
	asciiLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

func consistsOf(s, alphabet string) bool { return s != "" && strings.Trim(s, alphabet) == "" }
