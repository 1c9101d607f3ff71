package shell

import (
	"slices"
	"strings"
)

// Options is a program's arguments, sorted the way getopt does it.
type Options struct {
	Operands []string
	Paths    []string // the operands after "--"
	flags    []flag
}

type flag struct {
	name  string // with its dashes
	value string
	rest  []string // the arguments after it and its value
}

// ParseOptions takes flags from anywhere before "--". valued names, with spaces between, those that take a value.
// A short one with a "?" after it takes a value only if that is attached, as in sed -i.bak.
func ParseOptions(args []string, valued string) Options { return parseOptions(args, valued, false) }

// ParseLeadingOptions is ParseOptions up to the first operand, for a program that starts another or takes a verb.
func ParseLeadingOptions(args []string, valued string) Options {
	return parseOptions(args, valued, true)
}

func parseOptions(args []string, valued string, leading bool) (o Options) {
	takesValue := strings.Fields(valued)
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			o.Paths = args[i+1:]
			o.Operands = append(o.Operands, o.Paths...)
			return o
		case len(arg) > 1 && arg[0] == '-':
			flags, wantsNext := splitFlags(arg, takesValue)
			last := &flags[len(flags)-1]
			if wantsNext && i+1 < len(args) {
				i++
				last.value = args[i]
			}
			last.rest = args[i+1:]
			o.flags = append(o.flags, flags...)
		case leading:
			o.Operands = args[i:]
			return o
		default:
			o.Operands = append(o.Operands, arg)
		}
	}
	return o
}

// splitFlags reads a long flag, or a cluster of short ones.
func splitFlags(arg string, takesValue []string) (flags []flag, wantsNext bool) {
	if strings.HasPrefix(arg, "--") {
		name, value, attached := strings.Cut(arg, "=")
		return []flag{{name: name, value: value}}, !attached && slices.Contains(takesValue, name)
	}
	for i := 1; i < len(arg); i++ {
		name, rest := "-"+arg[i:i+1], arg[i+1:]
		if slices.Contains(takesValue, name) {
			return append(flags, flag{name: name, value: rest}), rest == ""
		}
		if slices.Contains(takesValue, name+"?") { // its value is optional, so it must be attached
			return append(flags, flag{name: name, value: rest}), false
		}
		flags = append(flags, flag{name: name})
	}
	return flags, false
}

// Has reports whether any of the flags is given.
func (o Options) Has(names ...string) bool {
	_, found := o.first(names...)
	return found
}

func (o Options) first(names ...string) (flag, bool) {
	for _, f := range o.flags {
		if slices.Contains(names, f.name) {
			return f, true
		}
	}
	return flag{}, false
}

// HasPrefix reports whether a flag starts so.
func (o Options) HasPrefix(prefix string) bool {
	return slices.ContainsFunc(o.flags, func(f flag) bool { return strings.HasPrefix(f.name, prefix) })
}

// Values returns the value of each use of the flags.
func (o Options) Values(names ...string) (values []string) {
	for _, f := range o.flags {
		if slices.Contains(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// Operand returns one of the operands, or "" if there are too few.
func (o Options) Operand(index int) string { return at(o.Operands, index) }

func at(words []string, index int) string {
	if index < len(words) {
		return words[index]
	}
	return ""
}

func after(words []string, count int) []string { return words[min(count, len(words)):] }
