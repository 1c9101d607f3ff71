package settings

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"flow/hygiene/internal/strs"
)

func (r *reader) origin(name string, line int) check {
	return check{place: place{r.home, name}, at: r.at(line)}
}

func (r *reader) packageScripts(root *node) {
	for _, object := range root.children {
		for _, entry := range slices.Concat(object.get("scripts").children, object.get("tasks").children) {
			s := script{reader: r, origin: r.origin(entry.key, entry.line)}
			if s.run(entry.value); !s.doesAnyJob {
				r.markIdle(s.origin.place, s.origin.at)
			}
		}
	}
}

func (r *reader) shellFile(*node) {
	shebang, _, _ := strings.Cut(r.Text, "\n")
	s := script{reader: r, origin: r.origin("", 1), errexit: strings.HasPrefix(shebang, "#!") && strings.Contains(shebang, " -e") || strings.Contains(r.Path, ".husky")}
	s.run(r.Text)
}

// addDefaults records arguments that a file adds to every run of a tool.
func (r *reader) addDefaults(tool string, args []string, line int) {
	c := r.origin("defaults", line)
	c.isDefaults = true
	r.addCommand(c, append([]string{tool}, args...))
}

func (r *reader) optionsFile(*node) {
	list, _ := parseList(r.Text)
	tool := map[string]string{".rspec": "rspec", "mocha.opts": "mocha", "maven.config": "mvn"}[path.Base(r.Path)]
	r.addDefaults(tool, splitWords(strings.Join(list.values(), " ")), 1)
}

// pythonCommands reads pytest's addopts, the commands of tox and its like, and a task runner's tasks.
func (r *reader) pythonCommands(root *node) {
	var visit func(n *node, name string)
	visit = func(n *node, name string) {
		switch {
		case n.key == "addopts":
			var args []string
			for _, value := range n.values() {
				if strings.HasPrefix(value, "-") {
					args = append(args, splitWords(value)...)
				} else {
					args = append(args, value)
				}
			}
			r.addDefaults("pytest", args, n.line)
		case strs.Listed("tool.poe.tasks tool.pdm.scripts tool.taskipy.tasks", name):
			r.pythonTask(n.key, n)
		case n.key == "commands":
			for _, command := range n.children {
				s := script{reader: r, origin: r.origin(name, command.line), errexit: true}
				s.origin.isJob = true
				// A table among the words is a placeholder for arguments.
				words := []string{command.value}
				for _, word := range command.children {
					words = append(words, word.value)
				}
				text, ignored := strings.CutPrefix(strings.TrimSpace(strings.Join(words, " ")), "-")
				s.origin.muted = unless(!ignored && !r.ignoresOutcome(name), "tox ignores its outcome")
				if factor, rest, found := strings.Cut(text, ": "); found && !strings.Contains(factor, " ") {
					text = rest
				}
				s.run(strings.ReplaceAll(text, "{posargs:", "${posargs:-"))
			}
		case len(name) < 500:
			for _, child := range n.children {
				visit(child, strings.TrimPrefix(name+"."+n.key, "."))
			}
		}
	}
	visit(root, "")
}

// pythonTask reads a task of poe, pdm or taskipy: a command line, a list of them, or a table that holds either.
func (r *reader) pythonTask(name string, n *node) {
	if n.value != "" {
		s := script{reader: r, origin: r.origin(name, n.line)}
		s.run(n.value)
	}
	ignoresFailure := func(holder *node) bool {
		value := holder.get("ignore_fail").value
		return isOn(value) || value == "return_zero"
	}
	// An inline table has each of its keys in a node of its own.
	if ignoresFailure(n) || slices.ContainsFunc(n.children, ignoresFailure) {
		return
	}
	for _, child := range n.children {
		if child.key == "" || strs.Listed("cmd shell sequence composite", child.key) {
			r.pythonTask(name, child)
		}
	}
}

func (r *reader) ignoresOutcome(section string) bool {
	return slices.ContainsFunc(r.entries, func(e entry) bool { return e.name == section+".ignore_outcome" && isOn(e.value) })
}

func (r *reader) noxSessions(*node) {
	tokens := scan(r.Text)
	for i, t := range tokens {
		if !t.is("session.run") {
			continue
		}
		var words []string
		for _, arg := range tokens[i+1:] {
			if arg.is(") =") {
				break
			} else if arg.quoted {
				words = append(words, arg.text)
			}
		}
		c := r.origin("", t.line)
		c.isJob = true
		r.addCommand(c, words)
	}
}

var (
	assignmentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:export +)?(\w+)\s*([:?+]*)=\s*(.*)`) })
	variablePattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[({]\w+[)}]|\{\{ *\w+ *\}\}`) })
)

// recipes reads a Makefile or a justfile.
func (r *reader) recipes(*node) {
	lines := strings.Split(r.Text, "\n")
	for i := len(lines) - 2; i >= 0; i-- {
		if start, continued := strings.CutSuffix(lines[i], "\\"); continued && len(lines[i+1]) < 10_000 {
			lines[i], lines[i+1] = start+" "+strings.TrimSpace(lines[i+1]), ""
		}
	}
	expand := variablesOf(lines)
	ignoresAll := unless(!strings.Contains("\n"+r.Text, "\n.IGNORE:") && !slices.Contains(strings.Fields(expand("$(MAKEFLAGS)")), "-i"), "make ignores errors")
	target := ""
	for i, line := range lines {
		code := strings.TrimSpace(line)
		if code == "" || code[0] == '#' {
			continue
		}
		if indentOf(line) == 0 {
			name, rest, isRule := strings.Cut(code, ":")
			if !isRule || assignmentPattern().MatchString(code) || strings.ContainsAny(code[:1], ".[") { // or a justfile's attribute
				continue
			}
			target = name
			rest, _, _ = strings.Cut(rest, "#")
			rest, code, _ = strings.Cut(rest, ";")
			if strings.TrimSpace(rest) == "" {
				r.markIdle(place{r.home, target}, r.at(i+1))
			}
			for needed := range strings.FieldsSeq(rest) {
				r.addCommand(r.origin(target, i+1), []string{"make", needed})
			}
		}
		command := strings.TrimLeft(code, "@+- ")
		s := script{reader: r, origin: r.origin(target, i+1), pipefail: strings.Contains(r.Text, "pipefail")}
		s.origin.muted = cmp.Or(ignoresAll, unless(!strings.Contains(code[:len(code)-len(command)], "-"), "its line starts with -"))
		if s.run(strings.ReplaceAll(expand(command), "$$", "$")); s.doesAnyJob {
			delete(r.idle, s.origin.place)
		}
	}
}

// variablesOf returns a function that expands the variables that the lines assign.
func variablesOf(lines []string) func(string) string {
	variables := map[string]string{"MAKE": "make"}
	for _, line := range lines {
		if m := assignmentPattern().FindStringSubmatch(line); m != nil && m[2] == "+" {
			variables[m[1]] += " " + m[3]
		} else if m != nil {
			variables[m[1]] = m[3]
		}
	}
	return func(text string) string {
		for round := 0; round < 4 && len(text) < 2000; round++ {
			text = variablePattern().ReplaceAllStringFunc(text, func(use string) string {
				name := strings.Trim(use, "$(){} ")
				if value, known := variables[name]; known && len(value) < 2000 {
					return value
				}
				return "$" + name
			})
		}
		return text
	}
}
