package task

import (
	"strings"

	"flow/internal/problem"
)

// MaxWords is the most that a note, a reason or evidence may hold, in bytes. It is far above real use.
const MaxWords = 256 << 10

// RequireWords checks the text of a note, a reason or evidence. source says how the user gives it.
func RequireWords(words, source string) error {
	switch {
	case strings.TrimSpace(words) == "":
		return problem.BadInput.Errorf("%s is missing or empty", source).
			WithHint("Say it in a few words: it goes on the record.")
	case len(words) > MaxWords:
		return problem.BadInput.Errorf("%s has %d bytes, and the limit is %d", source, len(words), MaxWords).
			WithHint("Shorten it, or put it in a file and name that.")
	}
	return nil
}

// maxFiles bounds the names of files in one event.
const maxFiles = 200

// FirstFiles returns as many of the names as one event may hold.
func FirstFiles(files []string) []string { return files[:min(len(files), maxFiles)] }
