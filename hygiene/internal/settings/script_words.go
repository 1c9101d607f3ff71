package settings

import (
	"cmp"
	"strings"

	"flow/internal/shell"
)

// maxWord stops a variable that doubles with each assignment.
const maxWord = 1000

// variables holds the values that a script has assigned so far.
type variables map[string]string

// expandAll returns a command's words. One that starts with an unquoted variable is split at spaces.
func (v variables) expandAll(args []shell.Word) []string {
	var words []string
	for _, arg := range args {
		if len(arg.Parts) > 0 && arg.Parts[0].Kind == shell.Variable && !arg.Parts[0].Quoted {
			words = append(words, strings.Fields(v.expand(arg))...)
		} else {
			words = append(words, v.expand(arg))
		}
	}
	return words
}

// expand returns a word as a finding shows it. What cannot be known starts with a dollar sign.
func (v variables) expand(word shell.Word) string {
	var text strings.Builder
	for _, part := range word.Parts {
		switch part.Kind {
		case shell.Literal:
			text.WriteString(part.Text)
		case shell.Variable:
			if text.Len() < maxWord {
				text.WriteString(cmp.Or(v[part.Text], "$"+part.Text))
			}
		case shell.Computed:
			text.WriteString(describeComputed(part.Text))
		}
	}
	return text.String()
}

// describeComputed names what a substitution leaves out, as in go test $(go list ./... | grep -v PACKAGE).
func describeComputed(source string) string {
	if _, dropped, found := strings.Cut(source, "grep -v"); found && !isOrdinaryExclude(dropped, tests) {
		return "all but " + strings.Trim(dropped, " )`'\"$")
	}
	return "$(…)"
}

// splitWords splits arguments as a shell would, or at spaces if they are no simple command's.
func splitWords(text string) []string {
	text = strings.ReplaceAll(text, "\n", " ")
	statements, err := shell.Parse("command " + text)
	if err != nil {
		return strings.Fields(text)
	}
	if len(statements) == 0 || statements[0].Kind != shell.Simple {
		return strings.Fields(text)
	}
	return variables{}.expandAll(statements[0].Args)[1:]
}
