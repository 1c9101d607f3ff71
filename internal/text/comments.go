package text

import (
	"regexp"
	"strings"
)

// BlankComments turns the // and /* */ comments of a JSON text into spaces, so that all else keeps its offset and its line.
func BlankComments(source string) string {
	stringOrComment := regexp.MustCompile(`"(?:\\.|[^"\\])*"|//.*|(?s:/\*.*?\*/)`)
	return stringOrComment.ReplaceAllStringFunc(source, func(found string) string {
		if found[0] == '"' {
			return found
		}
		lines := strings.Split(found, "\n")
		for i, line := range lines {
			lines[i] = strings.Repeat(" ", len(line))
		}
		return strings.Join(lines, "\n")
	})
}
