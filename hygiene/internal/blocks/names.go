package blocks

import (
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
)

// Import is one name that a file takes from elsewhere.
type Import struct {
	// Name is empty if the source does not spell out what it brings in.
	Name string
	// Source is equal for the same thing from the same place.
	Source string
}

// Words returns the identifiers and numbers in code.
func Words(code string) []string {
	return strings.FieldsFunc(code, func(r rune) bool { return !isWordPart(r) })
}

// Imports returns what a block imports. It returns nil if the block does anything else.
func (t *Text) Imports(b Block) []Import {
	code := strings.Join(strings.Fields(t.CodeOf(b)), " ")
	code = strings.TrimSuffix(code, ";")
	raw := strings.Join(strings.Fields(strings.Join(t.Lines[b.Head:b.To], "")), " ")
	keyword, rest, _ := strings.Cut(code, " ")
	_, quoted, isQuoted := strings.Cut(strings.ReplaceAll(raw, "'", `"`), `"`)
	switch {
	case strings.Contains(code, ";"):
		return nil
	case keyword == "import" && path.Ext(t.Path) == ".go":
		return t.goImports(b)
	case keyword == "from":
		module, list, _ := strings.Cut(rest, " import ")
		return importsIn(list, module)
	case keyword == "import" && isQuoted:
		list, _, _ := strings.Cut(rest, `"`)
		return importsIn(strings.TrimSuffix(list, "from "), quoted)
	case strs.Listed("const let var", keyword) && strings.Contains(rest, "= require(") && strings.Count(rest, "(") == 1:
		list, _, _ := strings.Cut(rest, "=")
		return importsIn(list, quoted)
	case strs.Listed("import use using", keyword):
		at := strings.Index(rest, "{")
		if at < 0 {
			at = strings.LastIndex(rest, ":") + 1
		}
		return importsIn(rest[at:], rest[:at])
	case strs.Listed("require require_relative", keyword):
		return []Import{{Source: raw}}
	}
	return nil
}

func (t *Text) goImports(b Block) []Import {
	var found []Import
	for line := b.Head; line < b.To; line++ {
		parts := strings.Split(t.Lines[line], `"`)
		if len(parts) < 3 || t.IsComment(line) {
			continue
		}
		name := path.Base(parts[1])
		if alias := Words(strings.TrimPrefix(parts[0], "import")); len(alias) > 0 {
			name = alias[0]
		}
		found = append(found, Import{Name: name, Source: parts[1]})
	}
	return found
}

// importsIn reads a list such as "a, b as c" or "{ a, b: c }".
func importsIn(list, module string) []Import {
	var found []Import
	for _, item := range strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",{}()", r) }) {
		item = strings.TrimSpace(item)
		words := Words(item)
		switch {
		case item == "":
		case strings.HasSuffix(item, "*") || len(words) == 0:
			found = append(found, Import{Source: module + " " + item})
		default:
			found = append(found, Import{Name: words[len(words)-1], Source: module + " " + item})
		}
	}
	if found == nil {
		return []Import{{Source: module}}
	}
	return found
}

// Declares returns the name that a block gives to a function, type or value, or "" if it is any other statement.
// A Go method goes by its receiver's type.
func (t *Text) Declares(b Block) (name string, isMethod bool) {
	const keywords = "var const let type func def fn function class struct enum interface module " +
		"static final private protected public export async pub mut"
	head := t.Trimmed(b.Head)
	if receiver, found := strings.CutPrefix(head, "func ("); found {
		receiver, _, _ = strings.Cut(receiver, ")")
		return strs.AfterLast(strings.ReplaceAll(receiver, "*", " "), ' '), true
	}
	end := strings.IndexAny(head+"\n", "=({[:\n")
	lead, words := head[:end], Words(head[:end])
	names := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strs.Listed(keywords, word) })
	switch {
	case len(names) == 0:
		return "", false
	case strs.Listed("static final private protected public", words[0]) && !slices.Contains(words, "class"):
		return names[len(names)-1], false // the type comes first
	case len(names) < len(words) && words[0] != names[0]:
		return names[0], false
	case strings.TrimSpace(lead) == names[0] && strs.HasPrefix(head[end:], "=", ":"):
		return names[0], false
	}
	return "", false
}
