package hygiene

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"flow/hygiene/internal/lines"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
)

// FuzzReaders holds that no file makes a reader or a rule panic, that every test that is found has a place,
// and that a file which does not change gives no finding. The path picks the reader.
func FuzzReaders(f *testing.F) {
	for _, seed := range fuzzSeeds(f) {
		f.Add(seed.path, seed.source)
	}
	f.Fuzz(func(t *testing.T, path, source string) {
		version := regular(path, source)
		files := readSide([]*Version{version}).sorted()
		files = append(files, lines.Read(model.Source{Path: path, Content: version.Content}))
		for _, file := range files {
			checkRead(t, file)
		}

		Check(Diff{Files: []File{{After: version}}}, Options{})
		Check(Diff{Files: []File{{Before: version, After: regular(path, withoutMiddleLine(source))}}}, Options{})
		if strings.HasSuffix(path, ".go") {
			Check(edit(passing, source), Options{})
			Check(edit(source, passing), Options{})
		}
		// env-file objects to a path, whatever its content.
		byContent := Options{Severities: map[RuleName]Severity{"env-file": Off}}
		report := Check(Diff{Files: []File{{Before: version, After: version}}}, byContent)
		if len(report.Unread) == 0 && !report.Passed() {
			t.Errorf("an unchanged file is blocked: %+v", report)
		}
	})
}

func withoutMiddleLine(source string) string {
	all := strings.SplitAfter(source, "\n")
	return strings.Join(slices.Delete(all, len(all)/2, len(all)/2+1), "")
}

func checkRead(t *testing.T, file *model.File) {
	t.Helper()
	// A parsed.Reader recovers, so that flow can go on and read the file by line.
	if errors.Is(file.Err, parsed.ErrPanicked) {
		t.Fatalf("%s: %v", file.Path, file.Err)
	}
	for test := range file.All() {
		if test.File != file || test.Position.Line < 1 {
			t.Errorf("%s has no place in its file: %+v", test, test.Position)
		}
		if test.Body.Digest == "" || test.Kind == model.Function && test.Code == nil {
			t.Errorf("%s has no code", test)
		}
	}
}

func TestEveryReaderHasFuzzSeeds(t *testing.T) {
	seeded := map[model.Reader]bool{}
	for _, seed := range fuzzSeeds(t) {
		seeded[readerOf(seed.path)] = true
	}
	for _, reader := range languages {
		if !seeded[reader] {
			t.Errorf("no fixture has a test file for %#v", reader)
		}
	}
}

type fuzzSeed struct{ path, source string }

// fuzzSeeds returns each distinct test file of the fixtures.
func fuzzSeeds(tb testing.TB) []fuzzSeed {
	tb.Helper()
	var seeds []fuzzSeed
	seen := map[fuzzSeed]bool{}
	archives := fixtures(tb)
	for _, name := range slices.Sorted(maps.Keys(archives)) {
		for _, file := range archives[name].Files {
			path, inTree := strings.CutPrefix(file.Name, "before/")
			if !inTree {
				_, path, inTree = strings.Cut(file.Name, "/after/")
			}
			seed := fuzzSeed{path, string(file.Data)}
			if inTree && !seen[seed] && (IsTestFile(path) || readerOf(path) != nil) {
				seen[seed] = true
				seeds = append(seeds, seed)
			}
		}
	}
	return seeds
}
