package secrets

import (
	"bytes"
	"strings"
)

const (
	sieveChunk   = 1 << 20
	sieveOverlap = 32 << 10 // of two chunks; more than any secret takes
)

// Sieve is a writer for a text that is too large to hold. It keeps the lines that
// have a secret and empties the others, so that Find gives the same answer for what is left.
type Sieve struct {
	Path string

	pending, kept []byte
}

// Write implements io.Writer.
func (s *Sieve) Write(text []byte) (int, error) {
	s.pending = append(s.pending, text...)
	if len(s.pending) >= sieveChunk {
		s.sift(len(s.pending) - sieveOverlap)
	}
	return len(text), nil
}

// Remains returns what is left of all that was written.
func (s *Sieve) Remains() []byte {
	s.sift(len(s.pending))
	return s.kept
}

// sift deals with what is pending, up to about limit.
func (s *Sieve) sift(limit int) {
	text := string(s.pending)
	done := 0
	for _, place := range Locate(s.Path, text) {
		if place.Start >= limit {
			break
		}
		from := max(done, lineStart(text, place.Start))
		s.skip(text[done:from])
		rest, _, _ := strings.Cut(text[place.End:min(len(text), place.End+lineReach)], "\n")
		done = max(done, place.End+len(rest))
		s.kept = append(s.kept, text[from:done]...)
	}
	next := max(done, lineStart(text, limit))
	s.skip(text[done:next])
	s.pending = append(s.pending[:0], text[next:]...)
}

// skip keeps only the line ends of a part.
func (s *Sieve) skip(part string) {
	s.kept = append(s.kept, bytes.Repeat([]byte("\n"), strings.Count(part, "\n"))...)
}

// lineStart goes back to the start of the line, but no further than lineReach.
func lineStart(text string, at int) int {
	from := max(0, at-lineReach)
	return from + strings.LastIndexByte(text[from:at], '\n') + 1
}
