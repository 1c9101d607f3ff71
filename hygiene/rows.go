package hygiene

import (
	"slices"
	"strings"
	"sync"

	"flow/hygiene/internal/claims"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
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

// heirByLine returns the new test into which one that is read by line may have been folded, or nil.
// It makes all of the old calls and assertions, and needs the file's new data providers for the old values.
func (c *change) heirByLine(old *model.Test) *model.Test {
	if !old.File.ByLine || old.Kind != model.Function {
		return nil
	}
	added := slices.DeleteFunc(slices.Clone(c.tests.Added), func(test *model.Test) bool { return test.File.Path != old.File.Path })
	var data []model.Body
	for _, test := range added {
		if test.Name == old.Name {
			return nil // it is still there, and no longer runs
		}
		if test.Kind != model.Function && !test.Code.Has(model.Assert) {
			data = append(data, test.Body)
		}
	}
	isSubstance := func(word string) bool { return !strings.HasPrefix(word, "$") && !strs.Listed("var val let", word) }
	for _, heir := range added {
		needsData := slices.ContainsFunc(old.Body.Lacking(heir.Body), isSubstance)
		keepsAll := !slices.ContainsFunc(old.Body.Lacking(append(data, heir.Body)...), isSubstance)
		if heir.Kind == model.Function && len(heir.Skips) == 0 && needsData && keepsAll {
			return heir
		}
	}
	return nil
}

// addedToTests looks for a value, as a word or in quotes, in the lines that test files gained.
func (c *change) addedToTests() func(value string) bool {
	added := sync.OnceValues(func() (string, map[string]bool) {
		var text strings.Builder
		for _, file := range c.Files {
			if file.After != nil && belongsToTests(file.After.Path) {
				for _, line := range file.addedLines() {
					text.WriteString(line.text + "\n")
				}
			}
		}
		words := map[string]bool{}
		for word := range strings.FieldsFuncSeq(text.String(), func(r rune) bool { return strings.ContainsRune(" \t\r\n,;:()[]{}<>=|-", r) }) {
			words[word] = true
		}
		return text.String(), words
	})
	return func(value string) bool {
		text, words := added()
		return words[value] || strings.Contains(text, `"`+value+`"`) || strings.Contains(text, "'"+value+"'")
	}
}
