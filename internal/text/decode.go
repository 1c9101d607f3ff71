// Package text handles words that come from outside: it decodes files as
// editors save them, makes strings safe to print, and guesses at typing slips.
package text

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Normalize returns a file's content with LF line ends and no byte order mark.
// It converts UTF-16 that has such a mark to UTF-8, and leaves other bytes as they are.
func Normalize(content []byte) []byte {
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what it cannot decode
	// Most files have no CR, and ReplaceAll would copy them.
	if !bytes.ContainsRune(content, '\r') {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

// Decode is Normalize for a file that is about to be parsed: it also reads a
// lone CR as a line end, and refuses what is not text with an *EncodingError.
func Decode(content []byte) ([]byte, error) {
	content = bytes.ReplaceAll(Normalize(content), []byte("\r"), []byte("\n"))
	if before, _, hasNUL := bytes.Cut(content, []byte{0}); hasNUL {
		return nil, &EncodingError{Line: 1 + bytes.Count(before, []byte("\n")), hasNUL: true}
	}
	number := 0
	for line := range bytes.Lines(content) {
		number++
		if !utf8.Valid(line) {
			return nil, &EncodingError{Line: number}
		}
	}
	return content, nil
}

// EncodingError names a line that is not text.
type EncodingError struct {
	Line   int
	hasNUL bool
}

// Fault says what is wrong with the line, in words that follow "line 3 is".
func (e *EncodingError) Fault() string {
	if e.hasNUL {
		return "not UTF-8 text: it has a NUL byte, as in a binary file or in UTF-16 without a byte order mark"
	}
	return "not UTF-8 text"
}

func (e *EncodingError) Error() string {
	return fmt.Sprintf("line %d is %s; save the file as UTF-8", e.Line, e.Fault())
}
