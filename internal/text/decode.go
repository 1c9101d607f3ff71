// Package text handles words that come from outside: it decodes files as
// editors save them, makes strings safe to print, and guesses at typing slips.
package text

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Normalize returns a file's content as UTF-8 with LF line ends and no byte
// order mark. It converts UTF-16 and leaves other bytes as they are.
// The result may share memory with content.
func Normalize(content []byte) []byte {
	if order, ok := utf16Order(content); ok {
		if decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(content); err == nil {
			content = decoded
		}
	}
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	if !bytes.ContainsRune(content, '\r') { // as most files are; ReplaceAll would copy them
		return slices.Clip(content)
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

// Decode is Normalize for a file that is about to be parsed: it also reads a
// lone CR as a line end, and refuses what is not text with an *EncodingError.
func Decode(content []byte) ([]byte, error) {
	content = bytes.ReplaceAll(Normalize(content), []byte("\r"), []byte("\n"))
	number := 0
	for line := range bytes.Lines(content) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, &EncodingError{Line: number}
		}
	}
	return content, nil
}

// EncodingError names the first line that is neither UTF-8 nor UTF-16.
type EncodingError struct{ Line int }

func (e *EncodingError) Error() string {
	return fmt.Sprintf("line %d is not UTF-8 text; save the file as UTF-8", e.Line)
}

// utf16Order recognises UTF-16 by its byte order mark, or by the NUL bytes of
// two leading ASCII characters.
func utf16Order(content []byte) (unicode.Endianness, bool) {
	switch {
	case bytes.HasPrefix(content, []byte{0xFF, 0xFE}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(content, []byte{0xFE, 0xFF}):
		return unicode.BigEndian, true
	case len(content) < 4:
		return unicode.LittleEndian, false
	case content[0] == 0 && content[1] != 0 && content[2] == 0 && content[3] != 0:
		return unicode.BigEndian, true
	default:
		return unicode.LittleEndian, content[0] != 0 && content[1] == 0 && content[2] != 0 && content[3] == 0
	}
}
