package hygiene

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTestChanges(t *testing.T) {
	test := func(name, body string) string { return "def test_" + name + "():\n    assert " + body + "\n\n" }
	version := func(path string, tests ...string) *Version {
		content := strings.Join(tests, "")
		return &Version{Path: path, Content: []byte(content), Size: int64(len(content))}
	}
	kept, moved, skipped := test("kept", "total([]) == 0"), test("moved", "count([7]) == 1"), test("slow", "sync(9) == 'done'")
	diff := Diff{Files: []File{
		{
			Before: version("test_till.py", kept, moved, skipped, test("fee", "fee(1) == 5"), test("old", "vat(10) == 2"),
				test("gone", "legacy('a') is None"), test("lost", "refund(3) < 0")),
			After: version("test_till.py", kept, "@pytest.mark.skip\n"+skipped, test("fee", "fee(1) == 6"), test("vat", "vat(10) == 2"),
				test("new", "discount(200) == 180")),
		},
		{After: version("test_count.py", moved)},
		{
			Before: version("test_cart.py", "def cart():\n    return [1]\n\n", test("cart", "total(cart()) == 1")),
			After:  version("test_cart.py", "def cart():\n    return list([1])\n\n", test("cart", "total(cart()) == 1")),
		},
	}}
	var got []string
	for _, change := range TestChanges(diff, &Task{TestChanges: []string{"test_fee", "test_gone", "test_kept"}}) {
		got = append(got, fmt.Sprintf("%s>%s %t", change.Before, change.After, change.Excused))
	}
	want := []string{
		">test_new false", "test_fee>test_fee true", "test_gone> true", "test_lost> false", "test_old>test_vat false", "test_slow>test_slow false",
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the changes are %q, want %q", got, want)
	}
}
