package detect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"flow/internal/shell"
	"flow/internal/text"
)

// maxLines bounds the command lines that one search reads, since scripts can call each other with ever more arguments.
const maxLines = 5000

// call is a program that a command line starts in the end, and where.
type call struct {
	folder
	words []string
}

// search follows a command line through package scripts, make targets and shell scripts.
type search struct {
	seen  map[[2]string]bool
	calls []call
}

// follow returns all that a command line would start in the folder.
func (f folder) follow(line string) []call {
	s := &search{seen: map[[2]string]bool{}}
	s.line(f, line)
	return s.calls
}

// isNew reports whether something has yet to be followed in a folder, and notes that it now is.
func (s *search) isNew(f folder, what string) bool {
	key := [2]string{f.dir, what}
	if s.seen[key] || len(s.seen) >= maxLines || len(what) > maxFileSize/32 {
		return false
	}
	s.seen[key] = true
	return true
}

func (s *search) line(f folder, line string) {
	if !s.isNew(f, line) {
		return
	}
	script, err := shell.Parse(line)
	if err != nil { // its words still tell what it does
		s.words(f, strings.Fields(line))
		return
	}
	s.script(f, script)
}

// script follows statements in order, and returns the folder that they end in.
func (s *search) script(f folder, script shell.Script) folder {
	for _, statement := range script {
		if after := s.script(f, statement.Children); !strings.HasPrefix(statement.Text, "(") {
			f = after
		}
		started := statement.Call()
		switch here := f.at(path.Join(started.Dirs...)); {
		case started.Inline != "":
			s.line(here, started.Inline)
		case len(started.Words) == 2 && started.Words[0] == "cd":
			f = f.at(started.Words[1])
		case started.File != "":
			s.words(here, []string{started.File})
		default:
			s.words(here, started.Words)
		}
	}
	return f
}

func (s *search) words(f folder, words []string) {
	if len(words) == 0 {
		return
	}
	program, args := words[0], words[1:]
	switch {
	case oneOf(program, "npm pnpm yarn bun") && s.packageScript(f, program, args):
	case oneOf(program, "turbo lerna nx") && !anyOf(args, "watch"):
		s.taskRunner(f, args)
	case oneOf(program, "run-s run-p npm-run-all npm-run-all2 concurrently"):
		s.scriptList(f, args)
	case oneOf(program, "make gmake"):
		s.makeTargets(f, args)
	case program == "composer":
		operands := slices.DeleteFunc(shell.ParseOptions(args, "").Operands, func(word string) bool { return oneOf(word, "run run-script") })
		for _, name := range operands {
			for _, line := range f.composer().script(name) {
				s.line(f, line+quoted(args[slices.Index(args, name)+1:]))
			}
		}
	default:
		s.calls = append(s.calls, call{f, words})
		if file := path.Join(f.dir, program); f.hasFile(program) {
			if first, _, _ := strings.Cut(f.text(file), "\n"); oneOf(path.Ext(file), ".sh .bash") || strings.HasPrefix(first, "#!") && strings.Contains(first, "sh") {
				s.line(f, f.text(file))
			}
		}
	}
}

// packageScript follows a package manager's command, and reports whether that runs a script or a tool.
func (s *search) packageScript(f folder, manager string, args []string) bool {
	valued := "-C --dir --prefix --cwd -F --filter --workspace --include --exclude --from --workspace-concurrency"
	if manager == "npm" {
		valued += " -w"
	}
	options := shell.ParseOptions(filter(args, func(word string) bool { return word != "-ws" }), valued)
	operands := options.Operands
	filters := options.Values("-F", "--filter", "--workspace", "--include")
	if manager == "npm" {
		filters = append(filters, options.Values("-w")...)
	}
	if len(operands) > 1 && operands[0] == "workspace" {
		filters, operands = operands[1:2], operands[2:]
	}
	inMembers := len(filters) > 0 || anyOf(args, "-r --recursive --workspaces -ws workspaces")
	isBuiltIn := manager == "bun" && options.Operand(0) == "test"
	for len(operands) > 0 && oneOf(operands[0], "run run-script workspaces foreach exec") {
		operands = operands[1:]
	}
	if len(operands) == 0 || isBuiltIn {
		return false
	}
	name := operands[0]
	extra := filter(args[slices.Index(args, name)+1:], func(word string) bool { return word != "--" })
	if manager == "npm" {
		_, extra = cut(args, "--") // npm keeps the other flags for itself
	}
	f = f.at(path.Join(options.Values("-C", "--dir", "--prefix", "--cwd")...))
	switch {
	case inMembers:
		for _, member := range f.nodeMembers(filters) {
			if !s.runScript(member, name, extra) && slices.Contains(args, "exec") {
				s.words(member, append([]string{name}, extra...))
			}
		}
	case !s.runScript(f, name, extra):
		s.words(f, append([]string{name}, extra...))
	}
	return true
}

// runScript follows a package's script with those that run before and after it, and reports whether there is one.
func (s *search) runScript(f folder, name string, extra []string) bool {
	scripts := f.nodePackage().Scripts
	if scripts[name] == "" {
		return false
	}
	s.line(f, scripts["pre"+name])
	s.line(f, scripts[name]+quoted(extra))
	s.line(f, scripts["post"+name])
	return true
}

// taskRunner follows Turborepo, Lerna or Nx into the scripts of a workspace's members, and those that turbo.json runs first.
func (s *search) taskRunner(f folder, args []string) {
	args, extra := cut(args, "--")
	options := shell.ParseOptions(args, "-F --filter --scope -p --projects -t --target --targets")
	var turbo struct {
		Tasks, Pipeline map[string]struct{ DependsOn []string }
	}
	f.readJSON("turbo.json", &turbo)
	names := slices.Concat(options.Operands, options.Values("-t", "--target", "--targets"))
	asked := len(names)
	for i := 0; i < len(names); i++ {
		for _, needed := range slices.Concat(turbo.Tasks[names[i]].DependsOn, turbo.Pipeline[names[i]].DependsOn) {
			if needed = strings.TrimPrefix(needed, "^"); !slices.Contains(names, needed) {
				names = append(names, needed)
			}
		}
	}
	for _, member := range f.nodeMembers(options.Values("-F", "--filter", "--scope", "-p", "--projects")) {
		for i, name := range names {
			if i < asked {
				s.runScript(member, name, extra)
			} else {
				s.runScript(member, name, nil)
			}
		}
	}
	s.calls = append(s.calls, call{f, slices.Concat([]string{taskRunnerCall}, args, extra)}) // its flags may be the scripts'
}

// taskRunnerCall stands for the program in the call of a task runner, which checks nothing itself.
const taskRunnerCall = "the task runner"

// scriptList follows a program whose arguments are names of scripts, globs of them or command lines.
func (s *search) scriptList(f folder, args []string) {
	for _, arg := range shell.ParseOptions(args, "-n --names --prefix-colors").Operands {
		glob, rest, _ := strings.Cut(arg, " ")
		if manager, script, found := strings.Cut(glob, ":"); found && oneOf(manager, "npm pnpm yarn bun") {
			glob = script
		}
		names := filter(slices.Sorted(maps.Keys(f.nodePackage().Scripts)), func(name string) bool {
			return matches(strings.ReplaceAll(glob, ":", "/"), strings.ReplaceAll(name, ":", "/"))
		})
		for _, name := range names {
			s.runScript(f, name, strings.Fields(rest))
		}
		if len(names) == 0 {
			s.line(f, arg)
		}
	}
}

func (s *search) makeTargets(f folder, args []string) {
	options := shell.ParseOptions(args, "-C --directory -f --file")
	f = f.at(path.Join(options.Values("-C", "--directory")...))
	s.calls = append(s.calls, call{f, []string{taskRunnerCall}})
	file := cmp.Or(path.Join(options.Values("-f", "--file")...), makefiles)
	m := f.makefile(file)
	targets := filter(options.Operands, func(word string) bool { return !strings.Contains(word, "=") })
	if len(targets) == 0 {
		targets = []string{m.first}
	}
	for i := 0; i < len(targets); i++ {
		if !s.isNew(f, file+": "+targets[i]) {
			continue
		}
		found := m.rules[targets[i]]
		targets = append(targets, strings.Fields(m.expand(strings.Join(found.needs, " ")))...)
		for _, recipe := range found.recipe {
			for line := range strings.Lines(m.expand(recipe)) {
				s.line(f, strings.TrimLeft(line, "\t @+-"))
			}
		}
	}
}

// nodeMembers returns the members of a folder's workspace that some filters choose, by name or by folder.
func (f folder) nodeMembers(filters []string) (chosen []folder) {
	root := f.nodeRoot()
	for _, dir := range root.nodePackage().members {
		member := folder{f.tree, dir}
		isChosen := !slices.ContainsFunc(filters, func(glob string) bool { return !strings.HasPrefix(glob, "!") })
		for _, glob := range filters {
			glob, negated := strings.CutPrefix(glob, "!")
			glob = strings.Trim(strings.ReplaceAll(glob, "...", ""), "{}")
			name := member.nodePackage().Name
			if matches(glob, name) || matches(glob, path.Base(name)) || root.within(glob)(dir) {
				isChosen = !negated
			}
		}
		if isChosen {
			chosen = append(chosen, member)
		}
	}
	return chosen
}

func cut(words []string, separator string) (before, after []string) {
	if at := slices.Index(words, separator); at >= 0 {
		return words[:at], words[at+1:]
	}
	return words, nil
}

// quoted writes words as the further arguments of a command line.
func quoted(words []string) string {
	var line strings.Builder
	for _, word := range words {
		line.WriteString(" " + text.ShellWord(word))
	}
	return line.String()
}
