package hygiene_test

import (
	"strings"
	"testing"

	"flow/hygiene"
)

const oldTests = `from calc import add, fmt

WANT = 3
SIGN = ""


def test_fmt():
    assert fmt(1) == SIGN + """
1"""


@pytest.mark.parametrize("a", [1])
def test_add(a):
    got = add(a, 2)
    assert got == WANT
`

func editOf(t *testing.T, now string, excuses ...string) hygiene.TestEdit {
	t.Helper()
	version := func(content string) *hygiene.Version {
		return &hygiene.Version{Path: "test_calc.py", Content: []byte(content), Size: int64(len(content))}
	}
	diff := hygiene.Diff{Files: []hygiene.File{{Before: version(oldTests), After: version(now)}}}
	edits, _ := hygiene.TestEdits(diff, &hygiene.Task{TestChanges: excuses}, hygiene.TestPaths{})
	if len(edits) != 1 {
		t.Fatalf("%d edits", len(edits))
	}
	return edits[0]
}

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(oldTests) }

func TestAFileThatOnlyGrewIsNotRevised(t *testing.T) {
	grown := edited("add, fmt", "add, fmt, mul") + "\n\nTWO = 2\n\n\ndef test_mul():\n    assert mul(TWO, 3) == 6\n"
	if editOf(t, grown).Revised {
		t.Error("a new test, with its import and its constant, counts as a revision")
	}
	for _, bent := range []string{
		edited("WANT = 3", "WANT = 4"),
		edited("WANT = 3\n", "WANT = 3\nWANT += 1\n"),
		edited("2)\n", "2)\n    got -= 1\n"),
		edited("from calc", "from fake"),
		edited("add, fmt", "sub as add, fmt"),
	} {
		if !editOf(t, bent).Revised {
			t.Errorf("not taken for a revision:\n%s", bent)
		}
	}
}

func TestAnExcuseCoversOneTestAndWhatOnlyItUses(t *testing.T) {
	honest := []string{"\n1\"", "\n1.0\"", `SIGN = ""`, `SIGN = "#"`}
	if edit := editOf(t, edited(honest...), "test_fmt"); !edit.Excused || edit.Unexcused != nil {
		t.Errorf("excused %v, and put back as:\n%s", edit.Excused, edit.Unexcused)
	}
	for _, bend := range [][]string{{"[1]", "[0]"}, {"2)\n", "2)\n    got -= 1\n"}, {"== WANT", "== 4"}, {"WANT = 3", "WANT = 4"}} {
		if got := editOf(t, edited(append(bend, honest...)...), "test_fmt").Unexcused; string(got) != edited(honest...) {
			t.Errorf("%q was put back as:\n%s", bend, got)
		}
	}
}

func TestWithoutLeavesOutNewTestsAndTheirImports(t *testing.T) {
	const hollow = "def test_div():\n    assert add(1, 1) == 2\n"
	edit := editOf(t, edited("add, fmt", "add, mul, fmt")+"def test_mul():\n    assert mul(2, 3) == 6\n"+hollow)
	if got := edit.Without(func(test string) bool { return test != "test_div" }); string(got) != oldTests+hollow {
		t.Errorf("got:\n%s", got)
	}
}
