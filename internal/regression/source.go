package regression

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"flow/internal/testrun"
)

// File is a file that may hold tests, on both sides of a change. A side on which it is absent is nil.
type File struct {
	Path          string
	Before, After []byte
}

// Source tells where tests are declared. It goes by their names alone, so it serves any language.
type Source struct {
	// Heirs, unless it is nil, returns the names of the tests that took over from a renamed one.
	Heirs func(testrun.Test) []string

	files map[string]File
	names map[string]map[string]mentions // by name, and then by path
}

// mentions is how often a file declares a name.
type mentions struct{ before, after int }

// declaration matches a name that follows a keyword or a type, and a string that follows a function's name.
var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)\b(?:def|fn|func|function|fun|void|Task|sub)\s+(?:\([^)\n]*\)\s*)?([\pL\pN_]+)` +
		`|[\w)\]][ (]\s*(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|` + "`([^`\\n]*)`)")
})

// NewSource reads the files.
func NewSource(files []File) *Source {
	s := &Source{files: map[string]File{}, names: map[string]map[string]mentions{}}
	for _, file := range files {
		s.files[file.Path] = file
		after := declaredIn(file.After)
		before := after
		if !s.isUntouched(file.Path) {
			before = declaredIn(file.Before)
		}
		for _, side := range []map[string]int{before, after} {
			for name := range side {
				if s.names[name] == nil {
					s.names[name] = map[string]mentions{}
				}
				s.names[name][file.Path] = mentions{before[name], after[name]}
			}
		}
	}
	return s
}

func declaredIn(content []byte) map[string]int {
	counts := map[string]int{}
	for _, match := range declaration().FindAllSubmatch(content, -1) {
		if identifier := match[1]; identifier != nil {
			counts[string(identifier)]++
		} else {
			counts[title(string(bytes.Join(match[2:], nil)))]++
		}
	}
	return counts
}

// title is the form in which a string is looked up. Runners respell titles, but keep their words.
func title(text string) string { return `"` + strings.Join(words(text), " ") }

func words(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// declarations returns the files that declare a test's name: as a function, or else as a title.
func (s *Source) declarations(test testrun.Test) map[string]mentions {
	for _, name := range []string{test.Name, title(test.Name), title(strings.TrimPrefix(test.Name, "test_"))} {
		for _, count := range s.names[name] {
			if count.before > 0 && name != title("") {
				return s.names[name]
			}
		}
	}
	return nil
}

// Paths returns the files that a test may be in, on the base.
func (s *Source) Paths(test testrun.Test) []string {
	if test.File != "" {
		return []string{test.File}
	}
	var paths []string
	for path, count := range s.declarations(test) {
		if count.before > 0 {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (s *Source) timesDeclared(test testrun.Test) (times int) {
	for _, path := range s.Paths(test) {
		times += s.declarations(test)[path].after
	}
	return times
}

func (s *Source) declares(test testrun.Test) bool { return len(s.declarations(test)) > 0 }

// mentions reports whether the source has a test's name on either side of the change.
func (s *Source) mentions(test testrun.Test) bool {
	return s.names[test.Name] != nil || s.names[title(test.Name)] != nil
}

// hasLeft reports whether the change takes a test's name, or its whole file, out of the source.
func (s *Source) hasLeft(test testrun.Test) bool {
	declarations := s.declarations(test)
	if len(declarations) == 0 {
		file, known := s.files[test.File]
		return known && file.After == nil
	}
	gained := 0
	for _, count := range declarations {
		gained += count.after - count.before
	}
	if own, found := declarations[test.File]; found && own.after >= own.before {
		return false
	}
	return gained < 0
}

func (s *Source) isUntouched(path string) bool {
	file, known := s.files[path]
	return known && file.After != nil && bytes.Equal(file.Before, file.After)
}

// isEdited reports whether the change touches a file that the test may be in.
func (s *Source) isEdited(test testrun.Test) bool {
	return slices.ContainsFunc(s.Paths(test), func(path string) bool {
		_, known := s.files[path]
		return known && !s.isUntouched(path)
	})
}

// hasCase reports whether every word of a case's label is in its test's file, so that the case is written out there.
func (s *Source) hasCase(test testrun.Test) bool {
	label := words(test.Case)
	return len(label) > 0 && slices.ContainsFunc(s.Paths(test), func(path string) bool {
		return !slices.ContainsFunc(label, func(word string) bool { return !hasWord(s.files[path].After, word) })
	})
}

func hasWord(content []byte, word string) bool {
	return regexp.MustCompile(`(?:^|[^\pL\pN])` + word + `(?:$|[^\pL\pN])`).Match(content)
}
