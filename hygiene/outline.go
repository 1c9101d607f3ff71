package hygiene

import (
	"slices"
	"strings"

	"flow/hygiene/internal/blocks"
	"flow/hygiene/internal/model"
)

// outline says which test each line of a file is part of. The model knows where
// a test starts, and indentation tells where it ends.
type outline []outlined

type outlined struct {
	text  string      // with its line end
	owner *model.Test // the innermost test or case; nil outside tests, and in helpers
	head  string      // the line that opens the declaration around it
}

func outlineOf(version *Version, file *model.File) outline {
	starts := map[int]*model.Test{}
	if file != nil {
		for test := range file.All() {
			if test.Position.Path == version.Path && (starts[test.Position.Line] == nil || test.Parent != nil) {
				starts[test.Position.Line] = test
			}
		}
	}
	var lines outline
	var open outlined // the declaration that the line before was in
	depth, quoted, marks := 0, false, -1
	for line := range strings.Lines(version.text()) {
		code := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		start := starts[len(lines)+1]
		continues := quoted || code == "" || strings.ContainsAny(code[:1], ")]}") || code == "end" || indent > depth && open.head != ""
		if !continues || start != nil && start.Parent == nil {
			if !isMark(open.head) {
				open.owner, marks = nil, len(lines)
			}
			open.head, depth = code, indent
		}
		if start != nil && !start.Root().IsSupport() {
			open.owner = start
			for at := marks; start.Parent == nil && at < len(lines); at++ { // its decorators
				if lines[at].owner == nil {
					lines[at].owner = start
				}
			}
		}
		if (strings.Count(line, "`")+strings.Count(line, `"""`))%2 == 1 {
			quoted = !quoted
		}
		open.text = line
		lines = append(lines, open)
	}
	return lines
}

func isMark(code string) bool { return strings.HasPrefix(code, "@") || strings.HasPrefix(code, "#[") }

func (o outline) texts() []string {
	texts := make([]string, len(o))
	for i, line := range o {
		texts[i] = line.text
	}
	return texts
}

// mentions returns the identifiers in the lines that are picked.
func (o outline) mentions(pick func(outlined) bool) map[string]bool {
	names := map[string]bool{}
	for _, line := range o {
		if pick(line) {
			for _, name := range identifiers(line.text) {
				names[name] = true
			}
		}
	}
	return names
}

func (l outlined) isBlank() bool { return strings.TrimSpace(l.text) == "" }

func (l outlined) isImport() bool {
	words := identifiers(l.head)
	return l.owner == nil && len(words) > 0 && slices.Contains([]string{"import", "from", "use"}, words[0])
}

// declares returns the names that a line outside the tests gives a meaning to, as far as text can tell.
func (l outlined) declares() (names []string) {
	if l.isImport() {
		return identifiers(l.text)
	}
	keywords := strings.Fields("var const let type func def fn function class static final private public export async pub")
	for _, code := range []string{l.head, l.text} {
		if end := strings.IndexAny(code, "=({[:"); end >= 0 && !strings.HasPrefix(code, "func (") {
			code = code[:end]
		}
		if names = slices.DeleteFunc(identifiers(code), func(word string) bool { return slices.Contains(keywords, word) }); len(names) > 0 {
			break
		}
	}
	return names
}

func identifiers(code string) []string { return blocks.Words(code) }
