package model

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Body is code with its layout and comments taken away.
type Body struct {
	// Digest is equal for equal code.
	Digest string
	words  []string
}

// NewBody takes all of the code's tokens, in order, and among them the words
// that tell it from other code: its names and values. It keeps words.
func NewBody(tokens, words []string) Body {
	slices.Sort(words)
	return Body{Digest: Digest(strings.Join(tokens, "\x00")), words: slices.Compact(words)}
}

// Retained is the share of b's words, from 0 to 1, that edited still has.
func (b Body) Retained(edited Body) float64 {
	if b.Digest == edited.Digest {
		return 1
	}
	kept := 0
	for _, word := range b.words {
		if _, found := slices.BinarySearch(edited.words, word); found {
			kept++
		}
	}
	return float64(kept) / float64(max(1, len(b.words)))
}

// Lacking returns b's words that none of the others has.
func (b Body) Lacking(others ...Body) []string {
	return slices.DeleteFunc(slices.Clone(b.words), func(word string) bool {
		return slices.ContainsFunc(others, func(other Body) bool { return slices.Contains(other.words, word) })
	})
}

const digestSize = 16

// Digest returns a short string that is equal for equal text.
func Digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:digestSize])
}

// IsDigest reports whether a string may come from Digest.
func IsDigest(s string) bool {
	sum, err := hex.DecodeString(s)
	return err == nil && len(sum) == digestSize
}
