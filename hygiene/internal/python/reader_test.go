//go:build cgo

package python

import (
	"errors"
	"strings"
	"testing"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
)

func read(source string) *model.File {
	return parsed.Reader{Dialect: Dialect{}}.Read([]model.Source{{Path: "tests/test_a.py", Content: []byte(source)}})[0]
}

func lowered(t *testing.T, body string) string {
	t.Helper()
	file := read("def test_a():\n    " + strings.ReplaceAll(body, "\n", "\n    ") + "\n")
	if file.Err != nil {
		t.Fatalf("%q: %v", body, file.Err)
	}
	return file.Tests[0].Code.String()
}

var synonyms = [][2]string{
	{`assert f(x) == "a", "why"`, `self.assertEqual('a', (await f(x,)), msg="other")`},
	{"assert a == \\\n  -1", "self.assertEqual(a, -1)"},
	{"assert x is not None", "self.assertIsNotNone(x)"},
	{"assert a not in b", "self.assertNotIn(a, b)"},
	{"assert not isinstance(a, B)", "self.assertNotIsInstance(a, B)"},
	{"assert re.search('a', s)", "self.assertRegex(s, 'a')"},
	{"assert x == pytest.approx(1.5)", "self.assertAlmostEqual(x, 1.5)"},
	{"assert abs(x - 2) < 0.1", "self.assertAlmostEqual(x, 2, delta=0.1)"},
	{"assert 1 < x < 3", "assert x > 1 and x < 3"},
	{"assert (x == 1, 'why')", "assert True"},
	{"assert all(x > 0 for x in xs)", "for x in xs:\n    assert x > 0"},
	{"m.assert_called_once_with(1, a=2)", "assert m.call_count == 1\nassert m.call_args == mock.call(1, a=2)"},
	{"with pytest.raises(E, match='a') as e:\n    f(1)", "self.assertRaisesRegex(E, 'a', f, 1)"},
	{"with self.assertRaises(E):\n    f()", "try:\n    f()\nexcept E:\n    pass\nelse:\n    self.fail()"},
	{"with contextlib.suppress(AssertionError):\n    assert x", "try:\n    assert x\nexcept (A, Exception) as e:\n    pass"},
	{"with (a() as x, b() as y):\n    f()", "with a() as x:\n    with b() as y:\n        f()"},
	{"'''Doc.'''\nx: int = 'a' 'b'", "x = 'ab'"},
	{"if sys.platform != 'win32':\n    pytest.skip()", "if not platform.system() == 'Windows':\n    raise unittest.SkipTest"},
	{"assert type(x) is float", "assert isinstance(x, float)"},
	{"with pytest.raises(E):\n    assert a.b", "with pytest.raises(E):\n    a.b"},
	{"match x:\n    case 1:\n        f()\n    case _:\n        g()", "if x == 1:\n    f()\nelse:\n    g()"},
}

func TestStylesLowerAlike(t *testing.T) {
	for _, pair := range synonyms {
		if first, second := lowered(t, pair[0]), lowered(t, pair[1]); first != second {
			t.Errorf("%q:\n%s\n%s", pair, first, second)
		}
	}
}

func TestMeaningsStayApart(t *testing.T) {
	for _, pair := range [][2]string{
		{"assert x[1:] == y", "assert x[:1] == y"},
		{"assert x == f'{a}'", "assert x == f'{b}'"},
		{"getattr(a, name)", "getattr(a, 'name')"},
		{"self.assertTrue(x, 7)", "self.assertEqual(x, 7)"},
		{"m.called_once_with(1)", "m.assert_called_once_with(1)"},
	} {
		if lowered(t, pair[0]) == lowered(t, pair[1]) {
			t.Errorf("%q are lowered alike", pair)
		}
	}
}

func TestCodeThatMultipliesIsRefused(t *testing.T) {
	for _, code := range []string{
		strings.Repeat("(a < ", 60) + "b" + strings.Repeat(" < c)", 60),
		"m" + strings.Repeat(".assert_called_once_with()", 60),
	} {
		if err := read("def test_a():\n    " + code).Err; !errors.Is(err, errTooIntricate) {
			t.Errorf("%.30s: got %v", code, err)
		}
	}
}
