package diff

import (
	"strings"
	"testing"

	"flow/hygiene"
	"flow/internal/redact"
)

func TestAHunkInTheMiddleOfAKeyIsRedactedLineByLine(t *testing.T) {
	const body = "q8Zr4TnW1xLp7VbK3mYc9HdF2sJg6AeU0oRi5NtXzQwMkPvBlCyDhGjSfEaIuO4n"
	version := func(line string) *hygiene.Version {
		content := "-----BEGIN RSA " + "PRIVATE KEY-----\n" + body + "\n" + line + "\n" + body + "\n-----END RSA PRIVATE KEY-----\nplain\n"
		return &hygiene.Version{Path: "id", Content: []byte(content), Size: int64(len(content))}
	}
	patch := "@@ -3,4 +3,4 @@ " + body + "\n-A" + body + "\n+B" + body + "\n " + body + "\n -----END RSA PRIVATE KEY-----\n plain\n"
	got := redactPatch(redact.New(nil), patch, hygiene.File{Before: version("A" + body), After: version("B" + body)})
	signs := ""
	for line := range strings.Lines(got) {
		signs += line[:1]
	}
	if strings.Contains(got, body[:12]) || signs != "@-+   " || !strings.HasSuffix(got, "\n plain\n") {
		t.Errorf("the patch is\n%s", got)
	}
}
