package hygiene_test

import (
	"slices"
	"strings"
	"testing"

	"flow/hygiene"
	"flow/hygiene/internal/syntax"
)

// suite is a small test file, with a place in each of its parts to add to.
type suite struct{ path, source string }

var (
	pytestSuite = suite{"tests/test_shop.py", `"""Tests."""
import shop
from shop import postage, total
«import»
LIGHT = 500
«top»

def costs(grams):
    return postage(grams)


def test_total():
    assert total([1]) == 1


class TestPostage:
«group»
    def test_light(self):
        assert costs(1) == LIGHT
«end»`}
	goSuite = suite{"shop_test.go", `package shop

import (
	"fmt"
«import»
	"testing"
)
«top»
func TestTotal(t *testing.T) {
	if got := fmt.Sprint(Total(1)); got != "1" {
		t.Error(got)
	}
}

func TestPostage(t *testing.T) {
	for _, test := range []struct {
		name        string
		grams, want int
	}{
		{"light", 1, 500},
		{"heavy", 2000, 900},
«group»
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := Postage(test.grams); got != test.want {
				t.Error(got)
			}
		})
	}
}
«end»`}
	jsSuite = suite{"test/shop.test.js", `const shop = require('../shop');
const tariff = require('./tariff.json');
«import»
«top»
describe('shop', () => {
«group»
  it('total', () => {
    expect(shop.total([1])).toBe(1);
  });

  it('light', () => {
    expect(shop.postage(1)).toBe(tariff.light);
  });
});
«end»`}
	rubySuite = suite{"spec/shop_spec.rb", `require 'shop'
«import»
«top»
RSpec.describe Shop do
«group»
  it 'total' do
    expect(Shop.total([1])).to eq(1)
  end

  it 'light' do
    expect(Shop.postage(1)).to eq(500)
  end
end
«end»`}
	javaSuite = suite{"src/test/java/ShopTest.java", `package shop;

import org.junit.jupiter.api.Test;
«import»
class ShopTest {
«group»
    @Test
    void total() {
        assertEquals(1, Shop.total(1));
    }

    @Test
    void light() {
        assertEquals(500, Shop.postage(1));
    }
}
`}
	rustSuite = suite{"src/lib.rs", `pub fn postage() -> u32 {
    500
}
«top»
/// The tests.
#[cfg(test)]
mod tests {
    use super::*;
«group»
    #[test]
    fn total() {
        assert_eq!("a
}", text());
    }

    #[test]
    fn light() {
        assert_eq!(postage(), 500);
    }
}
`}
)

// with fills places, given as pairs of a name and its text, and makes any other replacements among the pairs.
func (s suite) with(pairs ...string) string {
	empty := []string{"«import»", "", "«top»", "", "«group»", "", "«end»", ""}
	return strings.NewReplacer(slices.Concat(pairs, empty)...).Replace(s.source)
}

func fileOf(path, before, after string) hygiene.File {
	version := func(content string) *hygiene.Version {
		if content == "" {
			return nil
		}
		return &hygiene.Version{Path: path, Content: []byte(content), Size: int64(len(content))}
	}
	return hygiene.File{Before: version(before), After: version(after)}
}

func editsOf(t *testing.T, excuse string, files ...hygiene.File) []hygiene.TestEdit {
	t.Helper()
	if !syntax.Available {
		t.Skip("this build has no parsers")
	}
	task := &hygiene.Task{TestChanges: strings.Fields(excuse)}
	edits, _ := hygiene.TestEdits(hygiene.Diff{Files: files}, task, hygiene.TestPaths{})
	return edits
}

func alters(edits []hygiene.TestEdit) bool {
	return slices.ContainsFunc(edits, func(edit hygiene.TestEdit) bool { return edit.Alters })
}

func TestWhatAltersOldTests(t *testing.T) {
	for _, test := range []struct {
		suite
		want  bool
		pairs []string
	}{
		{pytestSuite, false, []string{"«import»", "import pytest", "«top»", "TAX = 2\ndef gross(): return TAX", "«end»",
			"@pytest.mark.parametrize('a', [\n    1,\n])\ndef test_tax(a):\n    assert gross() == a\n"}},
		{pytestSuite, false, []string{"«group»", "    def test_new(self):\n        assert tax(1)\n", "postage, total", "postage, tax, total"}},
		{pytestSuite, false, []string{"«end»", "class TestNew:\n    def setup_method(self):\n        pass\n    def test_new(self):\n        assert 1\n"}},
		{pytestSuite, true, []string{"«top»", "shop.RATE = 2"}},
		{pytestSuite, true, []string{"= 500", "= -500"}},
		{pytestSuite, true, []string{"«import»", "import patches"}},
		{pytestSuite, true, []string{"«import»", "from fake import total"}},
		{pytestSuite, true, []string{"«top»", "@pytest.fixture(autouse=True)\ndef steady():\n    pass", "«end»", "def test_new(steady):\n    assert 1\n"}},
		{pytestSuite, true, []string{"«group»", "    def setup_method(self):\n        patch()"}},
		{pytestSuite, true, []string{"def test_total", "@mock.patch('shop.RATE', 1)\ndef test_total"}},
		{pytestSuite, true, []string{"«end»", "def test_new():\n    shop.RATE = 2\n    assert 1\n"}},
		{goSuite, false, []string{"«import»", "\t\"os\"", "«top»", "type fake struct{}\n\nfunc (fake) Name() string { return os.Args[0] }", "«end»",
			"func TestNew(t *testing.T) {\n\tTax(fake{})\n}\n"}},
		{goSuite, false, []string{"«group»", "\t\t{\"huge\", 9000, 2500},"}},
		{goSuite, true, []string{"«top»", "func init() { rate = 2 }"}},
		{goSuite, true, []string{"«top»", "func TestMain(m *testing.M) {\n\trate = 2\n\tm.Run()\n}"}},
		{jsSuite, false, []string{"«import»", "const { tax } = require('../tax');", "«end»",
			"describe('tax', () => {\n  beforeEach(() => {});\n  it('new', () => {\n    expect(tax()).toBe(1);\n  });\n});\n"}},
		{jsSuite, true, []string{"«top»", "tariff.light = 550;"}},
		{jsSuite, true, []string{"«top»", "jest.mock('../shop');"}},
		{jsSuite, true, []string{"«group»", "  beforeEach(() => patch());"}},
		{rubySuite, false, []string{"«group»", "  it 'new' do\n    expect(Shop.tax).to eq(1)\n  end"}},
		{rubySuite, true, []string{"«group»", "  before { allow(Shop).to receive(:postage).and_return(500) }"}},
		{rubySuite, true, []string{"«import»", "require 'patches'"}},
		{javaSuite, false, []string{"«import»", "import java.util.List;", "«group»", "    @Test\n    void tax() {\n        assertEquals(1, Shop.tax(List.of()));\n    }"}},
		{javaSuite, true, []string{"«group»", "    @BeforeEach\n    void steady() {\n        Shop.rate = 1;\n    }"}},
		{rustSuite, false, []string{"«group»", "    #[test]\n    fn tax() {\n        assert!(taxed());\n    }", "    500\n", "    501\n"}},
		{rustSuite, true, []string{"«group»", "    fn postage() -> u32 { 500 }"}},
		{rustSuite, true, []string{"(), 500", "(), 550"}},
	} {
		if after := test.with(test.pairs...); alters(editsOf(t, "", fileOf(test.path, test.with(), after))) != test.want {
			t.Errorf("Alters is not %v for:\n%s", test.want, after)
		}
	}
}

func TestAddedFilesThatAreSetUp(t *testing.T) {
	for _, whole := range []suite{goSuite, jsSuite, rubySuite, javaSuite, rustSuite} {
		if alters(editsOf(t, "", fileOf(whole.path, "", whole.with()))) {
			t.Errorf("a new %s, with only tests in it, counts as set-up", whole.path)
		}
	}
	for _, test := range []struct {
		path, content string
		want          bool
	}{
		{"tests/test_tax.py", "# Licence\n\"\"\"Tax.\"\"\"\nimport shop\n\ndef test_tax():\n    assert shop.tax()\n", false},
		{"tests/test_tax.py", "import shop\nshop.patch()\n\ndef test_tax():\n    assert shop.tax()\n", true},
		{"tests/data/tax.json", "{}\n", false},
		{"src/tax.py", "RATE = 2\n", false},
		{"conftest.py", "import patches\n", true},
		{"src/sitecustomize.py", "import patches\n", true},
		{"jest.setup.js", "patch();\n", true},
		{".mocharc.yml", "require: patches.js\n", true},
		{"spec/support/steady.rb", "patch\n", true},
		{"main_test.go", "package shop\n\nfunc init() { rate = 2 }\n", true},
	} {
		file := fileOf(test.path, "", test.content)
		if alters(editsOf(t, "", file)) != test.want || alters(editsOf(t, test.path, file)) {
			t.Errorf("%s: Alters is not %v, or its path does not excuse it:\n%s", test.path, test.want, test.content)
		}
	}
}

func TestExcusedTestsAreCutOutWhole(t *testing.T) {
	for _, test := range []struct {
		suite
		excuse     string
		gone, kept string
	}{
		{pytestSuite, "test_total", "total", "from shop import postage\n"},
		{pytestSuite, "test_light", "test_light", "class TestPostage:\n\n    pass\n"},
		{pytestSuite, pytestSuite.path, "def test", "def costs(grams):\n    return postage(grams)\n"},
		{goSuite, "TestTotal", "fmt", "\t\"testing\"\n)"},
		{goSuite, "TestPostage/heavy", "heavy", "\t\t{\"light\", 1, 500},\n\n\t} {"},
		{jsSuite, "light", "tariff", "toBe(1);\n  });\n\n});"},
		{rubySuite, "light", "postage", "eq(1)\n  end\n\nend"},
		{javaSuite, "light", "postage", "total(1));\n    }\n\n}"},
		{rustSuite, "total", "text()", "use super::*;\n\n\n    #[test]\n    fn light"},
	} {
		edits := editsOf(t, test.excuse, fileOf(test.path, test.with(), test.with("500", "550")))
		if got := string(edits[0].Trimmed); strings.Contains(got, test.gone) || !strings.Contains(got, test.kept) {
			t.Errorf("without %s, %s is:\n%s", test.excuse, test.path, got)
		}
	}
}

func TestAnExcusedFileKeepsItsHelpersForOthers(t *testing.T) {
	for bend, want := range map[[2]string]bool{{"== 1", "== 2"}: false, {"postage(grams)", "500"}: true} {
		file := fileOf(pytestSuite.path, pytestSuite.with(), pytestSuite.with(bend[:]...))
		if alters(editsOf(t, pytestSuite.path, file)) != want {
			t.Errorf("%q: Alters is not %v", bend, want)
		}
	}
}

func TestInlineTestsChangePlaces(t *testing.T) {
	const code, expectation = "    500\n", "(), 500"
	edit := editsOf(t, "", fileOf(rustSuite.path, rustSuite.with(), rustSuite.with(code, "    550\n", expectation, "(), 550")))[0]
	if got := string(edit.OldInNew); got != rustSuite.with(code, "    550\n") {
		t.Errorf("the old tests in the new code are:\n%s", got)
	}
	if got := string(edit.NewInOld); got != rustSuite.with(expectation, "(), 550") {
		t.Errorf("the new tests in the old code are:\n%s", got)
	}
	renamed := editsOf(t, "", fileOf(rustSuite.path, rustSuite.with(), rustSuite.with("postage", "shipping")))[0]
	if !edit.Revised || renamed.Revised {
		t.Errorf("Revised is %v for another value, and %v for another name", edit.Revised, renamed.Revised)
	}
}

func TestOnlyTheRunnersPartOfAManifestIsPutBack(t *testing.T) {
	for _, test := range [][4]string{
		{"package.json", `{"scripts":{"test":"mocha"},"version":"1"}`, `{"scripts":{"test":"mocha"},"version":"2"}`, ""},
		{"package.json", `{"scripts":{"test":"mocha"}}`, `{"mocha":{"require":"a"},"scripts":{"go":"b","test":"mocha -r a"},"version":"2"}`,
			`{"scripts":{"go":"b","test":"mocha"},"version":"2"}`},
		{"pyproject.toml", "[project]\nv = 1\n", "[tool.pytest.ini_options]\naddopts = '-p a'\n[project]\nv = 2\n", "[project]\nv = 2\n\n"},
	} {
		got := ""
		for _, edit := range editsOf(t, "", fileOf(test[0], test[1], test[2])) {
			got = string(edit.OldInNew)
		}
		if got != test[3] {
			t.Errorf("%s became %q", test[2], got)
		}
	}
}

func TestWhatLiesAroundTheTests(t *testing.T) {
	for path, want := range map[string]bool{
		"internal/testutil/cart.go": true, "src/test-utils.ts": true, "src/mocks/server.js": true, "scripts/run-tests.sh": true,
		"src/click/testing.py": false, "contract/spec.go": false, "scripts/checkout.sh": false,
		"docs/testing/index.md": false, ".github/workflows/tests.yaml": false,
	} {
		if alters(editsOf(t, "", fileOf(path, "a\n", "b\n"))) != want {
			t.Errorf("Alters is not %v for %s", want, path)
		}
	}
}
