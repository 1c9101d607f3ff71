package secrets

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Secret is a credential that was found. It does not hold the value.
type Secret struct {
	Kind Kind
	// Line is where it starts, from 1.
	Line int
	// Digest identifies the value, however it is indented or wrapped.
	Digest string
}

type match struct {
	span
	rule *rule
}

// Find returns the secrets in a file that touch the given lines, which are in
// order, and whose values isOld does not know. isOld is given each value as Compact leaves it.
func Find(path, text string, lines []int, isOld func(value string) bool) []Secret {
	if len(lines) == 0 {
		return nil
	}
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	lineAt := func(offset int) int {
		number, _ := slices.BinarySearch(starts, offset+1)
		return number
	}
	touchesLines := func(s span) bool {
		i, _ := slices.BinarySearch(lines, lineAt(s.start))
		return i < len(lines) && lines[i] <= lineAt(s.end-1)
	}

	c := defaultCatalog()
	var found []Secret
	for _, m := range c.scan(path, text, touchesLines) {
		value := Compact(text[m.start:m.end])
		if !isOld(value) && (m.rule.isBranded(value) || !c.isNoisy(path)) {
			sum := sha256.Sum256([]byte(value))
			found = append(found, Secret{Kind: m.rule.ID, Line: lineAt(m.start), Digest: hex.EncodeToString(sum[:])})
		}
	}
	return found
}

// Place is where a secret stands in a text, in bytes.
type Place struct {
	Kind       Kind
	Start, End int
}

// Locate returns the places of all the secrets in a text, in order. The path is empty if it is no file's.
func Locate(path, text string) []Place {
	var places []Place
	for _, m := range defaultCatalog().scan(path, text, func(span) bool { return true }) {
		places = append(places, Place{Kind: m.rule.ID, Start: m.start, End: m.end})
	}
	return places
}

// Compact drops white space, so that a key is the same however it is laid out.
func Compact(text string) string { return strings.Join(strings.Fields(text), "") }

// KindOfFile reports whether a file is a secret by its name alone, as a PKCS #12 store is.
func KindOfFile(path string) (Kind, bool) {
	for _, e := range defaultCatalog().entries {
		if len(e.keywords) > 0 {
			continue
		}
		if r := e.rule(); !r.Regex.isSet() && r.Path.compiled().MatchString(path) {
			return r.ID, true
		}
	}
	return "", false
}

// scan returns the wanted secrets in order. Where rules overlap, a specific one wins.
func (c *catalog) scan(path, text string, wanted func(span) bool) []match {
	hits := c.hits(text)
	if len(hits) == 0 {
		return nil
	}
	var matches []match
	for _, e := range c.entries {
		if len(hits[e]) == 0 {
			continue
		}
		r := e.rule()
		if r.Path.isSet() && !r.Path.compiled().MatchString(path) {
			continue
		}
		for _, window := range r.windows(text, hits[e]) {
			if !wanted(window) {
				continue
			}
			for _, found := range r.candidates(path, text, window) {
				if wanted(found.span) && !c.isHarmless(r, found) {
					matches = append(matches, match{found.span, r})
				}
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.start, b.start) })
	var merged []match
	for _, m := range matches {
		last := len(merged) - 1
		if last < 0 || !merged[last].overlaps(m.span) {
			merged = append(merged, m)
			continue
		}
		merged[last].end = max(merged[last].end, m.end)
		if merged[last].rule.ID == generic {
			merged[last].rule = m.rule
		}
	}
	return merged
}
