package shell

import (
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxValue stops a variable that doubles in a loop.
const maxValue = 1 << 20

// variable returns a variable's value. One that the tracer cannot look up may
// still be set in the shell that runs the line, so it is unknown rather than empty.
func (p *Process) variable(name string) expand.Variable {
	value, known := p.Env.Values[name]
	switch position, err := strconv.Atoi(name); {
	case known:
	case name == "IFS" || strings.HasPrefix(name, "HOME "): // the latter asks for ~user
		return expand.Variable{}
	case name == "PWD":
		value, known = p.Dir, true
	case (name == "@" || name == "*") && len(p.params) > 0:
		return expand.Variable{Set: true, Kind: expand.Indexed, List: p.params[1:]}
	case err == nil && position < len(p.params):
		value, known = p.params[position], true
	default:
		value, known = p.trace.tracer.Lookup(name)
	}
	if !known || len(value) > maxValue {
		value = Unknown
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

// environ gives a process's variables to the expander.
type environ struct{ process *Process }

func (e environ) Get(name string) expand.Variable { return e.process.variable(name) }

// Each lists no variable: only ${!prefix*} would ask.
func (environ) Each(func(string, expand.Variable) bool) {}

func (p *Process) expansion() *expand.Config {
	return &expand.Config{
		Env: environ{p},
		CmdSubst: func(output io.Writer, substitution *syntax.CmdSubst) error {
			_, err := io.WriteString(output, p.fork().statements(substitution.Stmts))
			return err
		},
		ProcSubst: func(substitution *syntax.ProcSubst) (string, error) {
			p.fork().statements(substitution.Stmts)
			return Unknown, nil
		},
		ReadDir2: func(dir string) ([]fs.DirEntry, error) {
			if !p.trace.step() {
				return nil, errTooMuch
			}
			return os.ReadDir(dir)
		},
	}
}

func (p *Process) fields(words ...*syntax.Word) (fields []string) {
	for _, word := range words {
		expanded, err := expand.Fields(p.expansion(), word)
		if err != nil {
			expanded = []string{p.literal(word)}
		}
		fields = append(fields, expanded...)
	}
	return fields
}

func (p *Process) literal(word *syntax.Word) string {
	value, err := expand.Literal(p.expansion(), word)
	if err != nil {
		return Unknown
	}
	return value
}

// document returns the text of a here-document or here-string.
func (p *Process) document(redirection *syntax.Redirect) string {
	if redirection.Op == syntax.WordHdoc {
		return p.literal(redirection.Word)
	}
	if redirection.Hdoc == nil {
		return ""
	}
	if delimiter := redirection.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) { // quoted
		return redirection.Hdoc.Lit()
	}
	text, err := expand.Document(p.expansion(), redirection.Hdoc)
	if err != nil {
		return Unknown
	}
	return text
}
