package hygiene

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"unicode/utf8"

	"flow/hygiene/internal/comments"
	"flow/internal/text"
)

func (v *Version) tooLarge() bool { return v != nil && v.Size > MaxFileSize }

// maxTestFileSize is the largest test file, in bytes, that is read. Tests take some hundred times their size in memory.
// A source file with inline tests is mostly other code, and keeps to MaxFileSize.
const maxTestFileSize = 1 << 20

// hasTooManyTests reports whether the version is a test file that is over maxTestFileSize.
func (v *Version) hasTooManyTests() bool {
	return v != nil && v.Size > maxTestFileSize && IsTestFile(v.Path)
}

func (v *Version) isReadable() bool {
	return v != nil && v.Kind == Regular && !v.tooLarge() && !v.hasTooManyTests()
}

// binaryProbe is how many bytes of a file tell whether it is binary.
const binaryProbe = 8000

// isBinary goes by NUL bytes, as git does, but a stray one does not make a long source file binary.
func (v *Version) isBinary() bool {
	start := text.Normalize(v.Content[:min(len(v.Content), binaryProbe)])
	return bytes.Count(start, []byte{0})*1000 > len(start)
}

// text returns a version's content with LF line ends, or "" if it is absent, unread or binary.
// Source in a wide encoding looks binary. Its ASCII, which is all that the rules go by, is what is left without the NULs.
func (v *Version) text() string {
	if v == nil || v.Kind != Regular {
		return ""
	}
	content := text.Normalize(v.Content)
	if !v.isBinary() {
		return string(content)
	}
	narrow := bytes.ReplaceAll(content, []byte{0}, nil)
	if !comments.IsSource(v.Path) && !utf8.Valid(narrow) {
		return ""
	}
	return string(text.Normalize(narrow))
}

// comments parses the version, which is costly. It may be absent.
func (v *Version) comments() []comments.Comment {
	source := v.text()
	if source == "" {
		return nil
	}
	return comments.Read(v.Path, source)
}

// digest identifies what a file holds, so that a waiver for one edit does not
// cover the next.
func (v *Version) digest() string {
	if v == nil {
		return "absent"
	}
	return fmt.Sprintf("%d %d %x", v.Kind, v.Size, sha256.Sum256(v.Content))
}
