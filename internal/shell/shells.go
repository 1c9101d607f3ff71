package shell

import (
	"slices"
	"strings"
)

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "ash"}, program)
}

// scriptSource is where a shell gets its commands.
type scriptSource int

const (
	noScript scriptSource = iota // sh -n only checks the syntax
	inlineScript
	stdinScript
	fileScript
)

// shellArgs is what the arguments of sh or its like ask for.
type shellArgs struct {
	source scriptSource
	script string   // the text of an inline script, or the path of a file
	params []string // $0 and on, of an inline script
}

func parseShellArgs(args []string) shellArgs {
	// A flag that is turned off, as in +e or +o errexit, is read as a harmless one of the same form.
	dashed := slices.Clone(args)
	for i, arg := range dashed {
		if arg == "+o" || arg == "+O" {
			dashed[i] = "-o"
		} else if strings.HasPrefix(arg, "+") {
			dashed[i] = "-e"
		}
	}
	o := ParseLeadingOptions(dashed, "-o -O --rcfile --init-file")
	operands := args[len(args)-len(o.Operands):]
	switch first := at(operands, 0); {
	case o.Has("-n"):
		return shellArgs{source: noScript}
	case o.Has("-c"):
		return shellArgs{source: inlineScript, script: first, params: after(operands, 1)}
	case o.Has("-s") || first == "" || first == "-":
		return shellArgs{source: stdinScript}
	default:
		return shellArgs{source: fileScript, script: first}
	}
}
