package settings

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// FuzzCompare checks that no text crashes a reader, and that a file loses nothing against itself.
func FuzzCompare(f *testing.F) {
	paths, err := filepath.Glob("../../testdata/config*.txtar")
	if err != nil || len(paths) == 0 {
		f.Fatalf("no seeds: %v", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		first := archive.Files[0]
		for _, file := range archive.Files {
			f.Add(strings.TrimPrefix(first.Name, "before/"), string(first.Data), string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, path, before, after string) {
		old, now := &Source{Path: path, Text: before}, &Source{Path: path, Text: after}
		Compare([]Edit{{old, now}}, nil, nil)
		if losses := Compare([]Edit{{now, now}}, nil, nil); len(losses) > 0 {
			t.Errorf("an unchanged file loses %+v", losses)
		}
	})
}
