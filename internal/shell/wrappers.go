package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/text"
)

// wrapper is a program that starts the command in its operands. Flags are listed with spaces between.
type wrapper struct {
	program string
	verb    string // must come first, as in uv run
	valued  string // flags that take a value
	own     int    // operands before the command
	inShell bool   // the command runs in the calling shell, so that a cd lasts

	chdir  string // flags that name the folder to start in
	unset  string // flags that name a variable to remove
	clear  string // flags that empty the environment
	split  string // flags whose value is split into more arguments
	lookup string // flags that make it print the command's path and start nothing
}

var wrappers = []wrapper{
	{
		program: "env", valued: "-u -C -S --unset --chdir --split-string",
		chdir: "-C --chdir", unset: "-u --unset", clear: "- -i --ignore-environment", split: "-S --split-string",
	},
	{program: "command", inShell: true, lookup: "-v -V"},
	{program: "builtin", inShell: true},
	{program: "exec", valued: "-a"},
	{program: "sudo", valued: "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir", chdir: "-D --chdir"},
	{program: "doas", valued: "-u -C"},
	{program: "time", valued: "-f -o --format --output"},
	{program: "timeout", valued: "-s -k --signal --kill-after", own: 1},
	{program: "nice", valued: "-n --adjustment"},
	{program: "ionice", valued: "-c -n"},
	{program: "stdbuf", valued: "-i -o -e"},
	{program: "flock", valued: "-w -E --timeout", own: 1},
	{program: "watch", valued: "-n --interval"},
	{program: "nohup"},
	{program: "setsid"},
	{program: "busybox"},
	{program: "xvfb-run", valued: "-e -f -n -p -s -w --error-file --auth-file --server-num --server-args --wait"},
	{program: "cross-env"},
	{program: "npx", valued: "-p --package"},
	{program: "bunx", valued: "-p --package"},
	{program: "npm", verb: "exec"},
	{program: "pnpm", verb: "exec"},
	{program: "uvx", valued: "-p --from --with --python"},
	{program: "uv", verb: "run", valued: "-p --with --project --python"},
	{program: "poetry", verb: "run"},
	{program: "pipenv", verb: "run"},
	{program: "pdm", verb: "run"},
	{program: "bundle", verb: "exec"},
}

// StartsCommands reports whether a program may start a command that its arguments name: a wrapper, a shell or xargs.
func StartsCommands(program string) bool {
	wraps := slices.ContainsFunc(wrappers, func(w wrapper) bool { return w.program == program })
	return wraps || isShell(program) || program == "xargs"
}

// programName returns a program's name without its folder.
func programName(word string) string { return strings.TrimSuffix(filepath.Base(word), ".exe") }

// launch is what a wrapper does with its arguments.
type launch struct {
	words       []string // the command
	script      string   // in place of words, if they have yet to be split
	onlyLooksUp bool
	inShell     bool
	dirs        []string
	env         Changes
}

// unwrap looks through one wrapper, if the program is one.
func unwrap(program string, args []string) (launch, bool) {
	for _, w := range wrappers {
		switch {
		case w.program != program:
		case w.verb == "":
			return w.launch(args), true
		case w.verb == at(args, 0):
			return w.launch(args[1:]), true
		}
	}
	return launch{}, false
}

func (w wrapper) launch(args []string) launch {
	clearFlags := strings.Fields(w.clear)
	o := ParseLeadingOptions(args, w.valued)
	if o.Operand(0) == "-" && slices.Contains(clearFlags, "-") { // getopt takes a lone dash for an operand
		dash := len(args) - len(o.Operands)
		o = ParseLeadingOptions(slices.Concat(args[:dash], args[dash+1:]), w.valued)
		o.flags = append(o.flags, flag{name: "-"})
	}
	l := launch{
		onlyLooksUp: o.Has(strings.Fields(w.lookup)...),
		inShell:     w.inShell,
		dirs:        o.Values(strings.Fields(w.chdir)...),
		env:         Changes{Cleared: o.Has(clearFlags...), Values: map[string]string{}},
	}
	for _, name := range o.Values(strings.Fields(w.unset)...) {
		l.env.Values[name] = ""
	}
	if split, found := o.first(strings.Fields(w.split)...); found {
		l.script = w.program + " " + split.value + " " + quoteAll(split.rest)
		return l
	}
	l.words = after(o.Operands, w.own)
	for !w.inShell && strings.Contains(at(l.words, 0), "=") {
		name, value, _ := strings.Cut(l.words[0], "=")
		l.env.Values[name] = value
		l.words = l.words[1:]
	}
	return l
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = text.ShellWord(word)
	}
	return strings.Join(quoted, " ")
}
