package java

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

func newRow(values *model.Node) *model.Test {
	line := values.Line
	if values.Is(model.List) && len(values.Kids) == 1 {
		values = values.Kid(0)
	}
	isBare := !values.Is(model.List) && (!values.Is(model.Invocation) || len(values.Kids) <= 2)
	return &model.Test{Kind: model.Row, Position: model.Position{Line: line}, Code: values, Faceless: isBare}
}

// addRows gives a test a case for each row, and returns those cases.
func addRows(test *model.Test, rows []*model.Node) []*model.Test {
	first := len(test.Cases)
	for _, row := range rows {
		test.AddCase(newRow(row))
	}
	return test.Cases[first:]
}

// sourceRows returns the rows that an annotation gives to a test.
func (r *reader) sourceRows(a annotation, testName string) []*model.Node {
	var rows []*model.Node
	switch a.name {
	case "ValueSource":
		for _, key := range []string{"strings", "ints", "longs", "doubles", "floats", "shorts", "bytes", "chars", "booleans", "classes"} {
			rows = append(rows, a.list(key)...)
		}
	case "NullSource":
		rows = append(rows, model.Nil(a.line))
	case "EmptySource":
		rows = append(rows, model.Leaf(model.String, a.line, ""))
	case "NullAndEmptySource":
		rows = append(rows, model.Nil(a.line), model.Leaf(model.String, a.line, ""))
	case "EnumSource":
		if _, excludes := a.skips(); !excludes {
			rows = a.list("names")
		}
	case "CsvSource":
		rows = csvRows(a)
	}
	for _, provider := range a.providers(testName) {
		rows = append(rows, r.table(strs.AfterLast(provider, '#'))...)
	}
	return rows
}

// providers names the methods or fields that an annotation takes a test's rows from.
func (a annotation) providers(testName string) (names []string) {
	switch {
	case a.name == "Test" && a.values["dataProvider"] != nil:
		names = append(names, a.values["dataProvider"].Text)
	case !strs.OneOf(a.name, "MethodSource", "FieldSource"):
	case a.values["value"] == nil:
		names = append(names, testName)
	default:
		for _, provider := range a.list("value") {
			names = append(names, provider.Text)
		}
	}
	return names
}

// classProvider is the name under which a class keeps the method that gives rows to all of its tests.
const classProvider = "@Parameters"

// sourceFeeds returns what computes the rows that an annotation gives to a test, if they are not written out.
func (r *reader) sourceFeeds(a annotation, testName string) (feeds []*model.Node) {
	providers := a.providers(testName)
	for _, provider := range providers {
		if name := strs.AfterLast(provider, '#'); len(r.table(name)) == 0 {
			feeds = append(feeds, cmp.Or(r.class.providers[name], model.Ident(a.line, provider)))
		}
	}
	if len(providers) > 0 || !strings.HasSuffix(a.name, "Source") || len(r.sourceRows(a, testName)) > 0 {
		return feeds
	}
	source := model.New(model.Other, a.line, model.Ident(a.line, a.name))
	for _, key := range slices.Sorted(maps.Keys(a.values)) {
		source.Kids = append(source.Kids, model.Ident(a.line, key), a.values[key])
	}
	return []*model.Node{source}
}

func (r *reader) table(provider string) []*model.Node {
	for c := r.class; c != nil; c = c.outer {
		if rows, found := c.tables[provider]; found {
			return rows
		}
	}
	return r.literalRows(model.Ident(0, provider))
}

func csvRows(a annotation) []*model.Node {
	delimiter := cmp.Or(a.values["delimiter"], a.values["delimiterString"], model.Leaf(model.String, a.line, ",")).Text
	var rows []*model.Node
	for _, record := range a.list("value") {
		rows = append(rows, csvRow(record.Line, record.Text, delimiter))
	}
	if block := a.values["textBlock"]; block != nil {
		for i, record := range strings.Split(block.Text, "\n") {
			if record != "" && !strs.HasPrefix(record, "#") {
				rows = append(rows, csvRow(block.Line+1+i, record, delimiter))
			}
		}
	}
	if hasHeader, _ := a.values["useHeadersInDisplayName"].Truth(); hasHeader && len(rows) > 0 {
		return rows[1:]
	}
	return rows
}

// csvRow gives each cell the form that it would have as a literal.
func csvRow(line int, record, delimiter string) *model.Node {
	row := model.New(model.List, line)
	for cell := range strings.SplitSeq(record, delimiter) {
		cell = strings.TrimSpace(cell)
		value := model.Leaf(model.String, line, strings.Trim(cell, `'"`))
		if parsedNumber, err := strconv.ParseFloat(cell, 64); err == nil {
			value = model.Float(line, parsedNumber)
		} else if strs.OneOf(cell, model.True, model.False, "") {
			value = model.Leaf(model.Constant, line, cmp.Or(cell, model.Null))
		}
		row.Kids = append(row.Kids, value)
	}
	return row
}

// providedRows returns the table that a method returns, or builds up row by row.
func (r *reader) providedRows(body *model.Node) []*model.Node {
	var rows []*model.Node
	for _, statement := range body.Kids {
		if statement.Is(model.Return) {
			return append(rows, r.literalRows(statement.Kid(0))...)
		}
		if c := callOf(statement); c.method == "add" && c.last() != nil {
			rows = append(rows, c.last())
		}
	}
	return nil
}

// literalRows follows code to a literal table, past calls that keep every row.
func (r *reader) literalRows(code *model.Node) []*model.Node {
	const longestWay = 8
	for range longestWay {
		code = r.valueOf(code)
		switch c := callOf(code); {
		case code.Is(model.List):
			if len(code.Kids) == 1 && code.Kid(0).Kid(0).Is(model.List) && code.Kid(0).Kid(len(code.Kid(0).Kids)-1).Is(model.List) {
				return code.Kid(0).Kids // Arrays.asList(new Object[][] {...})
			}
			return code.Kids
		case c.method == "stream" && len(c.arguments) == 1:
			code = c.last()
		case strs.OneOf(c.method, "stream", "map", "iterator", "entrySet", "boxed", "toList"):
			code = c.owner
		case c.method != "" && c.owner == nil:
			return r.class.tables[c.method]
		}
	}
	return nil
}

// addLoopRows adds the rows of the literal tables that a test checks one by one.
func (r *reader) addLoopRows(test *model.Test) {
	for node := range test.Code.All() {
		if node.Is(model.Loop) {
			if table := r.literalRows(node.Kid(1)); len(table) > 0 && node.Kid(2).Checks(isCheck) {
				test.Tables = append(test.Tables, model.LoopTable(node, addRows(test, table)))
			}
		}
	}
}

func isCheck(call *model.Node) bool {
	return strs.HasPrefix(call.Word(), "assert", "check", "expect", "verify")
}
