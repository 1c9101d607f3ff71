package model

import (
	"iter"
	"slices"
	"strings"
)

// Node is a piece of code in a form that holds for every language. A reader
// keeps what the rules can use, and files the rest under Other.
type Node struct {
	Form Form
	Text string
	Line int
	// Kids may hold nil for a part that is left out.
	Kids []*Node
	// Helper is the function that a Call leads to, if it is in view.
	Helper *Test
	// IsSet marks a List whose elements have no order.
	IsSet bool

	rare *rareParts // nil for most nodes
}

// rareParts is what few nodes have. It is kept apart, since nodes are most of the memory of a large diff.
// Copies of a node share it, so it is replaced and never changed.
type rareParts struct {
	marks      []Mark
	parameters []string
}

// Marks returns the skips and calls that running the node leads to, and that its form does not show.
// For an Invocation, they take the place of Helper in finding skips.
func (n *Node) Marks() []Mark {
	if n.rare == nil {
		return nil
	}
	return n.rare.marks
}

// SetMarks replaces the node's Marks.
func (n *Node) SetMarks(marks ...Mark) { n.rare = &rareParts{marks: marks, parameters: n.Parameters()} }

// Parameters names those of a Closure, where the reader knows them.
func (n *Node) Parameters() []string {
	if n.rare == nil {
		return nil
	}
	return n.rare.parameters
}

// SetParameters replaces the node's Parameters.
func (n *Node) SetParameters(names []string) {
	n.rare = &rareParts{marks: n.Marks(), parameters: names}
}

// Form is what a Node is. Each says what its Text and Kids hold.
type Form int

const (
	// Other is any code without a form of its own. Kids: its parts.
	Other Form = iota
	// Name is a variable, function or type. Text: the name.
	Name
	// String is a literal. Text: its value, without quotes or escapes.
	String
	// Number is a literal. Text: as strconv.ParseFloat reads it.
	Number
	// Constant is True, False or Null, however the language spells them.
	Constant
	// Anything is a wildcard in an expected value, such as mock.ANY or expect.any(Number).
	Anything
	// List is an array, tuple, map or struct literal. Kids: its elements.
	List
	// Member is a field or method. Text: its name. Kids: its owner.
	Member
	// Invocation is a call. Text: MayAssert, or "". Kids: the callee, then the arguments.
	Invocation
	// Operation applies an operator. Text: the Operator. Kids: its operands.
	Operation
	// Closure is a function inside a test. It counts as run unless it is given a
	// name that nothing uses. Kids: its body.
	Closure

	// Block is a sequence. Kids: its statements.
	Block
	// Assign binds names. Kids: the target (a Name, a List of them, or other code), the value.
	Assign
	// If is a choice. Kids: the condition, the code if it holds, the code if not.
	If
	// Loop repeats. Kids: its variables, what it runs over (or its condition), its body.
	Loop
	// Try guards code. Kids: the code, then any Handlers and further Blocks.
	Try
	// Handler is a catch clause. Text: CatchesAssertions if it would catch a failed one. Kids: its body.
	Handler
	// Return leaves the test, or the Closure that it is in. Kids: its value.
	Return
	// Jump is a loop's break or continue.
	Jump

	// Assert fails the test unless a claim is true. Kids: the claim, less any failure message.
	Assert
	// Fail fails the test: t.Fatal, fail(), raise, throw, panic, done(err).
	Fail
	// SkipTest ends the test with no verdict.
	SkipTest
	// Ignored is code whose failure cannot reach the test's verdict, such as a
	// promise that nothing awaits. Text: why, completing "the assertion ...". Kids: the code.
	Ignored
)

// The Text of a Constant.
const (
	True  = "true"
	False = "false"
	Null  = "null"
)

// MayAssert is the Text of an Invocation that is given the means to fail the test.
const MayAssert = "handle"

// Zero is the Text of the Constant that stands for a field which a row leaves out.
const Zero = "zero"

// CatchesAssertions is the Text of a Handler.
const CatchesAssertions = "assertions"

// Operator is the Text of an Operation. Arithmetic and the like keep their own spelling.
type Operator string

// The operators that claims are made of. In each, what is tested comes first.
const (
	Equal          Operator = "=="
	NotEqual       Operator = "!="
	Less           Operator = "<"
	LessOrEqual    Operator = "<="
	Greater        Operator = ">"
	GreaterOrEqual Operator = ">="
	And            Operator = "&&"
	Or             Operator = "||"
	Negate         Operator = "!"
	Coerces        Operator = "coerces"  // value, expected: equal after conversion, as JavaScript's ==
	SameElements   Operator = "elements" // value, expected: equal in any order
	Contains       Operator = "contains" // whole, part: also a prefix, a suffix or a subset of fields
	Matches        Operator = "matches"  // text, pattern
	Near           Operator = "near"     // value, expected, tolerance (larger is looser; state the default too)
	IsA            Operator = "isa"      // value, type
	Raises         Operator = "raises"   // code, error type or nil, message or nil
	Snapshot       Operator = "snapshot" // value, the inline snapshot or nil
	Satisfies      Operator = "is"       // value, a Name for any other matcher, then its arguments
)

// Is reports whether n exists and has a form.
func (n *Node) Is(form Form) bool { return n != nil && n.Form == form }

// IsEntry reports whether the code is a key with its value, as in a map, a struct or a named argument.
func (n *Node) IsEntry() bool { return n.Is(List) && len(n.Kids) == 2 && n.Kid(0).Is(String) }

// IsIndex reports whether the code takes one element out of a value, as x[key] does. Kids: the value and the key.
func (n *Node) IsIndex() bool { return (n.Is(Other) || n.Operator() == "[]") && len(n.Kids) == 2 }

// FieldName returns the name that a String stands for as a key. It may be a symbol of Ruby's.
func (n *Node) FieldName() string { return strings.TrimPrefix(n.Text, ":") }

// Operator returns the operator of an Operation, and "" for any other node.
func (n *Node) Operator() Operator {
	if !n.Is(Operation) {
		return ""
	}
	return Operator(n.Text)
}

// Kid returns a part by its index, or nil.
func (n *Node) Kid(index int) *Node {
	if n == nil || index < 0 || index >= len(n.Kids) {
		return nil
	}
	return n.Kids[index]
}

// Word returns the text of a Name or Member, or of the callee of an Invocation; otherwise "".
func (n *Node) Word() string {
	switch {
	case n.Is(Invocation):
		return n.Kid(0).Word()
	case n.Is(Name) || n.Is(Member):
		return n.Text
	}
	return ""
}

// Dotted returns a chain of names as "a.b.c", and "" for any other code.
func (n *Node) Dotted() string {
	if n.Is(Name) {
		return n.Text
	}
	if n.Is(Member) {
		if owner := n.Kid(0).Dotted(); owner != "" {
			return owner + "." + n.Text
		}
	}
	return ""
}

// All yields n and everything in it, outermost first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, kid := range n.Kids {
		if !kid.visit(yield) {
			return false
		}
	}
	return true
}

// Has reports whether n is, or holds, a node of one of the forms.
func (n *Node) Has(forms ...Form) bool {
	for node := range n.All() {
		if slices.Contains(forms, node.Form) {
			return true
		}
	}
	return false
}

// Checks reports whether n asserts, fails, or makes a call that isCheck accepts.
// That tells a loop which tests its rows from one which only sets things up.
func (n *Node) Checks(isCheck func(call *Node) bool) bool {
	for node := range n.All() {
		if node.Is(Assert) || node.Is(Fail) || node.Is(Invocation) && isCheck(node) {
			return true
		}
	}
	return false
}

// Exceeds reports whether n has more nodes than limit. It stops counting there.
func (n *Node) Exceeds(limit int) bool {
	for range n.All() {
		if limit--; limit < 0 {
			return true
		}
	}
	return false
}

// Equal reports whether two pieces of code are the same, whatever their layout.
func (n *Node) Equal(other *Node) bool {
	if n == nil || other == nil {
		return n == other
	}
	return n.Form == other.Form && n.Text == other.Text && slices.EqualFunc(n.Kids, other.Kids, (*Node).Equal)
}

// String is equal for equal code, whatever its layout. Its tokens are apart by spaces.
func (n *Node) String() string { return strings.Join(n.appendTokens(nil), " ") }

func (n *Node) appendTokens(tokens []string) []string {
	switch {
	case n == nil:
		return append(tokens, "_")
	case n.Form == String:
		return append(tokens, `"`+strings.ReplaceAll(n.Text, " ", "\u2423"))
	case n.Form == Name || n.Form == Number || n.Form == Constant:
		return append(tokens, n.Text)
	}
	tokens = append(tokens, "("+string(rune('a'+n.Form))+n.Text)
	for _, kid := range n.Kids {
		tokens = kid.appendTokens(tokens)
	}
	return append(tokens, ")")
}

// Words returns the names and values in n, outermost first.
func (n *Node) Words() []string {
	var words []string
	for node := range n.All() {
		if node.Form >= Name && node.Form <= Constant || node.Form == Member {
			words = append(words, node.Text)
		}
	}
	return words
}

// BodyOf returns the Body of some code.
func BodyOf(code *Node) Body { return NewBody(code.appendTokens(nil), code.Words()) }
