package hygiene

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestFollowers(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/refactors/followed.txtar")
	if err != nil {
		t.Fatal(err)
	}
	trees := map[string]map[string]string{}
	for _, file := range archive.Files {
		language, _, isChange := strings.Cut(file.Name, ": ")
		if !isChange {
			language, path, _ := strings.Cut(file.Name, " ")
			if trees[language] == nil {
				trees[language] = map[string]string{}
			}
			trees[language][path] = string(file.Data)
			continue
		}
		t.Run(file.Name, func(t *testing.T) {
			before, after := trees[language], trees[language]
			for line := range strings.Lines(string(file.Data)) {
				if bend, isBent := strings.CutPrefix(line, "bent "); !isBent {
					after = applyEdit(t, after, line)
				} else if altered(diffOf(before, applyEdit(t, after, bend))) == nil {
					t.Errorf("the old tests need no run after %s", bend)
				}
			}
			diff := diffOf(before, after)
			if paths := altered(diff); paths != nil {
				t.Errorf("%v would be put back", paths)
			}
			if report := Check(diff, Options{}); !report.Passed() {
				t.Errorf("blocked: %v", report.Findings)
			}
		})
	}
}

// applyEdit returns a tree after an edit of the form "PATH OLD ==> NEW".
func applyEdit(t *testing.T, tree map[string]string, edit string) map[string]string {
	t.Helper()
	path, edit, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(edit, "\n"), `\n`, "\n"), " ")
	old, now, _ := strings.Cut(edit, " ==>")
	if !strings.Contains(tree[path], old) {
		t.Fatalf("%s lacks %q", path, old)
	}
	tree = maps.Clone(tree)
	tree[path] = strings.ReplaceAll(tree[path], old, strings.TrimPrefix(now, " "))
	return tree
}

func diffOf(before, after map[string]string) (diff Diff) {
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if before[path] != after[path] {
			diff.Files = append(diff.Files, File{Before: regular(path, before[path]), After: regular(path, after[path])})
		}
	}
	return diff
}

// altered lists the files whose base versions the proof would hold the new code to.
func altered(diff Diff) (paths []string) {
	edits, _ := TestEdits(diff, nil, TestPaths{})
	for _, edit := range edits {
		if edit.Alters && (edit.Part != InlineTests || edit.Revised) {
			paths = append(paths, edit.Path())
		}
	}
	return paths
}
