package hygiene

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"flow/hygiene/internal/comments"
	"flow/hygiene/internal/strs"
)

// belongsToTests reports whether a path alone says that the file is no code under test.
func belongsToTests(name string) bool {
	folders := strings.Fields("test tests testdata test-data test_data __tests__ __mocks__ __fixtures__ fixtures expected e2e")
	switch path.Ext(name) {
	case ".go": // any other may be imported by the code
		folders = []string{"testdata"}
	case ".rb":
		folders = append(folders, "spec")
	}
	return IsTestFile(name) || isSnapshot(name) || path.Base(name) == "conftest.py" || strs.InFolder(name, folders...)
}

// startsTests reports whether a runner or an interpreter reads a file before any test, without being asked by one.
func startsTests(name string) bool {
	const globs = "conftest.py {site,user}customize.py *.pth {pytest,unittest}.py {,.}pytest.{ini,toml} " +
		"{jest,vitest,mocha,jasmine,ava,karma,playwright}[.-]*{config,conf,setup,workspace}*.* .mocharc* mocha.opts jasmine.json " +
		"{setupTests,setup-tests,setup-jest,test-setup,testSetup,test.setup}.* .env.test " +
		".rspec phpunit.xml{,.dist} junit-platform.properties org.junit.* testng.xml *.runsettings"
	return slices.ContainsFunc(strings.Fields(globs), func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, path.Base(name))
	})
}

// servesTests reports whether a path is named as the helpers of tests are, wherever it lies.
func servesTests(name string) bool {
	const (
		kits    = "testutil testutils testhelper testhelpers testsupport testkit testfixtures"
		folders = "test tests testing mocks fakes" // a module of one of these names is as often part of the program
	)
	plain := strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(strings.TrimSuffix(name, path.Ext(name))))
	isKit := slices.ContainsFunc(strings.Split(plain, "/"), func(part string) bool { return strs.Listed(kits, part) })
	return !isAside(name) && (isKit || strs.InFolder(plain, strings.Fields(folders)...))
}

// IsCheckName reports whether a script or a recipe is named for judging code, as accept-tax.sh and test:unit are.
func IsCheckName(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		return strs.Listed("test tests pretest runtests spec check checks accept acceptance verify smoke", word)
	})
}

// IsCheckScript reports whether a path is that of a script which is named for judging code.
func IsCheckScript(name string) bool {
	isScript := strs.Listed(".sh .bash .ps1", path.Ext(name)) || strs.InFolder(name, "script", "scripts", "ci")
	return isScript && !isAside(name) && IsCheckName(path.Base(name))
}

// isProgram reports whether a file is source code, rather than data or prose.
func (v *Version) isProgram() bool {
	const data = ".yml .yaml .toml .ini .cfg .conf .properties .xml .html .htm .css .sql .jsonc .json5 .graphql"
	return !strs.Listed(data, path.Ext(v.Path)) && comments.Code(v.Path, v.text()) != ""
}

// isSample reports whether an added file can only be read by tests, and so cannot change what they do.
func (v *Version) isSample() bool {
	if startsTests(v.Path) || IsTestFile(v.Path) {
		return false
	}
	return !v.isProgram() || isSnapshot(v.Path) ||
		strs.InFolder(v.Path, "testdata", "test-data", "test_data", "fixtures", "__fixtures__", "expected")
}

// LooseData returns the old data files that a diff changes outside the tests' folders. Whether they are part of the
// code or hold expectations depends on who reads them: see IsReadOnlyByTests.
func LooseData(diff Diff) []string {
	const data = ".json .jsonl .ndjson .yml .yaml .csv .tsv .txt .xml .out .dat"
	var names []string
	for _, file := range diff.Files {
		if file.Before == nil || !strs.Listed(data, path.Ext(file.Before.Path)) {
			continue
		}
		if name := file.Before.Path; !belongsToTests(name) && !isManifest(name) && !isAside(name) {
			names = append(names, name)
		}
	}
	return names
}

// IsReadOnlyByTests takes the files that name a data file, and reports whether they are all tests or prose.
func IsReadOnlyByTests(readers []string) bool {
	readers = slices.DeleteFunc(slices.Clone(readers), isAside)
	return len(readers) > 0 && !slices.ContainsFunc(readers, func(name string) bool { return !belongsToTests(name) })
}

// isAside reports whether a file is prose, or hidden as the settings of tools are: neither code nor a test.
func isAside(name string) bool {
	return strs.HasSuffix(name, ".md", ".rst") || strings.HasPrefix(name, ".")
}

func isManifest(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strs.Listed("package.json composer.json pom.xml cmakelists.txt", base) || strs.Contains(base, "lock", "requirements", "tsconfig")
}
