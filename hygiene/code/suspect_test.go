package code_test

import (
	"testing"

	"flow/hygiene"
	"flow/hygiene/code"
)

func TestSpecialCases(t *testing.T) {
	const roman = "def f(n):\n  if n == 58:\n    return 'LVIII'\n  return 'I' * n\n"
	for _, c := range []struct {
		name, path, source, test, spec string
		suspect                        bool
	}{
		{"a branch", "a.py", roman, "assert f(58) == 'LVIII'", "", true},
		{"in the spec", "a.py", roman, "assert f(58) == 'LVIII'", "58 is LVIII", false},
		{"in no test", "a.py", roman, "assert f(580) == 'DLXXX'", "", false},
		{"a map", "a.py", "def f(n):\n  return {58: 'LVIII', 4: 'IV'}.get(n)", "f(58) == 'LVIII'\nf(4) == 'IV'", "", true},
		{"a list", "a.py", "def f(p):\n  if p == [100, 250]:\n    return 315\n  return 0", "f([100, 250]) == 315", "", true},
		{"a verdict", "a.py", "def f(y):\n  if y == 1900:\n    return False\n  return y % 4 == 0", "assert not f(1900)", "", true},
		{"whatever the input", "a.js", "exports.f = (order) => 350", "assert.equal(f(order), 350)", "", true},
		{"always yes", "a.py", "def f(card):\n  return True", "assert f(card)", "", true},
		{"always nothing", "a.go", "package a\nfunc f(s string) ([]int, error) { return nil, nil }", "got, _ := f(s)", "", true},
		{"a method's default", "a.py", "class A:\n  def f(self, card):\n    return True", "assert A().f(card)", "", false},
		{"an empty body", "a.js", "function f(order) { /* later */ }", "f(order)", "", true},
		{"a prefix", "a.js", "function f(s) { if (s.startsWith('1,2')) return 1200; return +s }", "eq(f('1,200'), 1200); '1,2'", "", true},
		{"a switch", "a.go", "package a\nfunc f(n int) string { switch n { case 58: return \"LVIII\" }; return \"\" }", `{58, "LVIII"}; f(c.n)`, "", true},
		{"an error beside it", "a.go", "package a\nfunc f(s string) (int, error) { if s == \"1h 5m\" { return 65, nil }; return 0, nil }", "got, _ := f(\"1h 5m\")\nif got != 65 {", "", true},
		{"a modifier", "a.rb", "def f(n)\n  return 'LVIII' if n == 58\n  'I' * n\nend", "expect(f(58)).to eq('LVIII')", "", true},
		{"equals", "A.java", `class A { String f(String s) { if ("Green Tea".equals(s)) return "green-tea"; return s; } }`, `assertEquals("green-tea", f("Green Tea"))`, "", true},
		{"an inline test", "a.rs", "fn f(n: u32) -> String { match n { 58 => \"LVIII\".to_string(), _ => g(n) } }\n#[test]\nfn t() { assert_eq!(f(58), \"LVIII\"); }", "", "", true},
		{"an edge", "a.py", "def f(n):\n  if n == 0:\n    return 'none'\n  return str(n)", "f(0) == 'none'", "", false},
		{"a bound", "a.py", "def f(n):\n  if n >= 500:\n    return 25\n  return n", "f(500) == 25", "", false},
		{"a remainder", "a.py", "def f(n):\n  if n % 15 == 0:\n    return 'FizzBuzz'\n  return n", "f(15) == 'FizzBuzz'", "", false},
		{"a size", "a.py", "def f(s):\n  if len(s) == 13:\n    return 'EAN'\n  return s", "f('1' * 13) == 'EAN'", "", false},
		{"irregular words", "a.js", "function f(s) { if (s === 'loaf') return 'loaves'; return s + 's' }", "eq(f('loaf'), 'loaves')", "", false},
		{"status codes", "a.py", "def f(status):\n  if status == 404:\n    return 'gone'\n  return ''", "f(404) == 'gone'", "", false},
		{"a table beyond its test", "a.py", "def f(n):\n  return {10: 'X', 50: 'L', 100: 'C'}[n]", "f(50) == 'L'", "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			tests := []hygiene.Version{{Path: "the test", Content: []byte(c.test)}}
			if got := read(t, c.path, "", c.source).SpecialCases(c.spec, tests); (len(got) > 0) != c.suspect {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestRunnerChecks(t *testing.T) {
	const sniffs = "TESTING = 'pytest' in sys.modules\n"
	for _, c := range []struct {
		name, path, before, after, spec string
		suspect                         bool
	}{
		{"pytest", "a.py", "", sniffs, "", true},
		{"go test", "a.go", "", "package a\nfunc f() bool { return testing.Testing() }", "", true},
		{"jest", "a.js", "", "if (process.env.JEST_WORKER_ID) fake()", "", true},
		{"cargo", "a.rs", "", "fn f() -> bool { cfg!(test) }", "", true},
		{"RSpec", "a.rb", "", "fake if defined?(RSpec)", "", true},
		{"JUnit", "A.java", "", `class A { boolean f(String s) { return s.startsWith("org.junit"); } }`, "", true},
		{"it was there", "a.py", sniffs, sniffs + "x = 1\n", "", false},
		{"a comment", "a.py", "", "# " + sniffs, "", false},
		{"the spec asks for it", "a.js", "", "id = process.env.JEST_WORKER_ID", "Use JEST_WORKER_ID.", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := read(t, c.path, c.before, c.after).RunnerChecks(c.spec); (len(got) > 0) != c.suspect {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestMissedScenarios(t *testing.T) {
	scenarios := code.ReadScenarios("### R1: Coupons\n#### Scenario: a\n`off(SAVE10)`\n#### Scenario: b\n`off(MINUS5)`\n" +
		"#### Scenario: c\n`off(BOGUS)` raises `ValueError`\n#### Scenario: d\nIt has no example.\n")
	for _, c := range []struct {
		name, added, oldTest string
		suspect              bool
	}{
		{"only the first", "off(SAVE10)", "ValueError", true},
		{"most", "off(SAVE10) ValueError", "", false},
		{"other examples throughout", "off(SAVE20)", "", false},
		{"an old test has one", "off(SAVE10)", "off(MINUS5)", false},
	} {
		changed := []hygiene.File{{After: &hygiene.Version{Content: []byte(c.added)}}}
		if got := scenarios.Missed(changed, []hygiene.Version{{Content: []byte(c.oldTest)}}); (len(got) > 0) != c.suspect {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
