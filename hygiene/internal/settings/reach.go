package settings

import (
	"slices"
	"strings"
	"unicode"
)

// namesNoFile reports whether a glob or a regular expression needs a word that is in no file's path.
// What it leaves out, such as generated code, is then no part of the project.
func (c *comparison) namesNoFile(pattern string) bool {
	pattern = strings.ToLower(strings.ReplaceAll(pattern, `\.`, "."))
	if len(c.paths) == 0 || strings.HasPrefix(pattern, "/") || strings.ContainsAny(pattern, `|{([?!\<$,`) || strings.Contains(pattern, "..") || strings.ContainsFunc(pattern, unicode.IsSpace) {
		return false // it has alternatives, or words that are no part of a path
	}
	words := strings.FieldsFunc(pattern, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		if strings.Contains(pattern, word+"*") { // in a regular expression, the last letter may be left out
			word = word[:len(word)-1]
		}
		return !slices.ContainsFunc(c.paths, func(file string) bool { return strings.Contains(strings.ToLower(file), word) })
	})
}
