// Package manualtest keeps the generated parts of the manual equal to the code that they describe.
package manualtest

import (
	"os"
	"strings"
	"testing"
)

const (
	opening = "<!-- `make docs` writes this from the code. -->\n"
	closing = "<!-- End of the generated part. -->\n"
)

// Generated fails the test unless the generated part of a page is want. With FLOW_WRITE_DOCS set, it writes that part instead.
func Generated(t *testing.T, page, want string) {
	t.Helper()
	content, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, opened := strings.Cut(string(content), opening)
	have, after, closed := strings.Cut(rest, closing)
	if !opened || !closed {
		t.Fatalf("%s has no part between these lines:\n%s%s", page, opening, closing)
	}
	want = "\n" + strings.TrimSpace(want) + "\n\n"
	if have == want {
		return
	}
	if os.Getenv("FLOW_WRITE_DOCS") == "" {
		t.Fatalf("%s does not say what the code does; run `make docs`", page)
	}
	if err := os.WriteFile(page, []byte(before+opening+want+closing+after), 0o666); err != nil {
		t.Fatal(err)
	}
}

// Row returns a line of a Markdown table.
func Row(cells ...string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(escaped, " | ") + " |\n"
}

// Header returns the first two lines of a Markdown table.
func Header(titles ...string) string {
	return Row(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

// Capital returns a text with its first letter in upper case, unless it starts with flow's name.
func Capital(text string) string {
	if strings.HasPrefix(text, "flow ") {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
