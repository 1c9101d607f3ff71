package settings

import (
	"errors"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"flow/hygiene/internal/strs"
)

// format says how to read the files whose names match a glob.
type format struct {
	glob string
	// tool starts the keys of a file that belongs to one tool. Shared files name tools themselves.
	tool     string
	parse    func(text string) (*node, error)
	commands func(r *reader, root *node)
}

const scriptExtensions = "{js,cjs,mjs,ts,cts,mts,json,jsonc,json5}"

func formats() []format {
	return []format{
		{"package.json", "", parseObjects, (*reader).packageScripts},
		{"{composer.json,deno.json}", "other", parseObjects, (*reader).packageScripts},
		{"jest.{config,config.*,*.config}." + scriptExtensions, "jest", parseObjects, nil},
		{"{vitest,vite}.{config,config.*,*.config,workspace}." + scriptExtensions, "vitest", parseObjects, nil},
		{"playwright.config." + scriptExtensions, "playwright", parseObjects, nil},
		{"cypress.config." + scriptExtensions, "cypress", parseObjects, nil},
		{".mocharc." + scriptExtensions, "mocha", parseObjects, nil},
		{".mocharc.{yml,yaml}", "mocha", parseYAML, nil},
		{"{.nycrc,.c8rc,.nycrc.json,.c8rc.json,nyc.config.*js}", "nyc", parseObjects, nil},
		{".nycrc.{yml,yaml}", "nyc", parseYAML, nil},
		{"{.eslintrc,{.eslintrc,eslint.config}." + scriptExtensions + "}", "eslint", parseObjects, (*reader).eslintImports},
		{".eslintrc.{yml,yaml}", "eslint", parseYAML, nil},
		{".eslintignore", "eslint/ignores", parseList, nil},
		{"biome.{json,jsonc}", "biome", parseObjects, nil},
		{"tsconfig{,.base,.app,.test}.json", "tsc", parseObjects, nil},
		{"pyrightconfig.json", "pyright", parseObjects, nil},
		{"pyproject.toml", "", parseTOML, (*reader).pythonCommands},
		{"{tox.ini,setup.cfg,pytest.ini,.pytest.ini,.flake8,mypy.ini,.mypy.ini}", "", parseINI, (*reader).pythonCommands},
		{"{,.}pytest.toml", "", parseTOML, (*reader).pythonCommands},
		{"tox.toml", "tox", parseTOML, (*reader).pythonCommands},
		{"{,.}ruff.toml", "ruff", parseTOML, nil},
		{".coveragerc", "coverage", parseINI, nil},
		{"{,.}pylintrc", "pylint", parseINI, nil},
		{"conftest.py", "conftest", parseConftest, nil},
		{"noxfile.py", "", nil, (*reader).noxSessions},
		{".golangci.{yml,yaml,json}", "golangci", parseYAML, nil},
		{".golangci.toml", "golangci", parseTOML, nil},
		{".testcoverage.{yml,yaml}", "gocover", parseYAML, nil},
		{CargoManifest, "cargo", parseTOML, nil},
		{"nextest.toml", "nextest", parseTOML, nil},
		{"{,.}tarpaulin.toml", "tarpaulin", parseTOML, nil},
		{"pom.xml", "maven", parseXML, nil},
		{"*.{gradle,gradle.kts}", "gradle", parseStatements, nil},
		{"{.rspec,mocha.opts,maven.config}", "", nil, (*reader).optionsFile},
		{"{spec_helper.rb,rails_helper.rb,test_helper.rb,.simplecov,Rakefile,*.rake}", "ruby", parseStatements, nil},
		{".rubocop{,_todo}.yml", "rubocop", parseYAML, nil},
		{"{,.}codecov.{yml,yaml}", "codecov", parseYAML, nil},
		{".pre-commit-config.{yml,yaml}", "precommit", parseYAML, (*reader).hooks},
		{"{Makefile,makefile,GNUmakefile,*.mk,justfile,Justfile,.justfile}", "", nil, (*reader).recipes},
		{"*.{sh,bash}", "", nil, (*reader).shellFile},
		{"{.gitlab-ci,.travis,azure-pipelines,bitbucket-pipelines,appveyor,.appveyor,.drone,Taskfile,lefthook}.{yml,yaml}", "ci", parseYAML, (*reader).pipeline},
	}
}

func formatOf(file string) (format, bool) {
	dir, name := path.Split(file)
	if strs.InFolder(file, "node_modules", "vendor", "testdata", "fixtures", "__fixtures__", "third_party") {
		return format{}, false
	}
	extension := path.Ext(name)
	switch {
	case strs.Listed(".yml .yaml", extension) && (strs.Listed("workflows .circleci .buildkite", path.Base(dir)) || strings.Contains(dir, ".github/actions/")):
		return format{tool: "ci", parse: parseYAML, commands: (*reader).pipeline}, true
	case extension == "" && strs.Listed("script scripts bin ci .husky", path.Base(dir)) && kindOfName(name) != "":
		return format{commands: (*reader).shellFile}, true
	case strs.Listed(".go .rs .java .md .c .h .tsx", extension):
		return format{}, false
	}
	for _, f := range formats() {
		if matches(f.glob, name) {
			return f, true
		}
	}
	return format{}, false
}

// Reads reports whether a path names a file whose text Compare needs.
func Reads(file string) bool {
	_, known := formatOf(file)
	return known
}

func matches(glob, name string) bool { return doublestar.MatchUnvalidated(glob, name) }

// maxSize is the largest settings file that is read, in bytes.
const maxSize = 512 << 10

// reader collects the facts of one file.
type reader struct {
	facts
	*Source
	// home is the file's path after the change, so that both sides of a rename are compared.
	home string
}

func read(source, home *Source) (facts, error) {
	if source == nil {
		return facts{}, nil
	}
	f, known := formatOf(source.Path)
	if !known {
		return facts{}, nil
	}
	if source.Unread || len(source.Text) > maxSize {
		return facts{}, errors.New("too large, or no text")
	}
	r := reader{Source: source, home: home.Path}
	root := &node{}
	if f.parse != nil {
		var err error
		if root, err = f.parse(source.Text); err != nil {
			return facts{}, err
		}
		r.flatten(root, f.tool, f.tool)
	}
	if f.commands != nil {
		f.commands(&r, root)
	}
	return r.facts, nil
}
