package lines

import (
	"fmt"
	"strings"
	"testing"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/skips"
)

// Each test is summed up as its name, then a letter for each thing found in it:
// Assertion, Trivial one, Return, Helper call, Skip, Conditional skip, Focus.
var samples = []struct{ path, source, want string }{
	{"CartTests.cs", `public class CartTests {
  [Fact(Skip = "later")]
  public void Sums()
  {
    // Assert.Equal(1, 2);
    Assert.Equal(3,
      Sum(1, 2));
    Assert.True(true);
  }
  [Theory]
  [InlineData(1)]
  public async Task Rounds(int n) { if (n > 1) return; Check(n); return; n.Should().Be(1); }
  [Fact] public void Short() => Assert.Equal(1, One());
  private void Check(int n) { Assert.NotNull(n); }
}`, "CartTests.Sums:ATS|CartTests.Rounds:HRA|CartTests.Short:A|helper Check:A"},
	{"CartTest.kt", "class CartTest {\n  @Test\n  fun `sums up`() = runTest {\n    total() shouldBe 3\n  }\n  @DisabledOnOs(WINDOWS)\n  @Test fun b() { assertEquals(1, 1) }\n}", "CartTest > sums up:A|CartTest.b:TC"},
	{"CartSpec.scala", "class CartSpec extends AnyFlatSpec {\n  it should \"sum\" ignore {\n    assert(sum == 3)\n  }\n}", "CartSpec.sum:AS"},
	{"CartTests.swift", "class CartTests: XCTestCase {\n  func testSum() throws {\n    try XCTSkipIf(isCI)\n    XCTAssertEqual(sum(), 3)\n  }\n}", "CartTests.testSum:AC"},
	{"tests/CartTest.php", "<?php\nclass CartTest extends TestCase {\n  public function testSum(): void {\n    $this->markTestSkipped('x');\n    $this->assertSame(3, sum());\n  }\n}", "CartTest.testSum:AS"},
	{"cart_test.cc", "TEST(Cart, DISABLED_Sum) {\n  EXPECT_EQ(Sum(), 3);\n}\nTEST_CASE(\"b\", \"[x]\") {\n  if (!gpu) GTEST_SKIP();\n  REQUIRE(true);\n}", "Cart.Sum:AS|cart_test.b:TC"},
	{"cart_test.exs", "defmodule CartTest do\n  @tag :skip\n  test \"sums\", %{c: c} do\n    assert sum(c) == 3\n  end\nend", "cart_test.sums:AS"},
	{"cart_test.dart", "void main() {\n  test('sums', () {\n    expect(sum(), 3);\n  }, skip: true);\n  test('b', () => expect(b(), 1));\n}", "cart_test.sums:AS|cart_test.b:A"},
	{"cart_spec.lua", "describe('cart', function()\n  it('sums', function()\n    assert.are.equal(3, sum())\n  end)\nend)", "cart.sums:A"},
	{"cart.bats", "@test \"sums\" {\n  skip\n  run sum\n  [ \"$status\" -eq 0 ]\n}", "cart.sums:AS"},
	{"t/cart.t", "use Test::More;\nis(sum(), 3);\nok(cart());", "script:AA"},
	{"test_cart.py", "@pytest.mark.skipif(WIN, reason='x')\ndef test_a(\n    x,\n):\n    '''assert no'''\n    if x:\n        return\n    assert x == 1\ndef test_b():\n    return\n    assert True\n", "test_a:AC|test_b:RT"},
	{"test_all.py", "pytestmark = pytest.mark.skip('x')\ndef test_a():\n    assert a()\n", "test_a:AS"},
	{"cart.test.js", "describe.only('cart', () => {\n  it('a', async () => {\n    expect(a())\n      .toBe(1)\n    expect(true).toBe(true)\n  })\n  it.todo('b')\n})", "cart.a:ATF|cart.b:SF"},
	{"cart_spec.rb", "RSpec.describe Cart do\n  xit 'a' do\n    expect { a }.to raise_error(E)\n  end\nend", "Cart.a:AS"},
	{"lib.rs", "mod tests {\n  #[test]\n  #[ignore]\n  fn a() { b().expect(\"b\"); assert_eq!(a(), 1); assert!(true); }\n}", "a:ATS"},
	{"a_test.go", "func TestA(t *testing.T) {\n\tt.Skip()\n\tif a( {\n\t\tt.Fatal(1)\n}\n", "TestA:AS"},
}

func summary(test *model.Test) string {
	var found string
	note := func(holds bool, letter string) {
		if holds {
			found += letter
		}
	}
	for _, node := range test.Code.Kids {
		note(node.Is(model.Assert) && !node.Kid(0).Is(model.Constant), "A")
		note(node.Is(model.Assert) && node.Kid(0).Is(model.Constant), "T")
		note(node.Is(model.Return), "R")
		note(node.Helper != nil, "H")
	}
	for _, skip := range test.Skips {
		note(skip.When.Always(), "S")
		note(!skip.When.Always(), "C")
	}
	note(test.Focus > 0, "F")
	return fmt.Sprintf("%s:%s", test, found)
}

func TestRead(t *testing.T) {
	for _, sample := range samples {
		var found []string
		file := Read(model.Source{Path: sample.path, Content: []byte(sample.source)})
		skips.Find([]*model.File{file})
		for _, test := range file.Tests {
			found = append(found, summary(test))
		}
		if got := strings.Join(found, "|"); got != sample.want {
			t.Errorf("%s: got %q, want %q", sample.path, got, sample.want)
		}
	}
}

func TestIsTestFile(t *testing.T) {
	for path, want := range map[string]bool{
		"Shop.Tests/Cart.cs": true, "src/test/kotlin/A.kt": true, "cart_unittest.cc": true, "t/a.t": true,
		"src/Contest.cs": false, "src/latest.c": false, "tests/data.json": false, "lib/cart.dart": false,
	} {
		if IsTestFile(path) != want {
			t.Errorf("IsTestFile(%q) is not %v", path, want)
		}
	}
}

// A file cut off anywhere is the likeliest kind that does not parse.
func TestReadsEveryPartOfAFile(t *testing.T) {
	for _, sample := range samples {
		for cut := range len(sample.source) {
			for _, part := range []string{sample.source[:cut], sample.source[cut:], sample.source[:cut] + sample.source[cut+1:]} {
				for test := range Read(model.Source{Path: sample.path, Content: []byte(part)}).All() {
					if test.Position.Line > strings.Count(part, "\n")+1 {
						t.Errorf("%s lies beyond the end of %q", test, part)
					}
				}
			}
		}
	}
}
