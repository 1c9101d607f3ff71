package text

import (
	"regexp"
	"slices"
	"testing"
	"unicode/utf8"
)

func TestShortenTitle(t *testing.T) {
	for title, want := range map[string]string{
		"Fits as it is":              "Fits as it is",
		"The export stops at a name": "The export stops at…",
		"Half a row, fixes #1234":    "Half a row, fixes…",
		"Pneumonoultramicroscopic":   "Pneumonoultramicros…",
		"注文の一覧を書き出すと途中で止まる不具合を直す": "注文の一覧を書き出すと途中で止まる不具…",
		"See http://a.io/1 tomorrow": "See http://a.io/1 …",
	} {
		if got := ShortenTitle(title, 20); got != want {
			t.Errorf("%q became %q, want %q", title, got, want)
		}
	}
}

func TestShortenTitleMakesNoNewReference(t *testing.T) {
	reference := regexp.MustCompile(`https?:\S*|[\w/]*[#!]\d+|[A-Z]+-\d+|\b[0-9a-f]{7,}`)
	for _, title := range []string{
		"Fix #1234, (ABC-123) and org/repo#567 after !89 in 0a1b2c3d4e5f, as https://example.com/é/12 says twice",
		"一覧の#1234とABC-123を直す https://example.com/一覧/12 を見て",
		"ABC-1234567890",
	} {
		whole := reference.FindAllString(title, -1)
		for limit := 1; limit <= utf8.RuneCountInString(title); limit++ {
			short := ShortenTitle(title, limit)
			if utf8.RuneCountInString(short) > limit {
				t.Errorf("%q is longer than %d", short, limit)
			}
			for _, found := range reference.FindAllString(short, -1) {
				if !slices.Contains(whole, found) {
					t.Errorf("%q refers to %s", short, found)
				}
			}
		}
	}
}
