package hygiene

import (
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/golang"
	"flow/hygiene/internal/java"
	"flow/hygiene/internal/javascript"
	"flow/hygiene/internal/lines"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/python"
	"flow/hygiene/internal/ruby"
	"flow/hygiene/internal/rust"
	"flow/hygiene/internal/settings"
	"flow/hygiene/internal/strs"
)

// languages lists a reader for each language whose syntax the rules can see.
var languages = []model.Reader{
	golang.Reader{},
	parsed.Reader{Dialect: python.Dialect{}},
	parsed.Reader{Dialect: javascript.Dialect{}},
	parsed.Reader{Dialect: rust.Dialect{}},
	parsed.Reader{Dialect: java.Dialect{}},
	parsed.Reader{Dialect: ruby.Dialect{}},
}

// readerOf returns nil for a file of any other language.
func readerOf(path string) model.Reader {
	if at := slices.IndexFunc(languages, func(reader model.Reader) bool { return reader.Owns(path) }); at >= 0 {
		return languages[at]
	}
	return nil
}

// IsTestFile reports whether the path alone says that a test runner would load it.
func IsTestFile(path string) bool {
	if reader := readerOf(path); reader != nil {
		return reader.IsTestFile(path)
	}
	return lines.IsTestFile(path)
}

// isUnreadTestFile reports whether a path is named as a test is, in a language that has no reader at all.
func isUnreadTestFile(name string) bool {
	const extensions = ".r .jl .hs .ml .elm .erl .clj .cljs .cljc .el .lisp .scm .rkt .fs .vb .nim .zig .d .cr .v .gleam .purs " +
		".sh .bash .zsh .fish .ps1 .pl .tcl .m .f90 .adb .pas .sol .coffee .gd .vim .sql .rego .hcl .feature .robot"
	return strs.Listed(extensions, strings.ToLower(path.Ext(name))) && isNamedAsTest(name) && !isThirdParty(name) &&
		!strs.InFolder(name, "testdata", "fixtures", "__fixtures__")
}

// isNamedAsTest goes by the conventions that languages share: test-add.R, add_test.clj, AddSpec.hs, add.Tests.ps1.
func isNamedAsTest(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return strings.ContainsRune("._-", r) })
	switch {
	case IsTestFile(name), strs.Listed(".feature .robot", path.Ext(name)), strs.HasSuffix(stem, "Test", "Tests", "Spec", "_SUITE"):
		return true
	case len(words) == 0:
		return false
	case strs.Listed(".sh .bash .zsh .fish .sql", path.Ext(name)) && !strs.InFolder(name, "test", "tests", "spec"):
		// Elsewhere, test.sh and run_tests.sh start the tests and are none.
		return len(words) > 1 && strs.Listed("test spec", words[len(words)-1]) && words[0] != "run"
	}
	return words[0] == "test" || strs.Listed("test tests spec tftest runtests", words[len(words)-1]) ||
		strs.Listed("test tests", path.Base(path.Dir(name))) && path.Ext(name) != ".sql" &&
			!strs.Contains(strings.ToLower(stem), "helper", "setup", "util", "common", "run", "lib")
}

// Neighbours returns a test for the files that belong in Diff.Unchanged, given
// the paths that the diff touches. It returns nil if there can be none.
func Neighbours(changed []string) func(path string) bool {
	touched, manifests := map[string]bool{}, map[string]bool{}
	samples := map[model.Reader]map[string]string{} // one changed test file for each folder
	for _, name := range changed {
		touched[name] = true
		for _, manifest := range cargoManifestsAbove(name) {
			manifests[manifest] = true
		}
		if reader := readerOf(name); reader != nil && reader.IsTestFile(name) {
			if samples[reader] == nil {
				samples[reader] = map[string]string{}
			}
			samples[reader][path.Dir(name)] = name
		}
	}
	settingsChanged := slices.ContainsFunc(changed, settings.Reads)
	if len(samples) == 0 && len(manifests) == 0 && !settingsChanged {
		return nil
	}
	return func(other string) bool {
		if manifests[other] || settingsChanged && settings.IsWorkflow(other) {
			return !touched[other]
		}
		reader := readerOf(other)
		for _, sample := range samples[reader] {
			if !touched[other] && reader.Supports(other, sample) {
				return true
			}
		}
		return false
	}
}
