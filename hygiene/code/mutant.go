package code

import (
	"cmp"
	"fmt"
	"strings"

	"flow/hygiene/internal/syntax"
	"flow/internal/text"
)

// Mutant is a function with one statement put in that breaks it.
type Mutant struct {
	Function *Function
	// Does says what the broken function does, as in "return 7919 at once".
	Does string

	before   *statement
	inserted string
}

// Trap returns the mutant that raises an error on entering a block. Tests that still pass do not run the block.
func (f *Function) Trap(block *Block) Mutant {
	return Mutant{
		Function: f, Does: "raise an error " + f.when(block),
		before: block.first, inserted: fmt.Sprintf(f.file.trap, wrongString),
	}
}

// WrongResults returns the mutants that return a wrong constant of a plausible kind on entering a block.
// Tests that fail for any one of them notice the function. There are none if no such constant can be written.
func (f *Function) WrongResults(block *Block) []Mutant {
	if block.first.inClosure {
		return nil
	}
	values, doesNothing := f.wrongValues()
	var mutants []Mutant
	for _, value := range values {
		written := value
		if value == "" && f.file.isTypeScript() {
			written = "undefined"
		}
		mutants = append(mutants, Mutant{
			Function: f, Does: strings.TrimSpace("return "+text.Shorten(text.Line(value), 60)) + " " + f.when(block),
			before: block.first, inserted: fmt.Sprintf(f.file.leave, written),
		})
	}
	// An old function may have been mended so that it fails less. Then doing nothing is as good, and it need only run.
	if doesNothing && !f.IsNew() {
		mutants = append(mutants, f.Trap(block))
	}
	return mutants
}

func (l *language) isTypeScript() bool {
	return l.grammar == syntax.TypeScript || l.grammar == syntax.TSX
}

func (f *Function) when(block *Block) string {
	if block.After == nil {
		return "at once"
	}
	return fmt.Sprintf("at line %d", block.Line)
}

// Content returns the function's whole file, broken.
func (m Mutant) Content() []byte {
	f := m.Function.file
	start, end := f.span(m.before.node)
	format := cmp.Or(m.before.wrap, "%s %s")
	if f.grammar == syntax.Python {
		format = "%s; %s"
		if indent := f.source[strings.LastIndexByte(f.source[:start], '\n')+1 : start]; strings.TrimSpace(indent) == "" {
			format = "%s\n" + indent + "%s"
		}
	}
	return []byte(f.source[:start] + fmt.Sprintf(format, m.inserted, f.source[start:end]) + f.source[end:])
}
