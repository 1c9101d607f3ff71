package settings

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"flow/hygiene/internal/strs"
	"flow/internal/shell"
)

// script follows a shell script to learn which commands can fail it.
//
// Its methods pass two facts down. muted says why a failure here fails nothing, or is empty.
// decisive is true where the statement's status becomes that of the script.
type script struct {
	reader *reader
	// origin is what the script's checks share, at its first line.
	origin             check
	errexit, pipefail  bool
	variables          variables
	text               string
	exited, doesAnyJob bool
}

var templatePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$?\{\{.*?\}\}|\{[a-z_]+(:[^{}]*)?\}`)
})

// run records the checks that source makes.
func (s *script) run(source string) {
	s.text = templatePattern().ReplaceAllLiteralString(source, "$TEMPLATE")
	s.variables = variables{}
	if statements, err := shell.Parse(s.text); err == nil {
		s.list(statements, s.origin.muted, true)
		return
	}
	// Another shell's script still has lines that read as commands.
	for line := range strings.Lines(s.text) {
		if statements, err := shell.Parse(line); err == nil {
			s.text = line
			s.list(statements, s.origin.muted, true)
		}
		s.origin.at.Line++
	}
	s.doesAnyJob = true
}

// list follows statements in a row, of which only the last can be decisive.
func (s *script) list(statements shell.Script, muted string, decisive bool) {
	for i, statement := range statements {
		s.statement(statement, muted, decisive && i == len(statements)-1)
	}
}

func (s *script) statement(statement *shell.Statement, muted string, decisive bool) {
	if statement.Background && !strings.Contains(s.text, "wait") || statement.Negated {
		muted = "its status is ignored"
	}
	switch statement.Kind {
	case shell.Simple:
		if !decisive && !s.errexit && !strings.Contains(s.text, "$?") {
			muted = cmp.Or(muted, "a later command decides the status")
		}
		s.call(statement, muted)
	case shell.And:
		s.statement(statement.Left, muted, decisive)
		s.branch(shell.Script{statement.Right}, muted, decisive)
	case shell.Or:
		s.or(statement.Left, statement.Right, muted, decisive)
	case shell.Pipe:
		keepsStatus := s.pipefail || strings.Contains(s.text, "PIPESTATUS")
		s.statement(statement.Left, cmp.Or(muted, unless(keepsStatus, "a pipe hides its status")), decisive)
		s.branch(shell.Script{statement.Right}, muted, decisive)
	case shell.If:
		s.conditional(statement, muted, decisive)
	case shell.Block:
		s.list(statement.Branches[0].Body, muted, decisive)
	case shell.Function:
		s.branch(statement.Branches[0].Body, muted, true)
	case shell.Subshell, shell.Loop, shell.Case:
		for _, branch := range statement.Branches {
			s.branch(branch.Body, muted, decisive)
		}
	case shell.Substitution, shell.Other:
	}
}

// branch follows statements that may not run, so that an exit in them ends nothing else.
func (s *script) branch(statements shell.Script, muted string, decisive bool) {
	exited := s.exited
	s.list(statements, muted, decisive)
	s.exited = exited
}

// or follows command || handler.
func (s *script) or(command, handler *shell.Statement, muted string, decisive bool) {
	s.statement(command, cmp.Or(muted, unless(s.fails(handler, true), "|| "+handler.Source)), true)
	mayFail := !strs.Listed("true :", command.Source)
	s.branch(shell.Script{handler}, cmp.Or(muted, unless(mayFail, "it never runs")), decisive)
}

// conditional follows an if statement. A check in a condition counts if some branch fails the script.
func (s *script) conditional(statement *shell.Statement, muted string, decisive bool) {
	for _, branch := range statement.Branches {
		for _, condition := range branch.Condition {
			plain := *condition
			plain.Negated = false
			s.statement(&plain, cmp.Or(muted, unless(s.fails(statement, false), "it is only a condition")), true)
		}
		never := len(branch.Condition) == 1 && branch.Condition[0].Text == "false"
		s.branch(branch.Body, cmp.Or(muted, unless(!never, "it never runs")), decisive)
	}
}

func unless(fine bool, reason string) string {
	if fine {
		return ""
	}
	return reason
}

// fails reports whether a handler passes a failure on: it exits, keeps the status or, if retries count, tries again.
func (s *script) fails(handler *shell.Statement, retriesCount bool) bool {
	return handler.Contains(func(statement *shell.Statement) bool {
		if statement.Kind != shell.Simple {
			return false
		}
		words := s.variables.expandAll(statement.Args)
		if len(words) == 0 || strs.Listed("false die fail", words[0]) {
			return true
		}
		if strs.Listed("exit return", words[0]) {
			return !slices.Contains(words, "0")
		}
		retried, _, _ := toolOf(words)
		return retriesCount && retried != ""
	})
}

// call follows a simple command.
func (s *script) call(statement *shell.Statement, muted string) {
	words := s.variables.expandAll(statement.Args)
	if len(words) == 0 {
		for _, assignment := range statement.Assignments {
			s.variables[assignment.Name] = s.variables.expand(assignment.Value)
		}
		return
	}
	s.doesAnyJob = s.doesAnyJob || !strs.Listed("echo printf true : exit", words[0])
	if s.exited {
		muted = "it comes after an exit"
	}
	switch words[0] {
	case "exit":
		s.exited = true
	case "set":
		s.setOptions(words[1:])
	default:
		c := s.origin
		c.muted = muted
		c.at.Line += statement.Line - 1
		s.reader.addCommand(c, words)
	}
}

// setOptions follows the arguments of set.
func (s *script) setOptions(args []string) {
	turnsOn := !slices.Contains(args, "+o")
	for _, arg := range args {
		if arg == "pipefail" {
			s.pipefail = turnsOn
		} else if arg == "errexit" || strings.IndexAny(arg, "-+") == 0 && strings.Contains(arg, "e") {
			s.errexit = turnsOn && arg[0] != '+'
		}
	}
}
