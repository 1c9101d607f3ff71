package shell

import (
	"path/filepath"
	"slices"
	"strings"
)

const builtins = `: . [ alias break cd command continue echo eval exec exit export false getopts hash kill local printf pwd
	read readonly return set shift source test trap true type ulimit umask unset wait`

// Needs is what a command line needs to have installed.
type Needs struct {
	// Programs are those that it names outright, each once and in order. Builtins, its own functions and
	// relative paths are left out. So is what a wrapper starts, which the wrapper may find elsewhere.
	Programs []string
	// Certain is false if the line has alternatives or may change the PATH, so that it might do without one.
	Certain bool
}

// NeedsOf returns the programs that a command line needs. Its error is that of Parse.
func NeedsOf(line string) (Needs, error) {
	script, err := Parse(line)
	if err != nil {
		return Needs{}, err
	}
	needs := Needs{Certain: !strings.Contains(line, "PATH=")}
	known := strings.Fields(builtins)
	script.Walk(func(s *Statement) {
		program := bareProgram(s)
		isInstalled := filepath.IsAbs(program) || filepath.Base(program) == program
		switch {
		case s.Kind == Function:
			known = append(known, s.Name)
		case s.Kind == If, s.Kind == Case, s.Kind == Or, program == ".", program == "source", program == "eval":
			needs.Certain = false
		case isInstalled && !slices.Contains(known, program):
			needs.Programs = append(needs.Programs, program)
			known = append(known, program)
		}
	})
	return needs, nil
}

// bareProgram returns a statement's first word if that has no quotes or expansions, or else "".
func bareProgram(s *Statement) string {
	if len(s.Args) == 0 {
		return ""
	}
	if slices.ContainsFunc(s.Args[0].Parts, func(part Part) bool { return part.Kind != Literal || part.Quoted }) {
		return ""
	}
	return s.Args[0].Value
}
