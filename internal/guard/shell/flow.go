package shell

import (
	"cmp"
	"slices"
)

// ParseFlow sorts flow's own arguments, whose flags may have one dash or two.
func ParseFlow(args []string) Options {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		} else if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
			args[i] = "-" + arg
		}
	}
	return Parse(args, "--actor --reason --title --file --to --type --complexity --bug")
}

func (c command) flow(args []string) string {
	o := ParseFlow(args)
	own := o.Operands[:len(o.Operands)-len(o.Paths)]
	worktree := func() string { return cmp.Or(c.reader.shell.Worktree(at(own, 1), c.process.Dir), Unknown) }
	switch at(own, 0) {
	case "path":
		return worktree()
	case "exec":
		c.process.Dir = worktree()
		return c.process.Start(slices.Concat(after(own, 2), o.Paths))
	}
	return Unknown
}
