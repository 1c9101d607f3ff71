// Package secrets finds credentials in text, by the rules and allowlists of gitleaks.
//
// It takes them from the library's config package and applies them itself. The
// library's own detector compiles every rule before it reads a byte, and obeys
// comments in the text that it scans.
package secrets

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// catalog is the default configuration of gitleaks.
type catalog struct {
	Allowlist allowlist
	Rules     []*rule
	// keywords is indexed by the bucket of their first two bytes.
	keywords [buckets][]keyword
}

type keyword struct {
	text string
	rule *rule
}

const buckets = 4096

func bucket(first, second byte) int { return (int(first)<<6 ^ int(second)) % buckets }

var defaultCatalog = sync.OnceValue(func() *catalog {
	c := &catalog{}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), c); err != nil {
		panic(fmt.Sprintf("read the embedded gitleaks rules: %v", err))
	}
	for _, r := range c.Rules {
		for i, word := range r.Keywords {
			word = strings.ToLower(word)
			r.Keywords[i] = word
			at := bucket(word[0], word[1])
			c.keywords[at] = append(c.keywords[at], keyword{word, r})
		}
	}
	return c
})

// hits returns, for each rule, the offsets at which its keywords occur, in order.
func (c *catalog) hits(text string) map[*rule][]int {
	// Only ASCII is folded, so that offsets stay as they are.
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	lower, hits := string(folded), map[*rule][]int{}
	for i := range len(lower) - 1 {
		for _, word := range c.keywords[bucket(lower[i], lower[i+1])] {
			if strings.HasPrefix(lower[i:], word.text) {
				hits[word.rule] = append(hits[word.rule], i)
			}
		}
	}
	return hits
}

// pattern is a regular expression that is compiled when it is first used.
type pattern struct {
	compiled func() *regexp.Regexp
}

// namePrefix opens many rules. It changes only where a match starts, and makes
// the search many times slower, so it is dropped here and made up for by nameStart.
const namePrefix = `[\w.-]{0,50}?`

// valueEnd closes many rules. It knows only the quotes and spaces of code, so after a token
// that needs no name the punctuation of prose, addresses and JSON is added to it.
const (
	valueEnd = `(?:[\x60'"\s;]|\\[nr]|$)`
	tokenEnd = `(?:[\x60'"\s;,.:!?&@*|<>)\]}\\]|$)`
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *pattern) UnmarshalText(text []byte) error {
	source := string(text)
	p.compiled = sync.OnceValue(func() *regexp.Regexp {
		if !strings.Contains(source, namePrefix) {
			source = strings.ReplaceAll(source, valueEnd, tokenEnd)
		}
		for _, opening := range []string{"", "(?i)", "(?i:"} {
			if rest, found := strings.CutPrefix(source, opening+namePrefix); found {
				source = opening + rest
			}
		}
		return regexp.MustCompile(source)
	})
	return nil
}

func (p pattern) isSet() bool { return p.compiled != nil }

func anyMatches(patterns []pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.compiled().MatchString(text) })
}

// allowlist describes matches that are not secrets.
type allowlist struct {
	Condition, RegexTarget string
	Paths, Regexes         []pattern
	StopWords              []string
}

func (a allowlist) allows(c candidate) bool {
	if a.Condition == "AND" {
		return anyMatches(a.Paths, c.path) && a.allowsText(c)
	}
	return a.allowsText(c) || anyMatches(a.Paths, c.path)
}

func (a allowlist) allowsText(c candidate) bool {
	target, lower := c.value, strings.ToLower(c.value)
	switch a.RegexTarget {
	case "match":
		target = c.match
	case "line":
		target = c.line
	}
	return slices.ContainsFunc(a.StopWords, func(word string) bool { return strings.Contains(lower, word) }) ||
		anyMatches(a.Regexes, target)
}
