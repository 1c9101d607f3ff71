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
	"strconv"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// catalog is the default configuration of gitleaks. Decoding all of it would take a tenth of a short
// command's time, so a part is decoded when a text first has one of its keywords.
type catalog struct {
	allowlist func() allowlist
	entries   []*entry
	// keywords is indexed by the bucket of their first two bytes.
	keywords [buckets][]keyword
}

// entry is a rule of which only the keywords have been read.
type entry struct {
	keywords []string // in lower case
	rule     func() *rule
}

type keyword struct {
	text  string
	entry *entry
}

const buckets = 4096

func bucket(first, second byte) int { return (int(first)<<6 ^ int(second)) % buckets }

var defaultCatalog = sync.OnceValue(func() *catalog {
	const ruleHeader = "\n[[rules]]\n"
	parts := strings.Split(config.DefaultConfig, ruleHeader)
	c := &catalog{allowlist: sync.OnceValue(func() allowlist { return decode(parts[0]).Allowlist })}
	for _, source := range parts[1:] {
		e := &entry{keywords: keywordsIn(source)}
		e.rule = sync.OnceValue(func() *rule {
			r := decode(ruleHeader + source).Rules[0]
			r.Keywords = e.keywords
			return r
		})
		c.entries = append(c.entries, e)
		for _, word := range e.keywords {
			at := bucket(word[0], word[1])
			c.keywords[at] = append(c.keywords[at], keyword{word, e})
		}
	}
	return c
})

// settings is the configuration of gitleaks, or a part of it.
type settings struct {
	Allowlist allowlist
	Rules     []*rule
}

func decode(source string) (decoded settings) {
	if err := toml.Unmarshal([]byte(source), &decoded); err != nil {
		panic(fmt.Sprintf("read the embedded gitleaks rules: %v", err))
	}
	return decoded
}

// keywordsIn reads the keywords of a rule's source, as gitleaks writes them.
func keywordsIn(source string) (words []string) {
	_, rest, _ := strings.Cut(source, "\nkeywords = [")
	for {
		quoted, err := strconv.QuotedPrefix(strings.TrimLeft(rest, ", \n"))
		if err != nil {
			return words
		}
		word, _ := strconv.Unquote(quoted) // it has just been found valid
		words = append(words, strings.ToLower(word))
		_, rest, _ = strings.Cut(rest, quoted)
	}
}

// hits returns, for each rule, the offsets at which its keywords occur, in order.
func (c *catalog) hits(text string) map[*entry][]int {
	// Only ASCII is folded, so that offsets stay as they are.
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	lower, hits := string(folded), map[*entry][]int{}
	for i := range len(lower) - 1 {
		for _, word := range c.keywords[bucket(lower[i], lower[i+1])] {
			if strings.HasPrefix(lower[i:], word.text) {
				hits[word.entry] = append(hits[word.entry], i)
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
