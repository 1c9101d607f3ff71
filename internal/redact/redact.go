// Package redact keeps secrets out of what flow records, prints for CI, or sends to a model or a forge.
//
// A secret is a token of one of gitleaks' shapes, the value of a secret variable, or what stands where a
// password would. Nothing is hidden for its entropy alone, so hashes and ids stay readable.
package redact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"flow/internal/secrets"
)

const mask = "[redacted]"

// certainty says how sure it is that something is a secret. The more a wrong guess would cost, the more is asked for.
type certainty int

const (
	possible certainty = iota // any value that is assigned to a secret's name
	likely                    // such a value if it looks like a password; a secret variable's, if a spec could hold it by chance
	certain                   // a token's shape, or a value that could not be there by chance
)

// Redactor hides secrets. It is safe for concurrent use.
type Redactor struct{ values func() []value }

// New returns a Redactor that also knows the secrets in environ, a list of NAME=value.
func New(environ []string) *Redactor {
	return From(func() Variables { return Variables{Process: environ} })
}

// From returns a Redactor that also knows the secrets among some variables. It asks for them at its first use.
func From(load func() Variables) *Redactor {
	return &Redactor{values: sync.OnceValue(func() []value { return load().secretValues() })}
}

// Text hides the secrets in free text, such as a title, a note or a diff.
// Call it before cutting an excerpt: half a token cannot be recognised.
func (r *Redactor) Text(s string) string { return replace(s, r.find("", s, likely)) }

// Lines is Text for a file that is shown line by line. It returns each line, however many a secret spans.
func (r *Redactor) Lines(path, s string) []string {
	var byLine []span
	// Some shapes count only in files of a certain name.
	for _, hidden := range slices.Concat(r.find("", s, likely), findShapes(path, s)) {
		start := hidden.start
		for line := range strings.Lines(s[hidden.start:hidden.end]) {
			byLine = append(byLine, span{start: start, end: start + len(strings.TrimSuffix(line, "\n"))})
			start += len(line)
		}
	}
	slices.SortStableFunc(byLine, func(a, b span) int { return a.start - b.start })
	return strings.Split(replace(s, byLine), "\n")
}

// Output is Text for what a program printed, where it also hides any value that is given a secret's name.
func (r *Redactor) Output(s string) string { return replace(s, r.find("", s, possible)) }

// Document hides only what Find would find. It is for a text that may quote a spec, which must keep its examples.
func (r *Redactor) Document(s string) string { return replace(s, r.find("", s, certain)) }

// Value returns a variable's value, hidden whole if its name suggests a secret.
func (r *Redactor) Value(name, value string) string {
	if isSecretName(name) {
		return mask
	}
	return r.Output(value)
}

// Leak is a secret in a text. It does not hold the value.
type Leak struct {
	Line int // from 1
	What string
}

// String says where and what it is.
func (l Leak) String() string { return fmt.Sprintf("line %d holds a secret (%s)", l.Line, l.What) }

// Find returns the secrets of a file that are certain enough to refuse it for: the first of each line.
func (r *Redactor) Find(path, s string) []Leak {
	var leaks []Leak
	line, counted := 1, 0
	for _, found := range r.find(path, s, certain) {
		line += strings.Count(s[counted:found.start], "\n")
		counted = found.start
		leaks = append(leaks, Leak{Line: line, What: found.what})
	}
	return slices.CompactFunc(leaks, func(a, b Leak) bool { return a.Line == b.Line })
}

// span is a range of bytes to hide.
type span struct {
	start, end int
	what       string
}

// find returns the secrets in order. All are sought in the original, so that replacing one cannot disguise another.
func (r *Redactor) find(path, s string, least certainty) []span {
	if len(s) < minSecretLength {
		return nil
	}
	spans := slices.Concat(findShapes(path, s), findValues(s, r.values(), least), findPatterns(s, least))
	if least < certain {
		spans = append(spans, findPrivateKeys(s)...)
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return spans
}

// escapes matches a colour code and a written \n or \t, whose last letter would pass for a part of the token after it.
var escapes = lazily(`(?:\x1b|\\u001b)\[[0-9;]*m|\\[nt]`)

func findShapes(path, s string) []span {
	if strings.ContainsAny(s, "\x1b\\") {
		s = escapes().ReplaceAllStringFunc(s, func(escape string) string { return strings.Repeat(" ", len(escape)) })
	}
	var spans []span
	for _, place := range secrets.Locate(path, s) {
		// A token may be longer than its shape says.
		end := len(s) - len(strings.TrimLeft(s[place.End:], digits+"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		end = len(strings.TrimSuffix(s[:end], `\`)) // it escapes the quote after the token
		spans = append(spans, span{place.Start, end, string(place.Kind)})
	}
	return spans
}

// replace gives spans that touch or overlap a single mask.
func replace(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	var out strings.Builder
	done := 0
	for i, hidden := range spans {
		if i == 0 || hidden.start > done {
			out.WriteString(s[done:hidden.start])
			out.WriteString(mask)
		}
		done = max(done, hidden.end)
	}
	out.WriteString(s[done:])
	return out.String()
}
