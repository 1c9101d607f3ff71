package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	keyMarker = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`-----(BEGIN|END) [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`)
	})
	fullKeyLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/]{40}`) })
	partKeyLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[\s…])[A-Za-z0-9+/=]+\s*$`) })
)

// findPrivateKeys finds what is left of a PEM block that an excerpt or a diff has cut, which no shape fits.
func findPrivateKeys(s string) []span {
	if !strings.Contains(s, "PRIVATE KEY") {
		return nil
	}
	var spans []span
	markers := keyMarker().FindAllStringIndex(s, -1)
	for i, marker := range markers {
		before, after := 0, len(s)
		if i > 0 {
			before = markers[i-1][1]
		}
		if i+1 < len(markers) {
			after = markers[i+1][0]
		}
		key := span{start: marker[0], end: marker[1]}
		if strings.HasPrefix(s[marker[0]:], "-----BEGIN") {
			key.end += keyLength(strings.Split(s[marker[1]:after], "\n"))
		} else {
			lines := strings.Split(s[before:marker[0]], "\n")
			slices.Reverse(lines)
			key.start -= keyLength(lines)
		}
		if fullKeyLine().MatchString(s[key.start:key.end]) { // code may name a marker, and hold no key
			spans = append(spans, key)
		}
	}
	return spans
}

// keyLength counts the bytes that belong to a key, given the lines that lead
// away from its marker. The first is the remainder of the marker's own line.
// Lines may carry a prefix, as in a log or a diff.
func keyLength(lines []string) int {
	length, seen := len(lines[0]), len(lines[0])
	afterFullLine := false
	for i, line := range lines[1:] {
		seen += len("\n") + len(line)
		full := fullKeyLine().MatchString(line)
		switch {
		case full, (i == 0 || afterFullLine) && partKeyLine().MatchString(line):
			// A short line is the key's last one, or the place of the cut.
			length = seen
		case strings.TrimSpace(line) == "" || containsAny(line, "Proc-Type:", "DEK-Info:", "Version:", "Comment:"):
		default:
			return length
		}
		afterFullLine = full
	}
	return length
}
