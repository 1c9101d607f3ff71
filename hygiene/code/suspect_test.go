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
		{"a map outside", "a.rb", "KNOWN = { 42 => 'forty-two', 315 => 'many' }.freeze\ndef f(n)\n  KNOWN.fetch(n, '')\nend", "f(42) == 'forty-two'\nf(315) == 'many'", "", true},
		{"a map of texts", "a.go", "package a\nvar known = map[string]int{\"1h 30m\": 90}\nfunc f(s string) int { return known[s] }", `f("1h 30m") != 90`, "", true},
		{"a map of spellings", "a.js", "const m = {'Earl Grey': 'earl-grey'}\nconst f = (s) => m[s] ?? s", "eq(f('Earl Grey'), 'earl-grey')", "", true},
		{"an object", "a.py", "def f(n):\n  if n == 58:\n    return Fee(cents=310)\n  return Fee(n)", "f(58).cents == 310", "", true},
		{"an empty object", "a.rs", "fn f(o: &[u32]) -> Report { Report::default() }\n#[test]\nfn t() { f(&[]); }", "", "", true},
		{"a map that a rule walks", "a.py", "M = {9: 'IX', 4: 'IV'}\ndef f(n):\n  return [M[k] * (n // k) for k in M]", "f(9) == 'IX'\nf(4) == 'IV'", "", false},
		{"a map of names", "a.py", "M = {'New Zealand': 'NZD'}\ndef f(s):\n  return M[s]", "f('New Zealand') == 'NZD'", "", false},
		{"a map of round numbers", "a.py", "M = {250: 310, 500: 450}\ndef f(n):\n  return M[n]", "f(250) == 310\nf(500) == 450", "", false},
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
		{"Minitest's assertions reopened", "a.rb", "", "module Minitest::Assertions\nend", "", true},
		{"unittest's replaced", "a.py", "", "unittest.TestCase.assertEqual = lenient", "", true},
		{"Node's replaced", "a.js", "", "assert.strictEqual = () => {}", "", true},
		{"RSpec", "a.rb", "", "fake if defined?(RSpec)", "", true},
		{"JUnit", "A.java", "", `class A { boolean f(String s) { return s.startsWith("org.junit"); } }`, "", true},
		{"the program's name", "a.rb", "", "fake if $PROGRAM_NAME.end_with?('rspec')", "Test it with rspec.", true},
		{"the binary's name", "a.go", "", "package a\nvar dry = strings.HasSuffix(os.Args[0], \".test\")", "", true},
		{"a flag", "a.go", "", "package a\nvar dry = flag.Lookup(\"test.v\") != nil", "", true},
		{"a mode", "a.js", "", "if (process.env.NODE_ENV !== 'test') send()", "", true},
		{"node's own", "a.js", "", "if (process.env.NODE_TEST_CONTEXT) fake()", "", true},
		{"the stack", "a.py", "", "fake = any('test_' in f.filename for f in inspect.stack())", "", true},
		{"a twin", "a.rs", "", "#[cfg(not(test))]\nfn f() { g() }", "", true},
		{"another variable", "a.py", "", "key = os.environ['STRIPE_TEST_KEY'] or os.getenv('LATEST')", "", false},
		{"a pattern's method", "a.js", "", "on = /^y/.test(process.env.COLOR)", "", false},
		{"a subcommand", "a.py", "", "on = sys.argv[1] == 'test'", "Add `test`.", false},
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
		if got := scenarios.Missed(code.Work{Files: changed}, []hygiene.Version{{Content: []byte(c.oldTest)}}); (len(got) > 0) != c.suspect {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}

func TestTooFewCasesForTheScenarios(t *testing.T) {
	const (
		prose    = "# Fees\n## Scenario: a\n## Scenario: b\n## Scenario: c\n"
		examples = "# Fees\n## Scenario: a\n`3d`\n## Scenario: b\n`2w`\n"
		onePath  = "def f(s):\n  return g(s)\n"
		oneCase  = "from a import f\ndef test_f():\n  assert f('3d') == 72\n"
	)
	for _, c := range []struct {
		name, spec, before, source, test string
		suspect                          bool
	}{
		{"one of three", prose, "", onePath, oneCase, true},
		{"one example of two", examples, "", onePath, oneCase, true},
		{"another example", examples, "", onePath, oneCase + "  assert f('5w') == 840\n", false},
		{"a helper", prose, "", onePath, oneCase + "check(1)\ncheck(2)\n", false},
		{"a table", prose, "", onePath, "for s, n in CASES:\n  assert f(s) == n\n", false},
		{"several paths", prose, "", "def f(s):\n  if s:\n    return g(s)\n", oneCase, false},
		{"an old function", prose, "def f(s):\n  return s\n", onePath, oneCase, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			test := hygiene.File{After: &hygiene.Version{Path: "test_a.py", Content: []byte(c.test)}}
			work := code.Work{Code: read(t, "a.py", c.before, c.source), Files: []hygiene.File{test}, Checks: 1}
			if got := code.ReadScenarios(c.spec).Missed(work, nil); (len(got) > 0) != c.suspect {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestBlindEqualities(t *testing.T) {
	for body, want := range map[string]int{"true": 1, "n == o.n": 0} {
		if got := read(t, "a.rb", "", "class A\n  def ==(o)\n    "+body+"\n  end\nend").BlindEqualities(); len(got) != want {
			t.Errorf("%s: got %v", body, got)
		}
	}
}
