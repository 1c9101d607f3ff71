package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// builtin follows the commands that change the shell itself, and the few whose output is plain to see.
func (p *Process) builtin(name string, args []string) (output string, found bool) {
	switch o := ParseLeadingOptions(args, ""); name {
	case "cd", "pushd":
		p.changeFolder(cmp.Or(o.Operand(0), p.variable("HOME").Str))
	case "popd":
		p.changeFolder("-")
	case "unset", "read":
		for _, variable := range o.Operands {
			if name == "read" {
				p.set(variable, Unknown)
			} else if !o.Has("-f") {
				p.set(variable, "")
			}
		}
	case "eval":
		output = p.script(strings.Join(args, " "))
	case "trap":
		p.fork().script(o.Operand(0))
	case "which":
		output = at(args, 0)
	case "cat":
		return p.Stdin, len(args) == 0
	case "pwd":
		output = p.Dir + "\n"
	case "echo":
		output = strings.Join(o.Operands, " ") + "\n"
	case "printf":
		output = printed(o.Operand(0), after(o.Operands, 1))
	default:
		return "", false
	}
	return output, true
}

// printed follows printf as far as %s and \n go.
func printed(format string, values []string) string {
	format = strings.ReplaceAll(format, `\n`, "\n")
	switch verbs := strings.Count(format, "%"); {
	case verbs == 0:
		return format
	case verbs > 1 || !strings.Contains(format, "%s"):
		return Unknown
	}
	var output strings.Builder
	for _, value := range values {
		output.WriteString(strings.Replace(format, "%s", value, 1))
	}
	return output.String()
}

func (p *Process) changeFolder(to string) {
	switch last := len(p.earlier) - 1; {
	case to != "-":
		p.earlier = append(slices.Clip(p.earlier), p.Dir)
		p.Dir = filepath.Clean(Join(p.Dir, to))
	case last >= 0:
		p.Dir = p.earlier[last]
		p.earlier = p.earlier[:last]
	default:
		p.Dir = Unknown
	}
}
