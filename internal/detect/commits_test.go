package detect

import (
	"strings"
	"testing"

	"flow/internal/config"
)

func TestCommitTemplateIsProposed(t *testing.T) {
	const conventional = "{type}: {title}\n\nRefs: {id}"
	for _, test := range []struct {
		enforcers, subjects string
		want                config.CommitTemplate
	}{
		{"", "", ""},
		{"", "Add a cart|fix: a typo|Start", ""},
		{"", "UP-2: Add a cart|UP-1: Start", ""},
		{"", "net/http: add a cart|cmd: start", ""},
		{"", "feat(cart)!: add it|fix: a typo|Initial commit", conventional},
		{"", "[UP-2] Add a cart|[UP-1] Start", "[{id}] {title}"},
		{"", "UP-2 Add a cart|UP-1 Start", "{id} {title}"},
		{`grep -Eq '^(feat|fix|chore): ' "$1"`, "Start", conventional},
		{"- id: conventional-pre-commit", "Start", conventional},
		{"npx --no -- commitlint --edit $1", "feat: start", "{type}: {lower_title}\n\nRefs: {id}"},
		{`"lint": "eslint --fix"`, "Start", ""},
	} {
		if got := templateFor(test.enforcers, strings.Split(test.subjects, "|")); got != test.want {
			t.Errorf("%q with the history %q: got %q, want %q", test.enforcers, test.subjects, got, test.want)
		}
	}
}
