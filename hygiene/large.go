package hygiene

import (
	"bufio"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"flow/internal/secrets"
)

// Sift reads the content of a version that is over MaxFileSize, and keeps only what the rule for secrets needs.
// It stops after the start of a binary file.
func (v *Version) Sift(content io.Reader) error {
	buffered := bufio.NewReaderSize(content, binaryProbe)
	start, _ := buffered.Peek(binaryProbe) // the copy below meets any error again
	if (&Version{Content: start}).isBinary() {
		return nil
	}
	sieve := &secrets.Sieve{Path: v.Path}
	_, err := io.Copy(sieve, transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)))
	v.sifted = sieve.Remains()
	return err
}

// withSifted returns the file with what Sift has kept in place of each side that is too large.
func (f File) withSifted() File {
	shrink := func(v *Version) *Version {
		if !v.tooLarge() {
			return v
		}
		return &Version{Path: v.Path, Kind: v.Kind, Content: v.sifted, Size: v.Size}
	}
	return File{Before: shrink(f.Before), After: shrink(f.After)}
}
