package claims

import (
	"slices"

	"flow/hygiene/internal/model"
)

// ExpectedItems returns those rows of a test that are no cases, but items of a list that is compared whole with a
// result. Such a list cannot lose an item and still pass on the same result, so a shorter one checks no less.
func ExpectedItems(test *model.Test) []*model.Test {
	checks, _ := checksOf(test.Root())
	checks = slices.DeleteFunc(checks, func(check *Check) bool { return !check.canFail() })
	var items []*model.Test
	for _, inLoop := range checks {
		for list := range model.New(model.Block, 0, inLoop.loops...).All() {
			rows := rowsIn(test, list)
			pins := func(check *Check) bool { return check.pins(list, len(rows), inLoop) }
			if len(rows) > 0 && slices.ContainsFunc(checks, pins) {
				items = append(items, rows...)
			}
		}
	}
	return items
}

// rowsIn returns the rows of a test that some code lists, or is the name of.
func rowsIn(test *model.Test, list *model.Node) []*model.Test {
	for _, table := range test.Tables {
		for name := range table.Source.All() {
			if list.Is(model.Name) && name.Equal(list) {
				return table.Rows
			}
		}
	}
	if !list.Is(model.List) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(test.Cases), func(row *model.Test) bool {
		isRow := func(item *model.Node) bool { return item.Equal(row.Code) || item.Kid(1).Equal(row.Code) } // or its key and value
		return row.Kind != model.Row || row.Code == nil || !slices.ContainsFunc(list.Kids, isRow)
	})
}

// pins reports whether the check says that a result is the list, or is as long as it, while
// inLoop goes through that result. A result that is made from the list has the list for its input.
func (c *Check) pins(list *model.Node, length int, inLoop *Check) bool {
	if c.operator != model.Equal || c.negated || len(c.loops) >= len(inLoop.loops) || c.hurdles() > inLoop.hurdles() {
		return false
	}
	for _, sides := range [][2]*model.Node{{c.subject, c.expected}, {c.expected, c.subject}} {
		result, expected := sides[0], sides[1]
		isWhole := expected.Equal(list)
		if result.Word() == "len" {
			count, isNumber := expected.Value()
			isWhole = expected.Equal(model.Length(0, list)) || isNumber && count == float64(length)
			result = result.Kid(1)
		}
		if isWhole && !holds(result.String(), list.String()) && holds(inLoop.key, result.String()) {
			return true
		}
	}
	return false
}
