// Package detect finds the projects in a repository, and proposes the gates and the set-up that they support.
// It reads their files and runs none of them.
package detect

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flow/internal/config"
	"flow/internal/text"
)

// Findings is what a repository's files say of how to check it.
type Findings struct {
	config.Proposal
	Kinds     []string // such as "Go" and "Node"
	Uncovered []string // the folders with tests that no gate runs
	Remarks   []string // on commands that were left out, and on what the others need
}

// step is what a command is for.
type step string

const (
	lint      step = "lint"
	typecheck step = "typecheck"
	tests     step = "tests"
	setup     step = "setup"
)

// scope reports whether a command takes in a file, given by its path from the top of the repository.
type scope func(file string) bool

// command is one thing that a project can run in its folder.
type command struct {
	step    step
	line    string
	reaches scope // nil for the project's own files, without those of the projects inside it
}

// kind says how to recognise one kind of project, and what it can run.
type kind struct {
	name       string
	manifests  string // globs for the names of the files that mark its folder
	extensions string // of its tests; empty for any
	commands   func(*project) []command

	loose      string // globs that mark one without a manifest, at the top or one folder down
	amongTests bool   // a folder of tests may hold one
	fallback   bool   // it is looked for only at the top, and fills only the gaps
}

func kinds() []kind {
	return []kind{
		{name: "Go", manifests: "go.mod go.work", extensions: ".go", commands: goCommands},
		{name: "Node", manifests: "package.json pnpm-workspace.yaml", extensions: scriptExtensions, commands: nodeCommands},
		{name: "Python", manifests: pythonManifests, loose: loosePythonTests, extensions: ".py", commands: pythonCommands},
		{name: "Rust", manifests: "Cargo.toml", extensions: ".rs", commands: rustCommands},
		{name: "Maven", manifests: "pom.xml", extensions: jvmExtensions, commands: mavenCommands},
		{name: "Gradle", manifests: gradleSettings + " " + gradleBuilds, extensions: jvmExtensions, commands: gradleCommands},
		{name: "Ruby", manifests: "Gemfile *.gemspec .rspec", loose: looseRubyTests, extensions: ".rb", commands: rubyCommands},
		{name: ".NET", manifests: solutions, extensions: dotnetExtensions, commands: solutionCommands, amongTests: true},
		{name: ".NET", manifests: dotnetProjects, extensions: dotnetExtensions, commands: dotnetCommands, amongTests: true},
		{name: "PHP", manifests: "composer.json", extensions: ".php", commands: phpCommands},
		{name: "Make", manifests: makefiles, commands: makeCommands, fallback: true},
	}
}

// planned is a command that was chosen, with its project.
type planned struct {
	command
	project *project
}

// plan is the commands chosen so far, those of outer projects first.
type plan []planned

// In proposes gates for the files with these paths, which it reads from content.
func In(content fs.FS, paths []string) Findings {
	files := newTree(content, paths)
	var found Findings
	var chosen plan
	for _, k := range kinds() {
		for _, p := range files.projects(k) {
			added := chosen.lacking(p)
			isSpare := k.fallback && len(added) == 0 && len(found.Kinds) > 0
			if !isSpare && !slices.Contains(found.Kinds, k.name) {
				found.Kinds = append(found.Kinds, k.name)
			}
			chosen = append(chosen, added...)
			for _, about := range slices.Sorted(maps.Keys(p.remarks)) {
				isFilled := k.fallback && slices.ContainsFunc(chosen, func(c planned) bool { return c.step == about })
				if !isFilled {
					found.Remarks = append(found.Remarks, p.remarks[about])
				}
			}
			if p.pythonPath != "" { // from the gate's own folder
				found.Env = map[string]string{"PYTHONPATH": p.pythonPath}
			}
		}
	}
	found.Gates = slices.Concat(chosen.gates(lint), chosen.gates(typecheck), chosen.gates(tests))
	found.Setup = chosen.setup()
	found.Uncovered = files.testFolders(func(file string) bool { return !chosen.runs(file) })
	for _, file := range slices.Sorted(maps.Keys(files.malformed)) {
		found.Remarks = append(found.Remarks, fmt.Sprintf("%s does not parse (%v), so gates may be missing.", file, files.malformed[file]))
	}
	return found
}

// lacking returns those of a project's commands whose work no chosen command does.
func (chosen plan) lacking(p *project) (added plan) {
	for _, c := range p.kind.commands(p) {
		if c.line == "" {
			continue
		}
		if c.reaches == nil {
			c.reaches = p.owns
		}
		work := []string{p.manifest}
		if c.step == tests {
			if run := filter(p.tests(), c.reaches); len(run) > 0 {
				work = run
			}
		}
		rivals := filter(chosen, func(other planned) bool {
			return other.step == c.step && (p.kind.fallback || other.project.kind.name == p.kind.name)
		})
		isLeft := func(file string) bool {
			return !slices.ContainsFunc(rivals, func(other planned) bool { return p.kind.fallback || other.reaches(file) })
		}
		if slices.ContainsFunc(work, isLeft) || p.kind.fallback && c.step == tests && isLeftToFallback(work, rivals) {
			added = append(added, planned{c, p})
		}
	}
	return added
}

// isLeftToFallback reports whether some tests are in a language that no kind of project has, and the top folder has no gate for tests.
func isLeftToFallback(files []string, rivals []planned) bool {
	isForeign := func(file string) bool {
		return (isNamedAsTest(file) || isCodeAmongTests(file)) &&
			!slices.ContainsFunc(kinds(), func(k kind) bool { return !k.fallback && k.isWrittenIn(file) })
	}
	return slices.ContainsFunc(files, isForeign) && !slices.ContainsFunc(rivals, func(c planned) bool { return c.project.dir == top })
}

// runs reports whether a chosen command runs a file of tests.
func (chosen plan) runs(file string) bool {
	return slices.ContainsFunc(chosen, func(c planned) bool {
		return c.step == tests && c.project.kind.isWrittenIn(file) && c.reaches(file)
	})
}

func (k kind) isWrittenIn(file string) bool {
	return k.extensions == "" || oneOf(path.Ext(file), k.extensions)
}

// setup joins the set-ups that some gate needs.
func (chosen plan) setup() string {
	var lines []string
	for _, c := range chosen {
		needsIt := func(gate planned) bool {
			return gate.step != setup && (gate.project == c.project || gate.project.kind.name == c.project.kind.name && c.reaches(gate.project.manifest))
		}
		switch dir := c.project.dir; {
		case c.step != setup || !slices.ContainsFunc(chosen, needsIt):
		case dir == top:
			lines = append(lines, c.line)
		default:
			lines = append(lines, fmt.Sprintf("(cd %s && %s)", pathWord(dir), c.line))
		}
	}
	return strings.Join(lines, " && ")
}

// gates names the commands of a step. The only one, or the first at the top, has the step's name.
// Any other has its folder or its kind as well.
func (chosen plan) gates(wanted step) []config.Gate {
	commands := filter(chosen, func(c planned) bool { return c.step == wanted })
	notWord := regexp.MustCompile(`[^a-z0-9_]+`)
	taken := map[string]bool{}
	var gates []config.Gate
	for _, c := range commands {
		dir, kind := c.project.dir, c.project.kind.name
		suffixes := []string{path.Base(dir), dir, dir + " " + kind}
		if len(commands) == 1 {
			suffixes[0] = ""
		}
		gate := config.Gate{Run: c.line}
		for i := 0; gate.Name == "" || taken[gate.Name]; i++ {
			suffix := dir + " " + strconv.Itoa(i-1)
			if i < len(suffixes) {
				suffix = suffixes[i]
			}
			gate.Name = strings.Trim(notWord.ReplaceAllString(strings.ToLower(string(wanted)+" "+suffix), "-"), "-")
		}
		if dir != top {
			gate.Dir = dir
		}
		if wanted == tests {
			gate.Role = config.RoleTests
		}
		taken[gate.Name] = true
		gates = append(gates, gate)
	}
	return gates
}

// pathWord writes a relative path as a shell's word that no program takes for a flag.
func pathWord(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return text.ShellWord(cmp.Or(name, top))
}

func oneOf(word, choices string) bool {
	for choice := range strings.FieldsSeq(choices) {
		if word == choice {
			return true
		}
	}
	return false
}

func anyOf(words []string, choices string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, choices) })
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// captures returns the first group of each match of a pattern.
func captures(pattern, source string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(source, -1) {
		found = append(found, match[1])
	}
	return found
}

// without returns source less every match of a pattern.
func without(pattern, source string) string {
	return regexp.MustCompile(pattern).ReplaceAllString(source, "")
}
