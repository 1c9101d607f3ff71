package testrun

import (
	"path"
	"slices"

	"flow/internal/shell"
)

// Anchor replaces each of a command line's Scripts with the shell word that
// locate gives for it, so that the line runs from any folder. An empty word leaves one as it is.
func Anchor(command string, locate func(script string) string) string {
	script, err := shell.Parse(command)
	if err != nil {
		return command
	}
	scripts := Scripts(command)
	var words []shell.Word
	script.Walk(func(statement *shell.Statement) {
		for _, word := range statement.Words {
			if slices.Contains(scripts, path.Clean(word.Value)) {
				words = append(words, word)
			}
		}
	})
	// From the end, so that a replacement moves no word that is still to come.
	slices.SortFunc(words, func(a, b shell.Word) int { return b.Start - a.Start })
	for _, word := range words {
		if located := locate(path.Clean(word.Value)); located != "" {
			command = command[:word.Start] + located + command[word.End:]
		}
	}
	return command
}
