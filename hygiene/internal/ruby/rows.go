package ruby

import (
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// addRows gives a test the rows of the literal tables that it checks in a
// loop. The first few loops are those that declare it.
func addRows(test *model.Test, declaring int) {
	tables := map[string]*model.Node{}
	for code := range test.Code.All() {
		if code.Is(model.Assign) && code.Kid(0).Is(model.Name) {
			tables[code.Kid(0).Text] = code.Kid(1)
		}
		if !code.Is(model.Loop) {
			continue
		}
		if declaring--; declaring < 0 && !code.Kid(2).Checks(isCheck) {
			continue
		}
		table := unwrapped(code.Kid(1))
		if table.Is(model.Name) {
			table = unwrapped(tables[table.Text])
		}
		if !table.Is(model.List) {
			continue
		}
		first := len(test.Cases)
		for _, row := range table.Kids {
			if row != nil {
				test.AddCase(&model.Test{Kind: model.Row, Position: model.Position{Line: row.Line}, Code: row, Faceless: !row.Is(model.List)})
			}
		}
		test.Tables = append(test.Tables, model.LoopTable(code, test.Cases[first:]))
	}
}

// unwrapped looks through the calls that keep every row.
func unwrapped(table *model.Node) *model.Node {
	for table.Is(model.Invocation) && strs.OneOf(table.Word(), "each", "each_pair", "each_key", "each_value", "each_with_index", "to_a", "sort", "reverse", "shuffle", "dup") {
		table = table.Kid(0).Kid(0)
	}
	return table
}

func isCheck(call *model.Node) bool {
	return strs.HasPrefix(call.Word(), "assert", "refute", "check", "expect", "verify")
}
