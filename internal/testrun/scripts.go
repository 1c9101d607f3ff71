package testrun

import (
	"path"
	"slices"
	"strings"

	"flow/internal/shell"
)

// An interpreter runs the file named by its first argument that is not an option.
type interpreter struct {
	names      string
	subcommand string // comes before the file, and is optional
	noScript   string // options after which the arguments are code, a module or selectors
	valued     string // options that take the next argument
}

func interpreters() []interpreter {
	return []interpreter{
		{names: "python pypy py", noScript: "-c -m", valued: "-W -X"},
		{names: "node nodejs tsx ts-node", noScript: "-e -p -c --eval --print --check --test --run", valued: "-r --require --import --loader"},
		{names: "deno bun", subcommand: "run", noScript: "-e test eval lint fmt check build x"},
		{names: "ruby perl lua Rscript", noScript: "-e -E -c -S -ne -pe", valued: "-I -r"},
		{names: "php pwsh", noScript: "-r -l -c -Command", valued: "-d"},
	}
}

// Scripts returns the relative paths that a command line runs or hands to an interpreter.
func Scripts(command string) []string {
	var found []string
	collectScripts(command, ".", func(script string) {
		if !slices.Contains(found, script) {
			found = append(found, script)
		}
	})
	return found
}

// collectScripts adds the scripts of a command line that starts in dir.
func collectScripts(command, dir string, add func(string)) {
	if script, err := shell.Parse(command); err == nil {
		walkScripts(script, dir, add)
	}
}

// walkScripts adds the scripts of statements that start in dir, and returns the folder in which they end.
func walkScripts(script shell.Script, dir string, add func(string)) string {
	for _, statement := range script {
		dir = followCall(statement.Call(), dir, add)
		end := walkScripts(statement.Children, dir, add)
		if statement.Kind != shell.Subshell && statement.Kind != shell.Substitution {
			dir = end
		}
	}
	return dir
}

// followCall adds the scripts of one command, and returns the folder in which it leaves the shell.
func followCall(call shell.Call, dir string, add func(string)) string {
	start := dir
	for _, folder := range call.Dirs {
		start = resolve(start, folder)
	}
	var names []string
	switch {
	case len(call.Words) == 0:
	case call.Words[0] == "cd":
		return changeDir(dir, call.Words)
	case call.Inline != "":
		collectScripts(call.Inline, start, add)
	case call.File != "":
		names = []string{call.File}
	default:
		names = scriptsOf(call.Words)
	}
	for _, name := range names {
		if script := resolve(start, name); script != shell.Unknown {
			add(script)
		}
	}
	return dir
}

func changeDir(dir string, args []string) string {
	if len(args) == 1 {
		return shell.Unknown
	}
	return resolve(dir, args[len(args)-1])
}

// resolve returns a name as a path from where the line starts, or Unknown if it is absolute or cannot be told.
func resolve(dir, name string) string {
	if name == "" || name == "-" || name[0] == '~' || path.IsAbs(name) || strings.ContainsAny(dir+name, shell.Unknown+"*?:") {
		return shell.Unknown
	}
	return path.Join(dir, strings.ReplaceAll(name, `\`, "/"))
}

// scriptsOf returns the file that a command runs, if it is a path or is given to an interpreter.
func scriptsOf(args []string) []string {
	program := strings.TrimRight(path.Base(args[0]), "0123456789.")
	for _, in := range interpreters() {
		if oneOf(program, in.names) {
			return in.script(args[1:])
		}
	}
	if len(args) > 2 && program == "go" && args[1] == "run" && path.Ext(args[2]) == ".go" {
		return args[2:3]
	}
	if strings.ContainsAny(args[0], `/\`) || oneOf(path.Ext(args[0]), ".py .sh") {
		return args[:1]
	}
	return nil
}

func (in interpreter) script(args []string) []string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-" || oneOf(arg, in.noScript):
			return nil
		case oneOf(arg, in.valued):
			i++
		case !strings.HasPrefix(arg, "-") && arg != in.subcommand:
			return args[i : i+1]
		}
	}
	return nil
}

func oneOf(word, choices string) bool { return slices.Contains(strings.Fields(choices), word) }
