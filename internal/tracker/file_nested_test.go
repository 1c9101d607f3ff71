package tracker

import (
	"strings"
	"testing"
)

// Without their bounds, these take minutes or gigabytes.
func TestANestedTicketDoesNotOutgrowItsFile(t *testing.T) {
	document := func(content string) string {
		return `[{"title":"T","body":{"type":"doc","content":[` + content + `]}}]`
	}
	words := strings.Repeat(`{"type":"paragraph","content":[{"type":"text","text":"x"}]},`, 500) + `{"type":"text","text":"the end"}`
	for name, content := range map[string]string{
		"quotes.md":   "# T\n" + strings.Repeat("> ", 200_000) + "the end",
		"links.md":    "# T\n" + strings.Repeat("[a](", 200_000) + "the end",
		"quotes.json": document(strings.Repeat(`{"type":"blockquote","content":[`, 2000) + words + strings.Repeat("]}", 2000)),
		"table.json":  document(`{"type":"table","content":[{"content":[` + strings.Repeat("{},", 5000) + `{"content":[` + words + `]}]}` + strings.Repeat(`,{"type":"tableRow"}`, 200) + `]}`),
	} {
		batch, err := ReadFile(name, []byte(content))
		if err != nil || len(batch.Tickets) != 1 {
			t.Fatalf("%s: %v %v", name, err, batch.Rejects)
		}
		if body := batch.Tickets[0].Body; !strings.Contains(body, "the end") || len(body) > 4*len(content) {
			t.Errorf("%s: %d bytes became %d", name, len(content), len(body))
		}
	}
}

func TestFrontMatterIsBounded(t *testing.T) {
	for want, matter := range map[string]string{
		"aliases are expanded": "a: &a [" + strings.Repeat("x", 10_000) + "]\n" + strings.Repeat("labels: *a\n", 100),
		"over 256 KiB":         "a: " + strings.Repeat("x", maxFrontMatter) + "\n",
	} {
		if _, err := ReadFile("t.md", []byte("---\ntitle: T\n"+matter+"---\n")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
