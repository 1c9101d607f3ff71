package shell

import (
	"slices"
	"strings"
)

// run tells the observer of a command whose words are expanded, and follows what it starts in turn.
func (p *Process) run(words []string) string {
	p.trace.depth++
	defer func() { p.trace.depth-- }()
	if len(words) == 0 || !p.trace.step() {
		return ""
	}
	program, args := programName(words[0]), words[1:]
	output := p.trace.tracer.Observer.Command(p.fork(), program, args)
	if l, wraps := unwrap(program, args); wraps {
		return p.launch(l)
	}
	if isShell(program) {
		return p.fork().shell(parseShellArgs(args))
	}
	if program == "xargs" {
		p.fork().xargs(args)
		return Unknown
	}
	if printed, found := p.builtin(program, args); found {
		return printed
	}
	return output
}

func (p *Process) launch(l launch) string {
	if l.onlyLooksUp {
		return at(l.words, 0)
	}
	if l.inShell {
		return p.run(l.words)
	}
	child := p.fork()
	child.Enter(l.dirs...)
	child.Env = child.Env.then(l.env)
	if l.script != "" {
		return child.script(l.script)
	}
	return child.run(l.words)
}

func (p *Process) shell(given shellArgs) string {
	switch given.source {
	case inlineScript:
		p.params = given.params
		return p.script(given.script)
	case stdinScript:
		source := p.Stdin
		p.Stdin = ""
		return p.script(source)
	case fileScript:
		p.reads(given.script)
	case noScript:
	}
	return Unknown
}

func (p *Process) xargs(args []string) {
	o := ParseLeadingOptions(args, "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs")
	p.reads(o.Values("-a", "--arg-file")...)
	items := strings.Fields(p.Stdin)
	placeholder := at(o.Values("-I"), 0)
	if placeholder == "" {
		p.run(slices.Concat(o.Operands, items))
		return
	}
	if len(items) == 0 {
		items = []string{Unknown}
	}
	for _, item := range items {
		p.run(Fill(o.Operands, placeholder, item))
	}
}

// Fill returns a command's words with a value in place of each placeholder, as xargs -I and find -exec make them.
func Fill(words []string, placeholder, value string) []string {
	filled := make([]string, len(words))
	for i, word := range words {
		filled[i] = strings.ReplaceAll(word, placeholder, value)
	}
	return filled
}
