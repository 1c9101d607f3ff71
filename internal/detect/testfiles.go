package detect

import (
	"path"
	"slices"
	"strings"
)

const (
	scriptExtensions = ".js .mjs .cjs .jsx .ts .mts .cts .tsx"
	jvmExtensions    = ".java .kt .scala .groovy"
	dotnetExtensions = ".cs .fs .vb"
	codeExtensions   = scriptExtensions + " " + jvmExtensions + " .py .go .rs .rb .php .cs .fs .vb .c .cc .cpp .swift .m .dart .exs " +
		".erl .hs .ml .clj .lua .pl .r .jl .zig .nim .sh .bash .ps1 .sol"
)

// isTest reports whether a file of the product's is named as a test, or is code in a folder of tests.
func (t *tree) isTest(file string) bool {
	if !isNamedAsTest(file) && !isCodeAmongTests(file) {
		return false
	}
	dir, _, _ := strings.Cut("/"+path.Dir(file)+"/", "/src/test/") // below that, com/example is a package
	return !t.isAside(path.Clean(strings.Trim(dir, "/")), "")
}

func isNamedAsTest(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	if !oneOf(extension, codeExtensions) {
		return oneOf(extension, ".bats .t .robot")
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	endsIn := func(endings string) bool {
		return slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(stem, ending) })
	}
	switch {
	case extension == ".go":
		return endsIn("_test")
	case oneOf(extension, scriptExtensions):
		return endsIn(".test .spec _test _spec -test -spec .cy")
	case extension == ".py":
		return strings.HasPrefix(stem, "test_") || endsIn("_test") || stem == "tests"
	case oneOf(extension, ".sh .bash") && testFolderOf(file) == "":
		return false // such a script starts the tests
	case endsIn("helper helpers util utils support"):
		return false
	}
	return strings.HasPrefix(stem, "test_") || strings.HasPrefix(stem, "test-") || endsIn("_test _spec Test Tests")
}

// isCodeAmongTests leaves out the languages whose runners go by a file's name alone.
func isCodeAmongTests(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	if extension == ".py" {
		return strings.HasPrefix(path.Base(file), "test") && testFolderOf(file) != ""
	}
	return oneOf(extension, codeExtensions) && !oneOf(extension, ".go .rb .php") && testFolderOf(file) != ""
}

// testFolderOf returns the outermost folder of tests that holds a file, or "".
func testFolderOf(file string) string {
	names := strings.Split(path.Dir(file), "/")
	at := slices.IndexFunc(names, func(name string) bool { return oneOf(strings.ToLower(name), testFolders+" e2e") })
	return path.Join(names[:at+1]...)
}

// testFolders returns the folders that hold a wanted test. A folder of tests stands for those in it, if all its tests are wanted.
func (t *tree) testFolders(wanted scope) []string {
	groups := map[string][]string{}
	for _, file := range filter(t.paths, t.isTest) {
		group := testFolderOf(file)
		if group == "" {
			group = path.Dir(file)
		}
		groups[group] = append(groups[group], file)
	}
	var dirs []string
	for group, files := range groups {
		named := filter(files, isNamedAsTest)
		if len(named) > 0 { // the others are their helpers
			files = named
		}
		switch found := filter(files, wanted); {
		case len(found) == len(files):
			dirs = append(dirs, group)
		case len(named) > 0:
			for _, file := range found {
				dirs = append(dirs, path.Dir(file))
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
