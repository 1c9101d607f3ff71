package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// ShortenTitle is Shorten for a title or a commit's subject. It cuts between words, because a part of a
// reference, such as #12 of #1234, is a reference to something else.
func ShortenTitle(title string, limit int) string {
	if utf8.RuneCountInString(title) <= limit {
		return title
	}
	cut := len(string([]rune(title)[:limit-1]))
	wordStart := len(strings.TrimRightFunc(title[:cut], isNoSpace))
	wordEnd := len(title) - len(strings.TrimLeftFunc(title[cut:], isNoSpace))
	switch word := title[wordStart:wordEnd]; {
	case isAddress(word):
		cut = wordStart
	case wordEnd == cut, wordStart == 0 && !strings.ContainsAny(word, "0123456789#@"):
	default: // a script without spaces may be cut anywhere but in its Latin parts
		cut = max(wordStart, len(strings.TrimRightFunc(title[:cut], func(r rune) bool { return r < utf8.RuneSelf })))
	}
	kept := strings.TrimRightFunc(title[:cut], unicode.IsSpace)
	if isAddress(kept[len(strings.TrimRightFunc(kept, isNoSpace)):]) { // the mark would become a part of it
		kept += " "
	}
	return kept + "…"
}

func isNoSpace(r rune) bool { return !unicode.IsSpace(r) }

func isAddress(word string) bool {
	return strings.Contains(word, "://") || strings.Contains(word, "www.")
}
