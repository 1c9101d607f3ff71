package model

// Skips is the Effect of an ordinary skip.
const Skips = "skips"

// Skip is one way in which a test gives no verdict. Package skips finds them.
type Skip struct {
	Position Position
	When     Condition
	// Effect completes a sentence that begins with the test's name.
	Effect string
	// Via names the helper that is called at Position, if the skip is inside one.
	Via string
	// Origin is where the skip itself is written.
	Origin Position
	// InLoop is set on a row's share of a skip that reads the row's values. It is
	// where the code that runs the rows skips, while Position is the row's.
	InLoop Position
}

// Mark is a skip, or a call of a helper, that a reader sees in the syntax and
// that the code does not show: an annotation, a decorator, or a method value.
type Mark struct {
	Line int
	// When is nil for a mark that always applies.
	When *Node
	// Helper, unless it is nil, is called with Arguments. The mark then skips only as the helper does.
	Helper    *Test
	Arguments []*Node
	// Via names a helper that is out of view and is taken to skip.
	Via string
}

// Table says how rows reach the code that runs them.
type Table struct {
	// Loop runs the rows. It is nil if the test runner calls the test once for each.
	Loop *Node
	// Variables receives a row: a Name, or a List of them that takes the row apart.
	Variables *Node
	// Source is the table as it is written where it is used.
	Source *Node
	Rows   []*Test
	// Values, unless it is nil, holds what Variables receives for each row in place of the row's Code.
	Values []*Node
	// Typed marks a table of structs that the reader has followed to all of
	// its rows. A field that a row leaves out has its zero value.
	Typed bool
}

// LoopTable returns the Table of a Loop that runs rows.
func LoopTable(loop *Node, rows []*Test) *Table {
	return &Table{Loop: loop, Variables: loop.Kid(0), Source: loop.Kid(1), Rows: rows}
}

// Scope returns the value of a name that is defined outside a test, or nil.
type Scope func(name string) *Node
