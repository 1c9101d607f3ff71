package blocks

import (
	"slices"
	"strings"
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

// Tokens returns those of a block without its comments and line ends. The text of a string is a single one.
func (t *Text) Tokens(b Block) []string {
	var tokens []string
	code, source := t.CodeOf(b), strings.Join(t.Lines[b.From:b.To], "")
	for code != "" {
		start := strings.IndexByte(code+`"`, '"')
		tokens = append(tokens, Tokens(code[:start])...)
		end := len(code) - len(strings.TrimLeft(code[start:], "\"\n"))
		if end > start {
			tokens = append(tokens, `"`+strings.TrimRight(source[start:end], "\n"))
		}
		code, source = code[end:], source[end:]
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return token == "\n" })
}

// BlockAt returns the block that starts on the line with an index, or else the innermost one around that line.
func (t *Text) BlockAt(line int) (block Block, found bool) {
	for among := t.Top(); ; among = t.Inside(block) {
		at := slices.IndexFunc(among, func(b Block) bool { return b.Holds(line) })
		if at < 0 {
			return block, found
		}
		block, found = among[at], true
		if line <= block.Head {
			return block, true
		}
	}
}

// Marks returns the names of a block's decorators and attributes.
func (t *Text) Marks(b Block) []string {
	var names []string
	for _, mark := range t.statements(b.From, b.Head) {
		name, _, _ := strings.Cut(t.Trimmed(mark.Head), "(")
		names = append(names, name)
	}
	return names
}
