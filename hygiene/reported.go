package hygiene

import (
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// nameSeparator stands between the parts of a name that a runner reports.
const nameSeparator = " > "

// isReportedAs reports whether a name from a runner, such as "tests/test_shop.py > TestCart > test_total > empty",
// is that of a test or of one of its cases.
func isReportedAs(test *model.Test, reported string) bool {
	root, parts := test.Root(), strings.Split(reported, nameSeparator)
	length := strings.Count(root.Name, nameSeparator) + 1
	for at := 0; at+length <= len(parts); at++ {
		title, label := strings.Join(parts[at:at+length], nameSeparator), strings.Join(parts[at+length:], "/")
		if hasTitle(root, title) && hasPlace(root, parts[:at]) && hasLabel(test, label) {
			return true
		}
	}
	return false
}

// namesCaseOf reports whether a name for which isReportedAs holds goes on to one of the test's cases.
func namesCaseOf(test *model.Test, reported string) bool {
	if test.Parent == nil {
		return isReportedAs(test, reported[:strings.LastIndex(reported, nameSeparator)])
	}
	return test.Name != "" && !strings.HasSuffix(model.Spaced(reported), model.Spaced(test.Name))
}

// hasTitle allows for the values that a runner puts into a title.
func hasTitle(test *model.Test, title string) bool {
	pieces := strings.Split(strings.ReplaceAll(test.Name, "#{}", "${}"), "${}")
	rest, fits := strings.CutPrefix(title, pieces[0])
	for _, piece := range pieces[1:] {
		_, after, found := strings.Cut(rest, piece)
		rest, fits = after, fits && found
	}
	return fits && (rest == "" || len(pieces) > 1 && pieces[len(pieces)-1] == "" && len(identifiers(test.Name)) > 0)
}

// hasPlace reports whether a top-level test lies in the file, package and groups that a runner names.
func hasPlace(test *model.Test, place []string) bool {
	file := test.File.Path
	if len(place) > 0 && path.Ext(place[0]) == path.Ext(file) && !strings.Contains(place[0], " ") {
		if !strings.HasSuffix("/"+file, "/"+place[0]) {
			return false
		}
		place = place[1:]
	}
	words, group := identifiers(strings.Join(place, " ")), identifiers(test.Group)
	shared := min(len(words), len(group))
	if !slices.Equal(words[len(words)-shared:], group[len(group)-shared:]) {
		return false
	}
	around := words[:len(words)-shared]
	if len(around) == 0 || slices.Contains(identifiers(file), around[len(around)-1]) {
		return true
	}
	// The name of a Go module or a crate is not in the paths of its files.
	return path.Ext(file) == ".go" && path.Dir(file) == "." || path.Ext(file) == ".rs"
}

// hasLabel reports whether a runner's label is that of a case, or of one within it. A row without a name goes by its values.
func hasLabel(test *model.Test, label string) bool {
	if test.Parent != nil && test.Name == "" {
		var values []string
		for node := range test.Code.All() {
			values = append(values, identifiers(node.Text)...)
		}
		return label != "" && slices.EqualFunc(values, identifiers(label), strings.EqualFold)
	}
	own := strings.Join(test.Names()[1:], "/")
	return own == "" || strings.HasPrefix(model.Spaced(label)+"/", model.Spaced(own)+"/")
}
