package text

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// EncodingHint is the way out for a ticket that is not UTF-8.
const EncodingHint = "Save it as UTF-8, or give flow ingest its encoding with --encoding NAME, " +
	"such as windows-1252, windows-1250, shift_jis or utf-16le."

// Convert returns content as UTF-8, given the name of its encoding. A byte order mark outranks the name.
func Convert(content []byte, name string) ([]byte, error) {
	encoding, err := htmlindex.Get(name)
	if err != nil {
		encoding, _ = ianaindex.IANA.Encoding(name) // the web's names lack the code pages of DOS
	}
	if encoding == nil {
		return nil, fmt.Errorf("there is no encoding named %q", name)
	}
	converted, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), content)
	if err != nil {
		return nil, fmt.Errorf("read it as %s: %w", name, err)
	}
	if before, _, replaced := bytes.Cut(converted, []byte(string(utf8.RuneError))); replaced {
		return nil, fmt.Errorf("line %d is not %s text", 1+bytes.Count(before, []byte("\n")), name)
	}
	return converted, nil
}
