package ledger

import (
	"fmt"
	"io"
	"strings"

	"flow/internal/text"

	"github.com/oklog/ulid/v2"
)

// TaskID is a ticket key. It is safe as a folder name and in a git ref.
type TaskID string

const maxIDLength = 64

// ParseTaskID checks the form of an id.
func ParseTaskID(s string) (TaskID, error) {
	isForeign := func(r rune) bool { return !text.IsAlphanumeric(r) && !strings.ContainsRune("._-", r) }
	switch {
	case s == "" || len(s) > maxIDLength || !text.IsAlphanumeric(rune(s[0])) || strings.ContainsFunc(s, isForeign):
		return "", fmt.Errorf("%q is not a task id: use up to %d letters, digits, '.', '_' or '-', starting with a letter or digit", s, maxIDLength)
	case strings.Contains(s, "..") || strings.HasSuffix(s, ".") || strings.HasSuffix(s, ".lock"):
		return "", fmt.Errorf("%q is not a task id: git allows no '..' in a branch name, nor '.' or '.lock' at its end", s)
	}
	return TaskID(s), nil
}

// NewID returns a short random id. It is neither counted nor derived from a
// title, so that two clones do not arrive at the same one.
func (l *Ledger) NewID() (TaskID, error) {
	random := make([]byte, 7)
	if _, err := io.ReadFull(l.options.Entropy, random); err != nil {
		return "", fmt.Errorf("draw a task id: %w", err)
	}
	for i, b := range random {
		random[i] = ulid.Encoding[int(b)%len(ulid.Encoding)]
	}
	return TaskID("T-" + string(random)), nil
}
