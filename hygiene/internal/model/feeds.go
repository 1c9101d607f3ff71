package model

import (
	"slices"

	"flow/hygiene/internal/strs"
)

// CloseScope drops the test's Scope, once it has written into Feeds all that computes the test's rows.
func (t *Test) CloseScope() {
	var feeds []*Node
	for _, feed := range t.Feeds {
		feeds = append(feeds, t.writtenOut(feed))
	}
	hasRows := map[*Node]bool{}
	for _, table := range t.Tables {
		if len(table.Rows) > 0 && !table.Typed {
			feeds = append(feeds, computedParts(t.writtenOut(table.Source))...)
		}
		hasRows[table.Loop] = len(table.Rows) > 0
	}
	for code := range t.Code.All() {
		if !code.Is(Loop) || hasRows[code] {
			continue
		}
		for part := range code.Kid(1).All() { // the loop shows the rest itself
			if part.Is(Name) && t.outerValue(part.Text) != nil {
				feeds = append(feeds, t.writtenOut(part))
			}
		}
	}
	t.Feeds, t.Scope = feeds, nil
}

func (t *Test) outerValue(name string) *Node {
	for ; t != nil; t = t.Parent {
		if t.Scope != nil {
			return t.Scope(name)
		}
	}
	return nil
}

// writtenOut returns code with the values of the names around the test put in. Each is put in once, which ends cycles.
func (t *Test) writtenOut(code *Node) *Node {
	seen := map[string]bool{}
	var swap func(name *Node) *Node
	swap = func(name *Node) *Node {
		value := t.outerValue(name.Text)
		if value == nil || seen[name.Text] {
			return name
		}
		seen[name.Text] = true
		return value.Replace(swap)
	}
	return code.Replace(swap)
}

// computedParts returns what a table has besides the rows that are written out in it.
func computedParts(table *Node) (parts []*Node) {
	var inside []*Node
	switch {
	case table == nil || table.Dotted() != "":
	case table.Is(List):
		isRow := func(item *Node) bool { return !item.Is(Other) || len(item.Kids) != 1 } // and no spread
		inside = slices.DeleteFunc(slices.Clone(table.Kids), isRow)
	case table.Is(Loop): // a comprehension
		return append(computedParts(table.Kid(1)), table.Kid(2))
	case table.Is(Invocation) && strs.Listed(keepRows, table.Word()):
		inside = append([]*Node{table.Kid(0).Kid(0)}, table.Kids[1:]...)
	case table.Is(Other) || table.Is(Member) || table.Operator() == "+":
		inside = table.Kids
	default:
		return []*Node{table}
	}
	for _, part := range inside {
		parts = append(parts, computedParts(part)...)
	}
	return parts
}

// keepRows names the calls that pass on every row of their receiver or arguments.
const keepRows = "concat map entries items keys values sort sorted reverse reversed shuffle enumerate iter list tuple set frozenset " +
	"Map Set stream boxed entrySet toList to_a dup each each_pair each_key each_value each_with_index"
