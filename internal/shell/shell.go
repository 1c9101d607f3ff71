// Package shell reads shell command lines without running them.
//
// It gives two views of a line. [Parse] returns the line as it is written: its statements, how they are joined, and
// their words with positions. [Tracer] follows the line as a shell would, with variables, globs and folders worked out,
// and tells an observer of each command. Both look through the same wrappers, such as env, sudo and sh -c.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word for what only running the line would tell.
const Unknown = "\uFFFD"

// IsKnown reports whether all of a word could be told.
func IsKnown(word string) bool { return !strings.Contains(word, Unknown) }

// Script is a list of statements.
type Script []*Statement

// Parse reads source in bash's syntax. An error is fit to show as it is: it gives the line and column of the fault.
func Parse(source string) (Script, error) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(source), "")
	if err != nil {
		return nil, err
	}
	b := builder{source: source, built: map[*syntax.Stmt]*Statement{}}
	return b.script(file.Stmts), nil
}
