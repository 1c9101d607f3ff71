package detect

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// makefiles are in the order in which make looks for them.
const makefiles = "GNUmakefile makefile Makefile"

// makefile is what a Makefile and those that it includes define, whatever conditions they put on it.
type makefile struct {
	rules     map[string]rule
	variables map[string]string
	first     string // the default target
}

type rule struct{ needs, recipe []string }

func makeCommands(p *project) []command {
	rules := p.makefile(makefiles).rules
	choose := func(wanted step, targets string) command {
		var lines []string
		for target := range strings.FieldsSeq(targets) {
			if _, defined := rules[target]; defined {
				lines = append(lines, "make "+target)
			}
		}
		line, calls := p.firstSafe(wanted, lines)
		return command{wanted, line, p.testsRunBy(calls)}
	}
	return []command{choose(lint, "lint lint-check"), choose(typecheck, "typecheck"), choose(tests, "test check")}
}

func (f folder) makefile(names string) makefile {
	source := f.readFirst(names)
	for _, included := range captures(`(?m)^-?include\s+(.*)`, source) {
		source += f.read(included)
	}
	m := makefile{rules: map[string]rule{}, variables: map[string]string{"MAKE": "make"}}
	assignment := regexp.MustCompile(`^(?:export\s+|override\s+)?([\w.-]+)\s*[:?+!]*=\s*(.*)`)
	for _, definition := range regexp.MustCompile(`(?ms)^define\s+([\w.-]+)[^\n]*\n(.*?)^endef`).FindAllStringSubmatch(source, -1) {
		m.variables[definition[1]] = definition[2]
	}
	var targets []string
	for line := range strings.Lines(strings.ReplaceAll(source, "\\\n", " ")) {
		var added rule
		statement, _, _ := strings.Cut(line, "#")
		heads, rest, isRule := strings.Cut(statement, ":")
		if strings.HasPrefix(line, "\t") {
			added.recipe = []string{line}
		} else if parts := assignment.FindStringSubmatch(statement); parts != nil {
			m.variables[parts[1]] = strings.TrimSpace(m.variables[parts[1]] + " " + parts[2])
		} else if isRule {
			needs, recipe, _ := strings.Cut(strings.TrimLeft(rest, ":"), ";")
			targets, added = strings.Fields(m.expand(heads)), rule{needs: []string{needs}, recipe: []string{recipe}}
		}
		for _, target := range targets {
			old := m.rules[target]
			m.rules[target] = rule{slices.Concat(old.needs, added.needs), slices.Concat(old.recipe, added.recipe)}
			if m.first == "" && !strings.HasPrefix(target, ".") {
				m.first = target
			}
		}
	}
	return m
}

// expand writes the variables of a line out. One that is not defined becomes its name, which is often its tool's.
func (m makefile) expand(line string) string {
	const maxDepth, maxLength = 5, 1 << 14
	if !strings.Contains(line, "$") {
		return line
	}
	reference := regexp.MustCompile(`\$\$|\$[({](?:call )?([\w.-]+)(?:,[^()]*)?[)}]`)
	for range maxDepth {
		grown := 0
		line = reference.ReplaceAllStringFunc(line, func(written string) string {
			name := reference.FindStringSubmatch(written)[1]
			value, defined := m.variables[name]
			grown += len(value)
			switch {
			case name == "" || grown > maxLength:
				return written
			case defined:
				return value
			}
			return path.Base(strings.ToLower(name))
		})
	}
	return strings.ReplaceAll(line, "$$", "$")
}
