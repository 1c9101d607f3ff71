//go:build cgo

package hygiene

import (
	"fmt"
	"strings"
)

// skipDialect spells, in one language, the few constructs that the cases of TestSkips are made of.
// A field with %s is a format. Expressions are written once, in C's syntax, and put through operators.
type skipDialect struct {
	name, path string
	// file takes what stands outside the test, then the test's statements.
	file      string
	operators *strings.Replacer

	skip, leave, end string
	choice           string // the condition, the statements
	declare, assign  string // the name, the value
	outer            string // likewise, for a variable outside the test
	// helper takes a name and statements, and has the parameter "ok". Call takes a name and an argument.
	helper, call string
	predicate    string // the name, the statements before its answer, the answer
	// loop takes rows and statements, and has the variable "row". Row takes a number and the field "off".
	loop, row, off string
}

func skipDialects() []skipDialect {
	return []skipDialect{{
		name: "go", path: "cart_test.go", operators: strings.NewReplacer(),
		file: "package cart\n%s\nfunc TestTotal(t *testing.T) {\n%s\n\tif total() != 6 { t.Fail() }\n}\n",
		skip: "t.Skip()", leave: "return", choice: "if %s {\n%s\n}",
		declare: "%s := %s", assign: "%s = %s", outer: "var %s = %s",
		helper: "func %s(t *testing.T, ok bool) {\n%s\n}", call: "%s(t, %s)",
		predicate: "func %s() bool {\n%s\n\treturn %s\n}",
		loop:      "for _, row := range []struct{ n, want int; off bool }{\n%s\n} {\n%s\n\tif f(row.n) != row.want { t.Fail() }\n}",
		row:       "{n: %[1]d, want: %[1]d, off: %s},", off: "row.off",
	}, {
		name: "python", path: "test_cart.py",
		operators: strings.NewReplacer("&&", "and", "||", "or", "!=", "!=", "!", "not ", "true", "True", "false", "False"),
		file:      "import pytest\n%s\ndef test_total():\n%s\n\tassert total() == 6\n",
		skip:      "pytest.skip()", leave: "return", choice: "if %s:\n%s",
		declare: "%s = %s", assign: "%s = %s", outer: "%s = %s",
		helper: "def %s(ok):\n%s", call: "%s(%s)",
		predicate: "def %s():\n%s\n\treturn %s",
		loop:      "for row in [\n%s\n]:\n%s\n\tassert f(row['n']) == row['want']",
		row:       "{'n': %[1]d, 'want': %[1]d, 'off': %s},", off: "row['off']",
	}, {
		name: "javascript", path: "cart.test.js", operators: strings.NewReplacer("==", "===", "!=", "!=="),
		file: "%s\nit('total', (t) => {\n%s\n\texpect(total()).toBe(6)\n})\n",
		skip: "t.skip()", leave: "return", end: ";", choice: "if (%s) {\n%s\n}",
		declare: "let %s = %s", assign: "%s = %s", outer: "let %s = %s",
		helper: "function %s(t, ok) {\n%s\n}", call: "%s(t, %s)",
		predicate: "function %s() {\n%s\n\treturn %s\n}",
		loop:      "for (const row of [\n%s\n]) {\n%s\n\texpect(f(row.n)).toBe(row.want)\n}",
		row:       "{n: %[1]d, want: %[1]d, off: %s},", off: "row.off",
	}, {
		name: "ruby", path: "test/cart_test.rb", operators: strings.NewReplacer(),
		file: "class CartTest < Minitest::Test\n%s\ndef test_total\n%s\n\tassert_equal 6, total()\nend\nend\n",
		skip: "skip", leave: "return", choice: "if %s\n%s\nend",
		declare: "%s = %s", assign: "%s = %s", outer: "%s = %s",
		helper: "def %s(ok)\n%s\nend", call: "%s(%s)",
		predicate: "def %s\n%s\n\t%s\nend",
		loop:      "[\n%s\n].each do |row|\n%s\n\tassert_equal row[:want], f(row[:n])\nend",
		row:       "{n: %[1]d, want: %[1]d, off: %s},", off: "row[:off]",
	}, {
		name: "java", path: "src/test/java/CartTest.java", operators: strings.NewReplacer(),
		file: "class CartTest {\n%s\n@Test void total() {\n%s\n\tassertEquals(6, sum());\n}\n}\n",
		skip: "Assumptions.abort()", leave: "return", end: ";", choice: "if (%s) {\n%s\n}",
		declare: "var %s = %s", assign: "%s = %s", outer: "static boolean %s = %s",
		helper: "void %s(boolean ok) {\n%s\n}", call: "%s(%s)",
		predicate: "boolean %s() {\n%s\n\treturn %s;\n}",
		// Java has no literal that names its fields. TestSkipsInSyntax tries its parameterized tests.
	}, {
		name: "rust", path: "tests/cart.rs", operators: strings.NewReplacer(),
		file: "%s\n#[test]\nfn total() {\n%s\n\tassert_eq!(sum(), 6);\n}\n",
		skip: "std::process::exit(0)", leave: "return", end: ";", choice: "if %s {\n%s\n}",
		declare: "let mut %s = %s", assign: "%s = %s", outer: "const %s: bool = %s",
		helper: "fn %s(ok: bool) {\n%s\n}", call: "%s(%s)",
		predicate: "fn %s() -> bool {\n%s\n\t%s\n}",
		loop:      "for row in [\n%s\n] {\n%s\n\tassert_eq!(f(row.n), row.want);\n}",
		row:       "Row { n: %[1]d, want: %[1]d, off: %s },", off: "row.off",
	}}
}

// snippet is a piece of code that any dialect can spell.
type snippet func(skipDialect) string

func (d skipDialect) spell(snippets []snippet) string {
	var lines []string
	for _, s := range snippets {
		lines = append(lines, s(d))
	}
	return strings.Join(lines, "\n")
}

func (d skipDialect) indent(snippets []snippet) string {
	return "\t" + strings.ReplaceAll(d.spell(snippets), "\n", "\n\t")
}

func (d skipDialect) expression(code string) string {
	return strings.ReplaceAll(d.operators.Replace(code), "row.off", d.off)
}

func skipHere(d skipDialect) string   { return d.skip + d.end }
func returnHere(d skipDialect) string { return d.leave + d.end }

func ifThen(condition string, body ...snippet) snippet {
	return func(d skipDialect) string { return fmt.Sprintf(d.choice, d.expression(condition), d.indent(body)) }
}

func skipIf(condition string) snippet { return ifThen(condition, skipHere) }

func declareVar(name, value string) snippet {
	return func(d skipDialect) string { return fmt.Sprintf(d.declare, name, d.expression(value)) + d.end }
}

func assignVar(name, value string) snippet {
	return func(d skipDialect) string { return fmt.Sprintf(d.assign, name, d.expression(value)) + d.end }
}

func outerVar(name, value string) snippet {
	return func(d skipDialect) string { return fmt.Sprintf(d.outer, name, d.expression(value)) + d.end }
}

func helperFunc(name string, body ...snippet) snippet {
	return func(d skipDialect) string { return fmt.Sprintf(d.helper, name, d.indent(body)) }
}

func callHelper(name, argument string) snippet {
	return func(d skipDialect) string { return fmt.Sprintf(d.call, name, d.expression(argument)) + d.end }
}

func predicateFunc(name, answer string, first ...snippet) snippet {
	return func(d skipDialect) string {
		return fmt.Sprintf(d.predicate, name, d.indent(first), d.expression(answer))
	}
}

// loopOver spells a loop with one row for each value of the field "off".
func loopOver(offs []string, body ...snippet) snippet {
	return func(d skipDialect) string {
		var rows []string
		for i, off := range offs {
			rows = append(rows, fmt.Sprintf(d.row, i+1, d.expression(off)))
		}
		return fmt.Sprintf(d.loop, strings.Join(rows, "\n"), d.indent(body))
	}
}
