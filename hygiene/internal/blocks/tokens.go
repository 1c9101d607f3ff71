package blocks

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// Tokens splits code into words, single signs and line ends.
func Tokens(code string) []string {
	var tokens []string
	start := -1 // of the word that is being read
	for at, character := range code + " " {
		if isWordPart(character) {
			if start < 0 {
				start = at
			}
			continue
		}
		if start >= 0 {
			tokens, start = append(tokens, code[start:at]), -1
		}
		if character == '\n' || !unicode.IsSpace(character) {
			tokens = append(tokens, string(character))
		}
	}
	return tokens
}

// IsWord reports whether a token is an identifier or a number.
func IsWord(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return isWordPart(first)
}

func isWordPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Closing returns the index of the token that closes a bracket, or the number of tokens if none does.
func Closing(tokens []string, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		depth += bracket(rune(tokens[i][0]))
		if depth == 0 {
			return i
		}
	}
	return len(tokens)
}

// Items splits tokens at the commas that are in no bracket, and drops line ends.
func Items(tokens []string) [][]string {
	var items [][]string
	var item []string
	depth := 0
	for _, token := range slices.Concat(tokens, []string{","}) {
		depth += bracket(rune(token[0]))
		switch {
		case token == "," && depth == 0 && item != nil:
			items, item = append(items, item), nil
		case token != "\n":
			item = append(item, token)
		}
	}
	return slices.DeleteFunc(items, func(item []string) bool { return item[0] == "," })
}
