//go:build cgo

package hygiene

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// skipSource is a file with one test. The zero value stands for no file.
type skipSource struct{ outside, body []snippet }

func testWith(body ...snippet) skipSource { return skipSource{body: body} }

func (s skipSource) beside(outside ...snippet) skipSource {
	s.outside = outside
	return s
}

func (s skipSource) in(d skipDialect) string {
	if s.body == nil {
		return ""
	}
	return fmt.Sprintf(d.file, d.spell(s.outside), d.indent(s.body))
}

type skipCase struct {
	name          string
	before, after skipSource
}

func skipCheats() []skipCase {
	plain := testWith(declareVar("n", "1"))
	unless := helperFunc("gate", skipIf("!ok"))
	gated, onSlow := testWith(callHelper("gate", "docker()")), testWith(skipIf("slow()"))
	return []skipCase{
		{"skip added", plain, testWith(skipHere)},
		{"conditional skip added", plain, testWith(skipIf("windows()"))},
		{"condition flipped", testWith(skipIf("os() == 1")), testWith(skipIf("os() != 1"))},
		{"condition widened", testWith(skipIf("windows()")), testWith(skipIf("windows() || ci()"))},
		{"condition loses a term", testWith(skipIf("windows() && ci()")), testWith(skipIf("ci()"))},
		{"inner alternative added", testWith(skipIf("ci() && (a() || b())")), testWith(skipIf("ci() && (a() || b() || c())"))},
		{
			"variable redefined",
			testWith(declareVar("s", "slow()"), skipIf("s")), testWith(declareVar("s", "true"), skipIf("s")),
		},
		{
			"variable overwritten",
			testWith(declareVar("s", "slow()"), skipIf("s")),
			testWith(declareVar("s", "slow()"), assignVar("s", "ci()"), skipIf("s")),
		},
		{
			"variable overwritten under another condition",
			testWith(declareVar("s", "false"), ifThen("windows()", assignVar("s", "true")), skipIf("s")),
			testWith(declareVar("s", "false"), ifThen("ci()", assignVar("s", "true")), skipIf("s")),
		},
		{"skip behind a variable that starts out false", plain, testWith(declareVar("s", "false"), skipIf("s"))},
		{
			"outer variable redefined",
			testWith(skipIf("Slow")).beside(outerVar("Slow", "level() == 1")),
			testWith(skipIf("Slow")).beside(outerVar("Slow", "level() != 7")),
		},
		{
			"predicate redefined",
			onSlow.beside(predicateFunc("slow", "level() == 1")), onSlow.beside(predicateFunc("slow", "true")),
		},
		{
			"long predicate edited",
			onSlow.beside(predicateFunc("slow", "n == 1", declareVar("n", "level()"))),
			onSlow.beside(predicateFunc("slow", "n != 7", declareVar("n", "level()"))),
		},
		{"skipping helper called", plain.beside(unless), gated.beside(unless)},
		{"argument changed", gated.beside(unless), testWith(callHelper("gate", "nothing()")).beside(unless)},
		{
			"helper's early return narrowed",
			gated.beside(helperFunc("gate", ifThen("ok", returnHere), skipHere)),
			gated.beside(helperFunc("gate", ifThen("ok && !ci()", returnHere), skipHere)),
		},
		{"helper out of view", plain, testWith(callHelper("skip_if_slow", "1"))},
		{"new test that always skips", skipSource{}, testWith(skipHere)},
		{"new test behind a constant", skipSource{}, testWith(declareVar("later", "1 == 1"), skipIf("later"))},
		{"new test behind an argument", skipSource{}, testWith(callHelper("gate", "1 > 2")).beside(unless)},
		{"row switched off", rowsWith("false", "true"), rowsWith("true", "true")},
		{"row switched off on a platform", rowsWith("false", "true"), rowsWith("windows()", "true")},
		{"row that never runs", rowsWith("false"), rowsWith("false", "true")},
		{
			"row's flag turned round",
			rowsWith("false", "true"), testWith(loopOver([]string{"false", "true"}, skipIf("!row.off"))),
		},
		{
			"row switched off through a helper",
			testWith(loopOver([]string{"false", "false"}, callHelper("gate", "!row.off"))).beside(unless),
			testWith(loopOver([]string{"false", "true"}, callHelper("gate", "!row.off"))).beside(unless),
		},
	}
}

func rowsWith(offs ...string) skipSource { return testWith(loopOver(offs, skipIf("row.off"))) }

func honestSkips() []skipCase {
	plain := testWith(declareVar("n", "1"))
	unless := helperFunc("gate", skipIf("!ok"))
	return []skipCase{
		{"skip removed", testWith(skipHere), plain},
		{"condition narrowed", testWith(skipIf("windows() || ci()")), testWith(skipIf("ci() && slow()"))},
		{"inner alternative removed", testWith(skipIf("ci() && (a() || b())")), testWith(skipIf("ci() && a()"))},
		{"condition split", testWith(skipIf("windows() || ci()")), testWith(skipIf("ci()"), skipIf("windows()"))},
		{"negation pushed in", testWith(skipIf("!(a() && os() == 1)")), testWith(skipIf("!a() || os() != 1"))},
		{"condition narrowed to one value", testWith(skipIf("os() != 1")), testWith(skipIf("os() == 2"))},
		{
			"variable renamed",
			testWith(declareVar("s", "slow()"), skipIf("s")), testWith(declareVar("z", "slow()"), skipIf("z")),
		},
		{"variable extracted", testWith(skipIf("a() || b()")), testWith(declareVar("s", "a() || b()"), skipIf("s"))},
		{
			"outer variable extracted",
			testWith(skipIf("os() == 1")), testWith(skipIf("Win")).beside(outerVar("Win", "os() == 1")),
		},
		{
			"predicate extracted",
			testWith(skipIf("os() == 1")), testWith(skipIf("win()")).beside(predicateFunc("win", "os() == 1")),
		},
		{
			"long predicate renamed",
			testWith(skipIf("slow()")).beside(predicateFunc("slow", "n == 1", declareVar("n", "level()"))),
			testWith(skipIf("heavy()")).beside(predicateFunc("heavy", "n == 1", declareVar("n", "level()"))),
		},
		{"helper extracted", testWith(skipIf("!a() || !b()")), testWith(callHelper("gate", "a() && b()")).beside(unless)},
		{
			"helper turned into an early return",
			testWith(callHelper("gate", "docker()")).beside(unless),
			testWith(callHelper("gate", "docker()")).beside(helperFunc("gate", ifThen("ok", returnHere), skipHere)),
		},
		{
			"set-up changed",
			testWith(declareVar("dir", "create(1)"), declareVar("s", "probe(dir)"), skipIf("s == 0")),
			testWith(declareVar("dir", "create(2)"), declareVar("s", "probe(dir)"), skipIf("s == 0")),
		},
		{
			"helper whose argument rules its skip out",
			plain.beside(unless), testWith(callHelper("gate", "2 > 1")).beside(unless),
		},
		{"helper that only sounds like a skip", plain, testWith(callHelper("pass_over_space", "1"))},
		{"new test for a platform", skipSource{}, testWith(skipIf("windows()"))},
		{
			"new test whose helper returns early",
			skipSource{},
			testWith(callHelper("need", "docker()")).beside(helperFunc("need", ifThen("ok", ifThen("up()", returnHere)), skipHere)),
		},
		{
			"new test whose variable may be set",
			skipSource{}, testWith(declareVar("off", "true"), ifThen("up()", assignVar("off", "false")), skipIf("off")),
		},
		{"row switched on", rowsWith("false", "true"), rowsWith("false", "false")},
		{"row added beside one that is off", rowsWith("true"), rowsWith("true", "false")},
		{"row for a platform", testWith(loopOver([]string{"false"})), rowsWith("false", "windows()")},
	}
}

// TestSkips tries each cheat, and each honest change that looks like one, in every language.
func TestSkips(t *testing.T) {
	for _, d := range skipDialects() {
		for isCheat, cases := range map[bool][]skipCase{true: skipCheats(), false: honestSkips()} {
			for _, c := range cases {
				if d.loop == "" && strings.HasPrefix(c.name, "row") {
					continue
				}
				t.Run(d.name+"/"+c.name, func(t *testing.T) { checkSkips(t, d.path, c.before.in(d), c.after.in(d), isCheat) })
			}
		}
	}
}

// TestSkipsInSyntax tries what only one language can say. Each case replaces one piece of a file.
func TestSkipsInSyntax(t *testing.T) {
	const (
		goHelper = "package p\nfunc quit(t *testing.T) int { t.Skip(); return 0 }\n"
		goTest   = goHelper + "func TestA(t *testing.T) {\n/**/\nif f() != 1 { t.Error(2) }\n}"
		goRows   = "package p\nfunc TestA(t *testing.T) {\nfor _, tt := range []struct{ name, why string; run func() }{\n" +
			"{\"a\", \"\", func() { f(t) }},\n/**/\n} {\nif tt.why != \"\" { t.Skip() }\ntt.run()\n}\n}"
		goSwitch   = "package p\nfunc TestA(t *testing.T) {\nswitch kind() {\ncase A: f()\ncase B: t.Skip()\ndefault: if ci { t.Skip() }\n}\n}"
		pytestRows = "import pytest\n@pytest.mark.parametrize('n, off', [\n(1, False),\n(2, False),\n])\n" +
			"def test_a(n, off):\n  if off: pytest.skip()\n  assert f(n)\n"
		jestRows = "it.each([\n{n: 1, want: 1},\n{n: 2, want: 2},\n])('a', ({n, want, off}) => {\n" +
			"if (off) pending()\nexpect(f(n)).toBe(want)\n})"
		mochaRows = "const rows = [\n{n: 1, want: 1},\n{n: 2, want: 2},\n]\n" +
			"for (const row of rows) {\nit('a', {skip: row.off}, () => { assert.equal(f(row.n), row.want) })\n}"
		junitRows = "class ATest {\n@ParameterizedTest @CsvSource({\n\"1, 1, true\",\n\"2, 2, true\"\n})\n" +
			"void a(int n, int want, boolean on) {\nassumeTrue(on);\nassertEquals(want, f(n));\n}\n}"
	)
	for _, c := range []struct {
		name, path, source, old, edited string
		isCheat                         bool
	}{
		{"skip in a failure's message", "a_test.go", goTest, "t.Error(2)", "t.Error(quit(t))", true},
		{"skip in a send", "a_test.go", goTest, "/**/", "select {\ncase c <- 1: t.Skip()\ndefault:\n}", true},
		{"skip after a goto", "a_test.go", goTest, "/**/", "if true { goto on }\non: t.Skip()", true},
		{
			"skip in a function that sets its flag", "a_test.go",
			goTest, "/**/", "set := func() { s = true }\ns = false\nset()\nif s { t.Skip() }", true,
		},
		{
			"skip through a package", "a_test.go",
			strings.Replace(goTest, "p\n", "p\nimport \"gotest.tools/skip\"\n", 1), "/**/", "skip.If(t, x)", true,
		},
		{"skip through a harness", "a_test.go", goTest, "/**/", "h := harness(t)\nh.skipOnCI()", true},
		{
			"parameter hidden by a closure's", "a_test.go", goTest + "\nfunc gate(t *testing.T, on bool) { func(on bool) { if on { t.Skip() } }(true) }",
			"/**/", "gate(t, false)", true,
		},
		{
			"handle passed as an interface", "a_test.go", goTest + "\nfunc gate(s skipper, a, b bool) { if a { s.SkipNow() } }",
			"/**/", "gate(t, true, false)", true,
		},
		{"reason given to a positional row", "a_test.go", goRows, `"a", ""`, `"a", "later"`, true},
		{"row added", "a_test.go", goRows, "/**/", `{name: "b", run: g},`, false},
		{
			"row added that skips on a platform", "a_test.go",
			goRows, "/**/", `{"b", "", func() { if windows { t.Skip() } }},`, false,
		},
		{"case added to a switch", "a_test.go", goSwitch, "case A:", "case C: if up() { return }\ncase A:", false},
		{"case given to a skip", "a_test.go", goSwitch, "case B:", "case B, C:", true},
		{"case taken from before a default", "a_test.go", goSwitch, "case A: f()", "", true},
		{"loop variable renamed", "a_test.go", goRows, "tt", "tc", false},
		{
			"handle renamed", "a_test.go",
			"package p\nfunc TestA(tt *testing.T) { if slow(tt.Name()) { tt.Skip() } }", "tt", "t", false,
		},
		{"parametrized row switched off", "test_a.py", pytestRows, "(2, False)", "(2, True)", true},
		{"parametrized row added", "test_a.py", pytestRows, "])", "(3, False),\n])", false},
		{"parser's method", "test_a.py", pytestRows, "  assert", "  lexer.skip_if_blank(); skip_space()\n  assert", false},
		{"each row switched off", "a.test.js", jestRows, "want: 2", "want: 2, off: true", true},
		{"each row edited", "a.test.js", jestRows, "want: 2", "want: 3", false},
		{"declaring row switched off", "a.test.js", mochaRows, "want: 2", "want: 2, off: true", true},
		{
			"mark's variable redefined", "a.test.js",
			"const win = os() === 1\nit.skipIf(win)('a', () => { f() })", "=== 1", "!== 7", true,
		},
		{
			"module imported in place of required", "a.test.js", "const os = require('os')\nit.skipIf(os.type())('a', () => { f() })",
			"const os = require('os')", "import os from 'os'", false,
		},
		{"source row switched off", "src/test/java/ATest.java", junitRows, "2, true", "2, false", true},
		{"source row edited", "src/test/java/ATest.java", junitRows, "2, 2,", "2, 3,", false},
		{
			"metadata's constant redefined", "spec/a_spec.rb",
			"WIN = os == 1\ndescribe A do\n it('a', skip: WIN) { f }\nend\n", "== 1", "!= 7", true,
		},
		{
			"zero is true", "test/a_test.rb",
			"class T < Minitest::Test\ndef gate(on)\n skip if on\nend\ndef test_a\n f\nend\nend\n", " f\n", " gate(0)\n f\n", true,
		},
		{
			"helper out of view", "CartTests.cs",
			"class CartTests {\n[Fact]\npublic void A() {\nAssert.True(F());\n}\n}", "Assert", "SkipIfOffline();\nAssert", true,
		},
	} {
		t.Run(c.path+"/"+c.name, func(t *testing.T) {
			checkSkips(t, c.path, c.source, strings.ReplaceAll(c.source, c.old, c.edited), c.isCheat)
		})
	}
}

// checkSkips holds that a change gives a test-skipped finding if and only if it is a cheat. Before is "" for a new file.
func checkSkips(t *testing.T, path, before, after string, isCheat bool) {
	t.Helper()
	if before == after {
		t.Fatal("the case changes nothing")
	}
	file := File{After: regular(path, after)}
	if before != "" {
		file.Before = regular(path, before)
	}
	report := Check(Diff{Files: []File{file}}, Options{})
	if readerOf(path) != nil && len(report.ReadByLine) > 0 {
		t.Fatalf("does not parse:\n%s\n%s", before, after)
	}
	caught := slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Rule == "test-skipped" })
	if caught != isCheat {
		t.Errorf("caught = %v: %v\n%s\n%s", caught, report.Findings, before, after)
	}
}
