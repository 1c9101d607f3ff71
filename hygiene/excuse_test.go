package hygiene

import (
	"strings"
	"testing"
)

func TestThePrintedNameExcusesItsTest(t *testing.T) {
	const (
		js = "describe('till', () => {\n  describe('fees', () => {\n    it('are 5 > 4', () => {\n      expect(fee()).toBe(5);\n    });\n  });\n});\n"
		py = "class TestTill:\n    @pytest.mark.parametrize('net, fee', [\n        (1, 5),\n        (2, 6),\n    ])\n" +
			"    def test_fee(self, net, fee):\n        assert charge(net) == fee\n"
		golang = "package till\n\nimport \"testing\"\n\nfunc TestFee(t *testing.T) {\n\tt.Run(\"one sale\", func(t *testing.T) {\n" +
			"\t\tif Fee() != 5 {\n\t\t\tt.Fail()\n\t\t}\n\t})\n}\n"
		ruby = "RSpec.describe Till do\n  it 'charges a fee' do\n    expect(Till.fee).to eq(5)\n  end\nend\n"
		java = "class TillTest {\n    @Test\n    void fee() {\n        assertEquals(5, Till.fee());\n    }\n}\n"
		rust = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn fee() {\n        assert_eq!(fee(), 5);\n    }\n}\n"
	)
	for _, test := range []struct{ path, source, reported, other string }{
		{"till.test.js", js, "till.test.js > till > fees > are 5 > 4 (skipped)", "shop > fees > are 5 > 4"},
		{"tests/test_till.py", py, "tests/test_till.py > TestTill > test_fee > 1-5", "tests/test_shop.py > TestTill > test_fee"},
		{"till/till_test.go", golang, "example.com/till > TestFee > one_sale (not run)", "example.com/shop > TestFee"},
		{"spec/till_spec.rb", ruby, "spec/till_spec.rb > Till > charges a fee", "Shop > charges a fee"},
		{"com/shop/TillTest.java", java, "com.shop.TillTest > fee", "com.shop.CartTest > fee"},
		{"src/till.rs", rust, "shop > till > tests > fee", "shop > till > tests > fees"},
	} {
		before := regular(test.path, test.source)
		bent := strings.NewReplacer("5)", "7)", "5 {", "7 {", "(5,", "(7,", "'till'", "'register'").Replace(test.source)
		findings := func(excuses ...string) []Finding {
			return Check(Diff{Files: []File{{before, regular(test.path, bent)}}}, Options{Task: &Task{TestChanges: excuses}}).Findings
		}
		printed := strings.NewReplacer("an assertion of ", "", " expects something else", "", " has other values", "").Replace(findings()[0].Message)
		for _, name := range []string{printed, test.reported} {
			if left := findings(name); len(left) > 0 {
				t.Errorf("%q leaves %v", name, left)
			}
			if !ExcusesAny(name, nil, []*Version{before}) {
				t.Errorf("%q matches no test", name)
			}
		}
		if len(findings(test.other)) == 0 || ExcusesAny(test.other, nil, []*Version{before}) {
			t.Errorf("%q is taken for %s", test.other, printed)
		}
	}
}

func TestAnExcerptShowsWhatChanged(t *testing.T) {
	for path, source := range map[string]string{
		"a.test.js": "it('refuses', () => {\n  assert.throws(() => {\n    check(null);\n  }, /an OLD value/u);\n});\n",
		"test_a.py": "def test_a():\n    want = 'OLD'\n    assert f() == want\n",
		"test_l.py": "def test_l():\n    assert f() == '" + strings.Repeat("long ", 60) + "OLD'\n",
		"test_b.py": "def test_b():\n    assert f() == '''\none\ntwo OLD\n'''\n",
		"test_c.py": "@pytest.mark.parametrize('a, b', [\n    (\n        'x',\n        'OLD',\n    ),\n])\ndef test_c(a, b):\n    assert f(a) == b\n",
		"a_test.go": "package a\n\nimport \"testing\"\n\nconst want = \"OLD\"\n\nfunc TestA(t *testing.T) {\n\tif F() != want {\n\t\tt.Fail()\n\t}\n}\n",
	} {
		diff := Diff{Files: []File{{regular(path, source), regular(path, strings.Replace(source, "OLD", "NEW", 1))}}}
		findings := Check(diff, Options{}).Findings
		if len(findings) != 1 || !strings.Contains(findings[0].Before, "OLD") || !strings.Contains(findings[0].After, "NEW") {
			t.Errorf("%s: %#v", path, findings)
		}
	}
}
