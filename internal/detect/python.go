package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"flow/internal/text"
)

const (
	pythonManifests  = "pyproject.toml setup.py setup.cfg tox.ini pytest.ini pytest.toml Pipfile requirements*.txt"
	loosePythonTests = "tests/**/test*.py test/**/test*.py test_*.py *_test.py tests/*_test.py"
	noBytecode       = "PYTHONDONTWRITEBYTECODE=1 "
)

func pythonCommands(p *project) []command {
	if p.dir != top && !p.has("**/*.py **/*.pyi **/*.ipynb") {
		return nil // a folder such as config/ holds only the settings for code that lies elsewhere
	}
	runner, install := pythonManager(p)
	found := []command{install}
	switch {
	case p.has("ruff.toml .ruff.toml") || p.pythonSettings("ruff") != nil:
		found = append(found, command{lint, runner + "ruff check --no-cache --no-fix .", p.holds})
	case p.has(".flake8") || p.pythonSettings("flake8") != nil:
		line := runner + "flake8"
		if runner != "" {
			line += " --extend-exclude .venv"
		}
		found = append(found, command{lint, line, p.holds})
	}
	if settings := p.pythonSettings("mypy"); settings != nil {
		line := noBytecode + runner + "mypy --cache-dir=/dev/null"
		if settings["files"] == nil && settings["packages"] == nil && settings["modules"] == nil {
			line += " ." // which would override those
		}
		found = append(found, command{step: typecheck, line: line})
	}
	args, reaches := pythonTests(p)
	if args == "" {
		return found
	}
	python := runner + "python"
	if runner == "" {
		python = "python3"
		if p.has("src/*/__init__.py") { // nothing installs it
			p.pythonPath = "src"
		}
	}
	return append(found, command{tests, noBytecode + python + " " + args, reaches})
}

// pythonSettings returns a tool's settings from the first file that has any, or nil.
func (f folder) pythonSettings(tool string) table {
	for _, name := range f.find(tool + ".ini ." + tool + ".ini") {
		return iniSection(f.text(name)+"\n["+tool+"]", tool) // such a file counts even when it is empty
	}
	for _, settings := range []table{
		f.readTOML(tool + ".toml").in(tool),
		f.readTOML("pyproject.toml").in("tool." + tool + ".ini_options"), f.readTOML("pyproject.toml").in("tool." + tool),
		iniSection(f.read("tox.ini"), tool), iniSection(f.read("setup.cfg"), tool), iniSection(f.read("setup.cfg"), "tool:"+tool),
	} {
		if settings != nil {
			return settings
		}
	}
	return nil
}

// iniSection returns the values of one section of an INI file, or nil if it has no such section.
func iniSection(source, name string) table {
	var section table
	var current, key string
	for line := range strings.Lines(source) {
		trimmed := strings.TrimSpace(line)
		switch at := strings.IndexAny(line, "=:"); {
		case strings.HasPrefix(line, "["):
			current, _, _ = strings.Cut(line[1:], "]")
			if current == name && section == nil {
				section = table{}
			}
		case current != name, trimmed == "", strings.ContainsAny(trimmed[:1], "#;"):
		case key != "" && strings.ContainsAny(line[:1], " \t"):
			section[key] = strings.Join(append(section.list(key), trimmed), " ")
		case at > 0:
			key = strings.TrimSpace(line[:at])
			section[key] = line[at+1:]
		}
	}
	return section
}

// pythonManager returns the words that run a tool in the project's environment, and the command that installs that.
func pythonManager(p *project) (runner string, install command) {
	root, isMember := p.nearest(func(f folder) bool { return uvWorkspaceOf(f) != nil })
	isMember = isMember && (root.dir == p.dir || isUVMember(root, p.dir))
	switch {
	case isMember:
		members := append(filter(p.inner(), func(dir string) bool { return isUVMember(root, dir) }), p.dir)
		runner, sync := "uv run --frozen ", "uv sync --frozen"
		if !root.hasFile("uv.lock") {
			runner, sync = "uv run ", "uv sync"
		}
		if root.dir != p.dir {
			return runner, command{}
		}
		if !root.hasFile("uv.lock") {
			p.remarkf(setup, "The workspace has no uv.lock, so the set-up would write one. Commit what `uv lock` writes, unless git ignores it.")
		}
		return runner, command{setup, sync + " --all-packages" + p.toolFlags(members, "--extra", "--group"), p.withMembers(members)}
	case p.hasFile("uv.lock"):
		return "uv run --frozen ", command{step: setup, line: "uv sync --frozen" + p.toolFlags([]string{p.dir}, "--extra", "--group")}
	case p.hasFile("poetry.lock"):
		return "poetry run ", command{step: setup, line: "poetry install --no-interaction" + p.toolFlags([]string{p.dir}, "--extras", "--with")}
	case p.hasFile("pdm.lock"):
		return "pdm run ", command{step: setup, line: "pdm sync"}
	case p.hasFile("Pipfile.lock"):
		return "pipenv run ", command{step: setup, line: "pipenv sync --dev"}
	}
	return "", command{}
}

func uvWorkspaceOf(f folder) table { return f.readTOML("pyproject.toml").in("tool.uv.workspace") }

func isUVMember(root folder, dir string) bool {
	workspace := uvWorkspaceOf(root)
	return root.lists(workspace.list("members"), dir) && !root.lists(workspace.list("exclude"), dir)
}

// toolFlags returns the flags that install the extras and groups in which some projects keep the gates' tools.
func (t *tree) toolFlags(dirs []string, extraFlag, groupFlag string) string {
	flags := map[string]bool{}
	for _, dir := range dirs {
		manifest := folder{t, dir}.readTOML("pyproject.toml")
		groups, extras := manifest.in("dependency-groups"), manifest.in("project.optional-dependencies")
		for _, tool := range []string{"pytest", "mypy", "ruff", "flake8"} {
			listsIn := func(lists table) []string {
				return filter(slices.Sorted(maps.Keys(lists)), func(name string) bool {
					return slices.ContainsFunc(lists.list(name), func(needed string) bool {
						rest, found := strings.CutPrefix(needed+" ", tool)
						return found && strings.ContainsAny(rest[:1], " <>=~![;")
					})
				})
			}
			switch inGroups, inExtras := listsIn(groups), listsIn(extras); {
			case slices.Contains(inGroups, "dev"): // it is installed unasked
			case len(inGroups) > 0:
				flags[" "+groupFlag+" "+text.ShellWord(inGroups[0])] = true
			case len(inExtras) > 0:
				flags[" "+extraFlag+" "+text.ShellWord(inExtras[0])] = true
			}
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(flags)), "")
}

// pythonTests returns the arguments with which Python runs the project's tests, or "", and the tests that they reach.
// It picks unittest only where that would find the tests, because before Python 3.12 it passes when it finds none.
func pythonTests(p *project) (args string, reaches scope) {
	own := filter(p.tests(), p.owns)
	settings := p.pythonSettings("pytest")
	source := p.join(own[:min(len(own), 50)])
	_, isAsked := p.nearest(func(f folder) bool {
		return f.pythonSettings("pytest") != nil || f.dir == p.dir && strings.Contains(f.read(pythonManifests), "pytest")
	})
	listsTests := slices.ContainsFunc(p.tests(), p.within(settings.list("testpaths")...)) || p.dir == top && settings["testpaths"] != nil
	switch {
	case len(own) == 0 && !listsTests && (!isAsked || p.dir != top || len(p.inner()) > 0):
		return "", nil
	case isAsked, strings.Contains(source, "pytest"), strings.Contains("\n"+source, "\ndef test"), p.has("conftest.py test*/conftest.py"):
		return pytestArgs(p, settings)
	case p.hasFile("manage.py"):
		return "manage.py test", p.owns
	case !strings.Contains(source, "TestCase"):
		return pytestArgs(p, settings)
	}
	return unittestArgs(p, own)
}

// pytestArgs keeps to the project's testpaths. Without any, it leaves the tests of inner projects to their own gates.
func pytestArgs(p *project, settings table) (args string, reaches scope) {
	args = "-m pytest -p no:cacheprovider"
	named := p.within(settings.list("testpaths")...)
	if len(settings.list("testpaths")) == 0 {
		named = p.owns
		var ignored []string
		for _, dir := range p.inner() {
			if inner := (folder{p.tree, dir}); !p.within(ignored...)(dir) && inner.has("**/test_*.py **/*_test.py") {
				ignored = append(ignored, p.relative(dir))
				args += " --ignore=" + text.ShellWord(p.relative(dir))
			}
		}
	}
	skipped := captures(`--ignore[= ](\S+)`, strings.Join(settings.list("addopts"), " "))
	for _, glob := range settings.list("norecursedirs") {
		skipped = append(skipped, "**/"+glob)
	}
	return args, func(file string) bool { return named(file) && !p.within(skipped...)(file) }
}

// unittestArgs starts where discovery finds the most tests. It goes down only through packages.
func unittestArgs(p *project, own []string) (args string, reaches scope) {
	startOf := func(file string) folder {
		start, _ := folder{p.tree, path.Dir(file)}.nearest(func(f folder) bool { return f.dir == p.dir || !f.hasFile("__init__.py") })
		return start
	}
	patternOf := func(file string) string {
		if strings.HasPrefix(path.Base(file), "test") {
			return ""
		}
		return " -p '*_test.py'"
	}
	argsFor := func(file string) string {
		if start := startOf(file); start.dir != p.dir {
			return "-m unittest discover -s " + pathWord(p.relative(start.dir)) + patternOf(file)
		}
		return "-m unittest discover" + patternOf(file)
	}
	counts := map[string]int{}
	for _, file := range own {
		candidate := argsFor(file)
		counts[candidate]++
		if counts[candidate] > counts[args] {
			args = candidate
		}
	}
	return args, func(file string) bool { return p.owns(file) && argsFor(file) == args }
}
