package git

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// edits returns a change for each pair of contents, which is named by its place from "A" on.
func edits(t *testing.T, repo *Repo, pairs ...[2]string) (changes Changes) {
	t.Helper()
	var contents [][]byte
	for _, pair := range pairs {
		contents = append(contents, []byte(pair[0]), []byte(pair[1]))
	}
	blobs, err := repo.StoreAll(t.Context(), contents)
	if err != nil {
		t.Fatal(err)
	}
	for i := range pairs {
		name := string(rune('A' + i))
		changes = append(changes, Change{Before: &Entry{Path: name, Hash: blobs[2*i]}, After: &Entry{Path: name, Hash: blobs[2*i+1]}})
	}
	return changes
}

func TestPatchesHaveEveryLineWhateverTheSettings(t *testing.T) {
	t.Parallel()
	repo, _, sh := movable(t)
	sh(`git config --global core.autocrlf true; git config --global diff.noprefix true; git config --global color.ui always
		git config diff.external false; mkdir -p ~/.config/git; echo '* text -diff' >~/.config/git/attributes`)
	long := strings.Repeat("x", 4095) + "diff --git a/a/0 b/b/0\n" // it starts where the reader's buffer ends
	var pairs [][2]string
	var want []Patch
	for _, row := range []struct {
		before, after string
		want          Patch
	}{
		{"a\n", "a\r\n", Patch{Hunks: "@@ -1 +1 @@\n-a\n+a\r\n"}},
		{"a\n", "diff --git a/a/0 b/b/0", Patch{Hunks: "@@ -1 +1 @@\n-a\n+diff --git a/a/0 b/b/0\n\\ No newline at end of file\n"}},
		{"a\n", long, Patch{Hunks: "@@ -1 +1 @@\n-a\n+" + long}},
		{"\na\n", "\n// a comment \x00\n", Patch{Hunks: "@@ -1,2 +1,2 @@\n \n-a\n+// a comment \x00\n"}},
		{"same\n", "same\n", Patch{}},
		{"", "a\nb\n", Patch{Hunks: "@@ -0,0 +1,2 @@\n+a\n+b\n"}},
		{"a\n", "", Patch{Hunks: "@@ -1,1 +0,0 @@\n-a\n"}},
		{"\x00\x00", "a\n", Patch{Hunks: "@@ -0,0 +1,1 @@\n+a\n"}},
		{"a\n", "this is no UTF-8: \xff\x00", Patch{Binary: true}},
		{"\x00\x00", "", Patch{Binary: true}},
		{"b\n", "c\n", Patch{Hunks: "@@ -1 +1 @@\n-b\n+c\n"}},
	} {
		pairs, want = append(pairs, [2]string{row.before, row.after}), append(want, row.want)
	}
	got, err := repo.Patches(t.Context(), edits(t, repo, pairs...), 1<<20)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestPatchesStopAtTheLimit(t *testing.T) {
	t.Parallel()
	repo, _, _ := movable(t)
	lines := func(line string) string { return strings.Repeat(line+"\n", 1000) }
	small, binary := [2]string{"a\n", "b\n"}, [2]string{"", lines("\x00\x00\x00")}
	for name, large := range map[string][2]string{"added": {"", lines("a")}, "grown": {"a\n", lines("a")}, "rewritten": {lines("a"), lines("b")}} {
		_, err := repo.Patches(t.Context(), edits(t, repo, small, binary, large), 1000)
		if oversize, ok := errors.AsType[*OversizeError](err); !ok || oversize.Largest[0] != "C" || slices.Contains(oversize.Largest, "B") {
			t.Errorf("%s: %#v", name, err)
		}
	}
	if _, err := repo.Patches(t.Context(), edits(t, repo, small, binary), 1000); err != nil {
		t.Errorf("a binary file counted: %v", err)
	}
}
