package shell

import (
	"path"
	"strings"
)

// Call is the command that a simple statement starts once its wrappers are looked through.
type Call struct {
	Words  []string // with the program first; none if nothing starts, as with command -v
	Dirs   []string // that its wrappers enter, one after the other
	Inline string   // the command line that it hands to sh -c or eval
	File   string   // the script that it hands to a shell, or sources
}

// Call looks through the wrappers of a simple statement. Other kinds have the zero Call.
func (s *Statement) Call() Call {
	var call Call
	for _, arg := range s.Args {
		call.Words = append(call.Words, arg.Value)
	}
	call.unwrap()
	if len(call.Words) == 0 {
		return call
	}
	switch program, args := call.Words[0], call.Words[1:]; {
	case program == "eval":
		call.Inline = strings.Join(args, " ")
	case program == "." || program == "source":
		call.File = ParseLeadingOptions(args, "").Operand(0)
	case isShell(programName(program)):
		switch given := parseShellArgs(args); given.source {
		case inlineScript:
			call.Inline = given.script
		case fileScript:
			call.File = given.script
		case stdinScript:
			call.File = s.inputFile()
		case noScript:
		}
	}
	return call
}

// unwrap stops at a wrapper that is given no command, and at a relative path such as bin/bundle:
// that is a file of the project, whatever its name.
func (c *Call) unwrap() {
	for len(c.Words) > 0 && !isRelativePath(c.Words[0]) {
		l, wraps := unwrap(programName(c.Words[0]), c.Words[1:])
		if !wraps {
			return
		}
		c.Dirs = append(c.Dirs, l.dirs...)
		switch {
		case l.onlyLooksUp:
			c.Words = nil
		case len(l.words) == 0:
			c.Inline = l.script
			return
		default:
			c.Words = l.words
		}
	}
}

func isRelativePath(program string) bool {
	return strings.ContainsAny(program, `/\`) && !path.IsAbs(program)
}

// inputFile returns the file that the statement's input is redirected from, or "".
func (s *Statement) inputFile() string {
	for _, redirect := range s.Redirects {
		if redirect.Kind == FromFile {
			return redirect.Target.Value
		}
	}
	return ""
}
