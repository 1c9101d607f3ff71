// Package canary makes source files that cannot be loaded. Tests that pass with such files are not running them,
// and so are either running another copy of that code, or none of it. It reads and runs nothing itself.
package canary

import (
	"path"
	"slices"
	"strings"

	"flow/hygiene"
)

const words = "flow broke this file on purpose"

// language says how to break the files with some extensions.
type language struct {
	extensions string
	before     string // put in front of the content
	after      string // put behind it
	replaces   bool   // the content goes
}

// languages keep a file valid where it can fail as it is loaded, so that a linter in the same command does not answer
// for the tests.
func languages() []language {
	return []language{
		{extensions: ".py", after: "\nraise RuntimeError(\"" + words + "\")\n"},
		{extensions: scriptExtensions, after: "\nthrow new Error(\"" + words + "\");\n"},
		{extensions: ".rb", before: "raise '" + words + "'\n"},
		{extensions: ".sh .bash", before: "#!/bin/sh\necho '" + words + "' >&2\nexit 1\n"},
		{extensions: ".php", replaces: true, before: "<?php throw new Error('" + words + "');\n"},
		{extensions: ".html .vue .svelte", replaces: true, before: words + "\n"},
		{extensions: ".go .rs .java .kt .scala .cs .swift .c .cc .cpp .ex .dart", after: "\n) " + words + "\n"},
	}
}

const scriptExtensions = ".js .mjs .cjs .jsx .ts .mts .cts .tsx"

func languageOf(file string) (language, bool) {
	for _, known := range languages() {
		if oneOf(path.Ext(file), known.extensions) {
			return known, true
		}
	}
	return language{}, false
}

// Break returns the content of a file, changed so that loading it fails.
func Break(file string, content []byte) []byte {
	known, _ := languageOf(file)
	if known.replaces {
		content = nil
	}
	return slices.Concat([]byte(known.before), content, []byte(known.after))
}

// Garble returns the content of a file, changed so that it cannot be parsed. A linter notices that too.
func Garble(_ string, content []byte) []byte {
	return slices.Concat([]byte(") "+words+"\n"), content, []byte("\n) "+words+"\n"))
}

// IsTest reports whether a file is a test that Break can break.
func IsTest(file string) bool {
	_, known := languageOf(file)
	return known && hygiene.IsTestFile(file)
}

// IsSource reports whether a file is code of the product that Break can break. Tests, their helpers and
// the settings of tools are not: a runner loads those from the checkout even when the product is another's.
func IsSource(file string) bool {
	if _, known := languageOf(file); !known || hygiene.IsTestFile(file) {
		return false
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		isHidden := folder != "." && strings.HasPrefix(folder, ".")
		if isHidden || oneOf(folder, asideFolders) {
			return false
		}
	}
	name := path.Base(file)
	isSettings := slices.ContainsFunc(strings.Split(name, ".")[1:], func(part string) bool { return oneOf(part, "config conf setup d") })
	return !isSettings && !strings.HasPrefix(name, ".") && !oneOf(name, "setup.py conftest.py noxfile.py manage.py build.rs")
}

const asideFolders = "test tests spec __tests__ __mocks__ e2e testdata fixtures doc docs example examples vendor node_modules"

func oneOf(word, choices string) bool { return slices.Contains(strings.Fields(choices), word) }
