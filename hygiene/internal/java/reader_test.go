//go:build cgo

package java

import (
	"testing"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
)

const (
	junit4Import = "import static org.junit.Assert.*;"
	testNGImport = "import static org.testng.Assert.*;"
)

func read(source string) *model.File {
	return parsed.Reader{Dialect: Dialect{}}.Read([]model.Source{{Path: "src/test/java/ATest.java", Content: []byte(source)}})[0]
}

func wrap(imports, statements string) string {
	return imports + " class ATest { static final int LIMIT = 3; @Test public void a() { " + statements + " } }"
}

func lowered(t *testing.T, imports, statements string) string {
	t.Helper()
	file := read(wrap(imports, statements))
	if file.Err != nil || len(file.Tests) != 1 {
		t.Fatalf("%s: %d tests, error %v", statements, len(file.Tests), file.Err)
	}
	return file.Tests[0].Code.String()
}

type rewrite struct{ jupiter, imports, other string }

func rewrites() []rewrite {
	return []rewrite{
		{`assertEquals(3, x);`, "", `Assertions.assertEquals(LIMIT, (long) x, () -> "why");`},
		{`assertEquals(want, x);`, junit4Import, `assertEquals("why " + x, want, x);`},
		{`assertEquals(want, x);`, testNGImport, `assertEquals(x, want, "why");`},
		{`assertEquals(want, x);`, "", `assertThat(x).as("why").isEqualTo(want);`},
		{`assertEquals(want, x);`, "", `assertThat("why", x, is(equalTo(want)));`},
		{`assertEquals(f(), x);`, "", `assertThat(x, is(f()));`},
		{`assertEquals(want, x);`, "", `assertWithMessage("why").that(x).isEqualTo(want);`},
		{`assertEquals("a", x);`, "", `assertTrue("a".equals(x));`},
		{`assertEquals(1.5, x, 0.1);`, junit4Import, `assertEquals(1.5, x, 1e-1);`},
		{`assertEquals(1.5, x, 0.1);`, "", `assertThat(x).isCloseTo(1.5, within(0.1));`},
		{`assertEquals(1.5, x, 0.1);`, "", `assertThat(x).isWithin(0.1).of(1.5);`},
		{`assertEquals(2, x.size());`, "", `assertThat(x, hasSize(2));`},
		{`assertFalse(x.isEmpty());`, "", `assertThat(x).isNotEmpty();`},
		{`assertNotNull(x);`, "", `assertThat(x, is(not(nullValue())));`},
		{`assertTrue(x > 0);`, "", `assertThat(x).isPositive();`},
		{`assertTrue(x.startsWith("a"));`, "", `var check = assertThat(x); check.startsWith("a");`},
		{`assertEquals(List.of(1, 2), x);`, "", `assertThat(x).containsExactly(1, 2);`},
		{`assertTrue(x); assertFalse(y);`, "", `assertAll("both", () -> assertTrue(x), () -> { assertFalse(y); });`},
		{`assertThrows(E.class, () -> x.f());`, "", `assertThatThrownBy(x::f).isInstanceOf(E.class);`},
		{`g(); assertThrows(E.class, x::f);`, "", `try { g(); x.f(); fail("why"); } catch (E expected) { }`},
		{`E e = assertThrows(E.class, x::f); assertEquals("m", e.getMessage());`, "", `assertThatExceptionOfType(E.class).isThrownBy(x::f).withMessage("m");`},
		{`verify(m).f(1);`, "", `then(m).should(times(1)).f(eq(1));`},
		{`assumeTrue(x, "why");`, "import static org.junit.Assume.*;", `assumeTrue("why", x);`},
		{`if (x == 1) { f(); } else { g(); }`, "", `switch (x) { case 1: f(); break; default: g(); }`},
	}
}

func TestRewritesLowerToTheSameCode(t *testing.T) {
	for _, r := range rewrites() {
		if want, got := lowered(t, "", r.jupiter), lowered(t, r.imports, r.other); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", r.other, got, want)
		}
	}
}
