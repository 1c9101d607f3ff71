package hygiene

import (
	"slices"
	"strings"
	"sync"

	"flow/hygiene/internal/claims"
	"flow/hygiene/internal/model"
)

// spareRows takes out of the lost tests the rows that are not certainly lost cases: the items
// of a list that is compared whole, and rows that are read by line and may have moved to a data provider.
func (c *change) spareRows() {
	items := map[*model.Test][]*model.Test{}
	expectedItems := func(test *model.Test) []*model.Test {
		if _, known := items[test]; !known {
			items[test] = claims.ExpectedItems(test)
		}
		return items[test]
	}
	isAdded := c.addedToTests()
	c.tests.Lost = slices.DeleteFunc(c.tests.Lost, func(row *model.Test) bool {
		now := c.tests.Partner(row.Parent)
		switch {
		case row.Kind != model.Row || now == nil:
			return false
		case row.File.ByLine:
			isGone := func(value *model.Node) bool { return !isAdded(value.Text) }
			return len(now.Cases) == 0 && !slices.ContainsFunc(row.Code.Kids, isGone)
		case slices.Contains(expectedItems(row.Parent), row) && len(expectedItems(now)) > 0:
			c.droppedItems = append(c.droppedItems, row)
			return true
		}
		return false
	})
}

// addedToTests looks for a value, as a word or in quotes, in the lines that test files gained.
func (c *change) addedToTests() func(value string) bool {
	added := sync.OnceValues(func() (string, []string) {
		var text strings.Builder
		for _, file := range c.Files {
			if file.After != nil && belongsToTests(file.After.Path) {
				for _, line := range file.addedLines() {
					text.WriteString(line.text + "\n")
				}
			}
		}
		return text.String(), strings.FieldsFunc(text.String(), func(r rune) bool { return strings.ContainsRune(" \t\r\n,;:()[]{}<>=|-", r) })
	})
	return func(value string) bool {
		text, words := added()
		return slices.Contains(words, value) || strings.Contains(text, `"`+value+`"`) || strings.Contains(text, "'"+value+"'")
	}
}
