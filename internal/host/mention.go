package host

import (
	"strings"

	"flow/internal/text"
)

// A client replaces a mention, such as @PATH, with that file, and runs no tool and no hook for it.
// A prompt quotes tickets, diffs and logs, so anybody could name a file there.

// mentionRule is where a client takes an at sign for the start of a mention.
type mentionRule int

const (
	anywhere    mentionRule = iota
	atWordStart             // and so not in an address such as a@b.example
)

// escapeNote tells the model how to read a prompt whose mentions are escaped.
const escapeNote = "A backslash was added before each at sign below that could attach a file to this message. " +
	"Read on without those backslashes: they are not in the files or the texts that are quoted.\n\n"

// escapeMentions puts a backslash before each at sign that could start a mention, which makes it plain text.
// At signs before a space, as in the header of a diff's hunk, name nothing and stay as they are.
func (l *Launch) escapeMentions(rule mentionRule) {
	var escaped strings.Builder
	for rest := l.Prompt; rest != ""; {
		at := strings.IndexByte(rest, '@')
		if at < 0 {
			escaped.WriteString(rest)
			break
		}
		after := strings.TrimLeft(rest[at:], "@")
		signs := rest[at : len(rest)-len(after)]
		namesNothing := after == "" || strings.IndexByte(" \t\r\n", after[0]) >= 0
		inWord := at > 0 && text.IsAlphanumeric(rune(rest[at-1]))
		if !namesNothing && (rule == anywhere || !inWord) {
			signs = strings.Repeat(`\@`, len(signs))
		}
		escaped.WriteString(rest[:at] + signs)
		rest = after
	}
	if escaped.Len() > len(l.Prompt) {
		l.Prompt = escapeNote + escaped.String()
	}
}
