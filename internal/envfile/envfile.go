// Package envfile finds and reads .env files.
package envfile

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"flow/internal/text"
)

// Read returns the assignments in an env file as NAME=value, unexpanded and in the order of their names.
// A file that cannot be read has none, and neither has a pipe, which could keep its reader waiting.
func Read(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := text.ReadDocument(path)
	const hiddenDollar = "\uE000" // the library cannot be told not to expand
	source := strings.ReplaceAll(string(text.Normalize(content)), "$", hiddenDollar)
	values, err := godotenv.Unmarshal(source)
	if err != nil { // it stops at a line that is no assignment, and the later ones count too
		for line := range strings.Lines(source) {
			ofLine, _ := godotenv.Unmarshal(line)
			maps.Copy(values, ofLine)
		}
	}
	delete(values, "")
	var assignments []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		assignments = append(assignments, name+"="+strings.ReplaceAll(values[name], hiddenDollar, "$"))
	}
	return assignments
}
