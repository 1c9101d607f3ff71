package canary

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Unit is source that is installed and found as one, such as a Python package or a workspace's member.
// A route to another checkout takes all of a unit there, so if the tests load one of its files here, they load all here.
type Unit struct {
	Path       string // its folder or its only file; "." for the top of the tree
	extensions string
	manifest   string // the file that names it, if any
}

// Tree is the paths of a checkout's files, sorted.
type Tree []string

func (t Tree) has(file string) bool {
	_, found := slices.BinarySearch(t, file)
	return found
}

// UnitOf returns the unit that a source file belongs to.
func (t Tree) UnitOf(file string) Unit {
	known, _ := languageOf(file)
	unit := Unit{Path: ".", extensions: known.extensions}
	switch extension := path.Ext(file); {
	case extension == ".py":
		unit.Path = t.pythonPackageOf(file)
	case extension == ".go":
		unit = t.nearest(file, "go.mod", extension)
	case extension == ".rs":
		unit = t.nearest(file, "Cargo.toml", extension)
	case oneOf(extension, scriptExtensions):
		unit = t.nearest(file, "package.json", scriptExtensions)
	case extension == ".rb":
		if top, _, inLib := strings.Cut("/"+file, "/lib/"); inLib {
			unit.Path = path.Join(".", top, "lib")
		}
	}
	return unit
}

// pythonPackageOf returns the outermost package that holds a file, or the file itself.
func (t Tree) pythonPackageOf(file string) string {
	top := file
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		isNamespace := top == file && path.Base(path.Dir(folder)) == "src"
		if isNamespace || t.has(folder+"/__init__.py") {
			top = folder
		}
	}
	return top
}

func (t Tree) nearest(file, manifest, extensions string) Unit {
	folder := path.Dir(file)
	for !t.has(path.Join(folder, manifest)) {
		if folder == "." {
			return Unit{Path: ".", extensions: extensions}
		}
		folder = path.Dir(folder)
	}
	return Unit{Path: folder, extensions: extensions, manifest: path.Join(folder, manifest)}
}

// String names the unit for a person.
func (u Unit) String() string {
	if u.Path != "." {
		return u.Path
	}
	return "the " + strings.Fields(u.extensions)[0] + " source"
}

// Manifest returns the file whose content Importer needs, or "".
func (u Unit) Manifest() string { return u.manifest }

// IsTestedBy reports whether a file is a test in the unit's language.
func (u Unit) IsTestedBy(file string) bool {
	return IsTest(file) && oneOf(path.Ext(file), u.extensions)
}

// Importer returns a test for source that surely loads the unit, by the name that it is installed under.
// It leaves out an import inside a function, one of types alone, and one that the same file replaces by a mock.
func (t Tree) Importer(unit Unit, manifest []byte) func(source []byte) bool {
	var pattern string
	switch extension := strings.Fields(unit.extensions)[0]; extension {
	case ".py":
		pattern = `^(from|import) ` + regexp.QuoteMeta(strings.TrimSuffix(path.Base(unit.Path), extension)) + `\b`
	case ".js":
		var described struct{ Name string }
		if json.Unmarshal(manifest, &described) == nil && described.Name != "" {
			pattern = `(require\(|^import |from )['"]` + regexp.QuoteMeta(described.Name) + `['"/]`
		}
	case ".go":
		if module := regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest); module != nil {
			pattern = `^(import |\t)(\S+ )?"` + regexp.QuoteMeta(string(module[1])) + `["/]`
		}
	case ".rb":
		if features := t.rubyFeaturesOf(unit); len(features) > 0 {
			pattern = `^require ['"](` + strings.Join(features, "|") + `)['"]`
		}
	}
	if pattern == "" {
		return func([]byte) bool { return false }
	}
	imports := regexp.MustCompile(`(?m)` + pattern)
	typesAlone := regexp.MustCompile(`(?m)^import type [^'"]*['"].*$`)
	mocks := regexp.MustCompile(`\b(jest|vi)\.(mock|doMock|unstable_mockModule)\(|\bmock\.module\(|sys\.modules`)
	return func(source []byte) bool {
		return imports.Match(typesAlone.ReplaceAll(source, nil)) && !mocks.Match(source)
	}
}

// rubyFeaturesOf returns a pattern for each name by which a file of the unit is required.
func (t Tree) rubyFeaturesOf(unit Unit) []string {
	var features []string
	for _, file := range t {
		if feature, inside := strings.CutPrefix(file, unit.Path+"/"); inside && path.Ext(file) == ".rb" {
			features = append(features, regexp.QuoteMeta(strings.TrimSuffix(feature, ".rb")))
		}
	}
	return features
}
