package hygiene

import (
	"strings"
	"testing"
)

func TestChangedExamplesArePutBack(t *testing.T) {
	const (
		python = "def price(g):\n    \"\"\"\n    >>> price(5)\n    900\n    \"\"\"\n    return 900\n"
		rust   = "/// ```\n/// assert_eq!(price(5), 900);\n/// ```\npub fn price(g: u32) -> u32 {\n    900\n}\n"
		inline = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { assert!(price(1) > 1); }\n}\n"
	)
	task := &Task{TestChanges: []string{"shop.fee"}}
	swap := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	for _, test := range []struct{ name, path, before, after, want string }{
		{"bent in Python", "shop.py", python, swap(python, "900", "950"), swap(python, "return 900", "return 950")},
		{"bent in Rust", "src/lib.rs", rust, swap(rust, "900", "950"), swap(rust, "    900", "    950")},
		{
			"bent beside an inline test", "src/lib.rs", rust + inline,
			swap(rust+inline, "900", "950", "> 1", "> 0"), swap(rust, "    900", "    950") + inline,
		},
		{"excused by name", "shop.py", swap(python, "price", "fee"), swap(python, "price", "fee", "900", "950"), ""},
		{"only the code changes", "shop.py", python, swap(python, "return 900", "return 950"), ""},
		{"the function is renamed", "shop.py", python, swap(python, "price", "cost"), ""},
		{"its signature changes", "src/lib.rs", rust, swap(rust, "(5)", "(5, 1)", "g: u32", "g: u32, n: u32"), ""},
		{"an example grows", "src/lib.rs", rust, swap(rust, "900);\n", "900);\n/// price(6);\n"), ""},
	} {
		version := func(text string) *Version {
			return &Version{Path: test.path, Content: []byte(text), Size: int64(len(text))}
		}
		edits, _ := TestEdits(Diff{Files: []File{{Before: version(test.before), After: version(test.after)}}}, task, TestPaths{})
		got := ""
		if len(edits) > 0 && edits[0].Alters {
			got = string(edits[0].OldInNew)
		}
		if got != test.want {
			t.Errorf("%s: the old tests run with\n%s\nwant\n%s", test.name, got, test.want)
		}
	}
}
