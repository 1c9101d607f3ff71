package testrun

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/shell"
)

// maxNesting bounds how far scripts that call scripts are followed.
const maxNesting = 6

// callsOf lists the commands of a line in their order, with those of the shell scripts, the package
// scripts and the make targets that it names in their place.
func callsOf(line, dir string, depth int) []call {
	script, err := shell.Parse(line)
	if err != nil || depth > maxNesting {
		return []call{{words: []string{strings.TrimSpace(line)}, hidden: true}}
	}
	l := &callList{dir: dir, depth: depth}
	l.addAll(script)
	return l.calls
}

type callList struct {
	calls []call
	dir   string
	depth int
}

func (l *callList) addAll(script shell.Script) {
	for _, statement := range script {
		before, dir := len(l.calls), l.dir
		l.addAll(statement.Children)
		switch statement.Kind {
		case shell.Simple:
			l.add(statement)
		case shell.Subshell, shell.Substitution:
			l.dir = dir
		case shell.Loop, shell.Function: // their commands may run again, or elsewhere
			for i := before; i < len(l.calls); i++ {
				l.calls[i].hidden = l.calls[i].mayRunTests()
			}
		}
	}
}

func (l *callList) add(statement *shell.Statement) {
	started := statement.Call()
	if len(started.Words) == 0 || statement.Text == "exit $?" {
		return
	}
	c := call{words: started.Words, dir: filepath.Join(append([]string{l.dir}, started.Dirs...)...)}
	if c.words[0] == "cd" && len(c.words) == 2 && shell.IsKnown(c.words[1]) {
		l.dir = filepath.Join(l.dir, c.words[1])
	}
	inner, isLauncher := c.launched(started)
	switch {
	case !isLauncher:
	case inner == "":
		c.hidden = true
	default:
		calls := callsOf(inner, c.dir, l.depth+1)
		isOwnRunner := started.Inline == "" && !slices.ContainsFunc(calls, func(c call) bool { return !c.isPlain() })
		if !isOwnRunner { // a script of plain tools may write a report itself
			l.calls = append(l.calls, calls...)
			return
		}
	}
	l.calls = append(l.calls, c)
}

// launched reports whether a call merely starts other commands, and returns their text if that can be read.
func (c call) launched(started shell.Call) (text string, isLauncher bool) {
	switch {
	case started.Inline != "":
		return started.Inline, true
	case started.File != "":
		return c.source(started.File), !strings.HasSuffix(started.File, "/activate")
	case oneOf(c.program(), "make gmake"):
		return c.recipes(), true
	case oneOf(c.program(), "npm pnpm yarn"):
		return c.packageScript()
	}
	if _, _, isRunner := c.runner(); isRunner || !strings.Contains(c.words[0], "/") {
		return "", false
	}
	source := c.source(c.words[0])
	first, _, _ := strings.Cut(source, "\n")
	return source, strings.HasSuffix(c.words[0], ".sh") || strings.HasPrefix(first, "#!") && strings.Contains(first+" ", "sh ")
}

// packageScript is launched for a script of package.json, with those that run before and after it.
func (c call) packageScript() (text string, isLauncher bool) {
	options := shell.ParseOptions(c.words[1:], "")
	name := options.Operand(0)
	if name == "run" || name == "run-script" {
		name = options.Operand(1)
	}
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(c.source("package.json")), &manifest) // then it has no scripts
	script, found := manifest.Scripts[name]
	if !found || options.Has("-w", "--workspace", "--workspaces", "-r", "--recursive", "--filter", "--prefix", "-C") {
		_, _, isRunner := c.runner()
		return "", !isRunner && !oneOf(name, "ci install")
	}
	given := c.words[slices.Index(c.words, name)+1:]
	return manifest.Scripts["pre"+name] + "\n" + script + " " + strings.Join(given, " ") + "\n" + manifest.Scripts["post"+name], true
}

// recipes returns the commands of the targets that a call of make names, or "" if the Makefile is not as plain as that.
func (c call) recipes() string {
	options := shell.ParseOptions(c.words[1:], "")
	if len(options.Operands) == 0 || options.Has("-C", "-f", "--directory", "--file", "-k", "--keep-going") || options.HasPrefix("-j") {
		return ""
	}
	needs, recipes := map[string][]string{}, map[string]string{}
	variables := []string{"$$", "$", "$(MAKE)", "make"}
	var target string
	for line := range strings.Lines(strings.ReplaceAll(c.source("Makefile"), "\\\n", " ")) {
		name, value, assigns := strings.Cut(line, "=")
		head, rest, declares := strings.Cut(line, ":")
		switch {
		case line[0] == '\t':
			recipes[target] += "(" + strings.TrimLeft(line, "\t@-+ ") + "\n:)\n"
		case line[0] == '#':
		case assigns:
			variables = append(variables, "$("+strings.Trim(name, " :?")+")", strings.TrimSpace(value))
		case declares:
			target = strings.TrimSpace(head)
			rest, _, _ = strings.Cut(rest, "#")
			needs[target] = append(needs[target], strings.Fields(rest)...)
		}
	}
	var text strings.Builder
	var visit func(target string)
	visit = func(target string) {
		before := needs[target]
		delete(needs, target)
		for _, other := range before {
			visit(other)
		}
		text.WriteString(recipes[target])
		delete(recipes, target)
	}
	for _, target := range options.Operands {
		if _, found := needs[target]; !found {
			return ""
		}
		visit(target)
	}
	return strings.NewReplacer(variables...).Replace(text.String())
}
