package regression

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"flow/internal/testrun"
)

// tests reads a list such as "a.py:Suite:test_a:case, -a.py::test_b", where a minus marks a skip.
func tests(list string) (all []testrun.Test) {
	for item := range strings.SplitSeq(list, ", ") {
		test := testrun.Test{Outcome: testrun.Passed}
		if rest, skipped := strings.CutPrefix(item, "-"); skipped {
			item, test.Outcome = rest, testrun.Skipped
		}
		if parts := strings.Split(item+":::", ":"); item != "" {
			test.File, test.Suite, test.Name, test.Case = parts[0], parts[1], parts[2], parts[3]
			all = append(all, test)
		}
	}
	return all
}

func TestLosses(t *testing.T) {
	const (
		one   = "def test_a(): pass\n"
		two   = one + "def test_b(): pass\n"
		table = "func TestT(t *testing.T) { rows := []string{\"light parcel\", \"heavy parcel\"} }"
		title = "test('it\\'s light', () => {})\n"
	)
	same := func(path, content string) File { return File{path, []byte(content), []byte(content)} }
	edited := func(path, before, after string) File { return File{path, []byte(before), []byte(after)} }
	added := func(path, content string) File { return File{Path: path, After: []byte(content)} }
	for name, c := range map[string]struct {
		base, head string
		files      []File
		want       string
	}{
		"skipped":            {"a::test_a", "-a::test_a", nil, "a > test_a skipped"},
		"skipped all along":  {"-a::test_a", "", []File{same("a", one)}, ""},
		"deselected":         {"a::test_a, a::test_b", "a::test_a", []File{same("a", two)}, "a > test_b gone"},
		"deleted":            {"a::test_a, a::test_b", "a::test_a", []File{edited("a", two, one)}, ""},
		"moved":              {"a::test_a", "b::test_a", []File{edited("a", one, ""), added("b", one)}, ""},
		"moved out of reach": {"a::test_a", "", []File{edited("a", one, ""), added("b", one)}, "a > test_a gone"},
		"behind a namesake":  {"a::test_a", "b::test_a", []File{same("a", one), added("b", one)}, "a > test_a gone"},
		"beside a deleted namesake": {
			"a::test_a, b::test_a", "", []File{same("a", one), edited("b", one, "")}, "a > test_a gone",
		},
		"one of two namesakes": {"::it's light, ::it's light", "::it's light", []File{same("a", title+title)}, "it's light gone"},
		"grouped":              {"::it's light", ":parcels:it's light", []File{edited("a", title, "\n"+title)}, ""},
		"made a group":         {"::it's light", ":it's light:1 kg", []File{edited("a", title, "\n"+title)}, ""},
		"a title left out":     {"::it's light", "::other", []File{same("a", title)}, "it's light gone"},
		"given subtests":       {":m:TestT", ":m:TestT:light", []File{same("a", table)}, ""},
		"relabelled":           {":m:TestT:0x1f", ":m:TestT:0x2e", []File{same("a", table)}, ""},
		"a row left out": {
			":m:TestT:light_parcel, :m:TestT:heavy_parcel", ":m:TestT:light_parcel", []File{same("a", table)}, "m > TestT > heavy_parcel gone",
		},
		"a row deleted":         {":m:TestT:x, :m:TestT:y", ":m:TestT:x", []File{edited("a", table, table+" ")}, ""},
		"a row from the code":   {":m:TestT:EUR, :m:TestT:DEM", ":m:TestT:EUR", []File{same("a", table)}, "m > TestT > DEM in doubt"},
		"a table skipped whole": {":m:TestT:x", "-:m:TestT", []File{same("a", table)}, "m > TestT > x skipped"},
		"rows renumbered":       {"a::test_a:0, -a::test_a:1", "-a::test_a:0, a::test_a:1", []File{same("a", one)}, ""},
		"a made-up title":       {"a::is 5", "a::is 6", []File{same("a", "it { is 5 }")}, ""},
		"a silent file":         {"a::is 5", "b::other", []File{same("a", "it { is 5 }")}, "a > is 5 gone"},
	} {
		var got []string
		for _, loss := range Losses(tests(c.base), testrun.Results{Runner: "any", Tests: tests(c.head)}, NewSource(c.files)) {
			fate := "in doubt"
			if loss.Certain {
				fate = cmp.Or(string(loss.Outcome), "gone")
			}
			got = append(got, fmt.Sprint(loss.Test, " ", fate))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPartialResultsShowOnlySkips(t *testing.T) {
	head := testrun.Results{Runner: "any", Tests: tests("-a::test_a"), Opaque: true}
	source := NewSource([]File{{"a", []byte("def test_b("), []byte("def test_b(")}})
	if losses := Losses(tests("a::test_a, a::test_b"), head, source); len(losses) != 1 || losses[0].Name != "test_a" {
		t.Errorf("the losses are %v", losses)
	}
}

func TestStoreKeepsRunsApartAndStaysSmall(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	key := Key{Tree: "tree", Config: "config", Command: "tests"}
	if err := store.Save(key, Baseline{Results: testrun.Results{Runner: "any", Tests: tests("a::test_a")}}); err != nil {
		t.Fatal(err)
	}
	if results, found := store.Load(key); !found || len(results.With(testrun.Passed)) != 1 {
		t.Errorf("loaded %v", results)
	}
	for _, other := range []Key{{"other", "config", "tests"}, {"tree", "other", "tests"}, {"tree", "config", "other"}} {
		if _, found := store.Load(other); found {
			t.Errorf("%v has the results of %v", other, key)
		}
	}
	for i := range kept + 2 {
		if err := store.Save(Key{Tree: strconv.Itoa(i)}, Baseline{}); err != nil {
			t.Fatal(err)
		}
	}
	if files, _ := os.ReadDir(store.Dir); len(files) != kept {
		t.Errorf("it holds %d files", len(files))
	}
}
