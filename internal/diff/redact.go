package diff

import (
	"fmt"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/redact"
)

// redactPatch hides the secrets in a file's hunks, and keeps each line in its place. It looks for them
// in the whole of each version, since a hunk may hold the middle of a key without the lines that give it away.
func redactPatch(redactor *redact.Redactor, patch string, versions hygiene.File) string {
	if patch == "" {
		return ""
	}
	if !isLoaded(versions.Before) || !isLoaded(versions.After) {
		return redactor.Text(patch)
	}
	before, after := redactedLines(redactor, versions.Before), redactedLines(redactor, versions.After)
	var redacted strings.Builder
	var oldAt, newAt int
	for line := range strings.Lines(patch) {
		switch line[0] {
		case '@': // git puts a line of the file after the ranges
			ranges := strings.Fields(line)
			_, _ = fmt.Sscanf(ranges[1], "-%d", &oldAt)
			_, _ = fmt.Sscanf(ranges[2], "+%d", &newAt)
			line = redactHeading(line, ranges, before)
		case '-':
			line = "-" + before[oldAt-1] + "\n"
			oldAt++
		case '+':
			line = "+" + after[newAt-1] + "\n"
			newAt++
		case ' ': // it may be part of a secret on one side only
			if line[1:] == after[newAt-1]+"\n" {
				line = " " + before[oldAt-1] + "\n"
			} else {
				line = " " + after[newAt-1] + "\n"
			}
			oldAt++
			newAt++
		}
		redacted.WriteString(line)
	}
	return redacted.String()
}

// redactHeading drops the line that git quotes after a hunk's ranges, unless it is still there without the secrets.
func redactHeading(line string, fields, redacted []string) string {
	ranges := strings.Join(fields[:4], " ")
	quoted := strings.TrimSpace(strings.TrimPrefix(line, ranges))
	if slices.ContainsFunc(redacted, func(kept string) bool { return strings.HasPrefix(kept, quoted) }) {
		return line
	}
	return ranges + "\n"
}

func isLoaded(version *hygiene.Version) bool {
	return version == nil || version.Kind != hygiene.Submodule && int64(len(version.Content)) == version.Size
}

func redactedLines(redactor *redact.Redactor, version *hygiene.Version) []string {
	if version == nil {
		return nil
	}
	return redactor.Lines(version.Path, string(version.Content))
}
