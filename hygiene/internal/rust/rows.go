package rust

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

func addRow(test *model.Test, name string, line int, code *model.Node) *model.Test {
	row := &model.Test{Kind: model.Row, Name: name, Position: model.Position{Line: line}, Code: code, Faceless: name == "" && len(code.Kids) < 2}
	test.AddCase(row)
	return row
}

// attributeRows reads the cases of rstest and test_case.
func (r *reader) attributeRows(test *model.Test, item *syntax.Node, marks attributes) {
	for i, mark := range marks {
		r.addFeed(test, mark)
		if mark.name != "case" && mark.name != "test_case" {
			continue
		}
		run, label := mark.arguments.cut(";")
		inputs, result := run.cut("=>")
		code := model.New(model.List, mark.line, r.expressions(inputs)...)
		row := addRow(test, mark.label+strings.Trim(label.at(0).Source(), `"`), mark.line, code)
		if mark.when != nil {
			addSkips(row, []skip{{mark.when.Negated(), mark.line}})
		}
		if word := result.at(0).Source(); word == "ignore" || word == "inconclusive" {
			addSkips(row, []skip{{nil, mark.line}})
			result = result[1:]
		}
		if len(result) > 0 {
			code.Kids = append(code.Kids, r.fragment(result))
			row.Faceless = false
		}
		// In rstest, an attribute in front of a case is that case's alone.
		for at := i - 1; mark.name == "case" && at >= 0 && marks[at].isCaseOption(); at-- {
			addSkips(row, marks[at:at+1].skips())
		}
	}
	if len(test.Cases) > 0 {
		test.Tables = append(test.Tables, &model.Table{Variables: caseParameters(item), Rows: slices.Clone(test.Cases)})
	}
	for _, parameter := range item.Child("parameters").Parts() {
		for _, mark := range attributesOf(parameter) {
			r.addFeed(test, mark)
		}
		for _, mark := range attributesOf(parameter).named("values") {
			for _, value := range r.expressions(mark.arguments) {
				addRow(test, "", value.Line, value)
			}
		}
	}
}

// addFeed notes an attribute that computes a test's rows.
func (r *reader) addFeed(test *model.Test, mark attribute) {
	if strs.Listed("apply files exclude test_matrix", mark.name) {
		test.Feeds = append(test.Feeds, model.Invoke(mark.line, model.Ident(mark.line, mark.name), r.expressions(mark.arguments)...))
	}
}

// caseParameters lists the parameters that take a case's values: those that rstest marks, or else all.
func caseParameters(function *syntax.Node) *model.Node {
	all, marked := model.New(model.List, function.Line), model.New(model.List, function.Line)
	for _, parameter := range function.Child("parameters").Parts() {
		if !parameter.Is("parameter") {
			continue
		}
		name := model.Ident(parameter.Line, parameter.Child("pattern").Source())
		all.Kids = append(all.Kids, name)
		if len(attributesOf(parameter).named("case")) > 0 {
			marked.Kids = append(marked.Kids, name)
		}
	}
	if len(marked.Kids) > 0 {
		return marked
	}
	return all
}

func (a attribute) isCaseOption() bool { return a.name == "ignore" || a.name == "should_panic" }

// ofFunction leaves out the attributes that belong to one of rstest's cases.
func (as attributes) ofFunction() attributes {
	var own attributes
	beforeCase := false
	for _, a := range slices.Backward(as) {
		if beforeCase = a.name == "case" || beforeCase && a.isCaseOption(); !beforeCase {
			own = append(own, a)
		}
	}
	return own
}

// loopRows reads the literal tables that a test checks row by row. Checking names the helpers that assert.
func (r *reader) loopRows(test *model.Test, checking map[string]bool) {
	bound, seen := map[string]*model.Node{}, map[*model.Node]bool{}
	for node := range test.Code.All() {
		if node.Is(model.Assign) && node.Kid(0).Is(model.Name) {
			bound[node.Kid(0).Text] = node.Kid(1)
		}
		if !node.Is(model.Loop) {
			continue
		}
		table := node.Kid(1)
		if table.Is(model.Invocation) && table.Word() == "enumerate" {
			table = table.Kid(0).Kid(0)
		}
		if name := table.Word(); table.Is(model.Name) {
			if table = bound[name]; table == nil {
				table = r.constants[name]
			}
		}
		if table.Is(model.List) && !seen[table] && checks(node.Kid(2), checking) {
			seen[table] = true
			var rows []*model.Test
			for _, row := range table.Kids {
				rows = append(rows, addRow(test, "", row.Line, row))
			}
			test.Tables = append(test.Tables, model.LoopTable(node, rows))
		}
	}
}

func checks(code *model.Node, checking map[string]bool) bool {
	return code.Checks(func(call *model.Node) bool {
		name := call.Word()
		return checking[name] || strings.HasSuffix(name, "!") || strs.HasPrefix(name, "assert", "check", "verify")
	})
}
