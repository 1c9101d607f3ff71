package code

import (
	"cmp"
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// Function is a function or method, with the closures in it.
type Function struct {
	Path, Name string
	Line       int
	// Blocks are in the order of the source. The first is where the function starts.
	Blocks []*Block
	// IsWiring is true if it has no logic of its own, and only connects other changed code with its users.
	IsWiring bool

	file       *file
	before     *file // nil if the file is new
	node, body *syntax.Node
	isMethod   bool
	existed    bool // the old file has a function of its name
	statements []*statement
}

// Block is a run of statements that are executed together: nothing before the last can leave it.
type Block struct {
	Line int
	// After is a block that must have been entered before this one can be. It is nil for the first.
	After *Block
	// Changed counts its changed statements, without those that log or only hand on an error.
	Changed int

	first *statement
}

type statement struct {
	node  *syntax.Node
	block *Block
	place
	wrap string // the format that puts another statement before it, if it stands without a block
	key  string // its text, without the statements in it, comments and white space
	arid bool   // no test should be asked to notice it

	isCompound, changed bool
}

// place is where in its function a statement stands.
type place struct {
	after                        *Block
	nested, inClosure, inHandler bool
}

// Changed counts the function's changed statements.
func (f *Function) Changed() (count int) {
	for _, block := range f.Blocks {
		count += block.Changed
	}
	return count
}

// Source returns the function's text.
func (f *Function) Source() string { return f.node.Text }

func (f *Function) readStatements() {
	if among(f.file.blocks, f.body) {
		f.readBlock(f.body, place{})
	} else if f.file.wrapValue != "" {
		f.add(f.body, f.file.wrapValue, nil, place{})
	}
}

// readBlock reads the statements of a block.
func (f *Function) readBlock(parent *syntax.Node, at place) {
	var open, first *Block
	for _, node := range parent.Parts() {
		if !f.isStatement(parent, node) {
			clause := at // it may be reached from anywhere in the block
			clause.after = cmp.Or(first, at.after)
			f.readPart(parent, node, clause)
			continue
		}
		if isInert(node, f.file.endsInValue) {
			continue
		}
		open = f.add(node, "", open, at)
		first = cmp.Or(first, open)
		at.after = open
		if f.canLeave(node) {
			open = nil
		}
	}
}

func (f *Function) isStatement(parent, node *syntax.Node) bool {
	return among(f.file.blocks, parent) && !among(f.file.clauses, node) && node.Text != "" &&
		node.Field != "value" && (parent.Is("BlockStmt") || !strs.OneOf(node.Field, "List", "Comm"))
}

// isInert reports whether a statement does nothing and must stay first, as a docstring or "use strict" must.
func isInert(node *syntax.Node, endsInValue bool) bool {
	return !endsInValue && node.Is("expression_statement") && node.Part(0).Is("string", "ellipsis")
}

// add records a statement in an open block, or else in a new one, and returns that block.
func (f *Function) add(node *syntax.Node, wrap string, open *Block, at place) *Block {
	added := &statement{node: node, block: open, place: at, wrap: wrap}
	if open == nil {
		added.block = &Block{Line: node.Line, After: at.after, first: added}
		f.Blocks = append(f.Blocks, added.block)
	}
	f.statements = append(f.statements, added)
	firstInner := len(f.statements)
	if !f.isDefinition(node) {
		at.after, at.nested = added.block, true
		f.readInside(node, at)
	}
	inner := f.statements[firstInner:]
	added.isCompound = len(inner) > 0
	added.key = f.textWithout(node, inner)
	added.arid = f.isArid(added, inner)
	return added.block
}

// readInside finds the statements within a node.
func (f *Function) readInside(node *syntax.Node, at place) {
	at.inClosure = at.inClosure || among(f.file.closures, node)
	at.inHandler = at.inHandler || among(f.file.handlers, node)
	if among(f.file.blocks, node) {
		f.readBlock(node, at)
		return
	}
	for _, part := range node.Parts() {
		f.readPart(node, part, at)
	}
}

func (f *Function) readPart(parent, part *syntax.Node, at place) {
	if part.Field == "Body" && words().checksError.MatchString(parent.Child("Cond").Source()) {
		at.inHandler = true
	}
	at.nested = true
	switch {
	case f.isDefinition(part):
	case !among(f.file.blocks, part) && strs.Listed(f.file.branches, parent.Type+"."+part.Field):
		f.add(part, f.file.wrapBranch, nil, at)
	default:
		f.readInside(part, at)
	}
}

// isDefinition reports whether a node declares a function or class of its own.
func (f *Function) isDefinition(node *syntax.Node) bool {
	return among(f.file.language.functions, node) || among(f.file.classes, node) || node.Is("decorated_definition")
}

func (f *Function) canLeave(node *syntax.Node) bool {
	if among(f.file.closures, node) || f.isDefinition(node) {
		return false
	}
	return among(f.file.returns, node) || among(f.file.jumps, node) || words().raises.MatchString(opening(node)) ||
		slices.ContainsFunc(node.Parts(), f.canLeave)
}

// opening returns enough of a node's text to tell what kind of statement it is.
func opening(node *syntax.Node) string { return node.Text[:min(len(node.Text), 200)] }

// isArid reports whether a statement only logs, or only reports or hands on an error.
func (f *Function) isArid(s *statement, inner []*statement) bool {
	logs := func(s *statement) bool { return words().logs.MatchString(opening(s.node)) }
	fails := words().raises.MatchString(opening(s.node)) || words().handsOnError.MatchString(opening(s.node))
	onlyLogsInside := len(inner) > 0 && !slices.ContainsFunc(inner, func(s *statement) bool { return !logs(s) })
	return s.inHandler || s.nested && fails || logs(s) || onlyLogsInside && !f.canLeave(s.node) || f.isDefinition(s.node)
}

func (f *Function) textWithout(node *syntax.Node, inner []*statement) string {
	var kept strings.Builder
	from, end := f.file.span(node)
	for _, s := range inner {
		if start, next := f.file.span(s.node); start >= from {
			kept.WriteString(f.file.bare[from:start])
			from = next
		}
	}
	return compact(kept.String() + f.file.bare[from:end])
}

// markChanges counts in each block the statements that the function's namesakes in the old file did not have.
func (f *Function) markChanges(before *file) {
	f.before = before
	had := map[string]int{}
	if before != nil {
		for _, old := range before.functions {
			if old.Name == f.Name || old.isAnonymous() && f.isAnonymous() {
				f.existed = true
				for _, s := range old.statements {
					had[s.key]++
				}
			}
		}
	}
	for _, s := range f.statements {
		if had[s.key] > 0 {
			had[s.key]--
		} else if !s.arid {
			s.changed = true
			s.block.Changed++
		}
	}
}

func (f *Function) isAnonymous() bool { return strings.Contains(f.Name, " ") }

// IsNew reports whether all that the function does is changed.
func (f *Function) IsNew() bool {
	fertile := 0
	for _, s := range f.statements {
		if !s.arid {
			fertile++
		}
	}
	return f.Changed() == fertile
}

func (f *Function) digest() string {
	start, end := f.file.span(f.body)
	return compact(f.file.bare[start:end])
}

// isMoved reports whether the function had its body before, under another name or in another file.
// A stub is too short to be known again.
func (f *Function) isMoved(oldBodies map[string]bool) bool {
	return oldBodies[f.digest()] && f.constantResult() == nil && !f.isIdle()
}
