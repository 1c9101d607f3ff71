package python

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// addMarkRows adds the rows that a mark runs a test with.
func (r *reader) addMarkRows(test *model.Test, m mark) {
	switch kind := r.markName(m.code); {
	case kind == "pytest.mark.parametrize":
		table := argument(m.code, 1, "argvalues")
		if rows, known := r.rowsOf(table, 0); known && len(rows) == 0 {
			test.SkipWhen(nil, m.line)
		}
		r.addFeeds(test, table)
		rows := r.addRows(test, table, r.resolved(named(m.code, "ids")))
		if named(m.code, "indirect") == nil { // which hands the values to fixtures instead
			variables := columnNames(r.resolved(argument(m.code, 0, "argnames")))
			test.Tables = append(test.Tables, &model.Table{Variables: variables, Source: table, Rows: rows})
		}
	case strings.HasSuffix(kind, "parameterized.expand") || kind == "parameterized.parameterized":
		r.addFeeds(test, argument(m.code, 0, "input"))
		r.addRows(test, argument(m.code, 0, "input"), nil)
	case kind == "ddt.data" || strings.HasSuffix(kind, "parameterized.parameters") || strings.HasSuffix(kind, "parameterized.named_parameters"):
		table := model.New(model.List, m.line, positional(m.code)...)
		r.addFeeds(test, table)
		r.addRows(test, table, nil)
	case kind == "hypothesis.given" || kind == "ddt.idata" || kind == "ddt.file_data":
		r.addFeeds(test, m.code)
	case kind == "hypothesis.example" && m.code.Is(model.Invocation):
		r.addRows(test, model.New(model.List, m.line, model.New(model.List, m.line, m.code.Kids[1:]...)), nil)
	}
}

// addFeeds notes a table whose rows are not all written out, and the file's functions that compute it.
func (r *reader) addFeeds(test *model.Test, table *model.Node) {
	if _, complete := r.rowsOf(table, 0); complete || table == nil {
		return
	}
	test.Feeds = append(test.Feeds, table)
	for name := range r.withConstants(table, anyValue).All() {
		if function := r.module.latest[name.Text]; name.Is(model.Name) && function != nil {
			test.Feeds = append(test.Feeds, r.Lower(function.node.Child("body")))
		}
	}
}

// columnNames reads the names that parametrize gives a row's values: a Name, or a List of them.
func columnNames(spelled *model.Node) *model.Node {
	names := model.New(model.List, 0)
	for code := range spelled.All() {
		for name := range strings.FieldsSeq(strings.ReplaceAll(code.Text, ",", " ")) {
			names.Kids = append(names.Kids, model.Ident(code.Line, name))
		}
	}
	if len(names.Kids) == 1 {
		return names.Kid(0)
	}
	return names
}

// addLoopRows adds the rows of each literal table that the code checks in a loop.
func (r *reader) addLoopRows(test *model.Test) {
	for code := range test.Code.All() {
		if code.Is(model.Loop) && code.Kid(0) != nil && code.Kid(2).Checks(isCheck) {
			test.Tables = append(test.Tables, model.LoopTable(code, r.addRows(test, code.Kid(1), nil)))
		}
	}
}

// wrappers keep every row of the table that they are given.
var wrappers = []string{"list", "tuple", "sorted", "reversed", "enumerate", "iter", "set", "frozenset"}

// rowsOf returns the rows of a table that are written out, and whether those are all.
func (r *reader) rowsOf(table *model.Node, hops int) (rows []*model.Node, complete bool) {
	table = r.resolved(table)
	switch {
	case table == nil || hops > maxHops || !r.affords(1):
	case table.Is(model.List):
		complete = true
		for _, row := range table.Kids {
			more, known := []*model.Node{row}, true
			if row.Is(model.Other) && row.Text == "*" {
				more, known = r.rowsOf(row.Kid(0), hops+1)
			}
			if !r.affords(len(more)) {
				break
			}
			rows, complete = append(rows, more...), complete && known
		}
	case table.Operator() == "+":
		left, leftKnown := r.rowsOf(table.Kid(0), hops+1)
		right, rightKnown := r.rowsOf(table.Kid(1), hops+1)
		return slices.Concat(left, right), leftKnown && rightKnown
	case table.Is(model.Loop) && !table.Kid(2).Is(model.If):
		return r.rowsOf(table.Kid(1), hops+1)
	case !table.Is(model.Invocation):
	case slices.Contains(wrappers, table.Kid(0).Dotted()):
		return r.rowsOf(argument(table, 0), hops+1)
	case table.Kid(0).Is(model.Member) && slices.Contains([]string{"items", "values", "keys"}, table.Word()):
		return r.rowsOf(table.Kid(0).Kid(0), hops+1)
	case r.module.latest[table.Kid(0).Dotted()] != nil:
		return r.rowsOf(r.returned(r.module.latest[table.Kid(0).Dotted()]), hops+1)
	}
	return rows, complete
}

// returned gives the value of a function that does nothing but return it, or nil.
func (r *reader) returned(function *definition) *model.Node {
	if body := r.Lower(function.node.Child("body")); body.Kid(0).Is(model.Return) {
		return body.Kid(0).Kid(0)
	}
	return nil
}

// addRows gives a test a case for each row of a table, and returns those cases.
func (r *reader) addRows(test *model.Test, table, ids *model.Node) []*model.Test {
	first := len(test.Cases)
	rows, _ := r.rowsOf(table, 0)
	for i, code := range rows {
		if code == nil {
			continue
		}
		row := &model.Test{Kind: model.Row, Position: model.Position{Line: code.Line}}
		var id *model.Node
		if ids.Is(model.List) {
			id = ids.Kid(i)
		}
		if param := r.resolved(code); param.Is(model.Invocation) && r.qualified(param.Kid(0)) == "pytest.param" {
			r.applySkips(row, r.marksIn(named(param, "marks")))
			if own := named(param, "id"); own != nil {
				id = own
			}
			if code = model.New(model.List, code.Line, positional(param)...); len(code.Kids) == 1 {
				code = code.Kid(0)
			}
		}
		if id.Is(model.String) {
			row.Name = id.Text
		}
		row.Code = r.withConstants(r.again(code), fixedValue)
		row.Faceless = row.Name == "" && (!row.Code.Is(model.List) || len(row.Code.Kids) < 2)
		test.AddCase(row)
	}
	return test.Cases[first:]
}

func isCheck(call *model.Node) bool {
	return strs.Contains(strings.ToLower(call.Word()), "assert", "check", "expect", "verify")
}
